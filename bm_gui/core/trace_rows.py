"""Every step of a run as a row, for export."""

from collections.abc import Iterator

from bm_gui.core.messages import Progress, no_progress
from bm_gui.core.recent import MOST_UPDATES
from bm_gui.core.simulation import Run

TRACE_HEADER = (
    "step", "neuron", "net_input", "temperature", "probability", "draw", "before", "after", "energy", "best_energy"
)  # fmt: skip
EVERY_STEP_UP_TO = 1_000_000  # the rows that a spreadsheet holds
SPACED_ROWS = 20_000


def trace_rows(run: Run, end: int, progress: Progress = no_progress) -> Iterator[tuple[object, ...]]:
    """Replay the run up to step `end`. A longer run than a spreadsheet holds gives evenly spaced steps."""
    run.seek(0)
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
