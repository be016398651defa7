"""The open document: its undoable edits, its file, and whether it holds work that could be lost."""

import os
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, cast

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack
from PySide6.QtWidgets import QWidget

from bm_gui.core.course import Course
from bm_gui.core.messages import Message, Progress
from bm_gui.core.settings import Settings
from bm_gui.files.document import SUFFIX, save
from bm_gui.files.examples import example_files
from bm_gui.files.load import load
from bm_gui.problems.problem import Problem
from bm_gui.ui.document.changes import Change, Changes
from bm_gui.ui.document.handover import Handover
from bm_gui.ui.document.writer import Writer, as_drawn
from bm_gui.ui.live.layout import needs_layout
from bm_gui.ui.live.session import Session
from bm_gui.ui.toolkit.dialogs import Question, choose_file
from bm_gui.ui.toolkit.i18n import tr, translated
from bm_gui.ui.toolkit.widgets import label

Then = Callable[[], object] | None

NOW_PLAIN = Message("This is now a plain network: its states have an energy, but no other meaning. Undo goes back.")
PATTERNS_DROPPED = Message("The training patterns no longer fit the neurons, so they were removed. Undo goes back.")


class Edit(QUndoCommand):
    """An edit that has been made already."""

    def __init__(self, message: Message, forward: Callable[[], None], back: Callable[[], None]) -> None:
        super().__init__()
        self.message, self._forward, self._back, self._made = message, forward, back, True

    def redo(self) -> None:
        if not self._made:
            self._forward()

    def undo(self) -> None:
        self._made = False
        self._back()


class Document(QObject):
    """Get it with `session.part(Document)`."""

    changed = Signal()
    """The path, the modified state, or what can be undone."""
    replaced = Signal()
    filed = Signal(object)
    """Carries the Path of a file that was opened or saved."""
    finishing = Signal()
    """Editors hand in what is half typed, since it is about to be saved or left."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._writer = session, session.part(Writer)
        self.stack = QUndoStack(self)
        self.path: Path | None = None
        """The document's own file. An example or an imported file has none."""
        self._origin = self._saved = object()
        self._handover = Handover(session)
        self.changes = Changes(session, self._take)
        self.changes.emptied.connect(self.changed)
        self.stack.indexChanged.connect(self.changed)
        self.changed.connect(session.state_changed)

    @property
    def modified(self) -> bool:
        return self._version is not self._saved or self.busy

    @property
    def busy(self) -> bool:
        """Whether a change to a large network is under way."""
        return self.changes.busy

    @property
    def name(self) -> str:
        return self.path.name if self.path else translated(self._session.problem.title) or tr("Untitled")

    @property
    def file_stem(self) -> str:
        """A name to suggest for files made from this document."""
        return re.sub(r'[\\/:*?"<>|.\s]+', "-", self.name.removesuffix(SUFFIX)).strip("-")[:80] or "network"

    # Editing

    def edit(self, text: Message, problem: Problem, keep_state: bool = True) -> None:
        """Make `problem` the open one, as one undoable edit. Bad settings raise InputError, and change nothing.

        With the same network and settings the run goes on. Otherwise a fresh timeline starts from the state, clamps
        and settings shown, or without `keep_state` from the problem's own settings and speed.
        """
        session, handover, before = self._session, self._handover, as_drawn(self._session)
        same_neurons = problem.network.size == before.network.size and keep_state and problem.recipe is None
        unplaced = problem.positions is None and problem.grid is None
        if needs_layout(problem) if problem.network is before.network else unplaced and same_neurons:
            problem = replace(problem, positions=session.positions)
        back: Callable[[], None]
        if (type(problem), problem.network, problem.settings) == (type(before), before.network, before.settings):
            forward, back = partial(handover.relabel, problem), partial(handover.relabel, before)
        else:
            left = replace(before, speed=session.speed)
            if keep_state:
                forward, afresh = (
                    partial(handover.carry_on, before, problem),
                    partial(handover.carry_on, problem, before),
                )
            else:
                forward = partial(handover.start, problem, Settings(), False)
                afresh = partial(handover.start, left, handover.shown(), False)
            back = handover.with_run_back(left, afresh)
        forward()
        self.stack.push(Edit(text, forward, back))
        if type(problem) is Problem and type(before) is not Problem:
            session.report(NOW_PLAIN)

    def change(self, text: Message, change: Change, slow: bool = False) -> None:
        """Edit by a function of the problem. A slow one, as of a large network, runs on a thread and reports errors."""
        self.changes.make(text, change, slow)

    def undo(self) -> None:
        self._once_changed(self.stack.undo)
        if self._session.notice and self._session.notice.message in (NOW_PLAIN, PATTERNS_DROPPED):
            self._session.report(None)

    def redo(self) -> None:
        self._once_changed(self.stack.redo)

    def message_at(self, index: int) -> Message | None:
        return cast(Edit, self.stack.command(index)).message if 0 <= index < self.stack.count() else None

    # Opening

    def replace_with(self, source: Any, then: Then = None, **load_options: Any) -> None:
        """Open a source in the background, after asking about unsaved work. If that fails, what is open stays.

        The source may also be a function that builds the problem.
        """

        def read(progress: Progress) -> tuple[Problem, Settings | None]:
            problem = load(source() if callable(source) else source, progress=progress, **load_options)
            # Suggesting temperatures for a large network takes too long for the GUI thread.
            course = Course.start(
                problem.network, problem.recording.settings if problem.recording else problem.settings
            )
            return problem, None if problem.recording else course.settings

        def start() -> None:
            agreed = self._version
            named = isinstance(source, str | os.PathLike)
            what = Message("Opening {name}…", name=Path(source).name) if named else Message("Opening…")

            def ready(result: tuple[Problem, Settings | None]) -> None:
                self.finishing.emit()
                if self._version is agreed and not self.busy:
                    show(*result)
                else:
                    self.before_losing_work(partial(show, *result))

            self._session.work_on(what, read, ready)

        def show(problem: Problem, settings: Settings | None) -> None:
            self._session.report(None)
            self._session.open(problem, settings)
            self._origin = self._saved = object()
            self._handover = Handover(self._session)
            self.stack.clear()
            self.came_from(source)
            self.replaced.emit()
            if then:
                then()

        self.before_losing_work(start)

    def came_from(self, source: Any) -> None:
        """Note where the open problem was loaded from. Save never writes over a file of another format."""
        is_file = isinstance(source, os.PathLike) or (isinstance(source, str) and source not in example_files())
        path = Path(source).absolute() if is_file else None
        self.path = path if path and path.suffix.lower() == ".json" else None
        self.changed.emit()
        if path:
            self.filed.emit(path)
        if self.path and self._session.problem.notes:
            self._session.panel_wanted.emit("notes")

    def mark_unsaved(self, path: Path | None) -> None:
        """What is open is recovered work, which belongs in this file."""
        self.path, self._saved = path, object()
        self.changed.emit()

    def before_losing_work(self, go_on: Callable[[], object]) -> None:
        """Call `go_on` once the work is saved, or the user has let it go."""

        def ask() -> None:
            if self.modified:
                _ask_to_save(
                    self._session.window, self.name, partial(self.save, partial(self.before_losing_work, go_on)), go_on
                )
            else:
                go_on()

        self._once_changed(partial(self._writer.when_saved, ask))

    # Saving

    def save(self, then: Then = None) -> None:
        """`then` is only called if the save succeeds."""
        if self.path is None:
            self.save_as(then)
        else:
            self.save_to(self.path, then)

    def save_as(self, then: Then = None) -> None:
        filters = [tr("bm-gui documents") + f" (*{SUFFIX})"]
        choose_file(
            self._session.window, tr("Save as"), filters, partial(self.save_to, then=then), self.file_stem, SUFFIX
        )

    def save_to(self, path: Path, then: Then = None) -> None:
        self._once_changed(partial(self._write, path, then))

    def _write(self, path: Path, then: Then) -> None:
        origin, version = self._origin, self._version

        def done() -> None:
            if self._origin is origin:
                self.path, self._saved = path, version
            if self._session.notice and self._session.notice.is_error:
                self._session.report(None)
            self.changed.emit()
            self.filed.emit(path)
            if then:
                then()

        saving = Message("Saving {name}…", name=path.name)
        self._writer.save(saving, lambda problem, progress: save(problem, path, progress), done)

    @property
    def _version(self) -> object:
        # The stack's own clean state cannot mark a version that was left while it was being saved.
        return self.stack.command(self.stack.index() - 1) if self.stack.index() else self._origin

    def _take(self, text: Message, problem: Problem) -> None:
        before = self._session.problem
        if problem is not before:
            self.edit(text, problem)
        if before.patterns is not None and problem.patterns is None:
            self._session.report(PATTERNS_DROPPED)

    def _once_changed(self, then: Callable[[], object]) -> None:
        """Call this once all that the user has typed so far has taken effect."""
        self.finishing.emit()
        self.changes.when_made(then)


def _ask_to_save(parent: QWidget, name: str, save: Callable[[], object], discard: Callable[[], object]) -> None:
    text = label(tr("“{name}” has changes that will be lost unless you save them.", name=name), wrap=True)
    question = Question(parent, "unsaved", tr("Save your changes?"), text)
    question.answer("discard", tr("Don’t save"), tr("Go on, and lose the changes"), discard)
    question.cancellable()
    question.answer("save", tr("Save"), tr("Save, then go on"), save, primary=True)
    question.open()
