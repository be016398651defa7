"""Keys that several views treat alike."""

from collections.abc import Collection

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence

ENTER_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
DELETE_KEYS = (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)
RUN_KEYS = (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)
"""They step the run, unless a view claims them."""


def claim(event: QEvent, keys: Collection[Qt.Key], *standard: QKeySequence.StandardKey) -> bool:
    """For a widget's `event`: keep these keys from the window's shortcuts. True if the event was one of them."""
    if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
        event.setAccepted(event.key() in keys or any(map(event.matches, standard)))
        return event.isAccepted()
    return False
