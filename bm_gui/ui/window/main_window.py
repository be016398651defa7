"""The main window. It only assembles, and does so again whenever the language, theme or scale changes."""

from pathlib import Path

import shiboken6
from PySide6.QtCore import QSize, Qt, QTimer, Slot
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QMenuBar, QWidget

from bm_gui.core.messages import Message
from bm_gui.core.settings import Settings
from bm_gui.problems.problem import Problem
from bm_gui.ui.document.model import Document
from bm_gui.ui.editing.heat_map import HeatMap
from bm_gui.ui.live.frame import Frame
from bm_gui.ui.live.session import Session
from bm_gui.ui.network.view import NetworkView
from bm_gui.ui.toolkit.commands import Actions
from bm_gui.ui.toolkit.i18n import use_language
from bm_gui.ui.toolkit.style import palette, style_sheet
from bm_gui.ui.toolkit.theme import theme, use_theme
from bm_gui.ui.window.appearance import Appearance
from bm_gui.ui.window.keeper import WindowKeeper
from bm_gui.ui.window.menus import menus
from bm_gui.ui.window.toolbar import ToolBar
from bm_gui.ui.window.workspace import Arrangement, Workspace


class MainWindow(QMainWindow):
    def __init__(self, problem: Problem, settings: Settings | None = None, language: str | None = None) -> None:
        super().__init__()
        self.session = Session(self, problem, settings)
        self.appearance = Appearance(self.session, language)
        self.arrangement = Arrangement()
        self.commands = Actions(self)
        self._toolbar: ToolBar | None = None
        self._state_before_presenting = Qt.WindowState.WindowNoState
        self.setAcceptDrops(True)
        self._assemble()
        available = self.screen().availableSize()
        self.resize((available * 0.85).expandedTo(QSize(1024, 740)).boundedTo(available))
        self.session.part(WindowKeeper).restore_geometry()
        # Queued, or a widget would be deleted in the middle of its own click.
        self.appearance.changed.connect(self._reassemble, Qt.ConnectionType.QueuedConnection)
        self.session.state_changed.connect(self.commands.refresh)

    @property
    def frame(self) -> Frame | None:
        """The snapshot on screen."""
        return self.session.frame

    def toggle_panel(self, name: str) -> None:
        """Show a side panel. In presentation mode, asking for it again hides it."""
        if self.appearance.presenting:
            self.arrangement.presented = None if self.arrangement.presented == name else name
            self.workspace.present_side_panel()
        else:
            self.workspace.show_panel(name)

    def focus_on(self, name: str) -> None:
        if widget := self.workspace.findChild(QWidget, name):
            widget.setFocus(Qt.FocusReason.ShortcutFocusReason)

    def fit_network(self) -> None:
        for view in (self.workspace.findChild(NetworkView), self.workspace.findChild(HeatMap)):
            if view and view.isVisible():
                view.fit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.appearance.presenting:
            self.appearance.present(False)
        else:
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        url = next(url for url in event.mimeData().urls() if url.isLocalFile())
        self.session.part(Document).replace_with(Path(url.toLocalFile()))

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.session.part(WindowKeeper).close())

    @Slot()
    def _reassemble(self) -> None:
        """The new layout settles in the next turn of the event loop, and painting waits for that."""
        if not self.session.alive:
            return
        self.setUpdatesEnabled(False)
        QTimer.singleShot(1, self, lambda: self.setUpdatesEnabled(True))
        self._assemble()

    def _assemble(self) -> None:
        appearance, presenting = self.appearance, self.appearance.presenting
        for old in (self.centralWidget(), self._toolbar, self.menuWidget()):
            if old is not None:
                old.hide()
                shiboken6.delete(old)
        use_language(appearance.language)
        use_theme(appearance.theme(self.screen()))
        QApplication.setPalette(palette(theme()))
        QApplication.setFont(theme().font())
        self.setStyleSheet(style_sheet(theme()))
        self.setWindowIcon(theme().icon("graph", theme().accent))
        bar = QMenuBar()
        for menu in menus(self):
            bar.addMenu(self.commands.menu(menu, bar))
        self.setMenuBar(bar)
        bar.setVisible(not presenting)
        self._toolbar = None if presenting else ToolBar(self.session, self.commands, presenting=False)
        if self._toolbar:
            self.addToolBar(self._toolbar)
        self.workspace = Workspace(self.session, self.commands, self.arrangement, presenting)
        self.setCentralWidget(self.workspace)
        self.workspace.notice.follow()
        self.workspace.show()
        self.commands.refresh()
        self.focus_on("network_view")
        self.session.part(WindowKeeper).show_title()
        if presenting and not self.isFullScreen():
            self._state_before_presenting = self.windowState()
            self.showFullScreen()
        elif self.isFullScreen() and not presenting:
            self.setWindowState(self._state_before_presenting)
        if appearance.language != appearance.wanted_language:
            self.session.report(
                Message("No Chinese font is installed, so the interface stays in English. Install Noto Sans CJK SC.")
            )
