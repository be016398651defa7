"""Recipes: the few values from which a problem is built, described so that one form can edit any of them."""

from dataclasses import dataclass
from numbers import Real
from typing import Any, Self

import msgspec
import numpy as np

from bm_gui.core.cooling import Schedule
from bm_gui.core.messages import InputError, Message
from bm_gui.core.options import rounded
from bm_gui.core.settings import Settings
from bm_gui.problems.problem import Problem

WATCHING_SECONDS = 14


@dataclass(frozen=True)
class Parameter:
    """A value that the user can change. `kind` is int, float or bool, and the range includes both ends."""

    label: Message
    kind: type
    least: float = 0
    most: float = 1

    def checked(self, value: Any) -> Any:
        numeric = isinstance(value, Real | np.bool_)
        if numeric and self.least <= value <= self.most and self.kind(value) == value:
            return self.kind(value)
        facts = {"label": self.label, "least": self.least, "most": self.most, "value": value}
        if self.kind is float:
            raise InputError("{label} must be a number from {least:,} to {most:,}, not {value!r}.", **facts)
        raise InputError("{label} must be a whole number from {least:,} to {most:,}, not {value!r}.", **facts)


SEED = Parameter(Message("Variant"), int, 0, 999_999)
PENALTY = Parameter(Message("Penalty"), float, 0.01, 100)


class Recipe(msgspec.Struct, frozen=True, tag_field="kind", forbid_unknown_fields=True):
    """A recipe must build the same network on every machine and in every version, or saved runs would not replay."""

    def __post_init__(self) -> None:
        for name, parameter in self.parameters().items():
            msgspec.structs.force_setattr(self, name, parameter.checked(getattr(self, name)))

    def parameters(self) -> dict[str, Parameter]:
        """The fields that the user can change, by name."""
        raise NotImplementedError

    def build(self) -> Problem:
        raise NotImplementedError

    def replace(self, **changes: Any) -> Self:
        return type(self)(**msgspec.structs.asdict(self) | changes)


def stable_random(seed: int) -> np.random.RandomState:
    """numpy promises never to change this generator's streams, unlike those of `default_rng`."""
    return np.random.RandomState(seed)


def watching_speed(settings: Settings) -> float:
    """The round number of steps a second at which a run with these temperatures, rate and stay is worth watching."""
    steps = Schedule.of(settings.over(Settings(cooling="geometric")), free=1).end()
    return rounded(steps / WATCHING_SECONDS)
