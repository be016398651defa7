"""QUBO: minimise or maximise Σ_{i≤j} q_ij x_i x_j. The energy is that value, or its negative where it is maximised."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from bm_gui.core.messages import Message
from bm_gui.core.network import Floats, Indices, Network, State
from bm_gui.problems.problem import Problem


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Qubo(Problem):
    maximize: bool = False

    def objective(self, state: ArrayLike) -> float:
        energy = self.network.energy(state)
        return 0.0 - energy if self.maximize else energy

    def answer(self, state: State) -> Message:
        if self.maximize:
            return Message("Value {value:,.12g}, to be maximised", value=self.objective(state))
        return Message("Value {value:,.12g}, to be minimised", value=self.objective(state))


def qubo_network(size: int, first: Indices, second: Indices, values: Floats, maximize: bool) -> Network:
    """The network of terms q x_i x_j, which are linear where i = j. Repeated terms add up."""
    costs = 0.0 - values if maximize else values
    linear = first == second
    thresholds = np.bincount(first[linear], costs[linear], size)
    return Network.from_links(size, first[~linear], second[~linear], 0.0 - costs[~linear], thresholds)
