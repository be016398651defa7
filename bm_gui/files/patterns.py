"""Pattern tables: one pattern a row, as 0/1 or ±1, under an optional header."""

import math
import re
from collections.abc import Sequence
from numbers import Real
from pathlib import Path

import numpy as np

from bm_gui.core.messages import InputError, Progress, no_progress
from bm_gui.core.network import State
from bm_gui.core.options import count
from bm_gui.files.atomic import FilePath
from bm_gui.files.cells import WORKBOOK_STARTS, Row, as_matrix, cell, counts_up, file_rows, text_rows
from bm_gui.files.text import Source, read_file

COLUMNS = count("how many of the table's columns to use")


def read_patterns(
    path: FilePath,
    width: int | None = None,
    cutoff: float | None = None,
    columns: int | None = None,
    progress: Progress = no_progress,
    names: Sequence[str] = (),
) -> State:
    """The file's patterns, as rows of 0 and 1.

    Each must have `width` values. With a `cutoff`, any number is allowed, and is on from the cut-off up. `columns`
    keeps only so many leading columns, which leaves out the class labels that data sets put last. A header
    of the neurons' `names` may have them in any order.
    """
    source = Source(read_file(Path(path)), progress=progress)
    if source.content.startswith(WORKBOOK_STARTS):
        return _patterns(file_rows(source), width, cutoff, columns, names)
    return patterns_from_text(source.text, width, cutoff, columns, progress, names)


def patterns_from_text(
    text: str,
    width: int | None = None,
    cutoff: float | None = None,
    columns: int | None = None,
    progress: Progress = no_progress,
    names: Sequence[str] = (),
) -> State:
    """The same for typed or pasted text, where a row may also be written 0110."""
    if cutoff is None:
        text = re.sub(r"(?m)^ *[01]{2,} *(?=\r|$)", lambda row: " ".join(row[0].strip()), text)
    return _patterns(text_rows(text, progress), width, cutoff, columns, names)


def _patterns(
    table: list[Row], width: int | None, cutoff: float | None, columns: int | None, names: Sequence[str]
) -> State:
    if cutoff is not None and not (isinstance(cutoff, Real) and math.isfinite(cutoff)):
        raise InputError("The cut-off must be a finite number, not {value!r}.", value=cutoff)
    rows, left, above = _body(table)
    found = int(rows[0].filled[-1]) + 1 - left
    if columns is not None:
        found = COLUMNS.checked("columns", columns)
        if width is not None and found != width:
            raise InputError("The patterns need {width:,} columns, not {columns:,}.", width=width, columns=found)
    width = found if width is None else width
    for row in rows:
        length = int(row.filled[-1]) + 1 - left
        if length < width:
            raise InputError(
                "{cell} is empty, but each pattern needs {width:,} values.", cell=cell(row, left + length), width=width
            )
        if length > width and columns is None:
            raise InputError(
                "{cell}: the row has {length:,} values, but a pattern has {width:,}. "
                "If the rest are labels, choose to use only the first {width:,} columns.",
                cell=cell(row, left + width),
                length=length,
                width=width,
            )
    values = as_matrix(rows, left + np.arange(width))
    if (empty := np.argwhere(np.isnan(values))).size:
        row, column = rows[empty[0, 0]], left + empty[0, 1]
        raise InputError(
            "{cell} is empty, but each pattern needs {width:,} values.", cell=cell(row, column), width=width
        )
    order = _by_header(above, left, width, names)
    if cutoff is not None:
        return (values >= cutoff).astype(np.uint8).take(order, axis=1)
    off = -1 if np.count_nonzero(values == -1) > np.count_nonzero(values == 0) else 0
    if (other := (values != 1) & (values != off)).any():
        place, column = divmod(int(other.argmax()), width)
        raise InputError(
            "{cell} is {value:g}, but patterns are all 0 and 1, or all −1 and 1. For other values, give a cut-off.",
            cell=cell(rows[place], left + column),
            value=values[place, column],
        )
    return (values == 1).astype(np.uint8).take(order, axis=1)


def _by_header(above: Row | None, left: int, width: int, names: Sequence[str]) -> list[int]:
    """Each neuron's column: by name if the header holds just their names, else in order."""
    places = {above.texts.get(left + column): column for column in range(width)} if above else {}
    return [places[name] for name in names] if names and places.keys() == set(names) else list(range(width))


def _body(rows: list[Row]) -> tuple[list[Row], int, Row | None]:
    """The rows without title, header, notes or a last column of words; the column after any labels; the row above."""
    numeric = [place for place, row in enumerate(rows) if row.has_numbers]
    if not numeric:
        raise InputError("The table has no patterns.")
    usual = np.median([rows[place].filled.size for place in numeric[:100]])
    data = [place for place in numeric if not _is_remark(rows[place], usual)] or numeric
    first, last = data[0], data[-1]
    top = rows[first].values[~np.isnan(rows[first].values)]
    if top.size > 2 and counts_up(top) and first < last:
        first += 1
    body = rows[first : last + 1]
    right = int(body[0].filled[-1])
    if len(body) > 1 and all(row.has_numbers and right in row.texts and row.filled[-1] == right for row in body):
        for row in body:
            del row.texts[right]
    left = int(min(row.filled[0] for row in body))
    numbers = np.array([row.value(left) for row in body])
    unheaded = first > 0 and rows[first - 1].filled[0] > left
    labels = all(left in row.texts for row in body) or (counts_up(numbers) and (len(body) > 2 or unheaded))
    return body, left + (labels and body[0].filled[-1] > left), rows[first - 1] if first else None


def _is_remark(row: Row, usual: float) -> bool:
    """Words with a number among them, such as a year. Anything that could be a mistyped pattern is not."""
    return bool(row.texts) and row.filled.size != usual and not np.isin(row.values, (-1, 0, 1)).any()
