"""The editable table of weights, thresholds and roles."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractItemModel,
    QAbstractTableModel,
    QEvent,
    QItemSelectionModel,
    QObject,
    QRect,
    Qt,
    Signal,
    Slot,
)
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from bm_gui.core.messages import InputError, Message
from bm_gui.core.network import Network
from bm_gui.problems.edits import weight_between
from bm_gui.ui.document.model import Document
from bm_gui.ui.editing import clipboard, values
from bm_gui.ui.editing.clipboard import Block
from bm_gui.ui.live.session import Session
from bm_gui.ui.toolkit.i18n import number, tr
from bm_gui.ui.toolkit.items import NO_PARENT, Index, Role
from bm_gui.ui.toolkit.keys import DELETE_KEYS, ENTER_KEYS, RUN_KEYS, claim
from bm_gui.ui.toolkit.marks import link_colour
from bm_gui.ui.toolkit.names import role_names
from bm_gui.ui.toolkit.painting import CENTRE
from bm_gui.ui.toolkit.theme import theme
from bm_gui.ui.toolkit.widgets import Choices, described, plain_tip

QUICK_CELLS = 2000


class WeightModel(QAbstractTableModel):
    """A row for each neuron: its weights, then θ, then its role."""

    typed = Signal(object)
    """Carries a function of the document that makes the edit."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.network, self._strongest = Network([[0]]), 1.0

    def show(self, network: Network) -> None:
        resized = network.size != self.network.size
        if resized:
            self.beginResetModel()
        self.network, self._strongest = network, float(np.abs(network.weights.data).max(initial=0)) or 1.0
        if resized:
            self.endResetModel()
        else:
            self.dataChanged.emit(self.index(0, 0), self.index(network.size - 1, network.size + 1))
            for orientation in Qt.Orientation:
                self.headerDataChanged.emit(orientation, 0, network.size - 1)

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return self.network.size

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return self.network.size + 2

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        return flags if index.row() == index.column() else flags | Qt.ItemFlag.ItemIsEditable

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if role not in (Role.DisplayRole, Role.ToolTipRole):
            return None
        if section >= self.network.size:
            return tr("Role") if section > self.network.size else "θ" if role == Role.DisplayRole else tr("Threshold")
        name = self.network.name(section)
        return name if role == Role.DisplayRole else plain_tip(tr("{name}: double-click to rename", name=name))

    def data(self, index: Index, role: int = 0) -> Any:
        if role == Role.TextAlignmentRole:
            return CENTRE
        if role not in (Role.DisplayRole, Role.EditRole, Role.BackgroundRole, Role.ToolTipRole):
            return None
        network, neuron, column = self.network, index.row(), index.column()
        if column > network.size:
            kind = network.roles[neuron]
            return role_names()[kind] if role == Role.DisplayRole else kind if role == Role.EditRole else None
        is_weight = column < network.size
        value = weight_between(network, neuron, column) if is_weight else float(network.thresholds[neuron])
        if role == Role.EditRole:
            return values.exact_text(value)
        if role == Role.BackgroundRole:
            if value and is_weight:
                return theme().tint(link_colour(value), 0.08 + 0.37 * abs(value) / self._strongest)
            return QColor(theme().window) if neuron == column else None
        if value is None or role == Role.DisplayRole:
            return "" if value is None else number(value, 4)
        names = ", ".join(map(network.name, (neuron, column) if is_weight else (neuron,)))
        return plain_tip(f"{'w' if is_weight else 'θ'}({names}) = {values.exact_text(value)}")

    def setData(self, index: Index, value: Any, role: int = 0) -> bool:
        neuron, column = index.row(), index.column()
        if column < self.network.size:
            self.typed.emit(partial(values.set_weight, first=neuron, second=column, text=value))
        elif column == self.network.size:
            self.typed.emit(partial(values.set_threshold, neuron=neuron, text=value))
        else:
            self.typed.emit(partial(values.set_role, neuron=neuron, role=value))
        return True


class CellEditors(QStyledItemDelegate):
    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        editor: QWidget
        if index.column() > index.model().rowCount():
            editor = Choices("cell_role", tr("Role"), tr("What the neuron does in learning"), role_names())
            editor.activated.connect(self._take_role)
        else:
            editor = described(QLineEdit(alignment=CENTRE), "cell_value", tr("Value"))
        editor.setParent(parent)
        return editor

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        if isinstance(editor, Choices):
            editor.show_value(index.data(Role.EditRole))
        else:
            super().setEditorData(editor, index)

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        model.setData(index, editor.currentData() if isinstance(editor, Choices) else editor.property("text"))

    @Slot()
    def _take_role(self) -> None:
        editor = self.sender()
        self.commitData.emit(editor)
        self.closeEditor.emit(editor)


class WeightTable(QTableView):
    refused = Signal(object)
    """Carries an InputError, or None once an edit has gone through."""

    def __init__(self, session: Session) -> None:
        super().__init__(wordWrap=False)
        tip = tr("Type into a cell. An empty cell is no link, and changing w_ij changes w_ji.")
        described(self, "weight_table", tr("Weights"), tip)
        self._session, self._document, self.weights = session, session.part(Document), WeightModel(self)
        self.setModel(self.weights)
        self.setItemDelegate(CellEditors(self))
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QAbstractItemView.SelectionMode.ContiguousSelection)
        self.verticalHeader().setMaximumWidth(theme().px(140))
        self.verticalHeader().setMinimumWidth(theme().px(44))
        self.verticalHeader().setDefaultAlignment(CENTRE)
        self.verticalHeader().setDefaultSectionSize(theme().px(28))
        self.horizontalHeader().setDefaultSectionSize(theme().px(64))
        self._renaming: int | None = None
        self._name = described(QLineEdit(self), "rename", tr("Name"), tr("The neuron’s name"))
        self._name.hide()
        self._name.editingFinished.connect(self._rename)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            # A header that follows the selection asks for the flags of every selected cell as it paints.
            header.setSelectionModel(QItemSelectionModel(self.weights, header))
            header.setTextElideMode(Qt.TextElideMode.ElideMiddle)
            header.sectionDoubleClicked.connect(self._start_renaming)
        self.weights.typed.connect(self._attempt)
        self._document.finishing.connect(self._finish_typing)

    @property
    def block(self) -> Block:
        """The selected cells, or else the first."""
        parts = [self.selectionModel().selection().at(i) for i in range(self.selectionModel().selection().count())]
        if not parts:
            return range(1), range(1)
        return (
            range(min(part.top() for part in parts), max(part.bottom() for part in parts) + 1),
            range(min(part.left() for part in parts), max(part.right() for part in parts) + 1),
        )

    def copy(self) -> None:
        """With everything selected, the names come along."""
        size, block = self.weights.network.size, self.block
        clipboard.copy(self._session, None if block == (range(size), range(size + 2)) else block)

    def paste(self) -> None:
        def paste(document: Document) -> None:
            text, block = clipboard.pasted_text(), self.block
            if clipboard.is_whole_table(text, block, self.weights.network.size):
                clipboard.paste_table(self._session, text)
            else:
                slow = max(len(text), len(block[0]) * len(block[1])) > QUICK_CELLS
                document.change(Message("Paste"), partial(clipboard.with_pasted, text=text, block=block), slow)

        self._attempt(paste)

    def event(self, event: QEvent) -> bool:
        return claim(event, RUN_KEYS) or super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._renaming is not None:
            if event.key() == Qt.Key.Key_Escape:
                self._stop_renaming()
        elif event.key() in DELETE_KEYS and self.selectionModel().hasSelection():
            rows, columns = block = self.block
            clear, slow = partial(clipboard.cleared, block=block), len(rows) * len(columns) > QUICK_CELLS
            self._attempt(lambda document: document.change(Message("Clear cells"), clear, slow))
        elif event.key() in ENTER_KEYS and self.state() != QAbstractItemView.State.EditingState:
            self.edit(self.currentIndex(), QAbstractItemView.EditTrigger.AllEditTriggers, event)
        else:
            super().keyPressEvent(event)

    @Slot(object)
    def _attempt(self, edit: Callable[[Document], object]) -> None:
        try:
            edit(self._document)
        except InputError as error:
            self.refused.emit(error)
        else:
            self.refused.emit(None)

    @Slot(int)
    def _start_renaming(self, neuron: int) -> None:
        header = self.sender()
        if neuron >= self.weights.network.size or not isinstance(header, QHeaderView):
            return
        start, length = header.sectionViewportPosition(neuron), header.sectionSize(neuron)
        if header is self.horizontalHeader():
            box = QRect(start, 0, length, header.height())
        else:
            box = QRect(0, start, max(header.width(), theme().px(100)), length)
        self._renaming = neuron
        self._name.setGeometry(box.translated(header.pos()))
        self._name.setText(self.weights.network.name(neuron))
        self._name.show()
        self._name.raise_()
        self._name.setFocus()
        self._name.selectAll()

    @Slot()
    def _rename(self) -> None:
        if (neuron := self._renaming) is not None:
            self._stop_renaming()
            self._attempt(partial(values.set_name, neuron=neuron, name=self._name.text()))

    def _stop_renaming(self) -> None:
        self._renaming = None
        if self._name.hasFocus():
            self.setFocus()
        self._name.hide()

    @Slot()
    def _finish_typing(self) -> None:
        self._rename()
        if editor := self.indexWidget(self.currentIndex()):
            self.commitData(editor)
            self.closeEditor(editor, QStyledItemDelegate.EndEditHint.NoHint)
