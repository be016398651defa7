"""What is to be learned: a network's links and roles, with the patterns for its non-hidden neurons."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bm_gui.core.messages import InputError
from bm_gui.core.network import ROLES, Floats, Indices, Network, State


class Phase(NamedTuple):
    """What one phase measured."""

    pairs: Floats
    """p_ij, how often both ends are on, for each of `Network.links`."""
    neurons: Floats
    """p_i, how often each neuron is on."""
    states: State
    """Some states that the phase visited, one a row."""

    def minus(self, other: "Phase") -> Floats:
        """p − p' for each link, then for each neuron."""
        return np.concatenate([self.pairs - other.pairs, self.neurons - other.neurons], dtype=self.pairs.dtype)


def with_role(network: Network, *roles: str) -> Indices:
    return np.flatnonzero(np.isin(network.role_codes, [ROLES.index(role) for role in roles]))


def column_names(network: Network) -> list[str]:
    """The names that a pattern table's header may hold."""
    return [network.name(neuron) for neuron in pattern_neurons(network).tolist()]


def pattern_neurons(network: Network) -> Indices:
    """The neuron of each column of a pattern."""
    return with_role(network, "input", "output", "visible")


def link_matrix(network: Network, values: Floats, unlinked: float = np.nan) -> Floats:
    """One value for each of `Network.links`, as a symmetric matrix."""
    first, second, _ = network.links
    matrix = np.full((network.size, network.size), unlinked)
    matrix[first, second] = matrix[second, first] = values
    return matrix


def checked_patterns(network: Network, patterns: ArrayLike | None) -> State:
    """Rows of 0 and 1, or of −1 and 1, as rows of 0 and 1."""
    width = len(pattern_neurons(network))
    table = patterns if isinstance(patterns, np.ndarray) else np.array(() if patterns is None else patterns, object)
    if table.shape[:1] == (0,):
        raise InputError("There are no patterns to learn.")
    if table.ndim not in (1, 2) or (table.ndim == 1 and not all(np.ndim(row) == 1 for row in table)):
        raise InputError("The patterns must be a table, with one pattern a row.")
    for number, row in enumerate(table[:1] if table.ndim == 2 else table, 1):
        if len(row) != width:
            raise InputError(
                "Row {row} of the patterns ends at column {count}, but must end at column {width}: "
                "one for each neuron that is not hidden.",
                row=number,
                count=len(row),
                width=width,
            )
    on, zero, minus = table == 1, table == 0, table == -1
    usable = on | (minus if minus.sum() > zero.sum() else zero)
    if not usable.all():
        row, column = np.argwhere(~usable)[0].tolist()
        raise InputError(
            "Row {row}, column {column} of the patterns is {value!r}. Use only 0 and 1, or only −1 and 1.",
            row=row + 1,
            column=column + 1,
            value=table[row].tolist()[column],
        )
    return on.astype(np.uint8)


class Task:
    """Weights and thresholds travel as one vector of `parameters`: w for each link, then the bias −θ of each neuron.

    So ∂G/∂parameters is −(p − p')/T throughout.
    """

    def __init__(self, network: Network, patterns: ArrayLike | None) -> None:
        self.network = network
        self.seen, self.hidden = pattern_neurons(network), with_role(network, "hidden")
        self.inputs = with_role(network, "input")
        """Clamped in the free phase too."""
        if len(self.inputs) == len(self.seen):
            raise InputError("There is nothing to learn: the network has no output or visible neurons.")
        self.patterns = checked_patterns(network, patterns)
        self.states = np.zeros((len(self.patterns), network.size), np.uint8)
        """The patterns as whole states, with the hidden neurons off."""
        self.states[:, self.seen] = self.patterns
        self.parameters = np.concatenate([network.links[2], -network.thresholds])

    @cached_property
    def restricted(self) -> bool:
        """Whether every link joins a hidden neuron to one that is not."""
        first, second, _ = self.network.links
        hidden = self.network.role_codes == ROLES.index("hidden")
        return bool(hidden.any() and (hidden[first] != hidden[second]).all())

    @cached_property
    def shares(self) -> Floats:
        """P(v) of each pattern in the data, given its inputs."""
        return distinct(self.states, self.seen).repeats / distinct(self.states, self.inputs).repeats

    def split(self, parameters: Floats) -> tuple[Floats, Floats]:
        """The weights and the biases."""
        return parameters[: self.network.link_count], parameters[self.network.link_count :]

    def network_with(self, parameters: Floats) -> Network:
        weights, biases = self.split(parameters)
        matrix = self.network.weights.copy()
        matrix.data = weights[self._link_of_entry]
        return Network(matrix, 0.0 - biases, self.network.offset, self.network.own_names, self.network.roles)

    @cached_property
    def _link_of_entry(self) -> Indices:
        first, second, _ = self.network.links
        numbered = Network.from_links(self.network.size, first, second, np.arange(len(first)))
        return numbered.weights.data.astype(np.intp)


class Distinct(NamedTuple):
    states: State
    """One for each set of values."""
    counts: Indices
    place: Indices
    """Where each of the original rows is among `states`."""

    @property
    def repeats(self) -> Indices:
        """For each of the original rows, how many are like it."""
        return self.counts[self.place]


def distinct(states: State, neurons: Indices) -> Distinct:
    """The states that differ in these neurons."""
    packed = np.zeros((len(states), len(neurons) // 8 + 1), np.uint8)
    packed[:, : -(-len(neurons) // 8)] = np.packbits(states[:, neurons], axis=1)
    keys = packed.view(f"V{packed.shape[1]}").ravel()
    _, firsts, place, counts = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
    return Distinct(states[firsts], counts, place)
