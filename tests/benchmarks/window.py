"""The window flat out at 1920×1080: `python -m tests.benchmarks.window [frames|start|soak]`, on an X screen."""

import gc
import math
import os
import subprocess
import sys
import tempfile
import time

import psutil
from PySide6.QtCore import QEvent, QObject, QSettings, Qt, QTimer

import bm_gui as bm
from tests.benchmarks.common import gset_file, heading, line, milliseconds, run_sections
from tests.ui.driver import Driver, spin

START = """
import sys, time
import bm_gui as bm
window = bm.show()
window.repaint()
shown = time.time()
from tests.benchmarks.window import Driver, Stalls
stalls = Stalls()
Driver(window).trigger("step")
print(shown - float(sys.argv[1]), time.time() - float(sys.argv[1]), stalls.longest())
"""


class Paints(QObject):
    count = 0

    def eventFilter(self, watched, event):
        self.count += event.type() == QEvent.Type.Paint
        return False


class Stalls:
    """The longest time for which the event loop did not turn."""

    def __init__(self):
        self._last, self._longest = time.perf_counter(), 0.0
        self._timer = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._turn)
        self._timer.start()

    def _turn(self):
        now = time.perf_counter()
        self._last, self._longest = now, max(self._longest, now - self._last)

    def longest(self):
        self._timer.stop()
        self._turn()
        return self._longest


def open_window(source=None, **settings):
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, tempfile.mkdtemp())
    ui = Driver(bm.show(source, language="en", **settings))
    ui.window.setGeometry(0, 0, 1920, 1080)
    ui.settle()
    return ui


def cases():
    yield "opening example", bm.load("traps"), 1.0
    for name, temperature in (("G14", 0.5), ("G1", 1.5), ("G81", 0.5)):
        yield name, bm.load(gset_file(name)), temperature
    yield "512×512 lattice", bm.load("ising").rebuilt(size=512), 2.3


def frames():
    heading("Flat out", "Network", "Mode", "Frames a second", "Of headless speed", "Pause", "CPU when paused")
    for name, problem, temperature in cases():
        settings = {"cooling": "constant", "t0": temperature, "seed": 1}
        bm.anneal(problem, max_steps=1000, **settings)
        started = time.perf_counter()
        headless = bm.anneal(problem, max_steps=10**8, **settings).steps / (time.perf_counter() - started)
        ui = open_window(problem, speed=math.inf, **settings)
        for mode in ("window", "presenting"):
            if mode == "presenting":
                ui.trigger("present")
                ui.window.setGeometry(0, 0, 1920, 1080)
            paints = Paints()
            ui["network_view"].installEventFilter(paints)
            ui.trigger("run")
            spin(700)
            first, paints.count, started = ui.frame.step, 0, time.perf_counter()
            spin(3000)
            seconds, painted, steps = time.perf_counter() - started, paints.count, ui.frame.step - first
            started = time.perf_counter()
            ui.action("run").trigger()
            ui.until(lambda ui=ui: not ui.frame.running)
            pause = time.perf_counter() - started
            spin(500)
            started = time.process_time()
            spin(1000)
            idle = time.process_time() - started
            speed = f"{steps / seconds / headless:.0%}"
            line(name, mode, round(painted / seconds), speed, milliseconds(pause), f"{idle:.1%}")
        ui.dispose()


def time_start(**environment):
    """Seconds from a new process to its window and to its first step, and the longest stall between them."""
    with tempfile.TemporaryDirectory() as preferences:
        environment = os.environ | environment | {"XDG_CONFIG_HOME": preferences}
        output = subprocess.check_output([sys.executable, "-c", START, str(time.time())], env=environment)
    return tuple(map(float, output.split()))


def start():
    heading("Starting", "Start", "Window shown", "First step", "Longest stall")
    with tempfile.TemporaryDirectory() as cache:
        for name in ("first ever, compiling", "later"):
            shown, stepped, stall = time_start(NUMBA_CACHE_DIR=cache)
            line(name, f"{shown:.2f} s", f"{stepped:.1f} s", milliseconds(stall))


def soak(minutes=20):
    problem = bm.load(gset_file("G1"))
    ui = open_window(problem, speed=math.inf, cooling="constant", t0=1.5)
    ui.trigger("run")
    for minute in range(1, minutes + 1):
        stalls = Stalls()
        spin(60_000)
        stall, frame = stalls.longest(), ui.frame
        gc.collect()
        megabytes = psutil.Process().memory_info().rss / 2**20
        exact = frame.energy == problem.network.energy(frame.state)
        print(
            f"{minute} min: step {frame.step:,}, {megabytes:.0f} MB, energy exact: {exact}, stall {stall:.3f} s",
            flush=True,
        )
    ui.dispose()


if __name__ == "__main__":
    run_sections(__doc__, frames, start, *([soak] if "soak" in sys.argv else []))
