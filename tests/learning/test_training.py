import numpy as np
import pytest

import bm_gui as bm
from bm_gui.core.messages import Cancelled
from bm_gui.learning.options import METHODS, Training
from bm_gui.learning.trainer import Trainer
from bm_gui.learning.working import score_patterns
from tests.benchmarks.learning import DIGIT_EPOCHS, pseudo_likelihood
from tests.learning.tasks import bars_and_stripes, cycles_to_solve, distinct_codes, encoder, parity

XOR = parity(2, 2)[1].tolist()


def probabilities(trained):
    return score_patterns(trained.network, trained.patterns, trained.temperature).values


def same(first, second):
    return (first.weights != second.weights).nnz == 0 and np.array_equal(first.thresholds, second.thresholds)


@pytest.mark.parametrize(
    ("task", "options"),
    [
        (parity(2, 2), {}),
        (parity(3, 4), {}),
        (parity(2, 2), {"method": "sampled", "epochs": 300, "temperature": 25}),
        ((bm.Network.untrained(2, 1, hidden=4, restricted=True), XOR), {"method": "cd", "epochs": 800}),
    ],
)
def test_parity_is_learned(task, options):
    trained = bm.train(*task, seed=0, **options)
    for *inputs, output in np.asarray(task[1]).tolist():
        exact = bm.exact(trained.network, trained.temperature, clamp=dict(enumerate(inputs)))
        assert exact.probabilities.reshape(2, -1)[output].sum() > 0.9


def test_the_xor_example_needs_its_hidden_neurons():
    assert probabilities(bm.train("xor")).min() > 0.9
    assert probabilities(bm.train("xor-no-hidden")) == pytest.approx(0.5, abs=0.01)


@pytest.mark.parametrize(("name", "shape"), [("encoder-4-2-4", (4, 2)), ("encoder-8-3-8", (8, 3))])
def test_the_encoder_examples_find_every_code(name, shape):
    network, patterns = encoder(*shape)
    assert np.array_equal(bm.load(name).network.links, network.links)
    assert distinct_codes(bm.train(name).network, patterns) == len(patterns)


def test_bars_and_stripes_are_learned():
    trained = bm.train("bars-and-stripes")
    assert np.array_equal(trained.patterns, bars_and_stripes()[1])
    assert np.log(probabilities(trained)).mean() > -4
    assert np.log(probabilities(bm.train("bars-and-stripes", epochs=0))) == pytest.approx(-11.0904, abs=1e-4)


def test_ackley_moves_weights_by_two_and_solves_the_small_encoder():
    trainer = Trainer(*encoder(4, 2), Training(method="ackley", seed=0))
    epoch = trainer.epoch()
    assert trainer.temperature == 10
    assert np.array_equal(trainer.network.links[2], 2 * np.sign(epoch.clamped.pairs - epoch.free.pairs))
    assert 55 <= np.median([cycles_to_solve(4, 2, seed, limit=400)[1] for seed in range(5)]) <= 220


def test_retries_end_on_the_best_outcome():
    network, patterns = bm.Network.untrained(visible=16, hidden=2, restricted=True), bars_and_stripes()[1]
    trainer = Trainer(network, patterns, Training(epochs=400, seed=0))
    epochs = [trainer.epoch() for _ in range(400)]
    assert {epoch.retried for epoch in epochs} == {None, 16, 17}
    assert trainer.history[-1] < min(trainer.history[:300]) + 0.01


def test_digits_are_learned(data):
    rows = np.random.default_rng(0).permutation(np.loadtxt(data / "patterns" / "semeion.data")[:, :256])
    network = bm.Network.untrained(visible=256, hidden=64, restricted=True)
    trained = bm.train(network, rows[318:], epochs=DIGIT_EPOCHS, seed=0)
    weights, biases = trained.network.weights.toarray()[:256, 256:], -trained.network.thresholds
    score = pseudo_likelihood(rows[:318], weights, biases[:256], biases[256:])
    assert score > -91  # scikit-learn's BernoulliRBM
    assert (trained.training.method, trained.history.exact) == ("cd", False)
    assert trained.history[-1] == pytest.approx(-score, rel=0.3)


@pytest.mark.parametrize("method", METHODS)
def test_training_depends_on_the_seed_and_not_on_pauses(method):
    def pause(fraction):
        raise Cancelled

    task = bars_and_stripes()
    whole = bm.train(*task, method, 3, batch=8)
    trainer = Trainer(*task, whole.training)
    trainer.epoch()
    before = trainer.network
    with pytest.raises(Cancelled):
        trainer.epoch(pause)
    epoch = trainer.epoch()
    assert epoch.weight_changes == pytest.approx(trainer.network.links[2] - before.links[2])
    assert epoch.threshold_changes == pytest.approx(trainer.network.thresholds - before.thresholds)
    assert method == "ackley" or epoch.clamped.neurons[:16] == pytest.approx(0.5)
    trainer.epoch()
    assert trainer.finished and same(trainer.network, whole.network) and trainer.history == whole.history
    assert not same(bm.train(*task, method, 3, whole.training.seed + 1, batch=8).network, whole.network)


@pytest.mark.parametrize("stop", [KeyboardInterrupt, Cancelled])
def test_an_interruption_returns_what_was_learned(stop):
    def progress(fraction):
        if fraction >= 0.5:
            raise stop

    trained = bm.train("xor", progress=progress)
    assert trained.interrupted and len(trained.history) == 100 and probabilities(trained).min() > 0.9


def test_training_goes_on_from_trained_weights():
    trained = bm.train("xor")
    assert bm.train(trained.network, XOR, epochs=1, learning_rate=0.01).history[0] < 0.02


def test_a_large_unrestricted_network_is_sampled_and_says_so():
    patterns = np.random.default_rng(0).integers(2, size=(4, 30))
    history = bm.train(bm.Network.untrained(visible=30, hidden=30), patterns, epochs=60, seed=0).history
    assert not history.exact and "estimate" in str(history.label)
    assert np.mean(history[-5:]) < np.mean(history[:5])


def test_another_method_drops_the_sources_step_sizes():
    training = bm.train("encoder-4-2-4", method="exact", epochs=1).training
    assert (training.optimiser, training.temperature, training.seed) == ("adam", 10, 1)


def test_every_form_of_the_patterns_trains_alike(tmp_path):
    path = tmp_path / "xor.csv"
    path.write_text("异或\r\nA;B;Y\r\n−1;−1;−1\r\n−1;1;1\r\n\r\n1;−1;1\r\n1;1;−1\r\n", encoding="utf-8-sig")
    clean = bm.train("xor", epochs=3).network
    for patterns in (path, str(path), XOR, 2.0 * np.array(XOR) - 1, np.array(XOR, bool), list(np.array(XOR))):
        assert same(bm.train("xor", patterns, epochs=3).network, clean)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"patterns": [[0, 0, 0], [0, 1]]}, "Row 2 .* column 2"),
        ({"patterns": np.zeros((2, 5))}, "Row 1 .* column 5"),
        ({"patterns": [[0, 0, 0], [0, 1, 2]]}, "Row 2, column 3 .* is 2"),
        ({"patterns": [[0, 0, 0], [-1, 1, 1]]}, "Row 2, column 1"),
        ({"patterns": np.array([[0, np.nan, 0]])}, "Row 1, column 2 .* nan"),
        ({"patterns": [[0, "on", None]]}, "Row 1, column 2 .* 'on'"),
        ({"patterns": []}, "no patterns"),
        ({"patterns": [0, 1, 1]}, "one pattern a row"),
        ({"patterns": XOR, "cutoff": 1}, "only to patterns in a file"),
        ({"method": "cd"}, "restricted"),
        ({"method": "backprop"}, "method must be one of"),
        ({"epochs": -1}, "epochs must be"),
        ({"learning_rate": float("nan")}, "learning_rate must be"),
        ({"temperature": 0}, "temperature must be"),
        ({"speed": 1}, "no setting 'speed'"),
        ({"source": "three-neurons"}, "no patterns"),
        ({"source": bm.Network.untrained(inputs=3, hidden=1), "patterns": XOR}, "nothing to learn"),
        ({"source": bm.Network.untrained(visible=3, hidden=40), "patterns": XOR, "method": "exact"}, "too many states"),
    ],
)
def test_bad_input_names_its_cause(arguments, message):
    with pytest.raises(ValueError, match=message):
        bm.train(**{"source": "xor"} | arguments)
