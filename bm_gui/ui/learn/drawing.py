"""What the Learn panel's drawings share: cells, tiles and rows of states."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Slot
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QMouseEvent, QPainter

from bm_gui.core.network import Floats, Indices, Network, State
from bm_gui.learning.images import image_shape
from bm_gui.learning.task import pattern_neurons
from bm_gui.ui.learn.model import Learning
from bm_gui.ui.learn.studies import Studies
from bm_gui.ui.live.frame import Frame
from bm_gui.ui.live.panel import Canvas
from bm_gui.ui.live.session import Session
from bm_gui.ui.toolkit.i18n import tr
from bm_gui.ui.toolkit.marks import draw_lock
from bm_gui.ui.toolkit.painting import draw_text
from bm_gui.ui.toolkit.theme import theme
from bm_gui.ui.toolkit.widgets import described

MOST_CELLS = 1024  # that are drawn one by one
MOST_PIXELS = 4096
FREE = -1


def shape_of(network: Network) -> tuple[int, int] | None:
    """The rows and columns of its images, if they are small enough to draw."""
    return image_shape(network) if len(pattern_neurons(network)) <= MOST_PIXELS else None


class Drawing(Canvas):
    """A canvas that follows training, and not the run."""

    def __init__(self, session: Session, name: str, text: str, tip: str = "") -> None:
        super().__init__(session)
        self.learning, self.studies = session.part(Learning), session.part(Studies)
        self.studies.changed.connect(self._redraw)
        described(self, name, text, tip)
        self.setMinimumSize(theme().px(100), theme().px(80))

    @property
    def area(self) -> QRectF:
        margin = theme().px(4)
        return QRectF(self.rect()).adjusted(margin, margin, -margin, -margin)

    def show_frame(self, frame: Frame) -> None:
        pass

    def say(self, painter: QPainter, text: str) -> None:
        draw_text(painter, self.area, text, theme().muted)

    @Slot()
    def _redraw(self) -> None:
        self.update()


def titled(painter: QPainter, box: QRectF, text: str, colour: str | None = None) -> QRectF:
    """Write a heading, and return the room below it."""
    t, flags = theme(), Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop
    font = t.font(0.95, bold=colour is not None)
    height = QFontMetricsF(font).boundingRect(box, flags | Qt.TextFlag.TextWordWrap, text).height()
    draw_text(painter, box, text, colour or t.muted, font, flags)
    return box.adjusted(0, height + t.px(6), 0, 0)


def side_by_side(box: QRectF, count: int) -> list[QRectF]:
    gap = theme().px(14)
    width = (box.width() - gap * (count - 1)) / count
    return [QRectF(box.left() + index * (width + gap), box.top(), width, box.height()) for index in range(count)]


def squares(box: QRectF, count: int, largest: float, gap: float, caption: float = 0) -> list[QRectF]:
    """The largest squares that fit, in centred rows, each with room for a caption below."""

    def side_with(columns: int) -> float:
        return min((box.width() + gap) / columns - gap, (box.height() + gap) / -(-count // columns) - gap - caption)

    columns = max(range(count, 0, -1), key=lambda columns: min(largest, side_with(columns)))
    rows, side = math.ceil(count / columns), max(2.0, min(largest, side_with(columns)))
    columns = math.ceil(count / rows)
    across, down = side + gap, side + gap + caption
    left, top = box.center().x() - (columns * across - gap) / 2, box.center().y() - (rows * down - gap) / 2
    return [QRectF(left + n % columns * across, top + n // columns * down, side, side) for n in range(count)]


def shades(values: Floats, positive: str, negative: str | None = None) -> QImage:
    """One pixel for each value from −1 to 1. NaN is left blank."""
    t = theme()
    zero, up, down, blank = (
        np.array(QColor(colour).getRgb()) for colour in (t.raised, positive, negative or positive, t.surface)
    )
    values = values[..., np.newaxis]
    pixels = np.where(np.isnan(values), blank, zero + np.abs(values) * (np.where(values < 0, down, up) - zero))
    data, (rows, columns) = pixels.round().astype(np.uint8).tobytes(), values.shape[:2]
    return QImage(data, columns, rows, 4 * columns, QImage.Format.Format_RGBA8888).copy()


def draw_grid(painter: QPainter, box: QRectF, image: QImage) -> None:
    """An image with sharp pixels. Few enough are drawn as cells, which stay sharp in a vector figure too."""
    t, width, height = theme(), box.width() / image.width(), box.height() / image.height()
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    if min(width, height) < t.px(8) or image.width() * image.height() > MOST_CELLS:
        painter.drawImage(box, image)
    else:
        for row, column in np.ndindex(image.height(), image.width()):
            cell = QRectF(box.left() + column * width, box.top() + row * height, width - 1, height - 1)
            painter.fillRect(cell, image.pixelColor(column, row))
    painter.restore()


def picture(pattern: State, shape: tuple[int, int]) -> QImage:
    return shades(pattern[: shape[0] * shape[1]].reshape(shape).astype(float), theme().on)


def draw_tiles(painter: QPainter, box: QRectF, images: list[QImage], names: list[str] | None = None) -> None:
    t = theme()
    caption = t.px(16) if names and len(names) <= 24 else 0
    gap = max(t.px(4), math.sqrt(max(box.width() * box.height(), 0) / len(images)) / 7)
    for index, place in enumerate(squares(box, len(images), t.px(200), gap, caption)):
        draw_grid(painter, place, images[index])
        if names and caption:
            below = QPointF(place.center().x(), place.bottom() + caption / 2)
            draw_text(painter, below, elided(names[index], place.width()), t.muted, t.font(0.85))


def elided(text: str, width: float) -> str:
    return QFontMetricsF(theme().font(0.85)).elidedText(text, Qt.TextElideMode.ElideRight, width)


def draw_states(
    painter: QPainter, box: QRectF, network: Network, states: State, neurons: Indices, locked: Indices
) -> list[QRectF]:
    """States as rows, under the neurons' names, with the hidden ones set apart. Returns the rows that had room."""
    t, head = theme(), theme().px(32 if len(locked) else 18)
    hidden = ~np.isin(neurons, pattern_neurons(network))
    gap = t.px(10) * bool(hidden.any())
    width = min(t.px(44), (box.width() - gap) / len(neurons))
    states = states[: max(1, int((box.height() - head) / min(max(width, t.px(6)), t.px(16))))]
    height = min(width if width > t.px(6) else t.px(6), (box.height() - head) / len(states))
    left = box.center().x() - (width * len(neurons) + gap) / 2
    top = box.center().y() - (height * len(states) - head) / 2
    rows = [QRectF(left, top + row * height, width * len(neurons) + gap, height) for row in range(len(states))]
    for part, colour in ((np.flatnonzero(~hidden), t.on), (np.flatnonzero(hidden), t.exact)):
        if not len(part):
            continue
        block = QRectF(left, top, width * len(part), height * len(states))
        draw_grid(painter, block, shades(states[:, part].astype(float), colour))
        for place, column in enumerate(part.tolist() if width >= t.px(11) else ()):
            x, name = left + (place + 0.5) * width, network.name(neurons[column])
            if width >= t.px(15):
                draw_text(painter, QPointF(x, top - t.px(9)), elided(name, width + t.px(2)), t.muted, t.font(0.85))
            if neurons[column] in locked:
                draw_lock(painter, QPointF(x, top - t.px(25 if width >= t.px(15) else 9)), t.px(5.5))
            for row, value in enumerate(states[:, column].tolist() if min(width, height) >= t.px(15) else ()):
                centre = QPointF(x, top + (row + 0.5) * height)
                draw_text(painter, centre, str(value), t.surface if value else t.muted, t.font(0.9))
        left += block.width() + gap
    return rows


class Pad(Drawing):
    """One pattern, as an image where it is one. The mouse paints with the value that follows the first cell's."""

    following: dict[int, int]

    def __init__(self, session: Session, name: str, text: str, tip: str) -> None:
        super().__init__(session, name, text, tip)
        self._stroke: Indices | None = None
        self._ink = 0

    def values(self) -> Indices:
        raise NotImplementedError

    def painted(self, values: Indices) -> None:
        """Called at the end of a stroke."""

    def cells(self) -> list[QRectF]:
        t, network, box = theme(), self.session.problem.network, self.area
        count, shape = len(pattern_neurons(network)), shape_of(network)
        if not 0 < count <= MOST_PIXELS:
            return []
        if shape is None:
            return squares(box, count, t.px(72), t.px(4 if count <= 64 else 1), t.px(16) * (count <= 32))
        pixels, below = shape[0] * shape[1], t.px(26) * (count > shape[0] * shape[1])
        side = min(box.width(), box.height() - below, t.px(320)) // shape[0]
        left, top = box.center().x() - side * shape[1] / 2, box.center().y() - (side * shape[0] + below) / 2
        inner = side - (side > 3)
        cells = [QRectF(left + x * side, top + y * side, inner, inner) for y, x in np.ndindex(shape)]
        strip = QRectF(box.left(), top + side * shape[0] + t.px(4), box.width(), t.px(22))
        return cells + (squares(strip, count - pixels, t.px(22), 1) if below else [])

    def draw(self, painter: QPainter) -> None:
        t, network, cells = theme(), self.session.problem.network, self.cells()
        values = self.values() if self._stroke is None else self._stroke
        named = len(cells) <= 32 and shape_of(network) is None
        if len(values) > len(cells):
            self.say(painter, tr("There are too many neurons to draw here."))
        colours = {0: QColor(t.raised), 1: QColor(t.on), FREE: t.tint(t.active, 0.25)}
        for cell, value, neuron in zip(cells, values, pattern_neurons(network), strict=False):
            painter.fillRect(cell, colours[value])
            if cell.width() >= t.px(15) and (named or value == FREE):
                text, font = "?" if value == FREE else str(value), t.font(min(1.4, cell.width() / t.px(22)))
                draw_text(painter, cell.center(), text, t.surface if value == 1 else t.text, font)
            if named:
                below = QPointF(cell.center().x(), cell.bottom() + t.px(9))
                draw_text(painter, below, elided(network.name(neuron), cell.width() + t.px(4)), t.muted, t.font(0.85))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.following and (cell := self._at(event)) is not None:
            self._stroke = self.values().copy()
            self._ink = self.following[int(self._stroke[cell])]
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._stroke is not None and (cell := self._at(event)) is not None:
            self._stroke[cell] = self._ink
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        stroke, self._stroke = self._stroke, None
        if stroke is not None:
            self.painted(stroke)

    def show_problem(self) -> None:
        self._stroke = None
        self.update()

    def _at(self, event: QMouseEvent) -> int | None:
        return next((index for index, cell in enumerate(self.cells()) if cell.contains(event.position())), None)
