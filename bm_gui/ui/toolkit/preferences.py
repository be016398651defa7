"""What the program remembers between starts."""

from PySide6.QtCore import QSettings


def stored() -> QSettings:
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "bm-gui", "bm-gui")
