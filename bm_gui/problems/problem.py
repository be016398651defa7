"""What every source becomes: a network, with what it means and how to run and draw it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from numpy.typing import ArrayLike

from bm_gui.core.messages import Message
from bm_gui.core.network import Floats, Network, State
from bm_gui.core.settings import Settings

if TYPE_CHECKING:
    from bm_gui.core.recording import Recording


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Problem:
    """A bare network, whose objective is its energy. Subclasses give states a meaning."""

    network: Network
    title: str = ""
    description: str = ""
    notes: str = ""
    reading: Message | None = None
    """How a file was read: its format, its size, and whether it is minimised or maximised."""
    settings: Settings = field(default_factory=Settings)
    speed: float | None = None
    """Steps a second at which it is worth watching."""
    positions: Floats | None = None
    """Where to draw each neuron, as rows of x and y, with y downward. None leaves it to the window."""
    grid: tuple[int, int] | None = None
    """Rows and columns, where the neurons in order form an image."""
    recording: Recording | None = None
    """The run that a document was saved with."""

    def objective(self, state: ArrayLike) -> float | None:
        """The state's value in the problem's own terms, or None where it is no answer."""
        return self.network.energy(state)

    def answer(self, state: State) -> Message | None:
        """One line on what the state means, or on the constraints that it breaks. None if it only has an energy."""
        return None

    def diagnosis(self, best_state: State) -> Message | None:
        """Why a run whose best state is no answer ended so. None if it is an answer."""
        return None

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.title!r}: {self.network.size:,} neurons>"
