"""The document's title and notes, such as an exercise to hand out."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, QTimer, Slot
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

from bm_gui.core.messages import Message
from bm_gui.ui.document.model import Document
from bm_gui.ui.live.panel import Panel
from bm_gui.ui.live.session import Session
from bm_gui.ui.toolkit.i18n import tr, translated
from bm_gui.ui.toolkit.widgets import column, described

PAUSE_MILLISECONDS = 700  # typing between such pauses is one edit


class NotesPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._document = session.part(Document)
        self._title = described(QLineEdit(placeholderText=tr("Title")), "title", tr("Title"))
        self._notes = described(QPlainTextEdit(tabChangesFocus=True), "notes", tr("Notes"))
        self._notes.setPlaceholderText(tr("Notes are saved with the network: an exercise, a question, a result."))
        self.setLayout(column(self._title, (self._notes, 1), margin=6))
        self._typing = False
        self._pause = QTimer(self, singleShot=True, interval=PAUSE_MILLISECONDS)
        self._title.textEdited.connect(self._note_typing)
        self._notes.textChanged.connect(self._note_typing)
        self._pause.timeout.connect(self._commit)
        self._document.finishing.connect(self._commit)

    def show_problem(self) -> None:
        if self._typing:
            return
        problem = self.session.problem
        if self._title.text() != translated(problem.title):
            self._title.setText(translated(problem.title))
        if self._notes.toPlainText() != translated(problem.notes):
            with QSignalBlocker(self._notes):
                self._notes.setPlainText(translated(problem.notes))

    def hideEvent(self, event: QHideEvent) -> None:
        self._commit()

    @Slot()
    def _note_typing(self) -> None:
        self._typing = True
        self._pause.start()

    @Slot()
    def _commit(self) -> None:
        if not self._typing:
            return
        self._typing, problem = False, self.session.problem
        typed = {"title": self._title.text(), "notes": self._notes.toPlainText()}
        if changes := {name: text for name, text in typed.items() if text != translated(getattr(problem, name))}:
            self._document.edit(Message("Edit notes"), replace(problem, **changes))  # type: ignore[arg-type]
