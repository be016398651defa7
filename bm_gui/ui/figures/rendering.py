"""A view as a figure on white: a PNG of any size, or true SVG."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from PySide6.QtCore import QBuffer, QCoreApplication, QEvent, QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPaintDevice, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QAbstractItemView, QAbstractScrollArea, QGraphicsView, QLabel, QTableView, QWidget

from bm_gui.ui.live.panel import Canvas
from bm_gui.ui.network.view import NetworkView
from bm_gui.ui.toolkit.legend import Legend
from bm_gui.ui.toolkit.plots import Curve, Plot
from bm_gui.ui.toolkit.style import palette, style_sheet
from bm_gui.ui.toolkit.theme import LIGHT, theme, using_theme

Build = Callable[[], QWidget]


def figure_size(view: QWidget) -> QSize:
    """The size of the part of a view that is a figure, without the controls around it."""
    return _bounds(view).size()


def as_image(view: QWidget, build: Build, size: QSize) -> QImage:
    """Text and lines grow with `size`, so the figure looks like the view."""
    image = QImage(size, QImage.Format.Format_RGB32)
    with _copy_on_white(view, build, size) as copy:
        _paint(copy, image, size)
    return image


def as_png(view: QWidget, build: Build, size: QSize) -> Callable[[], bytes]:
    """Paints at once, and returns the slow part, the compression, to be called on any thread."""
    image = as_image(view, build, size)

    def compress() -> bytes:
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        image.save(buffer, "PNG")  # type: ignore[call-overload]
        return bytes(buffer.data().data())

    return compress


def as_svg(view: QWidget, build: Build, size: QSize) -> bytes:
    buffer, svg = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    svg.setOutputDevice(buffer)
    svg.setSize(size)
    svg.setViewBox(QRect(QPoint(), size))
    svg.setTitle(view.window().windowTitle())
    svg.setDescription("")
    # At any other resolution pyqtgraph's axes are drawn to another scale than its curves.
    svg.setResolution(view.logicalDpiX())
    with _copy_on_white(view, build, size) as copy:
        _paint(copy, svg, size)
    return bytes(buffer.data().data())


@contextmanager
def _copy_on_white(view: QWidget, build: Build, size: QSize) -> Iterator[QWidget]:
    """The view built again off screen, in the light theme and with its figure at this size."""
    shown = figure_size(view)
    factor = min(size.width() / shown.width(), size.height() / shown.height())
    with using_theme(replace(LIGHT, scale=theme().scale * factor, weight=theme().weight)):
        copy = build()
        copy.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        copy.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        copy.setStyleSheet(style_sheet(theme()))
        white = palette(replace(theme(), window=theme().surface))
        for part in (copy, *copy.findChildren(QWidget)):  # under a style sheet, children do not inherit a palette
            part.setPalette(white)
        for area in copy.findChildren(QAbstractScrollArea):
            area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        copy.resize(view.size() * factor)
        copy.show()
        for _ in range(3):
            if copy.findChild(Plot):  # axes only learn how wide their labels are by being painted
                _paint(copy, QImage(1, 1, QImage.Format.Format_RGB32), size)
            copy.resize(copy.size() + size - figure_size(copy))
            for part in [copy, *copy.findChildren(QWidget)]:
                QCoreApplication.sendPostedEvents(part, QEvent.Type.LayoutRequest)
            for plot in copy.findChildren(Plot):
                plot.getPlotItem().layout.activate()
        for original, network in zip(view.findChildren(NetworkView), copy.findChildren(NetworkView), strict=False):
            if original.camera.moved:
                network.camera.follow(original.camera, factor)
                network.place()
        for shown_table, table in zip(view.findChildren(QTableView), copy.findChildren(QTableView), strict=False):
            table.verticalScrollBar().setValue(shown_table.verticalScrollBar().value())
            table.horizontalScrollBar().setValue(shown_table.horizontalScrollBar().value())
        try:
            yield copy
        finally:
            copy.hide()
            copy.deleteLater()


def _drawn_parts(view: QWidget) -> list[QWidget]:
    kinds = (Canvas, QGraphicsView, Legend)
    return [part for part in (view, *view.findChildren(QWidget)) if isinstance(part, kinds) and part.isVisibleTo(view)]


def _place(part: QWidget, view: QWidget) -> QRect:
    return QRect(part.mapTo(view, QPoint()), part.size())


def _bounds(view: QWidget) -> QRect:
    bounds = QRect()
    for part in (*_drawn_parts(view), *(table for table in view.findChildren(QTableView) if table.isVisibleTo(view))):
        bounds |= _place(part, view)
    explained = view.findChild(QLabel, "explanation")
    return view.rect() if bounds.isEmpty() or explained else bounds


def _paint(view: QWidget, device: QPaintDevice, size: QSize) -> None:
    bounds, drawn = _bounds(view), _drawn_parts(view)
    texts = [
        part
        for part in view.findChildren(QWidget)
        if isinstance(part, QLabel | QAbstractItemView)
        and part.isVisibleTo(view)
        and bounds.contains(_place(part, view))
    ]
    with QPainter(device) as painter:
        painter.fillRect(QRect(QPoint(), size), QColor(theme().surface))
        # A figure whose widgets cannot shrink as far as asked is scaled down to fit.
        shrink = min(1.0, size.width() / bounds.width(), size.height() / bounds.height())
        painter.scale(shrink, shrink)
        for part in [*texts, *drawn]:
            painter.save()
            painter.translate(_place(part, view).topLeft() - bounds.topLeft())
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(theme().font())
            if isinstance(part, Canvas):
                part.exporting = True
            if isinstance(part, Canvas | Legend):
                painter.setClipRect(part.rect())
                part.draw(painter)
            elif isinstance(part, QGraphicsView):
                _paint_scene(part, painter)
            else:
                part.render(painter, QPoint(), renderFlags=QWidget.RenderFlag.DrawChildren)
            painter.restore()


def _paint_scene(plot: QGraphicsView, painter: QPainter) -> None:
    scene = plot.scene()
    for item in scene.items():
        if hasattr(item, "setExportMode"):
            item.setExportMode(True, {"antialias": True, "painter": painter})
        if isinstance(item, Curve):
            item.setSegmentedLineMode("off")
            item.setVisible(item.isVisible() and item.getPath().length() > 0)
    scene.prepareForPaint()  # type: ignore[attr-defined]
    scene.render(painter, QRectF(plot.rect()), plot.mapToScene(plot.rect()).boundingRect())
