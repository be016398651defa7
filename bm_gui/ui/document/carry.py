"""What a run hands on to the fresh timeline after an edit: its state, its clamps and its settings."""

import numpy as np

from bm_gui.core.network import Indices, Network
from bm_gui.core.settings import Settings
from bm_gui.problems.edits import renumbered
from bm_gui.problems.problem import Problem
from bm_gui.ui.live.frame import Frame

MOST_MATCHED_BY_NAME = 20_000


def shown_settings(frame: Frame) -> Settings:
    """The settings on screen, starting from the state on screen."""
    settings = frame.course.settings
    # An untouched start stays random, so that another seed still gives another one.
    if frame.step == 0 and not frame.interventions:
        return settings
    return settings.replace(start=frame.state.tobytes())


def carried(shown: Settings, before: Problem, after: Problem, state: bytes | None) -> Settings:
    """The shown settings for the edited problem. Those that the edit itself changes win."""
    own = before.settings.given()
    changed = {name: value for name, value in after.settings.given().items() if own.get(name) != value}
    if after.network.size != before.network.size:
        origins = _origins(before.network, after.network)
        # A random start is drawn by index, so it only survives where no neuron has moved.
        if ((origins >= 0) & (origins != np.arange(origins.size))).any():
            shown = shown.replace(start=shown.start or state)
        shown = renumbered(shown, before.network, origins)
        changed = {name: value for name, value in changed.items() if name not in ("start", "clamp")}
    return Settings(**changed).over(shown)


def _origins(before: Network, after: Network) -> Indices:
    """For each neuron, its index before the edit, or −1."""
    if max(before.size, after.size) > MOST_MATCHED_BY_NAME:
        return np.full(after.size, -1)
    indices = {name: index for index, name in enumerate(before.names)}
    return np.array([indices.get(name, -1) for name in after.names])
