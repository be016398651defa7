"""The options of training, defined once: keyword arguments, command options and the saved form follow from them."""

from typing import Self

from bm_gui.core.messages import Message
from bm_gui.core.options import Field, Options, choice, count
from bm_gui.core.settings import FIELDS as RUN_FIELDS

METHODS = ("sampled", "exact", "cd", "ackley")
OPTIMISERS = ("adam", "plain", "sign")
LEAST, MOST = 1e-9, 1e9


def _amount(help: str) -> Field:
    requirement = Message("a number from {least:g} to {most:g}", least=LEAST, most=MOST)
    return Field(help, float, lambda value: LEAST <= value <= MOST, requirement)


FIELDS = {
    "method": choice("where the statistics come from", METHODS),
    "epochs": count("passes through the patterns", least=0, most=10_000_000),
    "learning_rate": _amount("the learning rate ε"),
    "optimiser": choice("how p − p' becomes a step", OPTIMISERS),
    "temperature": _amount("the temperature at which the network learns"),
    "batch": count("patterns for each change of the weights", most=10_000_000),
    "retries": count("how often a hidden neuron may start afresh when learning stalls", least=0, most=10_000_000),
    "seed": RUN_FIELDS["seed"],
}


class Training(Options, frozen=True, kw_only=True):
    """Options of training. None leaves one to the source, or else to what suits the network."""

    described = FIELDS

    method: str | None = None
    epochs: int | None = None
    learning_rate: float | None = None
    optimiser: str | None = None
    temperature: float | None = None
    batch: int | None = None
    retries: int | None = None
    seed: int | None = None

    def over(self, source: Self | None) -> Self:
        """These options, with the source's in place of those left out. Another method brings its own step sizes."""
        if source is None:
            return self
        if self.method is not None and source.method not in (None, self.method):
            source = type(self)(temperature=source.temperature, seed=source.seed)
        return source.replace(**self.given())
