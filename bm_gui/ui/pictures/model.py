"""The open problem's picture, and changes to its recipe."""

from typing import Any

from PySide6.QtCore import QObject, Qt, Signal, Slot

from bm_gui.core.course import Course
from bm_gui.core.messages import InputError, Message, Progress
from bm_gui.problems.colouring import Colouring
from bm_gui.problems.ising import Ising
from bm_gui.problems.max_cut import MaxCut
from bm_gui.problems.memory import Memory
from bm_gui.problems.problem import Problem
from bm_gui.problems.queens import Queens
from bm_gui.problems.recipe import Recipe
from bm_gui.problems.salesman import Salesman
from bm_gui.ui.document.model import Document
from bm_gui.ui.live.session import Session
from bm_gui.ui.pictures.colouring import ColouringPicture
from bm_gui.ui.pictures.ising import IsingPicture
from bm_gui.ui.pictures.max_cut import MaxCutPicture
from bm_gui.ui.pictures.memory import MemoryPicture
from bm_gui.ui.pictures.picture import Picture
from bm_gui.ui.pictures.queens import QueensPicture
from bm_gui.ui.pictures.salesman import SalesmanPicture
from bm_gui.ui.toolkit.tasks import Task

PICTURES: dict[type[Problem], type[Picture[Any]]] = {
    MaxCut: MaxCutPicture,
    Ising: IsingPicture,
    Memory: MemoryPicture,
    Queens: QueensPicture,
    Colouring: ColouringPicture,
    Salesman: SalesmanPicture,
}


class PictureModel(QObject):
    """Get it with `session.part(PictureModel)`."""

    changed = Signal()
    """Another picture, or other choices in it."""
    finished = Signal(object)
    """A rebuild is over. Carries the InputError if the recipe could not be built, or else None."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._making = session, Task(self)
        self.picture: Picture[Any] | None = None
        """None for a problem that has none, and while it is being made."""
        self.prefers_best = True
        self._problem: Problem | None = None
        self._rebuilding: Message | None = None
        session.problem_changed.connect(self._follow_problem)
        # Queued, because a task says that it is idle just before it hands over its result.
        session.task.changed.connect(self._note_cancel, Qt.ConnectionType.QueuedConnection)
        self._follow_problem()

    def rebuild(self, text: Message, recipe: Recipe) -> None:
        """Build the problem again in the background, as one undoable edit. A run that was going on starts afresh."""
        session, before = self._session, self._session.problem

        def build(progress: Progress) -> Problem | InputError:
            try:
                problem = before.rebuilt_from(recipe)
                Course.start(problem.network, problem.settings)
            except InputError as error:
                return error
            return problem

        def built(result: Problem | InputError) -> None:
            if isinstance(result, Problem) and session.problem.network is before.network:
                running = session.running
                session.part(Document).edit(text, result, keep_state=False)
                session.set_running(running)
            self._finish(result if isinstance(result, InputError) else None)

        self._rebuilding = Message("Building the network…")
        session.work_on(self._rebuilding, build, built)

    @Slot()
    def _note_cancel(self) -> None:
        if self._rebuilding and not (self._session.task.busy and self._session.busy_with is self._rebuilding):
            self._finish(None)

    def _finish(self, error: InputError | None) -> None:
        self._rebuilding = None
        if isinstance(self.picture, MemoryPicture):
            self.picture.forget_draft()
        self.changed.emit()
        self.finished.emit(error)

    @Slot()
    def _follow_problem(self) -> None:
        problem, before = self._session.problem, self._problem
        if before is not None and type(before) is type(problem) and before.network is problem.network:
            return
        self._problem, kind = problem, PICTURES.get(type(problem))
        self._making.cancel()
        if kind is not None and kind.is_slow_to_make(problem):
            self._making.start(lambda _: kind(problem), self._adopt)
            self._adopt(None)
        else:
            self._adopt(None if kind is None else kind(problem))

    def _adopt(self, picture: Picture[Any] | None) -> None:
        if isinstance(picture, MemoryPicture) and isinstance(self.picture, MemoryPicture):
            picture.chosen = min(self.picture.chosen, len(picture.images) - 1)
        self.picture = picture
        self.changed.emit()
