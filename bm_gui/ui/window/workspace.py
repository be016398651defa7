"""How the panels are arranged, at the desk and on the projector."""

from dataclasses import dataclass, field

from PySide6.QtCore import Qt, Slot
from PySide6.QtWidgets import QSplitter, QWidget

from bm_gui.ui.compare.panel import ComparePanel
from bm_gui.ui.debugger.breakpoints import BreakpointPanel
from bm_gui.ui.debugger.exact_panel import ExactPanel
from bm_gui.ui.debugger.step_panel import StepPanel
from bm_gui.ui.debugger.tables import NeuronTable, StepsTable
from bm_gui.ui.debugger.timeline import TimelineBar
from bm_gui.ui.editing.notes import NotesPanel
from bm_gui.ui.editing.weights_panel import WeightsPanel
from bm_gui.ui.learn.growing import GrowingNetworkPanel
from bm_gui.ui.learn.panel import LearnPanel
from bm_gui.ui.lessons.panel import LessonPanel
from bm_gui.ui.lessons.stage import WIDE_STEP
from bm_gui.ui.live.session import Session
from bm_gui.ui.pictures.card import PictureCard, PicturePanel
from bm_gui.ui.run.controls import Controls, more_settings
from bm_gui.ui.run.plot import RunPlot
from bm_gui.ui.run.readouts import Readouts
from bm_gui.ui.run.status import StatusLine
from bm_gui.ui.toolkit.commands import Actions
from bm_gui.ui.toolkit.i18n import tr
from bm_gui.ui.toolkit.tabs import Page, Tabs
from bm_gui.ui.toolkit.theme import theme
from bm_gui.ui.toolkit.widgets import action_button, card, column, holding, row
from bm_gui.ui.window.notice import NoticeBar
from bm_gui.ui.window.toolbar import ToolBar

USUAL_ROOM = 0.46


@dataclass
class Arrangement:
    """What the user has chosen to see. It outlives the widgets."""

    tabs: dict[str, str] = field(default_factory=dict)
    presented: str | None = None
    """The side panel shown in presentation mode."""
    more_settings: bool = False


class Workspace(QWidget):
    def __init__(self, session: Session, actions: Actions, arrangement: Arrangement, presenting: bool) -> None:
        super().__init__()
        self._session, self._actions, self._arrangement = session, actions, arrangement
        action = actions.by_name
        self.network_tabs = self._tabs("upper", tr("Views of the network"), presenting, [
            Page("network", tr("Network"), lambda: GrowingNetworkPanel(session)),
            Page("weights", tr("Weights"), lambda: WeightsPanel(session)),
            Page("neurons", tr("Neurons"), lambda: NeuronTable(session)),
        ])  # fmt: skip
        self.run_tabs = self._tabs("lower", tr("Views of the run"), presenting, [
            Page("plot", tr("Energy and temperature"), lambda: RunPlot(session)),
            Page("steps", tr("Steps"), lambda: StepsTable(session)),
            Page("exact", tr("Exact"), lambda: ExactPanel(session), 0.5),
            Page("compare", tr("Compare"), lambda: ComparePanel(session, with_files=not presenting), 0.62),
            Page("learn", tr("Learn"), lambda: LearnPanel(session, with_options=not presenting), 0.6),
            Page(WIDE_STEP, tr("This step"), lambda: StepPanel(session, action["by_phase"], wide=True), 0.56),
        ])  # fmt: skip
        self.side_tabs = self._tabs("side", tr("Side panels"), presenting, [
            Page("step", tr("This step"), lambda: StepPanel(session, action["by_phase"])),
            Page("lesson", tr("Lesson"), lambda: LessonPanel(session, action, presenting)),
            Page("breakpoints", tr("Breakpoints"), lambda: BreakpointPanel(session)),
            Page("notes", tr("Notes"), lambda: NotesPanel(session)),
        ])  # fmt: skip
        self._timeline = TimelineBar(session, action)
        self._picture = PictureCard(session, with_form=not presenting)
        self._upper_row = _splitter(Qt.Orientation.Horizontal, card(self.network_tabs), self._picture)
        self._upper_row.setSizes([10_000, 10_000])
        self._picture.follow()
        self.views = _splitter(Qt.Orientation.Vertical, self._upper_row, card((self.run_tabs, 1), self._timeline))
        self._side_card = card(self.side_tabs)
        self.notice = NoticeBar(session)
        (self._arrange_for_projector if presenting else self._arrange_for_desk)()
        self._presenting, self._room = presenting, 0.0
        self._follow_tabs()
        for tabs in (self.network_tabs, self.run_tabs, self.side_tabs):
            tabs.currentChanged.connect(self._follow_tabs)
        session.panel_wanted.connect(self.show_panel)

    @Slot(str)
    def show_panel(self, name: str) -> None:
        for tabs in (self.network_tabs, self.run_tabs, self.side_tabs):
            tabs.choose(name)

    def figures(self) -> dict[str, tuple[QWidget, Page]]:
        """The views on screen by name, each with the page that builds it."""
        shown = (tabs for tabs in (self.network_tabs, self.run_tabs, self.side_tabs) if tabs.isVisibleTo(self))
        views = {tabs.page.name: (tabs.panels[tabs.page.name], tabs.page) for tabs in shown}
        if (picture := self._picture.panel) is not None:
            views["picture"] = picture, Page("picture", tr("Picture"), lambda: PicturePanel(self._session))
        return views

    def present_side_panel(self) -> None:
        self.side_tabs.choose(self._arrangement.presented)
        self._side_card.setVisible(self._arrangement.presented is not None)

    def _tabs(self, name: str, title: str, presenting: bool, pages: list[Page]) -> Tabs:
        tabs = Tabs(name, title, pages, None if presenting and name != "side" else self._arrangement.tabs.get(name))
        tabs.tabBar().setVisible(not presenting)
        if presenting:
            tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # or Tab would stop for good at the hidden bar
            tabs.setStyleSheet("QTabWidget::pane { border: none }")
        return tabs

    def _arrange_for_desk(self) -> None:
        session, px = self._session, theme().px
        corner = (action_button(self._actions.by_name[name]) for name in ("edit_mode", "fit"))
        self.network_tabs.setCornerWidget(holding(row(*corner, spacing=2)))
        toggle, more = more_settings(session)
        settings = card(
            column(
                Controls(session), row(toggle, None, action_button(self._actions.by_name["suggest_temperatures"])), more
            ),
            margin=10,
        )
        toggle.setChecked(self._arrangement.more_settings)
        toggle.toggled.connect(self._note_more_settings)
        # Unfolded settings take the side panel's room, and never make the window taller.
        self._side_card.setMinimumHeight(px(40))
        side = holding(column(settings, (self._side_card, 1), spacing=8))
        side.setMinimumWidth(px(322))
        body = _splitter(Qt.Orientation.Horizontal, self.views, side)
        body.setStretchFactor(0, 7)
        body.setStretchFactor(1, 1)
        body.setSizes([px(680), px(322)])
        self.setLayout(column(self.notice, (body, 1), StatusLine(session)))
        self.setContentsMargins(px(8), px(2), px(8), px(6))

    def _arrange_for_projector(self) -> None:
        session, px = self._session, theme().px
        self._timeline.hide()
        self._side_card.setFixedWidth(px(310))
        header = row((Readouts(session), 1), ToolBar(session, self._actions, presenting=True))
        controls = card(Controls(session, side_by_side=True), margin=7)
        body = row((self.views, 1), self._side_card, spacing=8)
        self.setLayout(column(header, self.notice, (body, 1), controls, StatusLine(session, with_figures=False)))
        self.setContentsMargins(px(8), 0, px(8), px(4))
        self.present_side_panel()

    @Slot(bool)
    def _note_more_settings(self, shown: bool) -> None:
        self._arrangement.more_settings = shown

    @Slot()
    def _follow_tabs(self) -> None:
        beside_lesson = self.side_tabs.page.name == "lesson" or self.run_tabs.page.name == WIDE_STEP
        self.run_tabs.setTabVisible([page.name for page in self.run_tabs.pages].index(WIDE_STEP), beside_lesson)
        if not self._presenting:
            self._arrangement.tabs = {
                tabs.objectName(): tabs.page.name for tabs in (self.network_tabs, self.run_tabs, self.side_tabs)
            }
        if (room := self.run_tabs.page.room or USUAL_ROOM) != self._room:
            self._room = room
            self.views.setSizes([round(10_000 * (1 - room)), round(10_000 * room)])


def _splitter(orientation: Qt.Orientation, *widgets: QWidget) -> QSplitter:
    splitter = QSplitter(orientation, childrenCollapsible=False, handleWidth=theme().px(8))
    for widget in widgets:
        splitter.addWidget(widget)
    return splitter
