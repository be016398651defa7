"""Cooling schedules. Each is a formula, never an array: a logarithmic one can be 10^43 temperatures long."""

import math
from typing import Any, Self

import msgspec

from bm_gui.core.messages import InputError
from bm_gui.core.options import MAX_STEPS
from bm_gui.core.settings import COOLINGS, Settings

GEOMETRIC, LOG, LG, CONSTANT = range(len(COOLINGS))
ENDLESS = 10**13  # steps; about a day flat out
DEFAULT_SWEEPS = 10_000  # for a run that nobody watches and that would not end otherwise


def temperature_after(kind: int, t0: float, rate: float, coolings: int) -> float:
    """T_k. The logarithmic schedules are held at T0 while the formula is higher."""
    if kind == GEOMETRIC:
        return t0 * rate ** float(coolings)
    if kind == CONSTANT:
        return t0
    return t0 / max(1.0, math.log(coolings + 1.0) if kind == LOG else math.log10(coolings + 1.0))


class Schedule(msgspec.Struct, frozen=True):
    """The temperature of every step from `origin` on."""

    kind: int
    t0: float
    rate: float
    t_final: float
    stay: int
    origin: int = 0
    skipped: int = 0
    """The coolings already done at `origin`."""
    length: int | None = None
    """The step at which a run of so many `sweeps` ends, whatever T_final says."""

    @classmethod
    def of(cls, settings: Settings, free: int) -> Self:
        """The schedule that completed settings describe, for so many free neurons."""
        given = settings.given()
        kind = COOLINGS.index(given["cooling"])
        t0, t_final, stay = given["t0"], given["t_final"], given["updates_per_temperature"]
        if settings.sweeps is None:
            return cls(kind, t0, given["rate"], t_final, stay)
        length = min(settings.sweeps * free, MAX_STEPS)
        coolings = (length - 1) // stay
        if kind != GEOMETRIC or t0 == t_final:
            return cls(kind, t0, 1.0, t_final, stay, length=length)
        if coolings == 0:
            return cls(kind, t_final, 1.0, t_final, stay, length=length)
        if t0 == 0:
            return cls(kind, t0, 1.0, t_final, stay, length=length)
        if not 0 < t_final < t0:
            raise InputError(
                "Geometric cooling cannot go from t0 = {t0:g} to t_final = {t_final:g}.", t0=t0, t_final=t_final
            )
        return cls(kind, t0, (t_final / t0) ** (1 / coolings), t_final, stay, length=length)

    def replace(self, **changes: Any) -> Self:
        return msgspec.structs.replace(self, **changes)

    def temperature(self, step: int) -> float:
        """The temperature of the update that follows `step` steps."""
        return temperature_after(self.kind, self.t0, self.rate, self.skipped + (step - self.origin) // self.stay)

    def stay_start(self, step: int) -> int:
        return step - (step - self.origin) % self.stay

    def end(self) -> float:
        """The step at which the schedule ends: an int, or a float (even infinity) where no run could reach it."""
        if self.length is not None:
            return self.length
        if self.kind == CONSTANT or self.t_final == 0:
            return math.inf
        return self.origin + max(self._warm_temperatures() - self.skipped, 1) * self.stay

    def continued(self, step: int, stay: int, rate: float, t_final: float) -> Self:
        """The schedule that goes on from the temperature at `step` with other values."""
        origin = self.stay_start(step) if stay == self.stay else step
        t0, skipped = self.t0, self.skipped + (step - self.origin) // self.stay
        if self.kind == GEOMETRIC:
            t0, skipped = self.temperature(step), 0
        return type(self)(self.kind, t0, rate, t_final, stay, origin, skipped)

    def _warm_temperatures(self) -> float:
        # The margin keeps T0·λ^k from falling below a T_final that it equals but for rounding.
        ratio = self.t0 / self.t_final * (1 + 1e-12)
        if ratio < 1:
            return 1
        if self.kind == GEOMETRIC:
            count = math.log(ratio) / -math.log(self.rate) + 1 if self.rate < 1 else math.inf
        else:
            exponent = ratio if self.kind == LOG else ratio * math.log(10)
            count = math.exp(exponent) if exponent < 600 else math.inf
        return math.floor(count) if count < MAX_STEPS else count
