"""The statistics of each method, against brute force over every state, at temperatures other than 1."""

from itertools import product

import numpy as np
import pytest
from scipy.special import logsumexp

from bm_gui.core.enumeration import Landscape
from bm_gui.core.network import Network
from bm_gui.learning import summation
from bm_gui.learning.options import Training
from bm_gui.learning.task import Task
from bm_gui.learning.trainer import Trainer
from tests.learning.tasks import encoder

T = 1.7
SHAPES = {
    "teacher": Network.untrained(inputs=2, outputs=2, hidden=3),
    "no teacher": Network.untrained(visible=5, hidden=3),
    "no hidden": Network.untrained(inputs=2, outputs=1, visible=1),
    "restricted": Network.untrained(visible=5, hidden=3, restricted=True),
    "restricted teacher": Network.untrained(inputs=2, outputs=2, hidden=3, restricted=True),
    "encoder": encoder(4, 2)[0],
    "mixed order": Network.from_links(
        6, [0, 0, 1, 2, 3], [1, 2, 3, 3, 4], 0.0, roles=["hidden", "visible", "visible", "hidden", "visible", "visible"]
    ),
}


def random_case(shape):
    """A network with random weights, and patterns of which one is repeated."""
    random, network = np.random.default_rng(10), SHAPES[shape]
    patterns = random.integers(2, size=(7, network.size - network.roles.count("hidden")))
    task = Task(network, [*patterns, patterns[0]])
    return task.network_with(random.normal(0, 1.5, len(task.parameters))), task.patterns


def brute_divergence(network, patterns):
    states = np.array(list(product((0, 1), repeat=network.size)), np.uint8)
    logs, roles = -network.energies(states) / T, np.array(network.roles)
    seen, given = states[:, roles != "hidden"], roles[roles != "hidden"] == "input"
    total = 0.0
    for pattern in patterns:
        model = logsumexp(logs[(seen == pattern).all(1)]) - logsumexp(logs[(seen == pattern)[:, given].all(1)])
        total += np.log((patterns == pattern).all(1).sum() / (patterns == pattern)[:, given].all(1).sum()) - model
    return total / len(patterns)


def still_epochs(network, patterns, method, count):
    """Epochs whose steps are too small to matter."""
    training = Training(method=method, temperature=T, learning_rate=1e-9, optimiser="plain", seed=0)
    trainer = Trainer(network, patterns, training)
    return [trainer.epoch() for _ in range(count)]


@pytest.mark.parametrize("shape", SHAPES)
def test_exact_gradient_agrees_with_finite_differences(shape):
    network, patterns = random_case(shape)
    task, (epoch,) = Task(network, patterns), still_epochs(network, patterns, "exact", 1)
    slopes = []
    for nudge in 1e-5 * np.eye(len(task.parameters)):
        up, down = (brute_divergence(task.network_with(task.parameters + sign * nudge), patterns) for sign in (1, -1))
        slopes.append((up - down) / 2e-5)
    assert -epoch.clamped.minus(epoch.free) / T == pytest.approx(slopes, abs=1e-8)


@pytest.mark.parametrize(
    ("shape", "method"),
    [*product(SHAPES, ["sampled"]), *product(["restricted", "restricted teacher", "mixed order"], ["cd"])],
)
def test_sampled_statistics_agree_with_exact_ones(shape, method):
    network, patterns = random_case(shape)
    (exact,), epochs = still_epochs(network, patterns, "exact", 1), still_epochs(network, patterns, method, 150)
    # Five standard errors, counting each of an epoch's 64 runs as a single sample.
    tolerance = 5 * 0.5 / np.sqrt(64 * len(epochs))
    assert abs(exact.clamped.minus(exact.free)).max() > 5 * tolerance
    for phase, part in product(("clamped", "free"), ("pairs", "neurons")):
        mean = np.mean([getattr(getattr(epoch, phase), part) for epoch in epochs], axis=0)
        assert mean == pytest.approx(getattr(getattr(exact, phase), part), abs=tolerance)


@pytest.mark.parametrize("shape", SHAPES)
def test_the_curve_is_the_divergence_and_the_plain_step_is_the_textbook_rule(shape):
    network, patterns = random_case(shape)
    trainer = Trainer(network, patterns, Training(temperature=T, optimiser="plain", learning_rate=0.3))
    epoch, after = trainer.epoch(), trainer.network
    assert trainer.history.exact
    assert trainer.history == [pytest.approx(brute_divergence(after, patterns))]
    assert after.links[2] - network.links[2] == pytest.approx(0.3 * (epoch.clamped.pairs - epoch.free.pairs))
    assert after.thresholds - network.thresholds == pytest.approx(-0.3 * (epoch.clamped.neurons - epoch.free.neurons))


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("scale", [1, 1000])
def test_sums_in_parts_agree_with_the_landscape_even_for_huge_weights(shape, scale, monkeypatch):
    monkeypatch.setattr(summation, "TERMS_AT_ONCE", 1)
    task = Task(*random_case(shape))
    parameters, clamped = scale * task.parameters, task.seen[:2]
    log_z = summation.Summation(task.network, clamped).log_z(*task.split(parameters), T, task.states)
    clamps = [dict(zip(clamped.tolist(), state[clamped].tolist(), strict=True)) for state in task.states]
    assert log_z == pytest.approx([Landscape(task.network_with(parameters), clamp).at(T).log_z for clamp in clamps])


def test_the_exact_method_shows_states_drawn_from_each_phase():
    network, patterns = random_case("encoder")
    epochs = still_epochs(network, patterns, "exact", 600)
    assert {row.tobytes() for row in epochs[0].clamped.states[:, :8]} == {row.tobytes() for row in patterns}
    drawn = np.concatenate([epoch.free.states for epoch in epochs])
    assert drawn.mean(axis=0) == pytest.approx(epochs[0].free.neurons, abs=4 * 0.5 / np.sqrt(len(drawn)))
