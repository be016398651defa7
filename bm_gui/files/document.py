"""The `.bm.json` document: data only, readable, and exact to the last bit."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Literal, TypeVar

import msgspec
import numpy as np

from bm_gui.core.messages import InputError, Message, Progress, no_progress
from bm_gui.core.network import MAX_MAGNITUDE, Network, State, check_size, state_text
from bm_gui.core.recording import Recording
from bm_gui.core.settings import Settings
from bm_gui.files.atomic import FilePath, replacing
from bm_gui.files.readable_json import formatted
from bm_gui.files.text import Source
from bm_gui.learning.options import Training
from bm_gui.problems.colouring import ColouringRecipe
from bm_gui.problems.ising import IsingRecipe
from bm_gui.problems.max_cut import MaxCut, MaxCutRecipe
from bm_gui.problems.memory import MemoryRecipe
from bm_gui.problems.problem import Problem
from bm_gui.problems.qubo import Qubo
from bm_gui.problems.queens import QueensRecipe
from bm_gui.problems.salesman import SalesmanRecipe

FORMAT, VERSION, SUFFIX = "bm-gui", 1, ".bm.json"
BYTES_AT_ONCE = 200_000
BETWEEN_LINKS = re.compile(rb"\]\s*,(?=\s*\[)")

AnyRecipe = MaxCutRecipe | IsingRecipe | MemoryRecipe | QueensRecipe | ColouringRecipe | SalesmanRecipe
Objective = Literal["energy", "cut", "qubo-minimum", "qubo-maximum"]
Part = TypeVar("Part")
AnyHeading = TypeVar("AnyHeading", bound="Heading")


class SavedNetwork(msgspec.Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    objective: Objective = "energy"
    names: list[str] | None = None
    roles: list[str] | None = None
    thresholds: list[float]
    offset: float = 0.0
    links: msgspec.Raw
    """`Links`, left to be decoded piece by piece."""


class Links(msgspec.Struct):
    links: list[tuple[int, int, float]]


class Heading(msgspec.Struct, kw_only=True, omit_defaults=True):
    """What every version has, and what can be read without building anything."""

    format: str
    version: int
    title: str = ""
    description: str = ""


class Document(Heading, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    notes: str = ""
    settings: Settings | None = None
    start: str | None = None
    speed: float | Literal["flat out"] | None = None
    recipe: AnyRecipe | None = None
    network: SavedNetwork | None = None
    positions: list[tuple[float, float]] | None = None
    grid: tuple[int, int] | None = None
    patterns: list[str] | None = None
    training: Training | None = None
    recording: Recording | None = None


def read_heading(content: bytes | str) -> Heading:
    return _checked(_decoded(content, Heading))


def read(source: Source) -> Problem:
    try:
        document = _checked(_decoded(source.text, Document))
    except InputError:
        read_heading(source.text)  # another program's file, or a newer version's, is not a damaged one
        raise
    if document.recipe is not None and document.network is None:
        problem: Problem = document.recipe.build()
    elif document.network is not None and document.recipe is None:
        problem = _problem(document.network, source.progress)
    else:
        raise _damaged(Message("it must hold either a network or a recipe"))
    network, settings = problem.network, problem.settings if document.settings is None else document.settings
    if document.start is not None:
        settings = settings.replace(start=network.as_state(_bits([document.start])[0]).tobytes())
    for neuron in settings.clamp or {}:
        network.index(neuron)
    speed = math.inf if isinstance(document.speed, str) else document.speed
    if speed is not None and speed <= 0:
        raise _damaged(Message("the speed must be above 0"))
    positions = None if document.positions is None else np.array(document.positions)
    if positions is not None and (len(positions) != network.size or abs(positions).max() > MAX_MAGNITUDE):
        raise _damaged(Message("there must be one finite position for each neuron"))
    if document.grid is not None and (min(document.grid) < 1 or math.prod(document.grid) != network.size):
        raise _damaged(Message("the grid must have one cell for each neuron"))
    return replace(
        problem,
        title=document.title,
        description=document.description,
        notes=document.notes,
        reading=Message(
            "Read as a bm-gui document of {size:,} neurons and {links:,} links.",
            size=network.size,
            links=network.link_count,
        ),
        settings=settings,
        speed=speed,
        positions=positions,
        grid=document.grid or problem.grid,
        patterns=None if document.patterns is None else _bits(document.patterns),
        training=document.training,
        recording=document.recording,
    )


def save(problem: Problem, path: FilePath, progress: Progress = no_progress) -> None:
    """Write the document. If that fails, the old file stays whole."""
    network, settings = problem.network, problem.settings
    clamp = settings.clamp and {network.index(neuron): int(value) for neuron, value in settings.clamp.items()}
    recipe: Any = problem.recipe
    document = Document(
        format=FORMAT,
        version=VERSION,
        title=problem.title,
        description=problem.description,
        notes=problem.notes,
        settings=settings.replace(start=None, clamp=clamp),
        start=None if settings.start is None else state_text(np.frombuffer(settings.start, np.uint8)),
        speed="flat out" if problem.speed == math.inf else problem.speed and float(problem.speed),
        recipe=recipe,
        network=_saved_network(problem) if recipe is None else None,
        positions=None if problem.positions is None else problem.positions.tolist(),
        grid=problem.grid and (int(problem.grid[0]), int(problem.grid[1])),
        patterns=None if problem.patterns is None else [state_text(row) for row in problem.patterns],
        training=problem.training,
        recording=problem.recording,
    )
    # The links stay an array, which is written a piece at a time.
    parts = msgspec.to_builtins(document, enc_hook=lambda _: None)
    if recipe is None:
        parts["network"]["links"] = np.rec.fromarrays(list(network.links)) if network.link_count else []
    with replacing(path) as file:
        file.writelines(formatted(parts, progress))
        file.write("\n")


def _checked(heading: AnyHeading) -> AnyHeading:
    if heading.format != FORMAT or heading.version < 1:
        raise InputError("This is not a bm-gui document.")
    if heading.version > VERSION:
        raise InputError(
            "The document is of version {version}, from a newer bm-gui. This one reads version {known}: update it.",
            version=heading.version,
            known=VERSION,
        )
    return heading


def _decoded(content: bytes | str, part: type[Part]) -> Part:
    try:
        return msgspec.json.decode(content, type=part)
    except (msgspec.DecodeError, RecursionError) as error:
        raise _damaged(error.__cause__ if isinstance(error.__cause__, InputError) else error) from None


def _damaged(cause: object) -> InputError:
    return InputError("The document is damaged, or is not from bm-gui: {cause}", cause=cause)


def _problem(saved: SavedNetwork, progress: Progress) -> Problem:
    size = len(saved.thresholds)
    check_size(size)
    pieces = []
    for links in _links_in_pieces(memoryview(saved.links), progress):
        for first, second, _ in links:
            if not (0 <= first < size and 0 <= second < size):
                raise InputError("There can be no link from {first} to {second}.", first=first, second=second)
        pieces.append(np.array(links, np.float64).reshape(-1, 3))
        check_size(size, sum(map(len, pieces)))
    firsts, seconds, weights = np.concatenate(pieces).T
    network = Network.from_links(
        size, firsts, seconds, weights, saved.thresholds, saved.offset, saved.names, saved.roles
    )
    if saved.objective == "energy":
        return Problem(network=network)
    if saved.objective == "cut":
        return MaxCut(network=network)
    return Qubo(network=network, maximize=saved.objective == "qubo-maximum")


def _links_in_pieces(text: memoryview, progress: Progress) -> Iterator[list[tuple[int, int, float]]]:
    """Decoding them all at once would hold the GIL, and so the window."""
    start, opening = 0, b""
    while start < len(text):
        progress(start / len(text))
        cut = BETWEEN_LINKS.search(text, start + BYTES_AT_ONCE)
        piece = bytes(text[start:]) if cut is None else bytes(text[start : cut.start()]) + b"]]"
        try:
            yield _decoded(b'{"links":' + opening + piece + b"}", Links).links
        except InputError:
            _decoded(b'{"links":' + bytes(text) + b"}", Links)  # to count the faulty link from the first
            raise
        start, opening = len(text) if cut is None else cut.end(), b"["


def _saved_network(problem: Problem) -> SavedNetwork:
    network = problem.network
    objective: Objective = "cut" if isinstance(problem, MaxCut) else "energy"
    if isinstance(problem, Qubo):
        objective = "qubo-maximum" if problem.maximize else "qubo-minimum"
    return SavedNetwork(
        objective=objective,
        names=None if network.own_names is None else list(network.own_names),
        roles=None if set(network.roles) == {"visible"} else list(network.roles),
        thresholds=network.thresholds.tolist(),
        offset=network.offset,
        links=msgspec.Raw(b"[]"),
    )


def _bits(rows: list[str]) -> State:
    bits = np.frombuffer("".join(rows).encode(), np.uint8) - np.uint8(ord("0"))
    if (bits > 1).any() or len(set(map(len, rows))) > 1:
        raise _damaged(Message("states and patterns must be rows of 0 and 1, of equal length"))
    return bits.reshape(len(rows), len(rows[0]) if rows else 0)
