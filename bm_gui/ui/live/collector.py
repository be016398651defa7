"""Garbage collection on the GUI thread only. Python's own may run on any thread, and destroy Qt's objects there."""

import gc

from PySide6.QtCore import Qt

# isort: split
from pyqtgraph.util.garbage_collector import GarbageCollector

from bm_gui.ui.live.session import Session


class Collector(GarbageCollector):
    def __init__(self) -> None:
        super().__init__(interval=1.0)

    def spare_libraries(self, session: Session) -> None:
        """Walking numba's objects takes over 100 ms. They are all there by the first frame, and are then set aside."""
        self.timer.stop()
        for signal in (session.frame_changed, session.closed):
            signal.connect(self.timer.start, Qt.ConnectionType.SingleShotConnection)
        session.frame_changed.connect(gc.freeze, Qt.ConnectionType.SingleShotConnection)
        session.closed.connect(gc.unfreeze)
