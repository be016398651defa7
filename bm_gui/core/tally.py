"""How many steps a run has spent in each state, or at each energy, since the temperature last changed."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from bm_gui.core.engine import Flips
from bm_gui.core.enumeration import MOST_BY_STATE, Landscape
from bm_gui.core.fixed_point import fixed_point
from bm_gui.core.jit import compiled_brief
from bm_gui.core.network import State


class Tally:
    def __init__(self, landscape: Landscape) -> None:
        self.landscape = landscape
        self.by_state = len(landscape.free) <= MOST_BY_STATE
        bins, fixed = landscape.bins, fixed_point(landscape.network)
        self.counts = np.zeros(2 ** len(landscape.free) if self.by_state else bins.size, np.int64)
        self._place_values = np.zeros(landscape.network.size if self.by_state else 0, np.int64)
        if self.by_state:
            self._place_values[landscape.free] = landscape.place_values
        self._scale, self._shift = fixed.unit / bins.width, (fixed.offset - bins.low) / bins.width

    def add(self, flips: Flips, state: State, since: int) -> None:
        """Count the steps of a slice that follow `since`. `state` is the one after the slice."""
        if since >= flips.first:
            self.counts[:] = 0
        _count(
            self.counts,
            max(since - flips.first, 0),
            flips.last - flips.first,
            flips.offsets,
            flips.neurons,
            flips.energies,
            flips.energy_before,
            self.landscape.code(state) if self.by_state else 0,
            self._place_values,
            self._scale,
            self._shift,
        )

    def saved(self) -> bytes:
        """The counts that are not 0, after their places."""
        places = np.flatnonzero(self.counts)
        return np.concatenate([places, self.counts[places]]).astype("<i8").tobytes()

    def restore(self, saved: bytes) -> None:
        places, counts = np.frombuffer(saved, "<i8", len(saved) // 16 * 2).reshape(2, -1)
        self.counts[:] = 0
        self.counts.put(places, counts, mode="clip")


@compiled_brief
def _count(
    counts: NDArray[np.int64],
    after: int,
    last: int,
    offsets: NDArray[np.uint32],
    neurons: NDArray[np.uint32],
    energies: NDArray[Any],
    energy_before: int,
    code: int,
    place_values: NDArray[np.int64],
    scale: float,
    shift: float,
) -> None:
    entry = len(offsets) - 1
    while last > after:
        before = max(int(offsets[entry]) - 1, after) if entry >= 0 else after
        if len(place_values):
            counts[code] += last - before
            code ^= place_values[neurons[entry]] if entry >= 0 else 0
        else:
            energy = energies[entry] if entry >= 0 else energy_before
            counts[min(max(int(energy * scale + shift), 0), len(counts) - 1)] += last - before
        last, entry = before, entry - 1
