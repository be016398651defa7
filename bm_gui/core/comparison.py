"""Comparing settings over many runs: the rows, and what follows from the runs that have ended so far."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bm_gui.core.course import Course
from bm_gui.core.enumeration import Bins
from bm_gui.core.fixed_point import fixed_point
from bm_gui.core.messages import InputError
from bm_gui.core.moments import Moments
from bm_gui.core.network import Floats, Indices
from bm_gui.core.options import count
from bm_gui.core.settings import Settings

MOST_ROWS = 8
RUNS = count("runs in a row", most=100_000)
Z_95 = 1.959964
MOST_BARS = 30
RUNS_THAT_SHOW_LEVELS = 1000


class Row:
    """Runs 0 to `runs` − 1 of a course. `measure.fill_rows` fills it in, while other threads may read it."""

    def __init__(self, course: Course, runs: int) -> None:
        self.course, self.runs = with_an_end(course), RUNS.checked("runs", runs)
        self.end = end = self.course.unattended_end
        # Evenly spaced on a linear axis and on a logarithmic one.
        spaced = [*np.linspace(0, end, 41)[:-1], *np.geomspace(1, max(end, 1), 30)[:-1]]
        self.curve_steps = sorted({*(min(int(step), end) for step in spaced), end})
        self.curve = Moments(len(self.curve_steps))
        self.final_energies, self.best_energies = np.zeros((2, self.runs))
        self.steps = np.zeros(self.runs, np.int64)
        self.ended = np.zeros(self.runs, bool)
        """Set last, once a run's other values are in place."""
        self.ground_energy: float | None = None
        """Where the network is small enough to list its states."""

    def same_as(self, other: "Row") -> bool:
        return self.course.settings == other.course.settings


class Chance(NamedTuple):
    """A share of runs, with Wilson's 95% interval, which is sound at 0 and 1 too."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, hits: int, runs: int) -> "Chance":
        if runs == 0:
            return cls(math.nan, 0.0, 1.0)
        centre = (hits + Z_95**2 / 2) / (runs + Z_95**2)
        reach = Z_95 * math.sqrt(hits * (runs - hits) / runs + Z_95**2 / 4) / (runs + Z_95**2)
        return cls(hits / runs, centre - reach if hits else 0.0, centre + reach if hits < runs else 1.0)


@dataclass(frozen=True, eq=False)
class Standing:
    """A row at one moment, judged by each run's final energy or by its best."""

    row: Row
    runs: Indices
    """The numbers of the runs that have ended."""
    energies: Floats
    optimum: float
    """The ground energy where it is known, else the lowest seen in any row with the same clamps."""
    optimal: NDArray[np.bool_]

    @property
    def chance(self) -> Chance:
        return Chance.of(int(np.count_nonzero(self.optimal)), len(self.runs))

    @property
    def cost(self) -> float:
        """Steps a run. Runs that freeze take fewer than the schedule has."""
        return float(self.row.steps[self.runs].mean()) if len(self.runs) else self.row.end


def with_an_end(course: Course) -> Course:
    """The course with its default limit written out, so that a run ends there in the debugger too."""
    if course.unattended_end < course.end:
        return Course.start(course.network, course.settings.replace(max_steps=course.unattended_end))
    return course


def sweep(course: Course, name: str, values: Iterable[Any], runs: int) -> list[Row]:
    """One row for each value of a setting."""
    settings, values = course.settings, list(dict.fromkeys(values))
    if not 1 <= len(values) <= MOST_ROWS:
        raise InputError("Give from 1 to {most} values.", most=MOST_ROWS)
    if name == "rate" and settings.cooling != "geometric":
        raise InputError("The cooling rate applies only to geometric cooling.")
    if name == "cooling":
        # Logarithmic cooling would take for ever, so the fair question is what each does with the same steps.
        settings = settings.replace(max_steps=course.unattended_end)
    changes = [Settings(**{name: value}) for value in values]
    return [Row(Course.start(course.network, change.over(settings)), runs) for change in changes]


def differing(rows: Sequence[Row]) -> list[str]:
    """The settings that tell the rows apart, without those that only follow from another."""
    settings = [row.course.settings for row in rows]
    names = [
        name
        for name in Settings.__struct_fields__
        if any(getattr(other, name) != getattr(settings[0], name) for other in settings)
    ]
    # A T0 below T_final brings its own T_final.
    ranges = {(other.t0, other.t_final) for other in settings}
    if "t_final" in names and len(ranges) == len(dict(ranges)):
        names.remove("t_final")
    return names


def standings(rows: Sequence[Row], by_best: bool = False) -> list[Standing]:
    ended = [np.flatnonzero(row.ended) for row in rows]
    lowest = [float(row.best_energies[runs].min(initial=math.inf)) for row, runs in zip(rows, ended, strict=True)]
    result = []
    for row, runs in zip(rows, ended, strict=True):
        seen = min(low for low, other in zip(lowest, rows, strict=True) if other.course.clamp == row.course.clamp)
        optimum = seen if row.ground_energy is None else row.ground_energy
        energies = (row.best_energies if by_best else row.final_energies)[runs]
        result.append(Standing(row, runs, energies, optimum, energies <= optimum + _tie(row, optimum)))
    return result


def bars(found: Sequence[Standing]) -> Bins | None:
    """Bins from the optimum up that all rows share. Each holds equally many of the energies that can occur."""
    found = [standing for standing in found if len(standing.runs)]
    if not found:
        return None
    low = min(standing.optimum for standing in found)
    span = max(float(standing.energies.max()) for standing in found) - low
    fixed = fixed_point(found[0].row.course.network)
    if span <= _tie(found[0].row, low):
        width = fixed.unit if fixed.exact else float(np.abs(found[0].row.course.network.weights.data).max(initial=1))
        return Bins(low - width / 2, width, 6)
    if not fixed.exact:
        return Bins(low - span / (MOST_BARS - 1) / 2, span / (MOST_BARS - 1), MOST_BARS)
    gaps = np.concatenate([[span], *(standing.energies[:RUNS_THAT_SHOW_LEVELS] - low for standing in found)])
    level = fixed.unit * (int(np.gcd.reduce(np.rint(gaps / fixed.unit).astype(np.int64))) or 1)
    levels = round(span / level) + 1
    merged = -(-levels // MOST_BARS)
    return Bins(low - level / 2, level * merged, max(6, -(-levels // merged)))


def _tie(row: Row, energy: float) -> float:
    """Energies this close differ only by rounding."""
    fixed = fixed_point(row.course.network)
    return fixed.energy_tie * fixed.unit + 2 * math.ulp(energy)
