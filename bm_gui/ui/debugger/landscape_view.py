"""The energy landscape with the current state on it: every state of a tiny network, or the lowest minima."""

from functools import cache
from itertools import chain, combinations, groupby, permutations, product

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QHelpEvent, QPainter, QPainterPath
from PySide6.QtWidgets import QToolTip

from bm_gui.core.enumeration import MOST_BY_STATE, Landscape
from bm_gui.core.network import Floats, Indices
from bm_gui.core.options import rounded
from bm_gui.ui.debugger.exact_model import ExactModel
from bm_gui.ui.live.panel import Canvas
from bm_gui.ui.live.session import Session
from bm_gui.ui.toolkit.i18n import energy_text, tr
from bm_gui.ui.toolkit.marks import draw_halo, draw_tag
from bm_gui.ui.toolkit.painting import RIGHT, distances_to_lines, draw_text
from bm_gui.ui.toolkit.theme import theme
from bm_gui.ui.toolkit.widgets import plain_tip

MOST_UNTANGLED = 8  # states; with more, the lines are a web in any case


class LandscapeView(Canvas):
    refresh_seconds = 0.03

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setObjectName("landscape_view")
        self.setAccessibleName(tr("Energy landscape"))
        self.points: dict[int, QPointF] = {}
        """Where each state was last drawn, by its code."""
        session.part(ExactModel).changed.connect(self.refresh)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), plain_tip(self._tip(QPointF(event.pos()))), self)
            return True
        return super().event(event)

    def _tip(self, pointer: QPointF) -> str:
        landscape, name = self.session.part(ExactModel).landscape, self.session.problem.network.name
        for code, point in self.points.items():
            if landscape is not None and QLineF(point, pointer).length() <= theme().px(12):
                on = [name(neuron) for neuron in landscape.free[(code & landscape.place_values) > 0].tolist()]
                return tr("On: {names}", names=", ".join(on)) if on else tr("Every free neuron is off")
        return tr("Point at a state to see which neurons are on")

    def draw(self, painter: QPainter) -> None:
        t, frame, landscape = theme(), self.session.frame, self.session.part(ExactModel).landscape
        if frame is None or landscape is None:
            return
        area = QRectF(self.rect()).adjusted(t.px(48), t.px(30), -t.px(8), -t.px(42))
        current = landscape.code(frame.state)
        tiny = len(landscape.free) <= MOST_BY_STATE
        if tiny:
            codes, title = list(range(2 ** len(landscape.free))), tr("Every state. Lines are single flips.")
        else:
            codes = landscape.minima[: max(2, int(area.width() / t.px(44)) - 1)].tolist()
            title = tr("The lowest {shown} of {count:,} minima", shown=len(codes), count=len(landscape.minima))
            if len(codes) == len(landscape.minima):
                title = tr("Every minimum")
            places = (np.arange(len(codes) + 1) + 0.5) / (len(codes) + 1)
            codes = codes if current in codes else [*codes, current]
        draw_text(painter, QRectF(0, 0, self.width(), t.px(24)), title, t.muted, t.font(0.9))

        ground = landscape.relative_energies[landscape.ground_code]
        heights = landscape.relative_energies[codes] - ground
        top = float(heights.max()) or 1.0
        if tiny:
            places = _clearest_places(area.width(), heights / top * area.height())
        points = {
            code: QPointF(area.left() + place * area.width(), area.bottom() - height / top * area.height())
            for code, place, height in zip(codes, places, heights, strict=False)
        }
        self.points = points
        self._draw_axis(painter, area, landscape.ground_energy, float(heights.max()))
        painter.setPen(t.pen(t.line, 1.2))
        if tiny:
            _draw_flips(painter, np.array([point.toTuple() for point in points.values()]))
        else:
            painter.drawLines([QLineF(point, QPointF(point.x(), area.bottom())) for point in points.values()])
        # A label goes below its state, or above where that is clearer of the other states and their labels.
        taken = np.array([point.toTuple() for point in points.values()])
        for index, (code, height) in enumerate(zip(codes, heights, strict=True)):
            spots = taken[index] + np.array([[0, t.px(15)], [0, -t.px(15)]])
            gaps = np.abs(spots[:, np.newaxis] - np.delete(taken, index, axis=0)) / (t.px(26), t.px(13))
            above = bool(gaps.max(axis=2).min(axis=1, initial=1).argmax())
            taken = np.vstack([taken, spots[int(above)]])
            self._draw_state(painter, landscape, code, height, tiny, code == current, above)
        note = tr("Filled: minima. Ring: now.")
        draw_text(painter, QRectF(0, self.height() - t.px(20), self.width(), t.px(20)), note, t.muted, t.font(0.9))

    def _draw_axis(self, painter: QPainter, area: QRectF, ground: float, height: float) -> None:
        t = theme()
        painter.setPen(t.pen(t.exact, 1.2, dashed=True))
        painter.drawLine(area.bottomLeft(), area.bottomRight())
        painter.setPen(t.pen(t.line))
        painter.drawLine(area.bottomLeft(), area.topLeft())
        beside = QPointF(-t.px(5), 0)
        draw_text(painter, area.bottomLeft() + beside, energy_text(rounded(ground, 4)), t.exact, t.font(0.88), RIGHT)
        zero = area.bottom() + ground / (height or 1) * area.height()
        if marked := bool(height) and area.top() + t.px(14) < zero < area.bottom() - t.px(14):
            draw_text(painter, QPointF(area.left(), zero) + beside, "0", t.muted, t.font(0.88), RIGHT)
        aside = QPointF(-t.px(14) * (marked and abs(zero - area.center().y()) < t.px(14)), 0)
        draw_text(painter, QPointF(area.left(), area.center().y()) + beside + aside, "E", t.muted, t.font(0.92), RIGHT)
        if height:
            highest = energy_text(rounded(ground + height, 4))
            draw_text(painter, area.topLeft() + beside, highest, t.muted, t.font(0.88), RIGHT)

    def _draw_state(
        self, painter: QPainter, landscape: Landscape, code: int, height: float, tiny: bool, now: bool, above: bool
    ) -> None:
        t, bits, point = theme(), len(landscape.free), self.points[code]
        minimum = code in landscape.minima[:1000]
        colour = t.exact if height <= landscape.tie else t.energy
        if not tiny or bits <= 3 or minimum or now:
            text = f"{code:0{bits}b}" if tiny else energy_text(rounded(landscape.ground_energy + height, 4))
            draw_tag(painter, point + QPointF(0, t.px(15) * (-1 if above else 1)), text, colour, 0.85)
        painter.setPen(t.pen(colour, 1.4))
        painter.setBrush(QColor(colour if minimum else t.surface))
        painter.drawEllipse(point, t.px(4.5), t.px(4.5))
        if now:
            draw_halo(painter, point, t.px(5.5), "visible")


def _draw_flips(painter: QPainter, points: Floats) -> None:
    """A line bends around a state that lies in its way, which would otherwise seem to be one flip from its ends."""
    clear = theme().px(9)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for ends in _flips(len(points)):
        (start, end), others = points[ends], np.delete(points, ends, axis=0)
        path, distances = QPainterPath(QPointF(*start)), distances_to_lines(others, start, end)
        if len(points) <= MOST_UNTANGLED and distances.min(initial=clear) < clear:
            across = (end - start)[::-1] * (1, -1) / np.linalg.norm(end - start)
            side = -1 if across @ (others[distances.argmin()] - start) > 0 else 1
            path.quadTo(
                QPointF(*(start + end) / 2 + side * 2.8 * (clear - distances.min() / 2) * across), QPointF(*end)
            )
        else:
            path.lineTo(QPointF(*end))
        painter.drawPath(path)


@cache
def _flips(states: int) -> Indices:
    """The two codes of each single flip."""
    return np.array([pair for pair in combinations(range(states), 2) if (pair[0] ^ pair[1]).bit_count() == 1])


def _clearest_places(width: float, heights: Floats) -> Floats:
    """Each code's place from 0 to 1. States are grouped by how many neurons are on, and keep clear of others' lines."""
    codes, flips = range(len(heights)), _flips(len(heights))
    groups = [list(group) for _, group in groupby(sorted(codes, key=int.bit_count), int.bit_count)]
    orders = product(*map(permutations, groups)) if len(codes) <= MOST_UNTANGLED else [groups]
    places = (np.argsort([list(chain(*order)) for order in orders]) + 0.5) / len(codes)
    points = np.stack(np.broadcast_arrays(places * width, heights), axis=-1)
    ends = (points[:, flips[:, end], np.newaxis] for end in (0, 1))
    crowding = np.maximum(theme().px(14) - distances_to_lines(points[:, np.newaxis], *ends), 0) ** 2
    return places[crowding.sum(axis=(1, 2)).round(3).argmin()]
