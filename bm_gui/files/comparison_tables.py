"""A comparison as tables, for export."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from bm_gui.core.comparison import Row, standings
from bm_gui.core.settings import FIELDS

SUMMARY_HEADER = (
    "row", *FIELDS, "clamp", "runs", "mean_steps", "optimum", "optimum_is", "judged_by", "mean_energy",
    "chance", "chance_low", "chance_high",
)  # fmt: skip
RUNS_HEADER = ("row", *FIELDS, "clamp", "run", "steps", "final_energy", "best_energy")
CURVES_HEADER = ("row", "step", "mean_energy", "standard_deviation")


def summary_table(rows: Sequence[Row], by_best: bool) -> Iterator[tuple[object, ...]]:
    for number, standing in enumerate(standings(rows, by_best), 1):
        if len(standing.runs):
            kind = "best seen" if standing.row.ground_energy is None else "exact"
            facts = len(standing.runs), standing.cost, standing.optimum, kind, "best" if by_best else "final"
            yield number, *_setting_cells(standing.row), *facts, standing.energies.mean(), *standing.chance


def runs_table(rows: Sequence[Row]) -> Iterator[tuple[object, ...]]:
    for number, row in enumerate(rows, 1):
        settings = _setting_cells(row)
        for run in np.flatnonzero(row.ended):
            yield number, *settings, run, row.steps[run], row.final_energies[run], row.best_energies[run]


def curves_table(rows: Sequence[Row]) -> Iterator[tuple[object, ...]]:
    for number, row in enumerate(rows, 1):
        for step, mean, variance in zip(row.curve_steps, *row.curve.read(), strict=True):
            if not math.isnan(mean):
                yield number, step, mean, math.sqrt(variance)


def _setting_cells(row: Row) -> list[object]:
    return [*(getattr(row.course.settings, name) for name in FIELDS), row.course.clamp_text]
