"""One run, or up to 64 side by side: the arrays that the kernel works on, and short calls into it."""

import math
import time
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bm_gui.core import kernel
from bm_gui.core.cooling import CONSTANT
from bm_gui.core.course import Course
from bm_gui.core.fixed_point import aligned, fixed_point, padded
from bm_gui.core.kernel import CHANGED, RUNNING, Journal, Lanes, Plan
from bm_gui.core.network import Floats, State
from bm_gui.core.noise import FIXED_THRESHOLD, Streams
from bm_gui.core.recording import Snapshot
from bm_gui.core.settings import RULES

LANES = 64
SLICE_SECONDS = 0.008
NO_NEURONS = np.empty(0, np.uint32)


class Flips(NamedTuple):
    """What a single run did in one slice, from step `first` to step `last`. The next slice overwrites it."""

    first: int
    last: int
    energy_before: int
    offsets: NDArray[np.uint32]
    """The step of each flip, less `first`."""
    neurons: NDArray[np.uint32]
    energies: NDArray[Any]
    """After each flip, in the kernel's units."""


class Engine:
    """Runs `first_run` to `first_run + runs − 1` of a course.

    `starts`, one row a run, replaces the start states. It holds the values of clamped neurons too, which may so differ
    between runs. A `watched` engine has a journal long enough for whole slices.
    """

    def __init__(
        self, course: Course, first_run: int = 0, runs: int = 1, starts: State | None = None, watched: bool = False
    ) -> None:
        network, settings = course.network, course.settings
        self.network, self.runs, self.step = network, runs, 0
        self.fixed = fixed_point(network)
        self.streams = Streams.of(settings.seed or 0)
        width, mask = (1, np.uint8) if runs == 1 else (LANES, np.uint64)
        energy = self.fixed.energy_type
        self.lanes = Lanes(
            keys=self.streams.run_keys(first_run, width),
            states=aligned(network.size, mask),
            inputs=aligned(padded(network.size) * width, self.fixed.couplings.weights.dtype),
            energies=np.zeros(width, energy),
            best_states=np.zeros(network.size, mask),
            best_energies=np.zeros(width, energy),
            best_steps=np.zeros(width, np.int64),
            flags=np.array([2**runs - 1, 0], np.uint64),
            quiet=np.zeros(width, np.int64),
            frozen_steps=np.zeros(width, np.int64),
        )
        # A full journal ends a call, so its length bounds the time of a slice when the run suddenly heats up.
        flips = 2**24 // (32 + network.weights.nnz // network.size) if watched else max(2**14, network.size // 8)
        length = flips + kernel.BLOCK
        self._journal = Journal(*(np.empty(length, kind) for kind in (np.uint32, np.uint32, energy, mask, mask)))
        self._stride = 2**16
        self.follow(course)
        self._start(starts)

    @property
    def running(self) -> bool:
        """Whether any run has not frozen."""
        return bool(self.lanes.flags[RUNNING])

    def follow(self, course: Course) -> None:
        self.course = course
        settings, schedule = course.settings.given(), course.schedule
        rule, threshold = RULES.index(settings["rule"]), settings["probability_threshold"]
        self._plan = Plan(
            rule=rule,
            fixed_noise=math.log(threshold / (1 - threshold)) if rule == FIXED_THRESHOLD else 0.0,
            in_order=settings["order"] == "sweep",
            turn=course.turn,
            cooling=schedule.kind,
            t0=schedule.t0,
            rate=schedule.rate,
            stay=schedule.stay,
            origin=schedule.origin,
            skipped=schedule.skipped,
            frozen_after=settings.get("frozen_after", 0),
            unit=self.fixed.unit,
            draw_stream=self.streams.draws,
            order_stream=self.streams.order,
            free=course.free,
        )

    def hold(self, temperature: float) -> None:
        """Go on at a constant temperature."""
        self.follow(replace(self.course, schedule=self.course.schedule.replace(kind=CONSTANT, t0=float(temperature))))

    def slice_towards(self, end: int) -> Flips:
        """Run for some milliseconds, and not past step `end`. Where slices end has no effect on the runs."""
        started = time.perf_counter()
        flips = self.repeat_slice(min(end, self.step + self._stride))
        if self.step < end:
            fitting = (flips.last - flips.first) * SLICE_SECONDS / (time.perf_counter() - started)
            self._stride = int(min(max(fitting, 2**10), 4 * self._stride, 2**30))
        return flips

    def repeat_slice(self, end: int) -> Flips:
        """Run to step `end` if the journal holds that much, as it does for the start of a slice that was undone."""
        first, energy, journal = self.step, int(self.lanes.energies[0]), self._journal
        self.step, entries = kernel.advance(self.fixed.couplings, self._plan, self.lanes, journal, first, end)
        return Flips(
            first, self.step, energy, journal.steps[:entries], journal.neurons[:entries], journal.energies[:entries]
        )

    def run_to(self, end: int) -> None:
        while self.step < end and self.running:
            self.slice_towards(end)

    def states(self) -> State:
        """One row a run."""
        return self._rows(self.lanes.states)

    def best_states(self) -> State:
        return self._rows(self.lanes.best_states)

    def energies(self) -> Floats:
        """Each run's energy, as `Network.energy` gives it."""
        return self._in_doubles(self.lanes.energies, self.lanes.states)

    def best_energies(self) -> Floats:
        return self._in_doubles(self.lanes.best_energies, self.lanes.best_states)

    def energy(self, best: bool = False) -> float:
        """A single run's energy for display. In a large network it comes from the kernel's rounded coefficients."""
        if self.network.weights.nnz < 50_000:
            return float((self.best_energies() if best else self.energies())[0])
        return float(self.fixed.energy((self.lanes.best_energies if best else self.lanes.energies)[0]))

    def running_energies(self) -> Floats:
        """Each run's energy at no cost, from the kernel's rounded coefficients."""
        return self.fixed.energy(self.lanes.energies[: self.runs])

    def set_neuron(self, neuron: int, value: int) -> None:
        """Change a single run's state from outside. The new state counts as visited."""
        lanes, couplings = self.lanes, self.fixed.couplings
        if sign := value - int(lanes.states[neuron]):
            links = slice(*couplings.starts[neuron : neuron + 2])
            lanes.states[neuron] = value
            lanes.energies[0] -= sign * lanes.inputs[neuron]
            lanes.inputs[couplings.neighbours[links]] += sign * couplings.weights[links]
            if lanes.energies[0] < lanes.best_energies[0]:
                self._take_as_best()

    def thaw(self) -> None:
        """Let a single run count its quiet temperatures afresh."""
        self.lanes.flags[RUNNING], self.lanes.quiet[0] = 1, 0

    def snapshot(self) -> Snapshot:
        lanes = self.lanes
        return Snapshot(
            self.step,
            np.packbits(lanes.states).tobytes(),
            np.packbits(lanes.best_states).tobytes(),
            int(lanes.best_steps[0]),
            bool(lanes.flags[CHANGED]),
            int(lanes.quiet[0]),
            not self.running,
        )

    def restore(self, snapshot: Snapshot) -> None:
        lanes = self.lanes
        self._load(snapshot.best_state)
        self._take_as_best()
        self._load(snapshot.state)
        self.step, lanes.quiet[0], lanes.best_steps[0] = snapshot.step, snapshot.quiet, snapshot.best_step
        lanes.flags[RUNNING], lanes.flags[CHANGED] = not snapshot.frozen, snapshot.changed

    def _load(self, state: bytes) -> None:
        self.lanes.states[:] = np.unpackbits(np.frombuffer(state, np.uint8), count=self.network.size)
        kernel.refresh(self.fixed.couplings, self.lanes, self.streams.start, NO_NEURONS)

    def _start(self, starts: State | None) -> None:
        states, start, clamp = self.lanes.states, self.course.settings.start, self.course.clamp
        if starts is not None:
            packed = np.packbits(starts.T, axis=1, bitorder="little")
            states.view(np.uint8).reshape(len(states), -1)[:, : packed.shape[1]] = packed
        else:
            values = np.frombuffer(start or bytes(len(states)), np.uint8).copy()
            values[list(clamp)] = list(clamp.values())
            states[:] = values * states.dtype.type(2**self.runs - 1)
        randomised = self.course.free if starts is None and start is None else NO_NEURONS
        kernel.refresh(self.fixed.couplings, self.lanes, self.streams.start, randomised)
        self._take_as_best()

    def _take_as_best(self) -> None:
        lanes = self.lanes
        lanes.best_states[:], lanes.best_energies[:], lanes.best_steps[:] = lanes.states, lanes.energies, self.step

    def _rows(self, masks: NDArray[Any]) -> State:
        if self.runs == 1:
            return masks[np.newaxis].copy()
        return np.unpackbits(masks.view(np.uint8).reshape(-1, 8), axis=1, count=self.runs, bitorder="little").T

    def _in_doubles(self, energies: NDArray[Any], masks: NDArray[Any]) -> Floats:
        if self.fixed.lossless:
            return self.fixed.energy(energies[: self.runs])
        return self.network.energies(self._rows(masks))
