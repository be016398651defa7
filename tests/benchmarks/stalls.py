"""The longest that any action keeps the window from responding: `python -m tests.benchmarks.stalls`, on an X screen.

Each input is at or near a stated limit, and is opened in a fresh process. Arguments choose inputs by name.
"""

import math
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog

import bm_gui as bm
from bm_gui.ui.document.model import Document
from bm_gui.ui.editing import values
from bm_gui.ui.figures.dialog import save_figure
from bm_gui.ui.learn.model import Learning
from tests.benchmarks.common import heading, line, milliseconds
from tests.benchmarks.features import cut_file
from tests.benchmarks.window import Stalls, open_window
from tests.ui.driver import spin

TOO_LONG = 0.1
RANDOM = np.random.default_rng(0)


def dense():
    weights = np.triu(RANDOM.normal(size=(2000, 2000)), 1)
    return bm.load(bm.Network(weights + weights.T))


def memory():
    problem, images = bm.load("memory"), np.where(RANDOM.random((501, 48, 48)) < 0.5, "#", ".")
    cue, *patterns = (tuple(map("".join, image)) for image in images)
    return problem.rebuilt(cue=cue, patterns=tuple(patterns))


def digits():
    patterns = (RANDOM.random((10_000, 784)) < 0.2).astype(np.uint8)
    return replace(bm.load(bm.Network.untrained(visible=784, hidden=128, restricted=True)), patterns=patterns)


INPUTS = {
    "opening": ("the opening example", lambda: "traps"),
    "exact": ("24 neurons", lambda: "max-cut"),
    "table": ("500 neurons, all linked", lambda: bm.load("max-cut").rebuilt(size=500, density=1.0)),
    "dense": ("2,000 neurons, all linked", dense),
    "sparse": ("200,000 neurons, 1,000,000 links", lambda: cut_file(200_000, 1_000_000)),
    "ising": ("1024×1024 lattice", lambda: bm.load("ising").rebuilt(size=1024)),
    "queens": ("64 queens", lambda: bm.load("queens").rebuilt(size=64)),
    "colouring": ("1,000 vertices, 50 colours", lambda: bm.load("colouring").rebuilt(vertices=1000, colours=50)),
    "memory": ("500 patterns of 48×48", memory),
    "tour": ("215 cities", lambda: bm.load("salesman").rebuilt(cities=215)),
    "digits": ("784 × 128, 10,000 patterns", digits),
}


def actions(ui, source):
    """Each action's name, and a function that starts it."""
    document, learning, folder = ui.session.part(Document), ui.session.part(Learning), Path(tempfile.mkdtemp())

    def trigger(*names):
        return ((name, ui.action(name).trigger) for name in names)

    def panel(name):
        return f"show {name}", lambda: ui.window.workspace.show_panel(name)

    def briefly(start, stop):
        return lambda: (start(), spin(1200), stop())

    yield "open", lambda: document.replace_with(source)
    yield from trigger("step", "step_back")
    ui.session.set_speed(math.inf)
    run = briefly(lambda: ui.session.set_running(True), lambda: ui.session.set_running(False))
    yield "run", run
    for name in ("weights", "neurons", "network", "steps", "exact", "breakpoints", "notes", "lesson", "step"):
        yield panel(name)
    yield "run beside Exact", run
    yield from trigger("go_to_best", "reset", "new_seed")
    yield "point at the network", lambda: QTest.mouseMove(ui["network_view"])
    yield "clamp", lambda: ui.session.clamp(0, 1)
    yield "change T0", lambda: ui["t0"].setValue(1.1 * ui["t0"].value())
    yield "break on a neuron", ui["break_neuron"].click
    yield panel("compare")
    yield "compare", briefly(ui["compare_start"].click, ui["compare_cancel"].click)
    yield panel("learn")
    if ui.session.problem.patterns is not None:
        yield "one epoch", learning.one_epoch
        yield "train", briefly(learning.train, learning.pause)
        for view in ("patterns", "curve", "features", "dreams", "working"):
            yield f"show {view}", lambda view=view: learning.show(view)
        yield "show the change", lambda: learning.show("epoch", "change")
    yield panel("plot")
    for name, suffix in ((name, suffix) for name in ui.window.workspace.figures() for suffix in ("png", "svg")):
        path = folder / f"figure.{suffix}"
        yield f"{name} as {suffix}", lambda name=name, path=path: save_figure(ui.window, name, QSize(1920, 1080), path)
    yield "save", lambda: document.save_to(folder / "saved.bm.json")
    yield "reopen", lambda: document.replace_with(folder / "saved.bm.json")
    yield from trigger("examples")
    ui.window.findChild(QDialog, "gallery").reject()
    yield from trigger("language_zh_CN", "theme_dark", "present", "present", "edit_mode", "edit_mode")
    yield "set a threshold", lambda: values.set_threshold(document, 1, "0.5")
    yield from trigger("undo")


def measure(name):
    what, make = INPUTS[name]
    source, ui, longest = make(), open_window(), {}
    for action, start in actions(ui, source):
        spin(100)
        stalls = Stalls()
        start()
        ui.settle()
        spin(150)
        longest[action] = max(longest.get(action, 0), stalls.longest())
    ui.dispose()
    ranked = sorted(longest, key=longest.get, reverse=True)
    shown = ranked[: max(2, sum(seconds > TOO_LONG for seconds in longest.values()))]
    line(what, len(longest), "; ".join(f"{action} {milliseconds(longest[action])}" for action in shown))


if __name__ == "__main__":
    if len(sys.argv) == 2:
        measure(sys.argv[1])
    else:
        heading("Stalls", "Input", "Actions", "The two longest, and any over 100 ms")
        for name in sys.argv[1:] or INPUTS:
            subprocess.run([sys.executable, "-m", __spec__.name, name], check=True)
