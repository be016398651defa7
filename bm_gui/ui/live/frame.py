"""The frozen picture of a run that the worker publishes and the views read."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from bm_gui.core.cooling import ENDLESS
from bm_gui.core.course import Course
from bm_gui.core.messages import Message
from bm_gui.core.network import State
from bm_gui.core.recording import Intervention
from bm_gui.core.settings import Settings
from bm_gui.core.update import Update
from bm_gui.problems.problem import Problem

if TYPE_CHECKING:
    from bm_gui.core.trace import Envelope


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Frame:
    problem: Problem
    run: int
    step: int
    state: State
    energy: float
    temperature: float
    best_energy: float
    best_step: int
    best_state: State | None
    """Once the run has ended."""
    horizon: int
    course: Course
    courses: tuple[Course, ...]
    """The first, and one for each intervention, past or future."""
    interventions: tuple[Intervention, ...]
    envelope: Envelope
    earlier: tuple[Envelope, ...]
    """Earlier runs and dropped branches."""
    updates: list[Update]
    """Newest first. Only the last one while the run is too fast to read."""
    accepted: float | None
    tally: NDArray[np.int64] | None
    answer: Message | None
    """What the state means. Once the run has ended, what the best state means."""
    diagnosis: Message | None
    stop_reason: str | None
    hit: str | None
    running: bool
    seeking: bool
    commands: int
    """How many commands the worker had carried out."""

    @property
    def last_update(self) -> Update | None:
        return self.updates[0] if self.updates else None

    @property
    def settings_of_any_run(self) -> Settings:
        """Those in force, but with the problem's own start, and not a state that an edit carried over."""
        return self.course.settings.replace(start=self.problem.settings.start)

    @property
    def span(self) -> int:
        """The steps that the plot and the timeline cover: the whole run, or a window that doubles if it has no end."""
        end = self.courses[-1].end
        if end < ENDLESS:
            return max(int(end), self.horizon, 1)
        return 100 << max(0, math.ceil(math.log2((self.horizon + 1) / 100)))
