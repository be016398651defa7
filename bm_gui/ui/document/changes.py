"""Changes to the problem, made at once where that is quick, and else one after another on a thread."""

from collections import deque
from collections.abc import Callable

from PySide6.QtCore import QObject, Signal, Slot

from bm_gui.core.messages import Message
from bm_gui.problems.problem import Problem
from bm_gui.ui.live.session import Session
from bm_gui.ui.toolkit.tasks import Task

Change = Callable[[Problem], Problem]
QUICK_TO_EDIT = 100_000  # links and neurons, up to which a network is rebuilt without a thread


class Changes(QObject):
    emptied = Signal()

    def __init__(self, session: Session, take: Callable[[Message, Problem], None]) -> None:
        super().__init__(session)
        self._session, self._take = session, take
        self._queue: deque[tuple[Message, Change]] = deque()
        self._waiting: list[Callable[[], object]] = []
        self.task = Task(self)
        self.task.failed.connect(self._refuse)
        self.task.stopped.connect(self._drop)

    @property
    def busy(self) -> bool:
        return bool(self._queue)

    def make(self, text: Message, change: Change, slow: bool) -> None:
        network = self._session.problem.network
        if slow or self.busy or network.size + network.link_count > QUICK_TO_EDIT:
            self._queue.append((text, change))
            if not self.task.busy:
                self._next()
        else:
            self._take(text, change(self._session.problem))

    def when_made(self, then: Callable[[], object]) -> None:
        if self.busy:
            self._waiting.append(then)
        else:
            then()

    def _next(self) -> None:
        if not self._queue:
            self.emptied.emit()
            while self._waiting:
                self._waiting.pop(0)()
            return
        (text, change), before = self._queue[0], self._session.problem

        def done(problem: Problem) -> None:
            # If something else has changed the problem meanwhile, the change is made again on top of that.
            if self._session.problem is before:
                self._queue.popleft()
                self._take(text, problem)
            self._next()

        self.task.start(lambda _: change(before), done)

    @Slot(object)
    def _refuse(self, error: Message) -> None:
        self._queue.popleft()
        self._session.report(error)
        self._next()

    @Slot()
    def _drop(self) -> None:
        if self._queue and self._session.alive:
            self._queue.clear()
            self._next()
