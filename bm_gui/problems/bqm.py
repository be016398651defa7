"""dimod's binary quadratic models, E = Σ h v + Σ J v v + offset. The network has the same energy, and spin +1 is on."""

import sys
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bm_gui.core.messages import Message
from bm_gui.core.network import Network, check_size
from bm_gui.core.suggest import optimiser_settings
from bm_gui.problems.problem import Problem


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Bqm(Problem):
    labels: tuple[Hashable, ...]
    spins: bool

    def sample(self, state: ArrayLike) -> dict[Hashable, int]:
        """The state in the model's own labels and values."""
        bits = self.network.as_state(state).astype(np.int8)
        return dict(zip(self.labels, (2 * bits - 1 if self.spins else bits).tolist(), strict=True))


def is_bqm(source: object) -> bool:
    """Whoever holds a model has imported dimod, so nobody else need pay for that."""
    dimod = sys.modules.get("dimod")
    return dimod is not None and isinstance(source, dimod.BinaryQuadraticModel)


def from_bqm(bqm: Any) -> Bqm:
    labels = tuple(bqm.variables)
    network = bqm_network(bqm, _names(labels))
    reading = Message(
        "Read as a dimod model of {size:,} variables and {links:,} interactions. Its energy is minimised.",
        size=network.size,
        links=network.link_count,
    )
    return Bqm(network=network, reading=reading, settings=optimiser_settings(network), labels=labels, spins=_spins(bqm))


def bqm_network(bqm: Any, names: list[str] | None = None) -> Network:
    """One neuron for each of `bqm.variables`, in that order."""
    size = bqm.num_variables
    check_size(size, bqm.num_interactions)
    linear, (first, second, quadratic), offset = bqm.to_numpy_vectors(sort_labels=False)
    linear, quadratic, offset = np.asarray(linear, np.float64), np.asarray(quadratic, np.float64), float(offset)
    if _spins(bqm):
        first, second = first.astype(np.intp), second.astype(np.intp)
        totals = np.bincount(first, quadratic, size) + np.bincount(second, quadratic, size)
        with np.errstate(invalid="ignore", over="ignore"):  # the network names the coefficient that is at fault
            linear, quadratic, offset = 2 * (linear - totals), 4 * quadratic, offset + quadratic.sum() - linear.sum()
    return Network.from_links(size, first, second, 0.0 - quadratic, linear, offset, names)


def _spins(bqm: Any) -> bool:
    return bool(bqm.vartype.name == "SPIN")


def _names(labels: tuple[Hashable, ...]) -> list[str]:
    names = [",".join(map(str, label)) if label and isinstance(label, tuple) else str(label) for label in labels]
    return names if len(set(names)) == len(names) else list(map(repr, labels))  # as for the labels 1 and "1"
