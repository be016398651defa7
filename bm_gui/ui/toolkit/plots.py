"""pyqtgraph in the theme's style."""

from typing import Any

import PySide6  # noqa: F401 (before pyqtgraph, which would otherwise pick PyQt6)

# isort: split

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from bm_gui.ui.toolkit.i18n import number
from bm_gui.ui.toolkit.theme import theme

LONG_RUN = 2000  # steps


def plot_pen(colour: str | QColor, width: float = 1.0, dashed: bool = False) -> QPen:
    pen = theme().pen(colour, width, dashed)
    pen.setCosmetic(True)
    # A fraction of a pixel would make lines uneven without antialiasing.
    pen.setWidth(round(pen.widthF() * theme().pixel_ratio))
    if not dashed:
        pen.setCapStyle(Qt.PenCapStyle.SquareCap)
    return pen


class Axis(pg.AxisItem):
    """Plain numbers with true minus signs and no hidden scale factor, and short labels for millions."""

    def __init__(self, side: str) -> None:
        super().__init__(side)
        self.enableAutoSIPrefix(False)
        self.setPen(plot_pen(theme().line))
        self.setTickFont(theme().font(0.88))
        self.setTickDensity(0.8 / theme().scale)
        self.setStyle(
            maxTickLevel=0, tickLength=theme().px(4), tickTextOffset=theme().px(3), hideOverlappingLabels=False
        )
        self.label.setFont(theme().font(0.92))
        self.name("")

    def name(self, text: str, colour: str | None = None) -> None:
        if text and text == self.labelText and not colour:
            return
        self.setTextPen(colour or theme().muted)
        self.setLabel(text, color=colour or theme().muted)
        if self.orientation == "bottom":
            self.setHeight(theme().px(36 if text else 20))

    def resizeEvent(self, event: object = None) -> None:
        super().resizeEvent(event)
        if self.label is not None and self.orientation != "bottom":
            # A label longer than its axis runs on downward, where there is room, and not off the top.
            self.label.setY(max(self.label.y(), self.label.boundingRect().width() - theme().px(8)))
            if self.orientation == "left":  # pyqtgraph's 5 pixels would leave large type touching the ticks
                self.label.setX(-theme().px(5))

    def generateDrawSpecs(self, painter: QPainter) -> Any:
        # pyqtgraph keeps a width that is up to ten pixels too much, so a figure would differ from its view.
        self.textWidth = 0
        return super().generateDrawSpecs(painter)

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        if self.logMode:
            return [number(10**value, 3) for value in values]
        for size, suffix in ((1e9, "G"), (1e6, "M")):
            if size / 10 <= spacing < 1e12 and max(map(abs, values), default=0) >= size:
                return [number(value / size, 6) + suffix if value else "0" for value in values]
        return [number(round(value / spacing) * spacing, 4 if spacing >= 1 else 10) for value in values]


class Curve(pg.PlotCurveItem):
    def boundingRect(self) -> QRectF:
        """The whole view. Measuring the data and the pen for every frame takes longer than drawing them."""
        view = self.getViewBox()
        return view.viewRect() if isinstance(view, pg.ViewBox) else QRectF()


class Plot(pg.PlotWidget):
    """A plot with labelled axes that the mouse does not move. Labels are rich text, so they take no users' text."""

    def __init__(self, x_label: str, y_label: str) -> None:
        axes = {side: Axis(side) for side in ("left", "bottom", "right")}
        super().__init__(background=theme().surface, axisItems=axes, enableMenu=False)
        axes["bottom"].name(x_label)
        axes["left"].name(y_label)
        self.hideAxis("right")
        self.hideButtons()
        self.setMouseEnabled(False, False)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAccessibleName(y_label)
        self.getPlotItem().setContentsMargins(*(theme().px(size) for size in (2, 10, 14, 2)))

    def curve(self, pen: QPen, smooth: bool = True, view: Any = None, **options: Any) -> pg.PlotCurveItem:
        """Add an empty curve. One that is not `smooth` is drawn many times faster."""
        curve = Curve(pen=pen, antialias=smooth, **options)
        curve.setSegmentedLineMode("off" if smooth else "on")
        (view or self).addItem(curve)
        return curve

    def line(self, pen: QPen, angle: int) -> pg.InfiniteLine:
        line = pg.InfiniteLine(angle=angle, pen=pen)
        self.addItem(line, ignoreBounds=True)
        return line
