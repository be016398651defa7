"""The public functions, called as scripts call them."""

import copy
import json
import pickle
from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

import bm_gui as bm
from bm_gui.core.suggest import optimiser_settings
from tests.networks import TEXTBOOK, from_spins, random_network


@pytest.mark.filterwarnings("error")
def test_numpy_scalars_mean_what_plain_numbers_do():
    seed = 2**63 - 25
    given = bm.anneal(TEXTBOOK, np.int8(9), seed=np.int64(seed), t0=np.float32(2), max_steps=np.uint8(200))
    plain = bm.anneal(TEXTBOOK, 9, seed=seed, t0=2, max_steps=200)
    assert (given.seed, given.final_states.tolist()) == (seed, plain.final_states.tolist())
    assert bm.Network.untrained(np.uint8(200), hidden=np.uint8(100)).size == 300


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: bm.anneal(TEXTBOOK, clamp={0: 1, "x1": 0}), "x1 is clamped to both"),
        (lambda: bm.anneal(bm.Network(np.zeros((2, 2))), start={0: 1, 1: 0}), "start must hold"),
        (lambda: bm.Network(np.zeros((3, 3)), np.ones((3, 1))), r"shape \(3, 1\)"),
        (lambda: bm.Simulation(TEXTBOOK).advance(5, bm.Breakpoints(neuron=3)), "no neuron 3"),
    ],
)
def test_ambiguous_input_is_refused(call, message):
    with pytest.raises(bm.InputError, match=message) as caught:
        call()
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


@pytest.mark.parametrize("name", ["weights", "thresholds", "offset", "names", "roles"])
def test_a_network_cannot_change_behind_its_runs(name):
    with pytest.raises(AttributeError, match="cannot change"):
        setattr(random_network(3), name, None)


def test_a_breakpoint_takes_a_name():
    simulation = bm.Simulation(TEXTBOOK, t0=5, seed=0)
    simulation.advance(1000, bm.Breakpoints(neuron="x2"))
    update = simulation.last_update
    assert (simulation.hit, update.neuron, update.after) == ("neuron", 1, 1 - update.before)


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))])
def test_a_copy_of_a_simulation_goes_its_own_way(duplicate):
    simulation = bm.Simulation(random_network(40), run=3, seed=0)
    simulation.advance(100)
    simulation.flip(0)
    state, twin = simulation.state, duplicate(simulation)
    twin.advance(100)
    assert (simulation.step, simulation.state.tolist()) == (100, state.tolist())
    simulation.advance(100)
    assert (twin.step, twin.state.tolist()) == (200, simulation.state.tolist())


@pytest.mark.parametrize("damage", ["step", "applied"])
def test_an_impossible_recording_is_refused_and_not_replayed_for_ever(tmp_path, damage):
    path = tmp_path / "a.bm.json"
    simulation = bm.Simulation(TEXTBOOK, cooling="constant", seed=0)
    simulation.advance(10)
    simulation.flip(0)
    simulation.advance(5000)
    bm.save(simulation, path)
    document = json.loads(path.read_bytes())
    snapshot = {"step": 20, "state": "AA==", "best_state": "AA==", "best_step": 0}
    snapshot |= {"changed": False, "quiet": 0, "frozen": False}
    changes = {"step": {"step": 10**15}, "applied": {"checkpoints": [{"snapshot": snapshot, "applied": 0}]}}
    document["recording"] |= changes[damage]
    path.write_text(json.dumps(document))
    with pytest.raises(bm.InputError, match="damaged"):
        bm.Simulation(path)


def test_a_document_of_many_links_reads_back_and_names_a_faulty_one(tmp_path):
    path, network = tmp_path / "a.bm.json", random_network(250, density=1)
    bm.save(network, path)
    document = json.loads(path.read_bytes())
    for text in (path.read_text(), json.dumps(document, indent=1), json.dumps(document, separators=(",", ":"))):
        path.write_text(text)
        assert np.array_equal(bm.load(path).network.weights.toarray(), network.weights.toarray())
    document["network"]["links"][30_000][2] = "w"
    path.write_text(json.dumps(document))
    with pytest.raises(bm.InputError, match=r"links\[30000\]\[2\]"):
        bm.load(path)


def test_a_swapped_network_is_saved_in_place_of_its_recipe(tmp_path):
    path, queens = tmp_path / "a.bm.json", bm.load("queens")
    simulation = bm.Simulation(replace(queens, network=bm.Network(queens.network.weights, np.arange(64))), seed=0)
    simulation.advance(500)
    bm.save(simulation, path)
    reopened = bm.Simulation(path)
    assert (reopened.step, reopened.network.thresholds.tolist()) == (500, list(range(64)))
    bm.save(queens, path)
    assert bm.load(path).recipe == queens.recipe


def test_a_recipe_alone_brings_its_settings(tmp_path):
    path = tmp_path / "a.bm.json"
    path.write_text('{"format": "bm-gui", "version": 1, "recipe": {"kind": "salesman"}}')
    assert bm.load(path).settings.rule == "metropolis"


def test_patterns_follow_a_header_of_the_neurons_names(tmp_path):
    network, path = bm.Network(np.zeros((3, 3)), names="abc"), tmp_path / "a.csv"
    for header, expected in (("c,a,b", [[0, 0, 1], [1, 0, 1]]), ("c,a,other", [[1, 0, 0], [1, 1, 0]])):
        path.write_text(f"{header}\n1,0,0\n1,1,0\n")
        assert bm.train(network, path, epochs=0).patterns.tolist() == expected


def solved_with_defaults(network):
    return bm.anneal(network, runs=8, seed=0, **optimiser_settings(network).given())


def test_defaults_see_small_rewards_under_heavy_penalties():
    # The largest independent set of 40 paths of three vertices holds the 80 ends.
    links = np.kron(np.eye(40), [[0, 1, 0], [1, 0, 1], [0, 1, 0]])
    assert solved_with_defaults(bm.Network(-100 * links, -np.ones(120))).best_energy == -80


def test_defaults_settle_a_weak_half():
    fields = np.repeat([1.0, 1e9], 50)
    assert not solved_with_defaults(from_spins(100, [], [], [], fields)).best_state.any()


def test_defaults_melt_a_strong_minority():
    core = random_network(20, density=1)
    weights = sparse.block_diag([core.weights * 1000, sparse.csr_array((60, 60))])
    result = solved_with_defaults(bm.Network(weights, np.r_[core.thresholds * 1000, np.ones(60)]))
    assert result.best_energies == pytest.approx(np.full(8, 1000 * (bm.exact(core, 1).ground_energy - core.offset)))


def test_default_names_are_found_as_they_are_listed():
    network = bm.Network(np.zeros((12, 12)))
    assert [network.index(name) for name in network.names] == list(range(12))
    assert [network.find(name) for name in ("x0", "x13", "x01", "X1", "x１", "x1\n", "x" + "9" * 5000)] == [None] * 7


@pytest.mark.parametrize(
    "call",
    [
        lambda: bm.Network(np.zeros((2, 2)), names=3),
        lambda: bm.Network(np.zeros((2, 2)), roles=3),
        lambda: bm.save("traps", 3),
    ],
)
def test_a_value_of_the_wrong_type_is_explained(call):
    with pytest.raises(bm.InputError):
        call()
