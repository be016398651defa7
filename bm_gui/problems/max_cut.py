"""Max-Cut: put each vertex on one of two sides so that the links between the sides weigh the most.

cut = Σ c_ij (x_i + x_j − 2 x_i x_j), so w_ij = −2 c_ij and θ_i = −Σ_j c_ij make the energy −cut.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bm_gui.core.messages import Message
from bm_gui.core.network import Floats, Indices, Network, State, check_size
from bm_gui.core.options import rounded
from bm_gui.core.settings import Settings
from bm_gui.core.suggest import suggest_temperatures
from bm_gui.problems.problem import Problem
from bm_gui.problems.recipe import SEED, Parameter, Recipe, stable_random, watching_speed


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class MaxCut(Problem):
    """A vertex is a neuron, and its side is that neuron's state."""

    def cut_links(self, state: State) -> NDArray[np.bool_]:
        """Which of `network.links` join the two sides."""
        first, second, _ = self.network.links
        return state[first] != state[second]

    def objective(self, state: ArrayLike) -> float:
        return self._weight(self.cut_links(self.network.as_state(state)))

    def answer(self, state: State) -> Message:
        cut = self.cut_links(state)
        return Message(
            "Cut {weight:,.12g}: {cut:,} of {links:,} links join the two sides",
            weight=self._weight(cut),
            cut=np.count_nonzero(cut),
            links=cut.size,
        )

    def _weight(self, cut: NDArray[np.bool_]) -> float:
        return 0.0 - float((self.network.links[2] * cut).sum()) / 2


def cut_network(
    size: int, first: Indices, second: Indices, weights: Floats, names: Iterable[str] | None = None
) -> Network:
    """The network of a graph without loops. Repeated links add up."""
    check_size(size, len(first))
    degrees = np.bincount(first, weights, size) + np.bincount(second, weights, size)
    return Network.from_links(size, first, second, 0.0 - 2 * weights, 0.0 - degrees, names=names)


class MaxCutRecipe(Recipe, frozen=True, tag="max-cut"):
    """A random graph in which each pair is linked with probability `density`."""

    size: int = 24
    density: float = 0.2
    seed: int = 0

    def parameters(self) -> dict[str, Parameter]:
        return {
            "size": Parameter(Message("Vertices"), int, 2, 2000),
            "density": Parameter(Message("Density"), float, 0.001, 1),
            "seed": SEED,
        }

    def build(self) -> MaxCut:
        first, second = np.triu_indices(self.size, 1)
        linked = stable_random(self.seed).random_sample(first.size) < self.density
        network = cut_network(self.size, first[linked], second[linked], np.ones(np.count_nonzero(linked)))
        hot, cold = suggest_temperatures(network)
        settings = Settings(
            t0=rounded(2 * hot), t_final=rounded(cold), rate=0.95, updates_per_temperature=4 * self.size
        )
        return MaxCut(network=network, recipe=self, settings=settings, speed=watching_speed(settings))
