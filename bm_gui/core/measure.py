"""Filling in comparisons and scans. They are apart from this so that they can be shown before numba has loaded."""

from collections.abc import Sequence
from itertools import zip_longest

import numpy as np

from bm_gui.core.batch import Job, cores, groups_of, in_threads, outcome, running_to
from bm_gui.core.comparison import Row
from bm_gui.core.engine import Engine
from bm_gui.core.enumeration import MAX_FREE, Landscape
from bm_gui.core.messages import Progress, no_progress
from bm_gui.core.scan import SAMPLES, TEMPERATURES, Scan, Thermal

QUICK_TO_WEIGH = 16  # free neurons


def spare_cores() -> int:
    """All but the one that keeps the window moving."""
    return max(1, cores() - 1)


def fill_rows(rows: Sequence[Row], progress: Progress = no_progress) -> None:
    """The rows take turns, so that they fill in together."""
    grounds: dict[frozenset[tuple[int, int]], float] = {}
    for row in rows:
        if len(row.course.free) <= MAX_FREE:
            if (clamps := frozenset(row.course.clamp.items())) not in grounds:
                grounds[clamps] = Landscape(row.course.network, row.course.clamp).ground_energy
            row.ground_energy = grounds[clamps]
            progress(0)
    turns = zip_longest(*([_row_job(row, group) for group in groups_of(row.runs)] for row in rows))
    jobs = (job for turn in turns for job in turn if job is not None)
    in_threads(jobs, sum(row.runs * row.end for row in rows), spare_cores(), progress)


def fill_scan(scan: Scan, progress: Progress = no_progress) -> None:
    course = scan.course
    if len(course.free) <= MAX_FREE:
        landscape = Landscape(course.network, course.clamp)
        temperatures, values = scan.finer(4 if len(course.free) <= QUICK_TO_WEIGH else 1), []
        for exact in map(landscape.at, temperatures):
            values.append((exact.mean_energy, exact.heat_capacity))
            progress(0)
        scan.exact = Thermal(temperatures, *np.array(values).T)
    jobs = (_scan_job(scan, group) for group in groups_of(scan.runs))
    in_threads(jobs, scan.runs * TEMPERATURES * 2 * SAMPLES * scan.spacing, spare_cores(), progress)


def _row_job(row: Row, group: range) -> Job:
    engine = Engine(row.course, group.start, len(group))
    for point, step in enumerate(row.curve_steps):
        yield from running_to(engine, step)
        row.curve.add(point, engine.running_energies())
    found, runs = outcome(engine, group.start), slice(group.start, group.stop)
    row.final_energies[runs], row.best_energies[runs] = found.final_energies, found.best_energies
    row.steps[runs] = found.steps
    row.ended[runs] = True


def _scan_job(scan: Scan, group: range) -> Job:
    engine = Engine(scan.course, group.start, len(group))
    samples = np.empty((SAMPLES, len(group)))
    for point, temperature in enumerate(scan.temperatures):
        engine.hold(temperature)
        yield from running_to(engine, engine.step + SAMPLES * scan.spacing)
        for sample in samples:
            yield from running_to(engine, engine.step + scan.spacing)
            sample[:] = engine.running_energies()
        scan.run_means.add(point, samples.mean(axis=0))
        scan.energies.add(point, samples)
