"""The examples: documents in the package's resources."""

from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import NamedTuple

from bm_gui.files.document import SUFFIX, read_heading

OPENING = "traps"
GALLERY = (
    OPENING,
    "three-neurons",
    "three-neurons-trap",
    "textbook",
    "max-cut",
    "ising",
    "memory",
    "queens",
    "colouring",
    "salesman",
    "xor",
    "xor-no-hidden",
    "encoder-4-2-4",
    "encoder-8-3-8",
    "bars-and-stripes",
)


class Example(NamedTuple):
    name: str
    title: str
    description: str


def example_files() -> dict[str, Traversable]:
    """Each example's file by name: those of `GALLERY` in its order, then any others."""
    found = {file.name: file for file in (files("bm_gui.resources") / "examples").iterdir()}
    others = sorted(name.removesuffix(SUFFIX) for name in found if name.endswith(SUFFIX))
    return {name: found[name + SUFFIX] for name in (*GALLERY, *others)}


def examples() -> list[Example]:
    headings = {name: read_heading(file.read_bytes()) for name, file in example_files().items()}
    return [Example(name, heading.title, heading.description) for name, heading in headings.items()]
