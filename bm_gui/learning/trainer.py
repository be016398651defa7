"""The training loop that every method shares: Δw_ij follows p_ij − p'_ij, and Δθ_i follows −(p_i − p'_i)."""

import contextlib
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from bm_gui.core.messages import Cancelled, Progress, no_progress
from bm_gui.core.network import Floats, Network, State
from bm_gui.learning import methods
from bm_gui.learning.curve import Curve, Divergence, History
from bm_gui.learning.defaults import complete, start_parameters
from bm_gui.learning.optimisers import optimiser
from bm_gui.learning.options import Training
from bm_gui.learning.retries import Retries
from bm_gui.learning.task import Phase, Task

SETTLING = 0.25  # the last part of training, in which Adam's steps shrink, as they never do by themselves
LAST_RATE = 0.1


@dataclass(frozen=True, eq=False)
class Epoch:
    """What an epoch measured and did. Where it had several batches, p and p' are means and the changes are sums."""

    number: int
    clamped: Phase
    free: Phase
    weight_changes: Floats
    """Δw for each of `Network.links`."""
    threshold_changes: Floats
    retried: int | None
    """The hidden neuron that started afresh just before this epoch."""


@dataclass(frozen=True, eq=False)
class Trained:
    network: Network
    temperature: float
    """At which the network shows what it has learned."""
    history: History = field(repr=False)
    patterns: State = field(repr=False)
    training: Training
    """Every option as it was used, the seed included."""
    interrupted: bool


class Trainer:
    """Training that can pause after any batch. Where it pauses has no effect on the result."""

    def __init__(self, network: Network, patterns: ArrayLike | None, training: Training | None = None) -> None:
        self._task = task = Task(network, patterns)
        divergence = Divergence(task)
        self.training = complete(divergence, training or Training())
        options = self.training.given()
        self.temperature: float = options["temperature"]
        self.epochs: int = options["epochs"]
        """As planned. Training may go on past them."""
        self._random = random = np.random.default_rng(options["seed"])
        self._method: methods.Method
        if options["method"] == "exact":
            self._method = methods.exact(divergence, self.temperature, random)
        elif options["method"] == "cd":
            self._method = methods.ContrastiveDivergence(task, self.temperature, random)
        else:
            on_engine = methods.sampled if options["method"] == "sampled" else methods.ackley
            self._method = on_engine(task, self.temperature, random)
        self._optimiser = optimiser(options["optimiser"], options["method"], task)
        self._retries = Retries(task, options["retries"], self.temperature, random)
        self._curve = Curve(divergence, self.temperature, always_exact=options["method"] == "exact")
        self.history = self._curve.history
        self.last: Epoch | None = None
        self._parameters = task.parameters
        self._built = task.parameters, network
        self._batches = -(-len(task.states) // options["batch"])
        self._done = 0

    @property
    def network(self) -> Network:
        if self._built[0] is not self._parameters:
            self._built = self._parameters, self._task.network_with(self._parameters)
        return self._built[1]

    @property
    def finished(self) -> bool:
        return len(self.history) >= self.epochs

    @property
    def fraction_done(self) -> float:
        return 1.0 if self.finished else (len(self.history) + self._done / self._batches) / self.epochs

    def set_learning_rate(self, learning_rate: float) -> None:
        self.training = self.training.replace(learning_rate=learning_rate)

    def epoch(self, progress: Progress = no_progress) -> Epoch:
        """Finish the current epoch. If `progress` raises `Cancelled`, the next call goes on from there."""
        while (epoch := self.batch()) is None:
            progress(self.fraction_done)
        return epoch

    def batch(self) -> Epoch | None:
        """Change the weights once. Return the epoch if this ended it."""
        task = self._task
        if self._done == 0:
            self._begin_epoch()
        rows = self._rows[self._done]
        phases = self._method(self._parameters, task.states[rows])
        self._parameters = self._parameters + self._rate() * self._optimiser(phases[0].minus(phases[1]))
        share = len(rows) / len(task.states)
        for pairs, neurons, phase in zip(self._pairs, self._neurons, phases, strict=True):
            pairs += share * phase.pairs
            neurons += share * phase.neurons
        self._done += 1
        return self._end_epoch(*phases) if self._done == self._batches else None

    def result(self) -> Trained:
        history, patterns = self.history.copy(), self._task.patterns
        return Trained(self.network, self.temperature, history, patterns, self.training, not self.finished)

    def _rate(self) -> float:
        rate: float = self.training.given()["learning_rate"]
        if self.training.optimiser == "adam":
            return rate * min(1.0, max(LAST_RATE, (1 - self.fraction_done) / SETTLING))
        return rate

    def _begin_epoch(self) -> None:
        task = self._task
        if not self.history:
            self._parameters = start_parameters(task, self.training, self._random)
        closing = self.fraction_done >= 1 - SETTLING
        self._parameters, self._retried = self._retries.next(self._parameters, self.history, closing)
        self._rows = np.array_split(self._random.permutation(len(task.states)), self._batches)
        self._before = self._parameters
        self._pairs, self._neurons = np.zeros((2, task.network.link_count)), np.zeros((2, task.network.size))

    def _end_epoch(self, *phases: Phase) -> Epoch:
        clamped, free = map(Phase, self._pairs, self._neurons, (phase.states for phase in phases))
        weights, biases = self._task.split(self._parameters - self._before)
        self.history.append(self._curve.measure(self._parameters, clamped, free))
        self._done = 0
        self.last = Epoch(len(self.history), clamped, free, weights, 0.0 - biases, self._retried)
        return self.last


def train(
    network: Network, patterns: ArrayLike | None, training: Training | None = None, progress: Progress = no_progress
) -> Trained:
    """Train for the planned epochs. Ctrl-C, or `Cancelled` from `progress`, returns what has been learned so far."""
    trainer = Trainer(network, patterns, training)
    with contextlib.suppress(KeyboardInterrupt, Cancelled):
        while not trainer.finished:
            trainer.batch()
            progress(trainer.fraction_done)
    return trainer.result()
