"""What the commands print."""

from __future__ import annotations

import argparse
import json
import math
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from bm_gui.core.messages import Progress

if TYPE_CHECKING:
    from bm_gui.core.batch import Result
    from bm_gui.core.course import Course
    from bm_gui.core.network import State
    from bm_gui.problems.problem import Problem

LONGEST_STATE = 256  # neurons, up to which a state is printed
STOP_REASONS = {
    "cold": "the schedule reached its final temperature",
    "frozen": "the energy no longer changed",
    "limit": "the step limit was reached",
    "interrupted": "this is the best so far",
}


@contextmanager
def showing_progress(what: str) -> Iterator[Progress]:
    """A bar on a terminal. Elsewhere, such as in a log, a line every few seconds."""
    started = shown = time.monotonic()
    if not sys.stderr.isatty():

        def log(fraction: float) -> None:
            nonlocal shown
            if time.monotonic() > shown + max(2, (shown - started) / 2):
                shown = time.monotonic()
                print(f"{what}: {fraction:.0%}", file=sys.stderr)

        yield log
        return
    from rich import console, progress

    with progress.Progress(console=console.Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(what, total=1)
        yield lambda fraction: bar.update(task, completed=fraction)


def report(options: argparse.Namespace, facts: dict[str, Any], lines: list[Any]) -> None:
    """With --json, standard output holds only the object, and the words go to standard error."""
    print(*filter(None, lines), sep="\n", file=sys.stderr if options.json else sys.stdout, flush=True)
    if options.json:
        infinite = {name: None for name, value in facts.items() if isinstance(value, float) and math.isinf(value)}
        print(json.dumps(facts | infinite), flush=True)


def annealing_lines(problem: Problem, course: Course, result: Result) -> Iterator[object]:
    yield problem.answer(result.best_state)
    yield problem.diagnosis(result.best_state)
    yield f"Best energy: {result.best_energy:.12g}"
    yield state_line("Best state", result.best_state)
    if (runs := len(result.best_energies)) > 1:
        yield (
            f"Runs: {runs:,}. The best is run {result.best_run}. Their best energies have mean "
            f"{result.best_energies.mean():.8g}, and the worst is {result.best_energies.max():.12g}."
        )
    yield f"Seed: {result.seed}"
    yield f"Steps: {result.steps:,}"
    yield f"Stopped: {result.stop_reason} ({STOP_REASONS[result.stop_reason]})"
    if course.unattended_end < course.end and result.stop_reason == "limit":
        yield (
            f"This schedule would not end, so the default limit of {course.unattended_end:,} steps applied. "
            "Choose another with --max-steps or --sweeps."
        )


def state_line(title: str, state: State) -> str:
    from bm_gui.core.network import state_text

    return f"{title}: {state_text(state) if len(state) <= LONGEST_STATE else 'too long to show; --json gives it'}"
