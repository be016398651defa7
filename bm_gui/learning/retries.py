"""A way out of poor minima, such as two patterns that share one code: let one hidden neuron start afresh."""

import math

import numpy as np

from bm_gui.core.network import Floats
from bm_gui.learning.defaults import small_weights
from bm_gui.learning.task import Task

GOOD_ENOUGH = 0.03
STALL_EPOCHS, STALL_FALL = 15, 0.02  # the curve has stalled if it fell by less than this share in so many epochs
AS_GOOD = 1.2  # an outcome within this factor of the best is built on, so that the search can drift along a plateau


class Retries:
    """Each retry starts from the last good outcome. When they end, training goes on from the best."""

    def __init__(self, task: Task, count: int, temperature: float, random: np.random.Generator) -> None:
        self._task, self._temperature, self._random = task, temperature, random
        self._left = count if len(task.hidden) else 0
        self._since = 0
        self._best = self._base = task.parameters
        self._best_value = math.inf

    def next(self, parameters: Floats, history: list[float], closing: bool) -> tuple[Floats, int | None]:
        """The parameters to begin the next epoch with, and the hidden neuron that starts afresh, if any."""
        if len(history) <= self._since:
            return parameters, None
        value = history[-1]
        stalled = len(history) > self._since + STALL_EPOCHS and value > (1 - STALL_FALL) * history[-1 - STALL_EPOCHS]
        if closing or (stalled and not self._left):
            best, self._best_value, self._left = self._best_value, math.inf, 0
            return self._best if best < value else parameters, None
        if not stalled or value < GOOD_ENOUGH:
            return parameters, None
        if value < self._best_value:
            self._best, self._best_value = parameters, value
        if value <= AS_GOOD * self._best_value:
            self._base = parameters
        self._left, self._since = self._left - 1, len(history)
        neuron = int(self._random.choice(self._task.hidden))
        return self._afresh(neuron), neuron

    def _afresh(self, neuron: int) -> Floats:
        parameters = self._base.copy()
        weights, biases = self._task.split(parameters)
        first, second, _ = self._task.network.links
        links = np.flatnonzero((first == neuron) | (second == neuron))
        # Its neighbours keep the input that it gave them when on half of the time.
        biases[first[links] + second[links] - neuron] += weights[links] / 2
        weights[links] = self._temperature * small_weights(self._task, len(links), self._random)
        biases[neuron] = 0
        return parameters
