"""Problems whose constraints are penalties in the energy, so that some states are no answer."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bm_gui.core.messages import Message, listed
from bm_gui.core.network import Indices, State
from bm_gui.problems.problem import Problem


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Constrained(Problem):
    def broken(self, state: State) -> list[Message]:
        """Each kind of constraint that the state breaks, with a count. Empty for a valid state."""
        raise NotImplementedError

    def valid_state(self, near: State) -> State:
        """A good valid state made without annealing, from `near` where that helps."""
        raise NotImplementedError

    def valid_answer(self, state: State) -> Message:
        raise NotImplementedError

    def answer(self, state: State) -> Message:
        if not (broken := self.broken(state)):
            return self.valid_answer(state)
        return Message("Not valid: {constraints}", constraints=listed(broken))

    def diagnosis(self, best_state: State) -> Message | None:
        if not self.broken(best_state):
            return None
        valid = self.valid_state(best_state)
        energies = {"invalid": self.network.energy(best_state), "valid": self.network.energy(valid)}
        if energies["invalid"] <= energies["valid"]:
            return Message(
                "The penalty is too weak: an invalid state has energy {invalid:.6g}, and a known valid one has "
                "{valid:.6g}. Raise the penalty.",
                **energies,
            )
        return Message(
            "The search may have failed: a known valid state has energy {valid:.6g}, below this run's best of "
            "{invalid:.6g}. Cool more slowly, or try another seed.",
            **energies,
        )


def counted(*constraints: tuple[Message, object]) -> list[Message]:
    """The constraints whose count is not 0, each with its count."""
    return [Message("{what}: {count:,}", what=what, count=count) for what, count in constraints if count]


def pairs_within(groups: NDArray[np.integer]) -> tuple[Indices, Indices]:
    """Every pair of neurons that share a row of `groups`."""
    first, second = np.triu_indices(groups.shape[1], 1)
    return groups[:, first].ravel(), groups[:, second].ravel()
