"""Options and start weights that suit the network. All sizes scale with T, so training is alike at any temperature."""

import math

import numpy as np
from scipy.special import logit

from bm_gui.core.engine import LANES
from bm_gui.core.network import Floats
from bm_gui.core.options import new_seed, rounded
from bm_gui.learning.curve import QUICK_WORK, Divergence
from bm_gui.learning.options import LEAST, MOST, Training
from bm_gui.learning.task import Task

BATCHES = {"exact": 2000, "sampled": 1000, "cd": 3000, "ackley": 1000}  # changes of the weights in all


def complete(divergence: Divergence, training: Training) -> Training:
    """Fill in every option. Completing twice changes nothing."""
    task = divergence.task
    by_sampling = "cd" if task.restricted else "sampled"
    method = training.method or ("exact" if divergence.work <= QUICK_WORK else by_sampling)
    temperature = training.temperature or (10.0 if method == "ackley" else 1.0)
    optimiser = training.optimiser or ("sign" if method == "ackley" else "adam")
    count = len(task.patterns)
    batch = training.batch or (count if method == "exact" else min(count, LANES))
    batches = math.ceil(count / batch)
    # Learning some neurons from the others takes fewer steps than learning how all of them vary together.
    planned = BATCHES[method] // (2 if len(task.inputs) and method == "exact" else 1)
    epochs = max(10, planned // batches) if training.epochs is None else training.epochs
    rate = _rate(task, method, optimiser, epochs * batches)
    suited = Training(
        method=method,
        epochs=epochs,
        learning_rate=min(max(rounded(rate * temperature), LEAST), MOST),
        optimiser=optimiser,
        temperature=temperature,
        batch=batch,
        retries=100 if method == "exact" and optimiser == "adam" else 0,
        seed=new_seed(),
    )
    return training.over(suited)


def start_parameters(task: Task, training: Training, random: np.random.Generator) -> Floats:
    """The network's own, unless they are all 0, from which every hidden neuron would learn the same."""
    if task.parameters.any() or training.method == "ackley" or not len(task.hidden):
        return task.parameters
    biases = np.zeros(task.network.size)
    biases[task.seen] = logit((task.patterns.sum(axis=0) + 1) / (len(task.patterns) + 2))
    weights = small_weights(task, task.network.link_count, random)
    return training.given()["temperature"] * np.concatenate([weights, biases])


def small_weights(task: Task, count: int, random: np.random.Generator) -> Floats:
    """Random weights that leave every net input below 1 or so."""
    return random.normal(0, 0.5 / math.sqrt(_most_links(task)), count)


def _rate(task: Task, method: str, optimiser: str, batches: int) -> float:
    """In units of T."""
    if method == "ackley":
        return 0.2
    # Adam moves every weight by about the rate, and the moves of a neuron's links add up at random.
    rate = (0.8 if method == "exact" else 0.5) / math.sqrt(_most_links(task))
    if method == "cd" and not len(task.inputs):
        # Persistent chains stop mixing once the weights are large, so a longer training takes smaller steps.
        rate = min(rate, 0.04, max(15 / max(batches, 1), 0.002))
    return 5 * rate if optimiser == "plain" else rate


def _most_links(task: Task) -> int:
    return max(1, int(np.diff(task.network.weights.indptr).max()))
