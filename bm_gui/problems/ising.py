"""The square Ising lattice on a torus: E = −J Σ s_i s_j − h Σ s_i, with spins s = 2x − 1 and J = ±1."""

import math
from dataclasses import dataclass

import numpy as np

from bm_gui.core.messages import Message
from bm_gui.core.network import Network, State
from bm_gui.core.settings import Settings
from bm_gui.problems.problem import Problem
from bm_gui.problems.recipe import Parameter, Recipe, watching_speed

CRITICAL_TEMPERATURE = 2 / math.log(1 + math.sqrt(2))


def onsager_magnetisation(temperature: float) -> float:
    """|m| of the infinite lattice without a field. For J = −1 it is the staggered magnetisation."""
    if temperature >= CRITICAL_TEMPERATURE:
        return 0.0
    return max(0.0, 1 - math.sinh(2 / max(temperature, 0.05)) ** -4) ** 0.125


def onsager_energy(temperature: float) -> float:
    """The energy per spin of the infinite lattice without a field."""
    from scipy.special import ellipkm1

    coupling = 2 / max(temperature, 0.05)
    if coupling < 1e-4:  # the formula cancels to nothing here
        return -coupling
    factor = 2 * math.tanh(coupling) ** 2 - 1
    # factor² is 1 − k², and at Tc the factor vanishes faster than the integral diverges.
    return -(1 + (2 / math.pi * factor * float(ellipkm1(factor**2)) if factor else 0)) / math.tanh(coupling)


class IsingRecipe(Recipe, frozen=True, tag="ising"):
    size: int = 48
    field: float = 0.0
    antiferromagnetic: bool = False

    def parameters(self) -> dict[str, Parameter]:
        return {
            "size": Parameter(Message("Side"), int, 2, 1024),
            "field": Parameter(Message("Field"), float, -10, 10),
            "antiferromagnetic": Parameter(Message("Antiferromagnetic"), bool),
        }

    def build(self) -> "Ising":
        spins, coupling = self.size**2, -1 if self.antiferromagnetic else 1
        sites = np.arange(spins, dtype=np.int32).reshape(self.size, self.size)
        network = Network.from_links(
            spins,
            np.repeat(sites.ravel(), 2),
            np.stack([np.roll(sites, -1, axis=1), np.roll(sites, -1, axis=0)], axis=2).ravel(),
            4 * coupling,
            np.full(spins, 8 * coupling - 2 * self.field),
            spins * (self.field - 2 * coupling),
        )
        sweeps = min(40, max(4, 2**23 // spins))
        settings = Settings(t0=3.5, t_final=1.2, rate=0.99, updates_per_temperature=sweeps * spins)
        return Ising(network=network, recipe=self, grid=sites.shape, settings=settings, speed=watching_speed(settings))


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Ising(Problem):
    recipe: IsingRecipe

    def magnetisation(self, state: State) -> float:
        return 2 * int(np.count_nonzero(state)) / state.size - 1

    def order(self, state: State) -> float:
        """What Onsager's value is for: the magnetisation, with every other spin reversed in an antiferromagnet."""
        if not self.recipe.antiferromagnetic:
            return self.magnetisation(state)
        odd = np.arange(self.recipe.size) % 2 == 1
        return self.magnetisation(state ^ (odd[:, np.newaxis] ^ odd).ravel())

    def onsager(self, temperature: float) -> float | None:
        """The infinite lattice's |order| at this temperature. None in a field, where no exact value is known."""
        return None if self.recipe.field else onsager_magnetisation(temperature)

    def answer(self, state: State) -> Message:
        if self.recipe.antiferromagnetic:
            return Message("Staggered magnetisation {value:+.3f}", value=self.order(state))
        return Message("Magnetisation {value:+.3f}", value=self.order(state))
