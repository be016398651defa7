"""Many runs of one course, in SIMD lanes and on all cores."""

import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from bm_gui.core.course import Course
from bm_gui.core.engine import LANES, Engine
from bm_gui.core.messages import Cancelled, InputError, Progress, no_progress
from bm_gui.core.network import Floats, State
from bm_gui.core.settings import count

MAX_RUNS = 10_000_000
MAX_RESULT_BYTES = 2**31
WORTH_LANES = 6  # fewer runs than this are quicker one by one
RUNS, THREADS = count("independent runs", most=MAX_RUNS), count("threads to use", most=1024)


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
) -> Result:
    """Run to the end. Ctrl-C, or `Cancelled` from `progress`, returns what the runs that had started have found."""
    runs = RUNS.checked("runs", runs)
    threads = cores() if threads is None else THREADS.checked("threads", threads)
    if runs * course.network.size > MAX_RESULT_BYTES:
        raise InputError(
            "{runs:,} runs of this network would need more than 2 GB. The most is {most:,}.",
            runs=runs,
            most=MAX_RESULT_BYTES // course.network.size,
        )
    end = course.unattended_end
    finished: list[Group] = []
    stop = threading.Event()
    done = dict.fromkeys(groups_of(runs), 0)

    def work(group: range) -> None:
        if stop.is_set() and group.start:
            return
        engine = Engine(course, group.start, len(group), None if starts is None else starts[group.start : group.stop])
        while engine.step < end and engine.running and not stop.is_set():
            engine.slice_towards(end)
            done[group] = engine.step * len(group)
        finished.append(outcome(engine, group.start))

    _in_threads(work, list(done), threads, stop, lambda: progress(sum(done.values()) / max(1, end * runs)))
    finished.sort(key=lambda group: group.first_run)
    best = min(finished, key=lambda group: group.best_energies.min())
    lane = int(best.best_energies.argmin())
    cut_short = len(finished) < len(done) or any("interrupted" in group.reasons for group in finished)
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


def _in_threads(
    work: Callable[[range], None], groups: list[range], threads: int, stop: threading.Event, report: Callable[[], None]
) -> None:
    """The calling thread only waits, so that Ctrl-C never lands in the middle of an engine's bookkeeping."""
    remaining, lock = iter(groups), threading.Lock()

    def take_turns() -> None:
        while True:
            with lock:
                group = next(remaining, None)
            if group is None:
                return
            work(group)

    with ThreadPoolExecutor(threads) as pool:
        try:
            futures = [pool.submit(take_turns) for _ in range(min(threads, len(groups)))]
            while wait(futures, timeout=0.05).not_done:
                report()
        except (KeyboardInterrupt, Cancelled):
            pass
        finally:
            stop.set()
    for future in futures:
        future.result()
