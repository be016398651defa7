"""Starting the application and its window."""

import atexit
import signal
import sys
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, Any

from bm_gui.core.settings import Settings
from bm_gui.files.examples import OPENING
from bm_gui.files.load import load
from bm_gui.problems.problem import Problem
from bm_gui.ui.toolkit.system import check_platform

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

    from bm_gui.ui.live.collector import Collector
    from bm_gui.ui.window.main_window import MainWindow


_windows: list["MainWindow"] = []


def show(
    source: Any = None, speed: float | None = None, *, language: str | None = None, **settings: Any
) -> "MainWindow":
    """Open a paused window and return it at once. `speed` is in steps a second, with `math.inf` for flat out."""
    problem = load(OPENING if source is None else source)
    chosen = Settings.from_keywords(**settings) if settings else None
    if chosen and chosen.start:
        problem = replace(problem, settings=problem.settings.replace(start=chosen.start))
    window = _open(problem, source, chosen, language)
    if speed is not None:
        window.session.set_speed(speed)
    return window


def run() -> int:
    """Enter Qt's event loop until the last window closes."""
    return _application().exec()


def main(problem: Problem | None, source: str | None, language: str | None, present: bool) -> int:
    """The command's window, on the problem that it has read from `source`."""
    window = _open(problem or load(OPENING), source, None, language)
    if present:
        window.appearance.present(True)
    # Qt's loop keeps Python from seeing Ctrl-C.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return run()


def _open(problem: Problem, source: Any, settings: Settings | None, language: str | None) -> "MainWindow":
    application, collector = _application(), _prepare_process()
    from bm_gui.ui.document.model import Document
    from bm_gui.ui.window.main_window import MainWindow

    window = MainWindow(problem, settings, language)
    window.session.part(Document).came_from(source)
    collector.spare_libraries(window.session)
    window.show()
    window.session.start()
    application.aboutToQuit.connect(window.session.close)
    # A window must outlive a script's last reference to it: destroying its running thread would be fatal.
    _windows[:] = [other for other in _windows if other.session.alive] + [window]
    return window


def _application() -> "QApplication":
    if "PySide6.QtWidgets" not in sys.modules:
        check_platform()
    from PySide6.QtWidgets import QApplication

    application = QApplication.instance() or QApplication(["bm-gui"])
    assert isinstance(application, QApplication)
    return application


@cache
def _prepare_process() -> "Collector":
    from bm_gui.ui.live.collector import Collector

    _application().setStyle("Fusion")
    # The worker and the window hand the GIL back and forth many times in a frame.
    sys.setswitchinterval(0.0001)
    atexit.register(_close_sessions)
    return Collector()


def _close_sessions() -> None:
    for window in _windows:
        window.session.close()
