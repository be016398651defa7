"""A seeded random walk over every action and control. For a long one: `python -m tests.ui.random_walk ACTIONS SEED`."""

import os
import random
import sys
import tempfile
import threading
from collections import Counter, deque
from pathlib import Path

from PySide6.QtCore import QPoint, QSettings, Qt, qInstallMessageHandler
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QGraphicsView,
    QLineEdit,
    QPlainTextEdit,
    QSlider,
    QTabBar,
    QWidget,
)

import bm_gui as bm
from bm_gui.core.recording import Recording
from bm_gui.core.simulation import Run, finish
from bm_gui.files.examples import example_files
from bm_gui.ui.document.model import Document
from bm_gui.ui.live.panel import Canvas
from bm_gui.ui.network.view import NetworkView
from bm_gui.ui.run.status import figures
from tests.ui.driver import Driver, spin

TYPED = ["0", "1", "2", "3", "0.5", "0.9", "-1", "7", "12", "40", "1e-9", "", "x1", "abc", "<b>x</b>", "=1+1", "1,5"]
KEYS = [Qt.Key.Key_Down, Qt.Key.Key_Up, Qt.Key.Key_Return, Qt.Key.Key_Delete, Qt.Key.Key_Escape, Qt.Key.Key_Tab]
PASTED = ["0\t1\n1\t0\n", "1\t0\t1\n0\t1\t1\n", "0.5", "nothing to see"]
FILES = {"cut.txt": "4 4\n1 2 1\n2 3 1\n3 4 1\n4 1 1\n", "broken.txt": "3 2\n1 9", "weights.csv": "0,1\n1,0\n"}
CONTROLS = (QAbstractButton, QComboBox, QSlider, QAbstractSpinBox, QLineEdit, QPlainTextEdit, QTabBar)
SURFACES = (Canvas, QGraphicsView, QAbstractItemView)
REPLAYED_UP_TO = 3_000_000  # steps


class Walk:
    def __init__(self, open_window, folder, seed):
        self.random, self.folder, self._open_window = random.Random(seed), folder, open_window
        self.ui = open_window()
        self.log, self.counts = deque(maxlen=25), Counter()
        for name, text in FILES.items():
            (folder / name).write_text(text)

    def go(self, actions):
        for done in range(1, actions + 1):
            self.act()
            spin(self.random.choice([0, 0, 0, 1, 5, 25]))
            if done % 25 == 0 and self.ui.session.alive:
                self.check()
            assert self.ui.window.isVisible() == self.ui.session.alive
            if not self.ui.session.alive:
                self.ui.dispose()
                self.ui = self._open_window()

    def act(self):
        choose, window = self.random.choice, self.ui.window
        if popup := QApplication.activePopupWidget():
            entries = [action for action in popup.actions() if action.isEnabled()]
            popup.close()
            return self.note("menu") or (entries and choose(entries).trigger())
        dialogs = [dialog for dialog in window.findChildren(QDialog) if dialog.isVisible()]
        if dialogs and isinstance(dialogs[-1], QFileDialog):
            return self.answer_file_dialog(dialogs[-1])
        chance = self.random.random()
        if dialogs:
            return dialogs[-1].reject() if chance < 0.15 else self.use_a_control(dialogs[-1])
        if chance < 0.03:
            name = choose(list(example_files()))
            return self.note("open", name) or self.ui.session.part(Document).replace_with(name)
        if chance < 0.4:
            QApplication.clipboard().setText(choose(PASTED))
            action = choose([action for action in window.actions() if action.isEnabled()])
            return self.note("action", action.objectName()) or action.trigger()
        return self.use_a_control(window)

    def note(self, *what):
        self.log.append(what)
        self.counts[what[0]] += 1

    def answer_file_dialog(self, dialog):
        if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            path = self.folder / f"{self.counts['file']}.{dialog.defaultSuffix()}"
        else:
            path = self.random.choice(sorted(path for path in self.folder.iterdir() if path.is_file()))
        self.note("file", path.name)
        dialog.reject()
        dialog.fileSelected.emit(str(path))

    def use_a_control(self, parent):
        choose = self.random.choice
        usable = [w for w in parent.findChildren(QWidget) if isinstance(w, CONTROLS + SURFACES) and w.isVisible()]
        widget = choose([widget for widget in usable if widget.isEnabled()])
        self.note(type(widget).__name__, widget.objectName())
        if isinstance(widget, QAbstractButton):
            # A button's menu runs an event loop of its own, which would wait for this walk.
            menu = getattr(widget, "menu", lambda: None)()
            menu.popup(QPoint()) if menu else widget.click()
        elif isinstance(widget, QComboBox):
            QTest.keyClick(widget, choose([Qt.Key.Key_Down, Qt.Key.Key_Up]))
        elif isinstance(widget, QSlider):
            widget.setValue(self.random.randint(widget.minimum(), widget.maximum()))
        elif isinstance(widget, QTabBar):
            widget.setCurrentIndex(self.random.randrange(widget.count()))
        elif isinstance(widget, SURFACES):
            self.use_the_mouse(widget)
        else:
            widget.setFocus()
            widget.selectAll()
            QTest.keyClicks(widget, choose(TYPED))
            QTest.keyClick(widget, Qt.Key.Key_Return)

    def use_the_mouse(self, widget):
        target = widget.viewport() if hasattr(widget, "viewport") else widget

        def spot():
            if isinstance(widget, NetworkView) and widget.drawing and self.random.random() < 0.7:
                point = widget.drawing.centre(self.random.randrange(widget.drawing.network.size)).toPoint()
                if widget.rect().contains(point):
                    return point
            return QPoint(
                self.random.randint(1, max(1, target.width())), self.random.randint(1, max(1, target.height()))
            )

        left, gesture = Qt.MouseButton.LeftButton, self.random.randrange(5)
        if gesture == 0:
            QTest.mouseClick(target, left, pos=spot())
        elif gesture == 1:
            QTest.mouseDClick(target, left, pos=spot())
            QTest.mouseRelease(target, left, pos=spot())
        elif gesture == 2:
            QTest.mousePress(target, left, pos=spot())
            QTest.mouseMove(target, end := spot())
            QTest.mouseRelease(target, left, pos=end)
        elif gesture == 3 and isinstance(widget, NetworkView):
            widget.neuron_menu(self.random.randrange(self.ui.session.problem.network.size)).popup(QPoint())
        else:
            QTest.keyClick(widget, self.random.choice(KEYS))

    def check(self):
        """At rest, the frame must be what a fresh replay gives, and the views must show that frame."""
        ui, session = self.ui, self.ui.session
        for name in ("work_cancel", "compare_cancel"):
            for cancel in ui.window.findChildren(QAbstractButton, name):
                cancel.click()
        session.set_by_phase(False)

        def at_rest():
            if session.running or (session.frame and session.frame.seeking):
                session.set_running(False)
            return session.settled and not session.task.busy

        session.set_running(False)
        ui.until(lambda: not session.alive or at_rest())
        if not session.alive:  # Quit waits for a save or an export
            return
        frame, network = ui.frame, session.problem.network
        assert frame.problem.network is network
        assert abs(frame.energy - network.energy(frame.state)) <= 1e-6 * max(1, abs(frame.energy))
        if frame.step <= REPLAYED_UP_TO:
            replay = Run(network, frame.courses[0].settings, frame.run)
            script = Recording(settings=replay.settings, interventions=list(frame.interventions), step=frame.step)
            finish(replay.resuming(script))
            assert (replay.state.tolist(), replay.temperature) == (frame.state.tolist(), frame.temperature)
            self.counts["replayed"] += 1
        assert ui["status"].text().startswith(figures(frame))
        assert ui["t0"].hasFocus() or ui["t0"].value() == frame.course.settings.t0
        assert not ui.action("run").isChecked()


def main(actions, seed):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    folder, faults = Path(tempfile.mkdtemp()), []
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder / "settings"))
    walk = Walk(lambda: Driver(bm.show()), folder, seed)

    def fault(what):
        faults.append(what)
        print(what, *list(walk.log)[-6:], sep="\n  ", flush=True)

    qInstallMessageHandler(lambda _, __, text: text.startswith("This plugin does not support") or fault(text))
    sys.excepthook = lambda *error: (sys.__excepthook__(*error), fault(error[1]))
    threading.excepthook = lambda failure: sys.excepthook(*failure[:3])
    walk.go(actions)
    walk.ui.dispose()
    leaked = [thread for thread in threading.enumerate()[1:] if not isinstance(thread, threading._DummyThread)]
    print(f"{actions} actions, {len(faults)} faults, {len(leaked)} threads left: {dict(walk.counts)}")
    return bool(faults or leaked)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
