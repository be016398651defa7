import numpy as np
import pytest

import bm_gui as bm
from bm_gui.learning import working
from bm_gui.learning.images import image_shape, weight_tiles
from bm_gui.learning.working import codes, dreams, input_clamp, score_patterns, working_settings
from tests.learning.test_gradient import T, random_case


@pytest.mark.parametrize("name", ["xor", "encoder-4-2-4"])
def test_the_annealer_completes_each_pattern(name):
    trained = bm.train(name)
    for pattern in trained.patterns:
        settings = working_settings(trained.network, trained.temperature, input_clamp(trained.network, pattern))
        ends = bm.anneal(trained.network, runs=64, seed=0, **settings.given()).final_states
        assert (ends[:, : len(pattern)] == pattern).all(axis=1).mean() > 0.9


def test_scores_and_dreams_follow_the_exact_distribution():
    network, patterns = random_case("no teacher")
    visible, places = bm.exact(network, T).probabilities.reshape(32, -1).sum(axis=1), 2 ** np.arange(5)[::-1]
    scores = score_patterns(network, patterns, T)
    assert scores.exact and scores.values == pytest.approx(visible[patterns @ places])
    assert scores.targets[0] == (patterns == patterns[0]).all(axis=1).mean()
    dreamt = np.bincount(dreams(network, T, 4096) @ places, minlength=32) / 4096
    assert dreamt == pytest.approx(visible, abs=4 * 0.5 / 64)


def test_estimated_scores_agree_with_exact_ones(monkeypatch):
    network, patterns = random_case("teacher")
    exact = score_patterns(network, patterns, T)
    monkeypatch.setattr(working, "MAX_TERMS", 0)
    estimate = score_patterns(network, patterns, T)
    assert not estimate.exact and "256 runs" in str(estimate.label)
    assert estimate.values == pytest.approx(exact.values, abs=4 * 0.5 / 16)


def test_a_large_network_without_a_teacher_is_asked_to_complete_patterns():
    stored, other = np.random.default_rng(0).integers(2, size=(2, 40))
    other[:20] = stored[:20]
    weights = np.outer(2 * stored - 1, 2 * stored - 1) - np.eye(40)
    scores = score_patterns(bm.Network(weights, weights.sum(axis=1) / 2), [stored, other], 0.5)
    assert not scores.exact and scores.values == pytest.approx([1, np.mean((stored == other)[20:])])


@pytest.mark.parametrize("shape", ["no teacher", "encoder"])
def test_a_code_is_the_likeliest_hidden_state(shape):
    network, patterns = random_case(shape)
    for pattern, code in zip(patterns.tolist(), codes(network, patterns), strict=True):
        assert code.tolist() == bm.exact(network, T, dict(enumerate(pattern))).ground_state[len(pattern) :].tolist()


def test_images():
    shapes = {name: image_shape(bm.load(name).network) for name in ("xor", "encoder-8-3-8", "bars-and-stripes")}
    assert shapes == {"xor": None, "encoder-8-3-8": None, "bars-and-stripes": (4, 4)}
    assert image_shape(bm.Network.untrained(inputs=64, outputs=10, hidden=4)) == (8, 8)
    network = bm.train("bars-and-stripes", epochs=1).network
    assert weight_tiles(network, (4, 4))[2, 1, 3] == network.weights[18, 7] != 0
