"""Patterns and weights as pictures."""

import math

import numpy as np

from bm_gui.core.network import Floats, Network
from bm_gui.learning.task import pattern_neurons, with_role


def image_shape(network: Network) -> tuple[int, int] | None:
    """Rows and columns, where the first columns of a pattern look like a square image. Outputs may follow it.

    An encoder of 8 + 8 neurons has a square width too, but its groups are not linked alike.
    """
    pixels = with_role(network, "input", "visible")
    side = math.isqrt(len(pixels))
    if side < 3 or side * side != len(pixels) or pattern_neurons(network)[len(pixels) - 1] != pixels[-1]:
        return None
    ends = pixels[[0, -1]].tolist()
    two_groups = all(np.isin(network.neighbours(end)[0], pixels).sum() == len(pixels) / 2 - 1 for end in ends)
    return None if two_groups else (side, side)


def weight_tiles(network: Network, shape: tuple[int, int]) -> Floats:
    """Each hidden neuron's weights to the pixels, as [hidden neuron, row, column]."""
    hidden = with_role(network, "hidden")
    return network.weights[hidden][:, with_role(network, "input", "visible")].toarray().reshape(len(hidden), *shape)
