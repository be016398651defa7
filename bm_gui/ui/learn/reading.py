"""Patterns into the document: from the table, the clipboard or a file."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import cast

import numpy as np
from PySide6.QtCore import Slot
from PySide6.QtWidgets import QApplication, QCheckBox, QFormLayout, QLineEdit, QPushButton

from bm_gui.core.messages import InputError, Message, Progress
from bm_gui.core.network import Network, State
from bm_gui.files.patterns import patterns_from_text, read_patterns
from bm_gui.learning.task import checked_patterns, column_names, pattern_neurons
from bm_gui.problems.problem import Problem
from bm_gui.ui.document.model import Document
from bm_gui.ui.learn.model import Learning
from bm_gui.ui.learn.studies import Studies
from bm_gui.ui.live.session import Session
from bm_gui.ui.toolkit.dialogs import Question, choose_file
from bm_gui.ui.toolkit.fields import parse_number, parse_whole
from bm_gui.ui.toolkit.i18n import text_of, tr
from bm_gui.ui.toolkit.theme import theme
from bm_gui.ui.toolkit.widgets import Remark, column, described, holding, label

Read = Callable[..., State]
"""`read_patterns` or `patterns_from_text`, with its source given."""
MOST_FULLY_LINKED = 12  # columns, up to which the offered network is not restricted
MOST_HIDDEN = 64


def patterns_of(session: Session) -> State:
    problem = session.problem
    empty = problem.patterns is None
    return np.zeros((0, len(pattern_neurons(problem.network))), np.uint8) if empty else cast(State, problem.patterns)


def set_patterns(session: Session, text: Message, patterns: State) -> None:
    session.part(Learning).stop()
    problem = session.problem if session.problem.recipe is None else session.problem.plain(session.problem.network)
    session.part(Document).edit(text, replace(problem, patterns=patterns if patterns.size else None))


def add_patterns(session: Session, patterns: State) -> None:
    set_patterns(session, Message("Add patterns"), np.vstack([patterns_of(session), patterns]))


def open_patterns(session: Session) -> None:
    def chosen(path: Path) -> None:
        read = partial(read_patterns, path, names=column_names(session.problem.network))
        ReadingDialog(session, path.name, read).open()

    tables = tr("Pattern table") + " (*.csv *.tsv *.txt *.xlsx)"
    choose_file(session.window, tr("Open patterns"), [tr("All files") + " (*)", tables], chosen)


def paste_patterns(session: Session) -> None:
    """Rows that fit are added at once. For others, the dialog says what is wrong."""
    read = partial(patterns_from_text, QApplication.clipboard().text(), names=column_names(session.problem.network))

    def attempt(progress: Progress) -> State | None:
        try:
            return read(progress=progress)
        except InputError:
            return None

    def done(patterns: State | None) -> None:
        if patterns is not None and patterns.shape[1] == patterns_of(session).shape[1]:
            add_patterns(session, patterns)
        else:
            ReadingDialog(session, tr("Pasted patterns"), read).open()

    session.part(Studies).reading.start(attempt, done)


class ReadingDialog(Question):
    """Reads the table again whenever an option changes, and offers a network that fits it if the open one does not."""

    def __init__(self, session: Session, name: str, read: Read) -> None:
        self._session, self._name, self._read = session, name, read
        self._task, self._patterns = session.part(Studies).reading, cast(State | None, None)

        def field(key: str, text: str, tip: str, placeholder: str, form: QFormLayout) -> QLineEdit:
            form.addRow(text, result := described(QLineEdit(placeholderText=placeholder), f"reading_{key}", text, tip))
            form.setSpacing(theme().px(8))
            return result

        form, network = QFormLayout(), QFormLayout()
        tip = tr("Use only so many leading columns, which leaves out labels at the end of each row")
        self._columns = field("columns", tr("Leading columns"), tip, tr("All"), form)
        tip = tr("Values from this one up are on, and the others off")
        self._cutoff = field("cutoff", tr("Cut-off"), tip, tr("None: only 0 and 1, or −1 and 1"), form)
        tip = tr(
            "So many of the last columns are outputs, and the others inputs. With none, it learns without a teacher."
        )
        self._outputs = field("outputs", tr("Output neurons"), tip, "0", network)
        self._hidden = field(
            "hidden", tr("Hidden neurons"), tr("How many hidden neurons the network gets"), "", network
        )
        tip = tr("Link only hidden neurons to the others, which learns far faster")
        self._restricted = described(QCheckBox(tr("Restricted")), "reading_restricted", tr("Restricted"), tip)
        network.addRow("", self._restricted)
        self._summary = label(wrap=True, name="reading_summary")
        self._misfit = Remark("muted", name="reading_misfit")
        self._offer = holding(
            column(self._misfit, label(tr("An untrained network that fits them"), "heading"), network)
        )
        parent = session.window
        super().__init__(parent, "reading", name, form, self._summary, self._offer)
        self.cancellable()
        self.answer("add", tr("Add"), tr("Add these to the patterns in the table"), self._add)
        self.answer("use", tr("Use these"), tr("Put these in place of the table’s patterns"), self._use, primary=True)
        for option in (self._columns, self._cutoff):
            option.textChanged.connect(self._start)
        self._task.failed.connect(self._refuse)
        self.finished.connect(self._task.cancel)
        self._start()

    @property
    def _fits(self) -> bool:
        return self._patterns is not None and self._patterns.shape[1] == patterns_of(self._session).shape[1]

    @Slot()
    def _start(self) -> None:
        try:
            columns, cutoff = parse_whole(self._columns.text()), self._cutoff.text().strip()
            read = partial(self._read, columns=columns, cutoff=float(parse_number(cutoff)) if cutoff else None)
        except InputError as error:
            self._task.cancel()
            self._refuse(error)
        else:
            self._show(None, tr("Reading…"))
            self._task.start(lambda progress: read(progress=progress), self._take)

    def _take(self, patterns: State) -> None:
        count, width = patterns.shape
        side, text = math.isqrt(width), tr("Patterns: {count:,}. Columns: {width:,}.", count=count, width=width)
        if side >= 8 and side**2 != width:
            text = tr(
                "Patterns: {count:,}. Columns: {width:,}. If they are images of {side}×{side} with labels, use the "
                "leading {pixels:,} columns.",
                count=count,
                width=width,
                side=side,
                pixels=side**2,
            )
        self._hidden.setPlaceholderText(str(min(max(2, width // 2), MOST_HIDDEN)))
        self._restricted.setChecked(width > MOST_FULLY_LINKED)
        try:
            checked_patterns(self._session.problem.network, patterns[:1])
        except InputError as error:
            self._misfit.say(error)
        self._show(patterns, text)

    @Slot(object)
    def _refuse(self, error: InputError) -> None:
        self._show(None, "")
        self.error.say(text_of(error))

    def _show(self, patterns: State | None, summary: str) -> None:
        self._patterns = patterns
        self.error.say()
        self._summary.setText(summary)
        self._offer.setVisible(patterns is not None and not self._fits)
        add, use = (cast(QPushButton, self.findChild(QPushButton, name)) for name in ("reading_add", "reading_use"))
        add.setVisible(self._fits and self._session.problem.patterns is not None)
        use.setEnabled(patterns is not None)
        use.setText(tr("Use these") if patterns is None or self._fits else tr("Make this network"))
        self.resize(self.width(), self.heightForWidth(self.width()))

    def _add(self) -> None:
        add_patterns(self._session, cast(State, self._patterns))

    def _use(self) -> None:
        session, patterns, name = self._session, cast(State, self._patterns), self._name
        if self._fits:
            set_patterns(session, Message("Open patterns"), patterns)
            return
        width = patterns.shape[1]
        outputs = parse_whole(self._outputs.text()) or 0
        hidden = parse_whole(self._hidden.text())
        hidden = int(self._hidden.placeholderText()) if hidden is None else hidden
        if not 0 <= outputs < width:
            raise InputError("The number of outputs must be from 0 to {most:,}.", most=width - 1)
        if hidden < 0:
            raise InputError("The numbers of neurons must be whole numbers from 0.")
        inputs, visible = (width - outputs, 0) if outputs else (0, width)
        build = partial(
            Network.untrained, inputs, outputs, visible, hidden, self._restricted.isChecked() and hidden > 0
        )

        def use(network: Network) -> None:
            session.part(Learning).stop()
            problem = Problem(network=network, patterns=patterns, title=name, notes=session.problem.notes)
            session.part(Document).edit(Message("Make a network for the patterns"), problem, keep_state=False)

        session.work_on(Message("Making the network…"), lambda _: build(), use)
