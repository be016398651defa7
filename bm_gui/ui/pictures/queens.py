"""N queens: the board, with a line through the queens that attack each other."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPolygonF

from bm_gui.core.network import Floats
from bm_gui.problems.queens import Queens
from bm_gui.ui.pictures.picture import (
    MOST_THICK_LINES,
    Moment,
    Picture,
    Summary,
    centre_of,
    draw_dots,
    draw_lines,
    draw_shapes,
)
from bm_gui.ui.toolkit.i18n import tr
from bm_gui.ui.toolkit.legend import Entry, line_mark
from bm_gui.ui.toolkit.theme import theme

MOST_CROWNS = 100
SMALLEST_CROWN = 9  # pixels a square
CROWN = ((-0.24, 0.17), (-0.34, -0.2), (-0.13, -0.01), (0, -0.29), (0.13, -0.01), (0.34, -0.2), (0.24, 0.17))


class QueensPicture(Picture[Queens]):
    def draw(self, painter: QPainter, box: QRectF, moment: Moment) -> None:
        t, size = theme(), self.problem.recipe.size
        side = max(1.0, (min(box.width(), box.height()) - 2) / size)
        side = side if side < 8 else int(side)
        corner = np.rint(centre_of(box) - side * size / 2)
        self._draw_board(painter, QRectF(corner[0, 0], corner[0, 1], side * size, side * size))
        squares = np.flatnonzero(moment.state)
        points = corner + side * (np.column_stack(np.divmod(squares, size)[::-1]) + 0.5)
        attacked, first, last = np.zeros(len(squares), bool), [], []
        for lines in self.problem.lines(moment.state):
            _, starts, line_of, counts = np.unique(lines, return_index=True, return_inverse=True, return_counts=True)
            ends = len(lines) - 1 - np.unique(lines[::-1], return_index=True)[1]
            attacked |= counts[line_of] > 1
            first += starts[counts > 1].tolist()
            last += ends[counts > 1].tolist()
        pen = t.pen(t.error, min(3.0, max(1.0, side / t.px(13))))
        draw_lines(painter, points[first], points[last], pen, hairlines=len(first) > MOST_THICK_LINES / 2)
        for under_attack in (False, True):
            chosen = points[attacked == under_attack]
            if len(points) > MOST_CROWNS or side < SMALLEST_CROWN:
                draw_dots(painter, chosen, 0.36 * side, t.error if under_attack else t.on)
            else:
                _draw_crowns(painter, chosen, side, under_attack)

    def summary(self, moment: Moment) -> Summary:
        t, queens, size = theme(), int(np.count_nonzero(moment.state)), self.problem.recipe.size
        attacks = self.problem.attacks(moment.state)
        if queens == size and not attacks:
            return Summary(tr("Solved"), t.best)
        return Summary(tr("Queens {queens:,}, attacks {attacks:,}", queens=queens, attacks=attacks), t.error)

    def legend(self) -> list[Entry]:
        return [
            (lambda painter, box: _draw_crowns(painter, centre_of(box), box.width(), False), tr("safe")),
            (lambda painter, box: _draw_crowns(painter, centre_of(box), box.width(), True), tr("attacked")),
            (line_mark(theme().pen(theme().error, 2.5)), tr("line of attack")),
        ]

    def _draw_board(self, painter: QPainter, board: QRectF) -> None:
        t, size = theme(), self.problem.recipe.size
        side, dark = board.width() / size, QPainterPath()
        # Where stripes down and stripes across overlap they cancel, which leaves a chequerboard.
        for stripe in range(1, size, 2):
            dark.addRect(board.left() + stripe * side, board.top(), side, board.height())
            dark.addRect(board.left(), board.top() + stripe * side, board.width(), side)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.fillPath(dark, t.tint(t.muted, 0.2))
        painter.setPen(QColor(t.line))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(board)
        painter.restore()


def _draw_crowns(painter: QPainter, points: Floats, side: float, attacked: bool) -> None:
    t, crown = theme(), QPainterPath()
    crown.addPolygon(QPolygonF([QPointF(*corner) * side for corner in CROWN]))
    crown.closeSubpath()
    crown.addRect(-0.24 * side, 0.24 * side, 0.48 * side, 0.08 * side)
    pen = t.pen(t.error if attacked else t.on)
    pen.setWidthF(max(1.0, side / 20))
    draw_shapes(painter, crown, points, t.surface if attacked else t.on, pen)
