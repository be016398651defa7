"""Means and variances of samples that arrive in batches, from several threads."""

import threading

import numpy as np

from bm_gui.core.network import Floats


class Moments:
    """One mean and variance for each of several points. Batches are merged about their means, so nothing cancels."""

    def __init__(self, points: int) -> None:
        self._table = np.zeros((3, points))
        self._lock = threading.Lock()

    def add(self, point: int, samples: Floats) -> None:
        size, centre = samples.size, float(samples.sum()) / samples.size
        spread = float(np.square(samples - centre).sum())
        with self._lock:
            count, mean, squares = self._table[:, point].tolist()
            gap, share = centre - mean, size / (count + size)
            self._table[:, point] = count + size, mean + gap * share, squares + spread + gap * gap * count * share

    def read(self) -> tuple[Floats, Floats]:
        """The means and variances, which are NaN at a point without samples."""
        with self._lock:
            counts, means, squares = self._table.copy()
        counts[counts == 0] = np.nan
        return means + 0 * counts, squares / counts
