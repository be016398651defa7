"""The table of recent steps, and the table of every neuron now."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, Qt, Slot
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from bm_gui.core.fixed_point import fixed_point
from bm_gui.core.network import ROLES
from bm_gui.core.update import Update, on_probability
from bm_gui.ui.live.frame import Frame
from bm_gui.ui.live.panel import Panel
from bm_gui.ui.live.session import Session
from bm_gui.ui.toolkit.i18n import energy_text, number, tr
from bm_gui.ui.toolkit.items import NO_PARENT, Index, Role
from bm_gui.ui.toolkit.names import role_names
from bm_gui.ui.toolkit.painting import CENTRE
from bm_gui.ui.toolkit.tasks import Task
from bm_gui.ui.toolkit.theme import theme
from bm_gui.ui.toolkit.widgets import column, described, label


class Rows(QAbstractTableModel):
    """Rows of text that are only made when they come into view."""

    def __init__(self, parent: QObject, headings: list[str]) -> None:
        super().__init__(parent)
        self._headings, self._count = headings, 0
        self._make: Callable[[int], list[str]] = lambda row: []
        self._made: dict[int, list[str]] = {}

    def show(self, count: int, make: Callable[[int], list[str]]) -> None:
        resized = count != self._count
        if resized:
            self.beginResetModel()
        self._count, self._make, self._made = count, make, {}
        if resized:
            self.endResetModel()
        elif count:
            self.dataChanged.emit(self.index(0, 0), self.index(count - 1, len(self._headings) - 1))

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return self._count

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return len(self._headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        return self._headings[section] if role == 0 and orientation == Qt.Orientation.Horizontal else None

    def data(self, index: Index, role: int = 0) -> Any:
        if role == Role.DisplayRole:
            if (row := index.row()) not in self._made:
                self._made[row] = self._make(row)
            return self._made[row][index.column()]
        return CENTRE if role == Role.TextAlignmentRole else None


class TablePanel(Panel):
    refresh_seconds = 0.25

    def __init__(self, session: Session, name: str, title: str, tip: str, headings: list[str]) -> None:
        super().__init__(session)
        self.rows = Rows(self, headings)
        self.table = table = described(QTableView(showGrid=False, wordWrap=False), name, title, tip)
        table.setModel(self.rows)
        table.setTabKeyNavigation(False)
        table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        table.verticalHeader().hide()
        table.verticalHeader().setDefaultSectionSize(theme().px(23))
        table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        table.horizontalHeader().setHighlightSections(False)
        self.summary = label(look="muted", wrap=True, name=f"{name}_summary", centred=True)
        self.setLayout(column((table, 1), self.summary, spacing=2))

    def show_problem(self) -> None:
        self.rows.show(0, lambda row: [])


class StepsTable(TablePanel):
    def __init__(self, session: Session) -> None:
        headings = [tr("Step"), tr("Neuron"), "T", "I", "p", "ξ", tr("State"), "E"]
        super().__init__(session, "steps_table", tr("Recent steps"), tr("Click a row to go to that step"), headings)
        self._updates: list[Update] = []
        self.table.clicked.connect(self._go_to_row)
        self.table.activated.connect(self._go_to_row)
        self.table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Interactive)

    def show_frame(self, frame: Frame) -> None:
        self._updates = updates = frame.updates
        name = frame.problem.network.name

        def cells(row: int) -> list[str]:
            u = updates[row]
            state = f"{u.before} → {u.after}" if u.before != u.after else str(u.after)
            values = map(number, (u.temperature, u.net_input, u.probability, u.draw))
            return [f"{u.step:,}", name(u.neuron), *values, state, energy_text(u.energy)]

        self.rows.show(len(updates), cells)
        self.table.setColumnWidth(0, self.fontMetrics().horizontalAdvance(f"{frame.step:,}") + theme().px(50))
        if not updates:
            self.summary.setText(tr("The last steps are listed here once the run has begun."))
        elif len(updates) == 1 and frame.running:
            self.summary.setText(tr("Pause or slow down to list the steps."))
        else:
            self.summary.setText(tr("Click a row to go to that step"))

    @Slot(QModelIndex)
    def _go_to_row(self, index: QModelIndex) -> None:
        self.table.clearSelection()
        self.session.seek(self._updates[index.row()].step)


class NeuronRows(NamedTuple):
    asked: tuple[Frame, int, bool]
    """The frame, the column to sort by, and whether descending."""
    cells: Callable[[int], list[str]]
    downhill: int
    """How many flips would lower the energy."""


class NeuronTable(TablePanel):
    def __init__(self, session: Session) -> None:
        headings = [tr("Neuron"), tr("Role"), tr("State"), "θ", tr("Net input I"), tr("p of on"), tr("ΔE of a flip")]
        super().__init__(session, "neuron_table", tr("Every neuron now"), tr("Click a heading to sort"), headings)
        header = self.table.horizontalHeader()
        header.setSortIndicatorShown(True)
        header.setSectionsClickable(True)
        # Summing over the links and sorting a million neurons takes too long for the GUI thread.
        self._task = session.part(NeuronTableTask)
        self._task.finished.connect(self._take)
        _, by, descending = self._task.latest.asked if self._task.latest else (None, 0, False)
        header.setSortIndicator(by, Qt.SortOrder.DescendingOrder if descending else Qt.SortOrder.AscendingOrder)
        header.sortIndicatorChanged.connect(self.refresh)

    def show_problem(self) -> None:
        super().show_problem()
        if self._task.latest and self._task.latest.asked[0].problem.network is self.session.problem.network:
            self._show_rows(self._task.latest)

    def show_frame(self, frame: Frame) -> None:
        header = self.table.horizontalHeader()
        asked = frame, header.sortIndicatorSection(), header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        if not self._task.busy and (self._task.latest is None or self._task.latest.asked != asked):
            self._task.start(lambda _: _neuron_rows(*asked))

    @Slot(object)
    def _take(self, rows: NeuronRows) -> None:
        self._task.latest = rows
        self._show_rows(rows)
        if not self.session.running:
            self.refresh()

    def _show_rows(self, rows: NeuronRows) -> None:
        self.rows.show(rows.asked[0].problem.network.size, rows.cells)
        if rows.downhill:
            self.summary.setText(tr("Flips that would lower the energy: {count:,}", count=rows.downhill))
        else:
            self.summary.setText(tr("No single flip lowers the energy. This is a minimum, and only heat can leave it."))


class NeuronTableTask(Task):
    """The session's, so that a table that is built again, as for a figure, starts with the rows on screen."""

    latest: NeuronRows | None = None


def _neuron_rows(frame: Frame, by: int, descending: bool) -> NeuronRows:
    network, state = frame.problem.network, frame.state
    inputs = network.net_inputs(state)
    inputs[np.abs(inputs) <= fixed_point(network).ties] = 0
    chances, changes = on_probability(inputs, frame.temperature), np.where(state, inputs, -inputs)
    keys: list[NDArray[Any]] = [
        np.arange(network.size),
        network.role_codes,
        state,
        network.thresholds,
        inputs,
        chances,
        changes,
    ]
    order = np.argsort(keys[by], kind="stable")[:: -1 if descending else 1]

    def cells(row: int) -> list[str]:
        neuron = int(order[row])
        shown = tr("{state}, clamped", state=state[neuron]) if neuron in frame.course.clamp else str(state[neuron])
        values = (number(key[neuron], 5) for key in keys[3:])
        return [network.name(neuron), role_names()[ROLES[network.role_codes[neuron]]], shown, *values]

    return NeuronRows((frame, by, descending), cells, int(np.count_nonzero(changes[frame.course.free] < 0)))
