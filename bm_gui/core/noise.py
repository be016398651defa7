"""Random numbers as a pure function of (seed, run, step), so that any step of any run can be computed alone.

The functions here run on numpy arrays in Python, and on vectors in the kernel, with the same bits.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from bm_gui.core.settings import RULES
from bm_gui.core.simd import convert, reinterpret

GIBBS, METROPOLIS, HALF_THRESHOLD, FIXED_THRESHOLD = range(len(RULES))
DRAWS = 2**31
"""ξ is (draw + ½) / DRAWS, so it is never 0 or 1."""
LARGEST_NOISE = 23.0  # |g| ≤ ln(4 · DRAWS) under every random rule

U32, U64 = np.uint32, np.uint64


class Streams(NamedTuple):
    """The independent uses of one seed."""

    draws: np.uint64
    order: np.uint64
    start: np.uint64
    runs: np.uint64

    @classmethod
    def of(cls, seed: int) -> "Streams":
        return cls(*np.random.SeedSequence(seed).generate_state(4, U64))

    def run_keys(self, first: int, count: int) -> NDArray[np.uint32]:
        """A different key for each of 2^32 runs: every stage of the hash is one to one."""
        return _scramble(np.full(count, self.runs), np.arange(first, first + count).astype(U32))


@register_jitable
def step_key(stream: Any, step: Any) -> Any:
    """Output number `step` of the SplitMix64 generator."""
    key = step * U64(0x9E3779B97F4A7C15) + stream
    key = (key ^ (key >> U64(30))) * U64(0xBF58476D1CE4E5B9)
    key = (key ^ (key >> U64(27))) * U64(0x94D049BB133111EB)
    return key ^ (key >> U64(31))


@register_jitable
def _scramble(key: Any, run_keys: Any) -> Any:
    # The second half of the step's key enters midway, so two runs' draws range over all 2^64 pairs.
    bits = (run_keys ^ convert(key, U32)) * U32(0x21F0AAAD)
    bits = ((bits ^ (bits >> U32(16))) + convert(key >> U64(32), U32)) * U32(0x735A2D97)
    return (bits ^ (bits >> U32(15))) * U32(0x846CA68B)


@register_jitable
def draw(stream: Any, step: Any, run_keys: Any) -> Any:
    """A uniform integer below DRAWS for each step or each run."""
    return _scramble(step_key(stream, step), run_keys) >> U32(1)


@register_jitable
def random_turn(stream: Any, step: Any, count: Any) -> Any:
    """Which of `count` free neurons a step chooses in random order. All runs of a seed share it."""
    return ((step_key(stream, step) >> U64(32)) * count) >> U64(32)


@register_jitable
def logarithm(values: Any) -> Any:
    """ln of a float32 vector, to about 1e-7, from operations that round alike on every processor."""
    bits = reinterpret(values, np.int32)
    exponent = (bits - 0x3F3504F3) >> 23  # the bits of √½, which leaves a mantissa between √½ and √2
    mantissa = reinterpret(bits - (exponent << 23), np.float32)
    # ln m = 2 artanh s, and with |s| < 0.172 the series' fifth term is below 3e-8.
    s = (mantissa - 1) / (mantissa + 1)
    square = s * s
    return s * (2 + square * (2 / 3 + square * (2 / 5 + square * (2 / 7)))) + convert(exponent, np.float32) * LN2


LN2 = math.log(2)


@register_jitable
def rule_noise(rule: int, draws: Any, fixed: float) -> Any:
    """g, which turns a rule into one comparison: ξ < e^(−ΔE/T) is ΔE < T·(−ln ξ), and ξ < p is I > T·logit ξ."""
    below = convert(draws, np.float32) + 0.5
    if rule == METROPOLIS:
        return 0 - logarithm(below * (1 / DRAWS))
    if rule == FIXED_THRESHOLD:
        return below * 0 + fixed
    # 1 − ξ comes from the integers, so that both tails are as fine as the draws.
    above = convert((DRAWS - 1) - draws, np.float32) + (0.5 if rule == GIBBS else DRAWS + 0.5)
    return logarithm(below / above)
