"""The Lesson menu, whose shortcuts let a teacher do without the mouse."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from bm_gui.ui.lessons.model import Lessons
from bm_gui.ui.toolkit.commands import Command, Menu
from bm_gui.ui.toolkit.dialogs import choose_folder
from bm_gui.ui.toolkit.i18n import tr

if TYPE_CHECKING:
    from bm_gui.ui.window.main_window import MainWindow


def lesson_menu(window: MainWindow) -> Menu:
    lessons = window.session.part(Lessons)

    def shown() -> bool:
        if window.appearance.presenting:
            return window.arrangement.presented == "lesson"
        return window.arrangement.tabs.get("side") == "lesson"

    def reading(action: Callable[..., object], *arguments: object) -> Callable[[], object]:
        """While the lesson is out of sight its keys only bring it up, so a stray one replaces no network."""
        return lambda: action(*arguments) if shown() else window.toggle_panel("lesson")

    def open_folder() -> None:
        if not shown():
            window.toggle_panel("lesson")
        choose_folder(window, tr("Open a lesson folder"), lessons.open_folder)

    # fmt: off
    return Menu(tr("&Lesson"), [
        Command("lesson_scene", tr("Set scene"), reading(lessons.set_up), "G", "",
                tr("Open this page's network, with its settings and panels")),
        Command("lesson_answer", tr("Answer"), reading(lessons.toggle_answer), "A", "lightbulb-on-outline",
                tr("Show or hide the answer"), checked=lambda: lessons.revealed),
        None,
        Command("next_page", tr("Next page"), reading(lessons.turn, 1), "] Ctrl+Right", "chevron-right"),
        Command("previous_page", tr("Previous page"), reading(lessons.turn, -1), "[ Ctrl+Left", "chevron-left"),
        Command("next_lesson", tr("Next lesson"), reading(lessons.skip, 1), "Ctrl+Down"),
        Command("previous_lesson", tr("Previous lesson"), reading(lessons.skip, -1), "Ctrl+Up"),
        Command("lesson_down", tr("Scroll the page down"), reading(lessons.scrolled.emit, 1), "Shift+Down"),
        Command("lesson_up", tr("Scroll the page up"), reading(lessons.scrolled.emit, -1), "Shift+Up"),
        None,
        Command("open_lesson", tr("Open a lesson folder…"), open_folder, "Ctrl+Shift+L", "folder-open-outline"),
    ])
    # fmt: on
