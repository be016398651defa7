"""Writing files in the background, so that no later action can lose the result."""

import threading
from collections.abc import Callable
from contextlib import suppress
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
        return run.settings.replace(start=problem.settings.start), run.recording()

    session.ask(question, lambda answer: reply(replace(problem, settings=answer[0], recording=answer[1], speed=speed)))


class Writer(QObject):
    """Other work takes the session's task away, so a write watches for Cancel and hands over its outcome by itself."""

    exported = Signal()
    """No export is under way any more."""
    _ended = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._saves = session, 0
        self._exports: dict[Message, threading.Event] = {}
        """What the status line says of each, and what stops it."""
        self._waiting: list[Callable[[], object]] = []
        self._latest = threading.Event()
        self._latest.set()
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        session.task.stopped.connect(self._stop_export)

    @property
    def saving(self) -> bool:
        return self._saves > 0

    @property
    def exporting(self) -> bool:
        return bool(self._exports)

    def save(self, what: Message, write: Callable[[Problem, Progress], object], done: Callable[[], object]) -> None:
        """Write the document as it is now. Saves happen in order, and cannot be cancelled."""
        self._saves += 1

        def start(problem: Problem) -> None:
            earlier, self._latest = self._latest, threading.Event()
            finished = self._latest

            def work(progress: Progress) -> None:
                earlier.wait()
                try:
                    write(problem, progress)
                finally:
                    finished.set()

            self._start(what, work, lambda _: done())

        ask_for_everything(self._session, start)

    def export(self, path: Path, write: Callable[[Progress], Message | None]) -> None:
        """Write a file and say so, with any caveat that `write` returns."""

        def done(caveat: Message | None) -> None:
            if caveat:
                self._session.report(Message("Exported {name}. {caveat}", name=path.name, caveat=caveat))
            else:
                self._session.confirm(Message("Exported {name}.", name=path.name))

        what = Message("Exporting {name}…", name=path.name)
        self._exports[what] = threading.Event()
        self._start(what, write, done)

    def when_saved(self, then: Callable[[], object]) -> None:
        """Call this once no save is under way, whether they succeeded or not."""
        if self.saving:
            self._waiting.append(then)
        else:
            then()

    def _start(self, what: Message, work: Callable[[Progress], T], done: Callable[[T], object]) -> None:
        stop = self._exports.get(what)

        def watched(shown: Progress) -> None:
            def progress(fraction: float) -> None:
                with suppress(Cancelled):
                    shown(fraction)
                if stop and stop.is_set():
                    raise Cancelled

            try:
                self._ended.emit((what, done, work(progress)))
            except Cancelled:
                self._ended.emit((what, self._session.confirm, Message("The export was stopped. No file was written.")))
            except Exception as error:
                self._ended.emit((what, self._session.fail, error))

        self._session.work_on(what, watched, cancellable=stop is not None)

    @Slot()
    def _stop_export(self) -> None:
        for what, stop in self._exports.items():
            if what is self._session.busy_with or not self._session.alive:
                stop.set()

    @Slot(object)
    def _deliver(self, message: tuple[Message, Callable[[Any], object], Any]) -> None:
        what, receiver, value = message
        was_export = self._exports.pop(what, None) is not None
        self._saves -= not was_export
        receiver(value)
        while self._waiting and not self.saving:
            self._waiting.pop(0)()
        if was_export and not self.exporting:
            self.exported.emit()
