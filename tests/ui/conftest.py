import threading

import pytest
from PySide6.QtCore import QSettings

import bm_gui as bm
from tests.ui.driver import Driver


@pytest.fixture(autouse=True)
def _private_home(tmp_path, monkeypatch):
    """Keep the tests out of the user's own preferences and recovery files."""
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "settings"))


@pytest.fixture
def show(qtbot):
    """`bm.show`, returning a Driver once the first frame is on screen. A leaked thread fails the test."""
    drivers, threads = [], set(threading.enumerate())

    def show(source=None, size=(1024, 768), language="en", **settings):
        driver = Driver(bm.show(source, language=language, **settings))
        drivers.append(driver)
        driver.window.resize(*size)
        driver.window.activateWindow()
        driver.settle()
        return driver

    yield show
    for driver in drivers:
        driver.dispose()
    leaked = [
        thread for thread in set(threading.enumerate()) - threads if not isinstance(thread, threading._DummyThread)
    ]
    assert not leaked
