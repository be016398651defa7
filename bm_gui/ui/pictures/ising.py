"""The Ising lattice: magnetisation against temperature, beside Onsager's exact curve."""

import math

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPolygonF

from bm_gui.core.network import Floats
from bm_gui.problems.ising import CRITICAL_TEMPERATURE, Ising, onsager_magnetisation
from bm_gui.ui.live.frame import Frame
from bm_gui.ui.pictures.picture import Moment, Picture, Summary, centre_of, disc, draw_dots, draw_shapes
from bm_gui.ui.toolkit.i18n import number, tr
from bm_gui.ui.toolkit.legend import Entry, line_mark
from bm_gui.ui.toolkit.painting import LEFT, RIGHT, draw_text
from bm_gui.ui.toolkit.theme import theme

SHORTEST_AXIS, LONGEST_AXIS = 4, 10
TRAIL_SPACING = 0.025
# The curve falls with infinite slope at Tc, so its points crowd there.
_TEMPERATURES = CRITICAL_TEMPERATURE * (1 - np.linspace(1, 0, 40) ** 5)
UPPER_BRANCH = np.array([(temperature, onsager_magnetisation(temperature)) for temperature in _TEMPERATURES])


class IsingPicture(Picture[Ising]):
    ends_on_best = False

    def __init__(self, problem: Ising) -> None:
        super().__init__(problem)
        self._frame: Frame | None = None
        self._trail: dict[int, tuple[int, float, float]] = {}
        """The step, temperature and magnetisation last seen near each temperature."""

    def follow(self, frame: Frame) -> None:
        before, self._frame = self._frame, frame
        if before is None or before.courses[0] is not frame.courses[0]:
            self._trail = {}
        elif before.interventions != frame.interventions:
            self._trail = {key: seen for key, seen in self._trail.items() if seen[0] < frame.step}
        if frame.temperature <= LONGEST_AXIS:
            seen = frame.step, frame.temperature, self.problem.order(frame.state)
            self._trail[round(frame.temperature / TRAIL_SPACING)] = seen

    def trail(self) -> Floats:
        """Rows of temperature and magnetisation, up to the step on screen."""
        step = self._frame.step if self._frame else 0
        return np.array([seen[1:] for seen in self._trail.values() if seen[0] <= step]).reshape(-1, 2)

    def draw(self, painter: QPainter, box: QRectF, moment: Moment) -> None:
        t, trail = theme(), self.trail()
        plot = box.adjusted(t.px(30), t.px(2), -t.px(8), -t.px(20))
        hottest = min(LONGEST_AXIS, math.ceil(max(SHORTEST_AXIS, moment.temperature, trail[:, 0].max(initial=0))))

        def placed(points: ArrayLike) -> Floats:
            return np.multiply(points, (plot.width() / hottest, -plot.height() / 2.2)) + np.array(
                [plot.left(), plot.center().y()]
            )

        critical = placed((CRITICAL_TEMPERATURE, 0))[0]
        painter.fillRect(QRectF(plot.topLeft(), QPointF(critical, plot.bottom())).toRect(), t.tint(t.exact, 0.06))
        for value in (-1, -0.5, 0, 0.5, 1):
            y = placed((0, value))[1]
            painter.fillRect(round(plot.left()), round(y), round(plot.width()), 1, t.tint(t.line, 0.7))
            draw_text(painter, QPointF(plot.left() - t.px(4), y), number(value), t.muted, t.font(0.88), RIGHT)
        for value in range(hottest + 1):
            where = QPointF(placed((value, 0))[0], plot.bottom() + t.px(11))
            last = value == hottest
            text, colour = ("T", t.temperature) if last else (str(value), t.muted)
            draw_text(painter, where, text, colour, t.font(0.88, bold=last))
        painter.setPen(t.pen(t.temperature, 1.3, dashed=True))
        painter.drawLine(QLineF(critical, plot.top(), critical, plot.bottom()))
        where = QPointF(critical + t.px(5), placed((0, -0.8))[1])
        draw_text(painter, where, f"Tc = {CRITICAL_TEMPERATURE:.3f}", t.temperature, t.font(0.95), LEFT)
        painter.setPen(t.pen(t.tint(t.exact, 0.65), 2.5))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for branch in (np.vstack([UPPER_BRANCH, (hottest, 0)]), UPPER_BRANCH * (1, -1)):
            painter.drawPolyline(QPolygonF([QPointF(*point) for point in placed(branch).tolist()]))
        draw_dots(painter, placed(trail), 2 * t.scale, t.on)
        present = placed([(min(moment.temperature, hottest), self.problem.order(moment.state))])
        _draw_present(painter, present, t.px(7))

    def summary(self, moment: Moment) -> Summary:
        text = f"m = {self.problem.order(moment.state):+z.2f}".replace("-", "−")
        if (exact := self.problem.onsager(moment.temperature)) is not None:
            text = tr("{measured}, Onsager {exact}", measured=text, exact=f"±{exact:.2f}" if exact else "0")
        return Summary(text, theme().on)

    def legend(self) -> list[Entry]:
        t, recipe = theme(), self.problem.recipe
        return [
            (
                lambda painter, box: _draw_present(painter, centre_of(box), box.height() / 2.2),
                tr("staggered magnetisation m") if recipe.antiferromagnetic else tr("magnetisation m"),
            ),
            (lambda painter, box: draw_dots(painter, centre_of(box), 2 * t.scale, t.on), tr("earlier")),
            (
                line_mark(t.pen(t.tint(t.exact, 0.65), 2.5)),
                tr("Onsager, without a field") if recipe.field else tr("Onsager"),
            ),
        ]


def _draw_present(painter: QPainter, point: Floats, radius: float) -> None:
    draw_shapes(painter, disc(radius), point, theme().active, theme().pen(theme().text, 1.5))
