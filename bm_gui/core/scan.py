"""A temperature scan: the mean energy ⟨E⟩ and the heat capacity C = Var(E)/T² at falling temperatures."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bm_gui.core.comparison import RUNS
from bm_gui.core.course import Course
from bm_gui.core.messages import InputError
from bm_gui.core.moments import Moments
from bm_gui.core.network import Floats
from bm_gui.core.suggest import suggest_temperatures

TEMPERATURES = 20
SAMPLES = 64  # of each run at each temperature, after settling for as long again
LEAST_SPACING = 256  # steps between samples; fewer would cost no less time
# In equilibrium the runs' own means hold about 1/SAMPLES of the variance. Trapped runs push that towards all of it.
MOST_BETWEEN_RUNS = 0.25
SCAN_HEADER = ("temperature", "mean_energy", "heat_capacity", "in_equilibrium", "exact_energy", "exact_heat_capacity")


class Thermal(NamedTuple):
    temperatures: Floats
    energies: Floats
    capacities: Floats


class Scan:
    """Runs with the course's rule, order, clamps and seed, which stay at each temperature in turn."""

    def __init__(self, course: Course, ends: Sequence[float], runs: int) -> None:
        if len(ends) != 2 or not 1e-150 < min(ends) < max(ends) < 1e150:
            raise InputError("Give two different temperatures above 0: the highest and the lowest.")
        settings = course.settings.replace(cooling="constant", sweeps=None, max_steps=None, frozen_after=None)
        self.course, self.runs = Course.start(course.network, settings), RUNS.checked("runs", runs)
        self.temperatures: Floats = np.geomspace(max(ends), min(ends), TEMPERATURES)
        self.spacing = len(course.free) * max(4, -(-LEAST_SPACING // len(course.free)))
        self.energies, self.run_means = Moments(TEMPERATURES), Moments(TEMPERATURES)
        self.exact: Thermal | None = None
        """At the scan's temperatures, and where that is cheap at others between them."""

    def measured(self) -> tuple[Thermal, NDArray[np.bool_]]:
        """The values so far, and at which temperatures the runs agree with each other, as they do in equilibrium."""
        (means, variances), (_, between) = self.energies.read(), self.run_means.read()
        agree = between <= MOST_BETWEEN_RUNS * variances + (2.0**-45 * means) ** 2
        return Thermal(self.temperatures, means, variances / self.temperatures**2), agree

    def finer(self, parts: int) -> Floats:
        """The temperatures with each gap divided into so many parts."""
        return np.geomspace(self.temperatures[0], self.temperatures[-1], parts * (TEMPERATURES - 1) + 1)

    def table(self) -> Iterator[tuple[object, ...]]:
        measured, agree = self.measured()
        for index, (temperature, energy, capacity) in enumerate(zip(*measured, strict=True)):
            exact = ["", ""]
            if self.exact is not None:
                parts = (len(self.exact.temperatures) - 1) // (TEMPERATURES - 1)
                exact = [column[parts * index] for column in self.exact[1:]]
            if not math.isnan(energy):
                yield temperature, energy, capacity, int(agree[index]), *exact


def suggested_ends(course: Course) -> tuple[float, float]:
    """The run's own range of temperatures, if it has one."""
    t0, t_final = course.settings.t0 or 0.0, course.settings.t_final or 0.0
    return (t0, t_final) if t0 > t_final > 0 else suggest_temperatures(course.network)
