"""How p − p' becomes a step, in units of the learning rate."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from bm_gui.core.network import Floats
from bm_gui.learning.task import Task


class Adam:
    """The running mean of p − p' over its running size, so that weights keep moving where the slope is slight.

    It works on states less their usual values μ, for which the energy has w_ij (x_i − μ_i)(x_j − μ_j). On plain 0 and 1
    all the weights of a neuron act as one more threshold, and steps that suit them one by one are too large together.
    """

    SIZE_MEMORY = 0.99

    def __init__(self, task: Task, momentum: float) -> None:
        self._momentum, self._steps = momentum, 0
        self._mean, self._square = np.zeros((2, len(task.parameters)), np.float32)
        usual = np.full(task.network.size, 0.5, np.float32)
        usual[task.seen] = task.patterns.mean(axis=0)
        first, second, _ = task.network.links
        ends = np.concatenate([first, second]), np.tile(np.arange(len(first), dtype=np.int32), 2)
        self._by_neuron = sparse.csr_array((usual[np.concatenate([second, first])], ends), (len(usual), len(first)))
        """For each neuron and each of its links, μ of the other end."""
        self._by_link = self._by_neuron.T

    def __call__(self, difference: Floats) -> Floats:
        self._steps += 1
        links = self._by_neuron.shape[1]
        centred = difference.astype(np.float32)
        pairs, neurons = np.split(centred, [links])
        pairs -= self._by_link @ neurons
        self._mean += (1 - self._momentum) / (1 - self._momentum**self._steps) * (centred - self._mean)
        self._square += (1 - self.SIZE_MEMORY) / (1 - self.SIZE_MEMORY**self._steps) * (centred**2 - self._square)
        step = self._mean / (np.sqrt(self._square) + 1e-6)
        weights, biases = np.split(step, [links])
        biases -= self._by_neuron @ weights
        return step


def optimiser(name: str, method: str, task: Task) -> Callable[[Floats], Floats]:
    if name == "adam":
        # Persistent chains lag behind the weights, and momentum on top of that makes both swing.
        return Adam(task, momentum=0.0 if method == "cd" else 0.9)
    return np.sign if name == "sign" else np.positive
