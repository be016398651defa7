"""Weight tables: a square matrix, perhaps with names along the top and side, and a last row or column of thresholds."""

import re
from typing import NamedTuple

import numpy as np

from bm_gui.core.messages import InputError, Message
from bm_gui.core.network import Floats, Indices, Network
from bm_gui.files.cells import MAX_CELLS, Row, address, as_matrix, cell, counts_up, file_rows, not_a_number, text_rows
from bm_gui.files.text import Source
from bm_gui.problems.problem import Problem

MAX_TITLE_ROWS = 12
THRESHOLD = re.compile(r"(θ|ϑ|theta|thresholds?|阈值|閾值)(_?i|\W*θ\W*)?", re.IGNORECASE)
BIAS = re.compile(r"(bias|biases|偏置)(\W*b\W*)?", re.IGNORECASE)


class Layout(NamedTuple):
    """Each neuron's row and column."""

    rows: list[Row]
    columns: Indices
    names: list[str] | None = None


def read(source: Source) -> Problem:
    return _problem(file_rows(source))


def weights_from_text(text: str) -> Problem:
    """The network of cells pasted from a spreadsheet."""
    return _problem(text_rows(text))


def _problem(rows: list[Row]) -> Problem:
    header, body = _header_and_body(rows)
    headings = {} if header is None else {column: header.label(column) for column in header.filled.tolist()}
    threshold_column = max(headings) if headings and _sign(headings[max(headings)]) else None
    column_sign = 0 if threshold_column is None else _sign(headings.pop(threshold_column))
    while body and not body[-1].has_numbers and _first_label(body[-1]) not in headings.values():
        body.pop()  # notes below the table
    threshold_row = None
    if body and _sign(_first_label(body[-1])) and _first_label(body[-1]) not in headings.values():
        threshold_row = body.pop()
    if not body:
        raise InputError("The table has no rows of weights.")
    if header is not None and len(headings) > (threshold_column is not None):
        layout = _named(header, headings, body, threshold_column)
    else:
        layout = _unheaded(
            body, threshold_column, 1 + max((r.number for r in rows if r.number < body[0].number), default=0)
        )
    weights = _symmetric(layout)
    found = []
    if threshold_column is not None:
        found.append(column_sign * np.nan_to_num(as_matrix(layout.rows, np.array([threshold_column]))[:, 0]))
    if threshold_row is not None:
        found.append(_row_thresholds(threshold_row, layout.columns, threshold_column))
    if threshold_row is not None and not np.array_equal(found[0], found[-1]):
        raise InputError("Row {row}: these thresholds differ from those in the last column.", row=threshold_row.number)
    network = Network(weights, found[0] + 0.0 if found else None, names=layout.names)
    facts = {"size": network.size, "links": network.link_count}
    if found:
        reading = Message(
            "Read as a weight table of {size:,} neurons and {links:,} links, with thresholds. The energy is minimised.",
            **facts,
        )
    else:
        reading = Message(
            "Read as a weight table of {size:,} neurons and {links:,} links, with thresholds of 0. "
            "The energy is minimised.",
            **facts,
        )
    return Problem(network=network, reading=reading)


def _sign(heading: str) -> int:
    """What turns the numbers under this heading into thresholds, or 0 if they are something else."""
    return 1 if THRESHOLD.fullmatch(heading) else -1 if BIAS.fullmatch(heading) else 0


def _first_label(row: Row) -> str:
    return row.label(row.filled[0])


def _header_and_body(rows: list[Row]) -> tuple[Row | None, list[Row]]:
    """The row of names, if there is one, and the rows below it and any title."""
    for place, row in enumerate(rows[:MAX_TITLE_ROWS]):
        if _repeats_the_side(row, rows[place + 1 :]):
            return row, rows[place + 1 :]
    first = next((place for place, row in enumerate(rows) if row.has_numbers), len(rows))
    body = rows[first:]
    if not body:
        raise InputError("The table has no rows of weights.")
    right = max(row.filled[-1] for row in body if row.has_numbers)
    for place in reversed(range(first)):
        filled = rows[place].filled
        if (filled.size > 1 and filled[-1] >= right - 1) or (filled[-1] == right and _sign(rows[place].label(right))):
            return rows[place], rows[place + 1 :]
    top = body[0]
    numbered = top.values[~np.isnan(top.values)]
    if counts_up(numbered) and len(body) == len(numbered) + 1 and all(map(_sign, top.texts.values())):
        return top, body[1:]
    return None, body


def _repeats_the_side(row: Row, below: list[Row]) -> bool:
    """Whether the row holds the names that run down the side, which is how numbers are known to be names."""
    if not below:
        return False
    side = int(min(lower.filled[0] for lower in below[:MAX_TITLE_ROWS]))
    columns = [column for column in row.filled.tolist() if column > side]
    if len(columns) > 1 and _sign(row.label(columns[-1])):
        columns.pop()
    named = below[: len(columns)]
    if not columns or not np.isnan(row.value(side)):
        return False
    if sorted(row.label(column) for column in columns) != sorted(lower.label(side) for lower in named):
        return False
    # The first row of a symmetric matrix repeats its first column too.
    numbers = row.values[columns]
    diagonal = any(lower.label(column) for lower, column in zip(named, columns, strict=True))
    if np.isnan(numbers).any() or (diagonal and counts_up(numbers)):
        return True
    if counts_up(numbers) or (diagonal and all(number > 0 and number.is_integer() for number in numbers)):
        raise InputError(
            "Row {row} could be names or weights. Write 0 all along the diagonal, and start any names with a letter.",
            row=row.number,
        )
    return False


def _named(header: Row, headings: dict[int, str], body: list[Row], threshold_column: int | None) -> Layout:
    side = int(min(row.filled[0] for row in body))
    labelled = sum(side in row.texts for row in body) * 2 > len(body)
    if labelled and min(headings) == side and len(headings) == len(body) and threshold_column is None:
        if [row.label(side) for row in body] == list(headings.values()):  # R leaves out the corner
            headings = {column + 1: name for column, name in headings.items()}
    elif side < min(headings) or (len(headings) == len(body) + 1 and all(row.label(side) for row in body)):
        numbers = np.array([row.value(side) for row in body])
        labelled |= counts_up(numbers) or {row.label(side) for row in body} <= set(headings.values())
    if labelled:
        headings = {column: name for column, name in headings.items() if column > side}
    columns, names = np.array(list(headings), np.int64), list(headings.values())
    for row in body:
        if stray := set(row.filled.tolist()) - {*headings, threshold_column, side if labelled else None}:
            raise InputError("{cell} is in a column that has no name.", cell=cell(row, min(stray)))
    if not labelled and len(body) < len(names) and (rows := _in_place(body, header.number + 1, columns)):
        return Layout(rows, columns, names)
    if len(body) != len(names):
        raise _not_square(body, len(names))
    if not labelled or (not any(side in row.texts for row in body) and body[0].label(side) not in names):
        return Layout(body, columns, names)
    key = str.casefold if len({name.casefold() for name in names}) == len(names) else str
    keys, by_name = set(map(key, names)), {}
    for row in body:
        if (name := key(row.label(side))) not in keys or name in by_name:
            raise InputError(
                "{cell}: the name {name!r} is repeated, or is not among those along the top.",
                cell=cell(row, side),
                name=row.label(side),
            )
        by_name[name] = row
    return Layout([by_name[key(name)] for name in names], columns, names)


def _unheaded(body: list[Row], threshold_column: int | None, top: int) -> Layout:
    """`top` is the number of the first row below any title."""
    used = set().union(*(row.filled.tolist() for row in body)) - {threshold_column}
    left, right = min(used, default=0), max(used, default=0)
    if all(left in row.texts for row in body):
        if not len(body) - 1 <= right - left <= len(body):
            raise _not_square(body, right - left)
        return Layout(body, left + 1 + np.arange(len(body)), [row.label(left) for row in body])
    for row in body:
        if row.texts:
            raise not_a_number(row, min(row.texts))
    compact = Layout(body, np.array(sorted(used))) if len(used) == len(body) else None
    if compact and all(row.value(column) == 0 for row, column in zip(body, compact.columns, strict=True)):
        return compact
    # With an empty diagonal, a neuron's row or column may be wholly empty, and only their places tell.
    first = body[0].number
    for start, column in ((top, 0), (first, left), (first, left - 1), (first - 1, left)):
        # A square that stands clear of the corner by itself has a margin, not empty neurons.
        if start >= top and column >= 0 and not (start < first and column < left):
            columns = column + np.arange(max(right - column, body[-1].number - start) + 1)
            if rows := _in_place(body, start, columns):
                return Layout(rows, columns)
    if compact is None:
        raise _not_square(body, len(used))
    return compact


def _in_place(body: list[Row], first: int, columns: Indices) -> list[Row] | None:
    """The rows from number `first`, empty ones included, if so read they have an empty diagonal and are symmetric."""
    if body[-1].number >= first + len(columns) or len(columns) ** 2 > MAX_CELLS:
        return None
    by_number = {row.number: row for row in body}
    rows = [by_number.get(number, Row(number, np.empty(0), {})) for number in range(first, first + len(columns))]
    if any(row.label(column) for row, column in zip(rows, columns, strict=True)):
        return None
    filled = ~np.isnan(as_matrix(rows, columns))
    return rows if _one_triangle(filled) or (filled == filled.T).all() else None


def _one_triangle(matrix: np.ndarray) -> bool:
    return not (np.triu(matrix).any() and np.tril(matrix).any())


def _symmetric(layout: Layout) -> Floats:
    rows, columns, names = layout
    weights = np.nan_to_num(as_matrix(rows, columns), copy=False)
    if (loops := np.flatnonzero(weights.diagonal())).size:
        raise InputError(
            "{cell} is {value}, but the diagonal must be 0 or empty: no neuron is linked to itself.",
            cell=cell(rows[loops[0]], columns[loops[0]]),
            value=weights[loops[0], loops[0]],
        )
    if _one_triangle(weights):
        return weights + weights.T
    for first, row in enumerate(weights):
        if (unequal := np.flatnonzero(abs(row - weights[:, first]) > 1e-12 * abs(row))).size:
            second = unequal[0]
            there, back = address(rows[first].number, columns[second]), address(rows[second].number, columns[first])
            raise InputError(
                "The weights are not symmetric: cell {first} is {value}, but {second} is {reverse}.",
                first=f"{there} ({names[first]} → {names[second]})" if names else there,
                value=row[second],
                second=back,
                reverse=weights[second, first],
            )
    return weights


def _row_thresholds(row: Row, columns: Indices, threshold_column: int | None) -> Floats:
    heading = row.filled[0]
    if heading == columns[0]:  # with no names down the side, the heading pushes the numbers along
        columns = columns + 1
    if stray := set(row.filled.tolist()) - {heading, threshold_column, *columns.tolist()}:
        raise InputError("{cell} is in a column that has no name.", cell=cell(row, min(stray)))
    return _sign(row.label(heading)) * np.nan_to_num(as_matrix([row], columns)[0])


def _not_square(body: list[Row], columns: int) -> InputError:
    return InputError(
        "The weights must be a square, but rows {first} to {last} hold {rows:,} rows of {columns:,} columns. "
        "A last row or column of thresholds needs the heading θ, threshold or bias.",
        first=body[0].number,
        last=body[-1].number,
        rows=len(body),
        columns=columns,
    )
