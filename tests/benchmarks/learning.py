"""The figures of docs/learning.md: `python -m tests.benchmarks.learning [PART ...]`.

The part `digits` needs scikit-learn, and BM_GUI_DATA naming a folder that holds patterns/semeion.data.
"""

import os
import sys
import time
from pathlib import Path

import numpy as np

from bm_gui.core.network import Network
from bm_gui.learning.options import Training
from bm_gui.learning.trainer import train
from bm_gui.learning.working import score_patterns
from tests.learning.tasks import bars_and_stripes, cycles_to_solve, distinct_codes, encoder, parity

SEEDS = range(20)
DIGIT_EPOCHS = 6
CYCLES = 4000  # the longest that the paper waits for an encoder


def timed(work, *arguments):
    started = time.perf_counter()
    return work(*arguments), time.perf_counter() - started


def trained_scores(network, patterns, seed):
    trained, seconds = timed(train, network, patterns, Training(seed=seed))
    return score_patterns(trained.network, patterns, trained.temperature).values, seconds


def logic():
    for name, task in {"XOR": parity(2, 2), "3-bit parity": parity(3, 4)}.items():
        scores, seconds = zip(*(trained_scores(*task, seed) for seed in SEEDS), strict=True)
        worst = np.min(scores, axis=1)
        print(f"{name}: {sum(worst > 0.9)} of 20 above 0.9, lowest {worst.min():.4f}, slowest {max(seconds):.2f} s")


def ackley():
    found, kept = np.transpose([cycles_to_solve(4, 2, seed, limit=CYCLES) for seed in range(250)])
    for name, cycles in {"first found": found, "kept for 10 cycles": kept}.items():
        print(f"ackley 4-2-4, codes {name}: {np.isfinite(cycles).sum()} of 250, median {np.median(cycles):g} cycles")


def ackley_8():
    found, kept = np.transpose([cycles_to_solve(8, 3, seed, limit=CYCLES) for seed in SEEDS])
    print(f"ackley 8-3-8: codes found by {np.isfinite(found).sum()} of 20, kept by {np.isfinite(kept).sum()}")


def encoder_8():
    network, patterns = encoder(8, 3)
    for name, retries in {"default": None, "no retries": 0}.items():
        runs = [timed(train, network, patterns, Training(seed=seed, retries=retries)) for seed in SEEDS]
        solved = sum(distinct_codes(trained.network, patterns) == 8 for trained, _ in runs)
        print(f"8-3-8, {name}: {solved} of 20 with eight codes, slowest {max(seconds for _, seconds in runs):.2f} s")


def bars():
    logs = [np.log(trained_scores(*bars_and_stripes(), seed)[0]).mean() for seed in SEEDS]
    print(f"bars and stripes: log-likelihood a row, median {np.median(logs):.3f}, worst {min(logs):.3f}")


def pseudo_likelihood(rows, weights, visible_biases, hidden_biases):
    """The mean of Σ_i ln P(v_i | the rest of v), with every pixel flipped in turn."""
    inputs, total = rows @ weights + hidden_biases, 0.0
    for pixel, signs in enumerate(1 - 2 * rows.T):
        flipped = np.logaddexp(0, inputs + np.outer(signs, weights[pixel])) - np.logaddexp(0, inputs)
        total -= np.logaddexp(0, signs * visible_biases[pixel] + flipped.sum(axis=1)).mean()
    return total


def digits():
    from sklearn.neural_network import BernoulliRBM

    rows = np.loadtxt(Path(os.environ["BM_GUI_DATA"]) / "patterns" / "semeion.data")[:, :256]
    network, results = Network.untrained(visible=256, hidden=64, restricted=True), {}
    for seed in SEEDS:
        held_out, taught = np.split(np.random.default_rng(seed).permutation(rows), [len(rows) // 5])
        theirs = BernoulliRBM(64, learning_rate=0.05, batch_size=10, n_iter=20, random_state=seed)
        _, seconds = timed(theirs.fit, taught)
        score = pseudo_likelihood(held_out, theirs.components_.T, theirs.intercept_visible_, theirs.intercept_hidden_)
        results.setdefault("scikit-learn", []).append((score, seconds))
        for epochs in (DIGIT_EPOCHS, None):
            ours, seconds = timed(train, network, taught, Training(epochs=epochs, seed=seed))
            weights, biases = ours.network.weights.toarray()[:256, 256:], -ours.network.thresholds
            score = pseudo_likelihood(held_out, weights, biases[:256], biases[256:])
            results.setdefault(f"bm-gui, {len(ours.history)} epochs", []).append((score, seconds))
    reference = np.array(results["scikit-learn"])
    for name, pairs in results.items():
        scores, seconds = np.transpose(pairs)
        print(
            f"digits, {name}: held-out pseudo-likelihood {np.median(scores):.1f} in {np.median(seconds):.3f} s;",
            f"as good for {sum(scores >= reference[:, 0])} of 20,",
            f"in half the time for {sum(seconds <= reference[:, 1] / 2)}",
        )


PARTS = {part.__name__: part for part in (logic, encoder_8, bars, digits, ackley, ackley_8)}

if __name__ == "__main__":
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()
