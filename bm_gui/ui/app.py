"""Starting the application and its window."""

import atexit
import ctypes
import gc
import os
import signal
import sys
from typing import TYPE_CHECKING, Any

from bm_gui.core.messages import InputError
from bm_gui.core.settings import Settings
from bm_gui.files.examples import OPENING
from bm_gui.files.load import load
from bm_gui.problems.problem import Problem

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

    from bm_gui.ui.window.main_window import MainWindow

# Qt aborts without these, and its advice to reinstall does not help. Each library is given with its Debian package.
QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
}
X11_LIBRARIES = {
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}

_windows: list["MainWindow"] = []


def show(
    source: Any = None, speed: float | None = None, *, language: str | None = None, **settings: Any
) -> "MainWindow":
    """Open a paused window and return it at once. `speed` is in steps a second, with `math.inf` for flat out."""
    problem = load(OPENING if source is None else source)
    chosen = Settings.from_keywords(**settings) if settings else None
    application = _application()
    from bm_gui.ui.document.model import Document
    from bm_gui.ui.window.main_window import MainWindow

    window = MainWindow(problem, chosen, language)
    window.session.part(Document).came_from(source)
    if speed is not None:
        window.session.set_speed(speed)
    window.show()
    window.session.start()
    application.aboutToQuit.connect(window.session.close)
    # A window must outlive a script's last reference to it: destroying its running thread would be fatal.
    _windows[:] = [other for other in _windows if other.session.alive] + [window]
    return window


def run() -> int:
    """Enter Qt's event loop until the last window closes."""
    return _application().exec()


def main(problem: Problem | None, source: str | None, language: str | None, present: bool) -> int:
    """The command's window, on the problem that it has read from `source`."""
    window = show(problem, language=language)
    from PySide6.QtCore import Qt

    from bm_gui.ui.document.model import Document

    window.session.part(Document).came_from(source)
    if present:
        window.appearance.present(True)
    # By the first frame the libraries are loaded. Collections that skip their objects are too short to notice.
    window.session.frame_changed.connect(gc.freeze, Qt.ConnectionType.SingleShotConnection)
    # Qt's loop keeps Python from seeing Ctrl-C.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return run()


def check_platform() -> None:
    """Say what is missing, before Qt aborts."""
    if not sys.platform.startswith("linux"):
        return
    platform = os.environ.get("QT_QPA_PLATFORM") or ("wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb")
    if platform == "xcb" and not os.environ.get("DISPLAY"):
        raise InputError("There is no display to open a window on. The commands anneal, exact and train need none.")
    missing = []
    for library, package in (QT_LIBRARIES | X11_LIBRARIES if platform == "xcb" else QT_LIBRARIES).items():
        try:
            ctypes.CDLL(library)
        except OSError:
            missing.append(package)
    if missing:
        raise InputError(
            "Qt needs system libraries that are not installed. On Debian or Ubuntu: sudo apt install {packages}",
            packages=" ".join(missing),
        )


def _application() -> "QApplication":
    if "PySide6.QtWidgets" not in sys.modules:
        check_platform()
    from PySide6.QtWidgets import QApplication

    application = QApplication.instance() or QApplication(["bm-gui"])
    assert isinstance(application, QApplication)
    if not application.property("bm_gui_prepared"):
        from pyqtgraph.util.garbage_collector import GarbageCollector

        application.setStyle("Fusion")
        # Python's collector may run on any thread, and would destroy Qt's objects there.
        application.setProperty("bm_gui_prepared", GarbageCollector(interval=2.0))
        # The worker and the window hand the GIL back and forth many times in a frame.
        sys.setswitchinterval(0.0005)
        atexit.register(_close_sessions)
    return application


def _close_sessions() -> None:
    for window in _windows:
        window.session.close()
