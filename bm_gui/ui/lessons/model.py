"""The lessons, and the reader's place in them."""

from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QObject, Signal

from bm_gui.core.messages import Message, Progress
from bm_gui.files.lessons import Lesson, Page, Scene, Text, built_in, read_lessons
from bm_gui.ui.lessons.stage import Stage
from bm_gui.ui.live.session import Session

if TYPE_CHECKING:
    from bm_gui.ui.window.main_window import MainWindow


class Lessons(QObject):
    """Get it with `session.part(Lessons)`. Nothing is read until a lesson is wanted."""

    changed = Signal()
    scrolled = Signal(int)
    """Asks the page to scroll down (1) or up (−1)."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.lesson_index = self._page_index = 0
        self.revealed = False
        self.changed.connect(session.state_changed)

    @cached_property
    def all(self) -> list[Lesson]:
        return built_in()

    @property
    def texts(self) -> list[Text]:
        language = cast("MainWindow", self._session.parent()).appearance.language
        return [lesson.text(language) for lesson in self.all]

    @property
    def pages(self) -> list[Page]:
        return self.texts[self.lesson_index].pages

    @property
    def page_index(self) -> int:
        # Another language's text may have fewer pages.
        return min(self._page_index, len(self.pages) - 1)

    @property
    def page(self) -> Page:
        return self.pages[self.page_index]

    @property
    def scene(self) -> Scene | None:
        return self.all[self.lesson_index].scenes[self.page.scene] if self.page.scene else None

    def go_to(self, lesson: int, page: int = 0) -> None:
        if 0 <= lesson < len(self.all):
            self.lesson_index, self._page_index, self.revealed = lesson, page, False
            self.changed.emit()

    def neighbour(self, pages: int) -> tuple[int, int] | None:
        """The lesson and page so many pages on, which may be in another lesson."""
        places = [(lesson, page) for lesson, text in enumerate(self.texts) for page in range(len(text.pages))]
        index = places.index((self.lesson_index, self.page_index)) + pages
        return places[index] if 0 <= index < len(places) else None

    def turn(self, pages: int) -> None:
        if place := self.neighbour(pages):
            self.go_to(*place)

    def skip(self, lessons: int) -> None:
        self.go_to(self.lesson_index + lessons)

    def toggle_answer(self) -> None:
        self.revealed = not self.revealed and bool(self.page.answer)
        self.changed.emit()

    def set_up(self) -> None:
        if scene := self.scene:
            self._session.part(Stage).set_up(scene)

    def open_folder(self, folder: Path) -> None:
        """Add a teacher's lessons. Opening a folder again reads it afresh, and keeps the page."""
        self._session.work_on(Message("Opening {name}…", name=folder.name), partial(_checked, folder), self._add)

    def _add(self, lessons: list[Lesson]) -> None:
        shown, opened = self.all[self.lesson_index].folder, [lesson.folder for lesson in lessons]
        by_folder = {lesson.folder: lesson for lesson in (*self.all, *lessons)}
        self.all = list(by_folder.values())
        self._session.report(None)
        if shown in opened:
            self.go_to(self.lesson_index, self._page_index)
        else:
            self.go_to(list(by_folder).index(opened[0]))


def _checked(folder: Path, progress: Progress) -> list[Lesson]:
    lessons = read_lessons(folder)
    for lesson in lessons:
        lesson.check(progress)
    return lessons
