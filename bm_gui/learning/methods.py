"""The four sources of p and p'. Each takes the parameters and a batch of states, and gives the two phases."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from bm_gui.core.engine import LANES
from bm_gui.core.messages import InputError
from bm_gui.core.network import Floats, State
from bm_gui.core.update import on_probability
from bm_gui.learning.curve import Divergence
from bm_gui.learning.sampling import ACKLEY, sample
from bm_gui.learning.summation import MAX_TERMS
from bm_gui.learning.task import Phase, Task

Method = Callable[[Floats, State], tuple[Phase, Phase]]
Singles = NDArray[np.float32]

ACKLEY_DROPPED = 0.15
MAX_EXACT_WORK = 8 * MAX_TERMS
MAX_MATRIX = 2**26


def exact(divergence: Divergence, temperature: float, random: np.random.Generator) -> Method:
    if divergence.work > MAX_EXACT_WORK:
        raise InputError(
            "This network has too many states for the method exact. Use sampled, or cd if it is restricted."
        )

    def phases(parameters: Floats, states: State) -> tuple[Phase, Phase]:
        arguments = *divergence.task.split(parameters), temperature, states, random
        return divergence.clamped.phase(*arguments), divergence.free.phase(*arguments)

    return phases


def sampled(task: Task, temperature: float, random: np.random.Generator) -> Method:
    def phases(parameters: Floats, states: State) -> tuple[Phase, Phase]:
        network = task.network_with(parameters)
        # Spare lanes cost nothing, so a few patterns run several times each.
        states = np.tile(states, (max(1, LANES // len(states)), 1))
        clamped = sample(network, temperature, states, task.seen, random)
        return clamped, sample(network, temperature, states, task.inputs, random)

    return phases


def ackley(task: Task, temperature: float, random: np.random.Generator) -> Method:
    """Each pattern is clamped twice, with noise that keeps the weights from growing without end."""
    density = float(task.patterns.mean())
    # As many bits turn on as off, which gives the paper's 0.05 for 4-2-4 and 0.02 for 8-3-8.
    added = round(ACKLEY_DROPPED * density / max(density, 1 - density), 2)

    def phases(parameters: Floats, states: State) -> tuple[Phase, Phase]:
        network = task.network_with(parameters)
        states = np.tile(states, (2, 1))
        noisy = states ^ (random.random(states.shape) < np.where(states, ACKLEY_DROPPED, added))
        noisy[:, task.inputs] = states[:, task.inputs]
        clamped = sample(network, temperature, noisy, task.seen, random, ACKLEY)
        return clamped, sample(network, temperature, noisy, task.inputs, random, ACKLEY)

    return phases


class ContrastiveDivergence:
    """Persistent contrastive divergence. A layer's neurons are independent given the other, so it updates at once.

    With a teacher the chains start from the patterns instead, since each batch brings other inputs.
    """

    SWEEPS, MANY_LINKS = 10, 2048

    def __init__(self, task: Task, temperature: float, random: np.random.Generator) -> None:
        if not task.restricted:
            raise InputError(
                "The method cd needs a restricted machine, in which every link joins a hidden neuron to one that is "
                "not hidden. Use sampled."
            )
        if len(task.seen) * len(task.hidden) > MAX_MATRIX:
            raise InputError("This network has too many neurons for the method cd. Use sampled.")
        self._task, self._temperature, self._random = task, temperature, random
        place = np.empty(task.network.size, np.intp)
        place[task.seen] = np.arange(len(task.seen)) * len(task.hidden)
        place[task.hidden] = np.arange(len(task.hidden))
        first, second, _ = task.network.links
        self._matrix = np.zeros((len(task.seen), len(task.hidden)), np.float32)
        cells = place[first] + place[second]
        self._cells = slice(None) if np.array_equal(cells, np.arange(self._matrix.size)) else cells
        self._chains: Singles | None = None
        # One sweep is enough for persistent chains on varied data. Few, sharp patterns leave deep valleys to cross.
        self._sweeps = self.SWEEPS if len(task.inputs) or self._matrix.size < self.MANY_LINKS else 1

    def __call__(self, parameters: Floats, states: State) -> tuple[Phase, Phase]:
        task, matrix = self._task, self._matrix
        weights, biases = task.split(parameters)
        matrix.ravel()[self._cells] = weights
        seen_biases, hidden_biases = biases[task.seen].astype(np.float32), biases[task.hidden].astype(np.float32)
        data = np.tile(states[:, task.seen].astype(np.float32), (max(1, LANES // len(states)), 1))
        clamped = self._phase(data, self._on(data @ matrix + hidden_biases))
        teacher = len(task.inputs) > 0
        if teacher or self._chains is None:
            self._chains = clamped.states[:, task.hidden].astype(np.float32)
        inputs = np.searchsorted(task.seen, task.inputs)
        for _ in range(self._sweeps):
            seen = self._draw(self._on(self._chains @ matrix.T + seen_biases))
            if teacher:
                seen[:, inputs] = data[:, inputs]
            hidden = self._on(seen @ matrix + hidden_biases)
            self._chains = self._draw(hidden)
        return clamped, self._phase(seen, hidden)

    def _on(self, net_inputs: Singles) -> Singles:
        return on_probability(net_inputs, self._temperature).astype(np.float32, copy=False)

    def _draw(self, probabilities: Singles) -> Singles:
        return (self._random.random(probabilities.shape, np.float32) < probabilities).astype(np.float32)

    def _phase(self, seen: Singles, hidden: Singles) -> Phase:
        """The hidden neurons count with their probabilities, which is less noisy than with their states."""
        task = self._task
        neurons, states = np.empty(task.network.size), np.empty((len(seen), task.network.size), np.uint8)
        neurons[task.seen], neurons[task.hidden] = seen.mean(axis=0), hidden.mean(axis=0)
        states[:, task.seen], states[:, task.hidden] = seen, self._draw(hidden)
        return Phase((seen.T @ (hidden / len(seen))).ravel()[self._cells], neurons, states)
