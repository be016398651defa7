import math

import numpy as np
import pytest
from PySide6.QtCore import QSize
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractSpinBox, QApplication, QComboBox

import bm_gui as bm
from bm_gui.core.messages import Message
from bm_gui.problems import edits
from bm_gui.ui.figures.rendering import as_svg
from bm_gui.ui.learn import model
from bm_gui.ui.learn.studies import Studies
from tests.ui.driver import spin
from tests.ui.editing.gestures import LEFT, answer, document, name_file, paste, press, settle, weights, write


@pytest.fixture(autouse=True)
def _at_full_speed(monkeypatch):
    monkeypatch.setattr(model, "WATCHING_SECONDS", 0.05)
    monkeypatch.setattr(model, "SLICE_SECONDS", 0.03)


def learning(ui):
    return ui.session.part(model.Learning)


def view(ui, name):
    bar, offered = ui["learn_view"], ui.window.workspace.run_tabs.panels["learn"]._offered
    QTest.mouseClick(bar, LEFT, pos=bar.tabRect(offered.index(name)).center())
    ui.settle()
    spin(5)
    ui.window.repaint()


def train(ui, button="train"):
    ui.click(button)
    ui.until(lambda: not learning(ui).running)
    ui.settle()


def patterns(ui):
    return ["".join(map(str, row)) for row in ui.session.problem.patterns.tolist()]


@pytest.fixture
def training(show, monkeypatch):
    """XOR, some epochs into a slow training."""
    monkeypatch.setattr(model, "WATCHING_SECONDS", 60)
    ui = show("xor")
    ui.click("train")
    ui.until(lambda: learning(ui).record and len(learning(ui).record.curve) >= 2)
    return ui


def test_training_is_one_edit_and_gives_what_the_library_does(show):
    ui = show("xor")
    assert ui.window.workspace.run_tabs.page.name == "learn"
    train(ui)
    expected = bm.train("xor")
    assert weights(ui) == expected.network.weights.toarray().tolist()
    assert learning(ui).record.curve.tolist() == expected.history
    assert "exact" in ui["learning_curve"].accessibleDescription()
    assert document(ui).stack.count() == 1
    ui.trigger("undo")
    assert not np.any(weights(ui))
    assert learning(ui).record is None
    ui.trigger("redo")
    assert len(learning(ui).record.curve) == 200
    ui.click("reset_training")
    assert not np.any(weights(ui))
    assert ui.session.problem.network.link_count == 10


def test_the_graph_is_live_and_pauses_change_nothing(training, monkeypatch):
    ui = training
    assert ui["network_view"].drawing.links[2].tolist() == learning(ui).network.links[2].tolist()
    assert learning(ui).network.links[2].any()
    assert not np.any(weights(ui))
    assert ui["train"].text() == "Pause"
    ui.click("train")
    done = len(learning(ui).record.curve)
    assert np.any(weights(ui))
    train(ui, "one_epoch")
    assert len(learning(ui).record.curve) == done + 1
    monkeypatch.setattr(model, "WATCHING_SECONDS", 0.05)
    train(ui)
    assert weights(ui) == bm.train("xor").network.weights.toarray().tolist()


def test_an_epoch_shows_the_textbook_rule(show):
    ui = show("xor-no-hidden")
    ui["pattern_table"].setFocus()
    write(ui, "000010101111", enter=False)  # Y = A
    view(ui, "epoch")
    ui.choose("optimiser", "plain")
    ui.type("learning_rate", "2")
    train(ui, "one_epoch")
    for stage in ("clamped", "free", "change"):
        ui.click(f"stage_{stage}")
        ui.window.repaint()
    # A is on in half of the patterns. Running free, Y is a coin toss.
    clamped, free, change = (matrix for *_, matrix in ui["epoch_view"]._matrices)
    assert (clamped[0, 2], free[0, 2], change[2, 0], weights(ui)[0][2]) == pytest.approx((0.5, 0.25, 0.5, 0.5))


@pytest.mark.parametrize(("example", "learned"), [("xor", 4), ("xor-no-hidden", 0)])
def test_all_shows_that_xor_needs_hidden_neurons(show, example, learned):
    ui = show(example)
    train(ui)
    view(ui, "working")
    ui.click("test_all")
    ui.window.repaint()
    assert ui["scores"].accessibleDescription() == f"Learned: {learned} of 4 patterns"


def test_the_annealer_completes_a_question(show):
    ui = show("xor")
    train(ui)
    view(ui, "working")
    ui.type("ask_pattern", "2")
    assert (ui.frame.course.clamp, ui.frame.step) == ({0: 0, 1: 1}, 0)
    assert ui.trigger("step").step == 1
    assert ui.run_to_end().state[2] == 1
    for _ in ("free", "on"):
        ui.click("question", ui["question"].cells()[0].center().toPoint())
    assert ui.frame.course.clamp == {0: 1, 1: 1}
    ui.click("complete")
    ui.session.set_speed(math.inf)
    ui.until(lambda: ui.frame.stop_reason)
    assert ui["working_answer"].values().tolist() == [1, 1, 0]
    ui.click("release_all")
    assert ui.frame.course.clamp == {}


def test_undo_in_mid_training_can_be_redone(training):
    ui, learned = training, learning(training).network
    document(ui).undo()
    ui.settle()
    assert not learning(ui).running
    assert not np.any(weights(ui))
    ui.trigger("redo")
    assert ui.session.problem.network is learned


@pytest.mark.parametrize("delete", [False, True])
def test_an_edit_in_mid_training_keeps_both(training, delete):
    ui, learned = training, learning(training).network.weights.toarray()
    if delete:
        document(ui).change(Message("Edit"), lambda problem: edits.without_neuron(problem, problem.positions, 3))
        expected = np.delete(np.delete(learned, 3, 0), 3, 1)
    else:
        document(ui).change(Message("Edit"), lambda problem: edits.with_values(problem, {(0, 2): 7.0}))
        expected = learned.copy()
        expected[0, 2] = expected[2, 0] = 7
    ui.settle()
    assert weights(ui) == expected.tolist()
    assert document(ui).stack.count() == 2
    ui.trigger("undo")
    assert weights(ui) == learned.tolist()


def test_training_outlasts_new_widgets_and_a_new_rate(training):
    ui = training
    ui.trigger("language_zh_CN")
    ui.trigger("language_en")
    assert ui["train"].text() == "Pause"
    assert ui["learning_curve"].isVisible()
    ui.type("learning_rate", "0.05")
    ui.until(lambda: learning(ui).record.training.learning_rate == 0.05)
    assert learning(ui).running
    assert learning(ui).record.planned == 200


@pytest.mark.parametrize("closing", [False, True])
def test_leaving_in_mid_training_offers_to_save_it(training, tmp_path, closing):
    ui, learned = training, learning(training).network
    document(ui).path = tmp_path / "mine.bm.json"
    ui.window.close() if closing else document(ui).replace_with("encoder-4-2-4")
    QTest.mouseClick(ui["unsaved_save"], LEFT)
    ui.until(lambda: not ui.session.alive if closing else ui.session.problem.network.size == 10)
    saved = bm.load(tmp_path / "mine.bm.json")
    assert saved.network.links[2].tolist() == learned.links[2].tolist()
    assert len(saved.patterns) == 4
    assert not learning(ui).running


def test_errors_appear_in_the_panel(show):
    ui = show("xor")
    ui.type("learning_rate", "-1")
    assert "learning_rate" in ui["training_error"].text()
    ui.choose("method", "cd")
    train(ui)
    assert "restricted" in ui["training_error"].text()
    ui.choose("method", "exact")
    assert not ui["training_error"].isVisible()


def test_patterns_are_typed_pasted_and_removed(show):
    ui = show("three-neurons")
    ui.trigger("show_learn")
    assert not ui["train"].isEnabled()
    ui["pattern_table"].setFocus()
    write(ui, "101011", enter=False)
    paste(ui, "a;b;c\n1;-1;-1\n")
    assert patterns(ui) == ["101", "011", "100"]
    press(ui, "Up", "Del")
    assert len(patterns(ui)) == 2
    ui.trigger("undo")
    paste(ui, "1\t0\t1\n0\t7\t1")
    assert "B2" in ui["reading_error"].text()
    assert not ui["reading_use"].isEnabled()
    ui["reading_cutoff"].setText("5")
    settle(ui)
    answer(ui, "reading_add")
    assert patterns(ui) == ["101", "011", "100", "000", "010"]


def test_an_image_is_drawn_in_one_edit(show):
    ui = show("bars-and-stripes")
    ui.click("add_pattern")
    pad = ui["pattern_pad"]
    first, second = (pad.cells()[cell].center().toPoint() for cell in (0, 5))
    QTest.mousePress(pad, LEFT, pos=first)
    QTest.mouseMove(pad, second)
    QTest.mouseRelease(pad, LEFT, pos=second)
    assert patterns(ui)[30:] == ["1000010000000000"]
    assert document(ui).stack.count() == 2


@pytest.mark.parametrize(("name", "width", "cutoff"), [("semeion.data", 256, 1), ("optdigits.tes", 64, 8)])
def test_real_digits_get_a_network_that_fits(show, data, name, width, cutoff):
    ui, path = show("xor"), data / "patterns" / name
    ui.click("open_patterns")
    name_file(ui, path)
    ui["reading_columns"].setText(str(width))
    ui["reading_cutoff"].setText(str(cutoff))
    settle(ui)
    assert "must end at column 3" in ui["reading_misfit"].text()
    answer(ui, "reading_use")
    table = np.loadtxt(path, delimiter="," if width == 64 else None)
    assert np.array_equal(ui.session.problem.patterns, table[:, :width] >= cutoff)
    train(ui, "one_epoch")
    view(ui, "curve")
    assert "estimate" in ui["learning_curve"].accessibleDescription()
    ui.trigger("undo", 2)
    assert patterns(ui) == ["000", "011", "101", "110"]


def test_the_encoder_shows_its_codes(show):
    ui = show("encoder-4-2-4")
    ui.choose("method", "exact")
    ui.type("epochs", "400")
    train(ui)
    view(ui, "codes")
    assert ui["codes_view"].accessibleDescription() == "Patterns: 4. Different codes: 4."


def test_every_view_fits_is_described_and_exports(show):
    ui = show("bars-and-stripes")
    ui.type("epochs", "300")
    train(ui)
    panel, page = ui.window.workspace.figures()["learn"]
    for name in ("patterns", "curve", "epoch", "features", "dreams", "working"):
        view(ui, name)
        assert b"<text" in as_svg(panel, page.build, QSize(900, 400)) or name == "patterns"
        assert learning(ui).view == name
    assert ui.window.size() == QSize(1024, 768)
    known = set(map(bytes, ui.session.problem.patterns))
    assert sum(bytes(dream) in known for dream in ui.session.part(Studies).dreams.result) >= 20
    for kind in (QAbstractButton, QAbstractSpinBox, QComboBox):
        for control in filter(kind.isVisible, panel.findChildren(kind)):
            assert control.toolTip()
            assert control.accessibleName()


def test_pasted_columns_follow_a_header_of_the_neurons_names(show):
    ui = show("xor")
    ui.panel("learn")
    ui.session.part(model.Learning).show("patterns")
    QApplication.clipboard().setText("Y\tA\tB\n1\t0\t0\n")
    ui.click("paste_patterns")
    assert ui.session.problem.patterns[-1].tolist() == [0, 0, 1]
