"""Training in short slices on a thread, each of which ends with a snapshot for the window."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from bm_gui.core.messages import Message
from bm_gui.core.network import Floats, Network
from bm_gui.learning.options import Training
from bm_gui.problems.problem import Problem

if TYPE_CHECKING:
    from bm_gui.learning.trainer import Epoch, Trainer


class Record(NamedTuple):
    """How a network came by its weights."""

    curve: Floats
    label: Message
    exact: bool
    retried: bool
    """Whether a hidden neuron has started afresh, which makes the curve jump."""
    planned: int
    """The epoch at which training is to end."""
    last: Epoch | None
    training: Training


class Snapshot(NamedTuple):
    network: Network
    record: Record


def options_of(problem: Problem) -> Training:
    return problem.training or Training()


def plan(problem: Problem) -> Training:
    """Every option as training would choose it. Too slow for the GUI thread."""
    from bm_gui.learning.trainer import Trainer

    return Trainer(problem.network, problem.patterns, problem.training).training


class SlicedTrainer:
    """One trainer, which lasts through pauses, so that they have no effect on the result."""

    def __init__(self, problem: Problem, before: Record | None) -> None:
        self.problem = problem
        """As training last left it."""
        self._before, self._retried = before, bool(before and before.retried)
        self._trainer: Trainer | None = None

    def continues(self, problem: Problem) -> bool:
        """Whether nothing that matters has changed, except to another learning rate."""
        mine, theirs = options_of(self.problem), options_of(problem)
        return (
            problem.network is self.problem.network
            and problem.patterns is self.problem.patterns
            and mine.replace(learning_rate=theirs.learning_rate or mine.learning_rate) == theirs
            and not (self._trainer and self._trainer.finished)
        )

    def advance(self, share: float, seconds: float) -> Snapshot:
        """Train for this share of the planned epochs, and at least one, unless the time runs out first."""
        from bm_gui.learning.trainer import Trainer

        problem = self.problem
        self._trainer = trainer = self._trainer or Trainer(problem.network, problem.patterns, problem.training)
        if rate := options_of(problem).learning_rate:
            trainer.set_learning_rate(rate)
        goal, deadline = len(trainer.history) + max(1, round(share * trainer.epochs)), time.monotonic() + seconds
        while len(trainer.history) < min(goal, trainer.epochs) and time.monotonic() < deadline:
            epoch = trainer.batch()
            self._retried |= epoch is not None and epoch.retried is not None
        label, before = trainer.history.label, self._before
        earlier = before.curve if before and before.label.template == label.template else np.empty(0)
        curve = np.concatenate([earlier, trainer.history])
        planned = len(earlier) + trainer.epochs
        record = Record(curve, label, trainer.history.exact, self._retried, planned, trainer.last, trainer.training)
        return Snapshot(trainer.network, record)
