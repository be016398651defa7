"""Small networks that many tests share."""

import itertools

import numpy as np

from bm_gui import Network

TEXTBOOK = Network([[0, -0.5, 0.2], [-0.5, 0, 0.6], [0.2, 0.6, 0]], [-0.1, 0, 0])
TEXTBOOK_ENERGIES = [0, 0, 0, -0.6, -0.1, -0.3, 0.4, -0.4]
TEXTBOOK_AT_QUARTER = [0.041684, 0.041684, 0.041684, 0.459490, 0.062185, 0.138396, 0.008416, 0.206462]
TRAP = Network([[0, -0.5, 0.4], [-0.5, 0, 0.5], [0.4, 0.5, 0]], [-0.1, -0.2, 0.7])


def random_network(size, seed=0, density=1.0, scale=None):
    """Real weights, or with `scale` whole numbers of about that size."""
    rng = np.random.default_rng(seed)
    upper = np.triu(rng.normal(size=(size, size)) * (rng.random((size, size)) < density), 1)
    thresholds = rng.normal(size=size)
    if scale:
        upper, thresholds = np.rint(upper * scale), np.rint(thresholds * scale)
    return Network(upper + upper.T, thresholds, offset=1.5)


def from_spins(size, first, second, couplings, fields=0.0, offset=0.0):
    """The network of E = Σ h s + Σ J s s + offset."""
    first, second = np.asarray(first, int), np.asarray(second, int)
    couplings, fields = np.asarray(couplings, float), np.broadcast_to(fields, size)
    totals = np.bincount(first, couplings, size) + np.bincount(second, couplings, size)
    offset += couplings.sum() - fields.sum()
    return Network.from_links(size, first, second, -4 * couplings, 2 * fields - 2 * totals, offset)


def torus(side):
    cells = np.arange(side * side).reshape(side, side)
    others = np.concatenate([np.roll(cells, 1, axis).ravel() for axis in (0, 1)])
    return from_spins(side * side, np.tile(cells.ravel(), 2), others, -np.ones(others.size))


def plain_energy(network, state):
    x = np.asarray(state, float)
    return -x @ network.weights.toarray() @ x / 2 + network.thresholds @ x + network.offset


def plain_distribution(network, temperature, clamp=None):
    """Over all states, with the first neuron as the highest bit."""
    states = list(itertools.product((0, 1), repeat=network.size))
    energies = np.array([plain_energy(network, state) for state in states])
    allowed = [all(state[neuron] == value for neuron, value in (clamp or {}).items()) for state in states]
    weights = np.exp(-(energies - energies.min()) / temperature) * allowed
    return weights / weights.sum()
