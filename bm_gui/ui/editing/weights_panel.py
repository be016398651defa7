"""The Weights tab: a table, or a heat map where a table would be too large."""

from PySide6.QtCore import QObject, Slot
from PySide6.QtWidgets import QSizePolicy

from bm_gui.ui.editing.clipboard import MOST_IN_TABLE
from bm_gui.ui.editing.heat_map import HeatMap
from bm_gui.ui.editing.table import WeightTable
from bm_gui.ui.live.panel import Panel
from bm_gui.ui.live.session import Session
from bm_gui.ui.toolkit.i18n import tr
from bm_gui.ui.toolkit.theme import theme
from bm_gui.ui.toolkit.widgets import Choices, Remark, column, label, row

USUALLY_A_TABLE = 40


class ChosenLook(QObject):
    look: str | None = None
    """`table` or `map`, once the user has chosen."""


class WeightsPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._chosen = session.part(ChosenLook)
        self._table = WeightTable(session)
        self._map = HeatMap(session)
        self._error = Remark(name="weights_error")
        self._table.refused.connect(self._error.say)
        self._hint = label(look="muted", wrap=True)
        self._hint.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        looks = {"table": tr("Table"), "map": tr("Heat map")}
        self._look = Choices("weights_look", tr("Show as"), tr("Show the weights as a table or as a heat map"), looks)
        self._look.activated.connect(self._choose)
        footer = column(self._error, row((self._hint, 1), self._look), spacing=2)
        footer.setContentsMargins(theme().px(6), 0, theme().px(2), theme().px(2))
        self.setLayout(column((self._table, 1), (self._map, 1), footer, spacing=2))

    def show_problem(self) -> None:
        network = self.session.problem.network
        fits = network.size <= MOST_IN_TABLE
        look = (self._chosen.look or ("table" if network.size <= USUALLY_A_TABLE else "map")) if fits else "map"
        if look == "table":
            self._table.weights.show(network)
            self._hint.setText(tr("Type or paste. An empty cell is no link. Double-click a name to change it."))
        else:
            self._hint.setText(tr("Point for values, scroll to zoom, drag to pan."))
        self._error.say()
        self._table.setVisible(look == "table")
        self._map.setVisible(look == "map")
        self._look.setVisible(fits)
        self._look.show_value(look)

    @Slot()
    def _choose(self) -> None:
        self._chosen.look = self._look.currentData()
        self.show_problem()
