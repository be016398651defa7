import itertools
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import pdist

import bm_gui as bm
from bm_gui.core.messages import InputError, Message
from bm_gui.problems import edits
from bm_gui.problems.problem import Problem
from bm_gui.ui.document import changes
from bm_gui.ui.editing import clipboard
from tests.networks import TEXTBOOK, TEXTBOOK_ENERGIES, random_network
from tests.ui.editing.gestures import (
    answer,
    at,
    document,
    double_click,
    drag,
    facts,
    name_file,
    press,
    settle,
    spot,
    weights,
    write,
)


def test_neurons_do_not_overlap_in_a_stretched_drawing(show):
    graph = show(random_network(300, density=0.02), size=(1920, 1080))["network_view"].drawing
    assert pdist(graph.points).min() > 2 * graph.radius


def test_the_hint_pushes_no_neuron_out_of_view(show):
    ui = show("traps")
    press(ui, "E")
    view = ui["network_view"]
    assert ui["edit_hint"].isVisible() and view.drawing.points[:, 1].max() + view.drawing.radius < view.height()


def test_the_textbook_network_is_drawn_run_saved_and_reopened(show, tmp_path):
    ui = show()
    press(ui, "Ctrl+N")
    answer(ui, "new_create")
    assert ui["edit_hint"].isVisible()
    drag(ui, at(ui, 0), spot(ui, 0.5, 0.25))
    double_click(ui, spot(ui, 0.3, 0.8))
    double_click(ui, spot(ui, 0.7, 0.8))
    assert (at(ui, 1) - spot(ui, 0.3, 0.8)).manhattanLength() <= 2
    for first, second, weight in ((0, 1, "-0.5"), (0, 2, "0.2"), (2, 1, "0.6")):
        drag(ui, at(ui, first), at(ui, second))
        write(ui, weight)
    ui.click("network_view", at(ui, 0))
    write(ui, "-0.1")
    ui.type("speed", "1e6")
    press(ui, "Space")
    ui.until(lambda: ui.frame.stop_reason)
    press(ui, "Left", "Left", "Ctrl+S")
    assert ui.window.isWindowModified()
    name_file(ui, tmp_path / "exercise")
    assert not ui.window.isWindowModified() and ui.window.windowTitle() == "exercise.bm.json – bm-gui"

    student = show()
    press(student, "Ctrl+O")
    name_file(student, tmp_path / "exercise.bm.json")
    network = student.session.problem.network
    assert [network.energy(state) for state in itertools.product((0, 1), repeat=3)] == pytest.approx(TEXTBOOK_ENERGIES)
    assert student.frame.step == ui.frame.step == ui.frame.horizon - 2 > 100
    assert student.frame.best_energy == pytest.approx(-0.6) and student.session.speed == 1e6
    assert np.array_equal(student.session.positions, ui.session.positions)
    for step in (ui.frame.step, 7, 0):
        assert np.array_equal(student.seek(step).state, ui.seek(step).state)


def test_an_edit_keeps_state_clamps_and_settings_and_starts_a_fresh_timeline(show):
    ui = show(TEXTBOOK, start=[1, 0, 1], t0=3)
    ui.session.clamp(2, 1)
    ui.session.change(rate=0.5)
    state = ui.seek(9).state
    press(ui, "E")
    drag(ui, at(ui, 1), spot(ui, 0.1, 0.5))
    assert ui.frame.step == 9, "moving a neuron leaves the run alone"
    ui.click("network_view", at(ui, 0))
    press(ui, "Del")
    assert ui.session.problem.network.names == ("x2", "x3") and weights(ui) == [[0, 0.6], [0.6, 0]]
    assert (ui.frame.step, ui.frame.horizon, ui.frame.course.clamp) == (0, 0, {1: 1})
    assert ui.frame.state.tolist() == state[1:].tolist()
    assert (ui.frame.course.settings.t0, ui.frame.course.settings.rate) == (3, 0.5)
    assert ui.action("undo").text() == "Undo: Delete neuron"
    press(ui, "Ctrl+Z")
    assert ui.session.problem.network is TEXTBOOK and ui.frame.course.clamp == {2: 1}


def test_undoing_a_move_restores_a_layout_that_the_window_made(show):
    ui = show(bm.Network.untrained(visible=8))
    before = ui.session.positions
    press(ui, "E")
    drag(ui, at(ui, 3), spot(ui, 0.05, 0.1))
    assert not np.array_equal(ui.session.positions, before)
    press(ui, "Ctrl+Z")
    assert np.array_equal(ui.session.positions, before) and not document(ui).modified


def test_names_roles_and_links_are_set_in_place_and_errors_show_beside_them(show):
    ui = show(TEXTBOOK)
    press(ui, "E")
    double_click(ui, at(ui, 0))
    write(ui, "x2")
    assert "Two neurons" in ui["edit_error"].text() and ui["edit_card"].isVisible() and not document(ui).modified
    press(ui, "Ctrl+A")
    write(ui, "神经元")
    ui.click("network_view", at(ui, 1))
    ui.choose("edit_role", "hidden")
    network = ui.session.problem.network
    assert network.names == ("神经元", "x2", "x3") and network.roles == ("visible", "hidden", "visible")
    ui.click("network_view", (at(ui, 1) + at(ui, 2)) / 2)
    write(ui, "1e200")
    assert "finite" in ui["edit_error"].text()
    press(ui, "Esc", "Del")
    assert ui.session.problem.network.link_count == 2 and weights(ui)[1][2] == 0


def test_the_keyboard_adds_and_deletes_but_never_the_last_neuron(show):
    ui = show(bm.Network([[0]]))
    press(ui, "E", "Ins")
    assert ui.session.problem.network.size == 2
    press(ui, "Del", "Down", "Del")
    assert ui.session.problem.network.size == 1 and "at least one" in ui["edit_error"].text()


def test_editing_a_generated_problem_makes_it_plain_and_says_so(show):
    ui = show(bm.load("max-cut").rebuilt(size=8))
    before = ui.session.problem
    press(ui, "E")
    drag(ui, at(ui, 0), at(ui, 1))
    write(ui, "7")
    assert type(ui.session.problem) is Problem and "plain network" in ui["notice"].text() and weights(ui)[1][0] == 7
    while document(ui).modified:
        press(ui, "Ctrl+Z")
    assert ui.session.problem.recipe == before.recipe and not ui["notice"].isVisible()


def test_changes_to_a_large_network_queue_up_and_a_save_waits_for_them(show, monkeypatch, tmp_path):
    monkeypatch.setattr(changes, "QUICK_TO_EDIT", 0)
    ui = show(TEXTBOOK)
    for change in ({"weights": {(0, 1): 5}}, {"names": {0: "x2"}}, {"thresholds": {2: 7}}):
        document(ui).change(Message("Edit"), lambda problem, change=change: edits.with_values(problem, **change))
    document(ui).save_to(tmp_path / "all.bm.json")
    ui.until(lambda: not document(ui).modified)
    network = bm.load(tmp_path / "all.bm.json").network
    assert network.weights[0, 1] == 5 and network.thresholds[2] == 7 and document(ui).stack.count() == 2


def any_edit(draw, problem, positions):
    neuron, number = st.integers(0, problem.network.size - 1), st.floats(-1e6, 1e6)
    i, j, value, place = draw(neuron), draw(neuron), draw(number), (draw(st.floats(-9, 9)), draw(st.floats(-9, 9)))
    choices = [
        lambda: edits.with_values(problem, weights={(i, j): draw(st.none() | number)}),
        lambda: edits.with_values(problem, thresholds={i: value}),
        lambda: edits.with_values(problem, names={i: draw(st.text(max_size=3))}),
        lambda: edits.with_values(problem, roles={i: draw(st.sampled_from(["input", "hidden"]))}),
        lambda: edits.moved(problem, positions, i, place),
        lambda: edits.with_neuron(problem, positions, place),
        lambda: edits.without_neuron(problem, positions, i),
        lambda: clipboard.with_pasted(problem, f"{value!r}\t2", (range(i, i + 1), range(j, j + 1))),
        lambda: replace(problem, notes=draw(st.text(max_size=5))),
    ]
    return choices[draw(st.integers(0, len(choices) - 1))]()


def test_any_edits_are_saved_to_the_last_bit_and_undone_to_the_original(show, tmp_path):
    ui = show("three-neurons")
    ui.window.hide()
    original, stack = facts(ui.session.problem), document(ui).stack

    @settings(max_examples=15)
    @given(st.data())
    def check(data):
        stack.setIndex(0)
        versions = [original]
        for _ in range(8):
            try:
                edited = any_edit(data.draw, ui.session.problem, ui.session.positions)
            except InputError:
                continue
            document(ui).edit(Message("Edit"), edited)
            versions.append(facts(ui.session.problem))
        saved = []
        document(ui).save_to(tmp_path / "any.bm.json", lambda: saved.append(bm.load(tmp_path / "any.bm.json")))
        ui.until(lambda: saved)
        assert facts(saved[0]) == versions[-1]
        for version in reversed(versions[:-1]):
            stack.undo()
            assert facts(ui.session.problem) == version
        for version in versions[1:]:
            stack.redo()
            assert facts(ui.session.problem) == version

    check()
    assert ui.settle().problem is ui.session.problem and ui.session.notice is None


@pytest.mark.parametrize(("kind", "size", "links"), [("full", 6, 15), ("random", 6, 8), ("layered", 6, 9)])
def test_new_networks(show, kind, size, links):
    ui = show(TEXTBOOK)
    press(ui, "Ctrl+N")
    ui.choose("new_kind", kind)
    answer(ui, "new_create")
    network = settle(ui).problem.network
    assert (network.size, network.link_count) == (size, links) and ui.run_to_end().stop_reason == "cold"
