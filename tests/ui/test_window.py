"""The window, driven through its actions, controls, mouse and keyboard."""

import gc
import math
import threading
import time

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QColor, QDropEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import bm_gui as bm
from bm_gui.core.messages import Message
from bm_gui.ui.live.layout import lay_out
from bm_gui.ui.network.hover import neuron_facts
from bm_gui.ui.network.links import MOST_LINKS, telling_links
from bm_gui.ui.toolkit.i18n import text_of
from bm_gui.ui.toolkit.system import check_platform
from bm_gui.ui.toolkit.theme import theme
from tests.networks import TEXTBOOK, TRAP, random_network, torus
from tests.ui.driver import spin


def colour_inside(ui, neuron):
    view = ui["network_view"]
    spot = view.drawing.centre(neuron) + QPointF(0, 0.72 * view.drawing.radius * (view.drawing.radius > 8))
    return view.grab().toImage().pixelColor(spot.toPoint())


def pixels_of(widget, colour):
    image = widget.grab().toImage()
    return int((np.frombuffer(image.constBits(), np.uint32) == QColor(colour).rgb()).sum())


def test_stepping_shows_the_run_that_python_gives(show):
    ui, sim = show(), bm.Simulation("traps")
    assert 12 <= len(ui.frame.state) <= 16 and not ui.session.running
    ui.trigger("step", 5)
    sim.advance(5)
    assert (ui.frame.step, ui.frame.energy, ui.frame.temperature) == (5, sim.energy, sim.temperature)
    for neuron, on in enumerate(sim.state):
        assert colour_inside(ui, neuron) == QColor(theme().on if on else theme().surface)
    assert ui.trigger("next_temperature").step == sim.settings.updates_per_temperature
    frame = ui.run_to_end()
    assert frame.state.tolist() == bm.anneal("traps").final_states[0].tolist()
    assert "cooled to the final temperature" in ui["status"].text()
    assert "global minimum" in ui["answer"].text()
    for colour in (theme().energy, theme().best, theme().temperature):
        assert pixels_of(ui["plot_view"], colour) > 200


def test_reset_keeps_the_seed_the_settings_and_the_clamps_shown(show):
    ui = show(TRAP, seed=4)
    ui.seek(30)
    ui.type("t0", "3")
    ui.session.clamp(1, 1)
    frame = ui.trigger("reset")
    assert (frame.step, frame.temperature, frame.interventions, frame.course.clamp) == (0, 3, (), {1: 1})
    assert frame.course.settings.seed == 4 and len(frame.earlier) == 1
    assert not ui.trigger("clear_earlier").earlier
    assert ui.trigger("new_seed").course.settings.seed != 4


def test_controls_work_during_a_run(show):
    ui = show(TRAP, speed=50, t0=8, rate=0.5, updates_per_temperature=1000, t_final=0.001)
    assert "13,000 steps" in ui["run_length"].text()
    ui.seek(1001)
    ui.trigger("run")
    assert ui.type("cooling_rate", "0,9").temperature == 4
    assert ui.type("t0", "2.5").temperature == 2.5
    ui["t0_slider"].setValue(0)
    assert ui.settle().temperature == ui["t0"].value() == 0
    ui["speed_slider"].setValue(0)
    assert ui.session.running and ui.session.speed == 0.25
    ui.click("more_settings")
    ui.choose("cooling", "constant")
    assert not ui["cooling_rate"].isEnabled() and "until you stop it" in ui["run_length"].text()
    ui["speed_slider"].setValue(ui["speed_slider"].maximum())
    assert (ui.session.speed, ui["speed"].text()) == (math.inf, "flat out")
    ui.until(lambda: ui.frame.step > 10**6)
    paused = ui.trigger("run").step
    spin(60)
    assert ui.frame.step == paused


@pytest.mark.parametrize(
    ("field", "text", "cause"),
    [
        ("t0", "-1", "t0 must be"),
        ("cooling_rate", "1.5", "between 0 and 1"),
        ("t0", "warm", "not a number"),
        ("speed", "0", "more than 0"),
    ],
)
def test_a_bad_value_is_explained_and_changes_nothing(show, field, text, cause):
    ui = show()
    before, value = ui.frame.course, ui[field].value()
    ui.type(field, text)
    assert cause in ui[field].parent().error.text()
    assert ui.frame.course is before and ui[field].value() == value


def test_click_flips_and_the_menu_clamps(show):
    ui = show(TEXTBOOK, start=[0, 1, 1])
    view = ui["network_view"]
    assert ui.click("network_view", view.drawing.centre(0).toPoint()).energy == pytest.approx(-0.4)
    assert neuron_facts(ui.frame, 0)[3] == "net input I = −0.2"
    for neuron in range(3):
        next(action for action in view.neuron_menu(neuron).actions() if action.text() == "Clamp off").trigger()
        ui.settle()
    assert ui.frame.course.clamp == {0: 0, 1: 0}
    assert "Every neuron is clamped" in ui["notice"].text()


def test_the_keyboard_alone_drives_it(show):
    ui = show(TEXTBOOK, start=[0, 0, 0])
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Return):
        QTest.keyClick(ui["network_view"], key)
    assert ui.settle().state.tolist() == [1, 0, 0]
    for key, step in ((Qt.Key.Key_Right, 1), (Qt.Key.Key_PageDown, 2), (Qt.Key.Key_PageUp, 1), (Qt.Key.Key_R, 0)):
        QTest.keyClick(ui["network_view"], key)
        assert ui.settle().step == step


def test_pan_zoom_and_fit(show):
    ui = show()
    view = ui["network_view"]
    fitted = view.drawing.points.copy()
    at, no = QPointF(50, 50), Qt.KeyboardModifier.NoModifier
    wheel = QWheelEvent(
        at, at, QPoint(), QPoint(0, 240), Qt.MouseButton.NoButton, no, Qt.ScrollPhase.NoScrollPhase, False
    )
    QApplication.sendEvent(view, wheel)
    assert np.ptp(view.drawing.points) > 1.3 * np.ptp(fitted)
    zoomed = view.drawing.points.copy()
    QTest.mousePress(view, Qt.MouseButton.LeftButton, pos=QPoint(5, 5))
    QTest.mouseMove(view, QPoint(45, 25))
    QTest.mouseRelease(view, Qt.MouseButton.LeftButton, pos=QPoint(45, 25))
    assert view.drawing.points == pytest.approx(zoomed + np.array([40, 20]), abs=1)
    ui.trigger("fit")
    assert view.drawing.points == pytest.approx(fitted, abs=1)


@pytest.mark.parametrize("network", [random_network(300, density=0.02), torus(50)], ids=["graph", "image"])
def test_large_networks_show_their_states(show, network):
    ui = show(network, size=(1920, 1080))
    for neuron in range(0, network.size, 37):
        assert (colour_inside(ui, neuron) == QColor(theme().on)) == ui.frame.state[neuron]


@pytest.mark.parametrize(("size", "density"), [(1, 0), (7, 0), (20, 0.15), (30, 1), (90, 0.02), (400, 0.01)])
def test_no_layout_hides_a_neuron(size, density):
    points = lay_out(random_network(size, density=density))
    gaps = np.linalg.norm(points[:, np.newaxis] - points, axis=2) + np.diag(np.full(size, np.inf))
    assert gaps.min() > 0.15 * np.ptp(points) / size**0.5


def drop(ui, path):
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(str(path))])
    no = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    ui.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, mime, *no))
    ui.settle()


def test_opening_in_mid_run_and_a_broken_file(show, tmp_path):
    ui = show(TRAP, speed=math.inf, cooling="constant")
    ui.trigger("run")
    (tmp_path / "broken.txt").write_text("3 2\n1 2 1\n2 9 1\n")
    drop(ui, tmp_path / "broken.txt")
    assert "ine 3" in ui["notice"].text() and ui.session.problem.network is TRAP and ui.session.running
    (tmp_path / "square.txt").write_text("4 4\n1 2 1\n2 3 1\n3 4 1\n4 1 1\n")
    drop(ui, tmp_path / "square.txt")
    assert ui.frame.step == 0 and not ui["notice"].isVisible()
    ui.run_to_end()
    assert "Cut 4" in ui["answer"].text()


def test_closing_in_mid_run_stops_the_thread(show):
    ui = show(TRAP, speed=math.inf, cooling="constant")
    ui.trigger("run")
    assert ui.window.close()
    assert ui.session._thread.isFinished()


def test_a_closed_window_starts_nothing(show):
    ui, happened = show(TRAP), []
    answered = threading.Event()
    ui.session.ask(lambda run: answered.set(), happened.append)
    assert answered.wait(10)
    time.sleep(0.05)  # the reply is now waiting in the window's queue
    ui.action("present").trigger()
    assert ui.window.close()
    ui.session.work_on(Message("Edit"), happened.append)
    spin(50)
    assert not happened and not ui.window.isVisible()


def test_the_speed_is_kept(show):
    ui = show(TRAP, speed=200, cooling="constant")
    started = time.monotonic()
    ui.trigger("run")
    ui.until(lambda: ui.frame.step >= 40)
    assert ui.frame.step <= 1 + 200 * (time.monotonic() - started)


def test_no_display_is_explained(monkeypatch):
    monkeypatch.setattr("sys.platform", "linux")
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(ValueError, match="no display"):
        check_platform()


def test_deleting_the_window_in_mid_run_stops_the_thread(show):
    ui = show(TRAP, speed=math.inf, cooling="constant")
    ui.trigger("run")
    ui.window.deleteLater()
    ui.until(lambda: not ui.session.alive)


def test_controls_follow_a_seek_to_before_their_own_change(show):
    ui = show(TRAP, t0=2)
    ui.seek(50)
    ui["t0"].setValue(5)
    ui.seek(10)
    assert ui["t0"].value() == 2


@pytest.mark.parametrize("scale", [None, 1])
def test_a_large_network_shows_its_strongest_links(scale):
    network = random_network(400, scale=scale)
    first, second, drawn = telling_links(network, np.random.default_rng(0).random((400, 2)))
    assert np.array_equal(network.weights[first, second], drawn)
    assert len(set(zip(first, second, strict=True))) == MOST_LINKS and (first < second).all()
    assert sorted(abs(drawn)) == sorted(abs(network.links[2]))[-MOST_LINKS:]


def test_objects_are_set_aside_only_while_a_window_is_open(show):
    ui = show()
    assert gc.get_freeze_count()
    ui.window.close()
    assert not gc.get_freeze_count()


def test_numbers_in_messages_get_a_true_minus_and_users_text_does_not():
    assert text_of(Message("{name} is {value:g}", name="a -1", value=-1.5)) == "a -1 is −1.5"
