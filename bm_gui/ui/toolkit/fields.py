"""Fields for typed numbers. They accept any number, so that the core can say what is wrong with it."""

import math
import re
import sys
import unicodedata
from bisect import bisect_left
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal, Slot
from PySide6.QtGui import QKeyEvent, QValidator
from PySide6.QtWidgets import QDoubleSpinBox, QLineEdit, QSlider

from bm_gui.core.messages import InputError
from bm_gui.core.options import rounded
from bm_gui.ui.toolkit.i18n import number
from bm_gui.ui.toolkit.keys import ENTER_KEYS
from bm_gui.ui.toolkit.theme import theme

NOTCHES = 1000


def parse_number(text: str) -> Decimal:
    """A number as people type it: 1,000 or 0,95 or −2 or 1e6, also through a Chinese input method."""
    plain = unicodedata.normalize("NFKC", text).replace("−", "-").replace("。", ".").replace(" ", "")
    grouped = re.fullmatch(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", plain)
    plain = plain.replace(",", "" if grouped else ".")
    if not re.fullmatch(r"[+-]?(\d{1,400}\.?\d*|\.\d+)([eE][+-]?\d{1,3})?", plain):
        raise InputError("{text!r} is not a number.", text=text)
    return Decimal(plain)


def parse_whole(text: str) -> int | None:
    """None for no text."""
    if not text.strip():
        return None
    if (value := parse_number(text)) != int(value):
        raise InputError("{text!r} is not a whole number.", text=text)
    return int(value)


def whole_if_it_is(value: float | Decimal) -> Any:
    """A whole number stays one, for the sake of messages. The core refuses any other where it needs one."""
    return int(value) if -1e15 < value < 1e15 and value == int(value) else float(value)


class NumberField(QDoubleSpinBox):
    """A real number of any size. `valueChanged` fires on Enter or on leaving the field."""

    refused = Signal(object)

    def __init__(self, digits: int = 6, largest_text: str = "") -> None:
        """`largest_text` stands for infinity."""
        self._digits, self._largest_text = digits, largest_text
        super().__init__(decimals=320, minimum=-sys.float_info.max, maximum=sys.float_info.max)
        self.setKeyboardTracking(False)
        self.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
        self.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setStepType(QDoubleSpinBox.StepType.AdaptiveDecimalStepType)

    def show_value(self, value: float) -> None:
        """Set the value without a signal, unless the user is typing another."""
        if not (self.hasFocus() and self.lineEdit().isModified()) and value != self.value():
            with QSignalBlocker(self):
                self.setValue(value)

    def textFromValue(self, value: float) -> str:
        return self._largest_text if value == self.maximum() else number(value, self._digits)

    def valueFromText(self, text: str) -> float:
        # The text is rounded, so leaving it untouched must not change the value.
        if text == self.textFromValue(self.value()):
            return self.value()
        return self.maximum() if self._means_infinity(text) else float(parse_number(text))

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        try:
            self.valueFromText(text)
        except InputError:
            return QValidator.State.Intermediate, text, position
        return QValidator.State.Acceptable, text, position

    def keyPressEvent(self, event: QKeyEvent) -> None:
        typed, entered = self.text(), event.key() in ENTER_KEYS
        super().keyPressEvent(event)
        if entered:
            # Space and the arrows go back to driving the run.
            self.clearFocus()
            event.accept()
            try:
                self.valueFromText(typed)
            except InputError as error:
                self.refused.emit(error)

    def sizeHint(self) -> QSize:
        return QSize(theme().px(84), super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return QSize(theme().px(56), super().sizeHint().height())

    def _means_infinity(self, text: str) -> bool:
        return bool(self._largest_text) and text.strip().lower() in (self._largest_text.lower(), "inf", "∞")


class IntegerField(QLineEdit):
    """A whole number of any size, where Qt's spin box stops at 2^31. With a placeholder it may be left empty."""

    entered = Signal(object)
    refused = Signal(object)

    def __init__(self, placeholder: str = "") -> None:
        super().__init__(placeholderText=placeholder, alignment=Qt.AlignmentFlag.AlignRight)
        self.editingFinished.connect(self._read)

    def show_value(self, value: int | None) -> None:
        if not (self.hasFocus() and self.isModified()):
            self.setText("" if value is None else f"{value:,}")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        if event.key() in ENTER_KEYS:
            self.clearFocus()
            event.accept()

    @Slot()
    def _read(self) -> None:
        if not self.isModified():
            return
        self.setModified(False)
        try:
            value = parse_whole(self.text())
            if value is None and not self.placeholderText():
                raise InputError("{text!r} is not a number.", text="")
        except InputError as error:
            self.refused.emit(error)
        else:
            self.entered.emit(value)


class CurvedSlider(QSlider):
    """A slider whose position, from 0 to 1, stands for a value on any rising scale. It types into a field."""

    def __init__(self, field: NumberField, value_at: Callable[[float], float]) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setMaximum(NOTCHES)
        self.setSingleStep(NOTCHES // 50)
        self.setPageStep(NOTCHES // 10)
        self._field, self._value_at = field, value_at
        self.valueChanged.connect(self._type)

    def show_value(self, value: float) -> None:
        self._field.show_value(value)
        if not self.isSliderDown() and self._value_at(self.value() / NOTCHES) != value:
            with QSignalBlocker(self):
                self.setValue(bisect_left(range(NOTCHES), value, key=lambda notch: self._value_at(notch / NOTCHES)))

    @Slot(int)
    def _type(self, notch: int) -> None:
        self._field.setValue(self._value_at(notch / NOTCHES))


def logarithmic(low: float, high: float, position: float) -> float:
    """The value at a position between two ends, rounded to two digits."""
    return rounded(math.exp(math.log(low) + position * math.log(high / low)))
