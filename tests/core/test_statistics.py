"""Distributions against enumeration and published values. Tolerances are five standard errors unless stated."""

import numpy as np
import pytest
from scipy import stats

import bm_gui as bm
from tests.networks import TEXTBOOK, plain_distribution, random_network, torus


def frequencies(states):
    return np.bincount(states @ (1 << np.arange(states.shape[1]))[::-1], minlength=2 ** states.shape[1]) / len(states)


@pytest.mark.parametrize("rule", ["gibbs", "metropolis"])
@pytest.mark.parametrize("temperature", [0.7, 1.6, 4.0])
@pytest.mark.parametrize("clamp", [{}, {1: 1, 3: 0}])
def test_independent_runs_follow_the_boltzmann_distribution(rule, temperature, clamp):
    network, runs = random_network(5, seed=3), 20_000
    result = bm.anneal(network, runs, rule=rule, cooling="constant", t0=temperature, clamp=clamp, max_steps=600, seed=1)
    expected = plain_distribution(network, temperature, clamp)
    assert (
        np.abs(frequencies(result.final_states) - expected) <= 5 * np.sqrt(expected / runs) + 2 * (expected > 0) / runs
    ).all()


@pytest.mark.parametrize(
    ("rule", "expected"), [("gibbs", 0.459490), ("metropolis", 0.459490), ("half-threshold", 0.3799)]
)
def test_one_long_run_of_the_textbook_network(rule, expected):
    sim = bm.Simulation(TEXTBOOK, rule=rule, cooling="constant", t0=0.25, seed=2)
    sim.advance(4_000_000)
    # Successive steps are correlated over about 20 steps: the standard error is 0.5·√(20/4e6) = 0.0011.
    assert sim.tally.counts[0b011] / sim.step == pytest.approx(expected, abs=0.005)


@pytest.mark.parametrize(
    ("temperature", "small", "infinite"), [(2.0, -1.755380, -1.745565), (3.0, -1.017070, -0.817310)]
)
def test_ising_energies(temperature, small, infinite):
    assert bm.exact(torus(4), temperature).mean_energy / 16 == pytest.approx(small, abs=1e-6)
    for side, runs, expected in ((4, 10_000, small), (32, 256, infinite)):
        result = bm.anneal(
            torus(side), runs, cooling="constant", t0=temperature, sweeps=300, start=[1] * side**2, seed=3
        )
        energies = result.final_energies / side**2
        assert abs(energies.mean() - expected) < 5 * stats.sem(energies)
    if temperature == 2:
        assert np.abs(2 * result.final_states.mean(axis=1) - 1).mean() == pytest.approx(0.911319, abs=0.008)


@pytest.mark.parametrize(("rule", "sign"), [("gibbs", 1), ("gibbs", -1), ("metropolis", 1)])
def test_one_in_a_million_events_happen_at_that_rate_and_independently(rule, sign):
    size, runs, temperature = 2**18, 512, 0.5
    network = bm.Network.from_links(size, [], [], [], np.full(size, sign * temperature * np.log(1e6)))
    usual = int(sign < 0)
    settings = {"cooling": "constant", "t0": temperature, "order": "sweep", "sweeps": 1, "start": [usual] * size}
    neurons = np.nonzero(bm.anneal(network, runs, rule=rule, seed=4, **settings).final_states != usual)[1]
    expected = size * runs * 1e-6
    assert abs(len(neurons) - expected) < 5 * expected**0.5
    # By chance 0.03 pairs of runs share an event.
    assert len(neurons) - len(set(neurons)) <= 2


def test_runs_and_start_states_are_uncorrelated():
    size = 40_000
    network = bm.Network.from_links(size, [], [], [])
    for steps in (0, size):
        states = bm.anneal(network, 128, order="sweep", max_steps=steps, seed=0).final_states
        spins = 2.0 * states - 1
        scores = (spins @ spins.T)[np.triu_indices(128, 1)] / size**0.5
        assert abs(scores).max() < 5.5 and scores.std() == pytest.approx(1, abs=0.04)
        assert abs(spins.mean()) < 5 / spins.size**0.5
