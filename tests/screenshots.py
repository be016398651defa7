"""Make the images of the README and the docs from the real window: `python -m tests.screenshots`."""

import os
import tempfile
from pathlib import Path

from PySide6.QtCore import QSettings

import bm_gui as bm
from bm_gui.ui.figures.animation import Animation
from tests.ui.driver import Driver

IMAGES = Path(__file__).parent.parent / "docs" / "images"


def open_window(source, width, height, language="en"):
    ui = Driver(bm.show(source, language=language))
    ui.window.resize(width, height)
    ui.settle()
    return ui


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, tempfile.mkdtemp())
    IMAGES.mkdir(exist_ok=True)

    ui = open_window("traps", 1120, 760)
    # The whole window is filmed, and the recording's own progress does not belong in the film.
    for progress in (ui["work_name"], ui["work_progress"].parent()):
        progress.setFixedWidth(0)
    ui.session.part(Animation).record(lambda: ui.window, IMAGES / "annealing.gif")
    ui.settle()
    ui.dispose()

    ui = open_window("salesman", 1280, 800)
    ui.run_to_end()
    ui.screenshot(IMAGES / "window.png")
    ui.dispose()

    ui = open_window("traps", 1024, 768, "zh_CN")
    ui.seek(100)
    ui.trigger("present")
    ui.trigger("show_step")
    ui.window.resize(1024, 768)
    ui.screenshot(IMAGES / "presenting.png")
    ui.dispose()


if __name__ == "__main__":
    main()
