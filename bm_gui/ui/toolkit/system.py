"""What Qt needs from the system."""

import ctypes
import os
import sys

from bm_gui.core.messages import InputError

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
