"""The large figures of presentation mode."""

from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPainter

from bm_gui.ui.live.panel import Canvas
from bm_gui.ui.live.session import Session
from bm_gui.ui.toolkit.i18n import energy_text, number, tr
from bm_gui.ui.toolkit.painting import LEFT, draw_text
from bm_gui.ui.toolkit.theme import theme


class Readouts(Canvas):
    """T, E and the step, large enough for the back row."""

    refresh_seconds = 0.08

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setObjectName("readouts")
        self.setFixedHeight(theme().px(46))
        self.setMinimumWidth(theme().px(380))

    def draw(self, painter: QPainter) -> None:
        t, frame = theme(), self.session.frame
        painter.fillRect(self.rect(), QColor(t.window))
        if frame is None:
            return
        for start, end, name, value, colour in (
            (0.02, 0.27, "T", number(frame.temperature, 3), t.temperature),
            (0.27, 0.6, "E", energy_text(frame.energy), t.energy),
            (0.6, 1.0, tr("Step"), f"{frame.step:,}", t.text),
        ):
            left, middle = start * self.width(), self.height() / 2
            draw_text(painter, QPointF(left, middle), name, t.muted, t.font(1.35), LEFT)
            left += painter.fontMetrics().horizontalAdvance(name) + t.px(8)
            room = (end * self.width() - left) / (t.px(8) * (len(value) + 0.5))
            draw_text(painter, QPointF(left, middle), value, colour, t.font(min(2.3, room), bold=True), LEFT)
