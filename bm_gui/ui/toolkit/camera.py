"""Pan and zoom: the map between a drawing's own coordinates and the screen."""

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QSizeF

from bm_gui.core.network import Floats

MOST_ZOOM = 300.0


class Camera:
    def __init__(self) -> None:
        self.scale, self.shift = np.ones(2), np.zeros(2)
        self.moved = False
        """Whether the user has panned or zoomed since the last fit."""
        self._zoom = 1.0

    def frame(self, low: ArrayLike, high: ArrayLike, size: QSizeF, margin: float, stretch: float = 1.0) -> None:
        """Fit a rectangle, making it up to `stretch` times wider or taller if that fills the view."""
        screen, extent = np.array([size.width(), size.height()]), np.subtract(high, low)
        scale = np.maximum(screen - 2 * margin, 10) / np.maximum(extent, extent.max() / 100 or 1.0)
        self.scale = np.minimum(scale, stretch * scale.min())
        self.shift = screen / 2 - self.scale * np.add(low, high) / 2
        self.moved, self._zoom = False, 1.0

    def follow(self, other: "Camera", factor: float) -> None:
        """Show what another camera shows, on a screen `factor` times as large."""
        self.scale, self.shift, self.moved = other.scale * factor, other.shift * factor, True

    def to_screen(self, points: ArrayLike) -> Floats:
        return np.multiply(points, self.scale) + self.shift

    def from_screen(self, point: QPointF) -> Floats:
        return (np.array([point.x(), point.y()]) - self.shift) / self.scale

    def pan(self, by: QPointF) -> None:
        self.shift, self.moved = self.shift + np.array([by.x(), by.y()]), True

    def zoom(self, factor: float, about: QPointF) -> None:
        factor = min(max(self._zoom * factor, 0.3), MOST_ZOOM) / self._zoom
        fixed = np.array([about.x(), about.y()])
        self.scale, self.shift = self.scale * factor, fixed + (self.shift - fixed) * factor
        self.moved, self._zoom = True, self._zoom * factor
