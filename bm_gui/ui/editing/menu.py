"""The Edit menu."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Slot
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

from bm_gui.core.messages import InputError
from bm_gui.ui.document.model import Document
from bm_gui.ui.editing import clipboard
from bm_gui.ui.editing.mode import EditMode
from bm_gui.ui.editing.table import WeightTable
from bm_gui.ui.live.session import Session
from bm_gui.ui.toolkit.commands import Command, Menu
from bm_gui.ui.toolkit.i18n import tr

if TYPE_CHECKING:
    from bm_gui.ui.window.main_window import MainWindow


class UndoNames(QObject):
    """Keeps Undo and Redo saying what they would do."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._window, self._document = session.parent(), session.part(Document)
        self._document.changed.connect(self._rename)

    def texts(self) -> tuple[str, str]:
        undone, redone = (self._document.message_at(self._document.stack.index() + step) for step in (-1, 0))
        return (
            tr("Undo: {edit}", edit=undone) if undone else tr("Undo"),
            tr("Redo: {edit}", edit=redone) if redone else tr("Redo"),
        )

    @Slot()
    def _rename(self) -> None:
        for name, text in zip(("undo", "redo"), self.texts(), strict=True):
            if self._window and (action := self._window.findChild(QAction, name)):
                action.setText(text.replace("&", "&&"))


def edit_menu(window: MainWindow) -> Menu:
    session = window.session
    document, mode = session.part(Document), session.part(EditMode)
    undo, redo = session.part(UndoNames).texts()

    def on_focus(method: str, otherwise: Callable[[], object]) -> None:
        """Text fields and the weight table copy and paste for themselves."""
        focus = window.focusWidget()
        try:
            if isinstance(focus, WeightTable | QLineEdit | QPlainTextEdit) and focus.isVisible():
                getattr(focus, method)()
            else:
                otherwise()
        except InputError as error:
            session.report(error)

    def notes() -> None:
        window.toggle_panel("notes")
        window.focus_on("notes")

    copy = partial(on_focus, "copy", partial(clipboard.copy, session))
    paste = partial(on_focus, "paste", lambda: clipboard.paste_table(session, clipboard.pasted_text()))
    # fmt: off
    return Menu(tr("&Edit"), [
        Command("undo", undo, document.undo, "Ctrl+Z", "undo", tr("Undo the last edit"), document.stack.canUndo),
        Command("redo", redo, document.redo, "Ctrl+Shift+Z Ctrl+Y", "redo", tr("Redo the edit that was undone"),
                document.stack.canRedo),
        None,
        Command("copy", tr("Copy"), copy, "Ctrl+C", "content-copy",
                tr("Copy the selected cells, or the whole weight table")),
        Command("paste", tr("Paste"), paste, "Ctrl+V", "content-paste",
                tr("Paste cells or a whole weight table from a spreadsheet")),
        None,
        Command("edit_mode", tr("Edit the graph"), lambda: mode.switch(not mode.on), "E", "pencil-outline",
                tr("Add, move, link and change neurons on the graph"), checked=lambda: mode.on),
        Command("edit_weights", tr("Weight table"), partial(session.panel_wanted.emit, "weights"), "W", "table"),
        Command("edit_notes", tr("Notes"), notes, "N", "note-text-outline"),
    ])
    # fmt: on
