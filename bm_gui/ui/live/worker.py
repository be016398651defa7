"""The owner of the live run, in a thread of its own."""

from __future__ import annotations

import math
import time
from collections import deque
from collections.abc import Callable, Iterator
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal, Slot

from bm_gui.core.breakpoints import Breakpoints
from bm_gui.core.messages import InputError
from bm_gui.core.options import MAX_STEPS, rounded
from bm_gui.core.settings import Settings
from bm_gui.core.suggest import suggest_temperatures
from bm_gui.problems.problem import Problem
from bm_gui.ui.live.frame import Frame

if TYPE_CHECKING:
    from bm_gui.core.simulation import Run
    from bm_gui.core.trace import Envelope

MOST_EARLIER = 6
READABLE_SPEED = 200  # steps a second
PATIENCE = 0.08  # seconds that a journey may take before its intermediate steps show, and commands cut in
QUICK_TO_READ = 200_000  # links, up to which a state is put in the problem's terms for every frame

Command = tuple[Callable[..., object], tuple[Any, ...]]


class Worker(QObject):
    """Takes commands, which are its own methods, between slices of a few milliseconds. At rest it sleeps."""

    published = Signal(object)
    """A Frame. No other follows until `want_frame`, so frames are dropped and never queued."""
    failed = Signal(object)
    replied = Signal(object)

    problem: Problem
    run: Run

    def __init__(self) -> None:
        super().__init__()
        self._inbox: SimpleQueue[Command | None] = SimpleQueue()
        self._commands: deque[Command] = deque()
        self._done = 0
        self._wanted, self._stale, self._serving, self._ready, self._running = True, False, True, False, False
        self._speed, self._owed, self._clock = 1.0, 0.0, 0.0
        self._journey: Iterator[None] | None = None
        self._journey_started, self._goal = 0.0, 0
        self._breakpoints = Breakpoints()
        self._earlier: deque[Envelope] = deque(maxlen=MOST_EARLIER)

    # These three are called from the GUI thread.

    def send(self, method: Callable[..., object], *arguments: Any) -> None:
        self._inbox.put((method, arguments))

    def want_frame(self) -> None:
        self._wanted = True
        self._inbox.put(None)

    def stop(self) -> None:
        self._serving = False
        self._inbox.put(None)

    @Slot()
    def serve(self) -> None:
        while self._serving:
            self._collect()
            try:
                if self._commands and (not self._hurried() or self._superseded()):
                    self._carry_out()
                elif self._journey is not None:
                    self._travel()
                elif self._running:
                    self._keep_pace()
                if self._wanted and self._stale and self._ready and not self._hurried():
                    self._wanted = self._stale = False
                    self.published.emit(self._frame())
            except Exception as error:
                # A refused command leaves the run going. Any other failure ends what was under way.
                self._journey, self._running = None, self._running and isinstance(error, InputError)
                self.failed.emit(error)
                self._inbox.put(None)

    # Commands

    def open(self, problem: Problem, settings: Settings, number: int) -> None:
        # numba takes a second to import, which is better spent here than before the window shows.
        from bm_gui.core.simulation import Run

        self.pause()
        run = Run(problem.network, settings, number)
        if self._ready and problem.network is self.problem.network:
            self._keep_as_earlier()
        else:
            self._earlier.clear()
        self.problem, self.run, self._ready = problem, run, True

    def resume(self, problem: Problem) -> None:
        """Open a document at the step where it was saved."""
        assert problem.recording is not None
        self.open(problem, problem.recording.settings, problem.recording.run)
        self._set_out(self.run.resuming(problem.recording), problem.recording.step)

    def reset(self, changes: dict[str, Any]) -> None:
        running = self._running and "seed" in changes
        if "seed" in changes:  # a state that an edit carried over belongs to that one run
            changes = changes | {"start": self.problem.settings.start}
        self.open(self.problem, self.run.settings.replace(**changes), self.run.run)
        self._running = running

    def relabel(self, problem: Problem) -> None:
        """The same network with another layout, title, notes or patterns."""
        self.problem = problem

    def play(self) -> None:
        if self.run.stop_reason:
            self.reset({})
        self._journey, self._running, self._owed, self._clock = None, True, 1.0, time.monotonic()

    def pause(self) -> None:
        self._journey, self._running = None, False

    def set_speed(self, speed: float) -> None:
        self._speed, self._owed, self._clock = speed, 0.0, time.monotonic()

    def set_breakpoints(self, breakpoints: Breakpoints) -> None:
        self._breakpoints = breakpoints

    def seek(self, step: int) -> None:
        step = min(max(step, 0), MAX_STEPS)
        self._set_out(self.run.seeking(step), step)

    def move(self, steps: int) -> None:
        self.seek((self.run.step if self._journey is None else self._goal) + steps)

    def next_temperature(self) -> None:
        schedule = self.run.course.schedule
        goal = schedule.stay_start(self.run.step) + schedule.stay
        self._set_out(self.run.advancing(goal, self._breakpoints), goal)

    def previous_temperature(self) -> None:
        step = max(self.run.step - 1, 0)
        course = next(course for course in reversed(self.run.courses) if course.since <= step)
        self.seek(course.schedule.stay_start(step))

    def go_to_best(self) -> None:
        self.seek(self.run.best_step_so_far)

    def back_to_flip(self, neuron: int) -> None:
        self._set_out(self.run.seeking_last_flip(neuron), self.run.step)

    def flip(self, neuron: int) -> None:
        self._intervene(lambda: self.run.flip(neuron))

    def clamp(self, neuron: int, value: int | None) -> None:
        self._intervene(lambda: self.run.clamp(neuron, value))

    def change(self, changes: dict[str, Any]) -> None:
        run = self.run
        if run.step == 0 and not run.interventions and not self._running:
            self.open(self.problem, run.course.changed(0, changes).settings, run.run)
        else:
            self._intervene(lambda: run.set(**changes))

    def suggest_temperatures(self) -> None:
        hot, cold = suggest_temperatures(self.problem.network)
        self.change({"t0": rounded(hot, 3), "t_final": rounded(cold, 3)})

    def clear_earlier(self) -> None:
        self._earlier.clear()

    def ask(self, question: Callable[[Run], object], reply: Callable[[Any], object]) -> None:
        self.replied.emit((reply, question(self.run)))

    def _collect(self) -> None:
        if self._commands or self._journey is not None:
            wait: float | None = 0
        elif self._running:
            # Fast runs take their steps in batches, a few for each frame.
            wait = 0 if self._owed >= 1 else max((1 - self._owed) / self._speed, 0.004)
        else:
            wait = None
        try:
            command = self._inbox.get(wait != 0, wait)
            while True:
                if command is not None:
                    self._commands.append(command)
                command = self._inbox.get_nowait()
        except Empty:
            pass

    def _hurried(self) -> bool:
        return self._journey is not None and time.monotonic() < self._journey_started + PATIENCE

    def _superseded(self) -> bool:
        """Whether the next command makes it pointless to finish the journey, as when the timeline is dragged."""
        return self._commands[0][0] in (Worker.seek, Worker.move)

    def _carry_out(self) -> None:
        method, arguments = self._commands.popleft()
        self._done += 1
        self._stale = True
        method(self, *arguments)

    def _set_out(self, journey: Iterator[None], goal: int) -> None:
        self._running = False
        self._journey, self._goal, self._journey_started = journey, goal, time.monotonic()

    def _travel(self) -> None:
        assert self._journey is not None
        self._stale = True
        if next(self._journey, "arrived") == "arrived":
            self._journey = None

    def _keep_pace(self) -> None:
        run, now = self.run, time.monotonic()
        if self._speed == math.inf:
            self._owed = MAX_STEPS
        else:
            # A speed that the machine cannot reach builds up no debt.
            self._owed = min(self._owed + (now - self._clock) * self._speed, 1 + 0.1 * self._speed)
        self._clock, before = now, run.step
        if self._owed >= 1:
            next(run.advancing(before + int(self._owed), self._breakpoints), None)
            self._owed -= run.step - before
            self._running, self._stale = not (run.stop_reason or run.hit), True

    def _intervene(self, action: Callable[[], None]) -> None:
        self._journey = None
        future = self.run.trace.envelope(self.run.horizon) if self.run.step < self.run.horizon else None
        action()
        if future is not None:
            self._earlier.append(future)

    def _keep_as_earlier(self) -> None:
        if self.run.horizon:
            self._earlier.append(self.run.trace.envelope(self.run.horizon))

    def _frame(self) -> Frame:
        run, problem, state = self.run, self.problem, self.run.state
        state.flags.writeable = False
        energy, best_energy = run.quick_energies()
        best_state = run.best_state if run.stop_reason else None
        busy = self._running or self._journey is not None
        readable = not busy or (self._running and self._speed <= READABLE_SPEED)
        explained = not busy or problem.network.link_count <= QUICK_TO_READ
        return Frame(
            problem=problem,
            run=run.run,
            step=run.step,
            state=state,
            energy=energy,
            temperature=run.temperature,
            best_energy=best_energy,
            best_step=run.best_step,
            best_state=best_state,
            horizon=run.horizon,
            course=run.course,
            courses=tuple(run.courses),
            interventions=tuple(run.interventions),
            envelope=run.trace.envelope(run.horizon),
            earlier=tuple(self._earlier),
            updates=run.recent.updates(50 if readable else 1),
            accepted=run.recent.accepted(),
            tally=run.tally.counts.copy() if run.tally else None,
            answer=problem.answer(state if best_state is None else best_state) if explained else None,
            diagnosis=None if best_state is None else problem.diagnosis(best_state),
            stop_reason=run.stop_reason,
            hit=run.hit,
            running=self._running,
            seeking=self._journey is not None,
            commands=self._done,
        )
