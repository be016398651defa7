"""Every step of a run as a row of a CSV file."""

from collections.abc import Iterator

from bm_gui.core.messages import Message, Progress
from bm_gui.core.network import Network
from bm_gui.core.recent import MOST_UPDATES
from bm_gui.core.recording import Recording
from bm_gui.core.simulation import Run, finish
from bm_gui.files.atomic import FilePath
from bm_gui.files.export import write_csv

HEADER = (
    "step", "neuron", "net_input", "temperature", "probability", "draw", "before", "after", "energy", "best_energy"
)  # fmt: skip
EVERY_STEP_UP_TO = 1_000_000  # the rows that a spreadsheet holds
SPACED_ROWS = 20_000


def write_trace(path: FilePath, network: Network, recording: Recording, progress: Progress) -> Message | None:
    """Replay a recording from step 0 to its horizon. The result says if steps were left out."""
    run = Run(network, recording.settings, recording.run)
    finish(run.resuming(Recording(settings=recording.settings, interventions=recording.interventions)))
    write_csv(path, HEADER, _rows(run, recording.horizon, progress))
    if recording.horizon <= EVERY_STEP_UP_TO:
        return None
    return Message("The run has more steps than a spreadsheet has rows, so these are evenly spaced.")


def _rows(run: Run, end: int, progress: Progress) -> Iterator[tuple[object, ...]]:
    best = run.best_energy
    yield 0, "", "", run.temperature, "", "", "", "", run.energy, best
    spacing = 1 if end <= EVERY_STEP_UP_TO else -(-end // SPACED_ROWS)
    while run.step < end and not run.stop_reason:
        first = run.step
        progress(first / end)
        if spacing == 1:
            stops = [intervention.step for intervention in run.interventions if intervention.step > first]
            run.advance(min(first + MOST_UPDATES, end, *stops[:1]) - first)
        else:
            run.advance(min(spacing, end - first))
        for u in reversed(run.recent.updates(run.step - first if spacing == 1 else 1)):
            best = min(best, u.energy) if spacing == 1 else run.quick_energies()[1]
            name = run.network.name(u.neuron)
            yield u.step, name, u.net_input, u.temperature, u.probability, u.draw, u.before, u.after, u.energy, best
        best = run.quick_energies()[1]
