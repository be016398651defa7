"""Energy, best energy and temperature against step."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from PySide6.QtCore import Qt, Slot
from PySide6.QtGui import QColor, QPen

from bm_gui.core.course import Course
from bm_gui.core.network import Floats
from bm_gui.ui.debugger.exact_model import ExactModel
from bm_gui.ui.live.frame import Frame
from bm_gui.ui.live.panel import Panel
from bm_gui.ui.live.session import Session
from bm_gui.ui.live.worker import MOST_EARLIER
from bm_gui.ui.toolkit.i18n import tr
from bm_gui.ui.toolkit.legend import Entry, Legend, line_mark
from bm_gui.ui.toolkit.plots import LONG_RUN, Plot, pg, plot_pen
from bm_gui.ui.toolkit.theme import theme
from bm_gui.ui.toolkit.widgets import column, described

if TYPE_CHECKING:
    from bm_gui.core.trace import Envelope

SCHEDULE_POINTS = 60
MOST_THICK_INK = 30  # heights of the plot


class RunPlot(Panel):
    refresh_seconds = 0.04

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        t = theme()
        self.plot = plot = Plot(tr("Step"), tr("Energy E"))
        described(plot, "plot_view", tr("Energy and temperature"), tr("Click to go to that step"))
        plot.getAxis("left").name(tr("Energy E"), t.energy)
        plot.showAxis("right")
        plot.getAxis("right").name(tr("Temperature T"), t.temperature)
        plot.getPlotItem().setContentsMargins(*(t.px(size) for size in (2, 8, 2, 0)))
        self._thermal = pg.ViewBox(enableMouse=False, enableMenu=False)
        self._thermal.setZValue(plot.getViewBox().zValue() + 1)
        self._thermal.setParentItem(plot.getPlotItem())
        plot.getAxis("right").linkToView(self._thermal)
        plot.getViewBox().sigResized.connect(self._fit_overlay)
        plot.scene().sigMouseClicked.connect(self._go_to_click)

        self._earlier = [plot.curve(_hairline(t.tint(t.energy, 0.22)), False) for _ in range(MOST_EARLIER)]
        self._future = plot.curve(_hairline(t.tint(t.energy, 0.5)), False)
        self._ground = plot.line(plot_pen(t.exact, 1.5, dashed=True), 0)
        self.energy = plot.curve(plot_pen(t.energy, 1.5), False)
        self.best = plot.curve(plot_pen(t.best, 3), False)
        self.ahead = plot.curve(plot_pen(t.tint(t.temperature, 0.4), 2), False, self._thermal)
        self.temperature = plot.curve(plot_pen(t.temperature, 2), False, self._thermal)
        self._now = plot.line(plot_pen(t.active, 2), 90)
        self._legend = Legend()
        self.setLayout(column((plot, 1), self._legend, spacing=0))
        self._layout_key: object = None
        self._schedule = np.empty((2, 0))
        self._earlier_range = np.inf, -np.inf
        self._range, self._dense, self._sloping = (0.0, 0.0), False, False
        session.part(ExactModel).changed.connect(self.refresh)

    def show_problem(self) -> None:
        for curve in (*self._earlier, self._future, self.energy, self.best):
            curve.setData([], [])
        self._layout_key = None

    def show_frame(self, frame: Frame) -> None:
        span = max([frame.span, *(envelope.width * (len(envelope.low) - 1) for envelope in frame.earlier)])
        columns = max(1.0, self.plot.getViewBox().width() * theme().pixel_ratio)
        ground = self.session.part(ExactModel).ground_energy
        key = span, columns, ground, frame.courses[-1], frame.earlier[-1:] and id(frame.earlier[-1])
        if key != self._layout_key:
            self._layout_key = key
            self._lay_out(frame, span, columns, ground)

        steps, energies = _outline(frame.envelope, frame.horizon, span / columns)
        low, high = _extremes(steps, energies)
        past = int(np.searchsorted(steps, frame.step, side="right"))
        # Thick lines are slow to draw, and a curve with this much ink is a solid band without them.
        dense = np.abs(np.diff(energies)).sum() > MOST_THICK_INK * (high - low)
        if dense != self._dense:
            t, self._dense = theme(), dense
            self.energy.setPen(_hairline(t.tint(t.energy, 0.7)) if dense else plot_pen(t.energy, 1.5))
        self.energy.setData(steps[:past], energies[:past])
        self._future.setData(steps[max(past - 1, 0) :], energies[max(past - 1, 0) :])
        self.best.setData(
            *_corners(steps[:past], np.maximum(np.minimum.accumulate(energies[:past]), frame.best_energy))
        )
        steps, temperatures = self._schedule
        past = int(np.searchsorted(steps, frame.step, side="right"))
        steps, temperatures = np.append(steps[:past], frame.step), np.append(temperatures[:past], frame.temperature)
        self.temperature.setData(steps, temperatures, antialias=self._sloping)
        self._now.setPos(frame.step)
        self._cover(min(low, self._earlier_range[0]), max(high, self._earlier_range[1]))

    def _lay_out(self, frame: Frame, span: int, columns: float, ground: float | None) -> None:
        """Draw what stays the same from one frame to the next."""
        extremes = [] if ground is None else [ground]
        for index, curve in enumerate(self._earlier):
            if index < len(frame.earlier):
                envelope = frame.earlier[index]
                curve.setData(*_outline(envelope, envelope.width * (len(envelope.low) - 1), span / columns))
                extremes += _extremes(curve.xData, curve.yData)
            else:
                curve.setData([], [])
        self._earlier_range = min(extremes, default=np.inf), max(extremes, default=-np.inf)
        self._ground.setVisible(ground is not None)
        self._ground.setPos(ground or 0)
        self._schedule = _temperatures(frame.courses, frame.span)
        # A staircase is crisper without antialiasing, and a slope smoother with it.
        self._sloping = bool((np.diff(self._schedule) != 0).all(axis=0).any())
        self.ahead.setData(*self._schedule, antialias=self._sloping)
        self.plot.setXRange(0, span, padding=0.004)
        self._thermal.setRange(xRange=(0, span), padding=0.004)
        self._thermal.setYRange(0, 1.06 * self._schedule[1].max() or 1, padding=0)
        t = theme()
        entries: list[Entry] = [
            (line_mark(t.pen(t.energy, 1.5)), tr("energy")),
            (line_mark(t.pen(t.best, 3)), tr("best so far")),
            (line_mark(t.pen(t.temperature, 2)), tr("temperature")),
            (line_mark(t.pen(t.tint(t.temperature, 0.4), 2)), tr("schedule ahead")),
        ]
        if ground is not None:
            entries.append((line_mark(t.pen(t.exact, 1.5, dashed=True)), tr("ground energy")))
        if frame.earlier:
            entries.append((line_mark(t.pen(t.tint(t.energy, 0.25), 1.5)), tr("earlier runs")))
        self._legend.show_entries(entries)

    def _cover(self, low: float, high: float) -> None:
        """Keep the energy axis still while the curves fit it: a moving axis is hard to read and slow to draw."""
        height = high - low if high - low > 1e-9 * abs(high) else abs(high) / 5 or 1.0
        bottom, top = self._range
        if low < bottom + 0.02 * height or high > top or top - bottom > 1.5 * height:
            self._range = low - 0.1 * height, low + 1.1 * height
            self.plot.setYRange(*self._range, padding=0)

    @Slot()
    def _fit_overlay(self) -> None:
        self._thermal.setGeometry(self.plot.getViewBox().geometry())
        self.refresh()

    @Slot(object)
    def _go_to_click(self, event: Any) -> None:
        view = self.plot.getViewBox()
        if event.button() == Qt.MouseButton.LeftButton and view.sceneBoundingRect().contains(event.scenePos()):
            self.session.seek(round(view.mapSceneToView(event.scenePos()).x()))


def _extremes(steps: Floats, energies: Floats) -> tuple[float, float]:
    """The range worth showing. In a long run, the first fall from the random start would flatten all the rest."""
    settled = energies[steps >= steps[-1] / 100] if steps[-1] > LONG_RUN else energies
    return float(energies.min()), float(settled.max())


def _hairline(colour: str | QColor) -> QPen:
    return pg.mkPen(colour, width=1)


def _outline(envelope: Envelope, horizon: int, steps_per_column: float) -> tuple[Floats, Floats]:
    """A line through the highest and lowest energy of each column of pixels, or a staircase if there is room."""
    width, low, high = envelope
    starts = np.unique(np.arange(0, len(low), max(1, steps_per_column / width)).astype(int))
    low, high, steps = np.minimum.reduceat(low, starts), np.maximum.reduceat(high, starts), starts * float(width)
    known = low <= high
    low, high, steps = low[known], high[known], steps[known]
    if steps_per_column < 2:
        xs, ys = np.repeat(steps, 3), np.column_stack([np.append(low[0], low[:-1]), high, low]).ravel()
    else:
        xs, ys = np.repeat(steps, 2), np.column_stack([high, low]).ravel()
    return _corners(np.append(xs, horizon), np.append(ys, ys[-1]))


def _corners(xs: Floats, ys: Floats) -> tuple[Floats, Floats]:
    """Drop the points inside level stretches."""
    if len(xs) < 3:
        return xs, ys
    needed = np.concatenate([[True], (ys[1:-1] != ys[:-2]) | (ys[1:-1] != ys[2:]), [True]])
    return xs[needed], ys[needed]


def _temperatures(courses: tuple[Course, ...], span: int) -> Floats:
    """Steps and temperatures over the whole run, as a staircase where the stays are wide enough to see."""
    points: list[tuple[int, float]] = []
    for course, until in zip(courses, [*(later.since for later in courses[1:]), span], strict=True):
        schedule, step = course.schedule, course.since
        stride = schedule.stay * max(1, span // (SCHEDULE_POINTS * schedule.stay))
        while step < until:
            following = min(schedule.stay_start(step) + stride, until)
            points.append((step, course.temperature(step)))
            if stride == schedule.stay or following == until:
                points.append((following, course.temperature(following - 1)))
            step = following
    return np.array(points or [(0, courses[-1].temperature(0))], np.float64).T
