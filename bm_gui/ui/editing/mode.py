"""Whether the mouse edits the graph, or flips its neurons."""

from PySide6.QtCore import QObject, Signal

from bm_gui.ui.session import Session


class EditMode(QObject):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self.on = session, False
        self.changed.connect(session.state_changed)

    def switch(self, on: bool) -> None:
        self.on = on
        if on:
            self._session.panel_wanted.emit("network")
        self.changed.emit()
