import numpy as np
import pytest

import bm_gui as bm
from tests.networks import TEXTBOOK, TEXTBOOK_AT_QUARTER, TRAP, plain_distribution, random_network


def test_published_distribution():
    exact = bm.exact(TEXTBOOK, 0.25)
    assert exact.probabilities == pytest.approx(TEXTBOOK_AT_QUARTER, abs=1e-6)
    assert (exact.ground_energy, exact.log_z) == pytest.approx((-0.6, -np.log(0.041684)), abs=2e-5)


@pytest.mark.parametrize("clamp", [{}, {0: 1, 5: 0}])
def test_against_plain_enumeration(clamp):
    network = random_network(8, seed=1)
    expected = plain_distribution(network, 0.6, clamp)
    assert bm.exact(network, 0.6, clamp).probabilities == pytest.approx(expected[expected > 0])


@pytest.mark.parametrize("temperature", [1e-6, 1e-320, 0])
def test_no_overflow_when_cold(temperature):
    assert bm.exact(TRAP, temperature).probabilities.tolist() == [0, 0, 1, 0, 0, 0, 0, 0]


def test_minima_include_ties():
    assert bm.exact(TRAP, 1).landscape.minima.tolist() == [0b010, 0b100, 0b111]


def test_too_many_free_neurons():
    network = random_network(26)
    with pytest.raises(ValueError, match=r"at most 24 free neurons.*26"):
        bm.exact(network, 1)
    assert len(bm.exact(network, 1, dict.fromkeys(range(20), 1)).probabilities) == 64


@pytest.mark.parametrize("scale", [None, 3])
def test_the_tally_of_energy_levels_converges(scale):
    network, temperature = random_network(10, scale=scale), 1.5 * (scale or 1)
    sim = bm.Simulation(network, cooling="constant", t0=temperature, seed=0)
    sim.advance(3_000_000)
    exact = bm.exact(network, temperature)
    expected = np.bincount(exact.landscape.bin_of_code, exact.probabilities, exact.landscape.bins.size)
    assert np.abs(sim.tally.counts / sim.step - expected).sum() / 2 < 0.02
