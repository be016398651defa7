"""Graph colouring. Neuron v·colours + c says that vertex v has colour c.

E = clashing links + penalty × Σ_v (colours of v − 1)², which is 0 exactly for a proper colouring.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from bm_gui.core.messages import InputError, Message, Progress, no_progress
from bm_gui.core.network import Floats, Indices, Network, State, check_size
from bm_gui.core.settings import Settings
from bm_gui.core.suggest import optimiser_settings
from bm_gui.problems.constrained import Constrained, counted, pairs_within
from bm_gui.problems.recipe import PENALTY, SEED, Parameter, Recipe, stable_random, watching_speed

NO_COLOUR, SEVERAL_COLOURS = -1, -2
MAX_COLOURS = 2000


class ColouringRecipe(Recipe, frozen=True, tag="colouring"):
    """The graph of `links` (0-based), or without them a random planar map, which four colours always suffice for."""

    vertices: int = 20
    colours: int = 4
    penalty: float = 1.0
    seed: int = 0
    links: tuple[tuple[int, int], ...] | None = None

    def parameters(self) -> dict[str, Parameter]:
        own = {"colours": Parameter(Message("Colours"), int, 1, MAX_COLOURS), "penalty": PENALTY}
        if self.links is not None:
            return own
        return own | {"vertices": Parameter(Message("Vertices"), int, 4, 1000), "seed": SEED}

    def build(self) -> "Colouring":
        vertices, colours = self.vertices, self.colours
        size = vertices * colours
        check_size(size)
        coordinates, links = _random_map(vertices, self.seed) if self.links is None else (None, self._checked_links())
        check_size(size, size * (colours - 1) // 2 + len(links) * colours)
        neurons = np.arange(size).reshape(vertices, colours)
        first, second = pairs_within(neurons)
        network = Network.from_links(
            size,
            np.concatenate([first, neurons[links[:, 0]].ravel()]),
            np.concatenate([second, neurons[links[:, 1]].ravel()]),
            np.repeat([-2 * self.penalty, -1.0], [first.size, len(links) * colours]),
            np.full(size, -self.penalty),
            self.penalty * vertices,
        )
        if self.links is None:
            settings = Settings(t0=0.5, t_final=0.06, rate=0.97, updates_per_temperature=40 * size)
        else:
            settings = optimiser_settings(network).replace(t0=0.4, t_final=0.06)
        return Colouring(
            network=network,
            recipe=self,
            grid=(vertices, colours),
            settings=settings,
            speed=watching_speed(settings),
            links=links,
            coordinates=coordinates,
        )

    def _checked_links(self) -> Indices:
        for first, second in self.links or ():
            if first == second or not (0 <= first < self.vertices and 0 <= second < self.vertices):
                raise InputError("There can be no link from {first} to {second}.", first=first, second=second)
        return distinct_links(np.array(self.links, np.int64).reshape(-1, 2))


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Colouring(Constrained):
    recipe: ColouringRecipe
    links: Indices
    """The graph's links, as rows of two vertices."""
    coordinates: Floats | None
    """Where to draw each vertex. None leaves it to the window."""

    def colours(self, state: State) -> Indices:
        """Each vertex's colour from 0, or NO_COLOUR, or SEVERAL_COLOURS."""
        table = state.reshape(self.recipe.vertices, -1)
        counts = table.sum(axis=1)
        return np.select([counts == 0, counts > 1], [NO_COLOUR, SEVERAL_COLOURS], table.argmax(axis=1))

    def clashes(self, state: State) -> NDArray[np.bool_]:
        """Which of `links` join vertices that share a colour."""
        packed = np.packbits(state.reshape(self.recipe.vertices, -1), axis=1)
        return np.asarray((packed[self.links[:, 0]] & packed[self.links[:, 1]]).any(axis=1))

    def objective(self, state: ArrayLike) -> float | None:
        """The number of clashing links, where every vertex has one colour."""
        state = self.network.as_state(state)
        return None if self.broken(state) else float(self.clashes(state).sum())

    def broken(self, state: State) -> list[Message]:
        colours = self.colours(state)
        return counted(
            (Message("vertices without a colour"), np.count_nonzero(colours == NO_COLOUR)),
            (Message("vertices with several colours"), np.count_nonzero(colours == SEVERAL_COLOURS)),
        )

    def valid_answer(self, state: State) -> Message:
        if clashes := np.count_nonzero(self.clashes(state)):
            return Message("Not a proper colouring: links that clash: {count:,}", count=clashes)
        return Message("A proper colouring with {count} colours", count=np.unique(self.colours(state)).size)

    def valid_state(self, near: State) -> State:
        """`near`, with each vertex that lacks a single colour given the one that clashes least."""
        colours, count = self.colours(near), self.recipe.colours
        graph = _adjacency(self.recipe.vertices, self.links)
        for vertex in np.flatnonzero(colours < 0):
            around = colours[graph.indices[graph.indptr[vertex] : graph.indptr[vertex + 1]]]
            colours[vertex] = np.bincount(around[around >= 0], minlength=count).argmin()
        return (colours[:, np.newaxis] == np.arange(count)).astype(np.uint8).ravel()

    def diagnosis(self, best_state: State) -> Message | None:
        if self.broken(best_state) or not self.clashes(best_state).any():
            return super().diagnosis(best_state)
        enough = greedy_colours(self.recipe.vertices, self.links)
        if enough <= self.recipe.colours:
            return Message("The search failed: a proper colouring exists. Cool more slowly, or try another seed.")
        return Message(
            "The search may have failed, or {colours} colours may be too few. {enough} are certainly enough.",
            colours=self.recipe.colours,
            enough=enough,
        )


def distinct_links(links: Indices) -> Indices:
    """Each link once, whichever way round and however often it was given."""
    size = int(links.max(initial=0)) + 1
    return np.column_stack(np.divmod(np.unique(links.min(axis=1) * size + links.max(axis=1)), size))


def greedy_colours(vertices: int, links: Indices, progress: Progress = no_progress) -> int:
    """How many colours it takes to give each vertex in turn, busiest first, the lowest that is free."""
    graph = _adjacency(vertices, links)
    colours, degrees = np.full(vertices, NO_COLOUR), np.diff(graph.indptr)
    for vertex in np.argsort(-degrees, kind="stable")[: np.count_nonzero(degrees)].tolist():
        if vertex % 4096 == 0:
            progress(1.0)
        taken = set(colours[graph.indices[graph.indptr[vertex] : graph.indptr[vertex + 1]]].tolist())
        colours[vertex] = next(colour for colour in range(vertices) if colour not in taken)
    return max(1, int(colours.max()) + 1)


def _adjacency(vertices: int, links: Indices) -> sparse.csr_array:
    ends = links.ravel(), links[:, ::-1].ravel()
    return sparse.csr_array((np.ones(links.size, bool), ends), (vertices, vertices))


def _random_map(vertices: int, seed: int) -> tuple[Floats, Indices]:
    """Points near a square grid, linked along it and across one diagonal of each square."""
    random = stable_random(seed)
    width = int(np.ceil(np.sqrt(vertices * 1.2)))
    row, column = np.divmod(np.arange(vertices), width)
    coordinates = np.column_stack([column, row]) + random.uniform(-0.2, 0.2, (vertices, 2))
    links = []
    for vertex, falling in enumerate(random.random_sample(vertices) < 0.5):
        links.append((vertex, vertex + width))
        if column[vertex] < width - 1:
            links += [(vertex, vertex + 1), (vertex, vertex + width + 1) if falling else (vertex + 1, vertex + width)]
    return coordinates, distinct_links(np.array([link for link in links if link[1] < vertices]))
