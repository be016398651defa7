"""Graph colouring: the coloured graph and its clashes. Each colour has a shape and a number too."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPainterPath, QPolygonF

from bm_gui.core.network import Floats, Network
from bm_gui.problems.colouring import NO_COLOUR, SEVERAL_COLOURS, Colouring
from bm_gui.ui.live.layout import lay_out
from bm_gui.ui.pictures.picture import (
    MOST_THICK_LINES,
    Moment,
    Picture,
    Summary,
    centre_of,
    disc,
    draw_labels,
    draw_lines,
    draw_shapes,
    evenly_chosen,
    fitted,
    vertex_radius,
)
from bm_gui.ui.toolkit.i18n import tr
from bm_gui.ui.toolkit.legend import Entry, line_mark
from bm_gui.ui.toolkit.theme import theme

MOST_VERTICES, MOST_LINKS = 1000, 3000
HUES = 7  # the theme's last is too like a clash
# Corners, turn and reach of the shapes after the disc. There are five shapes, so 35 colours all look different.
POLYGONS = ((4, 0.5, 1.25), (3, 0, 1.45), (4, 0, 1.3), (5, 0, 1.15))


class ColouringPicture(Picture[Colouring]):
    def __init__(self, problem: Colouring) -> None:
        super().__init__(problem)
        self._count = min(problem.recipe.vertices, MOST_VERTICES)
        self._inside = np.flatnonzero(problem.links.max(axis=1) < self._count)
        links = problem.links[self._inside]
        self._links = links[evenly_chosen(len(links), MOST_LINKS)]
        if problem.coordinates is None:
            self._positions = lay_out(Network.from_links(self._count, links[:, 0], links[:, 1], 1.0))
        else:
            self._positions = problem.coordinates[: self._count]

    @staticmethod
    def is_slow_to_make(problem: Colouring) -> bool:
        return problem.coordinates is None

    def draw(self, painter: QPainter, box: QRectF, moment: Moment) -> None:
        t, problem = theme(), self.problem
        radius = vertex_radius(box, self._count, 0.19 if problem.coordinates is None else 0.21)
        points = fitted(self._positions, box, 1.5 * radius, stretch=2.2)
        many = len(self._links) > MOST_THICK_LINES
        pen = t.pen(t.tint(t.muted, 0.4 if many else 0.55), 1.3)
        draw_lines(painter, points[self._links[:, 0]], points[self._links[:, 1]], pen, many)
        clashes = problem.links[self._inside[problem.clashes(moment.state)[self._inside]]]
        clashes = clashes[evenly_chosen(len(clashes), MOST_LINKS)]
        pen = t.pen(t.error, min(4.5, max(2.0, radius / t.px(3))))
        draw_lines(painter, points[clashes[:, 0]], points[clashes[:, 1]], pen, len(clashes) > MOST_THICK_LINES)
        colours = problem.colours(moment.state)[: self._count]
        for colour in np.unique(colours).tolist():
            _draw_vertices(painter, points[colours == colour], radius, colour)

    def summary(self, moment: Moment) -> Summary:
        if self.problem.broken(moment.state):
            return Summary(tr("Not valid"), theme().error)
        if clashes := int(np.count_nonzero(self.problem.clashes(moment.state))):
            return Summary(tr("Clashes {count:,}", count=clashes), theme().error)
        return Summary(tr("A proper colouring"), theme().best)

    def legend(self) -> list[Entry]:
        def mark(colour: int, painter: QPainter, box: QRectF) -> None:
            _draw_vertices(painter, centre_of(box), box.height() / 2, colour)

        entries: list[Entry] = [
            (line_mark(theme().pen(theme().error, 4)), tr("clash")),
            (partial(mark, NO_COLOUR), tr("no colour")),
            (partial(mark, SEVERAL_COLOURS), tr("several colours")),
        ]
        vertices, links = self.problem.recipe.vertices, len(self.problem.links)
        if self._count < vertices:
            entries.append((None, tr("{drawn:,} of {vertices:,} vertices drawn", drawn=self._count, vertices=vertices)))
        elif len(self._links) < links:
            entries.append((None, tr("{drawn:,} of {links:,} links drawn", drawn=len(self._links), links=links)))
        return entries


def _draw_vertices(painter: QPainter, points: Floats, radius: float, colour: int) -> None:
    t = theme()
    if colour >= 0:
        draw_shapes(painter, _shape(colour, radius), points, t.series[colour % HUES])
        draw_labels(painter, points, [str(colour + 1)] * len(points), radius, t.surface, len(str(colour + 1)))
    else:
        pen = t.pen(t.muted if colour == NO_COLOUR else t.error, 1.5 if radius > 5 else 0.7)
        draw_shapes(painter, disc(0.9 * radius), points, t.surface, pen)
        if colour == SEVERAL_COLOURS:
            for arm in np.eye(2) * radius / 2:
                draw_lines(painter, points - arm, points + arm, pen)


def _shape(colour: int, radius: float) -> QPainterPath:
    if not (kind := colour % (len(POLYGONS) + 1)):
        return disc(radius)
    corners, turn, reach = POLYGONS[kind - 1]
    angles = (2 * math.pi * (corner + turn) / corners for corner in range(corners))
    path = QPainterPath()
    path.addPolygon(QPolygonF([QPointF(math.sin(angle), -math.cos(angle)) * reach * radius for angle in angles]))
    return path
