"""What is worked out about a network on a thread, and the questions put to it in the working phase."""

from collections.abc import Callable
from importlib import import_module
from types import ModuleType
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QObject, Signal, Slot

from bm_gui.core.messages import InputError, Message, Progress
from bm_gui.core.network import Network
from bm_gui.core.settings import Settings
from bm_gui.learning.options import Training
from bm_gui.ui.document.model import Document
from bm_gui.ui.learn.model import Learning
from bm_gui.ui.learn.slices import plan
from bm_gui.ui.live.session import Session
from bm_gui.ui.toolkit.tasks import Task

T = TypeVar("T")
DREAMS = 24


def _working() -> ModuleType:
    """It brings numba, which takes too long to import on the GUI thread."""
    return import_module("bm_gui.learning.working")


class Study(QObject, Generic[T]):
    """A result that follows its subjects. The last one stays until the next is in, so it keeps up with training."""

    def __init__(self, studies: "Studies") -> None:
        super().__init__(studies)
        self._studies = studies
        self.result: T | None = None
        self.error: Message | None = None
        self.task = Task(self)
        self.task.failed.connect(self._fail)
        self._subjects: tuple[object, ...] = ()

    def follow(self, work: Callable[[Progress], T], *subjects: object) -> None:
        if not self.task.busy and list(map(id, subjects)) != list(map(id, self._subjects)):
            self._subjects = subjects
            self.task.start(work, self._take)

    def forget(self) -> None:
        self.task.cancel()
        self.result, self.error, self._subjects = None, None, ()

    def _take(self, result: T) -> None:
        self.result, self.error = result, None
        self._studies.changed.emit()

    @Slot(object)
    def _fail(self, error: Message) -> None:
        self.result, self.error = None, error
        self._studies.changed.emit()


class Studies(QObject):
    """Get it with `session.part(Studies)`."""

    changed = Signal()
    """Anything that the Learn panel shows, training included."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._learning = session, session.part(Learning)
        self.plan: Study[Training] = Study(self)
        self.codes: Study[Any] = Study(self)
        self.dreams: Study[Any] = Study(self)
        self.scores: Study[Any] = Study(self)
        self.testing = False
        self.chosen = 0
        """The pattern that is being drawn, or asked about."""
        self.clamp: dict[int, int] = {}
        self.refusal: Message | None = None
        self.reading = Task(self)
        """For patterns that are being opened or pasted."""
        self._dream_seed = 0
        self._patterns, self._roles = session.problem.patterns, session.problem.network.role_codes.tobytes()
        self._asking = Task(self)
        self._asking.failed.connect(self._refuse)
        self._learning.changed.connect(self.changed)
        session.problem_changed.connect(self._follow_problem)
        session.frame_changed.connect(self._follow_clamp)
        session.part(Document).replaced.connect(self._start_afresh)
        self._follow_clamp()

    def keep_up(self) -> None:
        """Work out what the chosen view shows, where that is out of date."""
        problem, learning = self._session.problem, self._learning
        network = learning.network
        patterns = problem.patterns
        temperature = learning.temperature
        seed = self._dream_seed
        if learning.view == "dreams":
            self.dreams.follow(lambda _: _working().dreams(network, temperature, DREAMS, seed), network, seed)
        if patterns is None:
            return
        self.plan.follow(lambda _: plan(problem), problem)
        if learning.view == "codes":
            self.codes.follow(lambda _: _working().codes(network, patterns), network)
        if learning.view == "working" and self.testing:
            self.scores.follow(lambda told: _working().score_patterns(network, patterns, temperature, 0, told), network)

    def test_all(self) -> None:
        """Test every pattern, now and whenever the weights change, or else cancel the test that is under way."""
        self.testing = not (self.scores.task.busy and self.scores.task.fraction)
        self.scores.forget()
        self.changed.emit()

    def dream_again(self) -> None:
        self._dream_seed += 1
        self.changed.emit()

    def choose(self, pattern: int) -> None:
        self.chosen = pattern
        self.changed.emit()

    def ask_pattern(self, pattern: int, run: bool = False) -> None:
        """Clamp a pattern's inputs, or without a teacher its first half."""
        if (patterns := self._patterns) is not None:
            self.chosen = pattern
            self._pose(lambda network: _working().input_clamp(network, patterns[pattern]), run)

    def ask(self, clamp: dict[int, int], run: bool = False) -> None:
        self.clamp = clamp
        self._pose(lambda _: clamp, run)

    def complete(self) -> None:
        if self.clamp or self._patterns is None:
            self.ask(self.clamp, run=True)
        else:
            self.ask_pattern(self.chosen, run=True)

    def _pose(self, clamp_of: Callable[[Network], dict[int, int]], run: bool) -> None:
        """Hand the question to the ordinary annealer, at step 0."""
        self._learning.stop()
        session, network, temperature = self._session, self._learning.network, self._learning.temperature

        def start(settings: Settings) -> None:
            if session.problem.network is network:
                frame = session.frame
                # Asking again after an answer is another run, which may answer otherwise.
                number = frame.run + bool(frame.stop_reason) if frame else 0
                session.open(session.problem, settings.replace(seed=frame and frame.course.settings.seed), number)
                session.set_running(run)

        self.refusal = None
        self._asking.start(lambda _: _working().working_settings(network, temperature, clamp_of(network)), start)
        self.changed.emit()

    @Slot(object)
    def _refuse(self, error: InputError) -> None:
        self.refusal = error
        self.changed.emit()

    @Slot()
    def _follow_clamp(self) -> None:
        frame = self._session.frame
        if frame and self._session.settled and not self._asking.busy and frame.course.clamp != self.clamp:
            self.clamp = dict(frame.course.clamp)
            self.changed.emit()

    @Slot()
    def _follow_problem(self) -> None:
        problem = self._session.problem
        roles = problem.network.role_codes.tobytes()
        if problem.patterns is not self._patterns or roles != self._roles:
            for study in (self.plan, self.codes, self.scores):
                study.forget()
            if roles != self._roles:
                self.dreams.forget()
                self.clamp = {}
            self._patterns, self._roles = problem.patterns, roles
            self.chosen = 0 if problem.patterns is None else min(self.chosen, len(problem.patterns) - 1)
        self.changed.emit()

    @Slot()
    def _start_afresh(self) -> None:
        self.reading.cancel()
        self.testing, self.chosen, self.refusal = False, 0, None
        self.changed.emit()
