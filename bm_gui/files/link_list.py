"""Lines of `i j value` under a header that counts them, which four formats have in common."""

from array import array
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bm_gui.core.messages import InputError
from bm_gui.core.network import MAX_MAGNITUDE, Floats, Indices, check_size
from bm_gui.files.text import as_number, number, whole

Lines = Iterator[tuple[int, list[str]]]
MAX_TITLE_LINES = 10


class Entries(NamedTuple):
    """Indices count from 0."""

    first: Indices
    second: Indices
    values: Floats


def read_counts(lines: Lines) -> tuple[int, int, int]:
    """The line number, n and m of the header `n m`, below any title."""
    for (line, words), _ in zip(lines, range(MAX_TITLE_LINES), strict=False):
        if as_number(words[0]) is None or (len(words) > 1 and as_number(words[1]) is None):
            continue
        if len(words) not in (2, 3):
            raise InputError("Line {line}: the header must be two counts, of vertices and of links.", line=line)
        return line, whole(words[0], line), whole(words[1], line)
    raise InputError("The file does not start with two counts, of vertices and of links. Is it in another format?")


def problem_line(lines: Lines, shape: str, counts: int) -> tuple[int, list[int]]:
    """The number of the `p` line of a DIMACS-like file, and the counts that end it."""
    for line, words in lines:
        if words[0].lower() == "p":
            if len(words) != len(shape.split()):
                raise InputError("Line {line}: expected “{shape}”.", line=line, shape=shape)
            return line, [whole(word, line) for word in words[-counts:]]
        if words[0].lower() == "e" or all(as_number(word) is not None for word in words):
            raise InputError("Line {line}: the line “{shape}” must come first.", line=line, shape=shape)
    raise InputError("The file has no line “{shape}”.", shape=shape)


def without_comments(lines: Lines) -> Lines:
    return (entry for entry in lines if entry[1][0][0] not in "cC")


def read_entries(
    lines: Lines, line: int, size: int, count: int, base: int, widths: tuple[int, ...] = (3,), loops: bool = True
) -> Entries:
    """Exactly `count` entries after the header on `line`, all of one of the `widths`. Two words mean the value 1."""
    check_size(size, count - size if loops else count)
    firsts, seconds, values = array("i"), array("i"), array("d")
    last = size - 1 + base
    for line, words in lines:
        if len(values) == count:
            if words == ["\x1a"] or words[0].upper() == "EOF":
                break
            raise InputError("Line {line}: more entries than the {count:,} in the header.", line=line, count=count)
        if len(words) not in widths:
            raise InputError(
                "Line {line}: expected {expected} numbers, not {found}.",
                line=line,
                expected=widths[0],
                found=len(words),
            )
        widths = (len(words),)
        weight = words[2] if len(words) == 3 else "1"
        try:
            first, second, value = int(words[0]), int(words[1]), float(weight)
            plain = base <= first <= last and base <= second <= last and abs(value) <= MAX_MAGNITUDE
        except ValueError:
            plain = False
        if not plain:
            first, second = whole(words[0], line, base, last), whole(words[1], line, base, last)
            value = number(weight, line)
        if first == second and value and not loops:
            raise InputError("Line {line}: vertex {vertex} is linked to itself.", line=line, vertex=first)
        firsts.append(first - base)
        seconds.append(second - base)
        values.append(value)
    if len(values) < count:
        raise InputError(
            "Line {line}: the file ends after {found:,} of the {count:,} entries in its header.",
            line=line,
            found=len(values),
            count=count,
        )
    return Entries(np.asarray(firsts), np.asarray(seconds), np.asarray(values))
