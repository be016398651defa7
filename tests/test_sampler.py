import itertools
import subprocess
import sys
import unittest

import dimod
import dimod.testing
import numpy as np
import pytest

import bm_gui as bm
from bm_gui.sampler import BoltzmannSampler

sample = BoltzmannSampler().sample
MIXED = dimod.BQM({"b": 0.3, ("a", 1): -0.7, 5: 0.1}, {("b", 5): -0.4, (5, ("a", 1)): 0.9}, 2.5, "SPIN")


@dimod.testing.load_sampler_bqm_tests(BoltzmannSampler)
class TestDimodsOwnSuite(unittest.TestCase):
    def test_api(self):
        dimod.testing.assert_sampler_api(BoltzmannSampler())


@pytest.mark.parametrize("bqm", [MIXED, MIXED.change_vartype("BINARY", inplace=False), MIXED.binary])
def test_a_model_keeps_its_labels_and_every_energy(bqm):
    problem = bm.load(bqm)
    assert problem.network.names == ("b", "5", "a,1")
    for state in itertools.product((0, 1), repeat=3):
        assert problem.objective(state) == pytest.approx(bqm.energy(problem.sample(state)))
    assert bm.anneal(bqm, seed=0).best_energy == pytest.approx(dimod.ExactSolver().sample(bqm).first.energy)


def test_labels_that_print_alike_stay_apart():
    assert bm.load(dimod.BQM({1: 1, "1": -1}, {}, 0, "SPIN")).network.names == ("1", "'1'")


def test_the_offset_survives_saving(tmp_path):
    bm.save(dimod.BQM({}, dict.fromkeys(itertools.combinations("abcd", 2), 1), 42, "SPIN"), tmp_path / "four.bm.json")
    assert bm.anneal(tmp_path / "four.bm.json").best_energy == 40
    assert bm.load(tmp_path / "four.bm.json").network.names == tuple("abcd")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("linear", "quadratic", "ground"),
    [
        ({i: 0.001 * (-1) ** i for i in range(100)}, {}, -0.1),
        ({"a": 1}, {}, -1),
        (dict.fromkeys("abc", 0), {}, 0),
        ({"a": 1e-40, "b": 1e-40, "c": 1}, {}, -1),
        ({}, {("a", "b"): 40_000, ("b", "c"): -3e9}, -3e9 - 40_000),
    ],
)
def test_small_inputs_with_default_settings(linear, quadratic, ground):
    bqm = dimod.BQM(linear, quadratic, 0, "SPIN")
    assert sample(bqm, num_reads=10, seed=0).first.energy == pytest.approx(ground, rel=1e-12)


def test_a_model_without_variables():
    assert len(sample(dimod.BQM("SPIN"), num_reads=3)) == 0
    with pytest.raises(ValueError, match="no neurons"):
        bm.load(dimod.BQM("SPIN"))


def test_suggested_betas_scale_and_ignore_the_vartype():
    betas = np.array(sample(MIXED).info["beta_range"])
    assert sample(2 * MIXED).info["beta_range"] == pytest.approx(betas / 2)
    assert sample(MIXED.change_vartype("BINARY", inplace=False)).info["beta_range"] == pytest.approx(betas)


@pytest.mark.parametrize(
    "schedule",
    [
        {"beta_range": (1.3, 1.3), "num_sweeps": 60, "randomize_order": True},
        {"beta_range": (9, 1.3), "num_sweeps": 120, "num_sweeps_per_beta": 60, "randomize_order": True},
        {"beta_schedule_type": "custom", "beta_schedule": [0] + [1.3] * 60, "proposal_acceptance_criteria": "Gibbs"},
        {"beta_schedule_type": "linear", "beta_range": (0, 1.3), "num_sweeps_per_beta": 500, "randomize_order": True},
    ],
)
def test_samples_follow_the_boltzmann_distribution_of_the_last_beta(schedule):
    reads, levels = 4096, np.sort(dimod.ExactSolver().sample(MIXED).record.energy)
    expected = np.exp(-1.3 * levels) / np.exp(-1.3 * levels).sum()
    energies = sample(MIXED, num_reads=reads, seed=3, **schedule).record.energy
    found = np.isclose(energies[:, np.newaxis], levels).mean(axis=0)
    assert (abs(found - expected) < 4.5 * np.sqrt(expected / reads)).all()


def test_a_listed_schedule_gives_what_its_formula_gives():
    bqm, common = dimod.generators.ran_r(3, 30, seed=1), {"num_reads": 70, "seed": 5, "num_sweeps_per_beta": 2}
    listed = sample(bqm, beta_schedule_type="custom", beta_schedule=[1 / 16, 1 / 8, 1 / 4, 1 / 2], **common)
    formula = sample(bqm, beta_range=(1 / 16, 1 / 2), num_sweeps=8, **common)
    assert np.array_equal(listed.record.sample, formula.record.sample)


def test_initial_states_are_matched_by_label():
    start = {5: 1, "b": -1, ("a", 1): -1}
    kept = sample(MIXED, initial_states=start, initial_states_generator="tile", num_reads=70, num_sweeps=0)
    assert [dict(row) for row in kept.samples()] == [start] * 70


def test_interrupting_keeps_the_reads_so_far():
    calls, common = itertools.count(1), {"num_reads": 10_000, "seed": 1, "beta_range": (0.1, 0.2), "num_sweeps": 5}
    stopped = sample(MIXED, interrupt_function=lambda: next(calls) == 700, **common)
    assert np.array_equal(stopped.record.sample, sample(MIXED, **common).record.sample[:700])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"num_reads": 0}, "num_reads"),
        ({"num_sweeps": 10, "num_sweeps_per_beta": 3}, "multiple"),
        ({"beta_range": (0, 1)}, "above 0"),
        ({"beta_range": (1, float("nan"))}, "beta_range"),
        ({"beta_schedule": [1, 2]}, "together"),
        ({"beta_schedule_type": "cubic"}, "linear, geometric, custom"),
        ({"proposal_acceptance_criteria": "x"}, "metropolis, gibbs"),
        ({"seed": -1}, "seed"),
    ],
)
def test_bad_arguments_name_the_cause(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        sample(MIXED, **arguments)


def test_unknown_arguments_warn():
    with pytest.warns(dimod.exceptions.SamplerUnknownArgWarning):
        sample(MIXED, annealing_time=20)


def test_seed_zero_with_string_names_is_the_same_in_another_process():
    code = (
        "import sys, bm_gui; bm_gui.load('traps'); assert 'dimod' not in sys.modules\n"
        "import dimod; from bm_gui.sampler import BoltzmannSampler\n"
        "bqm = dimod.BQM({}, dict.fromkeys(zip('abcdefg', 'bcdefga'), 1), 0, 'SPIN')\n"
        "found = BoltzmannSampler().sample(bqm, num_reads=8, seed=0).record.sample.tolist()"
    )
    here = {}
    exec(code.partition("\n")[2], here)
    there = subprocess.run([sys.executable, "-c", f"{code}\nprint(found)"], capture_output=True, text=True, check=True)
    assert there.stdout.strip() == str(here["found"])
