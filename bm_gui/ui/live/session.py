"""What is open and where its run stands. It outlives the widgets, which only read it and send it commands."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, cast

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, QThread, QTimer, Signal, Slot
from PySide6.QtWidgets import QWidget

from bm_gui.core.cooling import ENDLESS
from bm_gui.core.course import Course
from bm_gui.core.messages import InputError, Message, Progress
from bm_gui.core.network import Floats
from bm_gui.core.options import rounded
from bm_gui.core.settings import Settings
from bm_gui.core.update import Update
from bm_gui.problems.problem import Problem
from bm_gui.problems.recipe import WATCHING_SECONDS
from bm_gui.ui.live.frame import Frame
from bm_gui.ui.live.layout import needs_layout, positions_for
from bm_gui.ui.live.worker import Worker
from bm_gui.ui.toolkit.tasks import Task

if TYPE_CHECKING:
    from bm_gui.core.simulation import Run

T = TypeVar("T")
Part = TypeVar("Part", bound=QObject)

FRAME_MILLISECONDS = 16
CONFIRMATION_MILLISECONDS = 5000
SLOWEST, FASTEST = 0.25, 1e8
"""Steps a second. Beyond FASTEST is flat out."""
CHOOSE, SUM, PROBABILITY, DRAW, RESULT = range(5)


class Notice(NamedTuple):
    message: Message
    is_error: bool


class Session(QObject):
    problem_changed = Signal()
    """Another network, or other facts about it. For another network, `frame` is None until the worker has started."""
    frame_changed = Signal()
    state_changed = Signal()
    """Anything that decides which actions are enabled or checked."""
    notice_changed = Signal()
    confirmation_changed = Signal()
    panel_wanted = Signal(str)
    closed = Signal()

    def __init__(self, parent: QObject, problem: Problem, settings: Settings | None = None) -> None:
        super().__init__(parent)
        self.problem = problem
        self.positions: Floats | None = None
        """Where each neuron is drawn. None while that is worked out, and for a network drawn as an image."""
        self.frame: Frame | None = None
        self.alive = self.running = False
        self.speed = 1.0
        self.notice: Notice | None = None
        self.confirmation: Message | None = None
        self._confirming = QTimer(self, singleShot=True, interval=CONFIRMATION_MILLISECONDS)
        self._confirming.timeout.connect(self.confirm)
        self.by_phase = False
        self.phase = RESULT
        """How much of `update` is revealed."""
        self.frame_taken = False
        """Whether a slow panel has refreshed for this frame. Several at once would make the next one late."""
        self.busy_with: Message | None = None
        self.task = Task(self)
        """The work that the status line shows, such as opening a file. Start it with `work_on`."""
        self.task.failed.connect(self.report)
        self._layout = Task(self)
        self._parts: dict[type, QObject] = {}
        self._sent = self._revealed_by = 0
        self._waiting: Frame | None = None
        self._withheld: Frame | None = None
        self._clock = QTimer(self, interval=FRAME_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer)
        self._clock.timeout.connect(self._tick)
        self._thread = QThread(self)
        self._thread.setStackSize(16 * 2**20)  # numba's compiler overflows the default on macOS
        self._worker = Worker()
        self.open(problem, settings)
        self._worker.moveToThread(self._thread)
        self._worker.published.connect(self._receive)
        self._worker.failed.connect(self.fail)
        self._worker.replied.connect(self._reply)
        self._thread.started.connect(self._worker.serve)
        # Destroying a running thread is fatal, and a script may delete the window without closing it.
        parent.destroyed.connect(self.close)

    def start(self) -> None:
        self.alive = True
        self._thread.start()

    @Slot()
    def close(self) -> None:
        if not self.alive:
            return
        self.alive = False
        self._clock.stop()
        self._worker.blockSignals(True)
        self._worker.stop()
        for task in self.findChildren(Task):
            task.close()
        self._thread.quit()
        self._thread.wait()
        QCoreApplication.removePostedEvents(self, QEvent.Type.MetaCall)  # frames and replies still on their way
        self.closed.emit()

    @property
    def window(self) -> QWidget:
        """The parent for dialogs."""
        return cast(QWidget, self.parent())

    def part(self, kind: Callable[[Session], Part]) -> Part:
        """The session's one object of a class that holds a feature's state, made on first use."""
        key = cast(type, kind)
        if key not in self._parts:
            self._parts[key] = kind(self)
        return cast(Part, self._parts[key])

    # What is open

    def open(self, problem: Problem, settings: Settings | None = None, run: int = 0, keep_speed: bool = False) -> None:
        """Start a fresh timeline, with `settings` over the problem's own. Without any, a saved run is taken up.

        Bad settings raise InputError, and change nothing.
        """
        saved = problem.recording if settings is None else None
        course = Course.start(
            problem.network, saved.settings if saved else (settings or Settings()).over(problem.settings)
        )
        if saved:
            self.send(Worker.resume, problem)
        else:
            problem = problem if problem.recording is None else replace(problem, recording=None)
            self.send(Worker.open, problem, course.settings, run)
        self.running, self.frame = False, None
        if not keep_speed:
            self.set_speed(problem.speed or _watchable_speed(course))
        self._adopt(problem)

    def relabel(self, **changes: Any) -> None:
        """Change fields of the problem that leave the run as it is: positions, title, notes, patterns and so on."""
        problem = replace(self.problem, **changes)
        self.send(Worker.relabel, problem)
        self._adopt(problem)

    def work_on(
        self,
        what: Message,
        work: Callable[[Progress], T],
        done: Callable[[T], object] | None = None,
        cancellable: bool = True,
    ) -> None:
        """Do long work with progress and cancel in the status line. An InputError becomes a notice."""
        self.busy_with, self.task.cancellable = what, cancellable
        self.task.start(work, done)

    @Slot(object)
    def report(self, message: Message | None) -> None:
        """Show a message, or an InputError, above the views. None clears it."""
        self.notice = Notice(message, isinstance(message, InputError)) if message else None
        self.notice_changed.emit()

    @Slot()
    @Slot(object)
    def confirm(self, message: Message | None = None) -> None:
        """Say in the status line, for a few seconds, that something is done. A notice would move the views."""
        self.confirmation = message
        if message:
            self._confirming.start()
        self.confirmation_changed.emit()

    # The run

    @property
    def settled(self) -> bool:
        """Whether the frame on screen reflects every command sent."""
        frame = self._withheld or self.frame
        return frame is not None and frame.commands == self._sent and not frame.seeking

    @property
    def update(self) -> Update | None:
        """The update being explained. Until `phase` reaches RESULT, `frame` still shows the step before it."""
        frame = self._withheld or self.frame
        return frame.last_update if frame else None

    def send(self, method: Callable[..., object], *arguments: Any) -> None:
        """Have the worker call one of its methods."""
        self._sent += 1
        self._worker.send(method, *arguments)

    def ask(self, question: Callable[[Run], T], reply: Callable[[T], object]) -> None:
        """Call `question` with the live run on the worker, then `reply` with its answer on the GUI thread."""
        self.send(Worker.ask, question, reply)

    def set_running(self, running: bool) -> None:
        self.running = running
        self.send(Worker.play if running else Worker.pause)
        # A frame from before this command would only delay the one that shows it.
        self._clock.stop()
        self._waiting = None
        self._worker.want_frame()
        self.state_changed.emit()

    def set_speed(self, speed: float) -> None:
        if not speed > 0:
            raise InputError("The speed must be more than 0 steps a second, not {value!r}.", value=speed)
        self.speed = math.inf if speed > FASTEST else float(speed)
        self.send(Worker.set_speed, self.speed)
        self.state_changed.emit()

    def change(self, **changes: Any) -> None:
        """Change settings from now on. A value that is out of range raises InputError."""
        Settings.from_keywords(**changes)
        self.send(Worker.reset if "seed" in changes else Worker.change, changes)

    def step(self) -> None:
        if self._withheld is None:
            self.send(Worker.move, 1)
            self._revealed_by = self._sent if self.by_phase else 0
        elif self.phase + 1 < RESULT:
            self.phase += 1
            self.frame_changed.emit()
        else:
            self._show(self._withheld)

    def step_back(self) -> None:
        if self._withheld is not None and self.phase > CHOOSE:
            self.phase -= 1
            self.frame_changed.emit()
        else:
            self.send(Worker.move, -1)

    def seek(self, step: int) -> None:
        self.send(Worker.seek, step)

    def flip(self, neuron: int) -> None:
        self.send(Worker.flip, neuron)

    def clamp(self, neuron: int, value: int | None) -> None:
        self.send(Worker.clamp, neuron, value)

    def set_by_phase(self, by_phase: bool) -> None:
        self.by_phase = by_phase
        if self._withheld is not None:
            self._show(self._withheld)
        self.state_changed.emit()

    def _adopt(self, problem: Problem) -> None:
        same_network = problem.network is self.problem.network
        self.problem, self._withheld, self.phase = problem, None, RESULT
        self._layout.cancel()
        if not needs_layout(problem):
            self.positions = positions_for(problem)
        elif self.positions is None or not same_network:
            self.positions = None
            self._layout.start(lambda _: positions_for(problem), self._laid_out)
        self.problem_changed.emit()
        self.state_changed.emit()

    def _laid_out(self, positions: Floats | None) -> None:
        self.positions = positions
        self.problem_changed.emit()

    @Slot(object)
    def _receive(self, frame: Frame) -> None:
        self._waiting = frame
        if not self._clock.isActive():
            self._clock.start()
            self._tick()

    @Slot()
    def _tick(self) -> None:
        frame, self._waiting = self._waiting, None
        if frame is None:
            self._clock.stop()
            return
        self._worker.want_frame()
        if frame.problem is not self.problem:
            return
        if frame.commands == self._revealed_by and self.frame is not None and frame.step == self.frame.step + 1:
            self._withheld, self.phase, self.running = frame, CHOOSE, False
            self.frame_changed.emit()
        else:
            self._show(frame)

    def _show(self, frame: Frame) -> None:
        before = self._run_state()
        self.frame, self._withheld, self.phase, self.frame_taken = frame, None, RESULT, False
        if frame.commands == self._sent:
            self.running = frame.running
        self.frame_changed.emit()
        if self._run_state() != before:
            self.state_changed.emit()

    def _run_state(self) -> object:
        frame = self.frame
        return frame and (self.running, frame.step == 0, frame.horizon == 0, frame.stop_reason, len(frame.earlier))

    @Slot(object)
    def fail(self, error: Exception) -> None:
        """Report bad input. Any other error is a bug, and is raised."""
        if not isinstance(error, InputError):
            raise error
        self.report(error)

    @Slot(object)
    def _reply(self, message: tuple[Callable[[Any], object], Any]) -> None:
        message[0](message[1])


def _watchable_speed(course: Course) -> float:
    steps = course.end if course.end < ENDLESS else 100 * len(course.free)
    return max(1.0, rounded(steps / WATCHING_SECONDS, 1))
