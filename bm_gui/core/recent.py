"""The last steps of a run, told again from the flips that the kernel reported and the draws that it used."""

from collections.abc import Iterator

import numpy as np

from bm_gui.core.engine import Engine, Flips
from bm_gui.core.noise import DRAWS, U64, draw, random_turn
from bm_gui.core.update import Update, decision_probability, net_input

REMEMBERED = 1000  # steps
MOST_UPDATES = 50


class Recent:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self.forget()

    def forget(self) -> None:
        """Start afresh where the engine now stands."""
        self._first = self._told_until = self._engine.step
        self._flip_steps = np.empty(0, np.int64)
        self._told: list[Update] = []

    def add(self, flips: Flips) -> None:
        steps = np.concatenate([self._flip_steps, flips.offsets[-REMEMBERED:].astype(np.int64) + flips.first])
        self._flip_steps = steps[np.searchsorted(steps, flips.last - REMEMBERED, side="right") :]

    def before_intervention(self) -> None:
        """Tell the steps so far, while the state and course still explain them."""
        self._told, self._told_until = self.updates(MOST_UPDATES), self._engine.step

    def accepted(self) -> float | None:
        """The share of the last steps in which the neuron flipped."""
        steps = min(REMEMBERED, self._engine.step - self._first)
        return len(self._flip_steps) / steps if steps else None

    def updates(self, count: int) -> list[Update]:
        """Up to `count` of the last updates, newest first."""
        fresh = min(count, MOST_UPDATES, self._engine.step - self._told_until)
        return [*self._undo(fresh), *self._told][: min(count, MOST_UPDATES)]

    def _undo(self, count: int) -> Iterator[Update]:
        if count == 0:
            return
        engine, course = self._engine, self._engine.course
        settings = course.settings.given()
        rule, free = settings["rule"], course.free
        steps = U64(engine.step - 1) - np.arange(count, dtype=U64)
        if settings["order"] == "sweep":
            turns = (steps + U64(course.turn)) % U64(len(free))
        else:
            turns = random_turn(engine.streams.order, steps, U64(len(free)))
        draws = (draw(engine.streams.draws, steps, engine.lanes.keys) + 0.5) / DRAWS
        if rule == "half-threshold":
            draws /= 2
        elif rule == "fixed-threshold":
            draws[:] = settings["probability_threshold"]
        flipped = set(self._flip_steps[-count:].tolist())
        state, energy = engine.lanes.states.copy(), engine.energy()
        for step, neuron, xi in zip(steps.tolist(), free[turns].tolist(), draws.tolist(), strict=True):
            after = int(state[neuron])
            before = state[neuron] = after ^ (step + 1 in flipped)
            neighbours, weights = engine.network.neighbours(neuron)
            seen = state[neighbours]
            net = net_input(weights, seen, engine.network.thresholds[neuron], engine.fixed.ties[neuron])
            temperature = course.temperature(step)
            probability = decision_probability(rule, net, before, temperature)
            yield Update(step + 1, neuron, rule, net, temperature, probability, xi, before, after, energy, seen)
            energy += (after - before) * net
