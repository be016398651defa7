"""Opening files and examples."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFileDialog

from bm_gui.core.course import Course
from bm_gui.core.messages import Message, Progress
from bm_gui.files.load import load
from bm_gui.problems.problem import Problem
from bm_gui.ui.commands import Command, Menu
from bm_gui.ui.gallery import show_gallery
from bm_gui.ui.i18n import tr
from bm_gui.ui.session import Session

if TYPE_CHECKING:
    from bm_gui.ui.main_window import MainWindow


def open_source(session: Session, source: str | Path) -> None:
    """Open an example or a file in the background. If that fails, what is open stays as it is."""

    def read(progress: Progress) -> Problem:
        problem = load(source, progress=progress)
        Course.start(problem.network, problem.settings)
        return problem

    def opened(problem: Problem) -> None:
        session.report(None)
        session.open(problem)

    session.work_on(Message("Opening {name}…", name=Path(source).name), read, opened)


def file_menu(window: MainWindow) -> Menu:
    def choose() -> None:
        if path := QFileDialog.getOpenFileName(window, tr("Open"))[0]:
            open_source(window.session, Path(path))

    return Menu(
        tr("&File"),
        [
            Command("open", tr("Open…"), choose, "Ctrl+O", "folder-open-outline"),
            Command(
                "examples", tr("Examples"), partial(show_gallery, window, window.session), "Ctrl+E", "view-grid-outline"
            ),
            None,
            Command("quit", tr("Quit"), window.close, "Ctrl+Q"),
        ],
    )
