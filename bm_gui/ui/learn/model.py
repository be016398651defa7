"""The state of training. It outlives the widgets."""

import time
from dataclasses import replace
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, Qt, QTimer, Signal, Slot

from bm_gui.core.messages import Message
from bm_gui.core.network import Network
from bm_gui.learning.options import Training
from bm_gui.problems.edits import merged, untrained
from bm_gui.ui.document.model import Document
from bm_gui.ui.learn.slices import Record, SlicedTrainer, Snapshot, options_of
from bm_gui.ui.live.session import Session
from bm_gui.ui.network.graph import MOST_THICK_LINKS
from bm_gui.ui.toolkit.tasks import Task

WATCHING_SECONDS = 5.0  # a small network would have learned everything before anybody saw it
SLICE_SECONDS, LARGE_SLICE_SECONDS = 0.07, 0.3
TRAIN = Message("Train the network")


class Learning(QObject):
    """Get it with `session.part(Learning)`.

    While a stretch of training lasts, only `network` has the new weights. An empty edit holds their place in the
    document, which so counts as modified and can be undone, and the real edit replaces it when the stretch ends.
    """

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._document = session, session.part(Document)
        self.view, self.stage = "patterns", "clamped"
        self.running = False
        self.error: Message | None = None
        self._records: WeakKeyDictionary[Network, Record] = WeakKeyDictionary()
        self._trainer: SlicedTrainer | None = None
        self._live: Snapshot | None = None
        self._in_stretch = self._single = False
        self._place = 0
        """The index of the undo stack before the stretch."""
        self._slice_started = 0.0
        self._task = Task(self)
        self._task.failed.connect(self._fail)
        self._next = QTimer(self, singleShot=True)
        self._next.timeout.connect(self._advance)
        self._document.finishing.connect(self.stop)
        self._document.replaced.connect(self._greet)
        self._document.changed.connect(self._yield_to_edits, Qt.ConnectionType.QueuedConnection)
        session.problem_changed.connect(self._follow_problem)
        QTimer.singleShot(0, self, self._come_forward)

    @property
    def network(self) -> Network:
        """With the weights of this moment."""
        return self._live.network if self._live else self._session.problem.network

    @property
    def record(self) -> Record | None:
        return self._live.record if self._live else self._records.get(self._session.problem.network)

    @property
    def temperature(self) -> float:
        """At which the network shows what it has learned."""
        options = self._live.record.training if self._live else options_of(self._session.problem)
        return options.temperature or 1.0

    def show(self, view: str, stage: str | None = None) -> None:
        self.view, self.stage = view, stage or self.stage
        self.changed.emit()

    def train(self) -> None:
        if self.view == "patterns" and self._session.problem.patterns is not None:
            self.view = "curve"
        self._begin(single=False)

    def one_epoch(self) -> None:
        if self.view != "epoch":
            self.view, self.stage = "epoch", "clamped"
        self._begin(single=True)

    def pause(self) -> None:
        """End the stretch once the slice under way is in."""
        self.running = False
        if self._task.busy:
            self.changed.emit()
        else:
            self.stop()

    @Slot()
    def stop(self) -> None:
        """End the stretch at once, with the weights that are on screen."""
        if self._in_stretch:
            live, self._live = self._live, None
            self.running = self._in_stretch = False
            self._next.stop()
            if live is not None:
                self._commit(live)
            self.changed.emit()

    def reset(self) -> None:
        self.stop()
        self._document.change(Message("Reset the training"), untrained)

    def set_options(self, **changes: Any) -> None:
        """Training goes on with them. A value that is out of range raises InputError."""
        Training.from_keywords(**changes)
        going_on = self.running and not self._single
        self.stop()
        problem = self._session.problem
        options = before = options_of(problem)
        if "method" in changes and changes["method"] != before.method:
            # Another method brings its own step sizes.
            options = Training(temperature=before.temperature, seed=before.seed)
        if (options := options.replace(**changes)) != before:
            self._document.edit(Message("Change how it learns"), replace(problem, training=options))
        if going_on:
            self._begin(single=False)

    def _begin(self, single: bool) -> None:
        self.stop()
        self._document.finishing.emit()
        problem = self._session.problem
        if self._trainer is None or not self._trainer.continues(problem):
            self._trainer = SlicedTrainer(problem, self.record)
        self._trainer.problem = problem
        self._session.set_running(False)
        self.running, self._in_stretch, self._single, self.error = True, True, single, None
        self._place = self._document.stack.index()
        self._advance()
        self.changed.emit()

    @property
    def _slice(self) -> float:
        return SLICE_SECONDS if self.network.link_count <= MOST_THICK_LINKS else LARGE_SLICE_SECONDS

    @Slot()
    def _advance(self) -> None:
        # A slice that an earlier stretch left behind may still be using the trainer. Its end leads back here.
        if self._trainer and not self._task.busy:
            trainer, seconds, self._slice_started = self._trainer, self._slice, time.monotonic()
            share = 0.0 if self._single else seconds / WATCHING_SECONDS
            self._task.start(lambda _: trainer.advance(share, seconds), partial(self._take, trainer))

    def _take(self, trainer: SlicedTrainer, snapshot: Snapshot) -> None:
        self._yield_to_edits()
        if not self._in_stretch:
            return
        if trainer is self._trainer:
            shown = self.record
            if self._live is None:
                self._document.edit(TRAIN, self._session.problem)
            self._live, record = snapshot, snapshot.record
            stepped = record.last is not None and (shown is None or record.last is not shown.last)
            self.running &= len(record.curve) < record.planned and not (self._single and stepped)
        if self.running:
            self._next.start(max(0, round(1000 * (self._slice_started + self._slice - time.monotonic()))))
            self.changed.emit()
        else:
            self.stop()

    def _commit(self, live: Snapshot) -> None:
        """An edit that was made in mid-training is made again, on top of what had been learned."""
        session, document, stack = self._session, self._document, self._document.stack
        assert self._trainer is not None
        edited, later = session.problem, document.message_at(stack.index() - 1)
        before = self._trainer.problem.network
        if stack.index() <= self._place or (later is TRAIN and edited.network is not before):
            return  # something else has been opened
        stack.setIndex(self._place)
        options = options_of(session.problem).replace(temperature=live.record.training.temperature)
        self._records[live.network] = live.record
        document.edit(TRAIN, session.problem.plain(live.network, training=options))
        self._trainer.problem = session.problem
        if later is not None and later is not TRAIN:
            document.edit(later, edited.plain(merged(before, live.network, edited.network), training=options))

    @Slot()
    def _yield_to_edits(self) -> None:
        if self._in_stretch and self._trainer:
            edited = self._document.stack.index() != self._place + (self._live is not None)
            if edited or self._session.problem.network is not self._trainer.problem.network:
                self.stop()

    @Slot()
    def _follow_problem(self) -> None:
        self.error = None

    @Slot(object)
    def _fail(self, error: Message) -> None:
        self.stop()
        self.error = error
        self.changed.emit()

    @Slot()
    def _greet(self) -> None:
        self.stop()
        self._trainer = None
        self.show("patterns")
        self._come_forward()

    def _come_forward(self) -> None:
        if self._session.problem.patterns is not None:
            self._session.panel_wanted.emit("learn")
