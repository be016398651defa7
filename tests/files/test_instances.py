"""The public instances, against their published values."""

import csv

import pytest

from bm_gui import api
from bm_gui.files.load import load
from bm_gui.files.patterns import read_patterns


def instances(data, *kinds):
    with (data / "MANIFEST.csv").open() as manifest:
        rows = [row for row in csv.DictReader(manifest) if row["kind"].startswith(kinds)]
    assert rows
    return rows


def test_cuts_and_qubos_reach_their_best_known_values(data):
    for row in instances(data, "maxcut", "qubo", "graph"):
        problem = load(data / row["path"], maximize=row["sense"] == "max")
        assert problem.network.size == int(row["size"])
        if problem.network.size <= 5000:
            found = api.anneal(problem, runs=64, seed=0).objective
            tolerance = 1e-12 if problem.network.size <= 500 else 0.01
            assert found == pytest.approx(float(row["best_known"]), rel=tolerance), row["path"]


def test_graphs_are_coloured_by_default_and_with_the_fewest_colours(data):
    for row in instances(data, "col"):
        for colours in (None, int(row["best_known"])):
            assert api.anneal(load(data / row["path"], colours=colours), runs=64, seed=0).objective == 0


def test_optimal_tours_have_their_published_lengths(data):
    for row in instances(data, "solution"):
        words = (data / row["path"]).read_text().split("TOUR_SECTION")[1].split()
        problem = load(data / row["path"].replace(".opt.tour", ".tsp"))
        state = problem.state_of([int(word) - 1 for word in words[: int(row["size"])]])
        assert problem.objective(state) == problem.network.energy(state) == int(row["best_known"])


@pytest.mark.parametrize(("name", "limit"), [("burma14", 3323 * 1.05), ("ulysses16", 6859 * 1.15)])
def test_small_tours_come_near_the_optimum(data, name, limit):
    assert api.anneal(data / f"tsp/{name}.tsp", runs=64, seed=0).objective <= limit


def test_digits(data):
    assert read_patterns(data / "patterns/semeion.data", columns=256).shape == (1593, 256)
    digits = read_patterns(data / "patterns/optdigits.tes", width=64, cutoff=8, columns=64)
    assert digits.shape == (1797, 64)
    assert digits[0, :8].tolist() == [0, 0, 0, 1, 1, 0, 0, 0]
