"""The status line: where the run stands, what its state means, and why it ended."""

from PySide6.QtCore import Qt, Slot
from PySide6.QtWidgets import QSizePolicy

from bm_gui.core.cooling import ENDLESS
from bm_gui.ui.debugger.exact_model import ExactModel
from bm_gui.ui.document.model import Document
from bm_gui.ui.live.frame import Frame
from bm_gui.ui.live.panel import Panel
from bm_gui.ui.live.session import Session
from bm_gui.ui.toolkit.i18n import energy_text, number, text_of, tr, translated
from bm_gui.ui.toolkit.theme import theme
from bm_gui.ui.toolkit.widgets import TaskProgress, column, label, row

SEPARATOR = "  ·  "


def figures(frame: Frame) -> str:
    end = frame.courses[-1].end
    parts = [
        tr("step {step:,} of {end:,}", step=frame.step, end=int(end))
        if end < ENDLESS
        else tr("step {step:,}", step=frame.step),
        f"T {number(frame.temperature, 3)}",
        f"E {energy_text(frame.energy)}",
        tr("best {energy}", energy=energy_text(frame.best_energy)),
    ]
    if frame.accepted is not None:
        parts.append(tr("{share:.0%} accepted", share=frame.accepted))
    if frame.run:
        parts.append(tr("run {number:,}", number=frame.run))
    return SEPARATOR.join(parts)


def activity(frame: Frame) -> str:
    if frame.seeking:
        return tr("seeking…")
    if frame.running:
        return tr("running")
    if frame.stop_reason:
        return {
            "cold": tr("ended: cooled to the final temperature"),
            "frozen": tr("ended: frozen, the energy stopped changing"),
            "limit": tr("ended: reached the step limit"),
        }[frame.stop_reason]
    if frame.hit:
        return {
            "neuron": tr("paused: the neuron flipped"),
            "uphill": tr("paused: an uphill move was accepted"),
            "new_best": tr("paused: a new best"),
            "energy_below": tr("paused: the energy fell below the breakpoint"),
            "temperature_below": tr("paused: the temperature fell below the breakpoint"),
            "ground": tr("paused: reached the ground state"),
        }[frame.hit]
    return tr("paused") if frame.step else tr("ready: press Run")


def meaning(session: Session, frame: Frame) -> str:
    """The answer in the problem's terms, and once the run has ended, how good it is."""
    answer = text_of(frame.answer) if frame.answer else ""
    if frame.best_state is None:
        return answer
    verdict = text_of(frame.diagnosis) if frame.diagnosis else session.part(ExactModel).verdict(frame)
    if answer and frame.best_energy < frame.energy:
        answer = tr("{answer} (the best state, at step {step:,})", answer=answer, step=frame.best_step)
    return SEPARATOR.join(filter(None, [answer, verdict]))


class StatusLine(Panel):
    refresh_seconds = 0.1

    def __init__(self, session: Session, with_figures: bool = True) -> None:
        super().__init__(session)
        self._with_figures = with_figures
        self._figures = label(name="status")
        self._meaning = label(look="heading", wrap=True, name="answer")
        self._work = label(look="muted", name="work_name")
        self._done = label(look="success", name="confirmation")
        self._editing = session.part(Document).changes.task
        bars = TaskProgress(session.task, "work"), TaskProgress(self._editing, "edit")
        for bar in bars:
            bar.setFixedWidth(theme().px(220))
        for text in (self._figures, self._meaning):
            text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            text.setMinimumHeight(theme().px(19))
        self.setLayout(row((column(self._meaning, self._figures, spacing=1), 1), self._done, self._work, *bars))
        self._figures.setVisible(with_figures)
        self.setContentsMargins(theme().px(6), 0, 0, 0)
        for task in (session.task, self._editing):
            task.changed.connect(self._show_work)
        session.confirmation_changed.connect(self._show_confirmation)
        session.part(ExactModel).changed.connect(self.refresh)

    def show_problem(self) -> None:
        if self.session.frame is None:
            self._figures.setText(tr("Preparing the engine…"))
            self._meaning.setText(self._introduction())

    def show_frame(self, frame: Frame) -> None:
        self._figures.setText(figures(frame) + SEPARATOR + activity(frame))
        parts = [meaning(self.session, frame) if frame.horizon else ""]
        if not self._with_figures and (frame.hit or frame.stop_reason):
            parts.append(activity(frame))
        self._meaning.setText(SEPARATOR.join(filter(None, parts)) or self._introduction())

    def _introduction(self) -> str:
        problem = self.session.problem
        return text_of(problem.reading) if problem.reading else translated(problem.description)

    @Slot()
    def _show_work(self) -> None:
        editing = tr("Making the change…") if self._editing.busy else ""
        self._work.setText(text_of(self.session.busy_with) if self.session.task.busy else editing)

    @Slot()
    def _show_confirmation(self) -> None:
        text = text_of(self.session.confirmation or "")
        self._done.setText(self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, theme().px(340)))
