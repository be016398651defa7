"""Exact sums over the free neurons, for many settings of the clamped ones at once.

`Landscape` lists every state for one setting, too slow to repeat for each pattern in each epoch. Here only some
neurons are listed. Given those, the others fall into unlinked blocks that are summed one by one: a restricted machine
of 16 + 8 neurons takes 2^8 terms instead of 2^24.
"""

import math
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import connected_components

from bm_gui.core.enumeration import MAX_FREE
from bm_gui.core.network import Floats, Indices, Network, State
from bm_gui.core.update import on_probability
from bm_gui.learning.task import Phase, distinct, link_matrix

MAX_NEURONS = 2048  # the weights are held as a dense matrix
MAX_TERMS = 2**MAX_FREE * 1.1
NEURON_TERMS = 4  # a neuron's net input and sigmoid cost about this many terms
TERMS_AT_ONCE = 2**20


class Terms(NamedTuple):
    """The sum for some settings of the clamped neurons. Arrays are [setting, state of the listed neurons, ...]."""

    log_z: Floats
    probabilities: Floats
    means: Floats
    """Each neuron's probability of being on."""
    blocks: list[Floats]
    """For each block, the probability of each of its states."""


class Summation:
    """Works for any weights on the links of `network`."""

    def __init__(self, network: Network, clamped: Indices) -> None:
        self.network, self.clamped = network, clamped
        self.terms = math.inf
        """The work for each setting of the clamped neurons."""
        if network.size <= MAX_NEURONS:
            self._plan(np.delete(np.arange(network.size), clamped))

    def work(self, states: State) -> float:
        return self.terms * len(distinct(states, self.clamped).counts) if self.terms <= MAX_TERMS else math.inf

    def log_z(self, weights: Floats, biases: Floats, temperature: float, states: State) -> Floats:
        """ln Σ e^(−E/T) over the free neurons, with the clamped ones as in each row. E is without its offset."""
        matrix = link_matrix(self.network, weights / temperature, 0.0)
        settings = distinct(states, self.clamped)
        parts = [
            self._sum(matrix, biases / temperature, settings.states[rows]).log_z
            for rows in self._parts(settings.states)
        ]
        return np.concatenate(parts)[settings.place]

    def phase(
        self, weights: Floats, biases: Floats, temperature: float, states: State, random: np.random.Generator
    ) -> Phase:
        """The statistics at equilibrium, averaged over the rows."""
        size = self.network.size
        matrix = link_matrix(self.network, weights / temperature, 0.0)
        settings = distinct(states, self.clamped)
        pairs, neurons = np.zeros((size, size)), np.zeros(size)
        for rows in self._parts(settings.states):
            terms = self._sum(matrix, biases / temperature, settings.states[rows])
            shares = (terms.probabilities * (settings.counts[rows, np.newaxis] / len(states))).ravel()
            means = terms.means.reshape(-1, size)
            # Neurons of different blocks are independent, given the listed ones.
            products = (means.T * shares) @ means
            for block, probabilities in zip(self._blocks, terms.blocks, strict=True):
                bits = _all_states(len(block))
                products[np.ix_(block, block)] = (bits.T * (shares @ probabilities.reshape(len(shares), -1))) @ bits
            pairs += products
            neurons += shares @ means
        first, second, _ = self.network.links
        return Phase(pairs[first, second], neurons, self._draw(terms, random))

    def _plan(self, free: Indices) -> None:
        """List the best-linked neurons, as many of them as makes the least work."""
        links = self.network.weights[free][:, free]
        links.data = np.ones(links.nnz)
        order = np.argsort(-np.diff(links.indptr), kind="stable")
        for count in range(min(len(free), MAX_FREE) + 1):
            rest = np.sort(order[count:])
            _, labels = connected_components(links[rest][:, rest], directed=False)
            sizes = np.bincount(labels)
            if sizes.max(initial=0) > MAX_FREE:
                continue
            large = sizes[sizes > 1]
            terms = 2.0**count * (NEURON_TERMS * self.network.size + (2.0**large).sum()) + (large * 2.0**large).sum()
            if terms < self.terms:
                self.terms, self._listed = terms, free[order[:count]]
                self._singles = free[rest[sizes[labels] == 1]]
                self._blocks = [free[rest[labels == label]] for label in np.flatnonzero(sizes > 1)]
            if not large.size:
                break

    def _parts(self, states: State) -> list[slice]:
        rows = max(1, int(TERMS_AT_ONCE / self.terms))
        return [slice(first, first + rows) for first in range(0, len(states), rows)]

    def _sum(self, matrix: Floats, biases: Floats, states: State) -> Terms:
        """The weights and biases are already divided by T."""
        listed = _all_states(len(self._listed))
        held = np.zeros(states.shape)
        held[:, self.clamped] = states[:, self.clamped]
        means = np.repeat(held[:, np.newaxis], len(listed), axis=1)
        means[..., self._listed] = listed
        inputs = (held @ matrix + biases)[:, np.newaxis] + listed @ matrix[self._listed]
        logs = np.einsum("rsn,rsn->rs", means, inputs + biases) / 2
        alone = inputs[..., self._singles]
        logs += (np.maximum(alone, 0) + np.log1p(np.exp(-np.abs(alone)))).sum(axis=2)
        means[..., self._singles] = on_probability(alone, 1.0)
        blocks = []
        for block in self._blocks:
            bits = _all_states(len(block))
            inner = np.einsum("sn,sn->s", bits @ matrix[np.ix_(block, block)], bits) / 2
            log_z, probabilities = _normalised(inputs[..., block] @ bits.T + inner)
            logs += log_z
            means[..., block] = probabilities @ bits
            blocks.append(probabilities)
        return Terms(*_normalised(logs), means, blocks)

    def _draw(self, terms: Terms, random: np.random.Generator) -> State:
        """A state at equilibrium for each setting."""
        chosen = np.arange(len(terms.log_z)), _choose(terms.probabilities, random)
        means = terms.means[chosen]
        states = (random.random(means.shape) < means).astype(np.uint8)
        for block, probabilities in zip(self._blocks, terms.blocks, strict=True):
            states[:, block] = _all_states(len(block))[_choose(probabilities[chosen], random)]
        return states


@cache
def _all_states(count: int) -> Floats:
    return (np.arange(2**count)[:, np.newaxis] >> np.arange(count) & 1).astype(np.float64)


def _normalised(logs: Floats) -> tuple[Floats, Floats]:
    """ln Σ e^logs along the last axis, and each term's share. Overwrites `logs`."""
    largest = logs.max(axis=-1, keepdims=True)
    shares = np.exp(np.subtract(logs, largest, out=logs), out=logs)
    total = shares.sum(axis=-1, keepdims=True)
    shares /= total
    return (largest + np.log(total))[..., 0], shares


def _choose(probabilities: Floats, random: np.random.Generator) -> Indices:
    return (probabilities[:, :-1].cumsum(axis=1) < random.random((len(probabilities), 1))).sum(axis=1)
