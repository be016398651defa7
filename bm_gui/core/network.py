"""The network: symmetric weights w, thresholds θ, and the energy E = −Σ_{i<j} w_ij x_i x_j + Σ_i θ_i x_i + offset."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from numbers import Integral
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from bm_gui.core.messages import InputError, Message

MAX_NEURONS = 2**20
MAX_LINKS = 20_000_000
MAX_MAGNITUDE = 1e150  # squares and sums of coefficients stay finite
ROLES = ("input", "output", "visible", "hidden")

State = NDArray[np.uint8]
Floats = NDArray[np.float64]
Indices = NDArray[np.integer[Any]]


def check_size(neurons: int, links: int = 0) -> None:
    """Refuse a network that is empty or past the limits. Call it before allocating anything."""
    if neurons < 1:
        raise InputError("The network has no neurons.")
    if neurons > MAX_NEURONS:
        raise InputError("{count:,} neurons are more than the limit of {limit:,}.", count=neurons, limit=MAX_NEURONS)
    if links > MAX_LINKS:
        raise InputError("{count:,} links are more than the limit of {limit:,}.", count=links, limit=MAX_LINKS)


def state_text(state: State) -> str:
    """Such as 011."""
    return (state.astype(np.uint8) + ord("0")).tobytes().decode()


class _Mirrored(NamedTuple):
    """Weights that were built symmetric, and need neither copying nor comparing with their transpose."""

    matrix: sparse.csr_array


class Network:
    """An immutable Boltzmann machine.

    `weights` is a square array or a scipy sparse matrix. A zero stored in a sparse matrix is a link of weight 0.
    """

    def __init__(
        self,
        weights: Any,
        thresholds: ArrayLike | None = None,
        offset: float = 0.0,
        names: Iterable[str] | None = None,
        roles: Iterable[str] | None = None,
    ) -> None:
        mirrored = isinstance(weights, _Mirrored)
        matrix = weights.matrix if mirrored else _square_matrix(weights)
        check_size(matrix.shape[0], matrix.nnz // 2)
        self.size: int = matrix.shape[0]
        self.own_names = None if names is None else _checked_names(names, self.size)
        self.role_codes = _role_codes(roles, self.size)
        self.weights: sparse.csr_array = self._symmetric(matrix, mirrored)
        self.thresholds = _numbers(np.zeros(self.size) if thresholds is None else thresholds, Message("thresholds"))
        if self.thresholds.shape != (self.size,):
            raise _wrong_shape(Message("thresholds"), self.thresholds.shape, self.size)
        if (bad := _first_unusable(self.thresholds)) is not None:
            raise _unusable(Message("The threshold of {neuron}", neuron=self.name(bad)), self.thresholds[bad])
        offsets = _numbers(offset, Message("offset")).ravel()
        if offsets.size != 1 or _first_unusable(offsets) is not None:
            raise _unusable(Message("The offset"), offset)
        self.offset = float(offsets[0])
        for array in (self.weights.data, self.thresholds, self.role_codes):
            array.flags.writeable = False

    @classmethod
    def from_links(
        cls,
        size: int,
        first: ArrayLike,
        second: ArrayLike,
        weights: ArrayLike,
        thresholds: ArrayLike | None = None,
        offset: float = 0.0,
        names: Iterable[str] | None = None,
        roles: Iterable[str] | None = None,
    ) -> Self:
        """A network from links given once each, in either direction. Repeated links add up."""
        check_size(size, np.size(first))
        ends = np.asarray(first, np.int32), np.asarray(second, np.int32)
        values = np.broadcast_to(np.asarray(weights, np.float64), ends[0].shape)
        return cls(_Mirrored(_mirrored(size, *ends, values)), thresholds, offset, names, roles)

    @classmethod
    def untrained(
        cls, inputs: int = 0, outputs: int = 0, visible: int = 0, hidden: int = 0, restricted: bool = False
    ) -> Self:
        """Neurons in that order with links of weight 0: between all, or if `restricted` only hidden to the others."""
        counts = (inputs, outputs, visible, hidden)
        if not all(isinstance(count, Integral) and count >= 0 for count in counts):
            raise InputError("The numbers of neurons must be whole numbers from 0.")
        size, hidden = sum(map(int, counts)), int(hidden)  # numpy's narrow integers would wrap
        seen = size - hidden
        check_size(size, seen * hidden if restricted else size * (size - 1) // 2)
        if restricted:
            first, second = np.repeat(np.arange(seen), hidden), np.tile(np.arange(seen, size), seen)
        else:
            first, second = np.triu_indices(size, 1)
        return cls.from_links(size, first, second, 0.0, roles=np.repeat(ROLES, counts).tolist())

    def replace(self, **changes: Any) -> Self:
        """The network with other `links` (as the property gives them), `thresholds`, `names` or `roles`."""
        parts: dict[str, Any] = {"thresholds": self.thresholds, "names": self.own_names, "roles": self.roles}
        first, second, weights = changes.pop("links", None) or self.links
        parts |= changes
        return self.from_links(len(parts["thresholds"]), first, second, weights, offset=self.offset, **parts)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return self.own_names or tuple(map(self.name, range(self.size)))

    @cached_property
    def roles(self) -> tuple[str, ...]:
        return tuple(ROLES[code] for code in self.role_codes.tolist())

    @property
    def link_count(self) -> int:
        return self.weights.nnz // 2

    @cached_property
    def links(self) -> tuple[Indices, Indices, Floats]:
        """Each link once, as arrays of i, j and w_ij with i < j, sorted."""
        entries = self.weights.tocoo()
        upper = entries.row < entries.col
        return entries.row[upper], entries.col[upper], entries.data[upper]

    def name(self, neuron: int) -> str:
        return self.own_names[neuron] if self.own_names else f"x{neuron + 1}"

    def index(self, neuron: int | str) -> int:
        """The index of a neuron given by name or by 0-based index."""
        if isinstance(neuron, Integral) and 0 <= int(neuron) < self.size:
            return int(neuron)
        if isinstance(neuron, str) and (found := self.find(neuron)) is not None:
            return found
        raise InputError(
            "There is no neuron {neuron!r}. Give a name such as {name!r}, or an index from 0 to {last}.",
            neuron=neuron,
            name=self.name(0),
            last=self.size - 1,
        )

    def find(self, name: str) -> int | None:
        if self.own_names:
            return self._indices.get(name)
        # Listing a million default names would take half a second.
        numbered = re.fullmatch("x([1-9][0-9]{0,9})", name)
        return int(numbered[1]) - 1 if numbered and int(numbered[1]) <= self.size else None

    def neighbours(self, neuron: int) -> tuple[Indices, Floats]:
        """The neurons linked to this one, and the weights of those links."""
        row = slice(*self.weights.indptr[neuron : neuron + 2])
        return self.weights.indices[row], self.weights.data[row]

    def row_sums(self, values: Floats) -> Floats:
        """For each neuron, the sum of values that are laid out like `weights.data`."""
        starts, sums = self.weights.indptr, np.zeros(self.size)
        linked = starts[:-1] < starts[1:]
        sums[linked] = np.add.reduceat(values, starts[:-1][linked])
        return sums

    def as_state(self, values: ArrayLike) -> State:
        """Check that these are one 0 or 1 for each neuron."""
        state = np.asarray(values)
        if state.shape != (self.size,):
            raise _wrong_shape(Message("states"), state.shape, self.size)
        if not ((state == 0) | (state == 1)).all():
            raise InputError("A neuron's state must be 0 or 1.")
        return state.astype(np.uint8)

    def net_inputs(self, state: ArrayLike) -> Floats:
        """I_i = Σ_j w_ij x_j − θ_i for every neuron."""
        return self.weights @ self.as_state(state) - self.thresholds

    def energy(self, state: ArrayLike) -> float:
        return float(self.energies(self.as_state(state)[np.newaxis])[0])

    def energies(self, states: State) -> Floats:
        """The energy of each row. A state's energy is the same to the last bit whatever rows stand beside it."""
        energies = np.empty(len(states))
        rows = max(1, 2**21 // self.size)
        for first in range(0, len(states), rows):
            block = states[first : first + rows]
            terms = block * (self.thresholds - 0.5 * (self.weights @ block.T).T)
            energies[first : first + rows] = np.ascontiguousarray(terms).sum(axis=1)
        return energies + self.offset

    def __setattr__(self, name: str, value: object) -> None:
        # Runs cache what they derive from a network, so a change would reach some results and not others.
        if hasattr(self, name):
            raise AttributeError(f"A Network cannot change. Make a new one with other {name}.")
        super().__setattr__(name, value)

    def __repr__(self) -> str:
        return f"<Network of {self.size:,} neurons and {self.link_count:,} links>"

    @cached_property
    def _indices(self) -> dict[str, int]:
        return {name: index for index, name in enumerate(self.names)}

    def _symmetric(self, matrix: sparse.csr_array, mirrored: bool) -> sparse.csr_array:
        def weight(row: int, column: int) -> Message:
            return Message("The weight from {first} to {second}", first=self.name(row), second=self.name(column))

        owners = matrix.tocoo(copy=False).row
        if (bad := _first_unusable(matrix.data)) is not None:
            raise _unusable(weight(owners[bad], matrix.indices[bad]), matrix.data[bad])
        loops = owners == matrix.indices
        if matrix.data[loops].any():
            neuron = int(np.flatnonzero(matrix.diagonal())[0])
            raise InputError("{neuron} is linked to itself: the diagonal must be 0.", neuron=self.name(neuron))
        if mirrored and not loops.any():
            return matrix
        mirror = matrix.T.tocsr()
        parts = ("indptr", "indices", "data")
        if not loops.any() and all(np.array_equal(getattr(matrix, part), getattr(mirror, part)) for part in parts):
            return matrix
        # Matrices that were computed are often symmetric only to the last bit.
        rows, columns = (abs(matrix - mirror) > 1e-12 * abs(matrix)).nonzero()
        if rows.size:
            raise InputError(
                "The weights are not symmetric. {weight} is {value}, but the reverse is {reverse}.",
                weight=weight(rows[0], columns[0]),
                value=float(matrix[rows[0], columns[0]]),
                reverse=float(matrix[columns[0], rows[0]]),
            )
        values = np.where(owners < matrix.indices, matrix.data, 0.0)
        return _mirrored(self.size, owners[~loops], matrix.indices[~loops], values[~loops])


def _mirrored(size: int, first: Indices, second: Indices, values: Floats) -> sparse.csr_array:
    # Repeats are summed before mirroring, so that both halves round alike.
    upper = sparse.csr_array((values, (np.minimum(first, second), np.maximum(first, second))), (size, size)).tocoo()
    ends = np.concatenate([upper.col, upper.row]), np.concatenate([upper.row, upper.col])
    # np.tile and np.repeat hold the GIL, and so the window.
    return sparse.csr_array((np.concatenate([upper.data, upper.data]), ends), (size, size))


def _square_matrix(weights: Any) -> sparse.csr_array:
    if not sparse.issparse(weights) or np.iscomplexobj(weights):
        weights = _numbers(weights, Message("weights"))
    if weights.shape != (0,) and (weights.ndim != 2 or weights.shape[0] != weights.shape[1]):
        raise InputError("The weights must be a square matrix, not of shape {shape}.", shape=weights.shape)
    check_size(weights.shape[0], 0 if sparse.issparse(weights) else int(np.count_nonzero(weights)) // 2)
    matrix = sparse.csr_array(weights, dtype=np.float64, copy=True)
    matrix.sum_duplicates()
    matrix.indices, matrix.indptr = sparse.safely_cast_index_arrays(matrix, np.int32)
    return matrix


def _numbers(values: Any, what: Message) -> Floats:
    try:
        if not np.iscomplexobj(values):
            return np.array(values, dtype=np.float64)
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError("The {what} must be real numbers, in rows of equal length.", what=what)


def _first_unusable(values: Floats) -> int | None:
    usable = np.abs(values) <= MAX_MAGNITUDE
    return None if usable.all() else int(usable.argmin())


def _unusable(what: Message, value: object) -> InputError:
    return InputError("{what} is {value}, but must be a finite number within ±1e150.", what=what, value=value)


def _wrong_count(what: Message, count: int, size: int) -> InputError:
    return InputError("{size:,} neurons need {size:,} {what}, not {count:,}.", size=size, what=what, count=count)


def _wrong_shape(what: Message, shape: tuple[int, ...], size: int) -> InputError:
    if len(shape) > 1:
        return InputError("The {what} must be a flat list, not of shape {shape}.", what=what, shape=shape)
    return _wrong_count(what, math.prod(shape), size)


def _texts(values: Iterable[str], what: Message, size: int) -> tuple[str, ...]:
    texts = tuple(map(str, values if isinstance(values, Iterable) else [values]))
    if len(texts) != size:
        raise _wrong_count(what, len(texts), size)
    return texts


def _checked_names(names: Iterable[str], size: int) -> tuple[str, ...]:
    checked = _texts(names, Message("names"), size)
    if len(set(checked)) != size:
        raise InputError("Two neurons are named {name!r}.", name=Counter(checked).most_common(1)[0][0])
    return checked


def _role_codes(roles: Iterable[str] | None, size: int) -> NDArray[np.uint8]:
    if roles is None:
        return np.full(size, ROLES.index("visible"), np.uint8)
    roles = _texts(roles, Message("roles"), size)
    for role in dict.fromkeys(roles):
        if role not in ROLES:
            raise InputError("The role {role!r} is not one of {roles}.", role=role, roles=", ".join(ROLES))
    return np.array([ROLES.index(role) for role in roles], np.uint8)
