"""The exact answers for the network and clamps on screen, computed off the GUI thread."""

import numpy as np
from PySide6.QtCore import QObject, Signal, Slot

from bm_gui.core.enumeration import MAX_FREE, Landscape
from bm_gui.core.messages import Progress
from bm_gui.core.network import Floats
from bm_gui.ui.live.frame import Frame
from bm_gui.ui.live.session import Session
from bm_gui.ui.toolkit.i18n import energy_text, tr
from bm_gui.ui.toolkit.tasks import Task


class ExactModel(QObject):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.landscape: Landscape | None = None
        """With its energies and minima computed. None while that goes on, or past MAX_FREE free neurons."""
        self._subject: object = None
        self._distribution: tuple[float, Floats] | None = None
        self._listing, self._weighing = Task(self), Task(self)
        session.frame_changed.connect(self._follow)
        session.problem_changed.connect(self._follow)
        self._follow()

    @property
    def ground_energy(self) -> float | None:
        return self.landscape.ground_energy if self.landscape else None

    def distribution(self, temperature: float, by_state: bool) -> tuple[float, Floats] | None:
        """The latest temperature weighed, with the probability of each state or energy bin. Asks for this one."""
        landscape = self.landscape
        if (
            landscape
            and not self._weighing.busy
            and (self._distribution is None or self._distribution[0] != temperature)
        ):

            def weigh(_: Progress) -> tuple[float, Floats]:
                probabilities = landscape.at(temperature).probabilities
                if by_state:
                    return temperature, probabilities
                return temperature, np.bincount(landscape.bin_of_code, probabilities, landscape.bins.size).astype(float)

            self._weighing.start(weigh, self._weighed)
        return self._distribution

    def verdict(self, frame: Frame) -> str:
        """Where a run has ended, compared with the ground state."""
        landscape = self.landscape
        if landscape is None:
            return ""
        if landscape.is_ground(frame.state):
            return tr("The run ended in the global minimum, E = {energy}.", energy=energy_text(frame.energy))
        gap = energy_text(frame.energy - landscape.ground_energy)
        if landscape.code(frame.state) in landscape.minima:
            ending = tr("The run ended in a local minimum, {gap} above the global one.", gap=gap)
        else:
            ending = tr("The run ended {gap} above the global minimum, and not at rest.", gap=gap)
        best = frame.best_state
        if best is not None and landscape.is_ground(best) and all(best[i] == x for i, x in landscape.clamp.items()):
            return tr("{ending} It passed the global minimum at step {step:,}.", ending=ending, step=frame.best_step)
        return ending

    @Slot()
    def _follow(self) -> None:
        frame, network = self._session.frame, self._session.problem.network
        subject = frame and len(frame.course.free) <= MAX_FREE and (network, frame.course.clamp)
        if subject == self._subject:
            return
        self._subject, self.landscape, self._distribution = subject, None, None
        self._listing.cancel()
        self._weighing.cancel()
        if frame is not None and subject:

            def list_states(progress: Progress) -> Landscape:
                landscape = Landscape(network, frame.course.clamp)
                for part in ("ground_energy", "minima", "bin_of_code"):
                    getattr(landscape, part)
                    progress(0.5)
                return landscape

            self._listing.start(list_states, self._listed)
        self.changed.emit()

    def _listed(self, landscape: Landscape) -> None:
        self.landscape = landscape
        self.changed.emit()

    def _weighed(self, distribution: tuple[float, Floats]) -> None:
        self._distribution = distribution
        self.changed.emit()
