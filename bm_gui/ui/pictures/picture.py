"""What all pictures share. A picture is no widget, so that the window, a figure and a thumbnail can all draw it."""

from typing import Generic, NamedTuple, TypeVar

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from bm_gui.core.network import Floats, Indices, State
from bm_gui.problems.problem import Problem
from bm_gui.ui.live.frame import Frame
from bm_gui.ui.toolkit.camera import Camera
from bm_gui.ui.toolkit.legend import Entry
from bm_gui.ui.toolkit.painting import draw_text
from bm_gui.ui.toolkit.theme import FONT_PIXELS, theme

P = TypeVar("P", bound=Problem)

MOST_THICK_LINES = 120  # a pen wider than a hair paints many times more slowly


class Moment(NamedTuple):
    state: State
    energy: float
    temperature: float


class Summary(NamedTuple):
    text: str
    colour: str


class Picture(Generic[P]):
    """It may be made on any thread, so only its methods touch Qt and the theme."""

    ends_on_best = True
    """Whether the answer is the run's best state, and not the one that it came to rest in."""

    def __init__(self, problem: P) -> None:
        self.problem = problem

    @staticmethod
    def is_slow_to_make(problem: P) -> bool:
        return False

    def follow(self, frame: Frame) -> None:
        """Called with each frame shown, for a picture that remembers the run."""

    def draw(self, painter: QPainter, box: QRectF, moment: Moment) -> None:
        raise NotImplementedError

    def draw_thumbnail(self, painter: QPainter, box: QRectF, moment: Moment) -> None:
        self.draw(painter, box, moment)

    def summary(self, moment: Moment) -> Summary:
        """The state in a few words."""
        raise NotImplementedError

    def legend(self) -> list[Entry]:
        raise NotImplementedError


def figure(value: float) -> str:
    """A cut or a length, without the rounding noise of a long sum."""
    return f"{0.0 if abs(value) < 1e-13 else value:,.10g}".replace("-", "−")


def fitted(points: Floats, box: QRectF, margin: float, stretch: float = 1.0) -> Floats:
    camera = Camera()
    camera.frame(points.min(axis=0), points.max(axis=0), box.size(), margin, stretch)
    return camera.to_screen(points) + np.array([box.left(), box.top()])


def vertex_radius(box: QRectF, count: int, share: float) -> float:
    """So that `count` vertices fit in the box, each with a radius of `share` of the room between them."""
    return float(np.clip(share * np.sqrt(abs(box.width() * box.height()) / count), 1.5, theme().px(19)))


def evenly_chosen(count: int, most: int) -> Indices:
    return np.arange(min(count, most)) * count // max(min(count, most), 1)


def draw_lines(painter: QPainter, starts: Floats, ends: Floats, pen: QPen, hairlines: bool = False) -> None:
    if hairlines:
        pen = QPen(pen)
        pen.setWidth(0)
    painter.setPen(pen)
    painter.drawLines([QLineF(*line) for line in np.hstack([starts, ends]).tolist()])


def draw_dots(painter: QPainter, points: Floats, radius: float, colour: str | QColor) -> None:
    """Small squares, which cost a tenth of what discs do."""
    side = max(2, round(2 * radius))
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawRects([QRectF(x, y, side, side) for x, y in np.rint(points - side / 2).tolist()])
    painter.restore()


def draw_shapes(
    painter: QPainter, shape: QPainterPath, points: Floats, fill: str | QColor, pen: QPen | None = None
) -> None:
    """The shape, which is centred on the origin, at each point."""
    painter.setPen(pen or QPen(Qt.PenStyle.NoPen))
    painter.setBrush(QColor(fill))
    for x, y in points.tolist():
        painter.drawPath(shape.translated(x, y))


def draw_labels(painter: QPainter, points: Floats, texts: list[str], radius: float, colour: str, longest: int) -> None:
    """Text inside marks of this radius, at the size at which `longest` characters fit, if that can be read."""
    t = theme()
    pixels = 2.2 * radius / max(2, longest)
    if pixels >= 8:
        font = t.font(pixels / (FONT_PIXELS * t.scale), bold=True)
        for point, text in zip(points.tolist(), texts, strict=True):
            draw_text(painter, QPointF(*point), text, colour, font)


def disc(radius: float) -> QPainterPath:
    path = QPainterPath()
    path.addEllipse(QPointF(), radius, radius)
    return path


def centre_of(box: QRectF) -> Floats:
    return np.array([[box.center().x(), box.center().y()]])
