import numpy as np
import pytest

from bm_gui import api
from bm_gui.files.examples import GALLERY, OPENING, examples
from bm_gui.files.load import load


def test_the_gallery_starts_with_the_opening_example_and_describes_each():
    assert examples()[0].name == OPENING
    assert all(example.title and example.description for example in examples())


@pytest.mark.parametrize("name", GALLERY)
def test_an_example_works_at_first_press_and_for_most_seeds(name):
    problem = load(name)
    result = api.anneal(problem, runs=64, threads=1)
    assert 10 <= result.steps / problem.speed <= 20
    if name == "ising":
        worked = np.array([abs(problem.magnetisation(state)) > 0.95 for state in result.final_states])
    elif name == "memory":
        worked = (result.final_states == problem.stored[0]).all(axis=1)
    else:
        worked = result.final_energies <= result.best_energy + 1e-9
    assert worked[0]
    assert worked.mean() > 0.6
    assert problem.diagnosis(result.final_states[0]) is None
    if name in ("queens", "colouring"):
        assert result.best_energy == 0


def test_the_opening_example_traps_a_quench_but_not_annealing():
    ground = api.exact(OPENING, 1.0).ground_energy + 1e-9
    annealed = api.anneal(OPENING, runs=1024).final_energies
    quenched = api.anneal(OPENING, runs=1024, cooling="constant", t0=0, max_steps=2000).final_energies
    assert (annealed < ground).mean() > 0.9
    assert (quenched < ground).mean() < 0.15
    assert quenched[0] > ground


def test_the_three_neurons_have_the_published_energies():
    network = load("three-neurons").network
    energies = [network.energy([int(bit) for bit in f"{state:03b}"]) for state in range(8)]
    assert energies == pytest.approx([0, 0, 0, -0.6, -0.1, -0.3, 0.4, -0.4])
    trap = load("three-neurons-trap").network
    assert [trap.energy(state) for state in ([0, 1, 0], [1, 0, 0], [1, 1, 1])] == pytest.approx([-0.2, -0.1, 0])
