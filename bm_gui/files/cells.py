"""Rows of cells from a workbook, a delimited file or pasted text, with the habits of spreadsheets undone."""

import csv
import math
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from io import BytesIO
from itertools import islice
from typing import NamedTuple

import numpy as np

from bm_gui.core.messages import InputError, Message, Progress, no_progress
from bm_gui.core.network import MAX_MAGNITUDE, Floats, Indices
from bm_gui.files.text import Source, as_number, lines

MAX_CELLS = 50_000_000
WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
TEXT_MARK = "'"  # what spreadsheets put before text that would otherwise be a formula or a number
TRUTH = {"true": 1.0, "false": 0.0}
# Marks that cannot be separating thousands, as they could in 1,234 and 1.234.
DECIMAL_COMMA, DECIMAL_POINT = (
    re.compile(rf"(?:\b0|\d{{4}}){mark}\d|\d{mark}(?!\d{{3}}\b)\d") for mark in (",", r"\.")
)
POINT_GROUPED = re.compile(r"\W?[1-9]\d{0,2}(\.\d{3})+")


class Row(NamedTuple):
    """A row with something in it. Columns count from 0, and `number` from 1."""

    number: int
    values: Floats
    """NaN where a cell is empty or holds text."""
    texts: dict[int, str]

    @property
    def filled(self) -> Indices:
        filled = ~np.isnan(self.values)
        filled[list(self.texts)] = True
        return np.flatnonzero(filled)

    @property
    def has_numbers(self) -> bool:
        return not np.isnan(self.values).all()

    def value(self, column: int) -> float:
        return float(self.values[column]) if column < len(self.values) else math.nan

    def label(self, column: int) -> str:
        """The cell as text, which is empty for an empty cell."""
        return self.texts.get(column, "") if math.isnan(self.value(column)) else f"{self.value(column):.15g}"


def address(row: int, column: int) -> str:
    """Such as B3, for row number 3 and column 1."""
    letters = ""
    while column >= 0:
        column, letter = divmod(column, 26)
        letters, column = chr(ord("A") + letter) + letters, column - 1
    return f"{letters}{row}"


def file_rows(source: Source) -> list[Row]:
    if source.content.startswith(WORKBOOK_STARTS):
        return _rows(_workbook_cells(source), None)
    return text_rows(source.text, source.progress)


def text_rows(text: str, progress: Progress = no_progress) -> list[Row]:
    text = text.lstrip("\ufeff")
    if declared := re.match(r'"?sep=(.)"?\s*?(\r\n?|\n)', text, re.IGNORECASE):
        text = text[declared.end() :]
    delimiter = declared[1] if declared else _delimiter(text)
    marks = " ".join(cell for cells in islice(_split(text, delimiter), 100) for cell in cells[:500] if _numeric(cell))
    comma, point = bool(DECIMAL_COMMA.search(marks)), bool(DECIMAL_POINT.search(marks))
    return _rows(_split(text, delimiter, progress), comma if comma != point else None)


def as_matrix(rows: list[Row], columns: Indices) -> Floats:
    """These columns' numbers, with NaN for empty cells. Text among them is refused."""
    _check_cells(len(rows) * len(columns))
    matrix, wanted = np.full((len(rows), len(columns)), np.nan), set(columns.tolist())
    for place, row in enumerate(rows):
        if texts := wanted.intersection(row.texts):
            raise not_a_number(row, min(texts))
        present = columns < len(row.values)
        matrix[place, present] = row.values[columns[present]]
    return matrix


def counts_up(values: Floats) -> bool:
    """Whether these are 0, 1, 2, … or 1, 2, 3, …, as the numbers of rows and columns are."""
    return len(values) > 1 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def cell(row: Row, column: int) -> Message:
    return Message(
        "Row {row}, column {column} (cell {address})",
        row=row.number,
        column=column + 1,
        address=address(row.number, column),
    )


def not_a_number(row: Row, column: int) -> InputError:
    text = row.texts[column][:40]
    if _numeric(text):
        return InputError(
            "{cell}: {text!r} can be read in more than one way. Write it without thousands separators.",
            cell=cell(row, column),
            text=text,
        )
    return InputError("{cell}: {text!r} is not a finite number.", cell=cell(row, column), text=text)


def _numeric(text: str) -> bool:
    return re.fullmatch(r"\s*\W?\d+[.,][\d.,]*(e\W?\d+)?\s*", text, re.IGNORECASE) is not None


def _delimiter(text: str) -> str | None:
    """The first that most lines have outside quotes. Commas come last, since they may be decimal. None is spaces."""
    sample = [re.sub(r'"[^"]*"', "", line) for line in islice(filter(str.strip, lines(text)), 60)]
    # Title lines may outnumber the rows of a small table, so those that end in a number decide where they can.
    numeric = [line for line in sample if re.search(r"(^|[\s;|,，])\W?\d[\d.,]*[\s;|,，]*$", line)]
    for voters in (numeric, sample):
        for mark in "\t;|,，":
            if voters and 2 * sum(mark in line for line in voters) >= len(voters):
                return mark
        if len(numeric) > 1:
            break
    return None


def _split(text: str, delimiter: str | None, progress: Progress = no_progress) -> Iterator[list[str]]:
    if delimiter is None:
        yield from (line.split() for line in lines(text, progress))
        return
    reader = csv.reader((line + "\n" for line in lines(text, progress)), delimiter=delimiter, skipinitialspace=True)
    try:
        yield from reader
    except csv.Error as error:
        raise InputError("Line {line}: {cause}", line=reader.line_num, cause=error) from None


def _workbook_cells(source: Source) -> Iterator[list[str]]:
    """The first sheet that has numbers in it."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        workbook = CalamineWorkbook.from_filelike(BytesIO(source.content))
        for name in workbook.sheet_names:
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
            if sheet.start is None:
                continue
            _check_cells(sheet.height * sheet.width)
            if any(as_number(str(value)) is not None or value is True for row in sheet.iter_rows() for value in row):
                for done, row in enumerate(sheet.iter_rows()):
                    source.progress(done / (sheet.total_height + 1))
                    yield [""] * sheet.start[1] + [str(value) for value in row]
                return
    except CalamineError as error:
        raise InputError("The workbook cannot be read: {cause}", cause=error) from None


def _rows(table: Iterable[list[str]], decimal_comma: bool | None) -> list[Row]:
    @lru_cache(4096)
    def convert(text: str) -> float:
        text = text.strip()
        if decimal_comma and POINT_GROUPED.fullmatch(text):
            return math.nan
        value = TRUTH.get(text.lower(), as_number(text, decimal_comma))
        return value if value is not None and abs(value) <= MAX_MAGNITUDE else math.nan

    rows, count = [], 0
    for number, cells in enumerate(table, 1):
        _check_cells(count := count + len(cells))
        values = np.array([convert(text) for text in cells], np.float64)
        unread = np.flatnonzero(np.isnan(values)).tolist()
        texts = {column: text.removeprefix(TEXT_MARK) for column in unread if (text := cells[column].strip())}
        if texts or len(unread) < len(cells):
            rows.append(Row(number, values, texts))
    if not rows:
        raise InputError("The table is empty.")
    return rows


def _check_cells(count: int) -> None:
    if count > MAX_CELLS:
        raise InputError("The table has more than the limit of {limit:,} cells.", limit=MAX_CELLS)
