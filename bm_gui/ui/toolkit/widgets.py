"""Small widgets and layouts in the theme's style."""

import html
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QSize, Qt, Slot
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QLabel,
    QLayout,
    QProgressBar,
    QPushButton,
    QScrollArea,
    QSpinBox,
    QToolButton,
    QWidget,
)

from bm_gui.ui.toolkit.i18n import text_of, tr
from bm_gui.ui.toolkit.tasks import Task
from bm_gui.ui.toolkit.theme import ICON_PIXELS, theme

W = TypeVar("W", bound=QWidget)
Item = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
"""A widget or layout, one with its stretch, or None for a spring."""


def plain_tip(text: str) -> str:
    """A tooltip that shows exactly this text, whatever markup it seems to hold."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>"


def described(widget: W, name: str, label: str, tip: str = "") -> W:
    """Give a control its object name, its accessible name and its tooltip."""
    widget.setObjectName(name)
    widget.setAccessibleName(label)
    widget.setToolTip(plain_tip(tip or label))
    return widget


def label(text: str = "", look: str = "", wrap: bool = False, name: str = "", centred: bool = False) -> QLabel:
    """Plain text. `look` may be `muted`, `error`, `success` or `heading`."""
    result = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    result.setProperty("look", look)
    result.setObjectName(name)
    if centred:
        result.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return result


class Remark(QLabel):
    """A line that takes no room while it has nothing to say: an error beside its cause, or a caveat."""

    def __init__(self, look: str = "error", name: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setProperty("look", look)
        self.setObjectName(name)
        self.hide()

    @Slot(object)
    def say(self, message: object = None) -> None:
        self.setText(text_of(message) if message else "")
        self.setVisible(bool(message))


def button(
    name: str, text: str, tip: str, clicked: Callable[[], object], icon: str = "", primary: bool = False
) -> QPushButton:
    result = described(QPushButton(text), name, text or tip, tip)
    result.setProperty("primary", primary)
    if icon:
        result.setIcon(theme().icon(icon, theme().surface if primary else None))
        result.setIconSize(icon_size())
    result.clicked.connect(lambda: clicked())
    return result


def action_button(action: QAction, with_text: bool = False) -> QToolButton:
    result = QToolButton()
    result.setDefaultAction(action)
    result.setAccessibleName(action.iconText())
    result.setIconSize(icon_size())
    if with_text:
        result.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return result


class Choices(QComboBox):
    """A list of options by key. One that is not `full_width` may be narrower than its longest option."""

    def __init__(self, name: str, text: str, tip: str, options: dict[str, str], full_width: bool = False) -> None:
        super().__init__(minimumContentsLength=8)
        described(self, name, text, tip)
        policies = QComboBox.SizeAdjustPolicy
        self.setSizeAdjustPolicy(
            policies.AdjustToContents if full_width else policies.AdjustToMinimumContentsLengthWithIcon
        )
        for key, option in options.items():
            self.addItem(option, key)

    def show_value(self, key: str | None) -> None:
        self.setCurrentIndex(self.findData(key))


def count_box(name: str, text: str, tip: str, least: int, most: int) -> QSpinBox:
    box = described(QSpinBox(minimum=least, maximum=most), name, text, tip)
    box.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
    return box


def icon_size() -> QSize:
    return QSize(theme().px(ICON_PIXELS), theme().px(ICON_PIXELS))


def row(*items: Item, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, items, margin, spacing)


def column(*items: Item, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items, margin, spacing)


def holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def card(*items: Item, margin: int = 4) -> QFrame:
    frame = QFrame()
    frame.setProperty("card", True)
    frame.setLayout(column(*items, margin=margin, spacing=0))
    return frame


def scrolling(widget: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(widget)
    return area


class TaskProgress(QWidget):
    """A task's progress bar and cancel button, shown while it is busy."""

    def __init__(self, task: Task, name: str) -> None:
        super().__init__()
        self._task = task
        self._bar = described(QProgressBar(maximum=1000, textVisible=False), f"{name}_progress", tr("Progress"))
        self._cancel = button(f"{name}_cancel", tr("Cancel"), tr("Stop this work"), task.cancel)
        self.setLayout(row((self._bar, 1), self._cancel))
        task.changed.connect(self._follow)
        self.hide()
        if task.busy:
            self.setAttribute(Qt.WidgetAttribute.WA_WState_ExplicitShowHide, False)

    @Slot()
    def _follow(self) -> None:
        # Until the work reports a fraction, the bar moves to and fro.
        self._bar.setMaximum(1000 if self._task.fraction or not self._task.busy else 0)
        self._bar.setValue(round(1000 * self._task.fraction))
        self._cancel.setEnabled(self._task.cancellable)
        self.setVisible(self._task.busy)


def _box(direction: QBoxLayout.Direction, items: tuple[Item, ...], margin: int, spacing: int) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setContentsMargins(*[round(margin * theme().scale)] * 4)
    box.setSpacing(round(spacing * theme().scale))
    for item in items:
        part, stretch = item if isinstance(item, tuple) else (item, 0)
        if part is None:
            box.addStretch(1)
        elif isinstance(part, QWidget):
            box.addWidget(part, stretch)
        else:
            box.addLayout(part, stretch)
    return box
