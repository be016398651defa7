"""N queens. A neuron is a square, and E = penalty × attacking pairs + (N − queens).

Each queen earns 1, so with a penalty above 1 the states of energy 0 are exactly the solutions.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from bm_gui.core.messages import Message
from bm_gui.core.network import Indices, Network, State
from bm_gui.core.settings import Settings
from bm_gui.problems.constrained import Constrained, counted
from bm_gui.problems.recipe import PENALTY, Parameter, Recipe, watching_speed


class QueensRecipe(Recipe, frozen=True, tag="queens"):
    size: int = 8
    penalty: float = 1.25

    def parameters(self) -> dict[str, Parameter]:
        return {"size": Parameter(Message("Queens"), int, 4, 64), "penalty": PENALTY}

    def build(self) -> "Queens":
        squares = self.size**2
        row, column = np.divmod(np.arange(squares, dtype=np.int16), self.size)
        down, across = row - row[:, np.newaxis], column - column[:, np.newaxis]
        first, second = np.triu((down == 0) | (across == 0) | (abs(down) == abs(across)), 1).nonzero()
        network = Network.from_links(squares, first, second, -self.penalty, np.full(squares, -1.0), self.size)
        settings = Settings(t0=0.4, t_final=0.06, rate=0.97, updates_per_temperature=50 * squares)
        return Queens(
            network=network,
            recipe=self,
            grid=(self.size, self.size),
            settings=settings,
            speed=watching_speed(settings),
        )


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Queens(Constrained):
    recipe: QueensRecipe

    def lines(self, state: State) -> tuple[Indices, ...]:
        """Each queen's row, column and two diagonals."""
        row, column = np.divmod(np.flatnonzero(state), self.recipe.size)
        return row, column, row + column, row - column + self.recipe.size

    def attacks(self, state: State) -> int:
        """How many pairs of queens share a line."""
        counts = np.concatenate([np.bincount(line) for line in self.lines(state)])
        return int((counts * (counts - 1)).sum()) // 2

    def objective(self, state: ArrayLike) -> float | None:
        """The number of queens in a solution."""
        return None if self.broken(self.network.as_state(state)) else float(self.recipe.size)

    def broken(self, state: State) -> list[Message]:
        return counted(
            (Message("pairs of queens that attack each other"), self.attacks(state)),
            (Message("queens missing"), max(0, self.recipe.size - np.count_nonzero(state))),
        )

    def valid_answer(self, state: State) -> Message:
        return Message("Solved: {count} queens, and none attacks another", count=self.recipe.size)

    def valid_state(self, near: State) -> State:
        """The staircase construction, which solves every board from 4×4."""
        size = self.recipe.size
        evens, odds = list(range(2, size + 1, 2)), list(range(1, size + 1, 2))
        if size % 6 == 2:
            odds = [3, 1, *odds[3:], 5]
        elif size % 6 == 3:
            evens, odds = [*evens[1:], 2], [*odds[2:], 1, 3]
        return np.eye(size, dtype=np.uint8)[np.array(evens + odds) - 1].ravel()
