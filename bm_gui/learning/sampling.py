"""One phase on the engine: start at random, anneal to the working temperature, then count."""

from typing import NamedTuple

import numpy as np

from bm_gui.core.course import Course
from bm_gui.core.engine import LANES, Engine
from bm_gui.core.network import Indices, Network, State
from bm_gui.core.settings import Settings
from bm_gui.learning.task import Phase


class Protocol(NamedTuple):
    order: str
    stages: tuple[tuple[float, int], ...]
    """Multiples of the working temperature, each with its sweeps. The last is 1."""
    counted: int
    """Sweeps at the working temperature, after each of which the state is counted."""


ACKLEY = Protocol("random", ((2, 2), (1.5, 2), (1.2, 2), (1, 4)), 10)
SAMPLED = Protocol("sweep", ((4, 2), (3, 2), (2, 4), (1.5, 4), (1.2, 4), (1, 8)), 10)
SETTLED = Protocol("sweep", ((4, 10), (3, 10), (2, 20), (1.6, 30), (1.3, 40), (1.15, 40), (1, 50)), 1)
# With nothing clamped, a trained network has deep valleys between its patterns and needs far longer.
DREAMING = Protocol("sweep", ((6, 50), (4, 100), (3, 200), (2.4, 200), (2, 200), (1.6, 150), (1.3, 100), (1, 50)), 1)


def sample(
    network: Network,
    temperature: float,
    states: State,
    clamped: Indices,
    random: np.random.Generator,
    protocol: Protocol = SAMPLED,
) -> Phase:
    """One run for each row, which gives the values of the clamped neurons. The phase's states are the runs' last."""
    first, second, _ = network.links
    if len(clamped) == network.size:
        masks = np.packbits(states.T, axis=1)
        return Phase(np.bitwise_count(masks[first] & masks[second]).sum(axis=1) / len(states), states.mean(0), states)
    starts = random.integers(2, size=states.shape, dtype=np.uint8)
    starts[:, clamped] = states[:, clamped]
    settings = Settings(
        rule="gibbs",
        order=protocol.order,
        cooling="constant",
        t0=temperature,
        t_final=temperature,
        seed=int(random.integers(2**63)),
        clamp=dict.fromkeys(clamped.tolist(), 0),
    )
    course = Course.start(network, settings)
    sweep = len(course.free)
    pairs, neurons, ends = np.zeros(len(first)), np.zeros(network.size), []
    for run in range(0, len(starts), LANES):
        group = starts[run : run + LANES]
        engine = Engine(course, run, len(group), group)
        for factor, sweeps in protocol.stages:
            engine.hold(factor * temperature)
            engine.run_to(engine.step + sweeps * sweep)
        masks = engine.lanes.states  # one bit for each run
        for _ in range(protocol.counted):
            engine.run_to(engine.step + sweep)
            pairs += np.bitwise_count(masks[first] & masks[second])
            neurons += np.bitwise_count(masks)
        ends.append(engine.states())
    count = protocol.counted * len(starts)
    return Phase(pairs / count, neurons / count, np.concatenate(ends))
