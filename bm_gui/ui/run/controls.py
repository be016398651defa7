"""T0, the cooling rate and the speed, always in view, and the other settings one click away."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Slot
from PySide6.QtWidgets import QFormLayout, QGridLayout, QToolButton

from bm_gui.core.cooling import ENDLESS
from bm_gui.core.course import Course
from bm_gui.core.messages import InputError
from bm_gui.ui.live.frame import Frame
from bm_gui.ui.live.panel import Panel
from bm_gui.ui.live.session import FASTEST, SLOWEST, Session
from bm_gui.ui.toolkit.fields import CurvedSlider, IntegerField, NumberField, logarithmic
from bm_gui.ui.toolkit.i18n import duration, number, tr
from bm_gui.ui.toolkit.names import caveat, cooling_names, order_names, rule_names, setting_names
from bm_gui.ui.toolkit.theme import theme
from bm_gui.ui.toolkit.widgets import Choices, Remark, column, described, icon_size, label, row


class SettingsPanel(Panel):
    """Shows the settings in force at the step on screen, and says beside them why a value is refused."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.error = Remark()
        self._shown: Course | None = None

    def show_course(self, course: Course) -> None:
        raise NotImplementedError

    def show_frame(self, frame: Frame) -> None:
        # An older frame would pull a slider back from under the mouse.
        if frame.course is not self._shown and self.session.settled:
            self._shown = frame.course
            self.show_course(frame.course)

    def change(self, name: str, value: Any) -> None:
        self._shown = None  # the field no longer shows that course, even if the next frame is back in it
        self.attempt(lambda: self.session.change(**{name: value}))

    def attempt(self, action: Callable[[], None]) -> None:
        try:
            action()
        except InputError as error:
            self.refuse(error)
        else:
            self.error.say()

    @Slot(object)
    def refuse(self, error: InputError) -> None:
        self.error.say(error)
        self._shown = None
        self.refresh()


class Controls(SettingsPanel):
    def __init__(self, session: Session, side_by_side: bool = False) -> None:
        super().__init__(session)
        self._reference = 0.0
        names, grid = setting_names(), QGridLayout()
        grid.setHorizontalSpacing(theme().px(8))
        grid.setVerticalSpacing(theme().px(2 if side_by_side else 8))
        self._fields, self._sliders = {}, {}
        for index, (name, text, tip, value_at) in enumerate(
            (
                ("t0", names["t0"], tr("The start temperature. In a run, a new T0 reheats the network."), self._t0_at),
                ("cooling_rate", names["rate"], tr("λ: each temperature is λ times the one before."), _rate_at),
                ("speed", tr("Speed"), tr("Steps a second. The far right is flat out."), _speed_at),
            )
        ):
            field = NumberField(6 if name == "cooling_rate" else 4, tr("flat out") if name == "speed" else "")
            slider = described(CurvedSlider(field, value_at), f"{name}_slider", text, tip)
            slider.setProperty("quantity", "speed" if name == "speed" else "temperature")
            self._fields[name], self._sliders[name] = described(field, name, text, tip), slider
            field.refused.connect(self.refuse)
            caption = label(tr("Speed /s") if name == "speed" else text)
            if side_by_side:
                grid.addLayout(row(caption, (slider, 1), field), 0, index)
                grid.setHorizontalSpacing(theme().px(20))
                grid.setColumnStretch(index, 1)
            else:
                for place, widget in enumerate((caption, slider, field)):
                    grid.addWidget(widget, index, place)
                grid.setColumnStretch(1, 1)
        self._fields["t0"].valueChanged.connect(partial(self.change, "t0"))
        self._fields["cooling_rate"].valueChanged.connect(partial(self.change, "rate"))
        self._fields["speed"].valueChanged.connect(self._change_speed)
        self._length = label(" ", "muted", wrap=True, name="run_length")
        self._caveat = Remark("muted")
        self.setLayout(column(grid, self._length, self._caveat, self.error, spacing=8))
        self._length.setVisible(not side_by_side)
        session.state_changed.connect(self._show_speed)

    def show_problem(self) -> None:
        self._reference = 0.0
        self._show_speed()

    def show_course(self, course: Course) -> None:
        settings = course.settings.given()
        t0 = settings["t0"]
        # The T0 slider's range stays put while the user drags, and moves only to take in a value outside it.
        if not self._reference or (t0 and not self._t0_at(0.001) <= t0 <= self._t0_at(1)):
            self._reference = t0 or 10 * settings["t_final"] or 1.0
        self._sliders["t0"].show_value(t0)
        self._sliders["cooling_rate"].show_value(settings.get("rate", course.schedule.rate))
        for control in (self._sliders["cooling_rate"], self._fields["cooling_rate"]):
            control.setEnabled(settings["cooling"] == "geometric")
        self._caveat.say(None if settings["rule"] in ("gibbs", "metropolis") else caveat(course))
        self._show_speed()

    def _t0_at(self, position: float) -> float:
        reference = self._reference or 1.0
        return logarithmic(reference / 100, reference * 20, position) if position else 0.0

    @Slot(float)
    def _change_speed(self, speed: float) -> None:
        self.attempt(lambda: self.session.set_speed(speed))

    @Slot()
    def _show_speed(self) -> None:
        speed, frame = self.session.speed, self.session.frame
        self._sliders["speed"].show_value(speed)
        if frame is None:
            return
        end = frame.course.end
        if end == math.inf:
            self._length.setText(tr("The run goes on until you stop it."))
        elif speed == math.inf or end >= ENDLESS:
            self._length.setText(tr("The run has {steps} steps.", steps=number(end, 2)))
        else:
            text = tr("The run has {steps} steps: {time}.", steps=number(end, 2), time=duration(end / speed))
            self._length.setText(text)


class MoreSettings(SettingsPanel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        tips = {
            "rule": tr("How the chosen neuron decides its new state"),
            "probability_threshold": tr("The fixed-threshold rule turns a neuron on where p is above this"),
            "order": tr("How the next neuron is chosen"),
            "cooling": tr("How the temperature falls. With constant cooling, T0 is a thermostat."),
            "t_final": tr("The run ends when the next temperature would be below this"),
            "updates_per_temperature": tr("How long the run stays at each temperature"),
            "frozen_after": tr("End the run after this many temperatures in which the energy never changed"),
            "max_steps": tr("End the run at this step"),
            "seed": tr("The same seed gives the same run. A new one starts the run again."),
        }
        options = {"rule": rule_names(), "order": order_names(), "cooling": cooling_names()}
        self._form = QFormLayout()
        self._form.setSpacing(theme().px(6))
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._fields: dict[str, Choices | NumberField | IntegerField] = {}
        for name, tip in tips.items():
            text = setting_names()[name]
            field: Choices | NumberField | IntegerField
            if name in options:
                field = Choices(name, text, tip, options[name])
                field.activated.connect(partial(self._choose, name, list(options[name])))
            elif name in ("probability_threshold", "t_final"):
                field = described(NumberField(), name, text, tip)
                field.valueChanged.connect(partial(self.change, name))
            else:
                field = described(
                    IntegerField(tr("off") if name in ("frozen_after", "max_steps") else ""), name, text, tip
                )
                field.entered.connect(partial(self.change, name))
            if not isinstance(field, Choices):
                field.refused.connect(self.refuse)
            self._fields[name] = field
            self._form.addRow(label(text), field)
        self.setLayout(column(self._form, self.error))

    def show_course(self, course: Course) -> None:
        for name, field in self._fields.items():
            field.show_value(getattr(course.settings, name))
        self._form.setRowVisible(self._fields["probability_threshold"], course.settings.rule == "fixed-threshold")
        self._fields["t_final"].setEnabled(course.settings.cooling != "constant")

    def _choose(self, name: str, keys: list[str], index: int) -> None:
        self.change(name, keys[index])


def more_settings(session: Session) -> tuple[QToolButton, MoreSettings]:
    """The folded settings, and the button that unfolds them."""
    panel, toggle = MoreSettings(session), QToolButton()
    toggle.setCheckable(True)
    toggle.setText(tr("More settings"))
    described(toggle, "more_settings", toggle.text(), tr("The rule, the schedule, when to stop, and the seed"))
    toggle.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    toggle.setIconSize(icon_size())
    toggle.setIcon(theme().icon("tune-variant", theme().muted))
    toggle.toggled.connect(panel.setVisible)
    panel.hide()
    return toggle, panel


def _rate_at(position: float) -> float:
    return round(1 - logarithmic(0.5, 0.0001, position), 6)


def _speed_at(position: float) -> float:
    return logarithmic(SLOWEST, FASTEST, (position / 0.97) ** 1.5) if position <= 0.97 else math.inf
