"""One update in words and numbers, phase by phase. The lines are rich text, with users' names escaped."""

from html import escape

import numpy as np

from bm_gui.core.course import Course
from bm_gui.core.update import Update
from bm_gui.ui.toolkit.i18n import energy_text, number, tr

MOST_TERMS = 5
DIGITS = 5


def explain(update: Update, course: Course, next_temperature: float) -> list[tuple[str, str]]:
    """The title and the text of each phase."""
    name = f"<b>{escape(course.network.name(update.neuron))}</b>"
    if course.settings.order == "random":
        chosen = tr("{neuron}, at random. It is {state}.", neuron=name, state=update.before)
    else:
        chosen = tr("{neuron}, the next in order. It is {state}.", neuron=name, state=update.before)
    if update.after == update.before:
        outcome = tr("{neuron} stays {state}", neuron=name, state=update.after)
    else:
        outcome = tr("{neuron} flips from {before} to {after}", neuron=name, before=update.before, after=update.after)
    totals = f"E = {energy_text(update.energy)}, &nbsp;T = {number(next_temperature, DIGITS)}"
    return [
        (tr("Choose"), chosen),
        (tr("Sum"), _sum(update, course)),
        (tr("Probability"), _probability(update)),
        (tr("Draw"), _draw(update)),
        (tr("Result"), f"{outcome}<br>{totals}"),
    ]


def _value(value: float) -> str:
    return number(value, DIGITS)


def _bracketed(value: float) -> str:
    return f"({_value(value)})" if value < 0 else _value(value)


def _sum(update: Update, course: Course) -> str:
    network = course.network
    neighbours, weights = network.neighbours(update.neuron)
    listed = np.arange(len(weights))
    if len(listed) > MOST_TERMS + 1:
        terms = np.abs(weights) * update.neighbour_states
        listed = np.sort(np.argsort(-terms, kind="stable")[: min(MOST_TERMS, np.count_nonzero(terms))])
    parts = [
        f"{_bracketed(weights[link])}×{update.neighbour_states[link]}<sub>{escape(network.name(neighbours[link]))}</sub>"
        for link in listed
    ]
    if others := len(weights) - len(listed):
        rest = np.delete(weights * update.neighbour_states, listed).sum()
        parts.append(f"{_bracketed(rest)}<sub>&nbsp;({tr('{count:,} others', count=others)})</sub>")
    threshold = _bracketed(network.thresholds[update.neuron])
    terms_text = " + ".join(f"<nobr>{part}</nobr>" for part in parts) or "0"
    return (
        f"I = Σ w·x − θ<br>= {terms_text} <nobr>− {threshold}</nobr> <nobr>= <b>{_value(update.net_input)}</b></nobr>"
    )


def _probability(update: Update) -> str:
    temperature, result = _value(update.temperature), f"<nobr>= <b>{_value(update.probability)}</b></nobr>"
    if update.temperature == 0:
        return tr("At T = 0 the sign of I decides: on above 0, off below, and unchanged at 0.")
    if update.rule != "metropolis":
        return (
            f"p = 1/(1 + e<sup>−I/T</sup>)<br>= 1/(1 + e<sup>{_value(-update.net_input)}/{temperature}</sup>) {result}"
        )
    change = f"ΔE = {'I' if update.before else '−I'} = {_value(update.energy_change)}"
    if update.energy_change <= 0:
        return f"{change} ≤ 0<br>p {result}"
    return f"{change}<br>p = e<sup>−ΔE/T</sup> = e<sup>{_value(-update.energy_change)}/{temperature}</sup> {result}"


def _draw(update: Update) -> str:
    if update.temperature == 0:
        return tr("Nothing is left to chance.")
    drawn = f"<b>{_value(update.draw)}</b>"
    if update.rule == "fixed-threshold":
        return tr("No draw. On if the threshold {value} &lt; p.", value=drawn)
    if update.rule == "metropolis":
        return tr("ξ = {value}. Flip if ξ &lt; p.", value=drawn)
    if update.rule == "half-threshold":
        return tr("ξ = {value}, from [0, 0.5). On if ξ &lt; p.", value=drawn)
    return tr("ξ = {value}. On if ξ &lt; p.", value=drawn)
