"""The table of patterns, and the pad on which an image is drawn."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QAbstractTableModel, QEvent, QModelIndex, QSize, Qt, Slot
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence, QPainter, QShowEvent
from PySide6.QtWidgets import (
    QApplication,
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from bm_gui.core.messages import Message
from bm_gui.core.network import Indices, State
from bm_gui.learning.task import pattern_neurons
from bm_gui.ui.learn.drawing import Pad, picture, shape_of
from bm_gui.ui.learn.reading import open_patterns, paste_patterns, patterns_of, set_patterns
from bm_gui.ui.learn.studies import Studies
from bm_gui.ui.live.session import Session
from bm_gui.ui.toolkit.i18n import tr
from bm_gui.ui.toolkit.items import NO_PARENT, Index, Role
from bm_gui.ui.toolkit.keys import DELETE_KEYS, ENTER_KEYS, RUN_KEYS, claim
from bm_gui.ui.toolkit.names import role_names
from bm_gui.ui.toolkit.painting import CENTRE
from bm_gui.ui.toolkit.theme import theme
from bm_gui.ui.toolkit.widgets import button, column, described, label, plain_tip, row


def set_cells(session: Session, pattern: int, columns: int | slice, values: int | Indices) -> None:
    """The pattern after the last is a new one."""
    before = patterns_of(session)
    patterns = np.pad(before, ((0, int(pattern >= len(before))), (0, 0)))
    patterns[min(pattern, len(before)), columns] = values
    if not np.array_equal(patterns, before):
        set_patterns(session, Message("Change a pattern"), patterns)


class PatternModel(QAbstractTableModel):
    """The patterns, and an empty row for the next."""

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self._session = session
        self.patterns: State = np.zeros((0, 0), np.uint8)
        self.shape: tuple[int, int] | None = None

    def follow(self) -> None:
        self.beginResetModel()
        self._network = network = self._session.problem.network
        self.patterns = patterns_of(self._session)
        self._neurons = pattern_neurons(network)
        self.shape = shape_of(network)
        self.endResetModel()

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return len(self.patterns) + 1

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return self.patterns.shape[1]

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        t = theme()
        value = int(self.patterns[index.row(), index.column()]) if index.row() < len(self.patterns) else None
        if role == Role.DisplayRole:
            return "·" if value is None else str(value)
        if role == Role.BackgroundRole and value:
            return t.tint(t.on, 0.3)
        if role == Role.ForegroundRole:
            return QColor(t.text if value else t.muted)
        return CENTRE if role == Role.TextAlignmentRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if role == Role.SizeHintRole and self.shape:
            # Qt would otherwise draw hundreds of thumbnails just to measure them.
            return QSize(theme().px(44 + 8 * len(str(len(self.patterns)))), theme().px(26))
        if orientation == Qt.Orientation.Horizontal:
            if role not in (Role.DisplayRole, Role.ToolTipRole):
                return None
            neuron = int(self._neurons[section])
            name, kind = self._network.name(neuron), self._network.roles[neuron]
            if role == Role.ToolTipRole:
                return plain_tip(f"{name}: {role_names()[kind]}")
            return name if kind == "visible" or self.shape else f"{name}\n{role_names()[kind]}"
        if role == Role.DecorationRole and self.shape and section < len(self.patterns):
            return picture(self.patterns[section], self.shape).scaled(theme().px(24), theme().px(24))
        return (str(section + 1) if section < len(self.patterns) else "+") if role == Role.DisplayRole else None


class Outlined(QStyledItemDelegate):
    """A chosen cell gets an outline, since the usual fill would look like a neuron that is on."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        plain = QStyleOptionViewItem(option)
        plain.state &= ~(QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_HasFocus)
        painter.fillRect(option.rect, QColor(theme().surface))
        super().paint(painter, plain, index)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setPen(theme().pen(theme().accent, 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(option.rect.adjusted(1, 1, -1, -1))


class PatternTable(QTableView):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._studies = session, session.part(Studies)
        self._model = PatternModel(self, session)
        self.setModel(self._model)
        self.setItemDelegate(Outlined(self))
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
            header.setMinimumSectionSize(1)
            header.setHighlightSections(False)
        self.verticalHeader().setDefaultSectionSize(theme().px(26))
        tip = tr(
            "Type 0 and 1, or double-click a cell. The last row adds a pattern, and Delete removes the chosen ones."
        )
        described(self, "pattern_table", tr("Patterns"), tip)
        self.doubleClicked.connect(self._toggle)

    def follow(self) -> None:
        chosen, across = self._studies.chosen, max(0, self.currentIndex().column())
        self._model.follow()
        roomy = self._model.columnCount() <= 8
        self.horizontalHeader().setDefaultSectionSize(theme().px(64 if roomy else 40 if self._model.shape else 32))
        self.setCurrentIndex(self._model.index(chosen, min(across, self._model.columnCount() - 1)))

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        if current.isValid() and current.row() != self._studies.chosen and current.row() < len(self._model.patterns):
            self._studies.choose(current.row())

    def remove_chosen(self) -> None:
        if (chosen := self._chosen_rows()).any():
            set_patterns(self._session, Message("Remove patterns"), self._model.patterns[~chosen])

    def event(self, event: QEvent) -> bool:
        return claim(event, RUN_KEYS, QKeySequence.StandardKey.Paste, QKeySequence.StandardKey.Copy) or super().event(
            event
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        index = self.currentIndex()
        if event.matches(QKeySequence.StandardKey.Paste):
            paste_patterns(self._session)
        elif event.matches(QKeySequence.StandardKey.Copy):
            self._copy()
        elif event.text() in ("0", "1") and index.isValid():
            down, across, width = index.row(), index.column(), self._model.columnCount()
            set_cells(self._session, down, across, int(event.text()))
            self.setCurrentIndex(self._model.index(*divmod(down * width + across + 1, width)))
        elif event.key() in ENTER_KEYS and index.isValid():
            self._toggle(index)
        elif event.key() in DELETE_KEYS:
            self.remove_chosen()
        else:
            super().keyPressEvent(event)

    def _chosen_rows(self) -> NDArray[np.bool_]:
        chosen, selection = np.zeros(len(self._model.patterns), bool), self.selectionModel().selection()
        for part in map(selection.at, range(selection.count())):
            chosen[part.top() : part.bottom() + 1] = True
        return chosen

    def _copy(self) -> None:
        patterns = self._model.patterns[self._chosen_rows()].tolist()
        QApplication.clipboard().setText("\n".join("\t".join(map(str, pattern)) for pattern in patterns))

    @Slot(QModelIndex)
    def _toggle(self, index: QModelIndex) -> None:
        down, across = index.row(), index.column()
        set_cells(self._session, down, across, int(index.data() != "1"))
        self.setCurrentIndex(self._model.index(down, across))


class DrawingPad(Pad):
    following = {0: 1, 1: 0}  # noqa: RUF012

    def __init__(self, session: Session) -> None:
        super().__init__(
            session, "pattern_pad", tr("The chosen pattern"), tr("Click or drag to draw the chosen pattern")
        )

    def values(self) -> Indices:
        patterns = patterns_of(self.session)
        return patterns[self.studies.chosen].astype(np.intp) if len(patterns) else np.zeros(patterns.shape[1], np.intp)

    def painted(self, values: Indices) -> None:
        set_cells(self.session, self.studies.chosen, slice(None), values)


class PatternsView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._table, self._pad = session, PatternTable(session), DrawingPad(session)
        self._count = label(look="muted", wrap=True, name="pattern_count")
        tip = tr("Remove the chosen patterns")
        self._remove = button("remove_patterns", tr("Remove"), tip, self._table.remove_chosen, "minus")
        buttons = column(
            button("add_pattern", tr("Add"), tr("Add a pattern with every neuron off"), self._add, "plus"),
            self._remove,
            button(
                "paste_patterns",
                tr("Paste"),
                tr("Add rows copied from a spreadsheet or a text"),
                partial(paste_patterns, session),
                "content-paste",
            ),
            button(
                "open_patterns",
                tr("Open…"),
                tr("Read patterns from a file"),
                partial(open_patterns, session),
                "folder-open-outline",
            ),
            self._count,
            None,
        )
        self._count.setMaximumWidth(theme().px(110))
        self.setLayout(row(buttons, (self._table, 5), (self._pad, 3), spacing=8))
        session.problem_changed.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    @Slot()
    def _follow(self) -> None:
        if self.isVisible():
            count = len(patterns_of(self._session))
            self._table.follow()
            self._pad.setVisible(shape_of(self._session.problem.network) is not None)
            self._remove.setEnabled(count > 0)
            self._count.setText(
                tr("Patterns: {count:,}", count=count) if count else tr("No patterns yet. Type 0 and 1 in the table.")
            )

    def _add(self) -> None:
        count = len(patterns_of(self._session))
        set_cells(self._session, count, slice(None), 0)
        self._table.setCurrentIndex(self._table.model().index(count, 0))
        self._table.setFocus()
