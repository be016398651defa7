"""The classic learning tasks, built from their definitions."""

from itertools import combinations, product
from math import inf

import numpy as np

from bm_gui.core.network import Network
from bm_gui.learning.options import Training
from bm_gui.learning.trainer import Trainer
from bm_gui.learning.working import codes


def parity(bits, hidden):
    rows = [(*row, sum(row) % 2) for row in product((0, 1), repeat=bits)]
    return Network.untrained(inputs=bits, outputs=1, hidden=hidden), np.array(rows)


def encoder(width, hidden):
    links = [*combinations(range(width), 2), *combinations(range(width, 2 * width), 2)]
    links += product(range(2 * width), range(2 * width, 2 * width + hidden))
    roles = ["visible"] * 2 * width + ["hidden"] * hidden
    network = Network.from_links(len(roles), *np.transpose(links), 0.0, roles=roles)
    return network, np.tile(np.eye(width, dtype=int), 2)


def bars_and_stripes():
    bars = [np.tile(row, (4, 1)) for row in product((0, 1), repeat=4)]
    rows = np.unique([image.ravel() for bar in bars for image in (bar, bar.T)], axis=0)
    return Network.untrained(visible=16, hidden=8, restricted=True), rows


def distinct_codes(network, patterns):
    return len(np.unique(codes(network, patterns), axis=0))


def cycles_to_solve(width, hidden, seed, limit, kept=10):
    """Under `ackley`, the cycle in which the codes first differ, and that in which they have for `kept` cycles."""
    network, patterns = encoder(width, hidden)
    trainer = Trainer(network, patterns, Training(method="ackley", seed=seed))
    found, streak = inf, 0
    for cycle in range(1, limit + 1):
        trainer.epoch()
        streak = streak + 1 if distinct_codes(trainer.network, patterns) == width else 0
        if streak:
            found = min(found, cycle)
        if streak == kept:
            return found, cycle
    return found, inf
