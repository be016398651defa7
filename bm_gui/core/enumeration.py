"""Exact answers for small networks, by listing every state."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bm_gui.core.fixed_point import fixed_point
from bm_gui.core.messages import InputError
from bm_gui.core.network import Floats, Indices, Network, State
from bm_gui.core.options import temperature
from bm_gui.core.settings import Settings
from bm_gui.core.suggest import checked_clamp

MAX_FREE = 24
MOST_BY_STATE = 5  # free neurons, up to which each state is counted and drawn, and not each energy
MOST_BINS = 1024
TEMPERATURE = temperature("the temperature")


class Bins(NamedTuple):
    """Energy bins of equal width. Where energies are multiples of a unit, none lies on an edge."""

    low: float
    width: float
    size: int

    @property
    def centres(self) -> Floats:
        return self.low + (np.arange(self.size) + 0.5) * self.width

    def of(self, energies: Floats) -> Indices:
        return np.clip(((energies - self.low) / self.width).astype(np.intp), 0, self.size - 1)


class Landscape:
    """Every state that the clamps allow. A state's code has the first free neuron as its highest bit."""

    def __init__(self, network: Network, clamp: dict[int, int] | None = None) -> None:
        self.clamp = clamp = checked_clamp(network, Settings(clamp=clamp))
        self.network = network
        self.free = np.delete(np.arange(network.size), list(clamp))
        if len(self.free) > MAX_FREE:
            raise InputError(
                "Exact answers need at most {most} free neurons, as each doubles the work. This network has {count:,}.",
                most=MAX_FREE,
                count=len(self.free),
            )
        self._clamped = np.zeros(network.size, np.uint8)
        self._clamped[list(clamp)] = list(clamp.values())
        self._weights = network.weights[self.free][:, self.free].toarray()
        self._thresholds = -network.net_inputs(self._clamped)[self.free]
        self._base = network.energy(self._clamped)
        magnitude = np.abs(self._weights).sum() + np.abs(self._thresholds).sum()
        self.tie: float = 2.0**-49 * magnitude
        """Energies closer than this differ only by rounding."""

    @cached_property
    def relative_energies(self) -> Floats:
        """By code, less the energy of code 0, so that a large offset rounds nothing away."""
        count = len(self.free)
        energies, costs = np.zeros(2**count), np.empty(2 ** (count - 1))
        for bit, neuron in enumerate(reversed(range(count))):
            # What turning this neuron on costs in each state of the later ones, built by doubling too.
            costs[0] = self._thresholds[neuron]
            for lower in range(bit):
                np.subtract(costs[: 2**lower], self._weights[neuron, -1 - lower], out=costs[2**lower : 2 << lower])
            np.add(energies[: 2**bit], costs[: 2**bit], out=energies[2**bit : 2 << bit])
        return energies

    @property
    def energies(self) -> Floats:
        return self.relative_energies + self._base

    @cached_property
    def ground_code(self) -> int:
        return int(self.relative_energies.argmin())

    @cached_property
    def ground_energy(self) -> float:
        return self.network.energy(self.state(self.ground_code))

    @cached_property
    def bins(self) -> Bins:
        """Bins that cover every energy, found without listing the states."""
        terms = np.concatenate([-self._weights.ravel() / 2, self._thresholds])
        low, span = self._base + terms[terms < 0].sum(), np.abs(terms).sum() or 1.0
        fixed = fixed_point(self.network)
        if not fixed.exact:
            return Bins(low - span / MOST_BINS / math.pi, span / (MOST_BINS - 1), MOST_BINS)
        width = fixed.unit * math.ceil(span / fixed.unit / (MOST_BINS - 1))
        return Bins(low - fixed.unit / 2, width, min(MOST_BINS, int(span / width) + 2))

    @cached_property
    def bin_of_code(self) -> NDArray[np.uint16]:
        return self.bins.of(self.energies).astype(np.uint16)

    @cached_property
    def minima(self) -> Indices:
        """The codes of the states that no single flip improves, lowest first."""
        energies = self.relative_energies
        codes: Indices = np.arange(energies.size, dtype=np.int32)
        # Each neuron rules out about half of the states that are left.
        for place in self.place_values.tolist():
            codes = codes[energies[codes ^ place] - energies[codes] >= -self.tie]
        return codes[np.argsort(energies[codes], kind="stable")]

    def is_ground(self, state: State) -> bool:
        return bool(self.relative_energies[self.code(state)] - self.relative_energies[self.ground_code] <= self.tie)

    def code(self, state: ArrayLike) -> int:
        return int(np.asarray(state)[self.free] @ self.place_values)

    def state(self, code: int) -> State:
        state = self._clamped.copy()
        state[self.free] = (code & self.place_values) > 0
        return state

    @cached_property
    def place_values(self) -> NDArray[np.int64]:
        return 1 << np.arange(len(self.free), dtype=np.int64)[::-1]

    def at(self, temperature: float) -> "Exact":
        """The Boltzmann distribution. At T = 0 it is even over the ground states."""
        temperature = TEMPERATURE.checked("temperature", temperature)
        # Energies count from the ground, so no exponent is positive.
        weights = self.relative_energies - self.relative_energies[self.ground_code]
        weights[weights <= self.tie] = 0
        if temperature:
            with np.errstate(over="ignore", under="ignore"):
                np.exp(np.divide(weights, -temperature, out=weights), out=weights)
        else:
            weights = (weights == 0).astype(np.float64)
        total = float(weights.sum())
        weights /= total
        ground = self.ground_energy
        log_z = math.log(total) - (ground / temperature if temperature else ground and ground * math.inf)
        return Exact(self, temperature, weights, ground, log_z)


@dataclass(frozen=True, eq=False, repr=False)
class Exact:
    """P(x) = e^(−E(x)/T) / Z. `probabilities` has one entry for each state of the free neurons, by its code."""

    landscape: Landscape
    temperature: float
    probabilities: Floats
    ground_energy: float
    log_z: float

    @property
    def energies(self) -> Floats:
        return self.landscape.energies

    @property
    def ground_state(self) -> State:
        return self.landscape.state(self.landscape.ground_code)

    @cached_property
    def mean_energy(self) -> float:
        return float(np.einsum("i,i", self.probabilities, self.energies))

    @property
    def heat_capacity(self) -> float:
        """Var(E) / T²."""
        variance = float(np.einsum("i,i", self.probabilities, (self.energies - self.mean_energy) ** 2))
        return variance / self.temperature / self.temperature if self.temperature else 0.0

    def likeliest(self, count: int) -> Indices:
        """The codes of the likeliest states, in order."""
        energies = self.landscape.relative_energies
        codes = np.sort(np.argpartition(energies, min(count, energies.size) - 1)[:count])
        return codes[np.argsort(energies[codes], kind="stable")]

    def __repr__(self) -> str:
        return f"Exact(temperature={self.temperature}, ground_energy={self.ground_energy}, log_z={self.log_z})"
