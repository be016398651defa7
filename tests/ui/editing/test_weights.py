from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import bm_gui as bm
from bm_gui.ui.editing import clipboard, heat_map
from bm_gui.ui.toolkit.theme import theme
from tests.networks import TEXTBOOK
from tests.ui.editing.gestures import LEFT, click_cell, document, double_click, facts, paste, press, weights, write

ORIGINAL = TEXTBOOK.weights.toarray().tolist()


@pytest.fixture
def ui(show):
    ui = show(TEXTBOOK)
    press(ui, "W")
    return ui


def test_typing_a_weight_changes_its_mirror_and_the_arrows_stay_in_the_table(ui):
    click_cell(ui, 0, 1)
    press(ui, "Right")
    write(ui, "-0,75")
    assert weights(ui)[0][2] == weights(ui)[2][0] == -0.75 and ui.frame.step == 0
    model = ui["weight_table"].model()
    strong, weak, positive = (
        model.index(*cell).data(Qt.ItemDataRole.BackgroundRole) for cell in ((2, 0), (1, 0), (1, 2))
    )
    assert model.index(2, 0).data() == "−0.75"
    assert strong.lightness() < weak.lightness() and abs(strong.hue() - positive.hue()) > 60
    press(ui, "Right")
    write(ui, "2")
    assert ui.session.problem.network.thresholds[0] == 2
    write(ui, "2x")
    assert "not a number" in ui["weights_error"].text()
    press(ui, "Left", "Del")
    assert ui.session.problem.network.link_count == 2 and not ui["weights_error"].isVisible()


def test_opening_a_cell_and_leaving_it_keeps_every_digit(show):
    ui = show(bm.Network([[0, 1 / 3], [1 / 3, 0]]))
    press(ui, "W")
    click_cell(ui, 0, 1)
    press(ui, "Return")
    assert ui.window.focusWidget().text() == repr(1 / 3)
    press(ui, "Return")
    assert not document(ui).modified and ui.window.focusWidget() is ui["weight_table"]


def test_names_and_roles_are_edited_in_the_table(ui):
    header = ui["weight_table"].horizontalHeader()
    double_click(ui, QPoint(header.sectionViewportPosition(1) + 20, 8), header.viewport())
    write(ui, "乙")
    click_cell(ui, 2, 4)
    press(ui, "F2", "Down")
    network = ui.session.problem.network
    assert network.names == ("x1", "乙", "x3") and network.roles[2] == "hidden"


@pytest.mark.parametrize(
    ("corner", "text", "upper"),
    [
        ((0, 0), "0\t1\t2\r\n1\t0\t3\r\n2\t3\t0\r\n", [1, 2, 3]),
        ((0, 0), "\t1\t2\n\t\t3\n\t\t\n", [1, 2, 3]),
        ((0, 0), "0\t0\t0\n1\t0\t0\n0\t−3\t0", [1, 0, -3]),
        ((1, 0), "0,5\n1,25\n", [0.5, 1.25, 0.6]),
        ((1, 2), "4", [-0.5, 0.2, 4]),
    ],
)
def test_a_pasted_block_goes_into_the_selection_as_one_edit(ui, corner, text, upper):
    click_cell(ui, *corner)
    paste(ui, text)
    assert np.array(weights(ui))[np.triu_indices(3, 1)].tolist() == upper
    press(ui, "Ctrl+Z")
    assert weights(ui) == ORIGINAL


def test_a_bad_block_changes_nothing_and_names_the_cause(ui):
    for corner, text, cause in (
        ((0, 0), "0\t1\n2\t0", "not symmetric"),
        ((0, 0), "5\t1\n1\t0", "diagonal"),
        ((2, 0), "1\n2", "do not fit"),
        ((1, 0), "1\nmuch", "A2"),
        ((1, 4), "boss", "role"),
        ((1, 0), "", "clipboard"),
    ):
        click_cell(ui, *corner)
        paste(ui, text)
        assert cause in ui["weights_error"].text() and not document(ui).modified


def test_one_value_fills_the_selection_and_a_selection_is_copied(ui):
    click_cell(ui, 0, 0)
    click_cell(ui, 1, 2, extend=True)
    paste(ui, "0.1")
    press(ui, "Ctrl+C")
    assert QApplication.clipboard().text() == "0\t0.1\t0.1\n0.1\t0\t0.1\n"


def test_a_pasted_table_keeps_the_users_title_and_not_an_examples(show):
    for source, title in (("traps", ""), (replace(bm.load("traps"), title="Homework"), "Homework")):
        ui = show(source)
        paste(ui, "0\t1\n1\t0")
        assert (ui.session.problem.network.size, ui.session.problem.title) == (2, title)


def test_a_whole_table_is_pasted_from_anywhere_and_copies_back_exactly(show):
    network = bm.Network([[0, 1 / 3], [1 / 3, 0]], [1e-17, -2], names=["=1+1", "神经元"])
    press(show(network), "Ctrl+C")
    text = QApplication.clipboard().text()
    assert "\t=" not in text and "\n=" not in text
    ui = show("queens")
    before = facts(ui.session.problem)
    for tab in ("network", "weights"):
        ui.panel(tab)
        if tab == "weights":
            ui.choose("weights_look", "table")
            click_cell(ui, 0, 0)
        paste(ui, text)
        assert facts(ui.session.problem)[1:5] == facts(bm.load(network))[1:5] and "plain" in ui["notice"].text()
        press(ui, "Ctrl+Z")
        assert facts(ui.session.problem) == before
    ui.panel("network")
    paste(ui, "0\t1\n2\t0")
    assert "B1" in ui["notice"].text() and facts(ui.session.problem) == before


def test_pooling_keeps_the_strongest_weight_of_each_square(monkeypatch):
    monkeypatch.setattr(heat_map, "AT_ONCE", 50)
    upper = np.triu(np.random.default_rng(0).normal(size=(40, 40)), 1)
    dense = np.pad(upper + upper.T, (0, 20))
    pooled = heat_map.pool(heat_map.Region(bm.Network(upper + upper.T), top=21, left=6, dots=8, pooled=3)).weights
    for (row, column), weight in np.ndenumerate(pooled):
        assert weight == max(dense[21 + 3 * row :, 6 + 3 * column :][:3, :3].ravel(), key=abs)


def test_equally_strong_weights_pool_to_the_sign_that_prevails():
    network = bm.Network([[0, 1, -1], [1, 0, -1], [-1, -1, 0]])
    assert heat_map.pool(heat_map.Region(network, top=0, left=0, dots=1, pooled=3)).weights.tolist() == [[-1]]


def test_a_click_on_a_heading_selects_its_column(ui):
    header = ui["weight_table"].horizontalHeader()
    QTest.mouseClick(header.viewport(), LEFT, pos=QPoint(header.sectionViewportPosition(3) + 20, 8))
    paste(ui, "0.5")
    assert ui.session.problem.network.thresholds.tolist() == [0.5] * 3


def test_the_heat_map_of_the_largest_network_zooms_down_to_one_weight(show):
    size = 2**20
    weights = np.where(np.arange(size - 1) == 0, -9.0, 1.0)
    ui = show(bm.Network.from_links(size, np.arange(size - 1), np.arange(1, size), weights), t0=1, t_final=0.5)
    ui.panel("weights")
    view = ui["heat_map"]
    ui.until(lambda: view.shown)
    corner = view.box.topLeft()
    assert view.facts_at(corner + QPointF(0.5, 0.5))[1] == "strongest weight w = −9"
    no = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False
    view.wheelEvent(QWheelEvent(corner, corner, QPoint(), QPoint(0, 6000), *no))
    ui.until(lambda: view.shown.region.pooled == 1)
    cell = view.box.width() / heat_map.FEWEST_SHOWN
    assert view.facts_at(corner + QPointF(1.5, 0.5) * cell) == ["x1 – x2", "weight w = −9"]
    assert view.facts_at(corner + QPointF(2.5, 0.5) * cell) == ["x1 – x3", "no link"]
    assert view.grab().toImage().pixelColor((corner + QPointF(1.1, 0.1) * cell).toPoint()) == QColor(theme().negative)


@pytest.mark.parametrize("pasted", ["0\t1\t1\n1\t0\t1\n1\t1\t0\n", "0\t1\n1\t0\n"])
def test_undo_brings_back_the_run_that_an_edit_ended(show, pasted):
    ui = show(TEXTBOOK)
    ui.seek(50)
    ui.session.flip(0)
    ui.seek(90)
    before = ui.seek(70)
    clipboard.paste_table(ui.session, pasted)
    assert ui.settle().step == 0
    after = ui.trigger("undo")
    assert (after.step, after.horizon, after.interventions) == (70, 90, before.interventions)
    assert np.array_equal(after.state, before.state)


def test_temperatures_follow_weights_of_another_scale(show):
    ui = show(TEXTBOOK)
    t0 = ui.frame.course.settings.t0
    clipboard.paste_table(
        ui.session, clipboard.as_text(bm.Network(TEXTBOOK.weights / 1000, TEXTBOOK.thresholds / 1000))
    )
    assert ui.settle().course.settings.t0 == pytest.approx(t0 / 1000)
    ui.type("t0", "7")
    assert ui.trigger("suggest_temperatures").course.settings.t0 == pytest.approx(t0 / 1000, rel=0.01)
