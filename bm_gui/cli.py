"""The command line. Each command imports what it needs, so that --help answers at once."""

from __future__ import annotations

import argparse
import io
import json
import math
import os
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from bm_gui.core.messages import InputError, Progress
from bm_gui.core.settings import FIELDS, Field
from bm_gui.learning.options import FIELDS as TRAINING_FIELDS

if TYPE_CHECKING:
    from bm_gui.core.batch import Result
    from bm_gui.core.course import Course
    from bm_gui.core.network import Network, State
    from bm_gui.problems.problem import Problem

BAD_INPUT, INTERRUPTED, BROKEN_PIPE = 2, 130, 141
LIKELIEST = 16
LONGEST_STATE = 256  # neurons, up to which a state is printed
STOP_REASONS = {
    "cold": "the schedule reached its final temperature",
    "frozen": "the energy no longer changed",
    "limit": "the step limit was reached",
    "interrupted": "this is the best so far",
}


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console may lack λ, or a neuron's name
    try:
        name = arguments[0] if arguments and arguments[0] in COMMANDS else None
        status = (COMMANDS[name] if name else window)(_parser(name).parse_args(arguments[bool(name) :]))
        sys.stdout.flush()
    except InputError as error:
        print(f"bm-gui: {error}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        print("bm-gui: interrupted", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes again as it exits
        return BROKEN_PIPE
    return status or 0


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
    with _progress("Annealing") as progress:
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
    _report(options, facts, [problem.reading, *_annealing_lines(problem, course, result)])
    if options.trace:
        _write_trace(options.trace, course, result)


def exact(options: argparse.Namespace) -> None:
    """Compute the Boltzmann distribution of up to 24 free neurons."""
    from bm_gui import api

    problem = _load(options)
    found = api.exact(problem, options.temperature, _clamp(options, problem.network))
    landscape = found.landscape
    lines = [
        problem.reading,
        problem.answer(found.ground_state),
        f"Ground energy: {found.ground_energy:.12g}",
        _state_line("Ground state", found.ground_state),
        f"At T = {found.temperature:g}: ln Z = {found.log_z:.12g}, mean energy {found.mean_energy:.12g}, "
        f"heat capacity {found.heat_capacity:.6g}",
        f"The likeliest of the {found.probabilities.size:,} states of the free neurons:",
        f"{'state':{max(5, len(landscape.free))}}  {'energy':>16}  probability",
    ]
    for code in found.likeliest(LIKELIEST).tolist():
        state = landscape.state(code)
        bits, energy = _bits(state[landscape.free]), problem.network.energy(state)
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
    _report(options, facts, lines)


def train(options: argparse.Namespace) -> None:
    """Learn a table of patterns. Ctrl-C keeps what has been learned so far."""
    from bm_gui import api
    from bm_gui.learning.working import working_settings

    problem = _load(options)
    given = {name: getattr(options, name) for name in (*TRAINING_FIELDS, "patterns", "cutoff", "columns")}
    with _progress("Training") as progress:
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
    _report(options, training.given() | curve | {"interrupted": trained.interrupted}, lines)


COMMANDS: dict[str, Callable[[argparse.Namespace], int | None]] = {
    command.__name__: command for command in (examples, anneal, exact, train)
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError("{message}. See {program} --help.", message=message.rstrip("."), program=self.prog)

    def add_fields(self, title: str, fields: Mapping[str, Field]) -> Any:
        group = self.add_argument_group(title, "Those left out come from the source, or are suggested by its weights.")
        for name, field in fields.items():
            option = f"--{name.replace('_', '-')}"
            if field.kind is str:
                group.add_argument(option, type=str.lower, metavar="NAME", help=f"{field.help}: {field.requirement}")
            else:
                group.add_argument(option, type=_number, metavar="N" if field.kind is int else "X", help=field.help)
        return group


def _parser(name: str | None) -> _Parser:
    if name is None:
        summaries = "\n".join(f"  {key:10}{command.__doc__}" for key, command in COMMANDS.items())
        parser = _Parser(
            "bm-gui",
            usage="bm-gui [SOURCE] [options]\n       bm-gui COMMAND [SOURCE] [options]",
            description=window.__doc__,
            epilog=f"commands, which need no display and have a --help of their own:\n{summaries}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        parser.add_argument("--language", choices=("en", "zh_CN"), help="the language of the window")
        parser.add_argument("--present", action="store_true", help="start in presentation mode")
    else:
        parser = _Parser(f"bm-gui {name}", description=COMMANDS[name].__doc__)
    if name == "examples":
        return parser
    add = parser.add_argument
    add("source", metavar="SOURCE", nargs=None if name else "?", help="an example's name or a file's path")
    add("--format", help="the file's format, where its name and content do not tell")
    add("--maximize", action="store_true", help="maximise a QUBO")
    add("--colours", type=int, metavar="N", help="the number of colours of a colouring")
    if name:
        add("--json", action="store_true", help="print one JSON object")
    if name in ("anneal", "exact"):
        add(
            "--clamp", action="append", metavar="NEURON=0|1", help="hold a neuron, by name or 0-based index; repeatable"
        )
    if name == "anneal":
        add("--runs", type=_number, default=1, metavar="N", help="independent runs, of which the best is reported")
        add("--threads", type=_number, metavar="N", help="threads to use (default: one for each core)")
        add("--trace", type=_writable, metavar="FILE.csv", help="write the steps of the best run")
        settings = parser.add_fields("settings", FIELDS)
        settings.add_argument("--start", type=_state, metavar="BITS", help="the start state, such as 011")
    elif name == "exact":
        add("--temperature", type=_number, required=True, metavar="T", help="the temperature, which may be 0")
    elif name == "train":
        add("--patterns", metavar="FILE", help="a table with one pattern a row (default: the source's own)")
        add("--cutoff", type=float, metavar="X", help="allow any number in the table, and take it as on from X up")
        add("--columns", type=int, metavar="N", help="use only the table's first N columns")
        add("--out", type=_writable, metavar="FILE", help="save the trained network as a .bm.json document")
        parser.add_fields("training", TRAINING_FIELDS)
    return parser


def _number(text: str) -> float:
    """Whole numbers keep every digit, and may also be written as 1e6. The core checks the range."""
    for kind in (int, float):
        with suppress(ValueError):
            return kind(text)
    raise argparse.ArgumentTypeError(f"{text!r} is not a number")


def _state(text: str) -> list[int]:
    if set(text) - set("01, "):
        raise argparse.ArgumentTypeError("give a 0 or 1 for each neuron, such as 011")
    return [int(digit) for digit in text if digit in "01"]


def _writable(text: str) -> str:
    """Refuse a wrong path before the work and not after it."""
    path = Path(text)
    if os.path.isdir(path) or not (os.path.isdir(path.parent) and os.access(path.parent, os.W_OK)):  # noqa: PTH112
        raise argparse.ArgumentTypeError(f"{text!r} is not a file in a folder that exists and can be written")
    return text


def _clamp(options: argparse.Namespace, network: Network) -> dict[int, int] | None:
    clamp: dict[int, int] = {}
    for text in options.clamp or ():
        neuron, equals, value = (part.strip() for part in text.rpartition("="))
        if not equals or value not in ("0", "1"):
            raise InputError("--clamp takes NEURON=0 or NEURON=1, not {text!r}.", text=text)
        index = network.index(int(neuron) if neuron.isdecimal() and neuron not in network.names else neuron)
        if clamp.setdefault(index, int(value)) != int(value):
            raise InputError("{neuron} is clamped to both 0 and 1.", neuron=network.name(index))
    return clamp or None


def _load(options: argparse.Namespace) -> Problem:
    from bm_gui.files.load import load

    with _progress("Reading") as progress:
        return load(options.source, options.format, options.maximize, options.colours, progress)


@contextmanager
def _progress(what: str) -> Iterator[Progress]:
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


def _report(options: argparse.Namespace, facts: dict[str, Any], lines: list[Any]) -> None:
    """With --json, standard output holds only the object, and the words go to standard error."""
    print(*filter(None, lines), sep="\n", file=sys.stderr if options.json else sys.stdout, flush=True)
    if options.json:
        infinite = {name: None for name, value in facts.items() if isinstance(value, float) and math.isinf(value)}
        print(json.dumps(facts | infinite), flush=True)


def _annealing_lines(problem: Problem, course: Course, result: Result) -> Iterator[object]:
    yield problem.answer(result.best_state)
    yield problem.diagnosis(result.best_state)
    yield f"Best energy: {result.best_energy:.12g}"
    yield _state_line("Best state", result.best_state)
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


def _state_line(title: str, state: State) -> str:
    return f"{title}: {_bits(state) if len(state) <= LONGEST_STATE else 'too long to show; --json gives it'}"


def _bits(state: State) -> str:
    return "".join(map(str, state.tolist()))


def _write_trace(path: str, course: Course, result: Result) -> None:
    from bm_gui.core.simulation import Run
    from bm_gui.core.trace_rows import TRACE_HEADER, trace_rows
    from bm_gui.files.export import write_csv

    run = Run(course.network, course.settings, result.best_run)
    with _progress("Writing the trace") as progress:
        write_csv(path, TRACE_HEADER, trace_rows(run, result.steps, progress))
