"""Legends: rows of small marks with their meanings."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from bm_gui.ui.toolkit.painting import LEFT, draw_text
from bm_gui.ui.toolkit.theme import theme

Mark = Callable[[QPainter, QRectF], None]
Entry = tuple[Mark | None, str]


def line_mark(pen: QPen) -> Mark:
    def draw(painter: QPainter, box: QRectF) -> None:
        painter.setPen(pen)
        painter.drawLine(QPointF(box.left(), box.center().y()), QPointF(box.right(), box.center().y()))

    return draw


def block_mark(colour: str | QColor) -> Mark:
    return lambda painter, box: painter.fillRect(box.adjusted(box.width() / 5, 0, -box.width() / 5, 0), QColor(colour))


class Legend(QWidget):
    """Centred, and wrapped where it is too wide."""

    def __init__(self) -> None:
        super().__init__()
        self._entries: list[Entry] = []
        self._widths: dict[str, float] = {}
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setSizePolicy(policy)

    def show_entries(self, entries: list[Entry]) -> None:
        if [text for _, text in entries] != [text for _, text in self._entries]:
            metrics, px = QFontMetricsF(theme().font(0.9)), theme().px
            self._entries = entries
            self._widths = {text: metrics.horizontalAdvance(text) + px(36 if mark else 12) for mark, text in entries}
            self.setAccessibleName(", ".join(text for _, text in entries))
            self.updateGeometry()
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(0, len(self._rows()) * theme().px(20))

    def resizeEvent(self, event: object) -> None:
        self.updateGeometry()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.draw(painter)

    def draw(self, painter: QPainter) -> None:
        t, px = theme(), theme().px
        for index, entries in enumerate(self._rows()):
            x, y = (self.width() - sum(map(self._width, entries)) + px(12)) / 2, (index + 0.5) * px(20)
            for mark, text in entries:
                if mark:
                    mark(painter, QRectF(x, y - px(6), px(20), 2 * px(6)))
                draw_text(painter, QPointF(x + px(24) * bool(mark), y), text, t.muted, t.font(0.9), LEFT)
                x += self._width((mark, text))

    def _width(self, entry: Entry) -> float:
        return self._widths[entry[1]]

    def _rows(self) -> list[list[Entry]]:
        rows: list[list[Entry]] = [[]]
        for entry in self._entries:
            if rows[-1] and sum(map(self._width, [*rows[-1], entry])) > self.width():
                rows.append([])
            rows[-1].append(entry)
        # Even out the last two rows, so that no entry is left alone.
        while len(rows) > 1 and sum(map(self._width, rows[-2][:-1])) >= sum(map(self._width, rows[-2][-1:] + rows[-1])):
            rows[-1].insert(0, rows[-2].pop())
        return rows
