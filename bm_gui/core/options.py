"""Options that users give by keyword, on the command line or in a file: how each is described and checked."""

import math
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, ClassVar, Self

import msgspec

from bm_gui.core.messages import InputError, Message

MAX_STEPS = 2**62


@dataclass(frozen=True)
class Field:
    """What a single-valued option means and which values it takes."""

    help: str
    kind: type
    allows: Callable[[Any], bool]
    requirement: Message

    def checked(self, name: str, value: object) -> Any:
        """The value as a plain Python type, or an `InputError` that names the option."""
        if self.kind is not str and isinstance(value, Real):
            # numpy's scalars would be compared in their own width, and its large integers rounded.
            number = int(value) if isinstance(value, Integral) else float(value)
            usable = self.allows(number) and (self.kind is float or number == math.floor(number))
        else:
            usable = self.kind is str and isinstance(value, str) and self.allows(value)
        if not usable:
            raise InputError(
                "{name} must be {requirement}, not {value!r}.", name=name, requirement=self.requirement, value=value
            )
        return self.kind(value)


def choice(help: str, choices: tuple[str, ...]) -> Field:
    return Field(help, str, lambda value: value in choices, Message("one of {choices}", choices=", ".join(choices)))


def count(help: str, least: int = 1, most: int = MAX_STEPS) -> Field:
    requirement = Message("a whole number from {least:,} to {most:,}", least=least, most=most)
    return Field(help, int, lambda value: least <= value <= most, requirement)


def temperature(help: str) -> Field:
    return Field(help, float, lambda value: 0 <= value < 1e300, Message("a finite temperature of 0 or more"))


def fraction(help: str) -> Field:
    return Field(help, float, lambda value: 0 < value < 1, Message("between 0 and 1, both excluded"))


class Options(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """A frozen value whose fields are None until they are given."""

    described: ClassVar[dict[str, Field]]

    def __post_init__(self) -> None:
        for name, field in self.described.items():
            if (value := getattr(self, name)) is not None:
                msgspec.structs.force_setattr(self, name, field.checked(name, value))

    @classmethod
    def from_keywords(cls, **keywords: Any) -> Self:
        if unknown := keywords.keys() - set(cls.__struct_fields__):
            known = ", ".join(cls.__struct_fields__)
            raise InputError("There is no setting {name!r}. The settings are {known}.", name=min(unknown), known=known)
        return cls(**keywords)

    def replace(self, **changes: Any) -> Self:
        return type(self)(**msgspec.structs.asdict(self) | changes)

    def given(self) -> dict[str, Any]:
        """The options that are not None."""
        return {name: value for name, value in msgspec.structs.asdict(self).items() if value is not None}


def new_seed() -> int:
    """Short enough to read out to a class."""
    return secrets.randbelow(1_000_000)


def rounded(value: float, digits: int = 2) -> float:
    """To so many significant digits."""
    return float(f"{value:.{digits}g}")
