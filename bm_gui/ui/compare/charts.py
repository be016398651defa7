"""The plots of a comparison and of a scan."""

import math

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QFontMetricsF

from bm_gui.core.comparison import MOST_ROWS, Standing
from bm_gui.core.network import Floats
from bm_gui.ui.compare.labels import SYMBOLS, swept_setting, value_text
from bm_gui.ui.toolkit.i18n import number, tr
from bm_gui.ui.toolkit.names import setting_names
from bm_gui.ui.toolkit.plots import LONG_RUN, Plot, pg, plot_pen
from bm_gui.ui.toolkit.theme import faded, theme

WIDE_RANGE = 8  # lengths that differ by more than this factor go on a logarithmic axis


class Chart(Plot):
    _ticks: list[tuple[float, str]] | None = None

    def marks(self, colour: str, symbol: str = "o", hollow: bool = False) -> pg.ScatterPlotItem:
        t = theme()
        pen, brush = plot_pen(colour, 1.5 if hollow else 1), pg.mkBrush(t.surface if hollow else colour)
        marks = pg.ScatterPlotItem(symbol=symbol, size=t.px(9), pen=pen, brush=brush)
        marks.setZValue(2)
        self.addItem(marks)
        return marks

    def frame_on(self, xs: tuple[float, float], ys: Floats, logarithmic: bool | None) -> None:
        """Show these ranges. On a `logarithmic` axis x is already the logarithm. None leaves the ticks as they are."""
        ys = ys[np.isfinite(ys)]
        low, high = (ys.min(), ys.max()) if ys.size else (0.0, 1.0)
        margin, side = 0.06 * (high - low) or 0.1 * abs(low) or 1.0, 0.04 * (xs[1] - xs[0]) or 0.5
        self.setRange(xRange=(xs[0] - side, xs[1] + side), yRange=(low - margin, high + margin), padding=0)
        if logarithmic is not None:
            self.mark_x(self._log_ticks(xs[0] - side, xs[1] + side) if logarithmic else None)

    def mark_x(self, ticks: list[tuple[float, str]] | None) -> None:
        """None leaves the ticks to the axis. It keeps its picture while they stay the same."""
        if ticks != self._ticks:
            self._ticks = ticks
            self.getAxis("bottom").setTicks(None if ticks is None else [ticks])

    def _log_ticks(self, low: float, high: float) -> list[tuple[float, str]]:
        fitting = max(2, (self.width() - theme().px(70)) // theme().px(46))
        decades = range(math.floor(low), math.ceil(high) + 1)
        for factors in (range(1, 10), (1, 2, 5), (1, 3), (1,)):
            ticks = [factor * 10.0**decade for decade in decades for factor in factors]
            ticks = [tick for tick in ticks if low <= math.log10(tick) <= high]
            if len(ticks) <= fitting * (0.7 if len(factors) > 3 else 1):
                break
        return [(math.log10(tick), _short(tick)) for tick in ticks[:: -(-len(ticks) // fitting) or 1]]


class MeanChart(Chart):
    """Mean energy against step, in a band of one standard deviation."""

    def __init__(self) -> None:
        super().__init__(tr("Step"), tr("Mean energy ± σ"))
        colours = theme().series[:MOST_ROWS]
        self._bands = [
            self.curve(pg.mkPen(None), False, brush=faded(colour, 0.09), fillLevel="enclosed") for colour in colours
        ]
        self._means = [self.curve(plot_pen(colour, 2)) for colour in colours]
        self._ends = list(map(self.marks, colours, SYMBOLS))

    def show_standings(self, standings: list[Standing]) -> None:
        ends = [max(1, standing.row.end) for standing in standings]
        logarithmic, heights = max(ends) > WIDE_RANGE * min(ends), []
        # In a long run, the first fall from the random start would flatten all the rest.
        first_steps = [end / 100 if end > LONG_RUN else 1 if logarithmic else 0 for end in ends]
        for index, items in enumerate(zip(self._bands, self._means, self._ends, strict=True)):
            for item in items:
                item.setVisible(index < len(standings))
            if index >= len(standings):
                continue
            row = standings[index].row
            steps, (means, variances) = np.array(row.curve_steps, float), row.curve.read()
            shown = np.isfinite(means) & (steps >= logarithmic)
            xs = np.log10(steps[shown]) if logarithmic else steps[shown]
            means = means[shown]
            spread = variances[shown] ** 0.5
            items[0].setData(np.concatenate([xs, xs[::-1]]), np.concatenate([means - spread, (means + spread)[::-1]]))
            settled = steps[shown] >= first_steps[index]
            heights += [(means - spread)[settled], (means + spread)[settled]]
            items[1].setData(xs, means)
            items[2].setData(xs[-1:], means[-1:])
        span = (math.log10(min(first_steps)), math.log10(max(ends))) if logarithmic else (0, max(ends))
        self.frame_on(span, np.concatenate(heights), logarithmic)


class ChanceChart(Chart):
    """The chance of the optimum with its 95% interval, against the swept value or against the cost."""

    def __init__(self, by_cost: bool) -> None:
        super().__init__(tr("Cost: steps a run"), tr("Chance of the optimum, %"))
        self._by_cost, colours = by_cost, theme().series[:MOST_ROWS]
        self._trend = self.curve(plot_pen(theme().line, 1.5))
        self._intervals = [self.curve(plot_pen(colour, 2), False, connect="pairs") for colour in colours]
        self._marks = list(map(self.marks, colours, SYMBOLS))

    def show_standings(self, standings: list[Standing]) -> None:
        rows = [standing.row for standing in standings]
        chances = 100 * np.array([standing.chance for standing in standings])
        swept = swept_setting(rows)
        values = [getattr(row.course.settings, swept) if swept else None for row in rows]
        numeric = all(isinstance(value, int | float) for value in values)
        if self._by_cost:
            xs = np.log10([max(1, standing.cost) for standing in standings])
        else:
            xs = np.array(values).argsort().argsort().astype(float) if numeric else np.arange(len(rows), dtype=float)
        margin = 0.2 if self._by_cost else 0.4
        cap = (np.ptp(xs) + 2 * margin) / 50
        for index, (interval, mark) in enumerate(zip(self._intervals, self._marks, strict=True)):
            shown = index < len(rows) and len(standings[index].runs) > 0
            interval.setVisible(shown)
            mark.setVisible(shown)
            if shown:
                value, low, high = chances[index]
                interval.setData(
                    xs[index] + cap * np.array([0, 0, -1, 1, -1, 1]), np.array([low, high, low, low, high, high])
                )
                mark.setData([xs[index]], [value])
        order = [index for index in np.argsort(xs) if numeric and len(standings[index].runs)]
        self._trend.setData(xs[order], chances[order, 0])
        highest = max((high for value, _, high in chances if not math.isnan(value)), default=100)
        top = next(top for top in (1, 5, 20, 100) if top >= highest)
        self.frame_on((xs.min() - margin, xs.max() + margin), np.array([0.0, top]), self._by_cost or None)
        if not self._by_cost:
            self._name_places(xs, [value_text(row, swept) for row in rows] if swept else None, swept)

    def _name_places(self, xs: Floats, texts: list[str] | None, swept: str | None) -> None:
        axis, metrics = self.getAxis("bottom"), QFontMetricsF(theme().font(0.88))
        room = (self.width() - theme().px(70)) / len(xs) - theme().px(3)
        if texts and swept and max(map(metrics.horizontalAdvance, texts)) <= room:
            axis.name(setting_names()[swept])
        else:
            texts = [str(index + 1) for index in range(len(xs))]
            axis.name(tr("{setting}, by row", setting=setting_names()[swept]) if swept else tr("Row"))
        self.mark_x(list(zip(xs.tolist(), texts, strict=True)))


class ThermalChart(Chart):
    """One quantity against T. A point is hollow where the runs had not reached equilibrium."""

    def __init__(self, title: str) -> None:
        super().__init__("", title)
        t = theme()
        self.getAxis("bottom").name(tr("Temperature T"), t.temperature)
        self._exact, self._onsager = self.curve(plot_pen(t.exact, 2)), self.curve(plot_pen(t.exact, 2, dashed=True))
        self._settled, self._unsettled = self.marks(t.energy), self.marks(t.energy, hollow=True)

    def show_values(
        self, measured: Floats, agree: NDArray[np.bool_], exact: Floats | None, onsager: Floats | None
    ) -> None:
        """Each has two rows: temperatures, and values."""
        logarithmic = measured[0, 0] > WIDE_RANGE * measured[0, -1]
        scale = np.log10 if logarithmic else np.asarray
        known = np.isfinite(measured[1])
        for marks, chosen in ((self._settled, known & agree), (self._unsettled, known & ~agree)):
            marks.setData(scale(measured[0, chosen]), measured[1, chosen])
        heights = [measured[1]]
        for curve, values in ((self._exact, exact), (self._onsager, onsager)):
            curve.setVisible(values is not None)
            if values is not None:
                curve.setData(scale(values[0]), values[1])
                heights.append(values[1])
        # Trapped runs give a variance that does not fall with T, and Var(E)/T² would flatten all else.
        trusted = np.concatenate([measured[1, known & agree], *heights[1:]])
        ceiling = trusted.max() + np.ptp(trusted) if trusted.size > 1 else math.inf
        self.frame_on(tuple(scale(measured[0, [-1, 0]])), np.minimum(np.concatenate(heights), ceiling), logarithmic)


def _short(value: float) -> str:
    for size, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if size <= value < 1000 * size:
            return number(value / size) + suffix
    return number(value)
