"""Writing files in the background, so that no later action can lose the result."""

import threading
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal, Slot

from bm_gui.core.messages import Cancelled, Message, Progress
from bm_gui.core.recording import Recording
from bm_gui.core.settings import Settings
from bm_gui.problems.problem import Problem
from bm_gui.ui.live.layout import needs_layout
from bm_gui.ui.live.session import Session

if TYPE_CHECKING:
    from bm_gui.core.simulation import Run

T = TypeVar("T")


def as_drawn(session: Session) -> Problem:
    """The open problem, with the layout that the window worked out for it."""
    problem = session.problem
    return replace(problem, positions=session.positions) if needs_layout(problem) else problem


def ask_for_everything(session: Session, reply: Callable[[Problem], object]) -> None:
    """Reply with all that a document holds: the problem, its layout, the settings and speed shown, and the run."""
    problem, speed = as_drawn(session), session.speed

    def question(run: "Run") -> tuple[Settings, Recording]:
        return run.settings, run.recording()

    session.ask(question, lambda answer: reply(replace(problem, settings=answer[0], recording=answer[1], speed=speed)))


class Writer(QObject):
    """The session's task drops a result when other work follows, so the outcome of a write comes back this way."""

    _ended = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._pending = session, 0
        self._waiting: list[Callable[[], object]] = []
        self._latest = threading.Event()
        self._latest.set()
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return self._pending > 0

    def save(self, what: Message, write: Callable[[Problem], object], done: Callable[[], object]) -> None:
        """Write the document as it is now. Saves happen in order, and cannot be cancelled."""
        self._pending += 1

        def start(problem: Problem) -> None:
            earlier, self._latest = self._latest, threading.Event()
            finished = self._latest

            def work(_: Progress) -> None:
                earlier.wait()
                try:
                    write(problem)
                finally:
                    finished.set()

            self._start(what, work, lambda _: done(), saving=True)

        ask_for_everything(self._session, start)

    def export(self, path: Path, write: Callable[[Progress], Message | None]) -> None:
        """Write a file and say so, with any caveat that `write` returns. One that reports progress can be cancelled."""

        def done(caveat: Message | None) -> None:
            if caveat:
                self._session.report(Message("Exported {name}. {caveat}", name=path.name, caveat=caveat))
            else:
                self._session.confirm(Message("Exported {name}.", name=path.name))

        self._start(Message("Exporting {name}…", name=path.name), write, done, saving=False)

    def when_saved(self, then: Callable[[], object]) -> None:
        """Call this once no save is under way, whether they succeeded or not."""
        if self.busy:
            self._waiting.append(then)
        else:
            then()

    def _start(self, what: Message, work: Callable[[Progress], T], done: Callable[[T], object], saving: bool) -> None:
        def watched(progress: Progress) -> None:
            try:
                self._ended.emit((done, work(progress), saving))
            except Cancelled:
                self._ended.emit(
                    (self._session.report, Message("The export was stopped. No file was written."), saving)
                )
            except Exception as error:
                self._ended.emit((self._session.fail, error, saving))

        self._session.work_on(what, watched)

    @Slot(object)
    def _deliver(self, message: tuple[Callable[[Any], object], Any, bool]) -> None:
        receiver, value, saving = message
        self._pending -= saving
        receiver(value)
        while self._waiting and not self.busy:
            self._waiting.pop(0)()
