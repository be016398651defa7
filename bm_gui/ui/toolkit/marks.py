"""How a neuron and a link look. State is filled or hollow, role is shape, and a weight's sign is solid or dashed."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPainterPath, QPen, QPolygonF

from bm_gui.ui.toolkit.legend import Mark
from bm_gui.ui.toolkit.painting import draw_text
from bm_gui.ui.toolkit.theme import FONT_PIXELS, theme


def outline(role: str, centre: QPointF, radius: float) -> QPainterPath:
    path = QPainterPath()
    if role == "visible":
        path.addEllipse(centre, radius, radius)
    elif role == "hidden":
        half = 0.92 * radius
        path.addRoundedRect(QRectF(centre.x() - half, centre.y() - half, 2 * half, 2 * half), half / 3.5, half / 3.5)
    else:
        corners = 5 if role == "input" else 6
        angles = (2 * math.pi * corner / corners for corner in range(corners))
        path.addPolygon(QPolygonF([centre + QPointF(math.sin(a), -math.cos(a)) * 1.1 * radius for a in angles]))
        path.closeSubpath()
    return path


def draw_neuron(painter: QPainter, centre: QPointF, radius: float, role: str, on: bool, name: str = "") -> None:
    t = theme()
    painter.setPen(QPen(QColor(t.on if on else t.muted), min(max(radius / 10, 1.0), 2.5 * t.scale) * t.weight))
    painter.setBrush(QColor(t.on if on else t.surface))
    painter.drawPath(outline(role, centre, radius))
    if not name:
        return
    size = min(0.8 * radius, 24 * t.scale) / (FONT_PIXELS * t.scale)
    width = QFontMetricsF(t.font(size, bold=True)).horizontalAdvance(name)
    size *= min(1.0, 1.65 * radius / max(width, 1.0))
    if size >= 0.68:
        draw_text(painter, centre, name, t.surface if on else t.text, t.font(size, bold=True))
    else:
        text = QFontMetricsF(t.font(0.9)).elidedText(name, Qt.TextElideMode.ElideMiddle, 4.5 * radius)
        draw_tag(painter, centre + QPointF(0, radius + t.px(11)), text, t.text)


def draw_tag(painter: QPainter, centre: QPointF, text: str, colour: str, size: float = 0.9) -> None:
    """Text on a patch of background, so that links do not strike it through."""
    t = theme()
    box = QRectF(0, 0, QFontMetricsF(t.font(size)).horizontalAdvance(text) + t.px(6), t.px(16 * size))
    box.moveCenter(centre)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(t.surface))
    painter.drawRoundedRect(box, t.px(5), t.px(5))
    draw_text(painter, centre, text, colour, t.font(size))


def draw_halo(painter: QPainter, centre: QPointF, radius: float, role: str) -> None:
    """The ring around the neuron being updated."""
    width = max(radius / 4.5, 2.0 * theme().scale)
    painter.setPen(QPen(QColor(theme().active), width))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawPath(outline(role, centre, radius * 1.05 + width))


def draw_lock(painter: QPainter, centre: QPointF, size: float) -> None:
    """The badge of a clamped neuron, about `size` from its centre to its edge."""
    t = theme()
    painter.setPen(QPen(QColor(t.surface), size / 5))
    painter.setBrush(QColor(t.text))
    painter.drawEllipse(centre, size, size)
    painter.setPen(QPen(QColor(t.surface), size / 6.5))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawEllipse(centre - QPointF(0, 0.17 * size), 0.25 * size, 0.33 * size)
    painter.fillRect(
        QRectF(centre.x() - 0.42 * size, centre.y() - 0.12 * size, 0.84 * size, 0.62 * size), QColor(t.surface)
    )


def link_colour(weight: float) -> str:
    return theme().positive if weight > 0 else theme().negative if weight < 0 else theme().muted


def neuron_mark(role: str, on: bool = False) -> Mark:
    return lambda painter, box: draw_neuron(painter, box.center(), box.height() / 2, role, on)


def halo_mark(painter: QPainter, box: QRectF) -> None:
    draw_halo(painter, box.center(), box.height() / 3.2, "visible")


def lock_mark(painter: QPainter, box: QRectF) -> None:
    draw_lock(painter, box.center(), box.height() / 1.5)
