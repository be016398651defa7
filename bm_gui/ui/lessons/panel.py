"""The Lesson panel: one page, with the buttons that turn it, set up its scene and reveal its answer."""

from dataclasses import replace
from html import escape

from PySide6.QtCore import Qt, Slot
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLabel, QSizePolicy, QToolButton, QWidget

from bm_gui.ui.lessons.model import Lessons
from bm_gui.ui.lessons.rich_text import rich_text
from bm_gui.ui.live.session import Session
from bm_gui.ui.toolkit.i18n import tr
from bm_gui.ui.toolkit.theme import theme, using_theme
from bm_gui.ui.toolkit.widgets import Choices, action_button, column, holding, label, row, scrolling

SCROLLED_SHARE = 0.6
PRESENTED_SIZE = 1.15


class Passage(QLabel):
    """One part of a page. Those with a caption have a coloured bar down their side."""

    def __init__(self, name: str, caption: str = "", colour: str = "") -> None:
        super().__init__(wordWrap=True, textFormat=Qt.TextFormat.RichText)
        self._theme = t = theme()
        self.setObjectName(name)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)
        policy = self.sizePolicy()
        policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)
        self.setSizePolicy(policy)
        self._caption = f"<b style='color: {colour}'>{escape(caption)}</b>&nbsp;&nbsp;" if caption else ""
        style = f"font-size: {t.font().pixelSize()}px;"
        if caption:
            style += f"background: {t.tint(colour, 0.07).name()}; border-left: {t.px(3)}px solid {colour};"
            style += f"padding: {t.px(2)}px {t.px(4)}px"
        self.setIndent(0)
        self.setStyleSheet(style)

    def show_text(self, markdown: str) -> None:
        with using_theme(self._theme):
            text = rich_text(markdown).lstrip()
        # The caption runs into the first paragraph, which saves a line.
        start = text.index(">") + 1 if text.startswith("<p") else 0
        self.setText(text[:start] + self._caption + text[start:])
        self.setVisible(bool(text))


class LessonPanel(QWidget):
    def __init__(self, session: Session, actions: dict[str, QAction], presenting: bool) -> None:
        super().__init__()
        t = theme()
        self._lessons = lessons = session.part(Lessons)
        self._choice = Choices("lesson_choice", tr("Lesson"), tr("Choose a lesson"), {})
        self._choice.activated.connect(lessons.go_to)
        self._title = label(wrap=True, name="lesson_title")
        self._place = label(look="muted", name="lesson_place")
        with using_theme(replace(t, scale=t.scale * PRESENTED_SIZE) if presenting else t):
            self._title.setStyleSheet(f"font-size: {theme().font(1.15).pixelSize()}px; font-weight: 600")
            self._body = Passage("lesson_body")
            self._try = Passage("lesson_try", tr("Try it"), t.accent)
            self._question = Passage("lesson_question", tr("Question"), t.exact)
            self._answer = Passage("lesson_answer_text", tr("Answer"), t.best)
        self._area = scrolling(holding(column(self._title, self._body, self._try, self._question, self._answer, None)))
        self._area.setObjectName("lesson_page")
        self._area.verticalScrollBar().rangeChanged.connect(self._keep_answer_in_view)
        buttons: dict[str, QToolButton] = {}
        self._buttons = buttons
        for name in ("open_lesson", "lesson_scene", "lesson_answer", "previous_page", "next_page"):
            buttons[name] = action_button(actions[name], with_text=name.startswith("lesson"))
            buttons[name].setObjectName(f"{name}_button")
        buttons["lesson_scene"].setProperty("primary", True)
        header = row((self._choice, 1), buttons["open_lesson"], spacing=2)
        turning = buttons["previous_page"], self._place, buttons["next_page"]
        footer = row(buttons["lesson_scene"], buttons["lesson_answer"], None, *turning, spacing=1)
        self.setLayout(column(header, (self._area, 1), footer, margin=4, spacing=5))
        lessons.changed.connect(self._show_page)
        lessons.scrolled.connect(self._scroll)
        self._show_page()

    @Slot()
    def _show_page(self) -> None:
        lessons, page = self._lessons, self._lessons.page
        self._choice.clear()
        self._choice.addItems([text.title for text in lessons.texts])
        self._choice.setCurrentIndex(lessons.lesson_index)
        self._title.setText(page.title)
        self._place.setText(f"{lessons.page_index + 1}/{len(lessons.pages)}")
        self._body.show_text(page.body)
        self._try.show_text(page.to_try)
        self._question.show_text(page.question)
        self._answer.show_text(page.answer if lessons.revealed else "")
        self._area.verticalScrollBar().setValue(0)
        self._keep_answer_in_view()
        self._buttons["lesson_scene"].setVisible(page.scene is not None)
        self._buttons["lesson_answer"].setVisible(bool(page.answer))

    @Slot()
    def _keep_answer_in_view(self) -> None:
        if self._lessons.revealed:
            bar = self._area.verticalScrollBar()
            bar.setValue(bar.maximum())

    @Slot(int)
    def _scroll(self, direction: int) -> None:
        bar = self._area.verticalScrollBar()
        bar.setValue(bar.value() + round(direction * SCROLLED_SHARE * bar.pageStep()))
