"""One update in the model's own symbols, with its real numbers."""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from bm_gui.core.course import Course
from bm_gui.core.network import Floats, State


@dataclass(frozen=True)
class Update:
    step: int
    """Counted from 1."""
    neuron: int
    rule: str
    net_input: float
    temperature: float
    probability: float
    """Of turning on, p = 1/(1 + e^(−I/T)). Under `metropolis`, of flipping: min(1, e^(−ΔE/T))."""
    draw: float
    """ξ. Under `fixed-threshold`, the probability threshold."""
    before: int
    after: int
    energy: float
    """After the update."""
    neighbour_states: State = field(compare=False, repr=False)
    """What the neuron saw, in the order of `Network.neighbours`."""

    @property
    def energy_change(self) -> float:
        """ΔE of a flip, whether or not the neuron flipped."""
        return (self.net_input if self.before else -self.net_input) + 0.0


def on_probability(net_input: ArrayLike, temperature: float) -> Floats:
    """The sigmoid p = 1/(1 + e^(−I/T)), which at T = 0 is a step."""
    with np.errstate(over="ignore"):
        return expit(np.divide(net_input, temperature)) if temperature else np.heaviside(net_input, 0.5)


def flip_probability(energy_change: ArrayLike, temperature: float) -> Floats:
    """Metropolis: min(1, e^(−ΔE/T)). At T = 0 a tie stays."""
    with np.errstate(over="ignore"):
        if temperature:
            return np.exp(-np.maximum(energy_change, 0) / temperature)
        return np.less(energy_change, 0).astype(np.float64)


def decision_probability(rule: str, net_input: float, before: int, temperature: float) -> float:
    if rule == "metropolis":
        return float(flip_probability(net_input if before else -net_input, temperature))
    return float(before if temperature == net_input == 0 else on_probability(net_input, temperature))


def net_input(weights: Floats, neighbour_states: State, threshold: float, tie: float) -> float:
    total = math.fsum([*weights[neighbour_states > 0].tolist(), -threshold])
    return total if abs(total) > tie else 0.0


def converges(course: Course) -> bool:
    """Whether the rule and order are sure to reach the Boltzmann distribution at a constant T above 0."""
    rule, order = course.settings.rule, course.settings.order
    return rule == "gibbs" or (rule == "metropolis" and order == "random")
