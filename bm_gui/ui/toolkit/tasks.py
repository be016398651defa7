"""Long work off the GUI thread, with progress and cancel."""

import threading
import time
from collections.abc import Callable
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal, Slot

from bm_gui.core.messages import Cancelled, InputError, Progress

T = TypeVar("T")


class Task(QObject):
    """Runs one piece of work at a time. Starting another cancels the one before, whose result is dropped.

    Give it a parent inside the session, which waits for its threads when the window closes.
    """

    changed = Signal()
    """`busy` or `fraction` has changed."""
    stopped = Signal()
    """`cancel` was called."""
    finished = Signal(object)
    """Carries the result, for a widget, which may be gone by then."""
    failed = Signal(object)
    """Carries the InputError that the work raised."""
    _returned = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.busy, self.fraction = False, 0.0
        self.cancellable = True
        """Whether to offer the user a way to stop it."""
        self._closed = False
        self._cancelled = threading.Event()
        self._threads: list[threading.Thread] = []
        self._returned.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def start(self, work: Callable[[Progress], T], done: Callable[[T], object] | None = None) -> None:
        """Call `work` on a thread, then `done`, or else `finished`, with its result on the GUI thread."""
        if self._closed:  # nobody would wait for the thread
            return
        done = done or self.finished.emit
        self._cancelled.set()
        self._cancelled = cancelled = threading.Event()
        self._threads = [thread for thread in self._threads if thread.is_alive()]
        self._threads.append(threading.Thread(target=self._run, args=(work, done, cancelled), daemon=True))
        self._threads[-1].start()
        self._show(True, 0.0)

    @Slot()
    def cancel(self) -> None:
        self._cancelled.set()
        self._show(False, 0.0)
        self.stopped.emit()

    def close(self) -> None:
        self._closed = True
        self.cancel()
        for thread in self._threads:
            thread.join()

    def _run(self, work: Callable[[Progress], Any], done: Callable[[Any], object], cancelled: threading.Event) -> None:
        reported = time.monotonic()

        def progress(fraction: float) -> None:
            nonlocal reported
            if cancelled.is_set():
                raise Cancelled
            if time.monotonic() > reported + 0.05:
                reported = time.monotonic()
                self._returned.emit((cancelled, None, fraction))

        try:
            self._returned.emit((cancelled, done, work(progress)))
        except Cancelled:
            pass
        except Exception as error:
            self._returned.emit((cancelled, self._fail, error))

    @Slot(object)
    def _deliver(self, message: tuple[threading.Event, Callable[[Any], object] | None, Any]) -> None:
        cancelled, receiver, value = message
        if cancelled.is_set():
            return
        if receiver is None:
            self._show(True, value)
        else:
            self._show(False, 1.0)
            receiver(value)

    def _fail(self, error: Exception) -> None:
        if not isinstance(error, InputError):
            raise error
        self.failed.emit(error)

    def _show(self, busy: bool, fraction: float) -> None:
        self.busy, self.fraction = busy, fraction
        self.changed.emit()
