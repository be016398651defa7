"""Commands as rows of a table, which feeds the menus, the toolbar and the list of shortcuts."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QObject, Slot
from PySide6.QtGui import QAction, QIcon, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from bm_gui.ui.toolkit.theme import theme


@dataclass(frozen=True)
class Command:
    name: str
    """The action's object name."""
    text: str
    run: Callable[[], object]
    keys: str = ""
    """Shortcuts, separated by spaces."""
    icon: str = ""
    tip: str = ""
    enabled: Callable[[], bool] | None = None
    checked: Callable[[], bool] | None = None


@dataclass(frozen=True)
class Menu:
    """Commands, submenus, and None for a separator. `fill` adds entries each time that the menu opens."""

    title: str
    entries: "list[Command | Menu | None]"
    fill: Callable[[QMenu], object] | None = None


class Actions(QObject):
    """One QAction for each command. They belong to the window and last as long, whatever the language or theme."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self.by_name: dict[str, QAction] = {}
        self._commands: dict[str, Command] = {}

    def menu(self, menu: Menu, parent: QWidget) -> QMenu:
        result = QMenu(menu.title, parent)
        for entry in menu.entries:
            if entry is None:
                result.addSeparator()
            elif isinstance(entry, Menu):
                result.addMenu(self.menu(entry, result))
            else:
                result.addAction(self.action(entry))
        if fill := menu.fill:
            result.aboutToShow.connect(result.clear)
            result.aboutToShow.connect(lambda: fill(result))
        return result

    def action(self, command: Command) -> QAction:
        if command.name not in self.by_name:
            action = self.by_name[command.name] = QAction(self._window, objectName=command.name)  # type: ignore[call-overload]
            action.triggered.connect(self._run)
            # The window holds every action, so that the shortcuts work without the menu bar too.
            self._window.addAction(action)
        self._commands[command.name], action = command, self.by_name[command.name]
        action.setText(command.text)
        action.setIcon(theme().icon(command.icon) if command.icon else QIcon())
        action.setShortcuts([QKeySequence(key) for key in command.keys.split()])
        action.setCheckable(command.checked is not None)
        action.setStatusTip(command.tip or action.iconText())
        key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(f"{action.statusTip()}  ({key})" if key else action.statusTip())
        return action

    @Slot()
    def refresh(self) -> None:
        for name, command in self._commands.items():
            self.by_name[name].setEnabled(command.enabled is None or command.enabled())
            self.by_name[name].setChecked(command.checked is not None and command.checked())

    @Slot()
    def _run(self) -> None:
        self._commands[self.sender().objectName()].run()
        self.refresh()
