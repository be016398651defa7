"""What a run hands on to the fresh timeline after an edit: its state, its clamps and its settings."""

from collections.abc import Callable
from dataclasses import fields, replace

import numpy as np

from bm_gui.core.network import Network
from bm_gui.core.recording import Recording
from bm_gui.core.settings import Settings
from bm_gui.problems.edits import origins_by_name, renumbered
from bm_gui.problems.problem import Problem
from bm_gui.ui.live.frame import Frame
from bm_gui.ui.live.session import Session

MOST_MATCHED_BY_NAME = 20_000


class Handover:
    """The three ways in which an edited problem takes the open one's place: `relabel`, `carry_on` and `start`."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._started: tuple[Network, Settings] | None = None

    def shown(self) -> Settings:
        """Edits may follow each other faster than their first frames arrive."""
        problem, frame = self._session.problem, self._session.frame
        if frame is not None:
            return _shown_settings(frame)
        return self._started[1] if self._started and self._started[0] is problem.network else problem.settings

    def with_run_back(self, problem: Problem, otherwise: Callable[[], None]) -> Callable[[], None]:
        """What undoes the coming edit. While its fresh timeline is unused, that is the run now open, as it was left."""
        session, kept = self._session, list[Recording]()
        session.ask(lambda run: run.recording(), kept.append)

        def back() -> None:
            used = session.running or (session.frame and (session.frame.horizon or session.frame.interventions))
            if kept and kept[0].horizon and not used:
                session.open(replace(problem, recording=kept[0]))
                self._started = problem.network, kept[0].settings
            else:
                otherwise()

        return back

    def relabel(self, problem: Problem) -> None:
        kept = ("network", "settings", "recording")
        self._session.relabel(**{f.name: getattr(problem, f.name) for f in fields(problem) if f.name not in kept})

    def carry_on(self, before: Problem, after: Problem) -> None:
        session = self._session
        running, state = session.running, session.frame.state.tobytes() if session.frame else None
        settings = _carried(self.shown(), before, after, state)
        # A stop rule that the user has cleared must not come back from the problem's own settings.
        cleared = {name: None for name in ("max_steps", "frozen_after") if getattr(settings, name) is None}
        self.start(replace(after, settings=after.settings.replace(**cleared)), settings, True)
        if running:
            session.set_running(True)

    def start(self, problem: Problem, settings: Settings, keep: bool) -> None:
        frame = self._session.frame
        self._session.open(problem, settings, frame.run if frame and keep else 0, keep_speed=keep)
        self._started = problem.network, settings.over(problem.settings)


def _shown_settings(frame: Frame) -> Settings:
    """The settings on screen, starting from the state on screen."""
    settings = frame.course.settings
    # An untouched start stays random, so that another seed still gives another one.
    if frame.step == 0 and not frame.interventions:
        return settings
    return settings.replace(start=frame.state.tobytes())


def _carried(shown: Settings, before: Problem, after: Problem, state: bytes | None) -> Settings:
    """The shown settings for the edited problem. Those that the edit itself changes win."""
    own = before.settings.given()
    changed = {name: value for name, value in after.settings.given().items() if own.get(name) != value}
    if after.network.size != before.network.size:
        matched = max(before.network.size, after.network.size) <= MOST_MATCHED_BY_NAME
        origins = origins_by_name(before.network, after.network) if matched else np.full(after.network.size, -1)
        # A random start is drawn by index, so it only survives where no neuron has moved.
        if ((origins >= 0) & (origins != np.arange(origins.size))).any():
            shown = shown.replace(start=shown.start or state)
        shown = renumbered(shown, before.network, origins)
        changed = {name: value for name, value in changed.items() if name not in ("start", "clamp")}
    return Settings(**changed).over(shown)
