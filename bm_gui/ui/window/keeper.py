"""What ties the window to its document: its title, its geometry, and asking before it closes."""

from PySide6.QtCore import QByteArray, QObject, Qt, QTimer, Slot

from bm_gui.ui.document.model import Document
from bm_gui.ui.document.recovery import Recovery
from bm_gui.ui.document.writer import Writer
from bm_gui.ui.live.session import Session
from bm_gui.ui.toolkit.preferences import stored


class WindowKeeper(QObject):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._window = session, session.window
        self._document, self._recovery = session.part(Document), session.part(Recovery)
        self._agreed = False
        session.problem_changed.connect(self.show_title)
        self._document.changed.connect(self.show_title)
        QTimer.singleShot(0, self._recovery, self._recovery.offer)

    def restore_geometry(self) -> None:
        if isinstance(geometry := stored().value("geometry"), QByteArray):
            self._window.restoreGeometry(geometry)

    @Slot()
    def show_title(self) -> None:
        # Qt puts its modified mark at [*], and shows a doubled one as text.
        name, modified = self._document.name.replace("[*]", "[*][*]"), self._document.modified
        if not modified:
            self._window.setWindowModified(False)
        self._window.setWindowTitle(f"{name}{' [*]' if modified else ''} – bm-gui")
        self._window.setWindowModified(modified)

    def close(self) -> bool:
        """Close the session, unless work would be lost. Then the window closes later, if the user agrees."""
        if not self._session.alive:
            return True
        self._document.finishing.emit()
        if (writer := self._session.part(Writer)).exporting:
            writer.exported.connect(self._window.close, Qt.ConnectionType.SingleShotConnection)
            return False
        if not self._agreed and (self._document.modified or writer.saving):
            self._document.before_losing_work(self._agree)
            return False
        if not self._window.isFullScreen():
            stored().setValue("geometry", self._window.saveGeometry())
        self._window.hide()  # a thread may take a moment to reach a place where it can stop
        self._session.close()
        self._recovery.close()
        return True

    def _agree(self) -> None:
        self._agreed = True
        QTimer.singleShot(0, self._window, self._window.close)
