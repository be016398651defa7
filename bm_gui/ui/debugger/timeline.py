"""The timeline: it scrubs the whole run, and marks the user's interventions."""

from PySide6.QtCore import QEvent, QLineF, QPointF, Qt
from PySide6.QtGui import QAction, QColor, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPolygonF
from PySide6.QtWidgets import QToolTip

from bm_gui.core.recording import Change, Clamp, Intervention
from bm_gui.ui.live.frame import Frame
from bm_gui.ui.live.panel import Canvas, Panel
from bm_gui.ui.live.session import Session
from bm_gui.ui.toolkit.fields import IntegerField
from bm_gui.ui.toolkit.i18n import number, tr
from bm_gui.ui.toolkit.names import cooling_names, order_names, rule_names, setting_names
from bm_gui.ui.toolkit.theme import theme
from bm_gui.ui.toolkit.widgets import action_button, described, label, plain_tip, row


class Timeline(Canvas):
    """Not a QSlider, whose values stop at 2^31."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        described(self, "timeline", tr("Timeline"), tr("Drag to any step. Triangles mark your interventions."))
        self.setFixedHeight(theme().px(28))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._span_while_dragging = 0

    def draw(self, painter: QPainter) -> None:
        t, frame, y = theme(), self.session.frame, self.height() / 2
        if frame is None:
            return
        for step, colour in ((self._span(), t.raised), (frame.horizon, t.tint(t.muted, 0.45)), (frame.step, t.muted)):
            pen = t.pen(colour, 4)
            pen.setCapStyle(Qt.PenCapStyle.RoundCap)
            painter.setPen(pen)
            painter.drawLine(QLineF(self._x(0), y, self._x(step), y))
        painter.setPen(Qt.PenStyle.NoPen)
        size = t.px(4)
        for x, thermal in {(round(self._x(one.step)), isinstance(one, Change)) for one in frame.interventions}:
            painter.setBrush(QColor(t.temperature if thermal else t.on))
            painter.drawPolygon(QPolygonF([QPointF(x - size, 1), QPointF(x + size, 1), QPointF(x, y - size)]))
        painter.setPen(t.pen(t.accent if self.hasFocus() else t.surface, 2))
        painter.setBrush(QColor(t.active))
        painter.drawEllipse(QPointF(self._x(frame.step), y), t.px(7.5), t.px(7.5))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        # The span of an endless run doubles as it grows, which would run away from the pointer.
        self._span_while_dragging = self._span()
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        share = (event.position().x() - self._x(0)) / (self._x(self._span()) - self._x(0))
        self.session.seek(round(min(max(share, 0), 1) * self._span()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._span_while_dragging = 0
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        direction = {Qt.Key.Key_Up: 1, Qt.Key.Key_Down: -1}.get(Qt.Key(event.key()))
        if direction and self.session.frame:
            self.session.seek(self.session.frame.step + direction * max(1, self._span() // 50))
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        frame = self.session.frame
        if isinstance(event, QHelpEvent) and frame is not None:
            near = [one for one in frame.interventions if abs(self._x(one.step) - event.x()) <= theme().px(6)]
            if near:
                QToolTip.showText(event.globalPos(), plain_tip("\n".join(_told(frame, one) for one in near[-6:])), self)
                return True
        return super().event(event)

    def _span(self) -> int:
        return self._span_while_dragging or (self.session.frame.span if self.session.frame else 1)

    def _x(self, step: int) -> float:
        margin = theme().px(10)
        return margin + max(self.width() - 2 * margin, 1) * min(step / self._span(), 1)


class TimelineBar(Panel):
    """The timeline with its buttons, and the field that goes to a step."""

    refresh_seconds = 0.2

    def __init__(self, session: Session, actions: dict[str, QAction]) -> None:
        super().__init__(session)
        self._step = described(IntegerField(), "go_to_step", tr("Go to step"), tr("Type a step and press Enter"))
        self._step.entered.connect(session.seek)
        self._step.refused.connect(session.report)
        buttons = (action_button(actions[name]) for name in ("previous_temperature", "go_to_best", "clear_earlier"))
        self.setLayout(row((Timeline(session), 1), label(tr("Step"), "muted"), self._step, *buttons, spacing=4))

    def show_frame(self, frame: Frame) -> None:
        self._step.setFixedWidth(self.fontMetrics().horizontalAdvance(f"{max(frame.span, 99_999):,}") + theme().px(20))
        self._step.show_value(frame.step)


def _told(frame: Frame, intervention: Intervention) -> str:
    if isinstance(intervention, Change):
        words = {None: tr("off")} | rule_names() | order_names() | cooling_names()
        what = ", ".join(
            f"{setting_names()[name]} = {number(value) if isinstance(value, int | float) else words[value]}"
            for name, value in intervention.settings.items()
        )
    else:
        name = frame.problem.network.name(intervention.neuron)
        if not isinstance(intervention, Clamp):
            what = tr("flipped {neuron}", neuron=name)
        elif intervention.value is None:
            what = tr("released {neuron}", neuron=name)
        else:
            what = tr("clamped {neuron} at {state}", neuron=name, state=intervention.value)
    return tr("Step {step:,}: {what}", step=intervention.step, what=what)
