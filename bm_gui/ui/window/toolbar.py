"""The toolbar, at the desk and on the projector."""

from __future__ import annotations

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QSizePolicy, QToolBar, QWidget

from bm_gui.ui.live.session import Session
from bm_gui.ui.toolkit.commands import Actions
from bm_gui.ui.toolkit.i18n import tr
from bm_gui.ui.toolkit.theme import theme
from bm_gui.ui.toolkit.widgets import action_button, icon_size

TOOLBAR = ("examples", "|", "reset", "new_seed", "|", "step_back", "run", "step", "next_temperature", " ", "present")
PRESENTING_TOOLBAR = ("reset", "new_seed", "step_back", "run", "step", "|", "show_step", "show_lesson", "present")


class ToolBar(QToolBar):
    def __init__(self, session: Session, actions: Actions, presenting: bool) -> None:
        super().__init__(tr("Toolbar"), movable=False)
        self._session, self._run = session, actions.by_name["run"]
        self.setIconSize(icon_size())
        self.toggleViewAction().setVisible(False)
        for name in PRESENTING_TOOLBAR if presenting else TOOLBAR:
            if name == "|":
                self.addSeparator()
            elif name == " ":
                spring = QWidget()
                spring.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
                self.addWidget(spring)
            else:
                button = action_button(actions.by_name[name], with_text=not presenting)
                self.addWidget(button)
                if name == "run":
                    button.setProperty("primary", True)
                    button.setMinimumWidth(theme().px(44 if presenting else 92))
        session.state_changed.connect(self._name_run)
        self._name_run()

    @Slot()
    def _name_run(self) -> None:
        running = self._session.running
        self._run.setText(tr("Pause") if running else tr("Run"))
        self._run.setIcon(theme().icon("pause" if running else "play", theme().surface))
        self._run.setIconVisibleInMenu(False)
