"""The two kinds of result: rows side by side, and a temperature scan."""

import itertools
from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QTimer
from PySide6.QtGui import QColor, QPainter, QResizeEvent
from PySide6.QtWidgets import QWidget

from bm_gui.core.comparison import Standing, standings
from bm_gui.core.scan import Scan, Thermal
from bm_gui.ui.compare.charts import ChanceChart, MeanChart, ThermalChart
from bm_gui.ui.compare.histograms import Histograms
from bm_gui.ui.compare.model import CompareModel
from bm_gui.ui.live.session import Session
from bm_gui.ui.toolkit.i18n import energy_text, tr
from bm_gui.ui.toolkit.legend import Entry, Legend, Mark, line_mark
from bm_gui.ui.toolkit.names import caveat
from bm_gui.ui.toolkit.theme import theme
from bm_gui.ui.toolkit.widgets import Choices, column, row

ROOM_FOR_ALL_PLOTS = 1150
CHARTS: dict[str, Callable[[], ChanceChart | MeanChart]] = {
    "value": partial(ChanceChart, by_cost=False),
    "cost": partial(ChanceChart, by_cost=True),
    "mean": MeanChart,
}


class RowsView(QWidget):
    """The histograms beside all three plots or, where it is narrow, beside the chosen one."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._model = model = session.part(CompareModel)
        self.optimum_only_passed, self._turns = False, itertools.count()
        self._histograms, self._legend = Histograms(session), Legend()
        self._legend.setObjectName("compare_legend")
        self._charts: dict[str, ChanceChart | MeanChart] = {}
        plots = {"value": tr("Chance by setting"), "cost": tr("Chance by cost"), "mean": tr("Mean energy")}
        self._plot = Choices("compare_plot", tr("Plot"), tr("Which plot to show"), plots, full_width=True)
        self._plot.activated.connect(lambda: model.choose(plot=self._plot.currentData()))
        judged = {"final": tr("Final state"), "best": tr("Best state visited")}
        tip = tr("Which state of a run counts as its result")
        self._judge = Choices("compare_judge", tr("Judge by"), tip, judged, full_width=True)
        self._judge.activated.connect(lambda index: model.choose(by_best=bool(index)))
        self._views = row((self._histograms, 4))
        self.setLayout(column((self._views, 1), row(self._judge, (self._legend, 1), self._plot), spacing=2))
        # Each takes some frames to build, so they are made ready one by one.
        for turn, name in enumerate(CHARTS):
            QTimer.singleShot(50 * turn, self, partial(self._chart, name))

    def _chart(self, name: str) -> ChanceChart | MeanChart:
        if name not in self._charts:
            self._charts[name] = CHARTS[name]()
            self._charts[name].hide()
            place = [other for other in CHARTS if other in self._charts].index(name)
            self._views.insertWidget(1 + place, self._charts[name], 3)
        return self._charts[name]

    def show_results(self) -> None:
        wide = self.width() >= theme().px(ROOM_FOR_ALL_PLOTS)
        self._judge.show_value("best" if self._model.by_best else "final")
        self._plot.show_value(self._model.plot)
        self._plot.setVisible(not wide)
        for name in CHARTS:
            if wide or name == self._model.plot:
                self._chart(name).show()
            elif name in self._charts:
                self._charts[name].hide()
        self.layout().activate()  # type: ignore[union-attr]
        self._show(self._parts())

    def show_progress(self) -> None:
        """Bring one part up to date, since all at once would take longer than a frame."""
        parts = self._parts()
        self._show([parts[next(self._turns) % len(parts)]])

    def _parts(self) -> list[Histograms | ChanceChart | MeanChart]:
        return [self._histograms, *(chart for chart in self._charts.values() if not chart.isHidden())]

    def _show(self, parts: list[Histograms | ChanceChart | MeanChart]) -> None:
        if found := standings(self._model.rows, self._model.by_best):
            self.optimum_only_passed = not any(standing.optimal.any() for standing in found) and any(
                standing.optimal.any() for standing in standings(self._model.rows, by_best=True)
            )
            self._legend.show_entries(_optima(found))
            for part in parts:
                part.show_standings(found)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.show_results()


class ScanView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._model = session.part(CompareModel)
        self._charts = ThermalChart(tr("Mean energy")), ThermalChart(tr("Heat capacity Var(E)/T²"))
        self._legend, self._turns = Legend(), itertools.cycle(range(2))
        self._legend.setObjectName("scan_legend")
        self.setLayout(column((row(*((chart, 1) for chart in self._charts)), 1), self._legend, spacing=2))

    def show_results(self) -> None:
        self._show(0)
        self._show(1)

    def show_progress(self) -> None:
        self._show(next(self._turns))

    def _show(self, index: int) -> None:
        scan, onsager = self._model.scan, self._model.onsager
        if scan is None:
            return
        measured, agree = scan.measured()
        values, exact, infinite = (
            curve and np.array(curve)[[0, index + 1]] for curve in (measured, scan.exact, onsager)
        )
        self._charts[index].show_values(np.asarray(values), agree, exact, infinite)
        self._legend.show_entries(_scan_entries(scan, onsager, bool((np.isfinite(measured.energies) & ~agree).any())))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.show_results()


def _optima(found: list[Standing]) -> list[Entry]:
    t, entries = theme(), {}
    for standing in found:
        if len(standing.runs):
            energy, exact = energy_text(standing.optimum), standing.row.ground_energy is not None
            text = (
                tr("exact optimum {energy}", energy=energy)
                if exact
                else tr("best seen {energy}, taken as optimal", energy=energy)
            )
            entries[text] = line_mark(t.pen(t.exact if exact else t.best, 1.5, dashed=True))
    return [(mark, text) for text, mark in entries.items()]


def _scan_entries(scan: Scan, onsager: Thermal | None, unsettled: bool) -> list[Entry]:
    t = theme()
    entries: list[Entry] = [(_dot(t.energy), tr("sampled"))]
    if unsettled:
        entries.append((_dot(t.surface), tr("not in equilibrium: the runs disagree")))
    if scan.exact:
        entries.append((line_mark(t.pen(t.exact, 2)), tr("exact")))
    if onsager:
        entries.append((line_mark(t.pen(t.exact, 2, dashed=True)), tr("Onsager's infinite lattice")))
    if warning := caveat(scan.course):
        entries.append((None, warning))
    return entries


def _dot(fill: str) -> Mark:
    def draw(painter: QPainter, box: QRectF) -> None:
        t = theme()
        painter.setPen(t.pen(t.energy, 1.5))
        painter.setBrush(QColor(fill))
        painter.drawEllipse(box.center() + QPointF(t.px(4), 0), t.px(4), t.px(4))

    return draw
