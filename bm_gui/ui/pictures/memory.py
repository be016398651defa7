"""Associative memory: the image being drawn on, the present state, and the stored patterns with their overlaps."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter

from bm_gui.core.network import State
from bm_gui.problems.memory import Memory
from bm_gui.ui.network.image import state_image
from bm_gui.ui.pictures.picture import Moment, Picture, Summary
from bm_gui.ui.toolkit.i18n import tr
from bm_gui.ui.toolkit.legend import Entry, block_mark
from bm_gui.ui.toolkit.painting import draw_text
from bm_gui.ui.toolkit.theme import theme

LABEL_ROOM, NARROWEST_SEAT, LOWEST_SEAT = 28, 53, 54
MOST_SMALL_RUNS = 100  # a shelf of noisy images would take a tenth of a second as rectangles
CUE = 0
"""Images are numbered as the user sees them: the cue, then the patterns from 1."""


class Places(NamedTuple):
    easel: QRectF
    """The large image that the user draws on."""
    shelf: dict[int, QRectF]
    """The small ones, by number."""


class MemoryPicture(Picture[Memory]):
    ends_on_best = False

    def __init__(self, problem: Memory) -> None:
        super().__init__(problem)
        assert problem.grid is not None
        self.rows, self.columns = problem.grid
        self.images: State = np.vstack([problem.cue, problem.stored])
        """What the user has drawn, which may be ahead of the network."""
        self.chosen = CUE
        self.places = Places(QRectF(), {})
        """Where the images were last drawn."""

    def forget_draft(self) -> None:
        self.images = np.vstack([self.problem.cue, self.problem.stored])
        self.chosen = min(self.chosen, len(self.images) - 1)

    def draw(self, painter: QPainter, box: QRectF, moment: Moment) -> None:
        t = theme()
        if box.width() > 2.2 * box.height():
            upper, rest = box.adjusted(0, 0, -0.34 * box.width(), 0), box.adjusted(0.69 * box.width(), 0, 0, 0)
        else:
            height = min(max(0.34 * box.height(), t.px(54)), t.px(130))
            upper, rest = box.adjusted(0, 0, 0, -height - t.px(5)), box.adjusted(0, box.height() - height, 0, 0)
        easel, present = self._pair(upper.adjusted(0, t.px(17), 0, 0))
        title = tr("Pattern {number}", number=self.chosen) if self.chosen else tr("Cue")
        for where, text, pixels, colour in (
            (easel, title, self.images[self.chosen], t.energy),
            (present, tr("State"), moment.state, t.on),
        ):
            draw_text(painter, QPointF(where.center().x(), where.top() - t.px(10)), text, t.muted, t.font(0.95))
            self._draw_image(painter, where, pixels, colour, ruled=where is easel)
        shelf = self._draw_shelf(painter, rest, moment.state)
        self.places = Places(easel, shelf)

    def draw_thumbnail(self, painter: QPainter, box: QRectF, moment: Moment) -> None:
        cue, present = self._pair(box)
        self._draw_image(painter, cue, self.problem.cue, theme().energy)
        self._draw_image(painter, present, moment.state, theme().on)

    def pixel_at(self, easel: QRectF, point: QPointF) -> int | None:
        if not easel.contains(point):
            return None
        cell = (point - easel.topLeft()) * (self.columns / easel.width())
        return min(int(cell.y()), self.rows - 1) * self.columns + min(int(cell.x()), self.columns - 1)

    def summary(self, moment: Moment) -> Summary:
        overlaps = self.problem.overlaps(moment.state)
        if overlaps.max() == 1:
            return Summary(tr("Recalled pattern {number}", number=int(overlaps.argmax()) + 1), theme().best)
        if overlaps.min() == -1:
            return Summary(tr("Negative of pattern {number}", number=int(overlaps.argmin()) + 1), theme().text)
        return Summary(tr("Nearest to pattern {number}", number=int(abs(overlaps).argmax()) + 1), theme().text)

    def legend(self) -> list[Entry]:
        return [(block_mark(theme().best), tr("overlap, −1 to 1")), (None, tr("Draw on the left image"))]

    def _pair(self, box: QRectF) -> tuple[QRectF, QRectF]:
        gap = theme().px(20)
        cell = max(0.1, min((box.width() - gap) / 2 / self.columns, box.height() / self.rows))
        cell = cell if cell < 4 else int(cell)
        left = QRectF(0, 0, cell * self.columns, cell * self.rows)
        left.moveTo(round(box.center().x() - gap / 2 - left.width()), round(box.center().y() - left.height() / 2))
        return left, left.translated(left.width() + gap, 0)

    def _draw_shelf(self, painter: QPainter, box: QRectF, state: State) -> dict[int, QRectF]:
        t, shelf = theme(), {}
        overlaps = replace(self.problem, stored=self.images[1:]).overlaps(state)
        seats, shown = _seats(box, len(self.images)), list(range(len(self.images)))
        if len(seats) < len(shown):
            # Show the page with the pattern that is chosen, or else with the nearest.
            room = len(seats) - 2
            first = (self.chosen - 1 if self.chosen else int(abs(overlaps).argmax())) // room * room
            shown = [CUE, *shown[first + 1 : first + 1 + room]]
            more = tr("{count} more", count=len(self.images) - len(shown))
            draw_text(painter, seats[len(shown)], more, t.muted, t.font(0.85))
        for image, seat in zip(shown, seats, strict=False):
            side, middle = min(seat.width() - t.px(12), seat.height() - t.px(LABEL_ROOM)), seat.center().x()
            top = seat.center().y() - (side + t.px(LABEL_ROOM)) / 2 + t.px(3)
            where = shelf[image] = QRectF(
                QPointF(), QSizeF(self.columns, self.rows) * side / max(self.rows, self.columns)
            )
            where.moveCenter(QPointF(middle, top + side / 2))
            self._draw_image(painter, where, self.images[image], t.energy)
            if image == self.chosen:
                painter.setPen(t.pen(t.accent, 2))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRoundedRect(where.adjusted(-t.px(2), -t.px(2), t.px(2), t.px(2)), t.px(3), t.px(3))
            bar = QRectF(middle - side / 2 - t.px(3), top + side + t.px(5), side + 2 * t.px(3), t.px(5))
            if image == CUE:
                draw_text(painter, QPointF(middle, bar.bottom() + t.px(8)), tr("Cue"), t.muted, t.font(0.85))
            else:
                _draw_overlap(painter, bar, image, overlaps[image - 1])
        return shelf

    def _draw_image(self, painter: QPainter, box: QRectF, pixels: State, colour: str, ruled: bool = False) -> None:
        t, cell, left, top = theme(), box.width() / self.columns, box.left(), box.top()
        # One rectangle for each run of pixels along a row.
        rows, edges = np.nonzero(np.diff(pixels.reshape(self.rows, -1), prepend=0, append=0))
        runs = np.column_stack([edges[::2], rows[::2], edges[1::2] - edges[::2], np.ones(len(rows) // 2)])
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.fillRect(box, QColor(t.window))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colour))
        if len(runs) > MOST_SMALL_RUNS and cell < 4:
            painter.drawImage(box, state_image(pixels.reshape(self.rows, -1), colour))
        else:
            painter.drawRects([QRectF(*run) for run in (runs * cell + (left, top, 0, 0)).tolist()])
        painter.setPen(QColor(t.line))
        if ruled and cell >= 6:
            painter.drawLines(
                [QLineF(x, top, x, box.bottom()) for x in left + cell * np.arange(self.columns)]
                + [QLineF(left, y, box.right(), y) for y in top + cell * np.arange(self.rows)]
            )
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(box)
        painter.restore()


def _seats(box: QRectF, wanted: int) -> list[QRectF]:
    """A grid of as many places as are wanted, as large as can be. Fewer, but at least three, if they do not fit."""
    px = theme().px
    most_columns, most_rows = max(3, int(box.width() / px(NARROWEST_SEAT))), max(1, int(box.height() / px(LOWEST_SEAT)))
    count = min(wanted, most_columns * most_rows)
    columns, rows = max(
        ((columns, -(-count // columns)) for columns in range(-(-count // most_rows), min(count, most_columns) + 1)),
        key=lambda grid: min(box.width() / grid[0] - px(12), box.height() / grid[1] - px(LABEL_ROOM)),
    )
    size = QSizeF(min(box.width() / columns, 1.1 * box.height() / rows), box.height() / rows)
    corner = QPointF(box.center().x() - columns * size.width() / 2, box.top())
    return [
        QRectF(corner + QPointF(seat % columns * size.width(), seat // columns * size.height()), size)
        for seat in range(count)
    ]


def _draw_overlap(painter: QPainter, bar: QRectF, pattern: int, overlap: float) -> None:
    t, middle = theme(), bar.center().x()
    painter.fillRect(bar, QColor(t.raised))
    painter.fillRect(QRectF(middle, bar.top(), overlap * bar.width() / 2, bar.height()).normalized(), QColor(t.best))
    painter.fillRect(QRectF(middle - 0.5, bar.top() - 1, 1, bar.height() + 2), QColor(t.muted))
    text = f"{pattern}: {overlap:+z.2f}".replace("-", "−")
    draw_text(painter, QPointF(middle, bar.bottom() + t.px(8)), text, t.text, t.font(0.85, bold=bool(overlap == 1)))
