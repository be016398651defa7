"""The list of shortcuts, made from the actions themselves."""

from html import escape

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QTextBrowser, QWidget

from bm_gui.ui.i18n import tr
from bm_gui.ui.theme import theme
from bm_gui.ui.widgets import button, column, described, row


def show_shortcuts(window: QWidget) -> None:
    t, native = theme(), QKeySequence.SequenceFormat.NativeText
    entries = [
        (action.statusTip(), ", ".join(key.toString(native) for key in action.shortcuts()))
        for action in window.actions()
        if action.shortcuts()
    ]
    entries += [
        (tr("Leave presentation mode"), "Esc"),
        (tr("In the network: choose a neuron"), "↑, ↓"),
        (tr("In the network: flip it"), tr("Enter, or click")),
        (tr("In the network: clamp it"), tr("Menu key, or right click")),
        (tr("In the network: pan and zoom"), tr("Drag, and the wheel")),
    ]
    rows = "".join(f"<tr><td>{escape(what)}</td><td><b>{escape(keys)}</b></td></tr>" for what, keys in entries)
    dialog = QDialog(window)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle(tr("Keyboard shortcuts"))
    text = described(QTextBrowser(), "shortcut_list", dialog.windowTitle())
    text.setHtml(f"<table width='100%' cellpadding='{t.px(3)}'>{rows}</table>")
    dialog.setLayout(
        column(text, row(None, button("close_shortcuts", tr("Close"), tr("Close"), dialog.close)), margin=12)
    )
    dialog.resize(t.px(540), min(t.px(660), window.height() - t.px(40)))
    dialog.show()
