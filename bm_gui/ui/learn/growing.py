"""The network's own view while it learns."""

from PySide6.QtCore import Slot

from bm_gui.core.network import Network
from bm_gui.ui.editing.graph import EditablePanel
from bm_gui.ui.learn.model import Learning
from bm_gui.ui.live.session import Session
from bm_gui.ui.network.graph import Graph

THICKEST = 6.0  # in units of T


class GrowingGraph(Graph):
    """Thickness is otherwise relative to the strongest link, which would show the first tiny weights at full width."""

    def __init__(self, network: Network, drawn: Graph, temperature: float) -> None:
        super().__init__(network, drawn.positions)
        self._spacing = drawn._spacing
        self._strongest = max(self._strongest, THICKEST * temperature)


class GrowingNetworkPanel(EditablePanel):
    """Shows the weights of the moment, which the rest of the window only gets when training pauses."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._learning = session.part(Learning)
        self._learning.changed.connect(self._show_weights)
        session.problem_changed.connect(self._show_weights)

    def show_problem(self) -> None:
        super().show_problem()
        self.view.refresh()
        self._show_weights()

    @Slot()
    def _show_weights(self) -> None:
        learning, drawn = self._learning, self.view.drawing
        if not (self.isVisible() and learning.record and isinstance(drawn, Graph)):
            return
        shown = isinstance(drawn, GrowingGraph) and drawn.network is learning.network
        if not shown and drawn.network.size == learning.network.size:
            self.view.drawing = GrowingGraph(learning.network, drawn, learning.temperature)
            self.view.place()
