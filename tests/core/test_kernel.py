"""The kernel against a plain sampler written from the model's definition, and lanes against single runs."""

import math

import numpy as np
import pytest

import bm_gui as bm
from bm_gui.core.fixed_point import fixed_point
from bm_gui.core.noise import DRAWS, Streams, draw, random_turn
from bm_gui.core.settings import COOLINGS, ORDERS, RULES
from tests.networks import TRAP, from_spins, plain_energy, random_network

NETWORKS = {
    "16 bits, dense": (random_network(12, scale=300), np.int16, 300),
    "8 bits, sparse": (random_network(90, density=0.04, scale=2), np.int8, 2),
    "32 bits, exact": (random_network(20, scale=50_000), np.int32, 50_000),
    "32 bits, rounded": (random_network(90, density=0.05), np.int32, 1),
    "64 bits": (random_network(12), np.int64, 1),
}


def plain_run(network, start, steps, *, rule, order, cooling, t0, rate, updates_per_temperature, seed, clamp, **_):
    streams, numbers = Streams.of(seed), np.arange(steps, dtype=np.uint64)
    draws = (draw(streams.draws, numbers, streams.run_keys(0, 1)) + 0.5) / DRAWS
    free = [neuron for neuron in range(network.size) if neuron not in clamp]
    turns = random_turn(streams.order, numbers, np.uint64(len(free))) if order == "random" else numbers % len(free)
    weights, state = network.weights.toarray(), np.array(start, int)
    for step in range(steps):
        k = step // updates_per_temperature
        temperature = {
            "geometric": t0 * rate**k,
            "log": min(t0, t0 / math.log(k + 1)) if k else t0,
            "lg": min(t0, t0 / math.log10(k + 1)) if k else t0,
            "constant": t0,
        }[cooling]
        neuron, xi = free[turns[step]], draws[step]
        net = weights[neuron] @ state - network.thresholds[neuron]
        p = 1 / (1 + math.exp(min(-net / temperature, 700)))
        if rule == "metropolis":
            change = net if state[neuron] else -net
            state[neuron] ^= change <= 0 or xi < math.exp(-change / temperature)
        else:
            state[neuron] = {"gibbs": xi, "half-threshold": xi / 2, "fixed-threshold": 0.6}[rule] < p
        yield neuron, net, temperature, state.copy()


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize(("kind", "cooling"), list(zip(NETWORKS, [*COOLINGS, "geometric"], strict=True)))
def test_kernel_matches_a_plain_sampler_step_for_step(rule, order, kind, cooling):
    network, number_type, scale = NETWORKS[kind]
    assert fixed_point(network).couplings.weights.dtype == number_type
    settings = dict(rule=rule, order=order, cooling=cooling, t0=1.7 * scale, t_final=0, rate=0.97, seed=5)  # noqa: C408
    settings |= {"updates_per_temperature": 7, "probability_threshold": 0.6, "clamp": {3: 1} if cooling == "lg" else {}}
    sim = bm.Simulation(network, **settings)
    best = sim.energy
    for neuron, net, temperature, state in plain_run(network, sim.state, 700, **settings):
        sim.advance(1)
        update = sim.last_update
        assert (sim.state == state).all()
        assert (update.neuron, update.after) == (neuron, state[neuron])
        assert math.isclose(update.net_input, net, abs_tol=1e-9) and math.isclose(update.temperature, temperature)
        assert (update.draw < update.probability) == (
            update.after ^ update.before if rule == "metropolis" else update.after
        )
        best = min(best, sim.energy)
    assert sim.energy == pytest.approx(plain_energy(network, state))
    flat_out = bm.anneal(network, max_steps=700, **settings)
    assert (flat_out.final_states[0] == state).all()
    assert flat_out.best_energy == sim.best_energy == best == network.energy(flat_out.best_state)


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("kind", NETWORKS)
def test_each_lane_is_the_single_run_of_its_number(rule, order, kind):
    settings = {"rule": rule, "order": order, "rate": 0.9, "frozen_after": 2, "seed": 11}
    settings |= {"updates_per_temperature": 200, "t0": 2 * NETWORKS[kind][2]}
    network = NETWORKS[kind][0]
    many = bm.anneal(network, runs=75, threads=2, **settings)
    for run in (0, 63, 64, 74, many.best_run):
        sim = bm.Simulation(network, run=run, **settings)
        sim.advance(10**9)
        assert (sim.state == many.final_states[run]).all()
        assert (sim.energy, sim.best_energy) == (many.final_energies[run], many.best_energies[run])
    assert (sim.best_state == many.best_state).all()
    assert (sim.step, sim.stop_reason) == (many.steps, many.stop_reason)
    fewer = bm.anneal(network, runs=67, threads=1, **settings)
    assert (fewer.final_states == many.final_states[:67]).all()


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("clamp", [{}, {3: 1}])
@pytest.mark.parametrize("kind", NETWORKS)
def test_looking_ahead_in_a_cold_run_skips_no_flip(order, clamp, kind):
    network, _, scale = NETWORKS[kind]
    settings = {"rule": "gibbs", "order": order, "cooling": "geometric", "t0": 0.6 * scale, "rate": 0.8, "seed": 2}
    settings |= {"updates_per_temperature": 1000, "t_final": 0, "clamp": clamp}
    sim = bm.Simulation(network, **settings)
    states = [state for *_, state in plain_run(network, sim.state, 8000, **settings)]
    for step in range(2000, 8001, 2000):
        sim.advance(2000)
        assert (sim.state == states[step - 1]).all()
        assert sim.recent.accepted() == np.diff(states[step - 1001 : step], axis=0).any(axis=1).mean()


@pytest.mark.parametrize("rule", RULES)
def test_zero_temperature_is_the_hopfield_rule(rule):
    for start, end in (([1, 0, 0], [1, 0, 0]), ([1, 1, 1], [1, 1, 1]), ([0, 1, 1], [0, 1, 0])):
        result = bm.anneal(TRAP, rule=rule, cooling="constant", t0=0, start=start, max_steps=100)
        assert result.final_states[0].tolist() == end


@pytest.mark.parametrize("state", [0, 1])
def test_rounding_error_counts_as_a_tie(state):
    a, b = math.pi / 10, math.e / 7
    network = bm.Network([[0, a, b], [a, 0, 0], [b, 0, 0]], [np.nextafter(a + b, 9), -1, -1])
    sim = bm.Simulation(network, cooling="constant", t0=0, start=[state, 1, 1], clamp={1: 1, 2: 1})
    sim.advance(50)
    assert (sim.state[0], sim.last_update.net_input) == (state, 0)


@pytest.mark.parametrize("factor", [40_000, 1e9, 3.3e9, 1e-9 * math.pi])
def test_weights_of_very_different_sizes(factor):
    rng = np.random.default_rng(1)
    thresholds = rng.choice([-1.0, 1.0], 100)
    network = bm.Network.from_links(100, [0], [1], [3 * factor], thresholds * np.r_[factor, factor, np.ones(98)])
    result = bm.anneal(network, runs=64, cooling="constant", t0=0, order="sweep", sweeps=3)
    assert (result.final_states[:, 2:] == (thresholds[2:] < 0)).all()
    assert result.best_state[:2].tolist() == [1, 1]


@pytest.mark.parametrize("reach", [126, 127, 128, 32766, 32767, 32768, 2**31 - 3, 2**31])
@pytest.mark.parametrize("sign", [1, -1])
def test_net_inputs_at_the_edge_of_each_number_type(reach, sign):
    network = bm.Network.from_links(3, [0, 0], [1, 2], [sign * (reach - 1), sign], [0, 1, -1])
    result = bm.anneal(network, runs=64, cooling="constant", t0=reach, sweeps=100, seed=0)
    assert result.final_energies.tolist() == [plain_energy(network, state) for state in result.final_states]
    assert result.best_energy == bm.exact(network, 1).ground_energy


def test_huge_net_inputs_do_not_overflow():
    sim = bm.Simulation(bm.Network(np.zeros((2, 2)), [1000, -1000]), cooling="constant", t0=1, order="sweep")
    sim.advance(2)
    assert [update.probability for update in sim.recent.updates(2)] == [1, 0]
    assert sim.state.tolist() == [0, 1]


def test_cached_sums_do_not_drift():
    network = from_spins(70, range(69), range(1, 70), np.random.default_rng(0).normal(size=69))
    sim = bm.Simulation(network, cooling="constant", t0=3, seed=0)
    sim.advance(5_000_000)
    lanes = sim._engine.lanes
    running = lanes.inputs.copy(), lanes.energies.copy()
    sim._engine.restore(sim._engine.snapshot())
    assert (running[0] == lanes.inputs).all() and running[1] == lanes.energies
