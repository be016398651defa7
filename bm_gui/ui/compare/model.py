"""The comparison and the scan of the open network, and what the user has chosen in their panel."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QObject, Signal, Slot

from bm_gui.core.comparison import MOST_ROWS, Row
from bm_gui.core.messages import InputError, Progress
from bm_gui.core.network import Indices
from bm_gui.core.scan import Scan, Thermal
from bm_gui.problems.ising import Ising, onsager_energy
from bm_gui.ui.live.session import Session
from bm_gui.ui.toolkit.tasks import Task

CURRENT, SCAN = "current", "scan"


class CompareModel(QObject):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._network = session, session.problem.network
        self.rows: list[Row] = []
        self.scan: Scan | None = None
        self.onsager: Thermal | None = None
        self.opened: tuple[Row, int] | None = None
        """The row and number of the run that was last sent to the debugger."""
        self.subject = "rate"
        """CURRENT, SCAN, or the setting to sweep."""
        self.typed: dict[str, str] = {}
        """The values that the user has typed for each subject."""
        self.runs, self.by_best, self.plot = "1,000", False, "value"
        self.task = Task(self)
        self._filling_rows, self._waiting = False, list[Row]()
        session.problem_changed.connect(self._follow_network)

    def choose(self, **choices: object) -> None:
        for name, value in choices.items():
            setattr(self, name, value)
        self.changed.emit()

    def add(self, row: Row) -> None:
        """A row with the same settings as an earlier one takes its place."""
        rows = [row if row.same_as(other) else other for other in self.rows]
        if row not in rows:
            rows.append(row)
        if len(rows) > MOST_ROWS:
            raise InputError("A comparison holds {most} rows. Right-click one to remove it.", most=MOST_ROWS)
        self.rows = rows
        if self.task.busy and self._filling_rows:
            self._waiting.append(row)
            self.changed.emit()
        else:
            self._fill([row])

    def compare(self, rows: list[Row]) -> None:
        self.rows, self.opened = rows, None
        self._fill(list(rows))

    def start_scan(self, scan: Scan) -> None:
        def work(progress: Progress) -> None:
            from bm_gui.core.measure import fill_scan

            fill_scan(scan, progress)

        self.scan, self.onsager, self._filling_rows = scan, self._onsager(scan), False
        self.task.start(work)
        self.changed.emit()

    def remove(self, row: Row) -> None:
        self.rows = [other for other in self.rows if other is not row]
        if not self.rows:
            self.clear(scan=False)
        self.changed.emit()

    def clear(self, scan: bool) -> None:
        if scan != self._filling_rows:
            self.task.cancel()
        if scan:
            self.scan = None
        else:
            self.rows, self.opened = [], None
        self.changed.emit()

    def open_one_of(self, row: Row, runs: Indices) -> None:
        """Show one of these runs at its end. Asking again gives the next."""
        last = self.opened[1] if self.opened and self.opened[0] is row and self.opened[1] in runs else -1
        run = int(runs[np.searchsorted(runs, last, side="right") % len(runs)])
        problem, settings = self._session.problem, row.course.settings
        if settings.over(problem.settings) != settings:
            problem = replace(problem, settings=settings)  # or it would bring back a limit that the row does not have
        self._session.open(problem, settings, run, keep_speed=True)
        self._session.seek(int(row.steps[run]))
        self.choose(opened=(row, run))

    def _fill(self, rows: list[Row]) -> None:
        def work(progress: Progress) -> None:
            from bm_gui.core.measure import fill_rows

            fill_rows(rows, progress)

        self._filling_rows, self._waiting = True, []
        self.task.start(work, self._filled)
        self.changed.emit()

    def _filled(self, _: None) -> None:
        if waiting := [row for row in self._waiting if row in self.rows]:
            self._fill(waiting)

    def _onsager(self, scan: Scan) -> Thermal | None:
        problem = self._session.problem
        if not isinstance(problem, Ising) or problem.recipe.field or scan.course.clamp:
            return None
        temperatures, nudge = scan.finer(8), 1e-4
        colder, here, hotter = (
            problem.network.size * np.array([onsager_energy(value) for value in factor * temperatures])
            for factor in (1 - nudge, 1, 1 + nudge)
        )
        return Thermal(temperatures, here, (hotter - colder) / (2 * nudge * temperatures))

    @Slot()
    def _follow_network(self) -> None:
        if self._session.problem.network is not self._network:
            self._network, self.typed = self._session.problem.network, {}
            self.clear(scan=True)
            self.clear(scan=False)
