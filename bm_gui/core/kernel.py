"""The update loop, written once for one run and for 64 runs side by side.

The type of `states` decides which: each neuron has a mask with one bit a lane, in a byte or in 64 bits. Net inputs are
cached as [neuron, lane], and only a flip touches its neighbours.

numba's cache notices changes to this file only. After editing what it imports, delete `__pycache__`.
"""

from typing import Any, NamedTuple

import numpy as np
from numba.extending import overload, register_jitable
from numpy.typing import NDArray

from bm_gui.core.cooling import temperature_after
from bm_gui.core.fixed_point import Couplings
from bm_gui.core.jit import compiled
from bm_gui.core.noise import DRAWS, LARGEST_NOISE, METROPOLIS, U64, draw, random_turn, rule_noise
from bm_gui.core.simd import (
    convert,
    lanes_of,
    load,
    lowest_lane,
    pack,
    select,
    sixteen,
    spread,
    store,
    unpack,
    width,
)

BLOCK = 256  # steps whose neurons and noise are prepared together
RARE_FLIPS = 0.27  # of the steps
VERY_RARE_FLIPS = 0.04  # worth looking ahead even where the neurons must be fetched one by one
RUNNING, CHANGED = range(2)
ZERO, ONE = U64(0), U64(1)

register_jitable(temperature_after)


class Plan(NamedTuple):
    """What to do at each step. Temperatures are in the network's own terms, and `unit` converts them."""

    rule: int
    fixed_noise: float
    in_order: bool
    turn: int
    """In sweep order, step s updates free[(s + turn) % len(free)]."""
    cooling: int
    t0: float
    rate: float
    stay: int
    origin: int
    skipped: int
    frozen_after: int
    unit: float
    draw_stream: np.uint64
    order_stream: np.uint64
    free: NDArray[np.uint32]


class Lanes(NamedTuple):
    """All that changes as the runs go."""

    keys: NDArray[np.uint32]
    states: NDArray[Any]
    inputs: NDArray[Any]
    energies: NDArray[Any]
    best_states: NDArray[Any]
    best_energies: NDArray[Any]
    best_steps: NDArray[np.int64]
    flags: NDArray[np.uint64]
    """Two masks: the lanes still RUNNING, and those whose energy CHANGED at this temperature."""
    quiet: NDArray[np.int64]
    """Successive temperatures without a change of energy."""
    frozen_steps: NDArray[np.int64]


class Journal(NamedTuple):
    """One entry for each step of a call in which something flipped. Everything that watches a run reads this."""

    steps: NDArray[np.uint32]
    """Counted from the start of the call, where the first step is 1."""
    neurons: NDArray[np.uint32]
    energies: NDArray[Any]
    """Of a single run, after the flip."""
    flips: NDArray[Any]
    improvements: NDArray[Any]


@compiled
def advance(couplings: Couplings, plan: Plan, lanes: Lanes, journal: Journal, first: int, end: int) -> tuple[int, Any]:
    """Run from step `first` until `end`, a full journal or frozen lanes. Return the step and the journal's length."""
    starts, neighbours, weights, _, tolerances, rows = couplings
    states, inputs = lanes.states, lanes.inputs
    each = lanes_of(states)
    alone = width(each) == 1
    keys = load(lanes.keys, 0, each)
    energy, best = load(lanes.energies, 0, each), load(lanes.best_energies, 0, each)
    running, changed = lanes.flags[RUNNING], lanes.flags[CHANGED]
    block = BLOCK if alone else BLOCK // 8
    chosen, noises = np.zeros(BLOCK + 16, np.uint32), np.zeros((block + 16) * np.int64(width(each)), np.float32)
    coolings = plan.skipped + (first - plan.origin) // plan.stay
    left = plan.stay - (first - plan.origin) % plan.stay
    step, entries = first, ZERO
    heat = np.float32(-1)
    successive = plan.in_order and len(plan.free) == len(states)
    skimming = rare = False

    while step < end and running and entries + U64(BLOCK) <= U64(len(journal.steps)):
        count = min(block, end - step)
        _choose_neurons(plan, step, count, chosen)
        if alone:
            _draw_ahead(plan, step, count, lanes.keys[0], noises)
        elif not rare:
            # Apart from the updates, which wait for each other, the noise of many steps is computed at once.
            for later in range(count):
                store(noises, U64(later) * width(each), _noise(plan, U64(step + later), keys))
        done, earlier_entries = 0, entries
        while done < count and running:
            if heat < 0:
                heat = _heat(plan, coolings)
            by_change = plan.rule == METROPOLIS or heat == 0
            out_of_reach = heat * np.float32(LARGEST_NOISE + abs(plan.fixed_noise))
            stop = done + min(left, count - done)
            offset = U64(done) - ONE
            while (offset := offset + ONE) < U64(stop):
                neuron = U64(chosen[offset])
                if alone and skimming:
                    # Where flips are rare, decide sixteen steps at once and jump to the first that flips.
                    reach, noise_ahead = min(U64(16), U64(stop) - offset), load(noises, offset, sixteen())
                    if successive:
                        reach = min(reach, U64(len(states)) - neuron)
                        ahead = _decide_ahead(inputs, states, tolerances, neuron, noise_ahead, heat, by_change)
                    else:
                        neurons = load(chosen, offset, sixteen())
                        ahead = _decide_ahead(inputs, states, tolerances, neurons, noise_ahead, heat, by_change)
                    if not ahead & ((ONE << reach) - ONE):
                        offset += reach - ONE
                        continue
                    offset += lowest_lane(ahead)
                    neuron = neuron + lowest_lane(ahead) if successive else U64(chosen[offset])
                state = U64(states[neuron])
                on = unpack(state, each)
                net = load(inputs, neuron * width(each), each)
                felt = _without_rounding(net, tolerances, neuron)
                if alone or not rare:
                    noise = load(noises, offset * width(each), each)
                elif pack(_energy_change(felt, on) <= out_of_reach):
                    noise = _noise(plan, U64(step) + offset, keys)
                else:
                    continue
                flips = _decide(felt, on, noise, heat, by_change) & running
                if not flips:
                    continue

                flipped = unpack(flips, each)
                direction = select(flipped, select(on, spread(inputs.dtype.type(-1), each), 1), 0)
                states[neuron] = state ^ flips
                energy = energy - convert(net * direction, lanes.energies.dtype)
                improved = energy < best
                best = select(improved, energy, best)
                if alone or plan.frozen_after:
                    changed |= flips & pack(felt != 0)
                journal.steps[entries] = U64(step - first) + offset + ONE
                journal.neurons[entries] = neuron
                journal.flips[entries] = flips
                journal.improvements[entries] = pack(improved)
                if alone:
                    store(journal.energies, entries, energy)
                entries += ONE

                if alone and len(rows):
                    _add_row(inputs, rows, neuron, inputs.dtype.type(-1 if state else 1))
                elif not alone and inputs.itemsize > 2 and not flips & (flips - ONE):
                    # One lane touches one cache line of each neighbour, where all lanes touch four or eight.
                    lane = lowest_lane(flips)
                    sign = -1 if state & flips else 1
                    for link in range(U64(starts[neuron]), U64(starts[neuron + ONE])):
                        inputs[U64(neighbours[link]) * width(each) + lane] += sign * weights[link]
                else:
                    turned_on, turned_off = unpack(flips & ~state, each), unpack(flips & state, each)
                    for link in range(U64(starts[neuron]), U64(starts[neuron + ONE])):
                        other = neighbours[link] * width(each)
                        theirs, weight = load(inputs, other, each), weights[link]
                        if alone:
                            theirs = theirs + direction * weight
                        else:  # processors cannot multiply bytes, and multiply 64 bits slowly
                            theirs = select(turned_on, theirs + weight, theirs)
                            theirs = select(turned_off, theirs - weight, theirs)
                        store(inputs, other, theirs)

            left -= stop - done
            done = stop
            if left == 0:
                left, coolings, heat = plan.stay, coolings + 1, np.float32(-1)
                if plan.frozen_after:
                    running = _still_running(lanes, running, changed, plan.frozen_after, step + done)
                changed = ZERO
        step += done
        rare = int(entries - earlier_entries) < RARE_FLIPS * block
        skimming = rare if successive else int(entries - earlier_entries) < VERY_RARE_FLIPS * block

    store(lanes.energies, 0, energy)
    store(lanes.best_energies, 0, best)
    lanes.flags[RUNNING], lanes.flags[CHANGED] = running, changed
    _keep_best_states(lanes, journal, np.int64(entries), first)
    return step, np.int64(entries)


@compiled
def refresh(couplings: Couplings, lanes: Lanes, start_stream: np.uint64, randomised: NDArray[np.uint32]) -> None:
    """Draw start states for the `randomised` neurons, then compute all net inputs and energies from the states."""
    starts, neighbours, weights, thresholds, _, _ = couplings
    states = lanes.states
    each = lanes_of(states)
    for neuron in randomised:
        states[neuron] = pack(draw(start_stream, U64(neuron), load(lanes.keys, 0, each)) > DRAWS // 2 - 1)
    # Σ_i x_i (I_i − θ_i) is −2E.
    doubled = spread(0, each)
    for neuron in range(len(states)):
        net = spread(lanes.inputs.dtype.type(0), each) - thresholds[neuron]
        for link in range(U64(starts[neuron]), U64(starts[neuron + 1])):
            net = select(unpack(states[neighbours[link]], each), net + weights[link], net)
        store(lanes.inputs, U64(neuron) * width(each), net)
        doubled = doubled - select(unpack(states[neuron], each), convert(net, np.int64) - thresholds[neuron], 0)
    store(lanes.energies, 0, convert(doubled >> 1, lanes.energies.dtype))


@register_jitable
def _heat(plan: Plan, coolings: int) -> Any:
    """T in the kernel's units, kept where float32 neither overflows nor takes it for 0."""
    temperature = temperature_after(plan.cooling, plan.t0, plan.rate, coolings)
    return np.float32(min(max(temperature / plan.unit, 1e-20), 1e34) if temperature else 0.0)


@register_jitable
def _choose_neurons(plan: Plan, step: int, count: int, chosen: NDArray[np.uint32]) -> None:
    free = plan.free
    if plan.in_order:
        turn, done = (step + plan.turn) % len(free), 0
        while done < count:
            stretch = min(count - done, len(free) - turn)
            for offset in range(stretch):
                chosen[U64(done + offset)] = free[U64(turn + offset)]
            turn, done = 0, done + stretch
    else:
        for offset in range(0, count, 16):
            turns = random_turn(plan.order_stream, sixteen() + (step + offset), U64(len(free)))
            store(chosen, offset, convert(turns, np.uint32))
        if free[-1] >= len(free):
            for offset in range(U64(count)):
                chosen[offset] = free[chosen[offset]]


@register_jitable
def _draw_ahead(plan: Plan, step: int, count: int, key: np.uint32, noises: NDArray[np.float32]) -> None:
    """A single run fills its vectors with successive steps, where many runs fill them with lanes."""
    for offset in range(0, count, 16):
        store(noises, offset, _noise(plan, sixteen() + (step + offset), key))


@register_jitable(forceinline=True)
def _noise(plan: Plan, steps: Any, keys: Any) -> Any:
    return rule_noise(plan.rule, draw(plan.draw_stream, steps, keys), plan.fixed_noise)


@register_jitable(forceinline=True)
def _energy_change(net: Any, on: Any) -> Any:
    return convert(select(on, net, 0 - net), np.float32)


@register_jitable(forceinline=True)
def _decide(net: Any, on: Any, noise: Any, heat: Any, by_change: bool) -> Any:
    """The mask of the elements that flip."""
    if by_change:
        # At T = 0 every rule is "flip if ΔE < 0", which for integers is ΔE ≤ −½.
        return pack(_energy_change(net, on) <= noise * heat + np.float32(-0.5 if heat == 0 else 0))
    return pack((convert(net, np.float32) > noise * heat) ^ on)


@register_jitable(forceinline=True)
def _decide_ahead(
    inputs: Any, states: Any, tolerances: Any, neurons: Any, noise: Any, heat: Any, by_change: bool
) -> Any:
    net = _without_rounding(load(inputs, neurons, sixteen()), tolerances, neurons)
    return _decide(net, load(states, neurons, sixteen()) != 0, noise, heat, by_change)


def _without_rounding(net: Any, tolerances: Any, where: Any) -> Any:
    """The net input, or 0 where it is within rounding error of 0. Its code is chosen by the types, below."""
    raise NotImplementedError


@overload(_without_rounding, strict=False, jit_options={"forceinline": True})
def _choose_rounding(net: Any, tolerances: Any, where: Any) -> Any:
    if not hasattr(tolerances, "dtype"):
        return lambda net, tolerances, where: net
    # Sixteen lanes are sixteen neurons. Other vectors are one neuron's runs.
    if net.count == 16:
        return lambda net, tolerances, where: _beyond(net, load(tolerances, where, net))
    return lambda net, tolerances, where: _beyond(net, spread(tolerances[where], net))


@register_jitable(forceinline=True)
def _beyond(net: Any, tolerance: Any) -> Any:
    return select((net > tolerance) | (net < 0 - tolerance), net, 0)


@register_jitable(forceinline=True)
def _add_row(inputs: NDArray[Any], rows: NDArray[Any], neuron: Any, sign: Any) -> None:
    stride = U64(len(inputs))
    for piece in range(stride // U64(16)):
        at = piece * U64(16)
        store(inputs, at, load(inputs, at, sixteen()) + load(rows, neuron * stride + at, sixteen()) * sign)


@register_jitable
def _still_running(lanes: Lanes, running: Any, changed: Any, frozen_after: int, step: int) -> Any:
    for lane in range(len(lanes.quiet)):
        bit = ONE << U64(lane)
        if running & bit:
            lanes.quiet[lane] = 0 if changed & bit else lanes.quiet[lane] + 1
            if lanes.quiet[lane] >= frozen_after:
                lanes.frozen_steps[lane] = step
                running ^= bit
    return running


@register_jitable
def _keep_best_states(lanes: Lanes, journal: Journal, entries: int, first: int) -> None:
    """A lane's best state is its state now, with the flips since its last improvement undone."""
    pending = ZERO
    for entry in range(entries):
        pending |= journal.improvements[entry]
    if not pending:
        return
    for neuron in range(len(lanes.states)):
        lanes.best_states[neuron] ^= (lanes.best_states[neuron] ^ lanes.states[neuron]) & pending
    while pending:
        entries -= 1
        found = journal.improvements[entries] & pending
        pending ^= found
        while found:
            lanes.best_steps[lowest_lane(found)] = first + journal.steps[entries]
            found &= found - ONE
        lanes.best_states[journal.neurons[entries]] ^= journal.flips[entries] & pending
