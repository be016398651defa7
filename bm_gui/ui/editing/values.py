"""Single values as the user types them, in the table or on the graph."""

from functools import partial
from typing import Any

from bm_gui.core.messages import Message
from bm_gui.problems import edits
from bm_gui.ui.document.model import Document
from bm_gui.ui.toolkit.fields import parse_number


def exact_text(value: float | None) -> str:
    """Every digit, so that reading the text back changes nothing."""
    return "" if value is None else repr(float(value) + 0.0).removesuffix(".0")


def set_weight(document: Document, first: int, second: int, text: str) -> None:
    """No text removes the link."""
    weight = float(parse_number(text)) if text.strip() else None
    what = Message("Delete link") if weight is None else Message("Set weight")
    _set(document, what, weights={(first, second): weight})


def set_threshold(document: Document, neuron: int, text: str) -> None:
    _set(document, Message("Set threshold"), thresholds={neuron: float(parse_number(text.strip() or "0"))})


def set_name(document: Document, neuron: int, name: str) -> None:
    _set(document, Message("Rename neuron"), names={neuron: name})


def set_role(document: Document, neuron: int, role: str) -> None:
    _set(document, Message("Set role"), roles={neuron: role})


def _set(document: Document, what: Message, **values: Any) -> None:
    document.change(what, partial(edits.with_values, **values))
