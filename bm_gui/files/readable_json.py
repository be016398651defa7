"""JSON with a line for each key and for each row of a table, but not for each number."""

from collections.abc import Iterator
from typing import Any

import msgspec
import numpy as np

from bm_gui.core.messages import Progress

ROWS_AT_ONCE = 20_000  # a million would hold the GIL, and so the window, for a noticeable time


def formatted(value: Any, progress: Progress, indent: str = "", key: str = "") -> Iterator[str]:
    """The text in pieces. A record array counts as a table."""
    inner = indent + "  "
    if isinstance(value, dict) and value:
        for index, (name, part) in enumerate(value.items()):
            yield f"{',' if index else '{'}\n{inner}{_json(str(name))}: "
            yield from formatted(part, progress, inner, name)
        yield f"\n{indent}}}"
    elif isinstance(value, np.ndarray) or (
        isinstance(value, list | tuple) and value and (key == "patterns" or isinstance(value[0], list | tuple | dict))
    ):
        for first in range(0, len(value), ROWS_AT_ONCE):
            yield f"{',' if first else '['}\n{inner}"
            if first:
                progress(first / len(value))
            rows = value[first : first + ROWS_AT_ONCE]
            yield f",\n{inner}".join([_json(row) for row in (rows.tolist() if isinstance(rows, np.ndarray) else rows)])
        yield f"\n{indent}]"
    else:
        yield _json(value)


def _json(value: object) -> str:
    return msgspec.json.format(msgspec.json.encode(value), indent=0).decode()
