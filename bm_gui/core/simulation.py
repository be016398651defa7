"""One run that can be stepped, rewound and interfered with.

A run is a pure function of its network, settings, run number and interventions. So going back is restoring a
checkpoint and replaying.
"""

import time
from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from bm_gui.core.breakpoints import Breakpoints
from bm_gui.core.course import Course
from bm_gui.core.engine import Engine, Flips
from bm_gui.core.enumeration import MAX_FREE, Landscape
from bm_gui.core.history import History
from bm_gui.core.messages import InputError
from bm_gui.core.network import Network, State, state_text
from bm_gui.core.options import count
from bm_gui.core.recent import REMEMBERED, Recent
from bm_gui.core.recording import Change, Checkpoint, Clamp, Flip, Intervention, Recording
from bm_gui.core.settings import Settings
from bm_gui.core.tally import Tally
from bm_gui.core.trace import Trace
from bm_gui.core.update import Update

CHECKPOINT_SECONDS = 0.004  # of replay
STEPS, RUN = count("a number of steps", least=0), count("a run's number", least=0, most=2**32 - 1)


def finish(work: Iterator[None]) -> None:
    """Do all of a piece of work that yields between its slices."""
    deque(work, maxlen=0)


class Run:
    """The methods that end in -ing do the same as the plain ones, but yield every few milliseconds."""

    def __init__(self, network: Network, settings: Settings, run: int = 0) -> None:
        self.network, self.run = network, RUN.checked("run", run)
        self.courses = [Course.start(network, settings)]
        """The course after each number of interventions."""
        self.interventions: list[Intervention] = []
        self.horizon = 0
        """The furthest step reached, on this branch."""
        self.hit: str | None = None
        """The breakpoint that ended the last advance."""
        self.tally: Tally | None = None
        self._applied, self._best_step_reached, self._replay_seconds = 0, 0, 0.0
        self._engine = Engine(self.courses[0], self.run, watched=True)
        self.trace, self.recent = Trace(self._engine.fixed), Recent(self._engine)
        self._follow_course()
        self._history = History(self._checkpoint())
        self.trace.add_point(0, self._engine.running_energies()[0])

    @property
    def course(self) -> Course:
        return self.courses[self._applied]

    @property
    def settings(self) -> Settings:
        """Complete, and as the interventions so far have left them."""
        return self.course.settings

    @property
    def seed(self) -> int:
        return self.settings.seed or 0

    @property
    def step(self) -> int:
        return self._engine.step

    @property
    def state(self) -> State:
        return self._engine.states()[0]

    @property
    def energy(self) -> float:
        return float(self._engine.energies()[0])

    @property
    def temperature(self) -> float:
        return self.course.temperature(self.step)

    @property
    def best_state(self) -> State:
        return self._engine.best_states()[0]

    @property
    def best_energy(self) -> float:
        return float(self._engine.best_energies()[0])

    @property
    def best_step(self) -> int:
        return int(self._engine.lanes.best_steps[0])

    @property
    def best_step_so_far(self) -> int:
        """The step of the best state up to the horizon, also after going back to before it."""
        return max(self._best_step_reached, self.best_step)

    @property
    def last_update(self) -> Update | None:
        return next(iter(self.recent.updates(1)), None)

    @property
    def stop_reason(self) -> str | None:
        """Why the run has ended, or None while it can go on."""
        if self.step >= self.course.end:
            return self.course.end_reason
        return None if self._engine.running else "frozen"

    def quick_energies(self) -> tuple[float, float]:
        """`energy` and `best_energy`, without summing over the links of a large network."""
        return self._engine.energy(), self._engine.energy(best=True)

    def advance(self, steps: int = 1, breakpoints: Breakpoints | None = None) -> None:
        """Take so many steps, or fewer if the run ends or a breakpoint fires."""
        if breakpoints is not None and breakpoints.neuron is not None:
            breakpoints = replace(breakpoints, neuron=self.network.index(breakpoints.neuron))
        finish(self.advancing(self.step + STEPS.checked("steps", steps), breakpoints))

    def advancing(self, target: int, breakpoints: Breakpoints | None = None) -> Iterator[None]:
        self.hit = None
        while self.step < target and not self.stop_reason and not self.hit:
            self._slice(target, breakpoints)
            yield

    def seek(self, step: int) -> None:
        """Go to a step, earlier or later, or to the end of the run if that comes first."""
        finish(self.seeking(STEPS.checked("step", step)))

    def seeking(self, step: int) -> Iterator[None]:
        # The last steps are always replayed, so that they can be explained.
        checkpoint = self._history.at_or_before(step - REMEMBERED)
        if not checkpoint.snapshot.step <= self.step <= step:
            self._restore(checkpoint)
        yield from self.advancing(step)

    def seeking_last_flip(self, neuron: int | str) -> Iterator[None]:
        """Go back to the last step before this one that flipped the neuron, or stay if there is none."""
        neuron = self.network.index(neuron)
        here = self.step
        found, end = 0, here - 1
        while end > 0 and not found:
            self._restore(self._history.at_or_before(end - 1))
            searched_from = self.step
            while self.step < end and not self.stop_reason:
                flips = self._slice(end)
                found = max(found, int((flips.offsets[flips.neurons == neuron][-1:] + np.int64(flips.first)).sum()))
                yield
            end = searched_from
        yield from self.seeking(found or here)
        self.hit = "neuron" if found else None

    def flip(self, neuron: int | str) -> None:
        self.intervene(Flip(self.step, self.network.index(neuron)))

    def clamp(self, neuron: int | str, value: int | None) -> None:
        """Hold a neuron at 0 or 1, or release it with None."""
        if value not in (0, 1, None):
            raise InputError("A neuron's state must be 0 or 1.")
        self.intervene(Clamp(self.step, self.network.index(neuron), None if value is None else int(value)))

    def set(self, **settings: Any) -> None:
        """Change settings from this step on. A new `t0` reheats, and a new `rate` goes on from the current T."""
        if "clamp" in settings:
            raise InputError("Use clamp(neuron, value) to change a clamp during a run.")
        checked = self.course.changed(self.step, settings).settings
        self.intervene(Change(self.step, {name: getattr(checked, name) for name in settings}))

    def intervene(self, intervention: Intervention) -> None:
        """Record an intervention at this step. In the past it branches the run, and the old future is dropped."""
        course, step = self._course_after(intervention, self.course), self.step
        if step < self.horizon:
            del self.interventions[self._applied :], self.courses[self._applied + 1 :]
            self._history.cut(step)
            self.horizon, self._best_step_reached = step, 0
            if (unrecorded := self.trace.cut(step)) is not None:
                self._restore(self._history.at_or_before(min(unrecorded - 1, step - REMEMBERED)))
                finish(self.advancing(step))
        self.hit = None
        self.interventions.append(intervention)
        self.courses.append(course)
        started = time.perf_counter()
        self._apply_due()
        self._count_replay_time(started)

    def recording(self) -> Recording:
        return Recording(
            settings=self.courses[0].settings,
            run=self.run,
            interventions=list(self.interventions),
            step=self.step,
            state=state_text(self.state),
            horizon=self.horizon,
            checkpoints=self._history.worth_saving(self.step - REMEMBERED),
            trace=self.trace.saved(self.horizon),
        )

    def resuming(self, recording: Recording) -> Iterator[None]:
        """Take up a recording. This run must be new, and made with its settings and run number."""
        damaged = InputError("The saved run is damaged: replaying it does not give its saved state.")
        for intervention in recording.interventions:
            if intervention.step < (self.interventions[-1].step if self.interventions else 0):
                raise damaged
            self.courses.append(self._course_after(intervention, self.courses[-1]))
            self.interventions.append(intervention)
        start = self._history.checkpoints[0]
        # Without its trace a run is replayed from the start, which draws the trace again.
        if recording.trace is not None:
            self.trace.restore(recording.trace, recording.horizon)
            if not 0 <= recording.step <= recording.horizon:
                raise damaged
            steps = [intervention.step for intervention in self.interventions]
            self.horizon = recording.horizon
            for checkpoint in recording.checkpoints:
                snapshot = checkpoint.snapshot
                past, due = bisect_left(steps, snapshot.step), bisect_right(steps, snapshot.step)
                fits = len(snapshot.state) == len(snapshot.best_state) == len(start.snapshot.state)
                in_range = 0 <= snapshot.best_step <= snapshot.step <= self.horizon and 0 <= snapshot.quiet < 2**62
                if not (fits and in_range and past <= checkpoint.applied <= due):
                    raise damaged
                self._history.add(checkpoint)
                self._best_step_reached = max(self._best_step_reached, snapshot.best_step)
        self._apply_due()
        yield from self.seeking(recording.step)
        if self.step != recording.step or recording.state not in ("", state_text(self.state)):
            raise damaged

    def _slice(self, target: int, breakpoints: Breakpoints | None = None) -> Flips:
        engine, course, started = self._engine, self.course, time.perf_counter()
        end = int(min(target, course.end))
        if self._applied < len(self.interventions):
            end = min(end, self.interventions[self._applied].step)
        if breakpoints is None or breakpoints == Breakpoints():
            flips = engine.slice_towards(end)
        else:
            before, best = engine.snapshot(), int(engine.lanes.best_energies[0])
            flips = engine.slice_towards(end)
            if hit := breakpoints.first_hit(flips, best, course, engine.fixed):
                end, self.hit = hit
                if end < flips.last:
                    engine.restore(before)
                    flips = engine.repeat_slice(end)
        self.trace.add(flips)
        self.recent.add(flips)
        if self.tally:
            self.tally.add(flips, engine.lanes.states, course.steady_since(self.step))
        self.horizon, self._best_step_reached = max(self.horizon, self.step), self.best_step_so_far
        self._apply_due()
        self._count_replay_time(started)
        return flips

    def _count_replay_time(self, started: float) -> None:
        self._replay_seconds += time.perf_counter() - started
        if self._replay_seconds > CHECKPOINT_SECONDS:
            self._history.add(self._checkpoint())
            self._replay_seconds = 0

    def _course_after(self, intervention: Intervention, course: Course) -> Course:
        if isinstance(intervention, Change):
            return course.changed(intervention.step, intervention.settings)
        neuron = self.network.index(intervention.neuron)
        if isinstance(intervention, Flip):
            if neuron in course.clamp:
                raise InputError("{neuron} is clamped. Release it to flip it.", neuron=self.network.name(neuron))
            return course
        clamp = {
            index: value for index, value in (course.clamp | {neuron: intervention.value}).items() if value is not None
        }
        return course.changed(intervention.step, {"clamp": clamp})

    def _apply_due(self) -> None:
        engine = self._engine
        while self._applied < len(self.interventions) and self.interventions[self._applied].step == self.step:
            intervention = self.interventions[self._applied]
            self.recent.before_intervention()
            if isinstance(intervention, Flip):
                engine.set_neuron(intervention.neuron, 1 - int(engine.lanes.states[intervention.neuron]))
            elif isinstance(intervention, Clamp) and intervention.value is not None:
                engine.set_neuron(intervention.neuron, intervention.value)
            engine.thaw()
            self._applied += 1
            self._follow_course()
            self.trace.add_point(self.step, engine.running_energies()[0])

    def _follow_course(self) -> None:
        course = self.course
        self._engine.follow(course)
        if len(course.free) > MAX_FREE:
            self.tally = None
        elif self.tally is None or self.tally.landscape.clamp != course.clamp:
            self.tally = Tally(Landscape(self.network, course.clamp))
        elif course.steady_since(self.step) == self.step:
            self.tally.counts[:] = 0

    def _checkpoint(self) -> Checkpoint:
        return Checkpoint(self._engine.snapshot(), self._applied, self.tally.saved() if self.tally else b"")

    def _restore(self, checkpoint: Checkpoint) -> None:
        self._best_step_reached = self.best_step_so_far
        self._engine.restore(checkpoint.snapshot)
        self._applied, self._replay_seconds = checkpoint.applied, 0
        self._follow_course()
        if self.tally:
            self.tally.restore(checkpoint.tally)
        self.recent.forget()
        if self.step == 0:
            self.trace.add_point(0, self._engine.running_energies()[0])
        self._apply_due()
