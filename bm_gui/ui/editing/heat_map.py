"""The weight matrix as a picture. Where many weights share a dot, it shows the strongest."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Slot
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QWheelEvent

from bm_gui.core.messages import Progress, no_progress
from bm_gui.core.network import Floats, Network
from bm_gui.problems.edits import weight_between
from bm_gui.ui.live.panel import Canvas
from bm_gui.ui.live.session import Session
from bm_gui.ui.toolkit.i18n import number, tr
from bm_gui.ui.toolkit.painting import LEFT, RIGHT, draw_card, draw_text
from bm_gui.ui.toolkit.tasks import Task
from bm_gui.ui.toolkit.theme import theme

AT_ONCE = 200_000  # weights, which take a few milliseconds
MOST_DOTS = 500
FEWEST_SHOWN = 4
SHADES = 100


class Region(NamedTuple):
    """A square of dots, each of `pooled` × `pooled` weights."""

    network: Network
    top: int
    left: int
    dots: int
    pooled: int


class Pooled(NamedTuple):
    region: Region
    weights: Floats


def pool(region: Region, progress: Progress = no_progress) -> Pooled:
    """The weight of the largest magnitude in each dot."""
    network, top, left, dots, pooled = region
    matrix, bottom = network.weights, min(top + dots * pooled, network.size)
    highest, lowest, total = np.zeros((3, dots * dots))
    start = top
    while start < bottom:
        progress((start - top) / (bottom - top))
        stop = int(np.clip(np.searchsorted(matrix.indptr, matrix.indptr[start] + np.int32(AT_ONCE)), start + 1, bottom))
        entries = slice(matrix.indptr[start], matrix.indptr[stop])
        rows = np.repeat((np.arange(start, stop) - top) // pooled, np.diff(matrix.indptr[start : stop + 1]))
        columns = (matrix.indices[entries] - left) // pooled
        inside = (columns >= 0) & (columns < dots)
        places, weights = (rows * dots + columns)[inside], matrix.data[entries][inside]
        np.maximum.at(highest, places, weights)
        np.minimum.at(lowest, places, weights)
        np.add.at(total, places, weights)
        start = stop
    # Where both signs are equally strong, as with weights of ±1, the dot takes the sign that prevails.
    positive = np.where(highest == -lowest, total >= 0, highest > -lowest)
    return Pooled(region, np.where(positive, highest, lowest).reshape(dots, dots))


class PoolTask(Task):
    """The session's, so that it outlives the widget."""


class HeatMap(Canvas):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setObjectName("heat_map")
        self.setAccessibleName(tr("Heat map of the weights"))
        self.setAccessibleDescription(tr("The wheel zooms, dragging pans, and a double click shows everything."))
        self.setMouseTracking(True)
        self._task = session.part(PoolTask)
        self._task.finished.connect(self._take)
        self._corner, self._span, self._size = np.zeros(2), 1.0, 0
        """The column and row at the top left, and how many neurons are in view."""
        self.shown: Pooled | None = None
        self._image, self._strongest = QImage(), 0.0
        self._pointer: QPointF | None = None
        self._pressed: QPointF | None = None

    @property
    def box(self) -> QRectF:
        px = theme().px
        names, scale = self._name_width + px(8), px(72)
        side = max(min(self.width() - names - scale, self.height() - px(28)), px(20))
        return QRectF((self.width() + names - scale - side) // 2, (self.height() + px(16) - side) // 2, side, side)

    @property
    def _name_width(self) -> int:
        long = self.session.problem.network.own_names or self._size > 999
        return theme().px(64 if long else 36)

    def show_problem(self) -> None:
        if self._size != self.session.problem.network.size:
            self._size, self.shown = self.session.problem.network.size, None
            self.fit()
        self.update()

    def show_frame(self, frame: object) -> None:
        """The weights do not change during a run."""

    def fit(self) -> None:
        self._look(np.zeros(2), self._size)

    def facts_at(self, point: QPointF) -> list[str]:
        if self.shown is None or not self.box.contains(point):
            return []
        (network, top, left, dots, pooled), weights = self.shown
        column, row = ((self._neurons_at(point) - (left, top)) // pooled).astype(int).tolist()
        first, second = top + row * pooled, left + column * pooled
        if not (0 <= row < dots and 0 <= column < dots and max(first, second) < network.size):
            return []
        if pooled == 1:
            weight = weight_between(network, first, second)
            value = tr("no link") if weight is None else tr("weight w = {value}", value=number(weight, 6))
            return [f"{network.name(first)} – {network.name(second)}", value]
        ends = [f"{network.name(i)}…{network.name(min(i + pooled, network.size) - 1)}" for i in (first, second)]
        strongest = tr("strongest weight w = {value}", value=number(weights[row, column], 6))
        return [
            " – ".join(ends),
            strongest if weights[row, column] else tr("no weights"),
            tr("Zoom in for each weight"),
        ]

    def draw(self, painter: QPainter) -> None:
        t, box = theme(), self.box
        self._ask()
        if self.shown is None:
            draw_text(painter, box, tr("Drawing the weights…"), t.muted)
        else:
            self._draw_dots(painter, self.shown)
            self._draw_scale(painter)
        painter.setPen(t.pen(t.line))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(box)
        self._draw_names(painter)
        if self._pointer is not None and self._pressed is None and (facts := self.facts_at(self._pointer)):
            draw_card(painter, QRectF(self.rect()), self._pointer, 4, facts)

    def wheelEvent(self, event: QWheelEvent) -> None:
        fixed = self._neurons_at(event.position())
        span = min(max(self._span / 1.004 ** event.angleDelta().y(), FEWEST_SHOWN), self._size)
        self._look(fixed - (fixed - self._corner) * span / self._span, span)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = point = event.position()
        if self._pressed is not None:
            self._look(self._corner + self._neurons_at(self._pressed) - self._neurons_at(point), self._span)
            self._pressed = point
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._pressed = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.fit()

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = None
        self.update()

    def _look(self, corner: Floats, span: float) -> None:
        self._corner, self._span = corner.clip(0, self._size - span), span
        self.update()

    def _neurons_at(self, point: QPointF) -> Floats:
        offset = point - self.box.topLeft()
        return self._corner + np.array([offset.x(), offset.y()]) * self._span / self.box.width()

    def _ask(self) -> None:
        network = self.session.problem.network
        # Dots of under two pixels would make a sparse matrix look empty.
        pooled = math.ceil(self._span / min(self.box.width() / (1 if self._span < MOST_DOTS else 2), MOST_DOTS))
        left, top = (self._corner // pooled * pooled).astype(int).tolist()
        region = Region(network, top, left, math.ceil(self._span / pooled) + 1, pooled)
        if self.shown is not None and self.shown.region == region:
            return
        if self.exporting or network.weights.nnz <= AT_ONCE:
            self._take(pool(region))
        elif not self._task.busy:
            self._task.start(partial(pool, region))

    @Slot(object)
    def _take(self, pooled: Pooled) -> None:
        self.update()
        if pooled.region.network is not self.session.problem.network:
            return
        self.shown, self._strongest = pooled, float(np.abs(pooled.weights).max())
        shares = pooled.weights / (self._strongest or 1.0)
        levels = (SHADES + np.sign(shares) * np.ceil(np.abs(shares) * SHADES)).astype(np.uint8)
        image = QImage(levels.data, len(levels), len(levels), len(levels), QImage.Format.Format_Indexed8)
        image.setColorTable([_shade(level / SHADES).rgb() for level in range(-SHADES, SHADES + 1)])
        self._image = image.convertToFormat(QImage.Format.Format_RGB32)

    def _draw_dots(self, painter: QPainter, shown: Pooled) -> None:
        t, box, (_, top, left, dots, pooled) = theme(), self.box, shown.region
        scale = box.width() / self._span
        corner, side = box.topLeft() + QPointF(*(((left, top) - self._corner) * scale)), pooled * scale
        painter.save()
        painter.setClipRect(box)
        # A viewer of an exported figure would blur large pixels.
        image = self._image.scaledToWidth(dots * math.ceil(side)) if self.exporting else self._image
        painter.drawImage(QRectF(corner.x(), corner.y(), dots * side, dots * side), image)
        if side >= t.px(16) and dots < 50:
            for row, column in np.argwhere(shown.weights).tolist():
                weight = shown.weights[row, column]
                text = number(weight, 3) if side >= t.px(46) else "−" if weight < 0 else ""
                colour = t.surface if abs(weight) > 0.55 * self._strongest else t.text
                draw_text(painter, corner + QPointF(column + 0.5, row + 0.5) * side, text, colour, t.font(0.9))
        painter.restore()

    def _draw_names(self, painter: QPainter) -> None:
        t, box, network = theme(), self.box, self.session.problem.network
        font, scale = t.font(0.85), box.width() / self._span
        painter.setFont(font)
        for axis, room in enumerate((self._name_width + t.px(6), t.px(22))):
            least = room / scale
            stride = next(s * 10**power for power in range(8) for s in (1, 2, 5) if s * 10**power >= least)
            for neuron in range(int(self._corner[axis]) // stride * stride - 1, network.size, stride):
                place = (neuron + 0.5 - self._corner[axis]) * scale
                if place > box.width():
                    break
                if place >= 0:
                    width = self._name_width if axis else max(room, round(stride * scale)) - t.px(4)
                    name = painter.fontMetrics().elidedText(network.name(neuron), Qt.TextElideMode.ElideRight, width)
                    if axis:
                        draw_text(painter, box.topLeft() + QPointF(-t.px(6), place), name, t.muted, font, RIGHT)
                    else:
                        draw_text(painter, box.topLeft() + QPointF(place, -t.px(10)), name, t.muted, font)

    def _draw_scale(self, painter: QPainter) -> None:
        t, box = theme(), self.box
        bar = QRectF(box.right() + t.px(18), box.top() + box.height() / 5, t.px(10), box.height() * 0.6)
        for level in range(21):
            part = QRectF(bar.left(), bar.top() + level * bar.height() / 21, bar.width(), bar.height() / 21 + 1)
            painter.fillRect(part, _shade(1 - level / 10))
        for share in (1, 0, -1) if self._strongest else (0,):
            where = QPointF(bar.right() + t.px(5), bar.center().y() - share * bar.height() / 2)
            draw_text(painter, where, number(share * self._strongest, 3), t.muted, t.font(0.85), LEFT)
        draw_text(painter, QPointF(bar.center().x(), bar.top() - t.px(14)), "w", t.muted)


def _shade(share: float) -> QColor:
    """The colour of a weight that is this share of the strongest. The weakest link still shows."""
    t = theme()
    return t.tint(t.positive if share > 0 else t.negative, 0.1 + 0.9 * abs(share) if share else 0)
