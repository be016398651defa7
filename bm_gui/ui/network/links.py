"""Which links of a large network to draw."""

from weakref import WeakKeyDictionary

import numpy as np

from bm_gui.core.network import Floats, Indices, Network

MOST_LINKS = 1500  # more are a grey mass, and slow to draw
MOST_TIES = 60_000
_strong: WeakKeyDictionary[Network, tuple[Indices, Indices, Floats]] = WeakKeyDictionary()


def telling_links(network: Network, positions: Floats) -> tuple[Indices, Indices, Floats]:
    """The strongest. Among equal weights, the shortest show the most structure."""
    if network.link_count <= MOST_LINKS:
        return network.links
    if network not in _strong:
        _strong[network] = _strong_links(network)
    first, second, weights = _strong[network]
    lengths = np.linalg.norm(positions[first] - positions[second], axis=1)
    kept = np.lexsort((lengths, -np.abs(weights)))[:MOST_LINKS]
    return first[kept], second[kept], weights[kept]


def _strong_links(network: Network) -> tuple[Indices, Indices, Floats]:
    """The MOST_LINKS strongest, and some thousands of those that tie with the last of them."""
    matrix = network.weights
    sizes = np.abs(matrix.data)
    sizes.partition(-2 * MOST_LINKS)
    least = sizes[-2 * MOST_LINKS]
    np.abs(matrix.data, out=sizes)
    ties = np.flatnonzero(sizes == least)
    entries = np.concatenate([np.flatnonzero(sizes > least), ties[:: len(ties) // MOST_TIES + 1]])
    first, second = np.searchsorted(matrix.indptr, entries, side="right") - 1, matrix.indices[entries]
    upper = first < second
    return first[upper], second[upper], matrix.data[entries[upper]]
