"""Themes, scale, presentation mode and accessibility."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QLineEdit,
    QScrollBar,
    QTabBar,
    QTableView,
    QWidget,
)

from bm_gui.ui.toolkit.tabs import Tabs
from bm_gui.ui.toolkit.theme import DARK, LIGHT, PROJECTOR, theme
from bm_gui.ui.window import appearance
from tests.ui.driver import spin


def contrast(first, second):
    """WCAG's ratio. It depends on luminance alone, so it is the contrast in greyscale too."""

    def luminance(colour):
        channels = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in QColor(colour).getRgbF()[:3]]
        return 0.2126 * channels[0] + 0.7152 * channels[1] + 0.0722 * channels[2]

    low, high = sorted(map(luminance, (first, second)))
    return (high + 0.05) / (low + 0.05)


@pytest.mark.parametrize("t", [LIGHT, DARK, PROJECTOR], ids=["light", "dark", "projector"])
def test_contrast(t):
    inks = [t.text, t.muted, t.accent, t.on, t.positive, t.negative, t.energy, t.best, t.temperature, t.exact, t.error]
    for ink in inks:
        assert min(contrast(ink, t.surface), contrast(ink, t.window)) >= 4.5, ink
    assert min(contrast(ink, t.surface) for ink in t.series) >= 4.5


def every_page(ui):
    for tabs in ui.window.workspace.findChildren(Tabs):
        for page in tabs.pages:
            ui.panel(page.name)
            spin(0)
            yield page.name


@pytest.mark.parametrize(
    ("example", "language"), [("traps", "en"), ("memory", "zh_CN"), ("xor", "en"), ("xor", "zh_CN")]
)
def test_every_panel_fits_and_every_control_is_accessible(show, example, language):
    ui = show(example, language=language)
    ui.click("more_settings")
    for page in every_page(ui):
        assert ui.window.size().toTuple() == (1024, 768), page
    kinds = (QAbstractButton, QAbstractSlider, QAbstractSpinBox, QComboBox, QLineEdit, QTableView)
    for control in ui.window.workspace.findChildren(QWidget):
        inside_another = isinstance(control.parent(), (*kinds, QTabBar))
        if isinstance(control, kinds) and not inside_another and not isinstance(control, QScrollBar):
            name = f"{type(control).__name__} {control.objectName()}"
            assert control.toolTip() and control.accessibleName(), name
            assert control.focusPolicy() & Qt.FocusPolicy.TabFocus, name


def test_presenting_from_the_keyboard_loses_nothing(show):
    ui = show()
    frame = ui.seek(20)
    QTest.keyClick(ui.window, Qt.Key.Key_F11)
    spin(0)
    assert ui.window.isFullScreen() and theme().scale >= 1.25 and ui.frame is frame
    assert all(
        ui[name].isVisible() for name in ("network_view", "plot_view", "t0", "cooling_rate", "speed", "readouts")
    )
    assert not ui.window.menuBar().isVisible() and not ui["explanation"].isVisible()
    ui.window.activateWindow()
    ui.until(ui.window.isActiveWindow)
    for key in (Qt.Key.Key_S, Qt.Key.Key_PageDown):
        QTest.keyClick(ui.window, key)
    assert ui.settle().step == 21 and ui["explanation"].isVisible()
    QTest.keyClick(ui["network_view"], Qt.Key.Key_Escape)
    spin(0)
    assert not ui.window.isFullScreen()


def test_scale_and_theme_reach_the_plots_and_are_remembered(show):
    ui = show()
    height = ui["t0"].fontMetrics().height()
    ui.trigger("larger", 3)
    ui.trigger("theme_dark")
    assert ui["t0"].fontMetrics().height() > 1.3 * height
    assert ui["plot_view"].getAxis("left").style["tickFont"].pixelSize() >= 17
    assert ui["plot_view"].grab().toImage().pixelColor(1, 1) == QColor(DARK.surface)
    assert (show().window.appearance.scale, theme().surface) == (1.5, DARK.surface)


def test_f1_lists_the_shortcuts_and_none_is_taken_twice(show):
    ui = show()
    ui.trigger("shortcuts")
    keys = [key.toString() for action in ui.window.actions() for key in action.shortcuts()]
    assert len(keys) == len(set(keys))
    assert all(key in ui["shortcut_list"].toPlainText() for key in ("F11", "Space", "Shift+R", "Insert"))


def test_a_missing_chinese_font_is_explained_in_english(show, monkeypatch):
    monkeypatch.setattr(appearance, "has_chinese_font", lambda: False)
    ui = show(language="zh_CN")
    assert "No Chinese font" in ui["notice"].text() and ui.action("run").text() == "Run"


def test_tab_reaches_the_controls_while_presenting(show):
    ui = show()
    for name in ("present", "show_lesson"):
        ui.trigger(name)
    ui.window.activateWindow()
    ui.until(ui.window.isActiveWindow)
    reached = set()
    for _ in range(40):
        QTest.keyClick(ui.window.focusWidget(), Qt.Key.Key_Tab)
        reached.add(ui.window.focusWidget().objectName())
    assert reached >= {"t0", "cooling_rate", "speed", "network_view", "next_page_button"}
