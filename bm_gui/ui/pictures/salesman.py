"""The travelling salesman: the tour on the map, and below it which city each stop visits."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPainterPath, QPen

from bm_gui.core.network import Floats, Indices, State
from bm_gui.problems.salesman import Salesman
from bm_gui.ui.pictures.picture import (
    Moment,
    Picture,
    Summary,
    centre_of,
    disc,
    draw_labels,
    draw_lines,
    draw_shapes,
    evenly_chosen,
    figure,
    fitted,
    vertex_radius,
)
from bm_gui.ui.toolkit.i18n import tr
from bm_gui.ui.toolkit.legend import Entry, line_mark
from bm_gui.ui.toolkit.painting import LEFT, draw_text
from bm_gui.ui.toolkit.theme import theme

MOST_LEGS = 300
NEVER, ONCE, SEVERAL = range(3)


class SalesmanPicture(Picture[Salesman]):
    def draw(self, painter: QPainter, box: QRectF, moment: Moment) -> None:
        px = theme().px
        self.draw_thumbnail(painter, box.adjusted(0, 0, 0, -px(24)), moment)
        self._draw_stops(painter, box.adjusted(0, box.height() - px(20), 0, 0), moment.state)

    def draw_thumbnail(self, painter: QPainter, box: QRectF, moment: Moment) -> None:
        problem, cities = self.problem, len(self.problem.distances)
        radius = vertex_radius(box, cities, 0.13)
        points = fitted(problem.coordinates, box, radius + theme().px(3))
        # Where many cities crowd together they are drawn smaller.
        gaps = np.sort(np.linalg.norm(points[:, np.newaxis] - points, axis=2), axis=1)[:, 1]
        radius = min(radius, max(0.5 * float(np.quantile(gaps, 0.25)), theme().px(8)))
        ends = np.stack(problem.legs(moment.state))
        # Dashes drawn in both directions would fill each other's gaps.
        here, there = np.divmod(np.unique(ends.min(axis=0) * cities + ends.max(axis=0)), cities)
        legs = evenly_chosen(len(here), MOST_LEGS)
        pen = _leg_pen(not problem.broken(moment.state), min(3.0, max(1.5, radius / theme().px(3))))
        draw_lines(painter, points[here[legs]], points[there[legs]], pen, hairlines=len(here) > 1.5 * cities)
        _draw_marks(painter, disc(radius), points, problem.visits(moment.state).sum(axis=1), np.arange(cities), radius)

    def summary(self, moment: Moment) -> Summary:
        if (length := self.problem.objective(moment.state)) is None:
            return Summary(tr("Not a tour"), theme().error)
        return Summary(tr("Length {length}", length=figure(length)), theme().best)

    def legend(self) -> list[Entry]:
        def mark(count: int, painter: QPainter, box: QRectF) -> None:
            _draw_marks(painter, disc(box.height() / 2.2), centre_of(box), np.array([count]), np.array([-1]), 0)

        return [
            (line_mark(_leg_pen(True, 3)), tr("tour")),
            (line_mark(_leg_pen(False, 3)), tr("no tour")),
            (partial(mark, NEVER), tr("missed")),
            (partial(mark, SEVERAL), tr("repeated")),
        ]

    def _draw_stops(self, painter: QPainter, strip: QRectF, state: State) -> None:
        t, visits = theme(), self.problem.visits(state)
        painter.setFont(t.font(0.9))
        title = painter.fontMetrics().horizontalAdvance(tr("Stops")) + t.px(6)
        pitch = min((strip.width() - title) / len(visits), 1.3 * strip.height())
        left = strip.center().x() - (title + pitch * len(visits)) / 2
        draw_text(painter, QPointF(left, strip.center().y()), tr("Stops"), t.muted, t.font(0.9), LEFT)
        points = np.column_stack(
            [left + title + pitch * (np.arange(len(visits)) + 0.5), np.full(len(visits), strip.center().y())]
        )
        cell, counts = QPainterPath(), visits.sum(axis=0)
        cell.addRect(-0.42 * pitch, -0.45 * strip.height(), 0.84 * pitch, 0.9 * strip.height())
        cities = np.where(counts == 1, visits.argmax(axis=0), -1)
        _draw_marks(painter, cell, points, counts, cities, min(0.45 * pitch, 0.52 * strip.height()))


def _leg_pen(valid: bool, width: float) -> QPen:
    t = theme()
    return t.pen(t.best, width) if valid else t.pen(t.muted, 0.6 * width, dashed=True)


def _draw_marks(
    painter: QPainter, shape: QPainterPath, points: Floats, counts: Indices, cities: Indices, radius: float
) -> None:
    """Cities or stops: solid if used once, hollow if never, and ringed if more often. City −1 has no number."""
    t = theme()
    for kind, fill, pen, ink in (
        (ONCE, t.on, None, t.surface),
        (NEVER, t.surface, t.pen(t.error, 1.0), t.error),
        (SEVERAL, t.tint(t.error, 0.35), t.pen(t.error, min(3.0, shape.boundingRect().width() / t.px(4))), t.text),
    ):
        chosen = np.minimum(counts, SEVERAL) == kind
        draw_shapes(painter, shape, points[chosen], fill, pen)
        named = chosen & (cities >= 0)
        draw_labels(
            painter,
            points[named],
            [str(city + 1) for city in cities[named].tolist()],
            radius,
            ink,
            len(str(len(cities))),
        )
