"""The engine beside dwave-samplers and OpenJij: `python -m tests.benchmarks.engine [SECTION ...]`.

Our time is the whole call, from arrays through building the Network to the result. A peer's is its `sample` call on a
model built beforehand. Suggesting temperatures counts only where each side uses its own. Equal quality is judged by the
final states. Time to a target counts what each side returns: our best states, and the peer's final ones.
A peer's reads cost the same each, so its time for many is extrapolated from one read and 32 (OpenJij: 8);
PEER_READS=128 in the environment times all of dwave-samplers'.
"""

import math
import os
import statistics
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass
from functools import cache, cached_property

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import dimod
import numpy as np
import openjij
from dwave.samplers import SimulatedAnnealingSampler
from dwave.samplers.sa.sampler import default_beta_range

import bm_gui as bm
from bm_gui.core.suggest import suggest_temperatures
from tests.benchmarks.common import gset_file, heading, line, milliseconds, run_sections, timed
from tests.networks import from_spins

RUNS, SWEEPS = 128, 1000
PEER_READS = int(os.environ.get("PEER_READS", 32))
OUR_SWEEPS = tuple(round(32 * 2 ** (notch / 4)) for notch in range(21))


@dataclass(frozen=True, eq=False)
class Instance:
    """E = Σ J s s."""

    name: str
    family: str
    size: int
    first: np.ndarray
    second: np.ndarray
    couplings: np.ndarray

    @property
    def weights(self):
        return "integer" if (self.couplings == np.rint(self.couplings)).all() else "real"

    def network(self):
        return from_spins(self.size, self.first, self.second, self.couplings)

    @cached_property
    def bqm(self):
        return dimod.BQM.from_numpy_vectors(np.zeros(self.size), (self.first, self.second, self.couplings), 0, "SPIN")

    @cached_property
    def peer_betas(self):
        return tuple(default_beta_range(self.bqm))

    @cached_property
    def our_betas(self):
        return tuple(1 / temperature for temperature in suggest_temperatures(self.network()))


@cache
def instances():
    rng, graphs = np.random.default_rng(2718), []
    for name in ("G1", "G11", "G14", "G22", "G55"):
        size = int(gset_file(name).read_text().split(maxsplit=1)[0])
        first, second, couplings = np.loadtxt(gset_file(name), skiprows=1).T
        graphs.append((name, "Gset", size, first.astype(int) - 1, second.astype(int) - 1, couplings))
    cube = np.arange(9**3).reshape(9, 9, 9)
    pairs = np.array(np.triu_indices(1200, 1))
    for name, size, ends in (
        ("cubic lattice", 729, (np.tile(cube.ravel(), 3), np.ravel([np.roll(cube, 1, axis) for axis in range(3)]))),
        ("sparse", 1200, pairs[:, rng.choice(pairs.shape[1], 4800, replace=False)]),
        ("dense", 256, np.triu_indices(256, 1)),
    ):
        graphs.append((name, "generated", size, *ends, rng.choice([-1.0, 1.0], len(ends[0]))))
    gaussian = [(*graph[:5], rng.normal(size=len(graph[5]))) for graph in graphs if graph[0] != "G55"]
    return [Instance(*graph) for graph in (*graphs, *gaussian)]


def ours(instance, runs, betas=None, sweeps=SWEEPS, seed=1, threads=1, rule="metropolis", order="sweep"):
    temperatures = {} if betas is None else {"t0": 1 / betas[0], "t_final": 1 / betas[1]}
    settings = {"rule": rule, "order": order, "sweeps": sweeps, "seed": seed}
    return bm.anneal(instance.network(), runs, threads, **settings, **temperatures)


def dwave(instance, reads, betas, sweeps=SWEEPS, **options):
    return SimulatedAnnealingSampler().sample(instance.bqm, betas, reads, sweeps, seed=1, **options).record.energy


def jij(instance, reads, betas, sweeps=SWEEPS):
    # Given a seed, OpenJij repeats one read.
    return (
        openjij.SASampler().sample(instance.bqm, *betas, sweeps, reads, sparse=instance.name != "dense").record.energy
    )


@cache
def peer_reads(peer, instance, betas, sweeps=SWEEPS):
    """The time of a call as a function of its reads, and the energies of some."""
    reads = PEER_READS if peer is dwave else max(2, PEER_READS // 4)
    one, _ = timed(lambda: peer(instance, 1, betas, sweeps), 2)
    some, energies = timed(lambda: peer(instance, reads, betas, sweeps))
    return (lambda count: one + (count - 1) * (some - one) / (reads - 1)), energies


def compare(title, columns, measure, chosen=None):
    """`measure` gives an instance's cells, of which the floats are ratios. Their geometric means close the table."""
    heading(title, "Instance", "Weights", *columns)
    groups = defaultdict(list)
    for instance in chosen or instances():
        cells = measure(instance)
        line(instance.name, instance.weights, *(f"{cell:.1f}×" if isinstance(cell, float) else cell for cell in cells))
        for group in ((instance.family, instance.weights), ("over all", instance.weights), ("over all", "both")):
            groups[group].append(cells)
    for (family, weights), rows in sorted(groups.items()):
        means = (
            f"**{statistics.geometric_mean(column):.1f}×**" if isinstance(column[0], float) else ""
            for column in zip(*rows, strict=True)
        )
        if weights != "both" or len(rows) > len(groups.get((family, "integer"), ())):
            line(f"Geometric mean, {family}", weights, *means)


def single():
    def measure(instance):
        betas = instance.peer_betas
        sweep, _ = timed(lambda: ours(instance, 1, betas), 4)
        theirs, _ = timed(lambda: dwave(instance, 1, betas), 3)
        random, _ = timed(lambda: ours(instance, 1, betas, rule="gibbs", order="random"), 2)
        options = {"randomize_order": True, "proposal_acceptance_criteria": "Gibbs"}
        their_random, _ = timed(lambda: dwave(instance, 1, betas, **options), 2)
        other, _ = timed(lambda: jij(instance, 1, betas))
        return milliseconds(sweep), theirs / sweep, other / sweep, milliseconds(random), their_random / random

    columns = (
        "Metropolis, sweep",
        "against dwave-samplers",
        "against OpenJij",
        "Gibbs, random",
        "against dwave-samplers",
    )
    compare("One run of 1,000 sweeps at dwave-samplers' default temperatures", columns, measure)


def many():
    def measure(instance):
        seconds, energies = timed(lambda: ours(instance, RUNS, instance.peer_betas).final_energies, 2)
        (cost, theirs), (other_cost, others) = (
            peer_reads(peer, instance, instance.peer_betas) for peer in (dwave, jij)
        )
        means = (f"{x.mean():.1f} ± {x.std(ddof=1) / len(x) ** 0.5:.1f}" for x in (energies, theirs, others))
        return milliseconds(seconds), cost(RUNS) / seconds, other_cost(RUNS) / seconds, *means

    columns = "Time", "against dwave-samplers", "against OpenJij", "Mean energy", "dwave-samplers'", "OpenJij's"
    compare("128 runs of 1,000 sweeps at dwave-samplers' default temperatures, on one core", columns, measure)


def runs_for_99_percent(energies, target):
    chance = np.mean(energies <= target + 1e-9)
    return math.inf if chance == 0 else 1 if chance >= 0.99 else math.ceil(math.log(0.01) / math.log(1 - chance))


def our_time_to(instance, target):
    """Choose the length with one seed. Then count the runs needed with another, and time a call of that many."""
    best, chosen = math.inf, OUR_SWEEPS[-1]
    for sweeps in OUR_SWEEPS:
        if sweeps >= best:
            break
        energies = ours(instance, 512, None, sweeps).best_energies
        # Any number of runs up to 64 costs the same, and a length that needs nearly all of them is a gamble.
        if (cost := sweeps * -(-runs_for_99_percent(energies, target) // 56)) < best:
            best, chosen = cost, sweeps
    runs = runs_for_99_percent(ours(instance, 512, None, chosen, seed=2).best_energies, target)
    return (math.inf if runs == math.inf else timed(lambda: ours(instance, runs, None, chosen), 3)[0]), chosen, runs


def solution():
    def measure(instance):
        target = np.quantile(peer_reads(dwave, instance, instance.peer_betas)[1], 0.25, method="lower")

        def peer_time(betas, sweeps):
            cost, energies = peer_reads(dwave, instance, betas, sweeps)
            return cost(runs_for_99_percent(energies, target))

        seconds, sweeps, runs = our_time_to(instance, target)
        suggesting, _ = timed(lambda: default_beta_range(instance.bqm), 2)
        default = suggesting + peer_time(instance.peer_betas, SWEEPS)
        tuned = min(default, *(suggesting + peer_time(instance.peer_betas, sweeps) for sweeps in (250, 2500)))
        handed = min(peer_time(instance.our_betas, sweeps) for sweeps in (125, 300, 750))
        return (
            f"{target:g}",
            f"{runs} × {sweeps}",
            milliseconds(seconds),
            *(x / seconds for x in (default, tuned, handed)),
        )

    compare(
        "Time to reach, with 99% confidence, the energy of the best quarter of dwave-samplers' default runs",
        ("Target", "Runs × sweeps", "Time", "against its defaults", "its best length", "that, with our temperatures"),
        measure,
        [instance for instance in instances() if instance.weights == "integer"],
    )


def cores():
    def measure(instance):
        one, two = (timed(lambda n=n: ours(instance, 4 * RUNS, sweeps=500, threads=n), 2)[0] for n in (1, 2))
        return milliseconds(one), milliseconds(two), one / two

    chosen = [instance for instance in instances() if instance.name in ("G1", "sparse")]
    compare("512 runs of 500 sweeps", ("One thread", "Two threads", "Gain"), measure, chosen)


def window():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from bm_gui.ui.compare.model import CompareModel
    from tests.ui.driver import Driver, spin

    heading("The opening example, and the window at 1920×1080", "Work", "Result")
    line("`bm-gui --help`", milliseconds(timed(lambda: _command("--help"), 3)[0]))
    line("1,000 runs with `bm.anneal`", milliseconds(timed(lambda: bm.anneal("traps", 1000), 3)[0]))
    driver = Driver(bm.show("traps", speed=1000, language="en"))
    driver.window.resize(1920, 1080)
    driver.panel("compare")
    driver.choose("compare_subject", "current")
    line("1,000 runs, from the click to the plots", milliseconds(timed(lambda: driver.click("compare_start"))[0]))
    driver.session.change(updates_per_temperature=100_000)
    driver.choose("compare_subject", "rate")
    driver["compare_runs"].setText("100000")
    driver.trigger("run")
    frames = []
    driver.session.frame_changed.connect(lambda: frames.append(None))
    for state in ("without a comparison", "during a long comparison"):
        frames.clear()
        seconds, _ = timed(lambda: spin(3000))
        line(f"Frames a second of a live run, {state}", round(len(frames) / seconds))
        driver["compare_start"].click()
    assert driver.session.part(CompareModel).task.busy
    driver.dispose()


def _command(*arguments):
    subprocess.run([sys.executable, "-m", "bm_gui", *arguments], check=True, capture_output=True)


if __name__ == "__main__":
    run_sections(__doc__, single, many, solution, cores, window)
