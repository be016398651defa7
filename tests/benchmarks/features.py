"""Every feature through Python, the command line and the window: `python -m tests.benchmarks.features`, on an X screen.

The large inputs are generated here, and nothing was tuned to them. The window's times are in the form "until done
(longest stall)". The command line's include starting Python.
"""

import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtWidgets import QFileDialog

import bm_gui as bm
from bm_gui.core.messages import Message, no_progress
from bm_gui.files.export import write_qubo
from bm_gui.files.trace import write_trace
from bm_gui.ui.document.model import Document
from bm_gui.ui.figures.dialog import save_figure
from bm_gui.ui.live.layout import lay_out
from tests.benchmarks.common import heading, line, milliseconds, timed
from tests.benchmarks.window import Stalls, open_window, time_start
from tests.networks import random_network
from tests.ui.driver import spin

FOLDER = Path(tempfile.mkdtemp())


def cut_file(vertices, links):
    rng = np.random.default_rng(vertices)
    first = rng.integers(0, vertices, links)
    second = (first + rng.integers(1, vertices, links)) % vertices
    path = FOLDER / f"random-{vertices}.txt"
    rows = np.column_stack([first + 1, second + 1, rng.normal(size=links)])
    np.savetxt(path, rows, "%d %d %.6f", header=f"{vertices} {links}", comments="")
    return path


def saved(name, problem):
    bm.save(problem, FOLDER / f"{name}.bm.json")
    return FOLDER / f"{name}.bm.json"


def rescaled(problem):
    network = problem.network
    return problem.plain(bm.Network(network.weights * 2, network.thresholds))


class Table:
    def __init__(self):
        self.ui = open_window()
        self.document = self.ui.session.part(Document)
        heading("Every feature", "Feature", "Input", "Python", "Command line", "Window")

    def row(self, feature, what, python=None, command=None, window=None):
        cells = [milliseconds(timed(python, 2)[0]) if python else "", self.command(command) if command else ""]
        line(feature, what, *cells, self._window(window) if window else "")

    def open(self, source):
        self.document.mark_unsaved(None)
        self.document.replace_with(source)
        self.ui.click("unsaved_discard")

    def export(self, name, path):
        self.ui.action(f"export_{name}").trigger()
        dialog = self.ui.window.findChildren(QFileDialog)[-1]
        dialog.fileSelected.emit(str(path))
        dialog.close()

    def command(self, arguments):
        command = [sys.executable, "-m", "bm_gui", *map(str, arguments)]
        return milliseconds(timed(lambda: subprocess.run(command, check=True, capture_output=True))[0])

    def _window(self, action):
        spin(200)
        stalls = Stalls()
        seconds, _ = timed(lambda: (action(), self.ui.settle()))
        spin(100)
        return f"{milliseconds(seconds)} ({milliseconds(stalls.longest())})"


def main():
    table = Table()
    ui, document, out = table.ui, table.document, FOLDER / "out.bm.json"
    qubo, trace = FOLDER / "out.qubo", FOLDER / "trace.csv"
    importing = timed(lambda: subprocess.run([sys.executable, "-c", "from bm_gui import anneal"], check=True))[0]
    shown, _, stall = time_start()
    window = f"{milliseconds(shown)} ({milliseconds(stall)})"
    line("Start", "import, `--help`, first paint", milliseconds(importing), table.command(["--help"]), window)
    for what, source in (("14 neurons", "traps"), ("500,000 links", cut_file(50_000, 500_000))):
        problem = bm.load(source)
        sim = bm.Simulation(problem, seed=1)
        far = min(sim.course.end, 10**7)
        opening = ["anneal", source, "--max-steps", 0]
        table.row("Open", what, lambda s=source: bm.load(s), opening, lambda s=source: table.open(s))
        table.row("Step", what, lambda sim=sim: sim.advance(1), window=lambda: ui.trigger("step"))
        sim.seek(far)
        ui.seek(far)
        back = lambda sim=sim: sim.seek(sim.step * 2 // 3)  # noqa: E731
        table.row("Seek back", what, back, window=lambda: ui.seek(ui.frame.step * 2 // 3))
        table.row("Save", what, lambda sim=sim: bm.save(sim, out), window=lambda: document.save_to(out))
        reopening = ["anneal", out, "--max-steps", 0]
        table.row("Reopen", what, lambda: bm.Simulation(out), reopening, lambda: table.open(out))
        runs = 1000 if source == "traps" else 64
        many = lambda p=problem, n=runs: bm.anneal(p, n, sweeps=50)  # noqa: E731
        ui.panel("compare")
        ui.choose("compare_subject", "current")
        ui["compare_runs"].setText(str(runs))
        ui.session.change(max_steps=50 * problem.network.size)
        ui.settle()
        command = ["anneal", source, "--runs", runs, "--sweeps", 50]
        table.row("Compare", f"{what}, {runs:,} runs", many, command, ui["compare_start"].click)
        ui.panel("plot")
        weights = lambda p=problem: write_qubo(qubo, p.network)  # noqa: E731
        table.row("Export weights", what, weights, window=lambda: table.export("qubo", qubo))
        ui.trigger("reset")
        traced = bm.Simulation(problem, seed=1)
        traced.seek(steps := min(far, 100_000))
        ui.session.change(max_steps=steps)
        ui.seek(steps)
        write = lambda run=traced: write_trace(trace, run.network, run.recording(), no_progress)  # noqa: E731
        command = ["anneal", source, "--max-steps", steps, "--trace", trace]
        table.row("Export the trace", f"{what}, {steps:,} steps", write, command, lambda: table.export("trace", trace))
        figure = lambda: save_figure(ui.window, "network", QSize(1920, 1080), FOLDER / "out.png")  # noqa: E731
        table.row("Export a figure", what, window=figure)
        edit = lambda: document.change(Message("Edit"), rescaled)  # noqa: E731
        table.row("Edit", what, lambda p=problem: rescaled(p), window=edit)
        table.row("Undo", what, window=document.undo)
    weights = FOLDER / "weights.csv"
    np.savetxt(weights, np.triu(np.random.default_rng(0).normal(size=(1000, 1000)), 1), "%.6g", ",")
    command = ["anneal", weights, "--max-steps", 0]
    table.row("Open", "1000×1000 table", lambda: bm.load(weights), command, lambda: table.open(weights))
    for vertices in (60, 1900):
        path = cut_file(vertices, 3 * vertices)
        network = bm.load(path).network
        table.row("Lay out", f"{vertices:,} neurons", lambda n=network: lay_out(n), window=lambda p=path: table.open(p))
    ui.panel("exact")
    for size in (12, 24):
        path = saved("exact", random_network(size))
        command = ["exact", path, "--temperature", 1]
        table.row("Exact", f"{size} neurons", lambda p=path: bm.exact(p, 1), command, lambda p=path: table.open(p))
    patterns = (np.random.default_rng(0).random((1000, 400)) < 0.3).astype(np.uint8)
    large = replace(bm.load(bm.Network.untrained(visible=400, hidden=100, restricted=True)), patterns=patterns)
    for what, source in (("XOR", "xor"), ("400 × 100, 1,000 patterns", saved("large", large))):
        table.open(source)
        ui.panel("learn")
        python, command = lambda s=source: bm.train(s, epochs=1, seed=0), ["train", source, "--epochs", 1]
        table.row("Train an epoch", what, python, command, ui["one_epoch"].click)
    table.open("traps")
    ui.panel("plot")
    for what, action in (("to Chinese", "language_zh_CN"), ("to dark", "theme_dark"), ("to presenting", "present")):
        table.row("Switch", what, window=ui.action(action).trigger)
    ui.dispose()


if __name__ == "__main__":
    main()
