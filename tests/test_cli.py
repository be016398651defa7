import csv
import json
import signal
import subprocess
import sys

import pytest

import bm_gui as bm
from bm_gui.cli import main
from bm_gui.files import trace as trace_file
from tests.networks import TEXTBOOK_AT_QUARTER


@pytest.fixture
def run(capsys):
    def run(*arguments):
        assert main(list(map(str, arguments))) == 0
        out = capsys.readouterr().out
        return json.loads(out) if "--json" in arguments else out

    return run


def rows_of(path):
    with path.open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def test_help_imports_nothing_heavy():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "bm_gui", "--help"], capture_output=True, text=True
    )
    assert done.returncode == 0 and "anneal" in done.stdout
    assert not {"numpy", "rich", "PySide6"} & {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


def test_every_listed_example_loads(run):
    names = [line.split()[0] for line in run("examples").splitlines()]
    assert "traps" in names and all(bm.load(name).title for name in names)


def test_options_mean_what_the_keywords_mean(run):
    start = [0, 1] * 7
    options = "--json --runs 70 --seed 7 --rule Metropolis --max-steps 2e1 --clamp v2=1 --clamp 3=0"
    found = run("anneal", "traps", *options.split(), "--start", "01" * 7)
    result = bm.anneal("traps", 70, seed=7, rule="metropolis", max_steps=20, clamp={1: 1, 3: 0}, start=start)
    assert found["best_energies"] == result.best_energies.tolist()
    assert found["best_state"] == result.best_state.tolist()
    assert (found["seed"], found["steps"], found["stop_reason"]) == (7, 20, "limit")


def test_a_file_is_answered_in_its_own_terms(run, tmp_path):
    (path := tmp_path / "triangle.txt").write_text("3 3\n1 2 1\n2 3 2\n1 3 4\n")
    out = run("anneal", path)
    assert "Read as a Gset graph" in out and "Cut 6" in out and "Stopped: cold" in out
    assert run("anneal", path, "--json")["objective"] == 6


def test_g14_with_default_settings(run, data):
    assert run("anneal", data / "maxcut/G14.txt", "--seed", 0, "--json")["objective"] >= 3035


def test_an_invalid_end_is_diagnosed_and_a_default_limit_stated(run):
    assert "The search may have failed" in run("anneal", "queens", "--max-steps", 3, "--seed", 0)
    assert "default limit of 30,000 steps" in run("anneal", "three-neurons", "--cooling", "constant")


def test_the_trace_is_the_best_run_step_by_step(run, tmp_path):
    found = run("anneal", "traps", "--runs", 9, "--max-steps", 120, "--trace", tmp_path / "t.csv", "--json")
    rows, simulation = rows_of(tmp_path / "t.csv"), bm.Simulation("traps", run=found["best_run"])
    assert [int(row["step"]) for row in rows] == list(range(121))
    for row in rows[1:]:
        simulation.advance(1)
        update = simulation.last_update
        assert (row["neuron"], float(row["draw"])) == (simulation.network.name(update.neuron), update.draw)
        assert float(row["energy"]) == pytest.approx(simulation.energy)
        assert float(row["best_energy"]) == pytest.approx(simulation.best_energy)


def test_a_long_trace_is_spaced_and_ends_at_the_last_step(run, tmp_path, monkeypatch):
    monkeypatch.setattr(trace_file, "EVERY_STEP_UP_TO", 100)
    monkeypatch.setattr(trace_file, "SPACED_ROWS", 4)
    found = run("anneal", "traps", "--max-steps", 110, "--trace", tmp_path / "t.csv", "--json")
    rows = rows_of(tmp_path / "t.csv")
    assert [int(row["step"]) for row in rows] == [0, 28, 56, 84, 110]
    assert float(rows[-1]["best_energy"]) == found["best_energy"]


def test_exact(run):
    found = run("exact", "three-neurons", "--temperature", 0.25, "--json")
    assert found["probabilities"] == pytest.approx(TEXTBOOK_AT_QUARTER, abs=1e-6)
    assert run("exact", "three-neurons", "--temperature", 0, "--json")["log_z"] is None
    assert "Ground state: 111" in run("exact", "three-neurons", "--temperature", 1, "--clamp", "x1=1")


def test_train_saves_what_it_learned(run, tmp_path):
    found = run("train", "xor", "--epochs", 5, "--seed", 1, "--out", tmp_path / "xor.bm.json", "--json")
    trained = bm.train("xor", epochs=5, seed=1)
    assert found["history"] == trained.history
    assert (bm.load(tmp_path / "xor.bm.json").network.weights != trained.network.weights).nnz == 0


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("anneal", "SOURCE"),
        ("anneal nowhere", "no file or example"),
        ("anneal traps --rate 1.5", "between 0 and 1"),
        ("anneal traps --t0 hot", "not a number"),
        ("anneal traps --t0 nan", "finite"),
        ("anneal traps --rule x", "gibbs, metropolis"),
        ("anneal traps --runs 0", "runs"),
        ("anneal traps --clamp v1", "NEURON=0"),
        ("anneal traps --clamp q=1", "no neuron 'q'"),
        ("anneal traps --clamp v1=1 --clamp 0=0", "both"),
        ("anneal traps --start 01", "14"),
        ("anneal traps --trace no/such/folder.csv", "folder"),
        ("exact ising --temperature 1", "at most 24"),
        ("train traps", "pattern"),
        ("--language fr", "zh_CN"),
        ("--maximize", "need a source"),
    ],
)
def test_bad_input_gets_one_line(capsys, command, cause):
    assert main(command.split()) == 2
    out, err = capsys.readouterr()
    assert not out and cause in err and err.count("\n") == 1


def test_the_window_gets_the_problem(monkeypatch):
    calls = []
    monkeypatch.setattr("bm_gui.ui.app.main", lambda *arguments: calls.append(arguments) or 0)
    assert main(["colouring", "--colours", "5", "--language", "zh_CN", "--present"]) == main([]) == 0
    assert (calls[0][0].recipe.colours, *calls[0][1:]) == (5, "colouring", "zh_CN", True)
    assert calls[1] == (None, None, None, False)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
def test_ctrl_c_gives_the_best_so_far():
    with subprocess.Popen(
        [sys.executable, *["-m", "bm_gui", "anneal", "traps", "--sweeps", "1e12", "--json"]],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        # A shell's background jobs inherit an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            assert "Annealing" in process.stderr.readline()
            process.send_signal(signal.SIGINT)
            found = json.loads(process.communicate(timeout=120)[0])
        finally:
            process.kill()
    assert (process.returncode, found["stop_reason"]) == (0, "interrupted")
    assert bm.load("traps").network.energy(found["best_state"]) == found["best_energy"]
