"""A lattice, or a network too large for a graph, as an image with one pixel a neuron."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from bm_gui.core.network import Network, State
from bm_gui.core.update import Update
from bm_gui.ui.toolkit.camera import Camera
from bm_gui.ui.toolkit.marks import draw_halo, draw_lock
from bm_gui.ui.toolkit.theme import theme

ABSENT = 2  # the pixels that fill up the last row
MOST_LOCKS = 500


def state_image(pixels: State, on: str | None = None) -> QImage:
    """Rows of 0 and 1 in the colours of off and on."""
    t, pixels = theme(), np.ascontiguousarray(pixels, np.uint8)
    image = QImage(pixels.data, pixels.shape[1], pixels.shape[0], pixels.shape[1], QImage.Format.Format_Indexed8)
    image.setColorTable([QColor(colour).rgb() for colour in (t.window, on or t.on, t.surface)])
    return image.copy()  # the array may not outlive it


class Image:
    """The same interface as `Graph`."""

    def __init__(self, network: Network, shape: tuple[int, int]) -> None:
        self.network, self.shape = network, shape
        self._box, self.radius = QRectF(), 1.0

    def fit(self, camera: Camera, size: QSizeF) -> None:
        camera.frame((0, 0), self.shape[::-1], size, margin=theme().px(8))

    def place(self, camera: Camera, size: QSizeF) -> None:
        self._box = QRectF(*(QPointF(*corner) for corner in camera.to_screen([(0, 0), self.shape[::-1]])))
        self.radius = float(camera.scale[0] / 2)

    def neuron_at(self, point: QPointF) -> int | None:
        cell = (point - self._box.topLeft()) / (2 * self.radius)
        row, column = int(cell.y() // 1), int(cell.x() // 1)
        neuron = row * self.shape[1] + column
        return neuron if 0 <= column < self.shape[1] and 0 <= neuron < self.network.size else None

    def link_at(self, point: QPointF) -> None:
        return None

    def centre(self, neuron: int) -> QPointF:
        row, column = divmod(neuron, self.shape[1])
        return self._box.topLeft() + QPointF(2 * column + 1, 2 * row + 1) * self.radius

    def draw(
        self, painter: QPainter, state: State, clamp: dict[int, int], update: Update | None, lit: bool, cached: bool
    ) -> None:
        pixels = np.full(self.shape, ABSENT, np.uint8)
        pixels.ravel()[: state.size] = state
        if not cached:
            # A viewer of the figure would blur large pixels.
            repeats = max(1, 1000 // max(self.shape))
            pixels = pixels.repeat(repeats, axis=0).repeat(repeats, axis=1)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.drawImage(self._box, state_image(pixels))
        painter.setPen(theme().pen(theme().line))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(self._box)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for neuron in list(clamp)[:MOST_LOCKS]:
            draw_lock(painter, self.centre(neuron), max(0.7 * self.radius, 3.0))
        if update is not None:
            draw_halo(painter, self.centre(update.neuron), max(0.8 * self.radius, 2.0), "hidden")
