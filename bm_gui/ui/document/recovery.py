"""A copy of unsaved work, kept until it is saved or let go, and offered at the next start after a crash."""

import secrets
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QDateTime, QLockFile, QObject, QTimer, Slot

from bm_gui.core.messages import InputError, Message, Progress
from bm_gui.files.document import SUFFIX, save
from bm_gui.files.load import load
from bm_gui.problems.problem import Problem
from bm_gui.ui.document.model import Document
from bm_gui.ui.document.writer import ask_for_everything
from bm_gui.ui.live.session import Session
from bm_gui.ui.toolkit.dialogs import Question
from bm_gui.ui.toolkit.i18n import tr
from bm_gui.ui.toolkit.preferences import stored
from bm_gui.ui.toolkit.tasks import Task
from bm_gui.ui.toolkit.widgets import label

DELAY_MILLISECONDS = 1500


def folder() -> Path:
    return Path(stored().fileName()).parent / "recovery"


class Backup:
    """One window's copy. Its lock names a process, so the copy is free to take only once that has gone."""

    def __init__(self, name: str) -> None:
        self.file, self._origin = folder() / f"{name}{SUFFIX}", folder() / f"{name}.path"
        self.lock = QLockFile(str(folder() / f"{name}.lock"))
        self.lock.setStaleLockTime(0)

    @property
    def origin(self) -> Path | None:
        """The file that the work belongs in."""
        with suppress(OSError, UnicodeError):
            return Path(text) if (text := self._origin.read_text("utf-8")) else None
        return None

    def write(self, problem: Problem, origin: Path | None, progress: Progress) -> None:
        try:
            self.file.parent.mkdir(parents=True, exist_ok=True)
            if not self.lock.isLocked():
                self.lock.tryLock(0)
            self._origin.write_text(str(origin or ""), "utf-8", errors="surrogateescape")
        except OSError as error:
            raise InputError("Could not save {path}: {cause}.", path=self.file, cause=error.strerror) from error
        save(problem, self.file, progress)

    def discard(self) -> None:
        for file in (self.file, self._origin):
            with suppress(OSError):
                file.unlink()
        self.lock.unlock()


class Recovery(QObject):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._document = session, session.part(Document)
        self._backup = Backup(secrets.token_hex(8))
        self._warned = False
        self._task = Task(self)
        self._task.failed.connect(self._warn)
        self._soon = QTimer(self, singleShot=True, interval=DELAY_MILLISECONDS)
        self._soon.timeout.connect(self._back_up)
        self._document.changed.connect(self._follow)

    @Slot()
    def offer(self) -> None:
        """Ask about the newest copy that no running window holds."""
        for written, file in sorted(_copies(), reverse=True):
            backup = Backup(file.name.removesuffix(SUFFIX))
            if backup.lock.tryLock(0):
                self._ask(backup, QDateTime.fromSecsSinceEpoch(int(written)).toString("yyyy-MM-dd hh:mm"))
                return

    def close(self) -> None:
        """The window has closed in good order, and its threads have ended."""
        self._soon.stop()
        self._backup.discard()

    def _ask(self, backup: Backup, time: str) -> None:
        def adopt() -> None:
            self._backup.discard()
            self._backup = backup
            self._document.mark_unsaved(backup.origin)

        def discard() -> None:
            backup.discard()
            QTimer.singleShot(0, self, self.offer)

        name = backup.origin.name if backup.origin else tr("Untitled")
        text = tr("bm-gui did not close properly. It kept your changes to “{name}” from {time}.", name=name, time=time)
        window = self._session.window
        question = Question(window, "recovery", tr("Recover unsaved work?"), label(text, wrap=True))
        question.rejected.connect(backup.lock.unlock)
        question.answer("discard", tr("Discard"), tr("Delete the unsaved work"), discard)
        question.answer("later", tr("Later"), tr("Ask again at the next start"), backup.lock.unlock)
        recover = partial(self._document.replace_with, partial(load, backup.file), adopt)
        question.answer("recover", tr("Recover"), tr("Open the unsaved work"), recover, primary=True)
        question.open()

    @Slot()
    def _follow(self) -> None:
        if not self._document.modified:
            self._tidy()
        elif not self._soon.isActive():
            self._soon.start()

    @Slot()
    def _back_up(self) -> None:
        backup, origin = self._backup, self._document.path

        def write(problem: Problem) -> None:
            if self._task.busy:
                self._soon.start()
            else:
                self._task.start(partial(backup.write, problem, origin), lambda _: self._tidy())

        if self._document.modified:
            ask_for_everything(self._session, write)

    def _tidy(self) -> None:
        if not (self._document.modified or self._task.busy):
            self._backup.discard()

    @Slot(object)
    def _warn(self, error: InputError) -> None:
        if not self._warned:
            self._warned = True
            self._session.report(Message("Unsaved work would not survive a crash. {cause}", cause=error))


def _copies() -> list[tuple[float, Path]]:
    copies = []
    for file in folder().glob(f"*{SUFFIX}"):
        with suppress(OSError):  # another window may just have removed it
            copies.append((file.stat().st_mtime, file))
    return copies
