"""This step: the last update with its real numbers, and the curve that it was decided on."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QSize, Qt, Slot
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QLabel, QSizePolicy

from bm_gui.core.network import Floats
from bm_gui.core.update import Update, flip_probability, on_probability
from bm_gui.ui.debugger.explanation import explain
from bm_gui.ui.live.frame import Frame
from bm_gui.ui.live.panel import Panel
from bm_gui.ui.live.session import DRAW, PROBABILITY, SUM, Session
from bm_gui.ui.toolkit.i18n import number, tr
from bm_gui.ui.toolkit.legend import Legend, line_mark
from bm_gui.ui.toolkit.plots import Plot, pg, plot_pen
from bm_gui.ui.toolkit.theme import theme
from bm_gui.ui.toolkit.widgets import column, described, holding, label, row, scrolling

TEMPERATURE_FACTOR = 3


class DecisionCurve(Plot):
    """The sigmoid, or for Metropolis the acceptance curve, with hotter and colder ones behind it."""

    def __init__(self) -> None:
        super().__init__("", "p")
        t = theme()
        self.setObjectName("decision_curve")
        faint = t.tint(t.temperature, 0.3)
        self._curves = [
            self.curve(plot_pen(faint, 1.2)),
            self.curve(plot_pen(faint, 1.2)),
            self.curve(plot_pen(t.temperature, 2)),
        ]
        self._draw = self.line(plot_pen(t.accent, 1.4, dashed=True), 0)
        self._input = self.line(plot_pen(t.active, 1.6), 90)
        self._point = pg.ScatterPlotItem(size=t.px(10), pen=plot_pen(t.surface, 1.5), brush=t.temperature)
        self.addItem(self._point)
        self.setYRange(0, 1, padding=0.06)
        self.getAxis("left").setTicks([[(0, "0"), (0.5, "0.5"), (1, "1")]])
        self.setMinimumHeight(t.px(112))
        self.setMaximumHeight(t.px(330))
        self._metropolis: bool | None = None
        self.reach = 0.0

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def show_update(self, metropolis: bool, temperature: float, update: Update | None, phase: int) -> None:
        chance: Callable[[Floats, float], Floats] = flip_probability if metropolis else on_probability
        if metropolis != self._metropolis:
            self._metropolis = metropolis
            self.getAxis("bottom").name(tr("Energy change ΔE") if metropolis else tr("Net input I"))
        x = 0.0 if update is None else update.energy_change if metropolis else update.net_input
        # The axis holds still while it can, so that the curve is seen to steepen as T falls.
        needed = max(3 * temperature, 1.1 * abs(x)) or 1.0
        if not self.reach / 30 < needed <= self.reach:
            self.reach = 1.4 * needed
            self.setXRange(-self.reach, self.reach, padding=0)
        xs = self.reach * np.linspace(-1, 1, 61) ** 3
        for curve, factor in zip(self._curves, (TEMPERATURE_FACTOR, 1 / TEMPERATURE_FACTOR, 1), strict=True):
            curve.setData(xs, chance(xs, temperature * factor))
        self._input.setVisible(update is not None and phase >= SUM)
        self._point.setVisible(update is not None and phase >= PROBABILITY)
        self._draw.setVisible(update is not None and phase >= DRAW and temperature > 0)
        if update is not None:
            self._input.setPos(x)
            self._draw.setPos(update.draw)
            self._point.setData([x], [update.probability])


class StepPanel(Panel):
    refresh_seconds = 0.25

    def __init__(self, session: Session, by_phase: QAction, wide: bool = False) -> None:
        """`wide` is for the place below the network, while a lesson has taken the usual one."""
        super().__init__(session)
        self._heading = label(look="heading")
        self._by_phase = described(
            QCheckBox(by_phase.iconText()), "by_phase_box", by_phase.iconText(), by_phase.statusTip()
        )
        self._by_phase.clicked.connect(session.set_by_phase)
        self._text = QLabel(wordWrap=True, textFormat=Qt.TextFormat.RichText, alignment=Qt.AlignmentFlag.AlignTop)
        self._text.setObjectName("explanation")
        self._text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._text.setMinimumHeight(1 if wide else theme().px(205))
        self._curve, self._legend = DecisionCurve(), Legend()
        header = row(self._heading, None, self._by_phase)
        if wide:
            words, curve = column(header, (self._text, 1), spacing=0), column((self._curve, 1), self._legend, spacing=0)
            content = row((words, 3), (curve, 2), margin=4)
        else:
            content = column(header, self._text, (self._curve, 100), self._legend, None, margin=8, spacing=2)
        self.setLayout(column(scrolling(holding(content))))
        session.state_changed.connect(self._show_mode)
        self._show_mode()

    def show_problem(self) -> None:
        self._curve.reach = 0.0

    def show_frame(self, frame: Frame) -> None:
        t, update, phase = theme(), self.session.update, self.session.phase
        if update is None:
            self._heading.setText(tr("No step yet"))
            hint = tr("Press Step. Each update is worked out here, with the numbers that the network used.")
            self._text.setText(f"<p style='color: {t.muted}'>{hint}</p>")
        else:
            self._heading.setText(tr("Step {step:,}", step=update.step))
            course = next(course for course in reversed(frame.courses) if course.since < update.step)
            rows = [
                f"<tr><td style='color: {t.muted}; white-space: nowrap; padding-right: {t.px(8)}px'>{title}</td>"
                f"<td width='100%'>{text if index <= phase else '?'}</td></tr>"
                for index, (title, text) in enumerate(explain(update, course, course.temperature(update.step)))
            ]
            small = f"<style>sub, sup {{ font-size: {t.px(15)}px }} sub {{ color: {t.muted} }}</style>"
            self._text.setText(f"{small}<table cellspacing='0' cellpadding='{t.px(2)}'>{''.join(rows)}</table>")
        temperature = frame.temperature if update is None else update.temperature
        metropolis = (frame.course.settings.rule if update is None else update.rule) == "metropolis"
        self._curve.show_update(metropolis, temperature, update, phase)
        self._legend.show_entries(
            [
                (line_mark(t.pen(t.temperature, 2)), f"T = {number(temperature, 3)}"),
                (line_mark(t.pen(t.tint(t.temperature, 0.3), 1.2)), "3T, T/3"),
                (line_mark(t.pen(t.active, 1.6)), "ΔE" if metropolis else "I"),
                (line_mark(t.pen(t.accent, 1.4, dashed=True)), "ξ"),
            ]
        )

    @Slot()
    def _show_mode(self) -> None:
        self._by_phase.setChecked(self.session.by_phase)
