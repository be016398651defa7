"""The card of live values beside the neuron or link under the pointer."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from bm_gui.core.fixed_point import fixed_point
from bm_gui.core.network import ROLES
from bm_gui.core.update import net_input, on_probability
from bm_gui.ui.frame import Frame
from bm_gui.ui.i18n import number, tr
from bm_gui.ui.names import role_names
from bm_gui.ui.panel import LEFT, draw_text
from bm_gui.ui.theme import theme


def neuron_facts(frame: Frame, neuron: int) -> list[str]:
    network, on = frame.problem.network, int(frame.state[neuron])
    neighbours, weights = network.neighbours(neuron)
    net = net_input(weights, frame.state[neighbours], network.thresholds[neuron], fixed_point(network).ties[neuron])
    return [
        f"{network.name(neuron)} · {role_names()[ROLES[network.role_codes[neuron]]]}",
        tr("clamped at {state}", state=on) if neuron in frame.course.clamp else tr("state x = {state}", state=on),
        tr("threshold θ = {value}", value=number(network.thresholds[neuron], 6)),
        tr("net input I = {value}", value=number(net, 6)),
        tr("chance of on p = {value}", value=number(float(on_probability(net, frame.temperature)))),
        tr("a flip gives ΔE = {value}", value=number(net if on else -net, 6)),
    ]


def link_facts(frame: Frame, first: int, second: int, weight: float) -> list[str]:
    name = frame.problem.network.name
    return [f"{name(first)} – {name(second)}", tr("weight w = {value}", value=number(weight, 6))]


def draw_card(painter: QPainter, bounds: QRectF, anchor: QPointF, clearance: float, lines: list[str]) -> None:
    t = theme()
    metrics, padding, height = QFontMetricsF(t.font(bold=True)), t.px(8), t.px(19)
    lines = [metrics.elidedText(line, Qt.TextElideMode.ElideMiddle, t.px(260)) for line in lines]
    box = QRectF(0, 0, max(map(metrics.horizontalAdvance, lines)) + 2 * padding, len(lines) * height + 1.5 * padding)
    box.moveCenter(anchor + QPointF(clearance + padding * 1.5 + box.width() / 2, 0))
    if box.right() > bounds.right():
        box.moveRight(anchor.x() - clearance - padding * 1.5)
    box.moveTopLeft(QPointF(max(box.left(), 1), max(min(box.top(), bounds.bottom() - box.height() - 1), 1)))
    painter.setPen(t.pen(t.muted))
    painter.setBrush(QColor(t.surface))
    painter.drawRoundedRect(box, t.px(6), t.px(6))
    for index, line in enumerate(lines):
        where = box.topLeft() + QPointF(padding, 0.75 * padding + (index + 0.5) * height)
        draw_text(painter, where, line, font=t.font(bold=index == 0), align=LEFT)
