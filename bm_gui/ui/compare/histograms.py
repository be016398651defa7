"""One histogram of energies for each row, on a common axis. It is the legend of the plots too."""

import math

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QContextMenuEvent, QFontMetricsF, QKeyEvent, QMouseEvent, QPainter, QTransform
from PySide6.QtWidgets import QMenu

from bm_gui.core.comparison import Standing, bars
from bm_gui.core.enumeration import Bins
from bm_gui.core.network import Floats, Indices
from bm_gui.ui.compare.labels import SYMBOLS, chance_text, row_details, row_titles
from bm_gui.ui.compare.model import CompareModel
from bm_gui.ui.live.frame import Frame
from bm_gui.ui.live.panel import Canvas
from bm_gui.ui.live.session import Session
from bm_gui.ui.toolkit.i18n import energy_text, number, tr
from bm_gui.ui.toolkit.keys import ENTER_KEYS, claim
from bm_gui.ui.toolkit.painting import LEFT, draw_text
from bm_gui.ui.toolkit.plots import pg
from bm_gui.ui.toolkit.theme import theme
from bm_gui.ui.toolkit.widgets import described, plain_tip

Place = tuple[int, int]
"""A row's index and a bar's."""
ARROWS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}


class Histograms(Canvas):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._model = session.part(CompareModel)
        self._standings: list[Standing] = []
        self._titles: list[list[str]] = []
        self._bins: Bins | None = None
        self._counts = np.zeros((0, 0), int)
        self._pointed: Place | None = None
        described(self, "compare_histograms", tr("Histograms of energy"))
        self.setAccessibleDescription(tr("Choose a bar with the left and right arrows, and open it with Enter."))
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def show_standings(self, standings: list[Standing]) -> None:
        self._standings, self._bins = standings, bars(standings)
        self._titles = row_titles([standing.row for standing in standings])
        bins = self._bins or Bins(0, 1, 0)
        counts = [np.bincount(bins.of(standing.energies), minlength=bins.size) for standing in standings]
        self._counts = np.array(counts).reshape(len(standings), bins.size)
        if self._pointed not in self.places():
            self._point_at(None)
        self.update()

    def show_frame(self, frame: Frame) -> None:
        """The live run has no part in this view."""

    def minimumSizeHint(self) -> QSize:
        return QSize(theme().px(260), theme().px(90))

    def places(self) -> list[Place]:
        """The bars that hold runs."""
        return [(row, bar) for row, bar in np.argwhere(self._counts).tolist()]

    def runs_at(self, place: Place) -> Indices:
        assert self._bins is not None
        standing = self._standings[place[0]]
        return standing.runs[self._bins.of(standing.energies) == place[1]]

    def slot(self, place: Place) -> QRectF:
        """The room of a bar, all of which can be clicked."""
        strip = self._strip(place[0])
        width = strip.width() / self._counts.shape[1]
        return QRectF(strip.left() + place[1] * width, strip.top(), width, strip.height())

    def draw(self, painter: QPainter) -> None:
        t = theme()
        for index in range(len(self._standings)):
            self._draw_title(painter, index)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        if self._pointed and not self.exporting:
            painter.fillRect(self.slot(self._pointed), QColor(t.raised))
        painter.setPen(t.pen(t.line))
        for strip in map(self._strip, range(len(self._standings))):
            painter.drawLine(strip.bottomLeft(), strip.bottomRight())
        if self._bins is not None:
            self._draw_axis(painter, self._bins)
            self._draw_bars(painter)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point_at(self._place_at(event.position()))
        if self._pointed is None and (index := self._row_at(event.position())) is not None:
            self.setToolTip(plain_tip(row_details(self._standings[index].row)))

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (place := self._place_at(event.position())):
            self._open(place)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_key = event.reason() == QContextMenuEvent.Reason.Keyboard
        index = self._pointed[0] if by_key and self._pointed else self._row_at(QPointF(event.pos()))
        if index is not None:
            row, menu = self._standings[index].row, QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.addAction(tr("Remove this row"), lambda: self._model.remove(row))
            menu.popup(event.globalPos())

    def event(self, event: QEvent) -> bool:
        return claim(event, ARROWS) or super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        places = self.places()
        here = places.index(self._pointed) if self._pointed else None
        if places and event.key() in ARROWS:
            self._point_at(places[0 if here is None else (here + ARROWS[Qt.Key(event.key())]) % len(places)])
        elif here is not None and event.key() in ENTER_KEYS:
            self._open(places[here])
        else:
            super().keyPressEvent(event)

    def _open(self, place: Place) -> None:
        self._model.open_one_of(self._standings[place[0]].row, self.runs_at(place))

    def _strip(self, index: int) -> QRectF:
        px = theme().px
        height = (self.height() - px(42)) / max(1, len(self._standings))
        left = min(max(px(140), 0.3 * self.width()), px(210))
        return QRectF(left, px(4) + index * height, self.width() - left - px(12), height)

    def _fitting_lines(self) -> int:
        return max(1, int(self._strip(0).height() / theme().px(14)))

    def _row_at(self, point: QPointF) -> int | None:
        index = math.floor((point.y() - self._strip(0).top()) / self._strip(0).height())
        return index if 0 <= index < len(self._standings) else None

    def _place_at(self, point: QPointF) -> Place | None:
        return next((place for place in self.places() if self.slot(place).contains(point)), None)

    def _point_at(self, place: Place | None) -> None:
        if place == self._pointed:
            return
        self._pointed = place
        self.setCursor(Qt.CursorShape.PointingHandCursor if place else Qt.CursorShape.ArrowCursor)
        if place:
            standing, runs = self._standings[place[0]], self.runs_at(place)
            energies = standing.energies[np.isin(standing.runs, runs)]
            ends = " … ".join(dict.fromkeys(map(energy_text, (energies.min(), energies.max()))))
            text = tr(
                "{count:,} of {runs:,} runs, E = {energy}. Click to open one.",
                count=len(runs),
                runs=len(standing.runs),
                energy=ends,
            )
            self.setToolTip(plain_tip(text))
        self.update()

    def _draw_title(self, painter: QPainter, index: int) -> None:
        t, px, standing, strip = theme(), theme().px, self._standings[index], self._strip(index)
        middle, room = strip.center().y(), strip.left() - px(28)
        notes = [chance_text(standing.chance)] if len(standing.runs) else []
        if len(standing.runs) < standing.row.runs:
            notes.append(tr("{done:,} of {runs:,} runs", done=len(standing.runs), runs=standing.row.runs))
        fitting, titles = self._fitting_lines(), self._titles[index]
        if len(titles) + len(notes) > fitting:
            titles = [", ".join(titles)]
        if fitting == 1 and len(standing.runs):
            titles = [f"{titles[0]}: {chance_text(standing.chance, with_interval=False)}"]
        lines = [(title, t.text, t.font(0.95, bold=True)) for title in titles]
        lines = [*lines, *((note, t.muted, t.font(0.85)) for note in notes)][:fitting]
        spacing = min(px(16), strip.height() / len(lines))
        top = middle - spacing * (len(lines) - 1) / 2
        for line, (text, colour, font) in enumerate(lines):
            text = QFontMetricsF(font).elidedText(text, Qt.TextElideMode.ElideRight, room)
            draw_text(painter, QPointF(px(24), top + line * spacing), text, colour, font, LEFT)
        symbol = pg.graphicsItems.ScatterPlotItem.Symbols[SYMBOLS[index]]
        painter.fillPath(QTransform(px(11), 0, 0, px(11), px(12), top).map(symbol), QColor(t.series[index]))

    def _draw_bars(self, painter: QPainter) -> None:
        t, opened = theme(), self._model.opened
        shares = self._counts / np.maximum(1, self._counts.sum(axis=1, keepdims=True))
        heights = shares / shares.max() * (self._strip(0).height() - t.px(6))
        for place in self.places():
            painter.fillRect(self._bar(place, heights), t.series[place[0]])
        for index, standing in enumerate(self._standings):
            if opened and opened[0] is standing.row and self._bins is not None and not self.exporting:
                bar = self._bins.of(standing.energies[standing.runs == opened[1]])
                painter.setPen(t.pen(t.active, 2))
                painter.drawRects([self._bar((index, one), heights) for one in bar.tolist()])

    def _bar(self, place: Place, heights: Floats) -> QRectF:
        slot = self.slot(place)
        gap = max(0.5, slot.width() / 10)
        # A bar of one run in thousands must still show.
        return slot.adjusted(gap, slot.height() - max(heights[place], theme().px(2)), -gap, 0)

    def _draw_axis(self, painter: QPainter, bins: Bins) -> None:
        t, px, last = theme(), theme().px, self._strip(len(self._standings) - 1)
        span, font = bins.size * bins.width, t.font(0.88)

        def x_of(energy: float) -> float:
            return last.left() + (energy - bins.low) / span * last.width()

        digits = max(3, math.ceil(math.log10(max(abs(bins.low) / span, 1))) + 3)
        decade = 10.0 ** math.floor(math.log10(span * px(28) / last.width()))
        for spacing in (factor * decade for factor in (1, 2, 5, 10, 20, 50, 100)):
            ticks = range(math.ceil(bins.low / spacing), math.floor((bins.low + span) / spacing) + 1)
            widths = (QFontMetricsF(font).horizontalAdvance(number(tick * spacing, digits)) for tick in ticks)
            if max(widths, default=0) + px(14) <= spacing / span * last.width():
                break
        for tick in ticks:
            x, text = x_of(tick * spacing), number(tick * spacing, digits)
            painter.setPen(t.pen(t.line))
            painter.drawLine(QPointF(x, last.bottom()), QPointF(x, last.bottom() + px(4)))
            if x + QFontMetricsF(font).horizontalAdvance(text) / 2 <= self.width():
                draw_text(painter, QPointF(x, last.bottom() + px(12)), text, t.muted, font)
        caption = QRectF(0, last.bottom(), last.left() - px(6), px(38))
        text = tr("Chance of the optimum\n(95% interval)") if self._fitting_lines() > 1 else tr("Chance of the optimum")
        draw_text(painter, caption, text, t.muted, t.font(0.8))
        title = tr("Best energy of a run") if self._model.by_best else tr("Final energy of a run")
        draw_text(painter, QPointF(last.center().x(), last.bottom() + px(28)), title, t.muted, t.font(0.92))
        for index, standing in enumerate(self._standings):
            if len(standing.runs):
                strip, x = self._strip(index), x_of(standing.optimum)
                painter.setPen(t.pen(t.best if standing.row.ground_energy is None else t.exact, 1.5, dashed=True))
                painter.drawLine(QPointF(x, strip.top()), QPointF(x, strip.bottom()))
