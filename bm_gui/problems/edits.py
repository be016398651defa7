"""Edits, as functions from a problem to a problem. One that changes nothing returns the problem that it was given."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bm_gui.core.messages import InputError
from bm_gui.core.network import ROLES, Floats, Indices, Network
from bm_gui.core.settings import Settings
from bm_gui.problems.problem import Problem

Pair = tuple[int, int]


def with_values(
    problem: Problem,
    weights: Mapping[Pair, float | None] = {},
    thresholds: Mapping[int, float] = {},
    names: Mapping[int, str] = {},
    roles: Mapping[int, str] = {},
) -> Problem:
    """Set any of these. A pair may be given in either order, and None unlinks it, where 0 is a link of weight 0."""
    network = problem.network
    parts: dict[str, Any] = {}
    if weights:
        links = _relinked(network, weights)
        if not all(map(np.array_equal, links, network.links)):
            parts["links"] = links
    if any(network.thresholds[neuron] != value for neuron, value in thresholds.items()):
        parts["thresholds"] = _replaced(network.thresholds.tolist(), thresholds)
    names = {neuron: " ".join(name.split()) for neuron, name in names.items() if name != network.name(neuron)}
    if not all(names.values()):
        raise InputError("A neuron needs a name.")
    if names:
        parts["names"] = _replaced(network.names, names)
    if any(ROLES[network.role_codes[neuron]] != role for neuron, role in roles.items()):
        parts["roles"] = _replaced(network.roles, roles)
    if not parts:
        return problem
    edited = network.replace(**parts)
    if parts.keys() <= {"names", "roles"} and problem.recipe is None:
        return _fitting_patterns(problem, replace(problem, network=edited, recording=None))
    return _fitting_patterns(problem, _plain(problem, edited))


def moved(problem: Problem, positions: Floats, neuron: int, position: ArrayLike) -> Problem:
    """`positions` are those on screen, which the problem need not have had."""
    positions = positions.astype(np.float64)
    positions[neuron] = position
    return replace(problem, positions=positions)


def with_neuron(problem: Problem, positions: Floats, position: ArrayLike) -> Problem:
    """Add an unlinked visible neuron after the others."""
    network = problem.network
    name = next(name for number in count(network.size + 1) if network.find(name := f"x{number}") is None)
    edited = network.replace(
        thresholds=[*network.thresholds, 0.0],
        names=network.own_names and [*network.own_names, name],
        roles=[*network.roles, "visible"],
    )
    origins = np.append(np.arange(network.size), -1)
    return _resized(problem, edited, origins, np.vstack([positions, np.asarray(position)]))


def without_neuron(problem: Problem, positions: Floats, neuron: int) -> Problem:
    """Delete a neuron and its links. The others keep their names."""
    network = problem.network
    if network.size == 1:
        raise InputError("A network needs at least one neuron.")
    kept = np.delete(np.arange(network.size), neuron)
    first, second, weights = network.links
    stays = (first != neuron) & (second != neuron)
    edited = network.replace(
        links=((first - (first > neuron))[stays], (second - (second > neuron))[stays], weights[stays]),
        thresholds=network.thresholds[kept],
        names=[network.names[index] for index in kept],
        roles=[network.roles[index] for index in kept],
    )
    return _resized(problem, edited, kept, positions[kept])


def with_network(problem: Problem, network: Network) -> Problem:
    """Put a whole other network in, as from a pasted table. One of the same size keeps the roles and the layout."""
    old = problem.network
    if network.size == old.size:
        return _plain(problem, network.replace(names=network.own_names or old.own_names, roles=old.roles))
    return replace(_resized(problem, network, np.full(network.size, -1), None), patterns=None)


def untrained(problem: Problem) -> Problem:
    """Every weight and threshold back to 0. The links stay."""
    network = problem.network
    return problem.plain(network.replace(links=(*network.links[:2], 0.0), thresholds=np.zeros(network.size)))


def merged(before: Network, trained: Network, edited: Network) -> Network:
    """`edited` and `trained` both come from `before`. Whatever the edit left alone takes its trained value."""
    if edited is before:
        return trained
    origins = np.arange(edited.size) if edited.size == before.size else origins_by_name(before, edited)
    first, second, weights = edited.links
    weights, thresholds = weights.copy(), edited.thresholds.copy()
    keys = origins[first] * before.size + origins[second]
    old_keys = before.links[0].astype(np.int64) * before.size + before.links[1]
    keys[origins[second] < 0] = -1
    _, new, old = np.intersect1d(keys, old_keys, return_indices=True)
    weights[new] = np.where(weights[new] == before.links[2][old], trained.links[2][old], weights[new])
    untouched = (origins >= 0) & (thresholds == before.thresholds[origins])
    thresholds[untouched] = trained.thresholds[origins[untouched]]
    return edited.replace(links=(first, second, weights), thresholds=thresholds)


def weight_between(network: Network, first: int, second: int) -> float | None:
    """None where there is no link."""
    neighbours, weights = network.neighbours(first)
    place = int(np.searchsorted(neighbours, second))
    return float(weights[place]) if place < len(neighbours) and neighbours[place] == second else None


def origins_by_name(before: Network, after: Network) -> Indices:
    """For each neuron after an edit, its index before it, or −1."""
    return np.array([-1 if (index := before.find(name)) is None else index for name in after.names])


def renumbered(settings: Settings, network: Network, origins: Indices) -> Settings:
    """The clamps and start state of `network` for the neurons that had these indices in it. −1 is a new neuron."""
    clamp, start = settings.clamp, settings.start
    if clamp:
        held = {network.index(neuron): value for neuron, value in clamp.items()}
        clamp = {int(new): held[origins[new]] for new in np.flatnonzero(np.isin(origins, list(held)))}
        if len(clamp) == len(origins):
            clamp = {}
    if start is not None:
        start = np.frombuffer(start + b"\0", np.uint8)[origins].tobytes() if origins.max() >= 0 else None
    return settings.replace(clamp=clamp, start=start)


def _replaced(values: Sequence[Any], changes: Mapping[int, Any]) -> list[Any]:
    return [changes.get(index, value) for index, value in enumerate(values)]


def _relinked(network: Network, weights: Mapping[Pair, float | None]) -> tuple[Indices, Indices, Floats]:
    wanted: dict[int, float | None] = {}
    for (first, second), weight in weights.items():
        if first == second:
            if weight:
                raise InputError("{neuron} is linked to itself: the diagonal must be 0.", neuron=network.name(first))
        elif wanted.setdefault(min(first, second) * network.size + max(first, second), weight) != weight:
            raise InputError(
                "The weights are not symmetric: two different ones are given between {first} and {second}.",
                first=network.name(first),
                second=network.name(second),
            )
    firsts, seconds, values = network.links
    keys = firsts.astype(np.int64) * network.size + seconds
    kept = ~np.isin(keys, list(wanted))
    added = {key: weight for key, weight in wanted.items() if weight is not None}
    keys = np.concatenate([keys[kept], np.array(list(added), np.int64)])
    order = np.argsort(keys, kind="stable")
    return *np.divmod(keys[order], network.size), np.append(values[kept], list(added.values()))[order]


def _plain(problem: Problem, network: Network, **changes: Any) -> Problem:
    # The description spoke of the network as it was.
    return problem.plain(network, description="", **changes)


def _resized(problem: Problem, network: Network, origins: Indices, positions: Floats | None) -> Problem:
    settings = renumbered(problem.settings, problem.network, origins)
    return _fitting_patterns(problem, _plain(problem, network, settings=settings, positions=positions, grid=None))


def _fitting_patterns(before: Problem, after: Problem) -> Problem:
    """Patterns have a column for each neuron that is not hidden, and are dropped when they no longer fit."""
    seen = np.count_nonzero(after.network.role_codes != ROLES.index("hidden"))
    return after if before.patterns is None or before.patterns.shape[1] == seen else replace(after, patterns=None)
