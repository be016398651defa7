"""The Boltzmann distribution with the sampled frequencies on it, beside the energy landscape."""

import math

import numpy as np
from PySide6.QtGui import QFontMetricsF
from PySide6.QtWidgets import QStackedLayout

from bm_gui.core.enumeration import MAX_FREE, MOST_BY_STATE, Landscape
from bm_gui.core.network import Floats
from bm_gui.ui.debugger.exact_model import ExactModel
from bm_gui.ui.debugger.landscape_view import LandscapeView
from bm_gui.ui.live.frame import Frame
from bm_gui.ui.live.panel import Panel
from bm_gui.ui.live.session import Session
from bm_gui.ui.toolkit.i18n import number, tr
from bm_gui.ui.toolkit.legend import Legend, block_mark, line_mark
from bm_gui.ui.toolkit.names import caveat
from bm_gui.ui.toolkit.plots import Plot, pg, plot_pen
from bm_gui.ui.toolkit.theme import theme
from bm_gui.ui.toolkit.widgets import column, holding, label, row

MOST_BARS = 32


class ExactPanel(Panel):
    refresh_seconds = 0.08

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        t = theme()
        self._model = session.part(ExactModel)
        self._model.changed.connect(self.refresh)
        self._plot = Plot("", tr("Probability"))
        self._sampled = pg.BarGraphItem(x=[], height=[], width=1, brush=t.tint(t.on, 0.45), pen=pg.mkPen(None))
        self._plot.addItem(self._sampled)
        self._exact = self._plot.curve(plot_pen(t.exact, 2.5), False, connect="pairs")
        self._heights = pg.TextItem()
        """The likeliest state's two probabilities, in figures."""
        self._heights.setFont(t.font(0.88))
        self._plot.addItem(self._heights, ignoreBounds=True)
        self._legend = Legend()
        self._summary = label(look="muted", wrap=True, name="exact_summary", centred=True)
        self._absent = label(look="muted", wrap=True, name="exact_unavailable", centred=True)
        self._absent.setMargin(t.px(30))
        self.distance: float | None = None
        """The total variation distance between the bars on screen and their exact heights."""
        views = row((column((self._plot, 1), self._legend, spacing=0), 5), (LandscapeView(session), 4))
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self._absent)
        self._pages.addWidget(holding(column((views, 1), self._summary, spacing=0)))

    def show_frame(self, frame: Frame) -> None:
        landscape, free = self._model.landscape, len(frame.course.free)
        weighed = self._model.distribution(frame.temperature, by_state=free <= MOST_BY_STATE)
        self._pages.setCurrentIndex(int(weighed is not None))
        if landscape is None or weighed is None or frame.tally is None:
            too_many = tr(
                "Exact answers list every state, and each free neuron doubles their number. This network has "
                "{count:,} free neurons, and the limit is {most}. Clamp some, or open a smaller network.",
                count=free,
                most=MAX_FREE,
            )
            self._absent.setText(too_many if free > MAX_FREE else tr("Listing every state…"))
            return
        temperature, exact = weighed
        steps = int(frame.tally.sum())
        sampled = frame.tally / max(steps, 1)
        bars = self._by_state if free <= MOST_BY_STATE else self._by_energy
        places, width, exact, sampled = bars(landscape, exact, sampled)
        self._sampled.setOpts(x=places, height=sampled, width=0.7 * width)
        shown = exact > 0
        self._exact.setData((places[shown, np.newaxis] + [-0.4 * width, 0.4 * width]).ravel(), exact[shown].repeat(2))
        top = min(1.15, math.ceil(12 * max(exact.max(), min(sampled.max(), 2 * exact.max()))) / 10)
        self._plot.setRange(xRange=(places[0] - 0.6 * width, places[-1] + 0.6 * width), yRange=(0, top), padding=0)
        t, likeliest = theme(), int(exact.argmax())
        self._heights.setVisible(free <= MOST_BY_STATE)
        heights = [(exact[likeliest], t.exact)] + [(sampled[likeliest], t.on)] * bool(steps)
        self._heights.setHtml(" ".join(f"<span style='color: {ink}'>{value:.2f}</span>" for value, ink in heights))
        self._heights.setAnchor((likeliest / (len(exact) - 1), 0.9))
        self._heights.setPos(places[likeliest], min(max(exact[likeliest], sampled[likeliest]), top / 1.15))
        self._legend.show_entries(
            [
                (line_mark(t.pen(t.exact, 2.5)), tr("exact at T = {temperature}", temperature=number(temperature, 3))),
                (block_mark(t.tint(t.on, 0.45)), tr("sampled")),
            ]
        )
        self.distance = float(np.abs(exact - sampled).sum() / 2) if steps and temperature == frame.temperature else None
        doubt = caveat(frame.course)
        if temperature == frame.temperature == 0:
            summary = tr("At T = 0 a run stays in the first minimum that it reaches.")
        elif self.distance is None and doubt:
            summary = ""
        elif self.distance is None and frame.course.settings.cooling == "constant":
            summary = tr("Press Run, and the sampled bars grow towards the exact marks.")
        elif self.distance is None:
            summary = tr("The count restarts whenever T changes. Choose constant cooling to watch it converge.")
        else:
            summary = tr(
                "Distance {distance:.3f} after {steps:,} steps at this T.", distance=self.distance, steps=steps
            )
        self._summary.setText(" ".join(filter(None, [summary, doubt])))

    def _by_state(self, landscape: Landscape, exact: Floats, sampled: Floats) -> tuple[Floats, float, Floats, Floats]:
        bits, axis = len(landscape.free), self._plot.getAxis("bottom")
        needed = QFontMetricsF(theme().font(0.88)).horizontalAdvance("0" * bits) + theme().px(3)
        room = self._plot.getViewBox().width() / needed
        # The likeliest states get their labels first, and each keeps its neighbours' clear.
        labelled: list[int] = []
        for code in np.argsort(-exact, kind="stable").tolist():
            if all(abs(code - other) * room >= exact.size for other in labelled):
                labelled.append(code)
        axis.setTicks([[(code, f"{code:0{bits}b}") for code in labelled]])
        axis.name(tr("State of the free neurons"))
        return np.arange(exact.size, dtype=np.float64), 1.0, exact, sampled

    def _by_energy(self, landscape: Landscape, exact: Floats, sampled: Floats) -> tuple[Floats, float, Floats, Floats]:
        """Merge the bins from the ground up into a few bars. The last bar takes the thin tail too."""
        axis, bins = self._plot.getAxis("bottom"), landscape.bins
        axis.setTicks(None)
        axis.name(tr("Energy E"))
        first = int(landscape.bin_of_code[landscape.ground_code])
        count = max(int(np.searchsorted(exact.cumsum(), 0.9995)) - first + 1, 12)
        merged = -(-count // MOST_BARS)
        starts = np.arange(first, min(first + count, bins.size), merged)
        places = bins.centres[starts] + (merged - 1) * bins.width / 2
        starts[0] = 0
        return places, merged * bins.width, np.add.reduceat(exact, starts), np.add.reduceat(sampled, starts)
