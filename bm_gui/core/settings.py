"""The settings of a run, defined once: keyword arguments, command options and the saved form follow from them."""

import math
from collections.abc import Mapping, Set
from typing import Any, Self

from bm_gui.core.messages import InputError, Message
from bm_gui.core.options import Field, Options, choice, count, fraction, temperature

RULES = ("gibbs", "metropolis", "half-threshold", "fixed-threshold")
ORDERS = ("random", "sweep")
COOLINGS = ("geometric", "log", "lg", "constant")


FIELDS = {
    "rule": choice("how a neuron decides", RULES),
    "probability_threshold": fraction("fixed-threshold turns a neuron on where p exceeds this"),
    "order": choice("how the next neuron is chosen", ORDERS),
    "cooling": choice("the cooling schedule", COOLINGS),
    "t0": temperature("the start temperature"),
    "t_final": temperature("stop when the next temperature is below this"),
    "rate": fraction("the cooling rate λ of the geometric schedule"),
    "updates_per_temperature": count("steps to stay at each temperature"),
    "frozen_after": count("stop after this many temperatures without a change of energy"),
    "max_steps": count("stop at this step", least=0),
    "sweeps": count("run exactly this many sweeps, cooling from t0 to t_final"),
    "seed": Field("the random seed", int, lambda value: 0 <= value < math.inf, Message("a whole number from 0")),
}


class Settings(Options, frozen=True, kw_only=True):
    """Settings of a run. None leaves one to the source, or else to `suggest.complete`."""

    described = FIELDS

    rule: str | None = None
    probability_threshold: float | None = None
    order: str | None = None
    cooling: str | None = None
    t0: float | None = None
    t_final: float | None = None
    rate: float | None = None
    updates_per_temperature: int | None = None
    frozen_after: int | None = None
    max_steps: int | None = None
    sweeps: int | None = None
    seed: int | None = None
    clamp: dict[int, int] | None = None
    """Neuron index → the state it is held at. Until completed, names may stand for indices."""
    start: bytes | None = None
    """The start state, one byte for each neuron."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.sweeps is not None and self.rate is not None:
            raise InputError("Give either sweeps or rate: the number of sweeps decides the rate.")
        if self.clamp is not None and not (
            isinstance(self.clamp, Mapping) and all(value in (0, 1) for value in self.clamp.values())
        ):
            raise InputError("clamp must give 0 or 1 for each clamped neuron.")

    @classmethod
    def from_keywords(cls, **keywords: Any) -> Self:
        """Settings as users pass them, where the start state is any sequence of 0 and 1."""
        if (start := keywords.get("start")) is not None:
            try:
                if isinstance(start, Mapping | Set):  # its keys would pass for the state
                    raise TypeError
                keywords["start"] = bytes((0, 1).index(value) for value in start)
            except (TypeError, ValueError):
                raise InputError("start must hold a 0 or 1 for each neuron.") from None
        return super().from_keywords(**keywords)

    def over(self, source: Self) -> Self:
        """These settings, with the source's in place of those left out."""
        inherited = source.given()
        if self.sweeps is not None:
            replaced = ["rate", "updates_per_temperature", "max_steps", "frozen_after"]
        else:
            replaced = ["sweeps"] if self.rate is not None else []
        # An inherited temperature must not turn the range upside down.
        if self.t0 is not None and self.t0 <= inherited.get("t_final", -math.inf):
            replaced.append("t_final")
        if self.t_final is not None and self.t_final >= inherited.get("t0", math.inf):
            replaced.append("t0")
        return type(self)(**{name: inherited[name] for name in inherited.keys() - replaced} | self.given())
