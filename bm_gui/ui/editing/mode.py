"""Whether the mouse edits the graph, or flips its neurons."""

from PySide6.QtCore import QObject, Signal, Slot

from bm_gui.ui.document.model import Document
from bm_gui.ui.live.session import Session


class EditMode(QObject):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self.on = session, False
        self.changed.connect(session.state_changed)
        session.part(Document).replaced.connect(self._leave)

    def switch(self, on: bool) -> None:
        self._session.part(Document).finishing.emit()
        self.on = on
        if on:
            self._session.panel_wanted.emit("network")
        self.changed.emit()

    @Slot()
    def _leave(self) -> None:
        self.on = False
        self.changed.emit()
