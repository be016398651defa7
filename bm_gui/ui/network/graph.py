"""A network as neurons and links, at one size and zoom. What never changes during a run is painted once."""

from functools import cached_property

import numpy as np
from PySide6.QtCore import QLineF, QPoint, QPointF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen, QPixmap

from bm_gui.core.network import Floats, Indices, Network, State
from bm_gui.core.update import Update
from bm_gui.ui.network.links import telling_links
from bm_gui.ui.toolkit.camera import Camera
from bm_gui.ui.toolkit.i18n import number
from bm_gui.ui.toolkit.marks import draw_halo, draw_lock, draw_neuron, draw_tag, link_colour
from bm_gui.ui.toolkit.painting import distances_to_lines
from bm_gui.ui.toolkit.theme import theme

MOST_THICK_LINKS = 250
MOST_LABELLED_LINKS = 40
MOST_LIT_LINKS = 80
MOST_DETAILED = 40  # neurons, up to which there is room for labelled links
MOST_REDRAWN = 100  # neurons, up to which those that are off are drawn for every frame too, above the lit links
STRENGTHS = 6
NEAREST = 8
LABEL_PLACES = np.array([0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74])


class Graph:
    def __init__(self, network: Network, positions: Floats) -> None:
        self.network, self.positions = network, positions
        self.links = telling_links(network, positions)
        self._strongest = float(np.abs(self.links[2]).max(initial=0)) or 1.0
        self.points, self.radius = positions, 1.0
        """The neurons' centres and size on the screen."""
        self._size, self._named = QSizeF(), False
        self._backdrop: QPixmap | None = None
        self._labels: QPixmap | None = None
        self._corners: list[list[int]] = []
        self._sprites: dict[object, QPixmap] = {}

    @cached_property
    def _spacing(self) -> Floats:
        """The offsets to the nearest others, for a sample of the neurons. Which is nearest depends on the stretch."""
        sample = np.arange(0, len(self.positions), len(self.positions) // 200 + 1)
        x, y = (self.positions[sample, axis, np.newaxis] - self.positions[:, axis] for axis in (0, 1))
        squares = x * x + y * y
        squares[np.arange(len(sample)), sample] = np.inf
        count = max(1, min(NEAREST, len(self.positions) - 1))
        return self.positions[squares.argpartition(count - 1, axis=1)[:, :count]] - self.positions[sample, np.newaxis]

    def fit(self, camera: Camera, size: QSizeF) -> None:
        low, high = self.positions.min(axis=0), self.positions.max(axis=0)
        radius = 0.0
        for _ in range(2):
            camera.frame(
                low, high, size, margin=1.5 * radius + theme().px(10), stretch=2.4 if self.network.size > 4 else 1.5
            )
            radius = self._radius(camera.scale, size)

    def place(self, camera: Camera, size: QSizeF) -> None:
        self.points, self.radius = camera.to_screen(self.positions), self._radius(camera.scale, size)
        self._size, self._backdrop, self._sprites = size, None, {}
        self._named = self.radius >= theme().px(11)

    def neuron_at(self, point: QPointF) -> int | None:
        distances = np.hypot(*(self.points - (point.x(), point.y())).T)
        return int(distances.argmin()) if distances.min() <= self.radius + 3 else None

    def link_at(self, point: QPointF) -> tuple[int, int, float] | None:
        first, second, weights = self.links
        distances = distances_to_lines((point.x(), point.y()), self.points[first], self.points[second])
        if distances.min(initial=np.inf) > theme().px(6):
            return None
        link = distances.argmin()
        return int(first[link]), int(second[link]), float(weights[link])

    def centre(self, neuron: int) -> QPointF:
        return QPointF(*self.points[neuron])

    def draw(
        self, painter: QPainter, state: State, clamp: dict[int, int], update: Update | None, lit: bool, cached: bool
    ) -> None:
        """`lit` lights the links that added to the updated neuron's net input. An exported figure is not `cached`."""
        network, detailed = self.network, self.network.size <= MOST_REDRAWN or not cached
        ratio = painter.device().devicePixelRatioF()
        if cached:
            painter.drawPixmap(0, 0, self._cached_backdrop(ratio))
        else:
            self._draw_links(painter)
        if update is not None and lit:
            self._draw_contributions(painter, update)
        if not cached:
            self._draw_weights(painter)
        elif self._labels is not None:
            painter.drawPixmap(0, 0, self._labels)
        half = self._sprite_size() / 2
        for neuron in range(network.size) if detailed else self._in_view(state).tolist():
            on, name = bool(state[neuron]), self._name(neuron)
            if not cached or half > 200 or len(name) > 3:
                draw_neuron(painter, self.centre(neuron), self.radius, network.roles[neuron], on, name)
            else:
                x, y = self._corners[neuron]
                painter.drawPixmap(x, y, self._sprite(network.roles[neuron], on, name, ratio))
        for neuron in clamp:
            draw_lock(painter, self.centre(neuron) + QPointF(0.8, -0.8) * self.radius, max(0.42 * self.radius, 3.0))
        if update is not None:
            draw_halo(painter, self.centre(update.neuron), self.radius, network.roles[update.neuron])

    def _radius(self, scale: Floats, size: QSizeF) -> float:
        gaps = np.linalg.norm(self._spacing * scale, axis=2).min(axis=1)
        gap = float(np.quantile(gaps[gaps > 0], 0.2)) if gaps.any() else np.inf
        share = 0.23 if self.network.size <= MOST_DETAILED else 0.34
        roomy = max(share * gap, min((0.3 if self.network.size <= MOST_DETAILED else 0.42) * gap, theme().px(15)))
        return max(2.0, min(roomy, max(theme().px(19), min(size.width(), size.height()) / 14)))

    def _name(self, neuron: int) -> str:
        return self.network.name(neuron) if self._named else ""

    def _in_view(self, chosen: State | bool) -> Indices:
        inside = (self.points > -self.radius) & (self.points < np.add(self._size.toTuple(), self.radius))
        return np.flatnonzero(inside.all(axis=1) & chosen)

    def _sprite_size(self) -> int:
        return 2 * int(1.25 * self.radius + 2)

    def _sprite(self, role: str, on: bool, name: str, ratio: float) -> QPixmap:
        if (role, on, name) not in self._sprites:
            side = self._sprite_size()
            self._sprites[role, on, name] = sprite = _blank(
                QSizeF(side, side), ratio, QColor(Qt.GlobalColor.transparent)
            )
            with QPainter(sprite) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                draw_neuron(painter, QPointF(side / 2, side / 2), self.radius, role, on, name)
        return self._sprites[role, on, name]

    def _cached_backdrop(self, ratio: float) -> QPixmap:
        if self._backdrop is None or self._backdrop.devicePixelRatio() != ratio:
            self.points = np.rint(self.points)
            self._corners = (self.points - self._sprite_size() // 2).clip(-1e6, 1e6).astype(int).tolist()
            self._backdrop, self._sprites = _blank(self._size, ratio, QColor(theme().surface)), {}
            with QPainter(self._backdrop) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                self._draw_links(painter)
                for neuron in self._in_view(self.network.size > MOST_REDRAWN).tolist():
                    sprite = self._sprite(self.network.roles[neuron], False, self._name(neuron), ratio)
                    painter.drawPixmap(QPoint(*self._corners[neuron]), sprite)
            if len(self.links[2]) <= MOST_LABELLED_LINKS and self.network.size <= MOST_DETAILED:
                self._labels = _blank(self._size, ratio, QColor(Qt.GlobalColor.transparent))
                with QPainter(self._labels) as painter:
                    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                    self._draw_weights(painter)
        return self._backdrop

    def _link_pen(self, weight: float, strength: float) -> QPen:
        t, count = theme(), len(self.links[2])
        if weight == 0:
            return QPen(t.tint(t.muted, 0.35), 1.0)
        if count > MOST_THICK_LINKS:
            pen = QPen(t.tint(link_colour(weight), (0.12 + 0.3 * strength) * min(1, (600 / count) ** 0.5)), 0)
            pen.setStyle(Qt.PenStyle.DashLine if weight < 0 else Qt.PenStyle.SolidLine)
            return pen
        thickest = min(self.radius / 5.5 / t.scale, 45 / count**0.6 + 0.5)
        width = 1.0 + max(thickest - 1, 0.3) * strength
        return t.pen(t.tint(link_colour(weight), 0.5 + 0.35 * strength), width, dashed=weight < 0)

    def _draw_links(self, painter: QPainter) -> None:
        first, second, weights = self.links
        levels = np.sign(weights) * np.ceil(np.abs(weights) / self._strongest * STRENGTHS)
        ends = np.hstack([self.points[first], self.points[second]])
        for level in sorted(np.unique(levels), key=abs):
            painter.setPen(self._link_pen(level, abs(level) / STRENGTHS))
            painter.drawLines([QLineF(*line) for line in ends[levels == level].tolist()])

    def _draw_weights(self, painter: QPainter) -> None:
        first, second, weights = self.links
        if len(weights) > MOST_LABELLED_LINKS:
            return
        t, taken = theme(), np.empty((0, 3))  # the centre and half the width of each text
        if self.network.size <= MOST_DETAILED:
            # A long name hangs below its neuron, and reaches out to both sides.
            named = self.points[[len(self._name(neuron)) > 6 for neuron in range(self.network.size)]]
            below = named + np.array([0, self.radius + t.px(11)])
            taken = np.column_stack([below, np.full(len(below), self.radius + t.px(12))])
        size = min(max(self.radius / t.px(27), 0.85), 1.25)
        starts, ends, metrics = self.points[first], self.points[second], QFontMetricsF(t.font(size))
        for link, (start, end, weight) in enumerate(zip(starts, ends, weights.tolist(), strict=True)):
            if not weight or np.hypot(*(end - start)) <= 2 * self.radius + t.px(40):
                continue
            # A label slides along its link until it is clear of the others, and of the links that cross there.
            spots = (start + LABEL_PLACES[:, np.newaxis] * (end - start))[:, np.newaxis]
            text = number(weight, 3)
            half = np.array([metrics.horizontalAdvance(text), metrics.capHeight()]) / 2
            dx, dy = abs(taken[:, :2] - spots).T
            free = ((taken[:, 2] + half[0] + t.px(6) < dx.T) | (metrics.height() < dy.T)).all(axis=1)
            free &= np.linalg.norm((abs(self.points - spots) - half).clip(0), axis=2).min(axis=1) > self.radius
            others = np.delete(distances_to_lines(spots, starts, ends), link, axis=1)
            clearances = others.min(axis=1, initial=t.px(10)) * free
            if clearances.max() > t.px(3):
                spot = spots[clearances.argmax(), 0]
                draw_tag(painter, QPointF(*spot), text, link_colour(weight), size)
                taken = np.vstack([taken, (*spot, half[0])])

    def _draw_contributions(self, painter: QPainter, update: Update) -> None:
        neighbours, weights = self.network.neighbours(update.neuron)
        terms = np.abs(weights) * update.neighbour_states
        t, centre = theme(), self.centre(update.neuron)
        for link in np.argsort(-terms)[: min(MOST_LIT_LINKS, np.count_nonzero(terms))].tolist():
            line = QLineF(centre, self.centre(neighbours[link]))
            pen = self._link_pen(weights[link], min(1.0, terms[link] / self._strongest))
            if pen.widthF():
                painter.setPen(QPen(t.tint(t.active, 0.5), pen.widthF() + max(self.radius / 3.5, 3)))
                painter.drawLine(line)
            pen.setColor(QColor(link_colour(weights[link])))
            painter.setPen(pen)
            painter.drawLine(line)


def _blank(size: QSizeF, ratio: float, colour: QColor) -> QPixmap:
    pixmap = QPixmap((size * ratio).toSize())
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(colour)
    return pixmap
