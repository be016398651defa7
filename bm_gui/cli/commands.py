"""The commands. Each imports what it needs, so that --help answers at once."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from bm_gui.cli.output import annealing_lines, report, showing_progress, state_line
from bm_gui.core.messages import InputError
from bm_gui.core.settings import FIELDS
from bm_gui.learning.options import FIELDS as TRAINING_FIELDS

if TYPE_CHECKING:
    from bm_gui.core.network import Network
    from bm_gui.problems.problem import Problem

LIKELIEST = 16


def window(options: argparse.Namespace) -> int:
    """Simulate Boltzmann machines and simulated annealing. Without a command, open the window."""
    if options.source is None and (options.format or options.maximize or options.colours is not None):
        raise InputError("--format, --maximize and --colours need a source to apply to.")
    # Idle BLAS threads spin, which takes a core from the window or its worker.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    problem = None if options.source is None else _load(options)
    from bm_gui.ui import app

    return app.main(problem, options.source, options.language, options.present)


def examples(options: argparse.Namespace) -> None:
    """List the examples."""
    from bm_gui.files.examples import examples as listed

    found = listed()
    width = max(len(example.name) for example in found)
    for example in found:
        print(f"{example.name:{width}}  {example.title}. {example.description}")


def anneal(options: argparse.Namespace) -> None:
    """Anneal, and print the best state found. Ctrl-C gives the best so far."""
    from bm_gui.api import settings_for
    from bm_gui.core import batch
    from bm_gui.core.course import Course

    problem = _load(options)
    given = {name: getattr(options, name) for name in (*FIELDS, "start")}
    course = Course.start(problem.network, settings_for(problem, clamp=_clamp(options, problem.network), **given))
    with showing_progress("Annealing") as progress:
        result = batch.anneal(course, options.runs, options.threads, progress)
    facts = {
        "best_energy": result.best_energy,
        "best_state": result.best_state.tolist(),
        "objective": problem.objective(result.best_state),
        "seed": result.seed,
        "steps": result.steps,
        "stop_reason": result.stop_reason,
    }
    if options.runs > 1:
        facts |= {"best_run": result.best_run, "best_energies": result.best_energies.tolist()}
    report(options, facts, [problem.reading, *annealing_lines(problem, course, result)])
    if options.trace:
        from bm_gui.core.recording import Recording
        from bm_gui.files.trace import write_trace

        best = Recording(settings=course.settings, run=result.best_run, horizon=result.steps)
        with showing_progress("Writing the trace") as progress:
            if caveat := write_trace(options.trace, course.network, best, progress):
                print(caveat, file=sys.stderr)


def exact(options: argparse.Namespace) -> None:
    """Compute the Boltzmann distribution of up to 24 free neurons."""
    from bm_gui import api
    from bm_gui.core.network import state_text

    problem = _load(options)
    found = api.exact(problem, options.temperature, _clamp(options, problem.network))
    landscape = found.landscape
    lines = [
        problem.reading,
        problem.answer(found.ground_state),
        f"Ground energy: {found.ground_energy:.12g}",
        state_line("Ground state", found.ground_state),
        f"At T = {found.temperature:g}: ln Z = {found.log_z:.12g}, mean energy {found.mean_energy:.12g}, "
        f"heat capacity {found.heat_capacity:.6g}",
        f"The likeliest of the {found.probabilities.size:,} states of the free neurons:",
        f"{'state':{max(5, len(landscape.free))}}  {'energy':>16}  probability",
    ]
    for code in found.likeliest(LIKELIEST).tolist():
        state = landscape.state(code)
        bits, energy = state_text(state[landscape.free]), problem.network.energy(state)
        lines.append(f"{bits:5}  {energy:16.10g}  {found.probabilities[code]:.6g}")
    facts = {
        "temperature": found.temperature,
        "ground_energy": found.ground_energy,
        "ground_state": found.ground_state.tolist(),
        "log_z": found.log_z,
        "mean_energy": found.mean_energy,
        "heat_capacity": found.heat_capacity,
        "free": [problem.network.name(neuron) for neuron in landscape.free.tolist()],
        "probabilities": found.probabilities.tolist() if options.json else None,
    }
    report(options, facts, lines)


def train(options: argparse.Namespace) -> None:
    """Learn a table of patterns. Ctrl-C keeps what has been learned so far."""
    from bm_gui import api
    from bm_gui.learning.working import working_settings

    problem = _load(options)
    given = {name: getattr(options, name) for name in (*TRAINING_FIELDS, "patterns", "cutoff", "columns")}
    with showing_progress("Training") as progress:
        trained = api.train(problem, progress=progress, **given)
    history, training = trained.history, trained.training
    if options.out:
        settings = working_settings(trained.network, trained.temperature)
        learned = problem.plain(trained.network, settings=settings, patterns=trained.patterns, training=training)
        api.save(learned, options.out)
    lines = [
        problem.reading,
        f"Method {training.method}, {len(trained.patterns):,} patterns, T = {trained.temperature:g}",
        f"Epochs: {len(history):,}" + (f" of {training.epochs:,} (interrupted)" if trained.interrupted else ""),
        history and f"{history.label}: {history[0]:.6g} after the first epoch, {history[-1]:.6g} after the last",
        f"Seed: {training.seed}",
        f"Saved as {options.out}" if options.out else "The trained network was not saved: give --out FILE.bm.json.",
    ]
    curve = {"epochs": len(history), "measure": str(history.label), "history": history}
    report(options, training.given() | curve | {"interrupted": trained.interrupted}, lines)


COMMANDS: dict[str, Callable[[argparse.Namespace], int | None]] = {
    command.__name__: command for command in (examples, anneal, exact, train)
}


def _clamp(options: argparse.Namespace, network: Network) -> dict[int, int] | None:
    clamp: dict[int, int] = {}
    for text in options.clamp or ():
        neuron, equals, value = (part.strip() for part in text.rpartition("="))
        if not equals or value not in ("0", "1"):
            raise InputError("--clamp takes NEURON=0 or NEURON=1, not {text!r}.", text=text)
        index = network.index(int(neuron) if neuron.isdecimal() and network.find(neuron) is None else neuron)
        if clamp.setdefault(index, int(value)) != int(value):
            raise InputError("{neuron} is clamped to both 0 and 1.", neuron=network.name(index))
    return clamp or None


def _load(options: argparse.Namespace) -> Problem:
    from bm_gui.files.load import load

    with showing_progress("Reading") as progress:
        return load(options.source, options.format, options.maximize, options.colours, progress)
