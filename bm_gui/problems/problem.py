"""What every source becomes: a network, with what it means and how to run and draw it."""

from __future__ import annotations

from dataclasses import dataclass, field, fields, replace
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from bm_gui.core.messages import InputError, Message
from bm_gui.core.network import Floats, Network, State
from bm_gui.core.settings import Settings

if TYPE_CHECKING:
    from bm_gui.core.recording import Recording
    from bm_gui.learning.options import Training
    from bm_gui.problems.recipe import Recipe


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
    recipe: Recipe | None = None
    """What the network was built from, where it can be built again with other values."""
    patterns: State | None = None
    """What the network is to learn, one pattern a row."""
    training: Training | None = None

    def objective(self, state: ArrayLike) -> float | None:
        """The state's value in the problem's own terms, or None where it is no answer."""
        return self.network.energy(state)

    def answer(self, state: State) -> Message | None:
        """One line on what the state means, or on the constraints that it breaks. None if it only has an energy."""
        return None

    def diagnosis(self, best_state: State) -> Message | None:
        """Why a run whose best state is no answer ended so. None if it is an answer."""
        return None

    def rebuilt(self, **changes: Any) -> Problem:
        """The problem with other values in its recipe, and with settings that suit them. The seed stays."""
        if self.recipe is None:
            raise InputError("This network has no recipe to change.")
        return self.rebuilt_from(self.recipe.replace(**changes))

    def rebuilt_from(self, recipe: Recipe) -> Problem:
        built = recipe.build()
        return replace(
            built,
            title=self.title,
            description=self.description,
            notes=self.notes,
            settings=built.settings.replace(seed=self.settings.seed),
        )

    def plain(self, network: Network, **changes: Any) -> Problem:
        """What is left after editing the network: its states no longer mean anything but their energy."""
        kept = {part.name: getattr(self, part.name) for part in fields(Problem)}
        kept.update(network=network, recipe=None, reading=None, recording=None)
        return Problem(**kept | changes)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.title!r}: {self.network.size:,} neurons>"
