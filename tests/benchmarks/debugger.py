"""Time travel and exact answers: `python -m tests.benchmarks.debugger [SECTION ...]`."""

import dimod
import numpy as np
import psutil

import bm_gui as bm
from bm_gui.core.history import MOST_BYTES
from tests.benchmarks.common import gset_file, heading, line, milliseconds, run_sections, timed

STEPS = 10**9


def travel():
    problem, process, rng = bm.load(gset_file("G1")), psutil.Process(), np.random.default_rng(0)
    columns = "Run", "Step back, median", "worst", "Seek, median", "worst", "Memory gained"
    heading("A run of 10^9 steps on G1, with 100 seeks and a step back after each", "Rule and order", *columns)
    for rule, order in (("metropolis", "sweep"), ("gibbs", "random")):
        bm.Simulation(problem, rule=rule, order=order).advance(10**6)
        before = process.memory_info().rss
        run = bm.Simulation(problem, rule=rule, order=order, sweeps=STEPS // problem.network.size, seed=1)
        seconds, _ = timed(lambda run=run: run.advance(STEPS))
        gained, energy = process.memory_info().rss - before, run.energy
        seeks, backs = [], []
        for step in rng.integers(1, STEPS, 100).tolist():
            seeks.append(timed(lambda run=run, step=step: run.seek(step))[0])
            backs.append(timed(lambda run=run, step=step: run.seek(step - 1))[0])
        run.seek(STEPS)
        assert (run.step, run.energy) == (STEPS, energy)
        times = (milliseconds(pick(values)) for values in (backs, seeks) for pick in (np.median, max))
        line(f"{rule}, {order}", f"{seconds:.1f} s", *times, f"{gained / 2**20:.1f} MB")
    print(f"\nCheckpoints are thinned to at most {MOST_BYTES // 2**20} MB, whatever the network and the run's length.")


def exact():
    heading("Every state of a dense network", "Neurons", "`bm.exact`", "dimod's ExactSolver", "Ratio")
    for size in (16, 20):
        bqm = dimod.generators.uniform(size, "BINARY", low=-1, high=1, seed=size)
        seconds, found = timed(lambda bqm=bqm: bm.exact(bqm, 1e-6), 3)
        theirs, listed = timed(lambda bqm=bqm: dimod.ExactSolver().sample(bqm))
        assert np.isclose(found.ground_energy, listed.record.energy.min()) and np.isclose(found.probabilities.sum(), 1)
        line(size, milliseconds(seconds), milliseconds(theirs), f"{theirs / seconds:.0f}×")


if __name__ == "__main__":
    run_sections(__doc__, travel, exact)
