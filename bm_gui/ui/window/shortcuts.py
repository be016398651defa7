"""The list of shortcuts, made from the menus themselves, and of the gestures that no menu shows."""

from html import escape

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QMainWindow, QMenu, QTextBrowser

from bm_gui.ui.toolkit.i18n import tr
from bm_gui.ui.toolkit.theme import theme
from bm_gui.ui.toolkit.widgets import button, column, described, row

Sections = dict[str, list[tuple[str, str]]]
"""Under each heading: what is done, and how."""


def _menu_keys(window: QMainWindow) -> Sections:
    native = QKeySequence.SequenceFormat.NativeText
    return {
        heading.iconText(): [
            (action.statusTip(), ", ".join(key.toString(native) for key in action.shortcuts()))
            for action in menu.actions()
            if action.shortcuts()
        ]
        for heading in window.menuBar().actions()
        if isinstance(menu := heading.menu(), QMenu)
    }


def _gestures() -> Sections:
    return {
        tr("On the network"): [
            (tr("Choose a neuron"), "↑, ↓"),
            (tr("Flip it"), tr("Enter, or click")),
            (tr("Clamp it"), tr("Menu key, or right click")),
            (tr("Pan and zoom"), tr("Drag, and the wheel")),
        ],
        tr("While editing the network"): [
            (tr("Add a neuron"), tr("Insert, or double-click")),
            (tr("Move it"), tr("Drag it")),
            (tr("Link two neurons"), tr("Drag one onto the other")),
            (tr("Change a neuron or link"), tr("Enter, or click")),
            (tr("Delete it"), "Delete"),
        ],
        tr("While presenting"): [(tr("Leave presentation mode"), "Esc")],
    }


def show_shortcuts(window: QMainWindow) -> None:
    t, rows = theme(), []
    for heading, entries in (_menu_keys(window) | _gestures()).items():
        if entries:
            look = f"color: {t.accent}; padding-top: {t.px(10)}px"
            rows.append(f"<tr><td colspan='2' style='{look}'><b>{escape(heading)}</b></td></tr>")
            rows += [f"<tr><td>{escape(what)}</td><td><b>{escape(how)}</b></td></tr>" for what, how in entries]
    dialog = QDialog(window)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle(tr("Keyboard shortcuts"))
    text = described(QTextBrowser(), "shortcut_list", dialog.windowTitle())
    text.setHtml(f"<table width='100%' cellpadding='{t.px(3)}'>{''.join(rows)}</table>")
    dialog.setLayout(
        column(text, row(None, button("close_shortcuts", tr("Close"), tr("Close"), dialog.close)), margin=12)
    )
    dialog.resize(min(t.px(640), window.width()), min(t.px(660), window.height() - t.px(40)))
    dialog.show()
