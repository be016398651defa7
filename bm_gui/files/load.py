"""From whatever names a problem to the problem."""

import os
import re
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from bm_gui.core.messages import InputError, Progress, no_progress
from bm_gui.core.network import Network
from bm_gui.files import document
from bm_gui.files.atomic import FilePath
from bm_gui.files.examples import example_files
from bm_gui.files.text import Source, read_file
from bm_gui.problems.bqm import from_bqm, is_bqm
from bm_gui.problems.colouring import Colouring
from bm_gui.problems.max_cut import MaxCut
from bm_gui.problems.problem import Problem
from bm_gui.problems.qubo import Qubo

FORMATS = {
    "document": (".json",),
    "gset": (".mc",),
    "biqmac": (".sparse",),
    "qbsolv": (".qubo",),
    "tsplib": (".tsp",),
    "dimacs": (".col",),
    "gml": (".gml",),
    "graphml": (".graphml",),
    "table": (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods"),
}
"""Each format's name, which is also that of its module, and its extensions."""

# For files with no telling extension, such as .txt. The first that matches decides, and otherwise it is Gset.
SIGNS = {
    "document": r"\A\s*\{",
    "graphml": r"<graphml",
    "gml": r"^\s*graph\s*\[",
    "qbsolv": r"^\s*p\s+qubo\s",
    "dimacs": r"^\s*p\s+(edges?|col)\s",
    "tsplib": r"^\s*(DIMENSION|EDGE_WEIGHT_TYPE)\s*:",
    "gset": r"\A(\s*[^\d\s].*\n)*\s*[1-9]\d*[ \t,;]+\d+([ \t,;]+\w+)?[ \t,;]*(#.*)?$",
    "table": r"\t",
}


def load(
    source: FilePath | Problem | Network,
    format: str | None = None,
    maximize: bool = False,
    colours: int | None = None,
    progress: Progress = no_progress,
) -> Problem:
    """The problem of an example's name, a file's path, a `Problem` or a `Network`. `progress` may raise `Cancelled`."""
    if isinstance(source, Problem):
        problem = source
    elif isinstance(source, Network):
        problem = Problem(network=source)
    elif is_bqm(source):
        problem = from_bqm(source)
    elif not isinstance(source, str | os.PathLike):
        raise InputError(
            "A source is an example's name, a file's path, a Problem or a Network, not {kind}.",
            kind=type(source).__name__,
        )
    elif isinstance(source, str) and source in example_files():
        problem = replace(document.read(Source(example_files()[source].read_bytes())), reading=None)
    else:
        path = Path(source)
        if not path.suffix and len(path.parts) < 2 and not os.path.isfile(path):  # noqa: PTH113 (never raises)
            raise InputError(
                "There is no file or example {name!r}. The examples are {names}.",
                name=str(source),
                names=", ".join(example_files()),
            )
        problem = _read(path, format, Source(read_file(path), maximize, colours, progress))
    if maximize and not (isinstance(problem, MaxCut) or (isinstance(problem, Qubo) and problem.maximize)):
        raise InputError("Only a QUBO file can be maximised.")
    if colours is not None:
        if not isinstance(problem, Colouring):
            raise InputError("Only a colouring problem has a number of colours.")
        if colours != problem.recipe.colours:
            return problem.rebuilt(colours=colours)
    return problem


def _read(path: Path, format: str | None, source: Source) -> Problem:
    name = _guess(path, source) if format is None else _named(format)
    problem: Problem = import_module(f"bm_gui.files.{name}").read(source)
    source.progress(1.0)
    return problem if name == "document" else replace(problem, title=path.name)


def _named(format: str) -> str:
    wanted = str(format).lower().lstrip(".")
    for name, extensions in FORMATS.items():
        if wanted == name or f".{wanted}" in extensions:
            return name
    raise InputError("There is no format {format!r}. The formats are {names}.", format=format, names=", ".join(FORMATS))


def _guess(path: Path, source: Source) -> str:
    # Browsers and Notepad add .txt to names that have an extension already.
    file_name = path.name.lower().removesuffix(".txt")
    for name, extensions in FORMATS.items():
        if file_name.endswith(extensions):
            return name
    head = "\n".join(line.strip(" ") for line in source.text[:20_000].splitlines() if line.strip())
    return next((name for name, sign in SIGNS.items() if re.search(sign, head, re.MULTILINE | re.IGNORECASE)), "gset")
