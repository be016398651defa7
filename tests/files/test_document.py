import csv
import errno
import json
import math
import os
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bm_gui import api
from bm_gui.core.messages import InputError
from bm_gui.core.network import ROLES, Network
from bm_gui.core.settings import Settings
from bm_gui.files.document import save
from bm_gui.files.examples import GALLERY
from bm_gui.files.export import write_csv, write_qubo, write_state, write_weights
from bm_gui.files.load import load
from bm_gui.learning.options import Training
from bm_gui.problems.problem import Problem
from tests.files.test_readers import SAMPLES

FIXTURE = Path(__file__).parents[1] / "fixtures/version-1.bm.json"
NAMES = ["=1+1", "<b>x</b>", "神经元", "007", "1", "bias", "θ", "'a", 'a,"b";c', "-x", "TRUE", " a", "a\nb", "A", "a"]
numbers = st.floats(-1e150, 1e150)


@st.composite
def networks(draw):
    size = draw(st.integers(1, 5))
    pairs = [(i, j) for j in range(size) for i in range(j) if draw(st.booleans())]
    return Network.from_links(
        size,
        [i for i, _ in pairs],
        [j for _, j in pairs],
        [draw(numbers) for _ in pairs],
        [draw(numbers) for _ in range(size)],
        draw(numbers),
        draw(st.permutations(NAMES))[:size],
        [draw(st.sampled_from(ROLES)) for _ in range(size)],
    )


def bits(network):
    arrays = (*network.links, network.thresholds, np.float64(network.offset))
    return [array.astype(np.float64).tobytes() for array in arrays], network.names, network.roles


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("saved") / "a.bm.json"


@given(networks(), st.text(), numbers)
def test_saving_changes_nothing(path, network, text, number):
    problem = Problem(
        network=network,
        title=text,
        notes=text,
        settings=Settings(t0=abs(number), seed=2**70, clamp={0: 1}, start=bytes([1] * network.size)),
        speed=math.inf,
        positions=np.full((network.size, 2), number),
        patterns=np.eye(network.size, dtype=np.uint8),
        training=Training(method="cd"),
    )
    save(problem, path)
    reopened = load(path)
    assert bits(reopened.network) == bits(network)
    for name in ("title", "notes", "settings", "speed", "training"):
        assert getattr(reopened, name) == getattr(problem, name)
    assert np.array_equal(reopened.positions, problem.positions)
    assert np.array_equal(reopened.patterns, problem.patterns)


@pytest.mark.parametrize("name", [*GALLERY, *SAMPLES])
def test_every_kind_of_problem_keeps_its_meaning(opened, path, name):
    problem = load(name) if name in GALLERY else opened(name, SAMPLES[name], maximize=name == "a.qubo")
    save(problem, path)
    reopened, state = load(path), np.arange(problem.network.size, dtype=np.uint8) % 2
    assert bits(reopened.network) == bits(problem.network)
    assert (reopened.settings, reopened.recipe, reopened.grid) == (problem.settings, problem.recipe, problem.grid)
    assert str(reopened.answer(state)) == str(problem.answer(state))


def test_four_spins_keep_their_offset(path):
    save(Problem(network=Network(-4 * (1 - np.eye(4)), [-6] * 4, offset=48)), path)
    assert api.exact(path, 1.0).ground_energy == 40


def test_version_1_replays_its_run():
    with FIXTURE.with_name("version-1-run.csv").open(encoding="utf-8") as file:
        expected = list(csv.DictReader(file))
    simulation = api.Simulation(FIXTURE)
    assert simulation.step == int(expected[-1]["step"])
    for row in reversed(expected):
        simulation.seek(int(row["step"]))
        assert "".join(map(str, simulation.state)) == row["state"]
        assert simulation.energy == pytest.approx(float(row["energy"]))


def test_a_full_disk_leaves_the_old_file(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "a.bm.json"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        save(load("traps"), path)
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])
    with pytest.raises(InputError, match="Could not save"):
        save(load("traps"), tmp_path / "missing" / "a.bm.json")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"version": 2, "novelty": 1}, "newer"),
        ({"format": "other"}, "not a bm-gui document"),
        ({"setings": {}}, "setings"),
        ({"settings": {"rate": 2}}, "rate must be"),
        ({"start": "012"}, "0 and 1"),
        ({"positions": [[0, 0]]}, "position"),
        ({"grid": [2, 2]}, "grid"),
        ({"network": {"thresholds": [0], "links": [[0, 5, 1]]}}, "no link from 0 to 5"),
        ({"network": None}, "network or a recipe"),
        ({"network": None, "recipe": {"kind": "ising", "size": 10**6}}, "1,024"),
        ({"network": None, "recipe": {"kind": "colouring", "vertices": 10**9, "links": []}}, "limit"),
    ],
)
def test_damaged_documents(opened, changes, message):
    with pytest.raises(InputError, match=message):
        opened("a.bm.json", json.dumps(json.loads(FIXTURE.read_bytes()) | changes))


@given(networks())
def test_exported_weights_read_back(path, network):
    for write, suffix in ((write_weights, ".csv"), (write_qubo, ".qubo")):
        warning = write(path.with_suffix(suffix), network)
        reopened = load(path.with_suffix(suffix)).network
        assert np.array_equal(reopened.weights.toarray(), network.weights.toarray())
        assert np.array_equal(reopened.thresholds, network.thresholds)
        assert ("offset" in str(warning)) == (network.offset != 0)
        assert reopened.names == network.names or "names" in str(warning)


def test_csv_keeps_text_as_text_and_numbers_whole(tmp_path):
    write_csv(tmp_path / "a.csv", ["=1+1", "神经元"], [[np.float64(-1 / 3), "0110"]])
    assert (tmp_path / "a.csv").read_bytes() == f"'=1+1,神经元\r\n{-1 / 3},'0110\r\n".encode("utf-8-sig")
    write_state(tmp_path / "a.csv", Network(np.zeros((2, 2))), [1, 0])
    assert (tmp_path / "a.csv").read_text("utf-8-sig").split() == ["neuron,state", "x1,1", "x2,0"]
