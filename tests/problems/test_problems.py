import itertools
from dataclasses import replace

import numpy as np
import pytest

from bm_gui import api
from bm_gui.core.messages import InputError
from bm_gui.files.load import load
from bm_gui.problems.colouring import NO_COLOUR, SEVERAL_COLOURS, ColouringRecipe
from bm_gui.problems.ising import CRITICAL_TEMPERATURE, IsingRecipe, onsager_energy, onsager_magnetisation
from bm_gui.problems.max_cut import MaxCutRecipe
from bm_gui.problems.queens import QueensRecipe
from bm_gui.problems.salesman import SalesmanRecipe

TRIANGLE = ((0, 1), (1, 2), (2, 0))


def all_states(size):
    return (np.arange(2**size)[:, None] >> np.arange(size) & 1).astype(np.uint8)


def ground_states(network):
    states = all_states(network.size)
    energies = network.energies(states)
    return states[energies <= energies.min() + 1e-9]


def test_the_energy_of_a_cut_is_minus_its_size():
    problem = MaxCutRecipe(size=7, density=0.6).build()
    pairs = list(zip(*problem.network.links[:2], strict=True))
    for state in all_states(7):
        cut = sum(state[i] != state[j] for i, j in pairs)
        assert problem.objective(state) == cut == -problem.network.energy(state) == problem.cut_links(state).sum()


@pytest.mark.parametrize("size", [2, 3, 6])
@pytest.mark.parametrize("coupling", [1, -1])
def test_the_ising_energy_is_that_of_the_spins(size, coupling):
    problem = IsingRecipe(size, field=0.3, antiferromagnetic=coupling < 0).build()
    spins = np.random.default_rng(0).choice([-1, 1], (size, size))
    bonds = (spins * (np.roll(spins, 1, 0) + np.roll(spins, 1, 1))).sum()
    state = (spins.ravel() > 0).astype(np.uint8)
    assert problem.network.energy(state) == pytest.approx(-coupling * bonds - 0.3 * spins.sum())
    assert problem.magnetisation(state) == pytest.approx(spins.mean())
    assert problem.onsager(2.0) is None


def test_an_antiferromagnet_is_ordered_as_a_chessboard():
    problem = IsingRecipe(4, antiferromagnetic=True).build()
    assert sorted(problem.order(state) for state in ground_states(problem.network)) == [-1, 1]


def test_onsagers_published_values():
    temperatures = (0, 2, CRITICAL_TEMPERATURE, 3, 1e300)
    energies = [-2, -1.745565, -(2**0.5), -0.817310, 0]
    assert [onsager_energy(t) for t in temperatures] == pytest.approx(energies, abs=1e-6)
    assert [onsager_magnetisation(t) for t in temperatures] == pytest.approx([1, 0.911319, 0, 0, 0], abs=1e-6)


def test_stored_patterns_are_stable_and_the_cue_is_the_start():
    problem = load("memory")
    for number, pattern in enumerate(problem.stored, 1):
        assert ((problem.network.net_inputs(pattern) > 0) == pattern).all()
        assert str(problem.answer(pattern)) == f"Recalled pattern {number}"
        assert "negative" in str(problem.answer(1 - pattern))
    assert problem.overlaps(api.Simulation(problem).state)[0] == 0.5
    drawn = problem.rebuilt_from(problem.recipe.with_patterns(problem.stored[1:]).with_cue(problem.stored[2]))
    assert drawn.overlaps(api.Simulation(drawn).state)[1] == 1


def test_the_ground_states_of_four_queens_are_its_two_solutions():
    problem = QueensRecipe(4).build()
    ground = ground_states(problem.network)
    assert sorted(state.reshape(4, 4).argmax(1).tolist() for state in ground) == [[1, 3, 0, 2], [2, 0, 3, 1]]
    assert [problem.objective(state) for state in ground] == [4, 4]
    diagonal = np.eye(4, dtype=np.uint8).ravel()
    assert problem.objective(diagonal) is None
    assert problem.attacks(diagonal) == 6
    assert str(problem.answer(diagonal)) == "Not valid: pairs of queens that attack each other: 6"


@pytest.mark.parametrize("size", range(4, 22))
def test_the_known_queens_are_a_solution(size):
    problem = QueensRecipe(size).build()
    assert problem.network.energy(problem.valid_state(None)) == 0


def test_the_ground_states_of_a_triangle_are_its_six_colourings():
    problem = ColouringRecipe(vertices=3, colours=3, links=TRIANGLE).build()
    found = {tuple(problem.colours(state)) for state in ground_states(problem.network)}
    assert found == set(itertools.permutations(range(3)))
    assert problem.objective([1, 0, 0, 1, 0, 0, 0, 1, 0]) == 1
    broken = np.array([0, 0, 0, 1, 1, 0, 0, 1, 0], np.uint8)
    assert problem.objective(broken) is None
    assert problem.colours(broken).tolist() == [NO_COLOUR, SEVERAL_COLOURS, 1]
    assert problem.links[problem.clashes(broken)].tolist() == [[1, 2]]


def test_too_few_colours_are_named_as_a_cause():
    problem = ColouringRecipe(vertices=3, colours=2, links=TRIANGLE).build()
    result = api.anneal(problem, seed=0)
    assert result.objective == 1
    assert "3 are certainly enough" in str(problem.diagnosis(result.best_state))


@pytest.mark.parametrize("cities", [3, 4, 6])
def test_the_energy_of_a_tour_is_its_length(cities):
    problem = SalesmanRecipe(cities).build()
    for tour in itertools.permutations(range(cities)):
        points = problem.coordinates[list(tour)]
        length = np.rint(np.linalg.norm(points - np.roll(points, 1, 0), axis=1)).sum()
        state = problem.state_of(tour)
        assert problem.network.energy(state) == problem.objective(state) == length
    assert sorted(zip(*problem.legs(state), strict=True)) == sorted(zip(tour, np.roll(tour, -1), strict=True))


@pytest.mark.parametrize("seed", range(5))
def test_the_default_penalty_makes_the_ground_states_tours(seed):
    problem = SalesmanRecipe(4, seed=seed).build()
    assert all(problem.tour(state) is not None for state in ground_states(problem.network))


def test_cities_without_a_map_are_drawn_at_their_distances():
    problem = SalesmanRecipe(3, distances=((0, 3, 4), (3, 0, 5), (4, 5, 0))).build()
    points = problem.coordinates
    assert np.linalg.norm(points[:, None] - points, axis=2) == pytest.approx(problem.distances)


@pytest.mark.parametrize("name", ["queens", "colouring", "salesman"])
def test_a_weak_penalty_is_told_from_a_failed_search(name):
    problem = load(name)
    weak = problem.rebuilt(penalty=0.05, **({"colours": 2} if name == "colouring" else {}))
    result = api.anneal(weak, sweeps=500)
    assert result.objective is None
    assert "too weak" in str(weak.diagnosis(result.best_state))
    hurried = api.anneal(problem, max_steps=1)
    assert "may have failed" in str(problem.diagnosis(hurried.best_state))


@pytest.mark.parametrize("name", ["max-cut", "ising", "memory", "queens", "colouring", "salesman"])
def test_every_parameter_takes_its_least_value_and_refuses_others(name):
    problem = replace(load(name), notes="mine")
    for key, parameter in problem.recipe.parameters().items():
        rebuilt = problem.rebuilt(**{key: parameter.least})
        assert getattr(rebuilt.recipe, key) == parameter.least
        assert (rebuilt.notes, rebuilt.settings.seed) == ("mine", problem.settings.seed)
        assert rebuilt.answer(api.anneal(rebuilt, max_steps=10).best_state)
        for bad in (parameter.most + 1, float("nan"), "1"):
            with pytest.raises(InputError, match=str(parameter.label)):
                problem.rebuilt(**{key: bad})


def test_an_edited_problem_is_a_plain_network():
    problem = load("queens")
    plain = problem.plain(problem.network)
    assert (plain.recipe, plain.grid, plain.answer(np.zeros(64, np.uint8))) == (None, (8, 8), None)
