"""The File menu, and the window's habits as a document: its title, its geometry, and asking before it closes."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QByteArray, QObject, QTimer, Slot
from PySide6.QtWidgets import QWidget

from bm_gui.ui.appearance import stored
from bm_gui.ui.commands import Command, Menu
from bm_gui.ui.editing.document import Document
from bm_gui.ui.editing.exports import export_commands
from bm_gui.ui.editing.new import NewDialog
from bm_gui.ui.editing.opening import RecentFiles, open_file
from bm_gui.ui.editing.recovery import Recovery
from bm_gui.ui.editing.writer import Writer
from bm_gui.ui.figure_dialog import figure_commands
from bm_gui.ui.gallery import show_gallery
from bm_gui.ui.i18n import tr
from bm_gui.ui.session import Session

if TYPE_CHECKING:
    from bm_gui.ui.main_window import MainWindow


class WindowHabits(QObject):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._window = session, cast(QWidget, session.parent())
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
        if not self._agreed and (self._document.modified or self._session.part(Writer).busy):
            self._document.before_losing_work(self._agree)
            return False
        if not self._window.isFullScreen():
            stored().setValue("geometry", self._window.saveGeometry())
        self._session.close()
        self._recovery.close()
        return True

    def _agree(self) -> None:
        self._agreed = True
        QTimer.singleShot(0, self._window, self._window.close)


def file_menu(window: MainWindow) -> Menu:
    session = window.session
    document = session.part(Document)

    # fmt: off
    return Menu(tr("&File"), [
        Command("new", tr("New…"), lambda: NewDialog(window, session).open(), "Ctrl+N", "file-plus-outline",
                tr("Start an empty, fully linked, random or layered network")),
        Command("open", tr("Open…"), partial(open_file, window, document), "Ctrl+O", "folder-open-outline"),
        Command("open_with", tr("Open with options…"), partial(open_file, window, document, True), "Ctrl+Shift+O",
                tip=tr("Choose a file’s format, whether to maximise, and the number of colours")),
        Menu(tr("Open recent"), [], session.part(RecentFiles).fill),
        Command("examples", tr("Examples"), partial(show_gallery, window, session), "Ctrl+E", "view-grid-outline"),
        None,
        Command("save", tr("Save"), document.save, "Ctrl+S", "content-save-outline",
                tr("Save the network, the settings and the run")),
        Command("save_as", tr("Save as…"), document.save_as, "Ctrl+Shift+S"),
        Menu(tr("Export"), [*export_commands(window, session)]),
        None,
        *figure_commands(window),
        None,
        Command("quit", tr("Quit"), window.close, "Ctrl+Q"),
    ])
    # fmt: on
