"""The options of training, defined once: keyword arguments, command options and the saved form follow from them."""

from typing import Any, Self

import msgspec

from bm_gui.core.messages import InputError, Message
from bm_gui.core.settings import FIELDS as RUN_FIELDS
from bm_gui.core.settings import Field, choice, count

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


class Training(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """Options of training. None leaves one to the source, or else to what suits the network."""

    method: str | None = None
    epochs: int | None = None
    learning_rate: float | None = None
    optimiser: str | None = None
    temperature: float | None = None
    batch: int | None = None
    retries: int | None = None
    seed: int | None = None

    def __post_init__(self) -> None:
        for name, value in self.given().items():
            msgspec.structs.force_setattr(self, name, FIELDS[name].checked(name, value))

    @classmethod
    def from_keywords(cls, **keywords: Any) -> Self:
        if unknown := keywords.keys() - FIELDS.keys():
            known = ", ".join(FIELDS)
            raise InputError("There is no setting {name!r}. The settings are {known}.", name=min(unknown), known=known)
        return cls(**keywords)

    def replace(self, **changes: Any) -> Self:
        return self.from_keywords(**msgspec.structs.asdict(self) | changes)

    def given(self) -> dict[str, Any]:
        """The options that are not None."""
        return {name: value for name, value in msgspec.structs.asdict(self).items() if value is not None}

    def over(self, source: Self | None) -> Self:
        """These options, with the source's in place of those left out. Another method brings its own step sizes."""
        if source is None:
            return self
        if self.method is not None and source.method not in (None, self.method):
            source = type(self)(temperature=source.temperature, seed=source.seed)
        return source.replace(**self.given())
