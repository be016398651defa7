"""A dimod sampler that stands in for dwave-samplers' SimulatedAnnealingSampler."""

import inspect
import math
import time
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from bm_gui.core import batch
from bm_gui.core.course import Course
from bm_gui.core.engine import LANES
from bm_gui.core.messages import InputError
from bm_gui.core.network import Floats, State
from bm_gui.core.options import choice, count
from bm_gui.core.settings import FIELDS, Settings
from bm_gui.core.suggest import suggest_temperatures
from bm_gui.problems.bqm import bqm_network

try:
    import dimod
except ModuleNotFoundError as error:
    raise ModuleNotFoundError('BoltzmannSampler needs dimod: pip install "bm-gui[dimod]"', name="dimod") from error

SCHEDULE_TYPES = ("linear", "geometric", "custom")
DEFAULT_SWEEPS = 1000
MOST_BETAS = 10**7  # of a schedule that has to be listed
SWEEPS, STAY = count("sweeps in a read", least=0, most=2**40), count("sweeps at each β", most=2**40)
SCHEDULE_TYPE, RULE = choice("how β moves", SCHEDULE_TYPES), choice("how a variable decides", ("metropolis", "gibbs"))


class BoltzmannSampler(dimod.Sampler, dimod.Initialized):
    """Simulated annealing, with 64 reads side by side on each core. A sample is the final state of its read."""

    @property
    def parameters(self) -> dict[str, list[str]]:
        names = list(inspect.signature(self.sample).parameters)[1:-1]
        return {name: ["beta_schedule_options"] if name == "beta_schedule_type" else [] for name in names}

    @property
    def properties(self) -> dict[str, Any]:
        return {"beta_schedule_options": SCHEDULE_TYPES}

    def sample(
        self,
        bqm: Any,
        beta_range: Sequence[float] | None = None,
        num_reads: int | None = None,
        num_sweeps: int | None = None,
        num_sweeps_per_beta: int = 1,
        beta_schedule_type: str = "geometric",
        seed: int | None = None,
        interrupt_function: Callable[[], object] | None = None,
        beta_schedule: Sequence[float] | None = None,
        initial_states: Any = None,
        initial_states_generator: str = "random",
        randomize_order: bool = False,
        proposal_acceptance_criteria: str = "Metropolis",
        threads: int | None = None,
        **unknown: Any,
    ) -> Any:
        """The arguments mean what they do in dwave-samplers, with β = 1/T. `beta_range` defaults to our suggestion."""
        started = time.perf_counter_ns()
        self.remove_unknown_kwargs(**unknown)
        if interrupt_function is not None and not callable(interrupt_function):
            raise TypeError("interrupt_function must be callable.")
        seed = None if seed is None else FIELDS["seed"].checked("seed", seed)
        reads = None if num_reads is None else batch.RUNS.checked("num_reads", num_reads)
        rule = RULE.checked("proposal_acceptance_criteria", str(proposal_acceptance_criteria).lower())
        stay = STAY.checked("num_sweeps_per_beta", num_sweeps_per_beta)
        if not bqm.num_variables:
            return dimod.SampleSet.from_samples([], bqm.vartype, energy=[])
        starts = None
        if initial_states is not None or initial_states_generator != "random":
            starts = self._starts(bqm, initial_states, initial_states_generator, reads, seed)
            reads = len(starts)
        network = bqm_network(bqm)
        if beta_range is None and beta_schedule_type != "custom":
            beta_range = [1 / temperature for temperature in suggest_temperatures(network)]
        stages, betas = _schedule(beta_schedule_type, beta_range, beta_schedule, num_sweeps, stay)
        with np.errstate(divide="ignore", over="ignore"):
            temperatures = (1 / betas).tolist()
        cools = beta_schedule_type == "geometric" and betas[0] <= betas[-1]
        # Any schedule but geometric cooling is listed, one temperature for each stay.
        cooling = {"t0": temperatures[0], "t_final": temperatures[-1]} if cools else {"cooling": "constant"}
        settings = Settings(
            rule=rule,
            order="random" if randomize_order else "sweep",
            updates_per_temperature=stay * network.size,
            sweeps=stages * stay or None,
            max_steps=None if stages else 0,
            seed=seed,
        )
        course = Course.start(network, settings.replace(**cooling))
        prepared = time.perf_counter_ns()
        states = _read(course, reads or 1, threads, starts, None if cools else temperatures, interrupt_function)
        sampled = time.perf_counter_ns()
        values = states.view(np.int8) * np.int8(2) - np.int8(1) if bqm.vartype is dimod.SPIN else states.view(np.int8)
        info = {"beta_range": beta_range, "beta_schedule_type": beta_schedule_type, "seed": course.settings.seed}
        samples = dimod.SampleSet.from_samples_bqm((values, bqm.variables), bqm, info=info)
        samples.info["timing"] = {
            "preprocessing_ns": prepared - started,
            "sampling_ns": sampled - prepared,
            "postprocessing_ns": time.perf_counter_ns() - sampled,
        }
        return samples

    def _starts(self, bqm: Any, states: Any, generator: str, reads: int | None, seed: int | None) -> State:
        parsed = self.parse_initial_states(bqm, states, generator, reads, None if seed is None else seed % 2**32)
        given = parsed.initial_states
        return (given.record.sample[:, [given.variables.index(label) for label in bqm.variables]] > 0).view(np.uint8)


def _schedule(kind: str, ends: Any, listed: Any, sweeps: int | None, stay: int) -> tuple[int, Floats]:
    """The number of stays, and their β. Geometric cooling is a formula, so it has only its first and last."""
    kind = SCHEDULE_TYPE.checked("beta_schedule_type", kind)
    if (kind == "custom") != (listed is not None):
        raise InputError("beta_schedule and beta_schedule_type='custom' must be given together.")
    if kind == "custom":
        betas = _betas("beta_schedule", listed)
        if sweeps not in (None, len(betas) * stay):
            raise InputError("num_sweeps must be left out, or be len(beta_schedule) × num_sweeps_per_beta.")
        if ends is not None and list(ends) != [*betas[:1], *betas[-1:]]:
            raise InputError("beta_range must be left out, or hold the first and last of beta_schedule.")
        return len(betas), betas
    stages, left_over = divmod(DEFAULT_SWEEPS if sweeps is None else SWEEPS.checked("num_sweeps", sweeps), stay)
    if left_over:
        raise InputError("num_sweeps must be a multiple of num_sweeps_per_beta.")
    ends = _betas("beta_range", ends)
    if len(ends) != 2 or math.inf in ends or (kind == "geometric" and 0 in ends):
        raise InputError("beta_range must be two finite numbers, both above 0 for a geometric schedule.")
    if stages <= 1:
        return stages, ends[1:]
    if kind == "geometric" and ends[0] <= ends[1]:
        return stages, ends
    if stages > MOST_BETAS:
        raise InputError("This schedule can have at most {most:,} values of β.", most=MOST_BETAS)
    return stages, (np.linspace if kind == "linear" else np.geomspace)(ends[0], ends[1], stages)


def _betas(name: str, values: Any) -> Floats:
    try:
        betas = np.array(values, np.float64)
        if betas.ndim == 1 and (betas >= 0).all():
            return np.abs(betas)  # 1/−0 would be a negative temperature
    except (TypeError, ValueError):
        pass
    raise InputError("{name} must be a sequence of numbers from 0.", name=name)


def _read(
    course: Course,
    reads: int,
    threads: int | None,
    starts: State | None,
    temperatures: list[float] | None,
    interrupt: Callable[[], object] | None,
) -> State:
    """The final states. `interrupt` is asked once for each, whenever every core has finished a group of them."""
    at_once = reads if interrupt is None else LANES * batch.cores()
    found = []
    for first in range(0, reads, at_once):
        rows = None if starts is None else starts[first : first + at_once]
        result = batch.anneal(
            course, min(at_once, reads - first), threads, starts=rows, first_run=first, temperatures=temperatures
        )
        if result.stop_reason == "interrupted":
            raise KeyboardInterrupt  # half-annealed states must not pass for samples
        found.append(result.final_states)
        if interrupt is not None:
            for read in range(first, first + len(result.final_states)):
                if interrupt():
                    return np.concatenate(found)[: read + 1]
    return np.concatenate(found)
