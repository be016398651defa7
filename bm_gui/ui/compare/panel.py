"""The Compare panel: what to run, and the results as they fill in."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cached_property, partial
from pathlib import Path

from PySide6.QtCore import QTimer, Slot
from PySide6.QtWidgets import QLineEdit, QMenu, QSizePolicy, QStackedLayout

from bm_gui.core.comparison import Row, sweep
from bm_gui.core.course import Course
from bm_gui.core.messages import InputError
from bm_gui.core.scan import SAMPLES, SCAN_HEADER, Scan, suggested_ends
from bm_gui.files import comparison_tables
from bm_gui.files.export import write_csv
from bm_gui.ui.compare.labels import named_values, row_titles
from bm_gui.ui.compare.model import CURRENT, SCAN, CompareModel
from bm_gui.ui.compare.results import RowsView, ScanView
from bm_gui.ui.document.model import Document
from bm_gui.ui.document.writer import Writer
from bm_gui.ui.live.frame import Frame
from bm_gui.ui.live.panel import Panel
from bm_gui.ui.live.session import Session
from bm_gui.ui.toolkit.dialogs import choose_file
from bm_gui.ui.toolkit.fields import parse_number, whole_if_it_is
from bm_gui.ui.toolkit.i18n import tr
from bm_gui.ui.toolkit.painting import RIGHT
from bm_gui.ui.toolkit.theme import theme
from bm_gui.ui.toolkit.widgets import Choices, Remark, TaskProgress, button, column, described, label, row

FIRST_REDRAWS, LATER_REDRAWS = 100, 500  # milliseconds apart: the more runs have ended, the less the picture changes
Table = Callable[[], Iterable[Iterable[object]]]


class ComparePanel(Panel):
    refresh_seconds = 0.25

    def __init__(self, session: Session, with_files: bool = True) -> None:
        super().__init__(session)
        self._model = model = session.part(CompareModel)
        self._shown: object = None
        subjects = {
            "rate": tr("Cooling rates"),
            "t0": tr("Start temperatures"),
            "updates_per_temperature": tr("Steps per T"),
            "rule": tr("Rules"),
            "order": tr("Orders"),
            "cooling": tr("Cooling schedules"),
            CURRENT: tr("Current settings"),
            SCAN: tr("Temperature scan"),
        }
        self._subject = Choices(
            "compare_subject", tr("What to compare"), tr("What to compare"), subjects, full_width=True
        )
        self._subject.activated.connect(self._choose_subject)
        self._values = described(
            QLineEdit(), "compare_values", tr("Values"), tr("Numbers, separated by commas or spaces")
        )
        self._values.textEdited.connect(self._note_values)
        self._runs = described(QLineEdit(), "compare_runs", tr("Runs"), tr("Independent runs of each"))
        self._runs.setAlignment(RIGHT)
        self._runs.setFixedWidth(theme().px(66))
        self._runs.textChanged.connect(self._note_runs)
        for field in (self._values, self._runs):
            field.returnPressed.connect(self._start)
        self._go = button("compare_start", "", tr("Compare"), self._start, primary=True)
        self._export = button("compare_export", "", tr("Export as CSV"), self._offer_export, "tray-arrow-down")
        self._clear = button(
            "compare_clear", "", tr("Clear the results"), lambda: model.clear(model.subject == SCAN), "delete-outline"
        )
        self._error, self._hint = Remark(name="compare_error"), label(look="muted", name="compare_hint", centred=True)
        self._hint.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._empty = label(look="muted", wrap=True, name="compare_empty", centred=True)
        self._empty.setMargin(theme().px(24))
        self._pages = QStackedLayout()
        self._pages.addWidget(self._empty)
        progress = TaskProgress(model.task, "compare")
        # The hint and the progress bar take turns in one line, so the plots do not jump.
        self._hint.setFixedHeight(progress.sizeHint().height())
        form = row(self._subject, (self._values, 1), label(tr("Runs")), self._runs, self._go, self._export, self._clear)
        self.setLayout(column(form, self._error, (self._pages, 1), self._hint, progress, margin=4, spacing=3))
        if not with_files:  # beside a lesson on a projector the values need their room
            self._export.hide()
            self._clear.hide()
        self._redraw = QTimer(self, singleShot=True)
        self._redraw.timeout.connect(self._show_progress)
        model.changed.connect(self._show_results)
        model.task.changed.connect(self._note_progress)
        model.task.failed.connect(self._error.say)
        QTimer.singleShot(FIRST_REDRAWS, self, lambda: self._rows_view)

    # Plots are slow to build, so the panel appears first, and its views follow.
    @cached_property
    def _rows_view(self) -> RowsView:
        self._pages.addWidget(view := RowsView(self.session))
        return view

    @cached_property
    def _scan_view(self) -> ScanView:
        self._pages.addWidget(view := ScanView(self.session))
        return view

    def _filled_view(self) -> RowsView | ScanView | None:
        if self._model.subject == SCAN:
            return None if self._model.scan is None else self._scan_view
        return self._rows_view if self._model.rows else None

    def showEvent(self, event: object) -> None:
        self._show_results()

    def show_frame(self, frame: Frame) -> None:
        model, subject = self._model, self._model.subject
        if self._shown != (frame.course, subject):
            self._shown = frame.course, subject
            self._values.setEnabled(subject != CURRENT and subject not in named_values())
            self._values.setText(model.typed.get(subject, _suggested_values(frame.course, subject)))
            self._values.setCursorPosition(0)
        self._hint.setText(self._advice(frame))

    def _advice(self, frame: Frame) -> str:
        model = self._model
        if model.subject == SCAN:
            if model.scan is None:
                return ""
            sweeps = SAMPLES * model.scan.spacing // len(model.scan.course.free)
            return tr("At each T, a run settles for {sweeps:,} sweeps and is then sampled as long.", sweeps=sweeps)
        for index, shown in enumerate(model.rows):
            if model.opened == (shown, frame.run) and shown.course.settings == frame.course.settings:
                title = ", ".join(row_titles(model.rows)[index])
                return tr("Run {run} of {row} is open. Click its bar again for the next.", run=frame.run, row=title)
        if model.rows and self._rows_view.optimum_only_passed:
            return tr("Some runs passed the optimum, but none ended there. Try “Best state visited”.")
        return tr("Click a bar to open one of its runs in the debugger.") if model.rows else ""

    @Slot()
    def _show_results(self) -> None:
        if not self.isVisible():
            return
        model, view = self._model, self._filled_view()
        self._redraw.setInterval(FIRST_REDRAWS)
        self._subject.show_value(model.subject)
        if self._runs.text() != model.runs:
            self._runs.setText(model.runs)
        verb, tip, invitation = _wording(model.subject)
        self._go.setText(verb)
        described(self._go, "compare_start", verb, tip)
        self._empty.setText(invitation)
        self._export.setEnabled(view is not None)
        self._clear.setEnabled(view is not None)
        self._hint.setVisible(not model.task.busy)
        self._pages.setCurrentWidget(view or self._empty)
        if view:
            view.show_results()
        self.refresh()

    @Slot()
    def _show_progress(self) -> None:
        if self.isVisible() and (view := self._filled_view()):
            view.show_progress()

    @Slot()
    def _note_progress(self) -> None:
        if not self._model.task.busy:
            self._show_results()
        elif not self._redraw.isActive():
            self._redraw.start(min(LATER_REDRAWS, round(1.2 * self._redraw.interval())))

    @Slot()
    def _choose_subject(self) -> None:
        self._error.say()
        self._model.choose(subject=self._subject.currentData())

    @Slot(str)
    def _note_values(self, text: str) -> None:
        self._model.typed[self._model.subject] = text

    @Slot(str)
    def _note_runs(self, text: str) -> None:
        self._model.runs = text

    @Slot()
    def _start(self) -> None:
        model, frame, subject = self._model, self.session.frame, self._model.subject
        if frame is None:
            return
        self._error.say()
        try:
            # In mid-run the frame's course starts from the last intervention, and these runs start from step 0.
            course = Course.start(frame.problem.network, frame.settings_of_any_run)
            runs = whole_if_it_is(parse_number(self._runs.text()))
            if subject == CURRENT:
                model.add(Row(course, runs))
            elif subject == SCAN:
                model.start_scan(Scan(course, _numbers(self._values.text()), runs))
            else:
                model.compare(
                    sweep(course, subject, named_values().get(subject) or _numbers(self._values.text()), runs)
                )
        except InputError as error:
            self._error.say(error)

    def _offer_export(self) -> None:
        model, rows = self._model, self._model.rows
        if model.subject == SCAN and model.scan:
            self._save("scan", SCAN_HEADER, model.scan.table)
            return
        menu = QMenu(self._export)
        menu.aboutToHide.connect(menu.deleteLater)
        for title, name, header, table in (
            (
                tr("Summary of each row…"),
                "summary",
                comparison_tables.SUMMARY_HEADER,
                partial(comparison_tables.summary_table, rows, model.by_best),
            ),
            (tr("Every run…"), "runs", comparison_tables.RUNS_HEADER, partial(comparison_tables.runs_table, rows)),
            (
                tr("Mean energy by step…"),
                "curves",
                comparison_tables.CURVES_HEADER,
                partial(comparison_tables.curves_table, rows),
            ),
        ):
            menu.addAction(title, partial(self._save, name, header, table))
        menu.popup(self._export.mapToGlobal(self._export.rect().bottomLeft()))

    def _save(self, name: str, header: Iterable[str], table: Table) -> None:
        def export(path: Path) -> None:
            self.session.part(Writer).export(path, lambda _: write_csv(path, header, table()))

        stem = f"{self.session.part(Document).file_stem}-{name}"
        choose_file(self.window(), tr("Export as CSV"), ["CSV (*.csv)"], export, stem, ".csv")


def _wording(subject: str) -> tuple[str, str, str]:
    """The start button's text and tooltip, and what the empty panel says."""
    if subject == SCAN:
        return (
            tr("Scan"),
            tr("Sample at 20 temperatures between these two"),
            tr("Press Scan to measure the mean energy and the heat capacity between these two temperatures."),
        )
    if subject == CURRENT:
        return (
            tr("Add row"),
            tr("Run the current settings many times, and add them to the comparison"),
            tr("Press Add row to run the current settings many times. Then change a setting, and add another."),
        )
    return (
        tr("Compare"),
        tr("Run each value many times, in place of the rows now shown"),
        tr("Press Compare to run each value many times, and see how often it finds the optimum."),
    )


def _suggested_values(course: Course, subject: str) -> str:
    if subject == CURRENT:
        return tr("as they are set now")
    if subject in named_values():
        return tr("all {count}", count=len(named_values()[subject]))
    if subject == "updates_per_temperature":
        return ", ".join(str(factor * len(course.free)) for factor in (1, 4, 16, 64))
    if subject == "rate":
        return "0.5, 0.8, 0.9, 0.95, 0.99"
    hot, cold = suggested_ends(course)
    values = (hot, cold) if subject == SCAN else (hot / 4, hot / 2, hot, 2 * hot, 4 * hot)
    return ", ".join(f"{value:.3g}" for value in values)


def _numbers(text: str) -> list[float]:
    """Commas separate the numbers unless semicolons do, as in 0,8; 0,9."""
    text = unicodedata.normalize("NFKC", text)
    return [
        whole_if_it_is(parse_number(word)) for word in re.split(r"[;\s]+" if ";" in text else r"[,、\s]+", text) if word
    ]
