"""One epoch, step by step: the clamped phase, the free phase, and the change of the weights."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Slot
from PySide6.QtGui import QMouseEvent, QPainter
from PySide6.QtWidgets import QWidget

from bm_gui.core.network import Floats, Indices
from bm_gui.learning.task import Phase, pattern_neurons, with_role
from bm_gui.ui.learn.drawing import (
    Drawing,
    draw_grid,
    draw_states,
    draw_tiles,
    elided,
    picture,
    shades,
    shape_of,
    side_by_side,
    titled,
)
from bm_gui.ui.learn.slices import options_of
from bm_gui.ui.live.session import Session
from bm_gui.ui.toolkit.i18n import number, tr
from bm_gui.ui.toolkit.painting import RIGHT, draw_text
from bm_gui.ui.toolkit.theme import theme
from bm_gui.ui.toolkit.widgets import Choices, button, column, label, plain_tip, row

MOST_IN_MATRIX = 320
MOST_STATES = 18


class EpochDrawing(Drawing):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "epoch_view", tr("The last epoch"))
        self.setMouseTracking(True)
        self._likeliest = 1.0
        """The p or p′ that gets the full colour, the same in both phases."""
        self._matrices: list[tuple[QRectF, Indices, Indices, Floats]] = []

    def draw(self, painter: QPainter) -> None:
        t, record, self._matrices = theme(), self.learning.record, []
        if record is None or (epoch := record.last) is None:
            self.say(painter, tr("Press One epoch to follow the clamped phase, the free phase and the change."))
            return
        self._likeliest = float(np.concatenate([epoch.clamped.pairs, epoch.free.pairs, [0.01]]).max())
        network, clamped, free = self.learning.network, tr("p: both on, clamped"), tr("p′: both on, free")
        if self.learning.stage == "clamped":
            text = tr("Sample states, with each pattern clamped")
            if record.training.method == "ackley":
                text = tr("Sample states, with noisy patterns clamped")
            self._draw_phase(painter, text, epoch.clamped, pattern_neurons(network), clamped)
        elif self.learning.stage == "free":
            inputs = with_role(network, "input")
            text = (
                tr("Sample states, with the inputs clamped")
                if len(inputs)
                else tr("Sample states, with nothing clamped")
            )
            self._draw_phase(painter, text, epoch.free, inputs, free)
        else:
            rule = {
                "plain": tr("Δw = ε (p − p′)"),
                "sign": tr("Δw = ±ε, by the sign of p − p′"),
                "adam": tr("Δw: Adam’s step from p − p′"),
            }[record.training.optimiser or "adam"]
            first, second, third = side_by_side(self.area, 3)
            self._draw_matrix(painter, titled(painter, first, clamped, t.text), epoch.clamped.pairs)
            self._draw_matrix(painter, titled(painter, second, free, t.text), epoch.free.pairs)
            self._draw_matrix(painter, titled(painter, third, rule, t.text), epoch.weight_changes, signed=True)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        text, point, name = self.accessibleName(), event.position(), self.learning.network.name
        for box, rows, columns, matrix in self._matrices:
            if box.contains(point):
                i = min(int((point.y() - box.top()) / box.height() * len(rows)), len(rows) - 1)
                j = min(int((point.x() - box.left()) / box.width() * len(columns)), len(columns) - 1)
                value = tr("no link") if np.isnan(matrix[i, j]) else number(matrix[i, j])
                text = f"{name(rows[i])} – {name(columns[j])}: {value}"
        self.setToolTip(plain_tip(text))

    def _draw_phase(self, painter: QPainter, text: str, phase: Phase, locked: Indices, title: str) -> None:
        network, (left, right) = self.learning.network, side_by_side(self.area, 2)
        left, states = titled(painter, left, text), phase.states[:MOST_STATES]
        if shape := shape_of(network):
            draw_tiles(painter, left, [picture(state[pattern_neurons(network)], shape) for state in states])
        else:
            states = states[np.lexsort(states.T[::-1])]
            draw_states(painter, left, network, states, np.arange(network.size), locked)
        self._draw_matrix(painter, titled(painter, right, title, theme().text), phase.pairs)

    def _draw_matrix(self, painter: QPainter, box: QRectF, values: Floats, signed: bool = False) -> None:
        t, network = theme(), self.learning.network
        if not len(values):
            draw_text(painter, box, tr("There are no links."), t.muted)
            return
        rows, columns, matrix = self._matrix(values)
        if max(len(rows), len(columns)) == MOST_IN_MATRIX:
            box = titled(painter, box, tr("The first {count} neurons", count=MOST_IN_MATRIX))
        box = box.adjusted(t.px(22), t.px(16), 0, 0)
        width = min(box.width() / len(columns), box.height() / len(rows), t.px(90))
        height = width if width >= t.px(6) else min(box.height(), box.width()) / len(rows)
        grid = QRectF(0, 0, width * len(columns), height * len(rows))
        grid.moveCenter(box.center())
        scaled = matrix / (np.abs(values).max() or 1) if signed else matrix / self._likeliest
        draw_grid(painter, grid, shades(scaled, t.positive if signed else t.on, t.negative))
        self._matrices.append((grid, rows, columns, matrix))
        font = t.font(0.85 if width >= t.px(42) else 0.76)
        painter.setFont(font)
        widest = max(painter.fontMetrics().horizontalAdvance(network.name(neuron)) for neuron in columns[-16:].tolist())
        gap = t.px(3 if width >= t.px(8) else 12)
        across, down = math.ceil(min(widest + gap, t.px(44)) / width), math.ceil(t.px(12) / height)
        for i, neuron in list(enumerate(rows.tolist()))[::down]:
            beside = QPointF(grid.left() - t.px(3), grid.top() + (i + 0.5) * height)
            draw_text(painter, beside, elided(network.name(neuron), t.px(26)), t.muted, font, RIGHT)
        for j, neuron in list(enumerate(columns.tolist()))[::across]:
            above = QPointF(grid.left() + (j + 0.5) * width, grid.top() - t.px(9))
            draw_text(painter, above, elided(network.name(neuron), across * width + t.px(4)), t.muted, font)
        for i, j in np.argwhere(~np.isnan(matrix)).tolist() if width >= t.px(8) else ():
            value, centre = matrix[i, j], grid.topLeft() + QPointF((j + 0.5) * width, (i + 0.5) * height)
            sign = ("−" if value < 0 else "+") if signed and value else ""
            digits = f"{abs(value):.{2 if abs(value) < 10 else 0}f}" if width >= t.px(23) else ""
            digits = digits.removeprefix("0") if width < t.px(30) else digits
            draw_text(painter, centre, sign + digits, t.surface if abs(scaled[i, j]) > 0.6 else t.text, font)

    def _matrix(self, values: Floats) -> tuple[Indices, Indices, Floats]:
        """The neurons of the rows and columns, and the cells. Two layers need only the block between them."""
        first, second, _ = self.learning.network.links
        rows, columns = np.unique(second), np.unique(first)
        if np.intersect1d(rows, columns).size:
            rows = columns = np.union1d(rows, columns)
        rows, columns = rows[:MOST_IN_MATRIX], columns[:MOST_IN_MATRIX]
        matrix = np.full((len(rows), len(columns)), np.nan)
        for i, j in ((first, second), (second, first)):
            shown = np.isin(i, rows) & np.isin(j, columns)
            matrix[np.searchsorted(rows, i[shown]), np.searchsorted(columns, j[shown])] = values[shown]
        return rows, columns, matrix


class EpochView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._drawing = session, EpochDrawing(session)
        self._stages = {
            stage: button(f"stage_{stage}", text, tip, partial(self._drawing.learning.show, "epoch", stage))
            for stage, text, tip in (
                ("clamped", tr("1  Clamped phase"), tr("How often two neurons are both on with the patterns clamped")),
                ("free", tr("2  Free phase"), tr("How often two neurons are both on when the network runs free")),
                ("change", tr("3  Change"), tr("Both phases, and the change of each weight")),
            )
        }
        for stage in self._stages.values():
            stage.setCheckable(True)
        steps = {"adam": tr("Adam"), "plain": tr("Plain"), "sign": tr("Sign")}
        tip = tr("How p − p′ becomes Δw. Plain is the rule of the textbooks; Adam learns far more surely.")
        self._optimiser = Choices("optimiser", tr("Step rule"), tip, steps)
        self._optimiser.activated.connect(self._choose_optimiser)
        top = row(*self._stages.values(), None, label(tr("Step rule"), "muted"), self._optimiser)
        self.setLayout(column(top, (self._drawing, 1), spacing=4))
        self._drawing.studies.changed.connect(self._follow)
        self._follow()

    @Slot()
    def _follow(self) -> None:
        for name, stage in self._stages.items():
            stage.setChecked(name == self._drawing.learning.stage)
        options = self._drawing.studies.plan.result or options_of(self._session.problem)
        self._optimiser.show_value(options.optimiser or "adam")

    @Slot()
    def _choose_optimiser(self) -> None:
        self._drawing.learning.set_options(optimiser=self._optimiser.currentData(), learning_rate=None)
