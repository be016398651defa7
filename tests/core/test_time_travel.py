"""Seeking, interventions, breakpoints and the trace, against runs taken one step at a time."""

import itertools

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bm_gui as bm
from bm_gui.core import history, simulation
from bm_gui.core.recording import Recording
from bm_gui.core.simulation import Run, finish
from tests.networks import TRAP, random_network

NETWORK = random_network(9, seed=2)
SETTINGS = {"t0": 3, "t_final": 0.05, "rate": 0.98, "updates_per_temperature": 50, "frozen_after": 4, "seed": 7}

actions = st.one_of(
    st.tuples(st.just("advance"), st.integers(0, 3000)),
    st.tuples(st.just("seek"), st.integers(0, 9000)),
    st.tuples(st.just("flip"), st.integers(0, 3)),
    st.tuples(st.just("clamp"), st.integers(4, 8), st.sampled_from([0, 1, None])),
    st.tuples(
        st.just("set"),
        st.sampled_from(
            [{"t0": 2.0}, {"rate": 0.9}, {"cooling": "log"}, {"order": "sweep"}, {"updates_per_temperature": 3}]
        ),
    ),
)


def do(sim, name, *arguments):
    return sim.set(**arguments[0]) if name == "set" else getattr(sim, name)(*arguments)


def observed(sim):
    envelope = sim.trace.envelope(sim.horizon)
    return (
        (sim.step, sim.energy, sim.temperature, sim.best_energy, sim.best_step, sim.stop_reason, sim.last_update),
        (
            sim.state.tolist(),
            sim.best_state.tolist(),
            sim.tally.counts.tolist(),
            envelope.low.tolist(),
            envelope.high.tolist(),
        ),
    )


@pytest.fixture(autouse=True)
def _many_checkpoints(monkeypatch):
    monkeypatch.setattr(simulation, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(history, "MOST_CHECKPOINTS", 64)


@given(st.lists(actions, max_size=12))
def test_any_path_equals_a_straight_run(path):
    sim, done = bm.Simulation(NETWORK, **SETTINGS), []
    for action in path:
        if action[0] not in ("advance", "seek"):
            done = [(step, earlier) for step, earlier in done if step <= sim.step] + [(sim.step, action)]
        do(sim, *action)
    straight = bm.Simulation(NETWORK, **SETTINGS)
    for step, action in done:
        if step <= sim.step:
            straight.advance(step - straight.step)
            do(straight, *action)
    straight.advance(sim.step - straight.step)
    assert observed(sim)[0] == observed(straight)[0]
    assert observed(sim)[1][:3] == observed(straight)[1][:3]
    if sim.horizon == sim.step:
        assert observed(sim) == observed(straight)

    recording = msgspec.json.decode(msgspec.json.encode(sim.recording()), type=Recording)
    reopened = Run(NETWORK, recording.settings)
    finish(reopened.resuming(recording))
    assert observed(reopened) == observed(sim)
    for run in (sim, reopened):
        run.seek(run.step // 2)
    assert observed(reopened) == observed(sim)


@pytest.fixture(scope="module")
def walk():
    sim = bm.Simulation(NETWORK, **SETTINGS | {"frozen_after": None})
    energies, updates = [sim.energy], []
    while not sim.stop_reason:
        sim.advance(1)
        energies.append(sim.energy)
        updates.append(sim.last_update)
    return np.array(energies), updates


@pytest.mark.parametrize("name", ["neuron", "uphill", "new_best", "energy_below", "temperature_below", "ground"])
def test_breakpoints_stop_at_the_very_step(walk, name):
    energies, updates = walk
    ground = bm.exact(NETWORK, 1).ground_energy
    before, after = energies[:-1], energies[1:]
    temperatures = np.array([update.temperature for update in updates] + [updates[-1].temperature])
    value, fired = {
        "neuron": (4, [update.neuron == 4 and update.before != update.after for update in updates]),
        "uphill": (True, after > before),
        "new_best": (True, after < np.minimum.accumulate(before)),
        "energy_below": (ground + 2, (after < ground + 2) & (before >= ground + 2)),
        "temperature_below": (1.0, (temperatures[1:] < 1) & (temperatures[:-1] >= 1)),
        "ground": (ground, (after == ground) & (before != ground)),
    }[name]
    expected = (np.flatnonzero(fired) + 1).tolist()[:20]
    assert expected
    sim = bm.Simulation(NETWORK, **SETTINGS | {"frozen_after": None})
    for step in expected:
        sim.advance(10**9, bm.Breakpoints(**{name: value}))
        assert (sim.step, sim.hit, sim.last_update) == (step, name, updates[step - 1])


def test_back_to_a_neurons_last_flip(walk):
    flips = [update.step for update in walk[1] if update.neuron == 2 and update.before != update.after]
    sim = bm.Simulation(NETWORK, **SETTINGS | {"frozen_after": None})
    for _ in range(30):
        sim.advance(400)
    for expected in flips[::-1][:5]:
        finish(sim.seeking_last_flip(2))
        assert sim.step == expected
    sim.seek(flips[0])
    finish(sim.seeking_last_flip(2))
    assert (sim.step, sim.hit) == (flips[0], None)


def test_the_trace_keeps_every_extreme_and_the_best_step(walk):
    energies, updates = walk
    sim = bm.Simulation(NETWORK, **SETTINGS | {"frozen_after": None})
    sim.advance(10**9)
    width, low, high = sim.trace.envelope(sim.horizon)
    starts = np.arange(0, len(energies), width)
    assert width > 1
    assert low == pytest.approx(np.minimum.reduceat(energies, starts))
    assert high == pytest.approx(np.maximum.reduceat(energies, starts))
    assert sim.best_step == energies.argmin()
    sim.seek(777)
    for told, lived in zip(sim.recent.updates(50), updates[776::-1], strict=False):
        assert (told.step, told.net_input, told.draw, told.after) == (
            lived.step,
            lived.net_input,
            lived.draw,
            lived.after,
        )
        assert told.energy == pytest.approx(lived.energy)


def test_the_best_state_is_one_that_was_visited():
    sim = bm.Simulation(bm.Network(np.zeros((2, 2)), [2, 4], offset=-1), start=[1, 1])
    for neuron in (1, 1, 0):
        sim.flip(neuron)
    assert (sim.energy, sim.best_energy, sim.best_state.tolist()) == (3, 1, [1, 0])


def test_history_stays_bounded():
    sim = bm.Simulation(TRAP, cooling="constant", t0=1, seed=0)
    energies = {}
    for _ in range(500):
        sim.advance(2000)
        energies[sim.step] = sim.energy
    steps = [checkpoint.snapshot.step for checkpoint in sim._history.checkpoints]
    assert len(steps) <= 80 and max(b - a for a, b in itertools.pairwise(steps)) < sim.step / 16
    for step in list(energies)[::50]:
        sim.seek(step)
        assert sim.energy == energies[step]


def test_a_refused_intervention_changes_nothing():
    sim = bm.Simulation(TRAP, clamp={0: 1, 1: 0}, seed=0)
    sim.advance(100)
    sim.seek(50)
    for action in (("clamp", 2, 1), ("flip", 0), ("set", {"rate": 2}), ("set", {"seed": 2}), ("flip", "nobody")):
        with pytest.raises(ValueError):
            do(sim, *action)
    assert (sim.interventions, sim.horizon, sim.step) == ([], 100, 50)
