"""A network's coefficients as integers, which is what the kernel computes with.

Integer sums never drift, and depend only on the state, not on the path to it. So a checkpoint needs only the state,
and one run gives the same bits alone or beside 63 others.
"""

import math
from fractions import Fraction
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from bm_gui.core.network import Floats, Network

ROW_PADDING = 16  # dense rows are added sixteen numbers at a time
ALWAYS_64_BITS = 64  # neurons; small networks are the ones that people check by hand


class Couplings(NamedTuple):
    """The arrays that the kernel reads. The weights are in CSR form."""

    starts: NDArray[np.uint32]
    neighbours: NDArray[np.uint32]
    weights: NDArray[Any]
    thresholds: NDArray[Any]
    tolerances: NDArray[Any] | None
    """The rounding error of each net input, within which it counts as 0. None where nothing was rounded."""
    rows: NDArray[Any]
    """The weights again as padded dense rows, where adding whole rows is faster. Else empty."""


class FixedPoint:
    """Every coefficient as a multiple of `unit`, in the narrowest type that is exact or loses nothing."""

    def __init__(self, network: Network) -> None:
        matrix, thresholds = network.weights, network.thresholds
        degrees = np.diff(matrix.indptr)
        sizes = np.abs(np.concatenate([matrix.data, thresholds]))
        # |I_i| is at most the larger of the sums of its positive and of its negative terms.
        totals, absolute = network.row_sums(matrix.data), network.row_sums(sizes[: matrix.nnz])
        reaches = absolute / 2 + np.abs(totals / 2 - thresholds)
        reach, total = float(reaches.max()), float(sizes.sum())
        largest = max(reach, float(sizes.max()))
        sizes = sizes[sizes > 0]

        unit = _common_unit(sizes, largest)
        self.exact = unit is not None
        roundings = (degrees + 1) / 2
        if unit is not None:
            # Many runs are bound by the bytes that a flip writes, so every halving counts.
            fitting = (kind for kind in (np.int8, np.int16) if largest / unit < np.iinfo(kind).max)
            narrow: type = next(fitting, np.int32) if total / unit < 2**31 - 1 else np.int32
        else:
            narrow, unit = np.int32, largest / (2**31 - 2**21)
            if network.size <= ALWAYS_64_BITS or not _harmless(unit * roundings.max(), sizes):
                narrow, unit = np.int64, max(2.0 ** (math.frexp(total)[1] - 62), math.ulp(0))
        self.unit: float = unit
        self.energy_type = np.int32 if narrow in (np.int8, np.int16) else np.int64
        self.tolerances = None
        if not self.exact:
            # The second term is the error that the coefficients had as doubles, as in 0.1 + 0.2 − 0.3.
            self.tolerances = aligned(network.size, narrow)
            self.tolerances[:] = np.ceil(roundings + 2.0**-50 * (absolute + np.abs(thresholds)) / unit)
        self.energy_tie = 0.5 if self.tolerances is None else float(self.tolerances.sum(dtype=np.float64))
        """Energies that differ by fewer units than this count as equal."""
        weights = np.rint(matrix.data / unit).astype(narrow)
        self.couplings = Couplings(
            matrix.indptr.astype(np.uint32),
            matrix.indices.astype(np.uint32),
            weights,
            np.rint(thresholds / unit).astype(narrow),
            self.tolerances,
            _dense_rows(network, weights, degrees),
        )
        self.ties = np.broadcast_to(unit * (0.5 if self.tolerances is None else self.tolerances), network.size)
        """For each neuron, the net input up to which it counts as 0."""
        self.offset = network.offset
        self.lossless = (
            self.exact
            and total < 2**52 * _lowest_bit(unit)
            and np.array_equal(weights * unit, matrix.data)
            and np.array_equal(self.couplings.thresholds * unit, thresholds)
        )
        """Whether `energy` gives to the last bit what summing the doubles gives."""

    def energy(self, units: Any) -> Any:
        """The kernel's energies in the network's own terms."""
        return units * self.unit + self.offset


_known: WeakKeyDictionary[Network, FixedPoint] = WeakKeyDictionary()


def fixed_point(network: Network) -> FixedPoint:
    if network not in _known:
        _known[network] = FixedPoint(network)
    return _known[network]


def aligned(size: int, dtype: Any) -> NDArray[Any]:
    """Zeros that start on a cache line, with room behind them for a vector that reads past the end."""
    itemsize = np.dtype(dtype).itemsize
    buffer = np.zeros((size + ROW_PADDING) * itemsize + 64, np.uint8)
    return buffer[-buffer.ctypes.data % 64 :][: size * itemsize].view(dtype)


def padded(size: int) -> int:
    return -(-size // ROW_PADDING) * ROW_PADDING


def _common_unit(sizes: Floats, largest: float) -> float | None:
    """The largest number of which all sizes are multiples, such as 0.1, if `largest` is then a 32-bit integer."""
    if sizes.size == 0:
        return 1.0
    smallest, parts = float(sizes.min()), 1
    while largest * parts < (2**31 - 2) * smallest:
        multiples = sizes / (smallest / parts)
        misfits = np.abs(multiples - np.rint(multiples)) > 2.0**-49 * multiples
        if not misfits.any():
            return smallest / parts
        denominator = Fraction(multiples[misfits.argmax()]).limit_denominator(2**22).denominator
        if denominator == 1:
            break
        parts *= denominator
    return None


def _harmless(error: float, sizes: Floats) -> bool:
    """Whether a net input's worst rounding error hides no coefficient and is nothing beside a typical one."""
    return bool(error < sizes.min() and np.count_nonzero(sizes > 1e4 * error) > sizes.size / 2)


def _lowest_bit(number: float) -> float:
    numerator, denominator = number.as_integer_ratio()
    return (numerator & -numerator) / denominator


def _dense_rows(network: Network, weights: NDArray[Any], degrees: NDArray[Any]) -> NDArray[Any]:
    stride = padded(network.size)
    # Adding 16 bytes of a dense row costs about as much as following one link.
    if stride * weights.itemsize > 16 * degrees.mean() or network.size * stride * weights.itemsize > 2**27:
        return np.empty(0, weights.dtype)
    rows = aligned(network.size * stride, weights.dtype)
    rows[np.repeat(np.arange(network.size) * stride, degrees) + network.weights.indices] = weights
    return rows
