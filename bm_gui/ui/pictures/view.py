"""The live picture, under a line that says which state it shows and what that state is worth."""

import time

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFontMetricsF, QPainter

from bm_gui.ui.live.frame import Frame
from bm_gui.ui.live.panel import Canvas
from bm_gui.ui.live.session import FRAME_MILLISECONDS, Session
from bm_gui.ui.pictures.model import PictureModel
from bm_gui.ui.pictures.picture import Moment, Summary
from bm_gui.ui.toolkit.i18n import tr
from bm_gui.ui.toolkit.painting import LEFT, RIGHT, draw_text
from bm_gui.ui.toolkit.theme import theme

BUDGET_MILLISECONDS = 3
"""Of each frame, on average. A picture that takes longer is drawn less often."""
LONGEST_WAIT = 0.25


class PictureView(Canvas):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.model = session.part(PictureModel)
        self.setObjectName("picture_view")
        self.setAccessibleName(tr("Picture of the problem"))
        self.setMinimumSize(theme().px(150), theme().px(90))
        self.model.changed.connect(self.refresh)

    @property
    def has_better_state(self) -> bool:
        """Whether the run has ended in a state worse than its best."""
        frame, picture = self.session.frame, self.model.picture
        if frame is None or picture is None or frame.best_state is None:
            return False
        return picture.ends_on_best and frame.best_energy < frame.energy

    def caption(self) -> str:
        frame = self.session.frame
        if frame is None or frame.best_state is None:
            return tr("Current state")
        if self.has_better_state and self.model.prefers_best:
            return tr("Best state")
        return tr("Best state") if np.array_equal(frame.state, frame.best_state) else tr("Last state")

    def moment(self) -> Moment | None:
        if (frame := self.session.frame) is None:
            return None
        if frame.best_state is not None and self.has_better_state and self.model.prefers_best:
            return Moment(frame.best_state, frame.best_energy, frame.temperature)
        return Moment(frame.state, frame.energy, frame.temperature)

    def show_frame(self, frame: Frame) -> None:
        if self.model.picture is not None:
            self.model.picture.follow(frame)
        self.update()

    def draw(self, painter: QPainter) -> None:
        started, px, picture, moment = time.perf_counter(), theme().px, self.model.picture, self.moment()
        if picture is None:
            draw_text(painter, QRectF(self.rect()), tr("Laying out the picture…"), theme().muted)
            return
        if moment is not None:
            self._draw_heading(painter, picture.summary(moment))
        box = QRectF(self.rect()).adjusted(px(6), px(28), -px(6), -px(2))
        # Until the engine's first frame, the problem is shown with every neuron off.
        picture.draw(painter, box, moment or Moment(np.zeros(picture.problem.network.size, np.uint8), 0.0, 0.0))
        frames = 1000 * (time.perf_counter() - started) / BUDGET_MILLISECONDS
        self.refresh_seconds = min(frames * FRAME_MILLISECONDS / 1000, LONGEST_WAIT) if frames > 1 else 0.0

    def _draw_heading(self, painter: QPainter, summary: Summary) -> None:
        t, caption = theme(), self.caption()
        needed = sum(QFontMetricsF(t.font(1.1, bold=True)).horizontalAdvance(text) for text in (caption, summary.text))
        size = min(1.0, (self.width() - t.px(16)) / needed)
        draw_text(painter, QPointF(t.px(8), t.px(13)), caption, t.muted, t.font(size), LEFT)
        where = QPointF(self.width() - t.px(8), t.px(13))
        draw_text(painter, where, summary.text, summary.colour, t.font(1.1 * size, bold=True), RIGHT)
