"""The learning curve: the divergence G where it can be summed in time, else an estimate that says what it is."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from bm_gui.core.messages import Message
from bm_gui.core.network import Floats
from bm_gui.learning.summation import Summation
from bm_gui.learning.task import Phase, Task

QUICK_WORK = 2**19  # terms; a few milliseconds, so it can be done in every epoch
PROBES = 256


class History(list[float]):
    """The curve's value after each epoch. Lower is better."""

    def __init__(self, label: Message, exact: bool, values: Iterable[float] = ()) -> None:
        super().__init__(values)
        self.label, self.exact = label, exact

    def copy(self) -> "History":
        return History(self.label, self.exact, self)


class Divergence:
    """G = Σ_v P(v) ln(P(v)/P'(v)). With a teacher, P and P' are of the outputs given the inputs."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.clamped, self.free = Summation(task.network, task.seen), Summation(task.network, task.inputs)

    @cached_property
    def work(self) -> float:
        return self.clamped.work(self.task.states) + self.free.work(self.task.states)

    def log_likelihoods(self, parameters: Floats, temperature: float) -> Floats:
        """ln P'(v) of each pattern."""
        arguments = *self.task.split(parameters), temperature, self.task.states
        return np.minimum(self.clamped.log_z(*arguments) - self.free.log_z(*arguments), 0)

    def __call__(self, parameters: Floats, temperature: float) -> float:
        return max(0.0, float(np.mean(np.log(self.task.shares) - self.log_likelihoods(parameters, temperature))))


class Curve:
    """Measures one kind of value, the best that the network allows, into `history`."""

    def __init__(self, divergence: Divergence, temperature: float, always_exact: bool) -> None:
        self._divergence, self._temperature = divergence, temperature
        task = divergence.task
        self._probes = None
        if always_exact or divergence.work <= QUICK_WORK:
            self.history = History(Message("Divergence G (exact)"), exact=True)
        elif divergence.clamped.terms * 2 * PROBES <= 8 * QUICK_WORK:
            self.history = History(Message("Negative log pseudo-likelihood (estimate)"), exact=False)
            # The same probes in every epoch and for every seed, so that curves are smooth and can be compared.
            random, self._learned = np.random.default_rng(0), np.setdiff1d(task.seen, task.inputs)
            self._probes = np.tile(task.states[random.integers(len(task.states), size=PROBES)], (2, 1))
            self._probes[np.arange(PROBES), random.choice(self._learned, PROBES)] ^= 1
        else:
            self.history = History(Message("Root mean square of p − p' (estimate)"), exact=False)

    def measure(self, parameters: Floats, clamped: Phase, free: Phase) -> float:
        divergence = self._divergence
        if self.history.exact:
            return divergence(parameters, self._temperature)
        if self._probes is not None:
            # −Σ_i ln P'(v_i | the rest of v), from one neuron of each probe.
            log_z = divergence.clamped.log_z(*divergence.task.split(parameters), self._temperature, self._probes)
            return len(self._learned) * float(np.logaddexp(0, log_z[:PROBES] - log_z[PROBES:]).mean())
        return float(np.sqrt(np.mean(clamped.minus(free) ** 2)))
