"""Max-Cut: two sides, and the links that cross between them. A vertex that flips jumps to its mirror image."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from bm_gui.core.network import Floats, Indices
from bm_gui.problems.max_cut import MaxCut
from bm_gui.ui.pictures.picture import (
    MOST_THICK_LINES,
    Moment,
    Picture,
    Summary,
    disc,
    draw_dots,
    draw_labels,
    draw_lines,
    draw_shapes,
    evenly_chosen,
    figure,
    vertex_radius,
)
from bm_gui.ui.toolkit.i18n import tr
from bm_gui.ui.toolkit.legend import Entry, line_mark
from bm_gui.ui.toolkit.painting import draw_text
from bm_gui.ui.toolkit.theme import theme

MOST_LINKS, MOST_VERTICES, MOST_DISCS = 200, 800, 130


class MaxCutPicture(Picture[MaxCut]):
    def __init__(self, problem: MaxCut) -> None:
        super().__init__(problem)
        first, second, weights = problem.network.links
        # Evenly spaced links of a lattice could all run the same way.
        links = np.random.default_rng(0).choice(len(weights), min(len(weights), MOST_LINKS), replace=False)
        ends = np.stack([first[links], second[links]])
        size = problem.network.size
        others = evenly_chosen(size, MOST_VERTICES if size <= MOST_VERTICES else MOST_VERTICES - ends.size)
        self._vertices = np.union1d(ends, others)
        self._ends, self._negative = np.searchsorted(self._vertices, ends), weights[links] > 0
        names = problem.network.own_names
        self._names = [names[vertex] if names else str(vertex + 1) for vertex in self._vertices.tolist()]
        # Seats in straight rows would hide links behind each other.
        self._jitter = np.random.default_rng(0).uniform(-0.12, 0.12, (len(self._vertices), 2))

    @staticmethod
    def is_slow_to_make(problem: MaxCut) -> bool:
        return problem.network.link_count > 200_000

    def draw(self, painter: QPainter, box: QRectF, moment: Moment) -> None:
        t, on = theme(), int(np.count_nonzero(moment.state))
        self.draw_thumbnail(painter, box.adjusted(0, 0, 0, -t.px(18)), moment)
        for side, count in enumerate((moment.state.size - on, on)):
            where = QPointF(box.left() + (0.22 + 0.56 * side) * box.width(), box.bottom() - t.px(7))
            draw_text(
                painter, where, tr("x = {side}, vertices: {count:,}", side=side, count=count), t.muted, t.font(0.9)
            )

    def draw_thumbnail(self, painter: QPainter, box: QRectF, moment: Moment) -> None:
        t, sides = theme(), moment.state[self._vertices].astype(bool)
        half = QRectF(box.left(), box.top(), 0.44 * box.width(), box.height())
        painter.setPen(Qt.PenStyle.NoPen)
        for shift, colour in ((0, QColor(t.window)), (0.56 * box.width(), t.tint(t.on, 0.11))):
            painter.setBrush(colour)
            painter.drawRoundedRect(half.translated(shift, 0), t.px(14), t.px(14))
        radius = vertex_radius(half, len(sides), 0.29)
        points = self._seats(half.width() - t.px(6), half.height() - t.px(6))
        points[:, 0] = box.center().x() + (0.28 * box.width() + points[:, 0]) * np.where(sides, 1, -1)
        points[:, 1] += box.center().y()
        cut = sides[self._ends[0]] != sides[self._ends[1]]
        for links, pen in zip((cut & ~self._negative, cut & self._negative, ~cut), self._pens(), strict=True):
            starts, ends = points[self._ends[:, links]]
            draw_lines(painter, starts, ends, pen, hairlines=len(cut) > MOST_THICK_LINES)
        painter.setPen(t.pen(t.text, 1.5, dashed=True))
        painter.drawLine(QLineF(box.center().x(), box.top(), box.center().x(), box.bottom()))
        for on in (False, True):
            self._draw_vertices(painter, points[sides == on], np.flatnonzero(sides == on), radius, on)

    def summary(self, moment: Moment) -> Summary:
        return Summary(tr("Cut {weight}", weight=figure(-moment.energy)), theme().best)

    def legend(self) -> list[Entry]:
        network, (cut, negative, uncut) = self.problem.network, map(line_mark, self._pens())
        entries: list[Entry] = [(cut, tr("cut")), (uncut, tr("not cut"))]
        if self._negative.any():
            entries.insert(1, (negative, tr("cut, negative weight")))
        if network.link_count > MOST_LINKS:
            entries.append((None, tr("{drawn:,} of {links:,} links drawn", drawn=MOST_LINKS, links=network.link_count)))
        if network.size > MOST_VERTICES:
            facts = {"drawn": len(self._vertices), "vertices": network.size}
            entries.append((None, tr("{drawn:,} of {vertices:,} vertices drawn", **facts)))
        return entries

    def _seats(self, width: float, height: float) -> Floats:
        """Each vertex's place in a side of this size, from its middle: staggered rows, all about as full."""
        count = len(self._vertices)
        rows = min(count, max(1, round(math.sqrt(count * max(height, 1) / max(width, 1)))))
        row = np.arange(count) * rows // count
        column, in_row = np.arange(count) - np.searchsorted(row, row), np.bincount(row)[row]
        x = (column + 0.5 + 0.4 * (row % 2) + self._jitter[:, 0]) / (in_row + 0.4)
        y = (row + 0.5 + self._jitter[:, 1]) / rows
        return (np.column_stack([x, y]) - 0.5) * (width, height)

    def _pens(self) -> tuple[QPen, QPen, QPen]:
        t, few = theme(), len(self._negative) <= MOST_THICK_LINES
        width = 2.4 if len(self._negative) <= 25 else 1.2
        negative = t.pen(t.error, width)
        negative.setStyle(Qt.PenStyle.DotLine)
        return t.pen(t.tint(t.best, 0.8 if few else 0.6), width), negative, t.pen(t.muted, 1.2, dashed=True)

    def _draw_vertices(self, painter: QPainter, points: Floats, seats: Indices, radius: float, on: bool) -> None:
        t = theme()
        if len(self._vertices) > MOST_DISCS:
            draw_dots(painter, points, 0.7 * radius, t.on if on else t.muted)
            return
        draw_shapes(painter, disc(radius), points, t.on if on else t.surface, None if on else t.pen(t.muted, 1.3))
        texts = [self._names[seat] for seat in seats.tolist()]
        draw_labels(painter, points, texts, radius, t.surface if on else t.text, max(map(len, self._names)))
