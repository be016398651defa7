import itertools
import math
import re
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QHelpEvent, QTextDocumentFragment
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolTip

import bm_gui as bm
from bm_gui.core.messages import Message
from bm_gui.core.recording import Checkpoint, Recording, SavedTrace, Snapshot
from bm_gui.problems import edits
from bm_gui.ui.debugger.exact_panel import ExactPanel
from bm_gui.ui.document.model import Document
from tests.networks import TEXTBOOK, TRAP, random_network


def explanation(ui):
    without_names = re.sub("<sub>.*?</sub>", "", ui["explanation"].text())
    return QTextDocumentFragment.fromHtml(without_names).toPlainText().replace("−", "-").replace("\xa0", " ")


@pytest.mark.parametrize("rule", ["gibbs", "metropolis"])
def test_a_student_with_a_calculator_gets_the_same(show, rule):
    ui = show(random_network(12, seed=1), rule=rule, seed=1, t0=2)
    for _ in range(12):
        update, text = ui.trigger("step").last_update, explanation(ui)
        sum_shown, net = re.search(r"θ\s+= (.*) = ([-\d.e]+)", text).groups()
        net = float(net)
        assert eval(sum_shown.replace("×", "*")) == pytest.approx(net, abs=1e-3)
        assert net == pytest.approx(update.net_input, rel=1e-4)
        change = net if update.before else -net
        p = 1 / (1 + math.exp(-net / 2)) if rule == "gibbs" else min(1, math.exp(-change / 2))
        shown, drawn = re.search(r"= ([-\d.e]+)\s+Draw\s+ξ = ([-\d.e]+)\.", text).groups()
        assert float(shown) == pytest.approx(p, rel=1e-3)
        assert (float(drawn) < p) == (update.after if rule == "gibbs" else update.after != update.before)


def test_phase_by_phase_gives_nothing_away(show):
    ui = show(TEXTBOOK, seed=0)
    ui.trigger("by_phase")
    for hidden in (4, 3, 2, 1):
        assert ui.trigger("step").step == 0
        assert explanation(ui).count("?") == hidden
    ui.trigger("step_back")
    assert explanation(ui).count("?") == 2
    assert ui.trigger("step", 2).step == 1 and "?" not in explanation(ui)


def test_every_way_of_travelling(show):
    ui, sim = show(), bm.Simulation("traps")
    end = ui.run_to_end()
    stay = end.course.schedule.stay
    assert ui.trigger("step_back").step == end.step - 1
    assert ui.trigger("previous_temperature").step == end.step - stay
    assert ui.type("go_to_step", "3").step == 3
    assert ui.trigger("go_to_best").energy == end.best_energy
    assert ui.click("timeline").step == pytest.approx(end.step / 2, abs=1)
    plot = ui["plot_view"]
    box = plot.getViewBox()
    spot = plot.mapFromScene(box.mapViewToScene(QPointF(100, np.mean(box.viewRange()[1]))))
    QTest.mouseClick(plot.viewport(), Qt.MouseButton.LeftButton, pos=spot)
    step = ui.settle().step
    assert step == pytest.approx(100, abs=1)
    ui.panel("steps")
    table = ui["steps_table"]
    QTest.mouseClick(
        table.viewport(), Qt.MouseButton.LeftButton, pos=table.visualRect(table.model().index(3, 1)).center()
    )
    sim.seek(step - 3)
    assert (ui.settle().step, ui.frame.state.tolist()) == (sim.step, sim.state.tolist())
    ui.session.flip(0)
    assert ui.settle().horizon == sim.step and len(ui.frame.earlier) == 1


def test_breakpoints_flat_out(show):
    ui = show(TRAP, cooling="constant", t0=0.05, seed=3, start=[1, 0, 0])
    ui.panel("breakpoints")
    ui.click("break_ground", QPoint(8, 8))
    sim = bm.Simulation(TRAP, cooling="constant", t0=0.05, seed=3, start=[1, 0, 0])
    while sim.state.tolist() != [0, 1, 0]:
        sim.advance(1)
    assert ui.run_to_end().step == sim.step and "ground state" in ui["status"].text()
    ui.trigger("step")
    ui.type("break_neuron_name", "x2")
    update = ui.click("back_to_flip").last_update
    assert (update.neuron, update.before, update.after) == (1, 0, 1)


def test_breakpoints_outlast_an_edit_but_not_the_document(show):
    ui = show(TRAP, cooling="constant", t0=1, seed=3)
    ui.panel("breakpoints")
    ui.type("break_neuron_name", "x2")
    ui.click("break_neuron", QPoint(8, 8))
    document = ui.session.part(Document)
    document.change(Message("Edit"), lambda problem: edits.with_values(problem, {(0, 1): 0.7}))
    ui.settle()
    assert ui["break_neuron"].isChecked() and ui["break_neuron_name"].text() == "x2"
    assert (ui.run_to_end().hit, ui.frame.last_update.neuron) == ("neuron", 1)
    document.undo()
    document.replace_with("three-neurons")
    ui.settle()
    assert not ui["break_neuron"].isChecked()


def test_pointing_at_a_minimum_names_the_neurons_that_are_on(show):
    ui = show("traps", clamp={"v1": 0})
    ui.panel("exact")
    view, network = ui["landscape_view"], ui.session.problem.network
    view.repaint()
    lowest = max(view.points.values(), key=QPointF.y).toPoint()
    QApplication.sendEvent(view, QHelpEvent(QEvent.Type.ToolTip, lowest, view.mapToGlobal(lowest)))
    states = [(0, *rest) for rest in itertools.product((0, 1), repeat=network.size - 1)]
    on = itertools.compress(network.names, min(states, key=network.energy))
    assert f">On: {', '.join(on)}<" in QToolTip.text()
    QToolTip.hideText()


def test_the_answer_says_when_it_is_not_the_last_state(show):
    ui = show("max-cut", cooling="constant", t0=5, max_steps=500)
    frame = ui.run_to_end()
    assert frame.best_energy < frame.energy and f"(the best state, at step {frame.best_step})" in ui["answer"].text()
    ui = show("queens")
    ui.run_to_end()
    assert ui["answer"].text() == "Solved: 8 queens, and none attacks another"


def test_the_neuron_table_sorts_and_says_why_it_is_stuck(show):
    ui = show(TRAP, start=[1, 0, 0])
    ui.panel("neurons")
    table = ui["neuron_table"]
    table.horizontalHeader().setSortIndicator(6, Qt.SortOrder.DescendingOrder)
    ui.settle()
    rows = [[table.model().index(row, column).data() for column in (0, 6)] for row in range(3)]
    assert rows[2] == ["x1", "0.1"] and {rows[0][1], rows[1][1]} == {"0.3"}
    assert "minimum" in ui["neuron_table_summary"].text()


@pytest.mark.parametrize("rule", ["gibbs", "metropolis", "half-threshold"])
def test_the_exact_panel_shows_which_rules_converge(show, rule):
    ui = show(TEXTBOOK, rule=rule, cooling="constant", t0=0.25, seed=0)
    ui.panel("exact")
    assert ("grow towards" in ui["exact_summary"].text()) == (rule != "half-threshold")
    ui.seek(1_000_000)
    panel = ui.window.findChild(ExactPanel)
    assert panel.distance > 0.1 if rule == "half-threshold" else panel.distance < 0.01
    assert ("does not give" in ui["exact_summary"].text()) == (rule == "half-threshold")
    assert ui.type("t0", "0.5").tally.sum() == 0


def test_the_exact_panel_says_why_it_is_unavailable(show):
    ui = show(random_network(25))
    ui.panel("exact")
    assert "25 free neurons" in ui["exact_unavailable"].text()


def test_the_verdict_on_a_trap(show):
    ui = show(TRAP, start=[1, 0, 0], t0=0)
    ui.run_to_end()
    assert "local minimum, 0.1 above" in ui["answer"].text()


def test_steps_past_two_to_the_31(show):
    """Running that far takes seconds, so the run starts from a checkpoint that claims to be there."""
    far, problem = 3 * 2**31, bm.load(TEXTBOOK)
    recording = Recording(
        settings=bm.Simulation(TEXTBOOK, cooling="constant", t0=1).settings,
        step=far + 2000,
        horizon=far + 2000,
        checkpoints=[Checkpoint(Snapshot(far, b"\x60", b"\x60", 5, False, 0, False), 0)],
        trace=SavedTrace(2**22, [-0.6] * 1537, [0.4] * 1537),
    )
    ui = show(replace(problem, recording=recording))
    assert ui.trigger("step").step == far + 2001
    assert ui.type("go_to_step", f"{far + 5000}").step == far + 5000
    assert ui.trigger("step_back").last_update.step == far + 4999
    ui.panel("steps")
    shown = f"{far + 4999:,}"
    assert shown == ui["go_to_step"].text() == ui["steps_table"].model().index(0, 0).data()
    assert shown in ui["status"].text()
    ui.click("more_settings")
    assert ui.type("max_steps", "1e10").course.end == 10**10
