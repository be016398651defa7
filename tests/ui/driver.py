"""Drives the real window by its object names, for tests, benchmarks and screenshots."""

import time

from PySide6.QtCore import QCoreApplication, QEvent, QEventLoop, Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from bm_gui.ui.toolkit.tasks import Task


def spin(milliseconds):
    """Run the event loop. Unlike QTest.qWait, this lets other threads have the GIL."""
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


class Driver:
    def __init__(self, window):
        self.window, self.session = window, window.session

    @property
    def frame(self):
        return self.window.frame

    def __getitem__(self, name):
        widget = self.window.findChild(QWidget, name)
        assert widget is not None, f"no widget {name}"
        return widget

    def action(self, name):
        return self.window.findChild(QAction, name)

    def until(self, condition, seconds=40):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, "the window never got there"
            spin(2)

    def settle(self):
        """Wait until every command has had its effect and no background work is left."""
        spin(0)
        self.until(lambda: self.session.settled and not any(task.busy for task in self.session.findChildren(Task)))
        spin(0)
        return self.frame

    def trigger(self, name, times=1):
        for _ in range(times):
            assert self.action(name).isEnabled(), f"{name} is disabled"
            self.action(name).trigger()
            self.settle()
        return self.frame

    def panel(self, name):
        self.window.workspace.show_panel(name)
        spin(0)
        self.settle()

    def type(self, name, text):
        field = self[name]
        field.setFocus()
        field.selectAll()
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Qt.Key.Key_Return)
        return self.settle()

    def choose(self, name, key):
        box = self[name]
        box.setCurrentIndex(box.findData(key))
        box.activated.emit(box.currentIndex())
        return self.settle()

    def click(self, name, point=None):
        widget = self[name]
        QTest.mouseClick(widget, Qt.MouseButton.LeftButton, pos=point or widget.rect().center())
        return self.settle()

    def seek(self, step):
        self.session.seek(step)
        return self.settle()

    def run_to_end(self):
        self.session.set_speed(float("inf"))
        self.trigger("run")
        self.until(lambda: not self.session.running)
        return self.settle()

    def screenshot(self, path):
        spin(60)
        assert self.window.grab().save(str(path))

    def dispose(self):
        if not isValid(self.window):
            return
        self.session.close()
        self.window.deleteLater()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
