"""The commands' arguments. Those of the settings and of training follow from their fields."""

from __future__ import annotations

import argparse
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from bm_gui.cli.commands import COMMANDS, window
from bm_gui.core.messages import InputError
from bm_gui.core.options import Field
from bm_gui.core.settings import FIELDS
from bm_gui.learning.options import FIELDS as TRAINING_FIELDS


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError("{message}. See {program} --help.", message=message.rstrip("."), program=self.prog)

    def add_fields(self, title: str, fields: Mapping[str, Field]) -> Any:
        group = self.add_argument_group(title, "Those left out come from the source, or are suggested by its weights.")
        for name, field in fields.items():
            option = f"--{name.replace('_', '-')}"
            if field.kind is str:
                group.add_argument(option, type=str.lower, metavar="NAME", help=f"{field.help}: {field.requirement}")
            else:
                group.add_argument(option, type=_number, metavar="N" if field.kind is int else "X", help=field.help)
        return group


def parser_for(name: str | None) -> _Parser:
    if name is None:
        summaries = "\n".join(f"  {key:10}{command.__doc__}" for key, command in COMMANDS.items())
        parser = _Parser(
            "bm-gui",
            usage="bm-gui [SOURCE] [options]\n       bm-gui COMMAND [SOURCE] [options]",
            description=window.__doc__,
            epilog=f"commands, which need no display and have a --help of their own:\n{summaries}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        parser.add_argument("--language", choices=("en", "zh_CN"), help="the language of the window")
        parser.add_argument("--present", action="store_true", help="start in presentation mode")
    else:
        parser = _Parser(f"bm-gui {name}", description=COMMANDS[name].__doc__)
    if name == "examples":
        return parser
    add = parser.add_argument
    add("source", metavar="SOURCE", nargs=None if name else "?", help="an example's name or a file's path")
    add("--format", help="the file's format, where its name and content do not tell")
    add("--maximize", action="store_true", help="maximise a QUBO")
    add("--colours", type=int, metavar="N", help="the number of colours of a colouring")
    if name:
        add("--json", action="store_true", help="print one JSON object")
    if name in ("anneal", "exact"):
        add(
            "--clamp", action="append", metavar="NEURON=0|1", help="hold a neuron, by name or 0-based index; repeatable"
        )
    if name == "anneal":
        add("--runs", type=_number, default=1, metavar="N", help="independent runs, of which the best is reported")
        add("--threads", type=_number, metavar="N", help="threads to use (default: one for each core)")
        add("--trace", type=_writable, metavar="FILE.csv", help="write the steps of the best run")
        settings = parser.add_fields("settings", FIELDS)
        settings.add_argument("--start", type=_state, metavar="BITS", help="the start state, such as 011")
    elif name == "exact":
        add("--temperature", type=_number, required=True, metavar="T", help="the temperature, which may be 0")
    elif name == "train":
        add("--patterns", metavar="FILE", help="a table with one pattern a row (default: the source's own)")
        add("--cutoff", type=float, metavar="X", help="allow any number in the table, and take it as on from X up")
        add("--columns", type=int, metavar="N", help="use only the table's first N columns")
        add("--out", type=_writable, metavar="FILE", help="save the trained network as a .bm.json document")
        parser.add_fields("training", TRAINING_FIELDS)
    return parser


def _number(text: str) -> float:
    """Whole numbers keep every digit, and may also be written as 1e6. The core checks the range."""
    for kind in (int, float):
        with suppress(ValueError):
            return kind(text)
    raise argparse.ArgumentTypeError(f"{text!r} is not a number")


def _state(text: str) -> list[int]:
    if set(text) - set("01, "):
        raise argparse.ArgumentTypeError("give a 0 or 1 for each neuron, such as 011")
    return [int(digit) for digit in text if digit in "01"]


def _writable(text: str) -> str:
    """Refuse a wrong path before the work and not after it."""
    path = Path(text)
    if os.path.isdir(path) or not (os.path.isdir(path.parent) and os.access(path.parent, os.W_OK)):  # noqa: PTH112
        raise argparse.ArgumentTypeError(f"{text!r} is not a file in a folder that exists and can be written")
    return text
