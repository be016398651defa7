"""An associative memory by Hebb's rule: w_ij = Σ_patterns s_i s_j with s = ±1, and θ_i = ½ Σ_j w_ij."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from bm_gui.core.messages import InputError, Message
from bm_gui.core.network import Floats, Network, State
from bm_gui.core.settings import Settings
from bm_gui.problems.problem import Problem
from bm_gui.problems.recipe import SEED, Parameter, Recipe, stable_random, watching_speed

Image = tuple[str, ...]
"""Rows of pixels: # is on and . is off."""

MAX_PIXELS, MAX_PATTERNS = 48 * 48, 500


class MemoryRecipe(Recipe, frozen=True, tag="memory"):
    """A run starts from the cue, with the fraction `noise` of its pixels flipped."""

    patterns: tuple[Image, ...]
    cue: Image
    noise: float = 0.0
    seed: int = 0

    def parameters(self) -> dict[str, Parameter]:
        return {"noise": Parameter(Message("Noise in the cue"), float, 0, 1), "seed": SEED}

    def with_patterns(self, patterns: ArrayLike) -> Self:
        """The recipe that stores these rows of 0 and 1."""
        return self.replace(patterns=tuple(map(self._image, np.asarray(patterns))))

    def with_cue(self, state: ArrayLike) -> Self:
        """The recipe whose runs start from exactly this state."""
        return self.replace(cue=self._image(state), noise=0.0)

    def build(self) -> "Memory":
        grid = len(self.cue), len(self.cue[0]) if self.cue else 0
        size = grid[0] * grid[1]
        if not (2 <= size <= MAX_PIXELS and 1 <= len(self.patterns) <= MAX_PATTERNS):
            raise InputError(
                "A memory holds 1 to {patterns} patterns of 2 to {pixels:,} pixels.",
                patterns=MAX_PATTERNS,
                pixels=MAX_PIXELS,
            )
        stored, cue = np.array([_pixels(image, grid) for image in self.patterns]), _pixels(self.cue, grid)
        cue[stable_random(self.seed).permutation(size)[: round(self.noise * size)]] ^= 1
        spins = 2.0 * stored - 1
        weights = spins.T @ spins
        np.fill_diagonal(weights, 0)
        network = Network(weights, weights.sum(axis=1) / 2)
        # A stored pattern melts at T = N/4, and the run must stay well below that to remember its cue.
        settings = Settings(
            t0=size / 10, t_final=size / 100, rate=0.9, updates_per_temperature=max(1, size // 2), start=cue.tobytes()
        )
        return Memory(
            network=network,
            recipe=self,
            grid=grid,
            settings=settings,
            speed=watching_speed(settings),
            stored=stored,
            cue=cue,
        )

    def _image(self, state: ArrayLike) -> Image:
        return tuple("".join(row) for row in np.where(state, "#", ".").reshape(len(self.cue), -1))


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Memory(Problem):
    recipe: MemoryRecipe
    stored: State
    """The stored patterns, one a row."""
    cue: State
    """The start state, noise included."""

    def overlaps(self, state: State) -> Floats:
        """With each stored pattern: 1 for the pattern itself, about 0 for an unrelated one, −1 for its negative."""
        return 1 - 2 * np.count_nonzero(self.stored != state, axis=1) / state.size

    def answer(self, state: State) -> Message:
        overlaps = self.overlaps(state)
        if overlaps.max() == 1:
            return Message("Recalled pattern {number}", number=int(overlaps.argmax()) + 1)
        if overlaps.min() == -1:
            return Message("Recalled the negative of pattern {number}", number=int(overlaps.argmin()) + 1)
        nearest = int(abs(overlaps).argmax())
        return Message(
            "Nearest to pattern {number}, with overlap {overlap:+.2f}", number=nearest + 1, overlap=overlaps[nearest]
        )


def _pixels(image: Image, grid: tuple[int, int]) -> State:
    pixels = "".join(image)
    if len(image) != grid[0] or any(len(row) != grid[1] for row in image) or set(pixels) - set("#."):
        raise InputError(
            "Each image must be {rows} rows of {columns} marks, # or a dot.", rows=grid[0], columns=grid[1]
        )
    return np.array([pixel == "#" for pixel in pixels], np.uint8)
