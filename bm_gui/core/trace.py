"""The energy of a whole run in bounded memory: the lowest and highest in each bucket of steps, so no spike is lost."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bm_gui.core.engine import Flips
from bm_gui.core.fixed_point import FixedPoint
from bm_gui.core.jit import compiled_brief
from bm_gui.core.messages import InputError
from bm_gui.core.network import Floats
from bm_gui.core.recording import SavedTrace

BUCKETS = 4096
WIDEST_REPLAYED = 2**18


class Envelope(NamedTuple):
    """Bucket b covers the `width` steps from b · width."""

    width: int
    low: Floats
    high: Floats


class Trace:
    """Recording a stretch again changes nothing, so replays need no care."""

    def __init__(self, fixed: FixedPoint) -> None:
        self._fixed = fixed
        # Finer levels stay when the buckets widen, for a run that branches early.
        self._levels = [_empty(1)]

    def add(self, flips: Flips) -> None:
        while True:
            width, low, high = self._levels[-1]
            last = min(flips.last, width * BUCKETS - 1)
            fixed = self._fixed
            _record(
                low,
                high,
                width,
                flips.first,
                last,
                flips.energy_before,
                flips.offsets,
                flips.energies,
                fixed.unit,
                fixed.offset,
            )
            if last == flips.last:
                return
            wider = _empty(2 * width)
            wider.low[: BUCKETS // 2] = np.minimum(low[::2], low[1::2])
            wider.high[: BUCKETS // 2] = np.maximum(high[::2], high[1::2])
            self._levels.append(wider)

    def add_point(self, step: int, energy: float) -> None:
        for width, low, high in self._levels:
            if (bucket := step // width) < BUCKETS:
                low[bucket], high[bucket] = min(low[bucket], energy), max(high[bucket], energy)

    def cut(self, step: int) -> int | None:
        """Forget what follows `step`. Return the step from which it must be recorded again, if any."""
        while len(self._levels) > 1 and step < self._levels[-2].width * BUCKETS:
            self._levels.pop()
        width, low, high = self._levels[-1]
        # A very wide bucket keeps its extremes: replaying it would be slow, for a fraction of a pixel.
        keep = width > WIDEST_REPLAYED
        low[step // width + keep :], high[step // width + keep :] = np.inf, -np.inf
        return None if keep else step - step % width

    def envelope(self, horizon: int) -> Envelope:
        width, low, high = self._levels[-1]
        return Envelope(width, low[: horizon // width + 1].copy(), high[: horizon // width + 1].copy())

    def saved(self, horizon: int) -> SavedTrace:
        width, low, high = self.envelope(horizon)
        return SavedTrace(width, low.tolist(), high.tolist())

    def restore(self, saved: SavedTrace, horizon: int) -> None:
        if not (
            0 < saved.width <= 2**51 and len(saved.low) == len(saved.high) == horizon // saved.width + 1 <= BUCKETS
        ):
            raise InputError("The saved run is damaged: its trace does not match its length.")
        level = _empty(saved.width)
        level.low[: len(saved.low)], level.high[: len(saved.high)] = saved.low, saved.high
        self._levels = [level]


def _empty(width: int) -> Envelope:
    return Envelope(width, np.full(BUCKETS, np.inf), np.full(BUCKETS, -np.inf))


@compiled_brief
def _record(
    low: Floats,
    high: Floats,
    width: int,
    first: int,
    last: int,
    energy: int,
    offsets: NDArray[np.uint32],
    energies: NDArray[Any],
    unit: float,
    offset: float,
) -> None:
    entry = 0
    for bucket in range((first + 1) // width, last // width + 1 if last > first else 0):
        start = max(bucket * width - first, 1)
        stop = int(np.searchsorted(offsets, min((bucket + 1) * width - 1, last) - first, side="right"))
        lowest = highest = energies[entry] if entry < stop and offsets[entry] == start else energy
        for flip in range(np.uint64(entry), np.uint64(stop)):
            lowest, highest = min(lowest, energies[flip]), max(highest, energies[flip])
        if stop > entry:
            entry, energy = stop, energies[stop - 1]
        low[bucket] = min(low[bucket], lowest * unit + offset)
        high[bucket] = max(high[bucket], highest * unit + offset)
