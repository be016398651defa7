"""Networks, schedules, stop rules and suggested temperatures."""

import itertools
import math
import subprocess
import sys

import numpy as np
import pytest
from scipy import sparse

import bm_gui as bm
from bm_gui.core.cooling import DEFAULT_SWEEPS
from bm_gui.core.messages import Cancelled
from bm_gui.core.suggest import optimiser_settings, suggest_temperatures
from tests.networks import TEXTBOOK, TEXTBOOK_ENERGIES, TRAP, from_spins, random_network


def test_published_energies():
    assert [TEXTBOOK.energy(state) for state in itertools.product((0, 1), repeat=3)] == pytest.approx(TEXTBOOK_ENERGIES)


def test_explicit_zeros_are_links():
    assert bm.Network(sparse.coo_array(([0.0], ([0], [2])), (3, 3))).links[1].tolist() == [2]
    assert bm.Network.untrained(inputs=2, outputs=1, hidden=2, restricted=True).link_count == 6


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (([[0, 1], [2, 0]],), "not symmetric.*x1 to x2 is 1.0.*2.0"),
        (([[0, np.nan], [np.nan, 0]],), "x1 to x2 is nan"),
        (([[1, 0], [0, 0]],), "x1 is linked to itself"),
        (([[0, 1, 2]],), "square"),
        (([[0, 1], [1]],), "equal length"),
        (([],), "no neurons"),
        ((np.zeros((2, 2)), [1, np.inf]), "threshold of x2 is inf"),
        ((np.zeros((2, 2)), [1]), "need 2 thresholds"),
        ((np.zeros((2, 2)), None, 0, ["a", "a"]), "named 'a'"),
        ((np.zeros((2, 2)), None, 0, None, ["hidden", "secret"]), "'secret'"),
        ((sparse.coo_array((2**20 + 1, 2**20 + 1)),), "limit"),
    ],
)
def test_bad_networks_name_the_cause(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        bm.Network(*arguments)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"t0": -1}, "t0 must be"),
        ({"t0": math.nan}, "t0 must be"),
        ({"rate": 1}, "rate must be between 0 and 1"),
        ({"rate": 0.9, "sweeps": 5}, "either sweeps or rate"),
        ({"rule": "glauber"}, "one of gibbs"),
        ({"seed": -1}, "seed must be"),
        ({"max_steps": 1.5}, "whole number"),
        ({"clamp": {0: 1, "x2": 0, 2: 1}}, "Every neuron is clamped"),
        ({"clamp": {"y": 1}}, "no neuron 'y'"),
        ({"clamp": {0: 2}}, "0 or 1"),
        ({"start": [1, 0]}, "need 3 states"),
        ({"temperature": 1}, "no setting 'temperature'"),
        ({"runs": 0}, "runs must be"),
        ({"t0": 1, "t_final": 2, "sweeps": 9}, "cannot go from"),
    ],
)
def test_bad_settings_name_the_cause(settings, cause):
    with pytest.raises(ValueError, match=cause):
        bm.anneal(TEXTBOOK, **settings)


@pytest.mark.parametrize(
    ("settings", "steps", "reason", "last"),
    [
        ({"t0": 100, "t_final": 1, "rate": 0.95, "updates_per_temperature": 2}, 180, "cold", 100 * 0.95**89),
        ({"t0": 1, "t_final": 0.001, "rate": 0.1, "updates_per_temperature": 1}, 4, "cold", 0.001),
        ({"t0": 5, "t_final": 1, "cooling": "log", "updates_per_temperature": 1}, 148, "cold", 5 / math.log(148)),
        ({"t0": 2, "t_final": 1, "cooling": "lg", "updates_per_temperature": 1}, 100, "cold", 1),
        ({"t0": 8, "t_final": 1, "sweeps": 4}, 12, "cold", 1),
        ({"t0": 8, "t_final": 1, "sweeps": 1}, 3, "cold", 1),
        ({"t0": 8, "cooling": "constant", "sweeps": 7, "clamp": {0: 1}}, 14, "limit", 8),
        ({"t0": 8, "max_steps": 5}, 5, "limit", 8),
        (
            {"t0": 0, "cooling": "constant", "frozen_after": 3, "updates_per_temperature": 4, "start": [0, 1, 1]},
            12,
            "frozen",
            0,
        ),
    ],
)
def test_where_and_why_a_run_ends(settings, steps, reason, last):
    result, sim = bm.anneal(TEXTBOOK, **settings), bm.Simulation(TEXTBOOK, **settings)
    sim.advance(10**6)
    assert (result.steps, result.stop_reason) == (sim.step, sim.stop_reason) == (steps, reason)
    assert sim.temperature == sim.last_update.temperature == pytest.approx(last)


@pytest.mark.parametrize("settings", [{"cooling": "constant"}, {"cooling": "log", "t0": 100, "t_final": 1}])
def test_an_endless_run_gets_a_limit(settings):
    result = bm.anneal(TEXTBOOK, **settings)
    assert (result.steps, result.stop_reason) == (3 * DEFAULT_SWEEPS, "limit")


def test_a_new_rate_continues_and_a_new_t0_reheats():
    sim = bm.Simulation(TRAP, t0=8, t_final=0.01, rate=0.5, updates_per_temperature=10)
    sim.advance(25)
    sim.set(rate=0.9)
    assert sim.temperature == 2
    sim.advance(5)
    assert sim.temperature == pytest.approx(1.8)
    sim.advance(10**6)
    state = sim.state
    sim.set(t0=3)
    assert (sim.temperature, sim.stop_reason, sim.state.tolist()) == (3, None, state.tolist())


def test_cancelling_returns_the_best_so_far():
    def cancel(fraction):
        raise Cancelled

    network = random_network(30)
    result = bm.anneal(network, runs=200, sweeps=10**10, progress=cancel)
    assert result.stop_reason == "interrupted"
    assert result.best_energy == network.energy(result.best_state) == result.best_energies.min()


def test_suggested_temperatures_scale_and_ignore_outliers():
    network = random_network(40, density=0.2)
    base = np.array(suggest_temperatures(network))
    assert suggest_temperatures(bm.Network(network.weights * 1000, network.thresholds * 1000)) == pytest.approx(
        base * 1000
    )
    chain = np.arange(99), np.arange(1, 100)
    even = np.array(suggest_temperatures(from_spins(100, *chain, np.ones(99))))
    for outlier in (1e-12, 1e9):
        assert suggest_temperatures(from_spins(100, *chain, np.r_[outlier, np.ones(98)])) == pytest.approx(
            even, rel=0.3
        )
    assert min(suggest_temperatures(from_spins(3, [], [], [], [1e-40, 1e-40, 1]))) > 0.01
    assert min(suggest_temperatures(from_spins(3, [0, 1], [1, 2], [1e-40, 1e-40], [0, 0, 1]))) > 0.01


@pytest.mark.parametrize(
    ("network", "ground"),
    [
        (from_spins(100, [], [], [], 0.001 * (-1) ** np.arange(100)), -0.1),
        (from_spins(1, [], [], [], 1), -1),
        (bm.Network(np.zeros((3, 3))), 0),
        (from_spins(4, *np.triu_indices(4, 1), np.ones(6), offset=42), 40),
    ],
)
def test_small_inputs_with_default_settings(network, ground):
    assert bm.anneal(network, seed=0).best_energy == pytest.approx(ground)


@pytest.mark.parametrize(("rings", "length"), [(1, 4), (1, 6), (50, 4), (1, 70)])
def test_default_optimiser_settings_do_not_circle_on_rings(rings, length):
    neurons = np.arange(rings * length).reshape(rings, length)
    network = from_spins(neurons.size, neurons.ravel(), np.roll(neurons, 1, axis=1).ravel(), np.ones(neurons.size))
    result = bm.anneal(network, runs=64, seed=0, **optimiser_settings(network).given())
    assert (result.best_energies == -neurons.size).all()


def test_seed_zero_is_the_same_in_another_process_and_imports_no_qt():
    code = (
        "import sys, bm_gui as bm;"
        "network = bm.Network([[0, 1], [1, 0]], names='ab');"
        "print(bm.anneal(network, 9, t0=9, max_steps=9, seed=0).final_states.tolist());"
        "assert 'PySide6' not in sys.modules"
    )
    here = bm.anneal(bm.Network([[0, 1], [1, 0]], names="ab"), 9, t0=9, max_steps=9, seed=0).final_states.tolist()
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == str(here)
