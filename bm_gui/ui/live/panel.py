"""The bases of every view."""

import time

from PySide6.QtCore import Qt, QTimer, Slot
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from bm_gui.ui.live.frame import Frame
from bm_gui.ui.live.session import Session
from bm_gui.ui.toolkit.theme import theme


class Panel(QWidget):
    """A widget that follows the session while it is visible, and catches up when it is shown."""

    refresh_seconds = 0.0
    """The least time between refreshes during a run. Text cannot be read at 60 frames a second."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._problem_is_stale = True
        self._refreshed = 0.0
        self._later = QTimer(self, singleShot=True)
        self._later.timeout.connect(self.refresh)
        session.problem_changed.connect(self._note_problem)
        session.frame_changed.connect(self._note_frame)

    def show_problem(self) -> None:
        """Called first, and whenever `session.problem` or `session.positions` has changed."""

    def show_frame(self, frame: Frame) -> None:
        """Called for each new frame, which always belongs to the network of `session.problem`."""

    @Slot()
    def refresh(self) -> None:
        if not self.isVisible():
            return
        self._refreshed = time.monotonic()
        self._later.stop()
        if self._problem_is_stale:
            self._problem_is_stale = False
            self.show_problem()
        if self.session.frame is not None:
            self.show_frame(self.session.frame)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    @Slot()
    def _note_problem(self) -> None:
        self._problem_is_stale = True
        self.refresh()

    @Slot()
    def _note_frame(self) -> None:
        session = self.session
        if not (self.refresh_seconds and session.frame and session.frame.running):
            self.refresh()
        elif self.isVisible():
            wait = self._refreshed + self.refresh_seconds - time.monotonic()
            if wait <= 0 and not session.frame_taken:
                session.frame_taken = True
                self.refresh()
            elif not self._later.isActive():
                # In a slow run the next frame may be seconds away.
                self._later.start(round(1000 * max(wait, 0)) + 50)


class Canvas(Panel):
    """A panel that paints itself in `draw`, on the screen or into an exported figure."""

    exporting = False
    """Set for a figure, which must be drawn in vectors and not from cached pixmaps."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def draw(self, painter: QPainter) -> None:
        raise NotImplementedError

    def show_problem(self) -> None:
        self.update()

    def show_frame(self, frame: Frame) -> None:
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme().surface))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(theme().font())
            self.draw(painter)
