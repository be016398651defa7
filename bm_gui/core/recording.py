"""What a user did to a run, and all that is needed to open the run again."""

import msgspec

from bm_gui.core.settings import Settings


class Flip(msgspec.Struct, frozen=True, tag="flip", tag_field="kind"):
    step: int
    neuron: int


class Clamp(msgspec.Struct, frozen=True, tag="clamp", tag_field="kind"):
    step: int
    neuron: int
    value: int | None
    """None releases the neuron."""


class Change(msgspec.Struct, frozen=True, tag="set", tag_field="kind"):
    step: int
    settings: dict[str, int | float | str | None]


Intervention = Flip | Clamp | Change
"""Each takes effect after its step and before the next."""


class Snapshot(msgspec.Struct, frozen=True):
    """A single run at one step. States hold eight neurons a byte; net inputs follow from them."""

    step: int
    state: bytes
    best_state: bytes
    best_step: int
    changed: bool
    """Whether the energy has changed at this temperature."""
    quiet: int
    frozen: bool


class Checkpoint(msgspec.Struct, frozen=True, omit_defaults=True):
    """A place to replay from."""

    snapshot: Snapshot
    applied: int
    """How many interventions the snapshot includes."""
    tally: bytes = b""


class SavedTrace(msgspec.Struct, frozen=True):
    """The lowest and highest energy in each `width` steps."""

    width: int
    low: list[float]
    high: list[float]


class Recording(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A run. The first three fields define it; the rest say where it stands, and spare a replay from the start."""

    settings: Settings
    run: int = 0
    interventions: list[Intervention] = []
    step: int = 0
    state: str = ""
    """The state at `step`, as 0s and 1s. The replay is checked against it."""
    horizon: int = 0
    """The furthest step reached."""
    checkpoints: list[Checkpoint] = []
    trace: SavedTrace | None = None
