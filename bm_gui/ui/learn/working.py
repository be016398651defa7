"""The working phase: a question for the annealer, its answer, and the test of all patterns."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSignalBlocker, Slot
from PySide6.QtGui import QColor, QMouseEvent, QPainter
from PySide6.QtWidgets import QWidget

from bm_gui.core.network import Floats, Indices
from bm_gui.learning.task import pattern_neurons, with_role
from bm_gui.ui.learn.drawing import FREE, Drawing, Pad, shape_of, titled
from bm_gui.ui.learn.studies import Studies
from bm_gui.ui.live.frame import Frame
from bm_gui.ui.live.session import Session
from bm_gui.ui.toolkit.i18n import number, text_of, tr
from bm_gui.ui.toolkit.painting import CENTRE, LEFT, RIGHT, draw_text
from bm_gui.ui.toolkit.theme import theme
from bm_gui.ui.toolkit.widgets import Remark, button, column, count_box, label, row

SURE = 0.9
MOST_LABELLED, MOST_BARS = 10, 200


class QuestionPad(Pad):
    following = {FREE: 1, 1: 0, 0: FREE}  # noqa: RUF012

    def __init__(self, session: Session) -> None:
        tip = tr("Click or drag to clamp neurons on, then off, then to leave them to the network")
        super().__init__(session, "question", tr("Question"), tip)

    def values(self) -> Indices:
        network, clamp = self.session.problem.network, self.studies.clamp
        values = np.full(network.size, FREE)
        values[list(clamp)] = list(clamp.values())
        return values[pattern_neurons(network)]

    def painted(self, values: Indices) -> None:
        pairs = zip(pattern_neurons(self.session.problem.network).tolist(), values.tolist(), strict=True)
        self.studies.ask({neuron: value for neuron, value in pairs if value != FREE})


class AnswerPad(Pad):
    following: dict[int, int] = {}  # noqa: RUF012
    refresh_seconds = 0.05

    def __init__(self, session: Session) -> None:
        tip = tr("The state of the run, at the step that is shown")
        super().__init__(session, "working_answer", tr("Answer"), tip)

    def values(self) -> Indices:
        frame, neurons = self.session.frame, pattern_neurons(self.session.problem.network)
        return np.full(len(neurons), FREE) if frame is None else frame.state[neurons].astype(np.intp)

    def show_frame(self, frame: Frame) -> None:
        self.update()


class ScoreBars(Drawing):
    def __init__(self, session: Session) -> None:
        tip = tr("A mark shows what a perfect network would score. Click a bar to ask about its pattern.")
        super().__init__(session, "scores", tr("Test of all patterns"), tip)
        self._bars: dict[int, QRectF] = {}
        self.studies.scores.task.changed.connect(self._redraw)

    def draw(self, painter: QPainter) -> None:
        t, study, self._bars = theme(), self.studies.scores, {}
        if study.result is None and study.task.busy:
            self.say(painter, tr("Testing… {done:.0%}", done=study.task.fraction))
            return
        if (scores := study.result) is None:
            self.say(
                painter, text_of(study.error or tr("Test all gives each pattern’s probability of the right output."))
            )
            return
        values, targets = scores.values, scores.targets
        right, teacher = values > SURE * targets, len(with_role(self.learning.network, "input")) > 0
        if teacher:
            verdict = tr("Learned: {right} of {count} patterns", right=int(right.sum()), count=len(values))
            colour, colours = t.best if right.all() else t.error, np.where(right, t.best, t.error).tolist()
        else:
            # A pattern that is repeated counts once.
            total = np.mean(values / targets) if scores.exact else values.mean()
            verdict = tr("Together: {total:.0%}", total=total) if scores.exact else tr("Mean: {mean:.0%}", mean=total)
            colour, colours = t.text, [t.exact] * len(values)
        self.setAccessibleDescription(verdict)
        box = titled(painter, titled(painter, self.area, verdict, colour), text_of(scores.label))
        top = 1.0 if teacher or not scores.exact else min(1.0, 1.1 * max(values.max(), targets.max()))
        (self._draw_rows if len(values) <= MOST_LABELLED else self._draw_columns)(
            painter, box, values, targets, top, colours
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for index, bar in self._bars.items():
            if bar.contains(event.position()):
                self.studies.ask_pattern(index)

    def _name(self, index: int) -> str:
        network, patterns = self.learning.network, self.session.problem.patterns
        if patterns is None or patterns.shape[1] > 8:
            return str(index + 1)
        given, digits = np.isin(pattern_neurons(network), with_role(network, "input")), patterns[index].astype(str)
        return " → ".join("".join(part) for part in (digits[given], digits[~given]) if len(part))

    def _draw_rows(
        self, painter: QPainter, box: QRectF, values: Floats, targets: Floats, top: float, colours: list[str]
    ) -> None:
        t, names = theme(), list(map(self._name, range(len(values))))
        painter.setFont(t.font())
        left = box.left() + max(map(painter.fontMetrics().horizontalAdvance, names)) + t.px(10)
        width, height = box.right() - left - t.px(46), min(box.height() / len(values), t.px(64))
        for index, value in enumerate(values.tolist()):
            y = box.center().y() + (index + 0.5 - len(values) / 2) * height
            self._bars[index] = bar = QRectF(left, y - 0.32 * height, width, 0.64 * height)
            painter.fillRect(bar, QColor(t.window))
            painter.fillRect(bar.adjusted(0, 0, width * (value / top - 1), 0), QColor(colours[index]))
            painter.fillRect(
                QRectF(left + width * targets[index] / top - 1, y - 0.42 * height, 2, 0.84 * height), QColor(t.text)
            )
            draw_text(painter, QPointF(left - t.px(6), y), names[index], align=RIGHT)
            draw_text(painter, QPointF(bar.right() + t.px(6), y), f"{value:.3f}", align=LEFT)

    def _draw_columns(
        self, painter: QPainter, box: QRectF, values: Floats, targets: Floats, top: float, colours: list[str]
    ) -> None:
        t, font, count = theme(), theme().font(0.85), len(values)
        box = box.adjusted(t.px(44), t.px(6), 0, -t.px(18))
        shown = np.arange(count)
        text = tr("Patterns 1 to {count:,}", count=count)
        if count > MOST_BARS:
            shown = np.argsort(values)[np.linspace(0, count - 1, MOST_BARS).astype(int)]
            text = tr("{count:,} patterns, from worst to best", count=count)
        width = box.width() / len(shown)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for place, index in enumerate(shown.tolist()):
            self._bars[index] = bar = QRectF(box.left() + place * width, box.top(), width - (width > 4), box.height())
            painter.fillRect(bar, QColor(t.window))
            painter.fillRect(bar.adjusted(0, bar.height() * (1 - values[index] / top), 0, 0), QColor(colours[index]))
            painter.fillRect(
                QRectF(bar.left(), bar.bottom() - bar.height() * targets[index] / top - 1, width, 2), QColor(t.text)
            )
        for y, value in ((box.top(), top), (box.bottom(), 0)):
            draw_text(painter, QPointF(box.left() - t.px(4), y), number(value, 2), t.muted, font, RIGHT)
        draw_text(painter, QPointF(box.center().x(), box.bottom() + t.px(11)), text, t.muted, font)


class WorkingView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._studies = session, session.part(Studies)
        studies, tip = self._studies, tr("Clamp this pattern’s inputs, or its first half if there are no inputs")
        self._number = count_box("ask_pattern", tr("Pattern"), tip, 1, 1)
        self._number.setStyleSheet(f"QSpinBox {{ min-width: {theme().px(34)}px }}")
        self._number.setKeyboardTracking(False)
        self._number.setAlignment(CENTRE)
        self._number.valueChanged.connect(self._ask)
        self._next = button("next_pattern", "", tr("Ask about the next pattern"), self._ask_next, "chevron-right")
        tip = tr("Anneal the neurons that are not clamped. Step and Back work on this run as on any other.")
        complete = button("complete", tr("Complete"), tip, studies.complete, "play-outline")
        release = button("release_all", "", tr("Release every clamp"), lambda: studies.ask({}), "lock-open-outline")
        tip = tr("Work out how likely the network is to get each pattern right")
        self._test = button("test_all", tr("Test all"), tip, studies.test_all, "check-all")
        self._error = Remark(name="working_error")
        pads = []
        for text, pad in ((tr("Question"), QuestionPad(session)), (tr("Answer"), AnswerPad(session))):
            heading = label(text, "muted", centred=True)
            pads.append(column(heading, (pad, 1), spacing=0))
        self._pads = row((pads[0], 1), (pads[1], 1), spacing=4)
        asking = row(label(tr("Pattern"), "muted"), self._number, self._next, complete, release, None)
        testing = row(None, self._test, None)
        self.setLayout(
            row(
                (column(asking, self._error, (self._pads, 1)), 1),
                (column(testing, (ScoreBars(session), 1)), 1),
                spacing=12,
            )
        )
        studies.changed.connect(self._follow)
        studies.scores.task.changed.connect(self._name_test)
        self._follow()

    @Slot()
    def _follow(self) -> None:
        problem = self._session.problem
        for control in (self._number, self._next, self._test):
            control.setEnabled(problem.patterns is not None)
        with QSignalBlocker(self._number):
            self._number.setMaximum(1 if problem.patterns is None else len(problem.patterns))
            self._number.setValue(self._studies.chosen + 1)
        self._error.say(self._studies.refusal)
        directions = self._pads.Direction
        self._pads.setDirection(directions.LeftToRight if shape_of(problem.network) else directions.TopToBottom)

    @Slot()
    def _name_test(self) -> None:
        task = self._studies.scores.task
        self._test.setText(tr("Cancel") if task.busy and task.fraction else tr("Test all"))

    @Slot(int)
    def _ask(self, number: int) -> None:
        self._studies.ask_pattern(number - 1)

    def _ask_next(self) -> None:
        self._studies.ask_pattern((self._studies.chosen + bool(self._studies.clamp)) % self._number.maximum())
