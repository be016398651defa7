"""A run's course: its settings, and the schedule, free neurons and end that follow from them."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from bm_gui.core.cooling import CONSTANT, DEFAULT_SWEEPS, ENDLESS, GEOMETRIC, Schedule
from bm_gui.core.messages import InputError
from bm_gui.core.network import Network
from bm_gui.core.settings import COOLINGS, Settings
from bm_gui.core.suggest import complete

FIXED_AT_START = ("seed", "start", "sweeps")


@dataclass(frozen=True, eq=False)
class Course:
    """What a run does from `since` on, until the user intervenes."""

    network: Network
    settings: Settings
    schedule: Schedule
    free: NDArray[np.uint32]
    since: int = 0
    turn: int = 0
    """In sweep order, step s updates free[(s + turn) % len(free)]."""

    @classmethod
    def start(cls, network: Network, settings: Settings) -> Self:
        settings = complete(network, settings)
        free = _free_neurons(network, settings)
        return cls(network, settings, Schedule.of(settings, len(free)), free)

    @property
    def clamp(self) -> dict[int, int]:
        return self.settings.clamp or {}

    @property
    def clamp_text(self) -> str:
        return " ".join(f"{self.network.name(neuron)}={value}" for neuron, value in self.clamp.items())

    @cached_property
    def end(self) -> float:
        """The step at which the run stops unless it freezes first. It may be infinite."""
        limit = self.settings.max_steps
        return max(self.since, min(self.schedule.end(), math.inf if limit is None else limit))

    @property
    def end_reason(self) -> str:
        cools = self.schedule.kind == GEOMETRIC or self.schedule.length is None
        return "cold" if cools and self.end >= self.schedule.end() else "limit"

    @property
    def unattended_end(self) -> int:
        """`end`, with a default for a run that would go on for ever with nobody there to stop it."""
        endless = self.end >= ENDLESS and self.settings.max_steps is None and self.schedule.length is None
        return self.since + DEFAULT_SWEEPS * len(self.free) if endless else int(self.end)

    def temperature(self, step: int) -> float:
        """The temperature after so many steps. A schedule that has ended stays at its last."""
        return self.schedule.temperature(self._within(step))

    def steady_since(self, step: int) -> int:
        """The step from which the temperature has been what it is at `step`."""
        steady = self.schedule.kind == CONSTANT or (self.schedule.rate == 1 and self.schedule.kind == GEOMETRIC)
        return self.since if steady else max(self.since, self.schedule.stay_start(self._within(step)))

    def changed(self, step: int, changes: dict[str, Any]) -> Self:
        """The course after changing these settings at `step`.

        A new T0 or kind of cooling restarts the schedule. Anything else goes on from the current temperature.
        """
        if fixed := [name for name in FIXED_AT_START if name in changes]:
            raise InputError("{name} cannot change during a run.", name=fixed[0])
        Settings.from_keywords(**changes)
        settings, schedule = self.settings, self.schedule
        reschedule = changes.keys() & {"t0", "cooling", "rate", "t_final", "updates_per_temperature"}
        if reschedule and settings.sweeps is not None:
            settings = self.without_sweeps()
        settings = complete(self.network, settings.replace(**changes))
        given = settings.given()
        if reschedule:
            values = {"stay": given["updates_per_temperature"], "rate": given["rate"], "t_final": given["t_final"]}
            if reschedule & {"t0", "cooling"}:
                schedule = Schedule(COOLINGS.index(given["cooling"]), given["t0"], origin=step, **values)
            else:
                schedule = schedule.continued(self._within(step), **values)
        free, turn = self.free, self.turn
        if "clamp" in changes:
            free = _free_neurons(self.network, settings)
            turn = (int(np.searchsorted(free, self.free[(step + turn) % len(self.free)])) - step) % len(free)
        return replace(self, settings=settings, schedule=schedule, free=free, since=step, turn=turn)

    def without_sweeps(self) -> Settings:
        """The settings with the rate, or the limit, that `sweeps` stands for."""
        if self.settings.sweeps is None:
            return self.settings
        if self.schedule.rate < 1:
            return self.settings.replace(sweeps=None, rate=self.schedule.rate)
        return complete(self.network, self.settings.replace(sweeps=None, max_steps=int(self.end)))

    def _within(self, step: int) -> int:
        return max(self.schedule.origin, int(min(step, self.schedule.end() - 1)))


def _free_neurons(network: Network, settings: Settings) -> NDArray[np.uint32]:
    return np.delete(np.arange(network.size, dtype=np.uint32), list(settings.clamp or {}))
