"""The working phase: what a trained network does with some of its neurons clamped."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from bm_gui.core.engine import LANES
from bm_gui.core.enumeration import Landscape
from bm_gui.core.messages import Message, Progress, no_progress
from bm_gui.core.network import Floats, Network, State
from bm_gui.core.options import rounded
from bm_gui.core.settings import Settings
from bm_gui.core.suggest import checked_clamp, suggest_temperatures
from bm_gui.learning.curve import Divergence
from bm_gui.learning.sampling import DREAMING, SETTLED, sample
from bm_gui.learning.summation import MAX_TERMS
from bm_gui.learning.task import Task, pattern_neurons, with_role

SAMPLED_RUNS = 4096  # in all, shared between the patterns


@dataclass(frozen=True, eq=False)
class Scores:
    """One value for each pattern, from 0 to 1."""

    values: Floats
    targets: Floats
    """What a perfect network would score. Patterns with the same inputs, or with none, share the probability."""
    exact: bool
    label: Message


def working_settings(network: Network, temperature: float, clamp: Mapping[int, int] | None = None) -> Settings:
    """Anneal from a random start, through the temperature of training, to where the answer stands still."""
    held = checked_clamp(network, Settings(clamp=dict(clamp or {})))
    return Settings(
        rule="gibbs",
        order="random",
        cooling="geometric",
        t0=rounded(max(5 * temperature, suggest_temperatures(network)[0])),
        t_final=temperature / 4,
        rate=0.9,
        updates_per_temperature=20 * (network.size - len(held)),
        clamp=held,
    )


def input_clamp(network: Network, pattern: ArrayLike) -> dict[int, int]:
    """The clamps that pose a pattern as a question: its inputs, or without a teacher its first half."""
    seen, inputs = pattern_neurons(network), with_role(network, "input")
    values = dict(zip(seen.tolist(), np.asarray(pattern).tolist(), strict=True))
    return {neuron: int(values[neuron] == 1) for neuron in (inputs if len(inputs) else seen[: len(seen) // 2]).tolist()}


def score_patterns(
    network: Network, patterns: ArrayLike, temperature: float, seed: int = 0, progress: Progress = no_progress
) -> Scores:
    """Each pattern's probability of the right output, or without a teacher of the whole pattern.

    A large network without a teacher almost never repeats a pattern exactly, so it is asked to complete them instead.
    """
    task = Task(network, patterns)
    teacher, divergence = len(task.inputs) > 0, Divergence(task)
    if divergence.work <= MAX_TERMS:
        label = Message("Probability of the right output") if teacher else Message("Probability of the pattern")
        return Scores(np.exp(divergence.log_likelihoods(task.parameters, temperature)), task.shares, True, label)
    given = np.array(list(input_clamp(network, task.patterns[0])), np.intp)
    asked = np.setdiff1d(task.seen, given)
    runs = int(np.clip(SAMPLED_RUNS // len(task.states), 8, 4 * LANES))
    random, values = np.random.default_rng(seed), np.empty(len(task.states))
    step = max(1, 4 * LANES // runs)
    for first in range(0, len(values), step):
        progress(first / len(values))
        questions = np.repeat(task.states[first : first + step], runs, axis=0)
        right = (sample(network, temperature, questions, given, random, SETTLED).states == questions)[:, asked]
        values[first : first + step] = (right.all(axis=1) if teacher else right.mean(axis=1)).reshape(-1, runs).mean(1)
    if teacher:
        label = Message("Probability of the right output (estimate from {runs} runs)", runs=runs)
        return Scores(values, task.shares, False, label)
    label = Message("Share of the second half completed rightly (estimate from {runs} runs)", runs=runs)
    return Scores(values, np.ones(len(values)), False, label)


def codes(network: Network, patterns: ArrayLike) -> State:
    """The likeliest state of the hidden neurons with each pattern clamped, one a row."""
    task = Task(network, patterns)
    first, second, _ = network.links
    if not (np.isin(first, task.hidden) & np.isin(second, task.hidden)).any():
        return (network.thresholds < (network.weights @ task.states.T).T)[:, task.hidden].astype(np.uint8)
    clamps = (dict(zip(task.seen.tolist(), pattern, strict=True)) for pattern in task.patterns.tolist())
    landscapes = (Landscape(network, clamp) for clamp in clamps)
    return np.array([landscape.state(landscape.ground_code)[task.hidden] for landscape in landscapes])


def dreams(network: Network, temperature: float, count: int = 16, seed: int = 0) -> State:
    """Patterns that the network makes with nothing clamped, each from a run of its own."""
    states, nothing = np.zeros((count, network.size), np.uint8), np.empty(0, np.intp)
    phase = sample(network, temperature, states, nothing, np.random.default_rng(seed), DREAMING)
    return phase.states[:, pattern_neurons(network)]
