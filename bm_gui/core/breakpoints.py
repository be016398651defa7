"""Conditions that pause a run at the very step where they come true."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from bm_gui.core.course import Course
from bm_gui.core.fixed_point import FixedPoint

if TYPE_CHECKING:
    from bm_gui.core.engine import Flips


@dataclass(frozen=True)
class Breakpoints:
    """Each fires when its condition starts to hold, so that the run can go on from there."""

    neuron: int | None = None
    """This neuron flips. `Run.advance` also takes its name."""
    uphill: bool = False
    new_best: bool = False
    energy_below: float | None = None
    temperature_below: float | None = None
    ground: float | None = None
    """The energy comes down to this, the ground energy."""

    def first_hit(self, flips: Flips, best_before: int, course: Course, fixed: FixedPoint) -> tuple[int, str] | None:
        """The first step of a slice at which one fires, and its field's name."""
        hits = [
            (flips.first + int(flips.offsets[fired.argmax()]), name)
            for name, fired in self._flip_conditions(flips, best_before, fixed)
            if fired.any()
        ]
        limit = self.temperature_below
        if limit is not None and course.temperature(flips.last) < limit <= course.temperature(flips.first):
            steps = range(flips.first, flips.last + 1)
            first_cold = bisect_left(steps, True, key=lambda step: course.temperature(step) < limit)
            hits.append((steps[first_cold], "temperature_below"))
        return min(hits, default=None)

    def _flip_conditions(self, flips: Flips, best: int, fixed: FixedPoint) -> Iterator[tuple[str, NDArray[Any]]]:
        if self.neuron is not None:
            yield "neuron", flips.neurons == self.neuron
        if not (self.uphill or self.new_best or self.energy_below is not None or self.ground is not None):
            return
        energies = np.concatenate([[flips.energy_before], flips.energies])
        if self.uphill:
            yield "uphill", np.diff(energies) > (0 if fixed.tolerances is None else fixed.tolerances[flips.neurons])
        if self.new_best:
            yield "new_best", flips.energies < best - fixed.energy_tie
        for name, energy, margin in (("energy_below", self.energy_below, -1), ("ground", self.ground, 1)):
            if energy is not None:
                below = energies < (energy - fixed.offset) / fixed.unit + margin * fixed.energy_tie
                yield name, below[1:] & ~below[:-1]
