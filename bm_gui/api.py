"""The functions that take any source: an example's name, a file's path, a problem, a network or a dimod model."""

from dataclasses import replace
from os import PathLike
from typing import Any

import numpy as np

from bm_gui.core import batch
from bm_gui.core.batch import Result
from bm_gui.core.course import Course
from bm_gui.core.enumeration import Exact, Landscape
from bm_gui.core.messages import InputError, Progress, no_progress
from bm_gui.core.network import Network
from bm_gui.core.settings import Settings
from bm_gui.core.simulation import Run, finish
from bm_gui.files import document
from bm_gui.files.load import load
from bm_gui.files.patterns import read_patterns
from bm_gui.learning import trainer
from bm_gui.learning.options import Training
from bm_gui.learning.task import column_names
from bm_gui.problems.problem import Problem


def settings_for(problem: Problem, **keywords: Any) -> Settings:
    """The user's settings over the source's own."""
    return Settings.from_keywords(**keywords).over(problem.settings)


def anneal(
    source: Any, runs: int = 1, threads: int | None = None, *, progress: Progress = no_progress, **settings: Any
) -> Result:
    """Anneal `runs` times. Ctrl-C returns the best so far, marked `interrupted`."""
    problem = load(source)
    result = batch.anneal(Course.start(problem.network, settings_for(problem, **settings)), runs, threads, progress)
    return replace(result, objective=problem.objective(result.best_state))


class Simulation(Run):
    """Run number `run` of `anneal` with the same seed, one step at a time.

    A document that was saved in mid-run reopens at its step, unless `run` or settings are given.
    """

    def __init__(self, source: Any, run: int = 0, **settings: Any) -> None:
        self.problem = problem = load(source)
        if problem.recording is None or run or settings:
            super().__init__(problem.network, settings_for(problem, **settings), run)
            self._own_start = self.settings.start
        else:
            super().__init__(problem.network, problem.recording.settings, problem.recording.run)
            self._own_start = problem.settings.start  # the recording's may have been carried over an edit
            finish(self.resuming(problem.recording))

    def __reduce__(self) -> tuple[Any, ...]:
        # The kernel reads past the end of its arrays, into padding that a plain copy would lose.
        return type(self), (self.as_problem(),)

    def as_problem(self) -> Problem:
        """The source with this run recorded in it."""
        settings = self.courses[0].settings.replace(start=self._own_start)
        return replace(self.problem, settings=settings, recording=self.recording())


def exact(source: Any, temperature: float, clamp: dict[Any, int] | None = None) -> Exact:
    """The Boltzmann distribution over the free neurons, of which there may be 24."""
    problem = load(source)
    return Landscape(problem.network, settings_for(problem, clamp=clamp).clamp).at(temperature)


def train(
    source: Any,
    patterns: Any = None,
    method: str | None = None,
    epochs: int | None = None,
    seed: int | None = None,
    *,
    cutoff: float | None = None,
    columns: int | None = None,
    progress: Progress = no_progress,
    **options: Any,
) -> trainer.Trained:
    """Learn a table of patterns, a file of them, or else the source's own. Ctrl-C returns what has been learned so far.

    `cutoff` and `columns` are those of `read_patterns`, and `options` the other fields of `Training`.
    """
    problem = load(source)
    training = Training.from_keywords(method=method, epochs=epochs, seed=seed, **options).over(problem.training)
    if isinstance(patterns, str | PathLike):
        names = column_names(problem.network)
        patterns = read_patterns(patterns, len(names), cutoff, columns, names=names)
    elif cutoff is not None or columns is not None:
        raise InputError("A cut-off and a number of columns apply only to patterns in a file.")
    return trainer.train(problem.network, problem.patterns if patterns is None else patterns, training, progress)


def save(source: Any, path: str | PathLike[str]) -> None:
    """Write a source, or a simulation with its history, as a `.bm.json` document."""
    if not isinstance(path, str | PathLike):
        raise InputError("The path must be text or a Path, not {kind}.", kind=type(path).__name__)
    problem = source.as_problem() if isinstance(source, Simulation) else load(source)
    # A script may have swapped the network, and a document holds only the recipe of a problem that has one.
    if problem.recipe is not None and not _same(problem.network, problem.recipe.build().network):
        problem = problem.plain(problem.network, recording=problem.recording)
    document.save(problem, path)


def _same(first: Network, second: Network) -> bool:
    def parts(network: Network) -> tuple[Any, ...]:
        weights = network.weights
        return weights.indptr, weights.indices, weights.data, network.thresholds, network.offset, network.role_codes

    return first.own_names == second.own_names and all(map(np.array_equal, parts(first), parts(second)))
