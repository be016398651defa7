"""Text and geometry on a canvas."""

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from bm_gui.core.network import Floats
from bm_gui.ui.toolkit.theme import theme

CENTRE = Qt.AlignmentFlag.AlignCenter
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def draw_text(
    painter: QPainter,
    where: QRectF | QPointF,
    text: str,
    colour: str | None = None,
    font: QFont | None = None,
    align: Qt.AlignmentFlag = CENTRE,
) -> None:
    """Plain text, wrapped inside a rectangle, or on one line beside a point."""
    painter.setPen(QColor(colour or theme().text))
    painter.setFont(font or theme().font())
    if isinstance(where, QPointF):
        painter.drawText(QRectF(where, where), align | Qt.TextFlag.TextDontClip, text)
    else:
        painter.drawText(where, align | Qt.TextFlag.TextWordWrap, text)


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


def distances_to_lines(points: ArrayLike, starts: Floats, ends: Floats) -> Floats:
    """The last axis of each is x and y, and the others are broadcast."""
    along, offset = ends - starts, np.subtract(points, starts)
    share = np.clip((along * offset).sum(axis=-1) / ((along * along).sum(axis=-1) + 1e-9), 0, 1)
    return np.linalg.norm(offset - share[..., np.newaxis] * along, axis=-1)
