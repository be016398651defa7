"""Many runs of one course, in SIMD lanes and on all cores."""

import os
import threading
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from bm_gui.core.course import Course
from bm_gui.core.engine import LANES, Engine
from bm_gui.core.messages import Cancelled, InputError, Progress, no_progress
from bm_gui.core.network import Floats, State
from bm_gui.core.options import count

MAX_RUNS = 10_000_000
MAX_RESULT_BYTES = 2**31
WORTH_LANES = 6  # fewer runs than this are quicker one by one
BRIEF_WORK = 1e8  # steps × links touched: over before anyone could interrupt it, so not worth starting a thread
RUNS, THREADS = count("independent runs", most=MAX_RUNS), count("threads to use", most=1024)

Job = Generator[int, None, None]
"""Work that yields every few milliseconds, with the steps that it has taken since, summed over its runs."""


@dataclass(frozen=True, eq=False)
class Result:
    """The best run's answer, and one row for each run."""

    best_energy: float
    best_state: State = field(repr=False)
    seed: int
    steps: int
    stop_reason: str
    best_run: int
    best_energies: Floats = field(repr=False)
    final_energies: Floats = field(repr=False)
    final_states: State = field(repr=False)
    objective: float | None = None


@dataclass(frozen=True, eq=False)
class Group:
    """The outcome of the runs that shared an engine."""

    first_run: int
    best_energies: Floats
    best_state: State
    final_energies: Floats
    final_states: State
    steps: NDArray[np.int64]
    reasons: list[str]


def groups_of(runs: int) -> Iterator[range]:
    """The runs that go into each engine."""
    for first in range(0, runs, LANES):
        group = range(first, min(first + LANES, runs))
        yield from [group] if len(group) >= WORTH_LANES else (range(run, run + 1) for run in group)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def running_to(engine: Engine, end: int) -> Job:
    while engine.step < end and engine.running:
        before = engine.step
        engine.slice_towards(end)
        yield (engine.step - before) * engine.runs


def outcome(engine: Engine, first_run: int) -> Group:
    course, frozen_steps = engine.course, engine.lanes.frozen_steps[: engine.runs]
    if engine.step < course.unattended_end:
        reason = "interrupted"
    else:
        reason = course.end_reason if engine.step >= course.end else "limit"
    best_energies = engine.best_energies()
    return Group(
        first_run,
        best_energies,
        engine.best_states()[best_energies.argmin()].copy(),
        engine.energies(),
        engine.states(),
        np.where(frozen_steps, frozen_steps, engine.step),
        ["frozen" if 0 < step < course.end else reason for step in frozen_steps.tolist()],
    )


def anneal(
    course: Course,
    runs: int = 1,
    threads: int | None = None,
    progress: Progress = no_progress,
    starts: State | None = None,
    first_run: int = 0,
    temperatures: Sequence[float] | None = None,
) -> Result:
    """Run to the end. Ctrl-C, or `Cancelled` from `progress`, returns what the runs that had started have found.

    `temperatures`, one for each stay, take the place of the schedule's.
    """
    runs = RUNS.checked("runs", runs)
    threads = cores() if threads is None else THREADS.checked("threads", threads)
    if runs * course.network.size > MAX_RESULT_BYTES:
        raise InputError(
            "{runs:,} runs of this network would need more than 2 GB. The most is {most:,}.",
            runs=runs,
            most=MAX_RESULT_BYTES // course.network.size,
        )
    end, stay = course.unattended_end, course.schedule.stay
    groups = list(groups_of(runs))
    finished: list[Group] = []

    def job(group: range) -> Job:
        rows = None if starts is None else starts[group.start : group.stop]
        engine = Engine(course, first_run + group.start, len(group), rows)
        try:
            if temperatures is None:
                yield from running_to(engine, end)
            for stage, temperature in enumerate(() if temperatures is None else temperatures, 1):
                engine.hold(temperature)
                yield from running_to(engine, min(stage * stay, end))
        finally:
            finished.append(outcome(engine, first_run + group.start))

    if len(groups) == 1 and end * (10 + course.network.weights.nnz / course.network.size) < BRIEF_WORK:
        deque(job(groups[0]), maxlen=0)
    else:
        in_threads(map(job, groups), end * runs, min(threads, len(groups)), progress)
    finished.sort(key=lambda group: group.first_run)
    best = min(finished, key=lambda group: group.best_energies.min())
    lane = int(best.best_energies.argmin())
    cut_short = len(finished) < len(groups) or any("interrupted" in group.reasons for group in finished)
    return Result(
        best_energy=float(best.best_energies[lane]),
        best_state=best.best_state,
        seed=course.settings.seed or 0,
        steps=int(best.steps[lane]),
        stop_reason="interrupted" if cut_short else best.reasons[lane],
        best_run=best.first_run + lane,
        best_energies=np.concatenate([group.best_energies for group in finished]),
        final_energies=np.concatenate([group.final_energies for group in finished]),
        final_states=np.concatenate([group.final_states for group in finished]),
    )


def in_threads(jobs: Iterable[Job], work: int, threads: int, progress: Progress) -> None:
    """Do the jobs, whose work adds up to `work`. Ctrl-C, or `Cancelled` from `progress`, closes those under way.

    The first job always starts. The calling thread only waits, so that Ctrl-C never lands in the middle of an engine's
    bookkeeping.
    """
    remaining, lock, stop = enumerate(jobs), threading.Lock(), threading.Event()
    done = [0] * threads
    futures = []

    def take_turns(thread: int) -> None:
        while True:
            with lock:
                number, job = next(remaining, (0, None))
            if job is None or (number and stop.is_set()):
                return
            with closing(job):
                for amount in job:
                    done[thread] += amount
                    if stop.is_set():
                        break

    with ThreadPoolExecutor(threads) as pool:
        try:
            for thread in range(threads):
                futures.append(pool.submit(take_turns, thread))
            while wait(futures, timeout=0.05).not_done:
                progress(sum(done) / max(1, work))
        except (KeyboardInterrupt, Cancelled):
            pass
        finally:
            stop.set()
    for future in futures:
        future.result()
