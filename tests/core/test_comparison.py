import numpy as np
import pytest
from scipy.stats import binomtest

import bm_gui as bm
from bm_gui.core.comparison import Chance, Row, bars, differing, standings, sweep
from bm_gui.core.course import Course
from bm_gui.core.measure import fill_rows, fill_scan
from bm_gui.core.moments import Moments
from bm_gui.core.scan import Scan
from bm_gui.core.settings import Settings
from tests.networks import TRAP, random_network, torus


def course_of(network, **settings):
    return Course.start(network, Settings(**{"seed": 1} | settings))


@pytest.mark.parametrize(("hits", "runs"), [(0, 10), (3, 10), (1000, 1000), (1, 100_000)])
def test_the_interval_is_wilsons(hits, runs):
    assert Chance.of(hits, runs)[1:] == pytest.approx(binomtest(hits, runs).proportion_ci(method="wilson"), rel=1e-6)


def test_moments_survive_a_large_offset():
    moments, samples = Moments(2), np.random.default_rng(0).normal(1e9, 1, 1000)
    for batch in np.split(samples, [1, 65, 700]):
        moments.add(0, batch)
    means, variances = moments.read()
    assert (means[0] - 1e9, variances[0]) == pytest.approx((samples.mean() - 1e9, samples.var()), abs=1e-5)
    assert np.isnan(means[1])


@pytest.mark.parametrize("frozen_after", [None, 1])
def test_a_row_holds_the_very_runs_of_the_debugger(frozen_after):
    network = random_network(8)
    row = Row(course_of(network, rate=0.7, updates_per_temperature=8, frozen_after=frozen_after), 67)
    fill_rows([row])
    point, energies = len(row.curve_steps) // 2, []
    for run in range(row.runs):
        simulation = bm.Simulation(network, run, **row.course.settings.given())
        simulation.seek(row.curve_steps[point])
        energies.append(simulation.energy)
        simulation.seek(10**6)
        assert (simulation.step, simulation.energy) == (row.steps[run], row.final_energies[run])
        assert simulation.best_energy == row.best_energies[run]
    assert np.array(row.curve.read())[:, point] == pytest.approx([np.mean(energies), np.var(energies)])


def test_the_chance_at_a_constant_temperature_is_the_boltzmann_probability():
    rows = [
        Row(course_of(TRAP, cooling="constant", t0=0.3, max_steps=200, clamp=clamp), 4000) for clamp in ({}, {0: 1})
    ]
    fill_rows(rows)
    for standing, ground in zip(standings(rows), (-0.2, -0.1), strict=True):
        chance = bm.exact(TRAP, 0.3, standing.row.course.clamp).probabilities.max()
        assert standing.optimum == pytest.approx(ground)
        assert standing.chance.value == pytest.approx(chance, abs=4 * np.sqrt(0.25 / 4000))
    assert standings(rows, by_best=True)[1].chance.value == 1


@pytest.mark.parametrize("scale", [None, 3])
def test_a_large_network_is_judged_by_the_best_seen_in_any_row(scale):
    rows = sweep(course_of(random_network(60, scale=scale), updates_per_temperature=60), "rate", [0.1, 0.95], 64)
    fill_rows(rows)
    quick, slow = found = standings(rows)
    assert quick.optimum == slow.optimum == min(row.best_energies.min() for row in rows)
    assert quick.chance.value < slow.chance.value and quick.cost < slow.cost
    bins = bars(found)
    assert all(bins.low < energy < bins.low + bins.size * bins.width for row in rows for energy in row.final_energies)


def test_schedules_are_compared_on_equal_steps_and_an_endless_row_gets_its_limit():
    rows = sweep(course_of(TRAP, t0=5, t_final=0.01), "cooling", ["geometric", "log", "constant"], 1)
    assert len({row.end for row in rows}) == 1 and differing(rows) == ["cooling"]
    assert Row(course_of(TRAP, cooling="constant"), 1).course.end == 30_000
    assert differing(sweep(course_of(TRAP, t0=5, t_final=1, sweeps=9), "t0", [0.5, 2], 1)) == ["t0"]


def test_a_scan_meets_the_exact_values():
    scan = Scan(course_of(torus(4)), (2, 3), 64)
    fill_scan(scan)
    measured, agree = scan.measured()
    assert scan.exact.energies[[0, -1]] / 16 == pytest.approx([-1.017070, -1.755380], abs=1e-6)
    assert agree.all()
    # 4,096 nearly independent samples of an energy whose deviation is under 10.
    assert measured.energies == pytest.approx(scan.exact.energies[::4], abs=4 * 10 / 64)
    assert measured.capacities == pytest.approx(scan.exact.capacities[::4], rel=0.15)


def test_a_scan_notices_trapped_runs():
    deep_traps = bm.Network([[0, -100], [-100, 0]], [-50, -49])
    scan = Scan(course_of(deep_traps), (0.5, 100), 64)
    fill_scan(scan)
    assert scan.measured()[1][[0, -1]].tolist() == [True, False]
