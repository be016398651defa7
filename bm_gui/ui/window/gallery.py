"""The gallery of examples. It opens at once, and its thumbnails follow one by one."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, QRectF, QSize, Qt, Signal, Slot
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPixmap
from PySide6.QtWidgets import (
    QDialog,
    QFrame,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from bm_gui.files.examples import example_files, examples
from bm_gui.files.load import load
from bm_gui.ui.document.model import Document
from bm_gui.ui.live.session import Session
from bm_gui.ui.pictures.thumbnail import Thumbnail
from bm_gui.ui.toolkit.i18n import tr, translated
from bm_gui.ui.toolkit.items import Index, Role
from bm_gui.ui.toolkit.painting import draw_text
from bm_gui.ui.toolkit.tasks import Task
from bm_gui.ui.toolkit.theme import theme, using_theme
from bm_gui.ui.toolkit.widgets import button, column, described, label, plain_tip, row

NAME, DESCRIPTION = Role.UserRole, Role.AccessibleDescriptionRole
CARD_WIDTH, THUMBNAIL_HEIGHT, PADDING, GAP = 232, 104, 9, 4
MOST_COLUMNS = 5
THUMBNAIL_SCALE = 0.62


class Thumbnails(QObject):
    """Made in the background, once."""

    added = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.made: dict[str, Thumbnail] = {}
        self._task = Task(self)
        self._make_next()

    def _make_next(self) -> None:
        if name := next((name for name in example_files() if name not in self.made), None):
            self._task.start(lambda _: Thumbnail(load(name)), partial(self._add, name))

    def _add(self, name: str, thumbnail: Thumbnail) -> None:
        self.made[name] = thumbnail
        self.added.emit(name)
        self._make_next()


class Cards(QStyledItemDelegate):
    def __init__(self, parent: QListWidget, thumbnails: Thumbnails, descriptions: list[str]) -> None:
        super().__init__(parent)
        self._thumbnails = thumbnails
        self._pixmaps: dict[tuple[str, float], QPixmap] = {}
        px, metrics = theme().px, QFontMetrics(theme().font(0.92))
        self._inner = px(CARD_WIDTH) - 2 * px(GAP + PADDING)
        text = max(
            metrics.boundingRect(0, 0, self._inner, 0, Qt.TextFlag.TextWordWrap, description).height()
            for description in descriptions
        )
        self.size = QSize(px(CARD_WIDTH), px(THUMBNAIL_HEIGHT + 26) + 2 * px(GAP + PADDING) + text)

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self.size

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        t, chosen = theme(), bool(option.state & QStyle.StateFlag.State_Selected)
        gap, inset = t.px(GAP) + 0.5, t.px(GAP + PADDING)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        pointed = option.state & QStyle.StateFlag.State_MouseOver
        painter.setPen(t.pen(t.accent if chosen or pointed else t.line, 2.5 if chosen else 1))
        painter.setBrush(QColor(t.surface))
        painter.drawRoundedRect(QRectF(option.rect).adjusted(gap, gap, -gap, -gap), t.px(8), t.px(8))
        inner = QRectF(option.rect).adjusted(inset, inset, -inset, -inset)
        if index.data(NAME) in self._thumbnails.made:
            painter.drawPixmap(inner.topLeft(), self._pixmap(index.data(NAME), painter.device().devicePixelRatioF()))
        inner.setTop(inner.top() + t.px(THUMBNAIL_HEIGHT + 6))
        font, top_left = t.font(bold=True), Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop
        title = QFontMetrics(font).elidedText(index.data(), Qt.TextElideMode.ElideRight, self._inner)
        draw_text(painter, inner, title, t.accent if chosen else t.text, font, top_left)
        draw_text(painter, inner.adjusted(0, t.px(20), 0, 0), index.data(DESCRIPTION), t.muted, t.font(0.92), top_left)
        painter.restore()

    def _pixmap(self, name: str, ratio: float) -> QPixmap:
        if (name, ratio) not in self._pixmaps:
            t = theme()
            box = QRectF(0, 0, self._inner, t.px(THUMBNAIL_HEIGHT))
            pixmap = self._pixmaps[name, ratio] = QPixmap((box.size() * ratio).toSize())
            pixmap.setDevicePixelRatio(ratio)
            pixmap.fill(QColor(t.surface))
            with QPainter(pixmap) as painter, using_theme(replace(t, scale=THUMBNAIL_SCALE * t.scale)):
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                self._thumbnails.made[name].draw(painter, box)
        return self._pixmaps[name, ratio]


class Gallery(QDialog):
    """A click, or Enter, opens an example. The arrows, and typing the start of a title, move between them."""

    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._session, t = session, theme()
        self.setObjectName("gallery")
        self.setWindowTitle(tr("Examples"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._list = listing = described(QListWidget(), "gallery_list", tr("Examples"))
        shown = examples()
        for example in shown:
            item = QListWidgetItem(translated(example.title), listing)
            item.setData(NAME, example.name)
            item.setData(DESCRIPTION, translated(example.description))
            item.setToolTip(plain_tip(tr("Open {title}", title=item.text())))
        titles = [example.title for example in shown]
        listing.setCurrentRow(titles.index(session.problem.title) if session.problem.title in titles else 0)
        thumbnails = session.part(Thumbnails)
        thumbnails.added.connect(self._show_thumbnail)
        cards = Cards(listing, thumbnails, [translated(example.description) for example in shown])
        listing.setItemDelegate(cards)
        listing.setFlow(QListWidget.Flow.LeftToRight)
        listing.setWrapping(True)
        listing.setResizeMode(QListWidget.ResizeMode.Adjust)
        listing.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        listing.setFrameShape(QFrame.Shape.NoFrame)
        listing.setStyleSheet("QListWidget { background: transparent }")
        listing.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        listing.itemClicked.connect(self.accept)
        listing.itemActivated.connect(self.accept)
        opener = button("gallery_open", tr("Open"), tr("Open the chosen example"), self.accept, primary=True)
        opener.setDefault(True)
        closer = button("gallery_close", tr("Close"), tr("Close"), self.reject)
        hint = label(tr("Choose an example, then press Run."), "muted")
        self.setLayout(column((listing, 1), row(hint, None, closer, opener, margin=GAP), margin=8, spacing=4))
        around = QSize(t.px(16 + 14), t.px(16 + 44))
        columns = min(MOST_COLUMNS, max(1, (window.width() - around.width()) // cards.size.width()))
        height = -(-len(shown) // columns) * cards.size.height() + around.height()
        self.resize(columns * cards.size.width() + around.width(), min(height, window.height() - t.px(50)))

    @Slot()
    def accept(self) -> None:
        # Where one click activates an item, both signals arrive.
        if self.isVisible():
            super().accept()
            self._session.part(Document).replace_with(self._list.currentItem().data(NAME))

    @Slot()
    def _show_thumbnail(self) -> None:
        self._list.viewport().update()


def show_gallery(window: QWidget, session: Session) -> None:
    gallery = Gallery(window, session)
    gallery.setModal(True)
    gallery.show()
