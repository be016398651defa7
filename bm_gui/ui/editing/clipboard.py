"""Cells to and from a spreadsheet. Below the names, the table's columns are the weights, then θ, then the role."""

import csv
import io
import math
from dataclasses import replace

from PySide6.QtGui import QGuiApplication

from bm_gui.core.messages import InputError, Message, Progress
from bm_gui.core.network import Network
from bm_gui.core.settings import Settings
from bm_gui.core.suggest import complete, suggest_temperatures
from bm_gui.files.cells import Row, cell, text_rows
from bm_gui.files.examples import examples
from bm_gui.files.export import spreadsheet_cell
from bm_gui.files.table import weights_from_text
from bm_gui.problems import edits
from bm_gui.problems.problem import Problem
from bm_gui.ui.document.model import Document
from bm_gui.ui.live.session import Session
from bm_gui.ui.toolkit.names import role_names

MOST_IN_TABLE = 500
SAME_SCALE = 4  # weights within this factor of the old ones keep the temperatures
Block = tuple[range, range]
"""Rows and columns."""
Cells = dict[tuple[int, int], float | str | None]


def as_text(network: Network, block: Block | None = None) -> str:
    """Tab-separated cells at full precision. Without a block, the whole table with its names and thresholds."""
    rows, columns = block or (range(network.size), range(network.size + 1))
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    if block is None:
        writer.writerow(map(spreadsheet_cell, ["", *network.names, "θ"]))
    for neuron in rows:
        cells: dict[int, object] = dict(zip(*(part.tolist() for part in network.neighbours(neuron)), strict=True))
        cells |= {neuron: 0, network.size: float(network.thresholds[neuron]), network.size + 1: network.roles[neuron]}
        name = [spreadsheet_cell(network.name(neuron))] if block is None else []
        writer.writerow(name + [cells.get(column, "") for column in columns])
    return text.getvalue()


def copy(session: Session, block: Block | None = None) -> None:
    network = session.problem.network
    if network.size > MOST_IN_TABLE:
        raise InputError("At most {limit:,} neurons can be copied. Use File > Export.", limit=MOST_IN_TABLE)
    session.work_on(Message("Copying…"), lambda _: as_text(network, block), QGuiApplication.clipboard().setText)


def pasted_text() -> str:
    if not (text := QGuiApplication.clipboard().text()):
        raise InputError("The clipboard holds no cells. Copy them in a spreadsheet first.")
    return text


def paste_table(session: Session, text: str) -> None:
    """A whole weight table takes the place of the network. A title that the user gave stays, and an example's goes."""
    before = session.problem

    def read(_: Progress) -> tuple[Problem, bool]:
        table = weights_from_text(text)
        problem = replace(edits.with_network(before, table.network), reading=table.reading)
        if problem.title in {example.title for example in examples()}:
            problem = replace(problem, title="")
        old, new = (suggest_temperatures(network)[0] for network in (before.network, table.network))
        if table.network.size == before.network.size and 1 / SAME_SCALE < new / old < SAME_SCALE:
            return problem, True
        return replace(problem, settings=complete(table.network, Settings()), speed=None), False

    def done(result: tuple[Problem, bool]) -> None:
        session.report(None)
        session.part(Document).edit(Message("Paste"), *result)

    session.work_on(Message("Pasting…"), read, done)


def with_pasted(problem: Problem, text: str, block: Block) -> Problem:
    """Put cells in from the block's corner on. A single value fills the block."""
    size, (rows, columns) = problem.network.size, block
    lines = text.splitlines()
    height, width = len(lines), max(line.count("\t") for line in lines) + 1
    # Spreadsheets always separate with tabs, so a comma in a single column is a decimal one.
    read = {row.number - 1: row for row in text_rows("sep=\t\n" + text)} if text.strip() else {}
    single = height == width == 1
    if not single:
        rows, columns = range(rows.start, rows.start + height), range(columns.start, columns.start + width)
    if rows.stop > size or columns.stop > size + 2:
        raise InputError(
            "{rows:,} rows of {columns:,} cells do not fit from here. A whole table goes into the first cell.",
            rows=height,
            columns=width,
        )
    cells: Cells = {}
    for down, neuron in enumerate(rows):
        for across, column in enumerate(columns):
            if not (single and column == neuron and len(rows) * len(columns) > 1):
                cells[neuron, column] = _value(read.get(0 if single else down), 0 if single else across, column > size)
    return _with_cells(problem, cells)


def is_whole_table(text: str, block: Block, size: int) -> bool:
    """Whether a paste into the first cell is a table with names, or a larger one, and not a block of numbers."""
    lines = text.splitlines()
    if block[0].start or block[1].start or len(lines) < 2:
        return False
    try:
        top = text_rows("sep=\t\n" + "\n".join(lines[:2]))
    except InputError:
        return False
    return len(lines) > size or any(column <= size for row in top for column in row.texts)


def cleared(problem: Problem, block: Block) -> Problem:
    last, (rows, columns) = problem.network.size, block
    return _with_cells(problem, {(i, j): None for i in rows for j in columns if j <= last})


def _value(row: Row | None, column: int, is_role: bool) -> float | str | None:
    if row is None or not (text := row.label(column)):
        return None
    if is_role:
        return {name: role for role, name in role_names().items()}.get(text, text.lower())
    if math.isnan(row.value(column)):
        raise InputError("{cell}: {text!r} is not a finite number.", cell=cell(row, column), text=text[:40])
    return row.value(column)


def _with_cells(problem: Problem, cells: Cells) -> Problem:
    network, size = problem.network, problem.network.size
    given = {pair: value for pair, value in cells.items() if pair[1] < size and not isinstance(value, str)}
    # As in a weight table, 0 is no link, and one triangle is enough.
    one_triangle = len({i < j for (i, j), value in given.items() if value and (j, i) in given}) < 2
    weights: dict[edits.Pair, float | None] = {}
    for (i, j), value in given.items():
        if value:
            weights[i, j] = value
        elif not (given.get((j, i)) and (value is None or one_triangle)):
            stays = value == 0 and edits.weight_between(network, i, j) == 0
            weights[i, j] = 0.0 if stays else None
    return edits.with_values(
        problem,
        weights,
        thresholds={i: float(value or 0) for (i, j), value in cells.items() if j == size},
        roles={i: str(value) for (i, j), value in cells.items() if j > size and value},
    )
