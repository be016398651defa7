"""Exports for other programs, from the model and at full precision."""

import csv
import math
import re
from collections.abc import Iterable, Iterator

import numpy as np

from bm_gui.core.messages import InputError, Message, Progress, listed, no_progress
from bm_gui.core.network import Network, State
from bm_gui.files.atomic import FilePath, replacing
from bm_gui.files.cells import MAX_CELLS, TEXT_MARK, TRUTH
from bm_gui.files.text import as_number

MAX_TABLE_NEURONS = math.isqrt(MAX_CELLS) - 2
LINKS_AT_ONCE = 20_000
FORMULA_START = re.compile(rf"[\s=+\-@{TEXT_MARK}]")


def write_csv(path: FilePath, header: Iterable[object], rows: Iterable[Iterable[object]]) -> None:
    """Text that a spreadsheet would take for a formula or a number gets an apostrophe, which our readers drop."""
    # Excel reads UTF-8 only after a byte order mark.
    with replacing(path, encoding="utf-8-sig") as file:
        writer = csv.writer(file)
        writer.writerow(map(spreadsheet_cell, header))
        writer.writerows(map(spreadsheet_cell, row) for row in rows)


def write_state(path: FilePath, network: Network, state: State) -> None:
    write_csv(path, ("neuron", "state"), zip(network.names, network.as_state(state).tolist(), strict=True))


def write_weights(path: FilePath, network: Network, progress: Progress = no_progress) -> Message | None:
    """Write a weight table with a last column of thresholds. The result says what a table cannot hold."""
    if network.size > MAX_TABLE_NEURONS:
        raise InputError(
            "A weight table holds at most {limit:,} neurons. Export this network as .qubo.", limit=MAX_TABLE_NEURONS
        )

    def rows() -> Iterator[list[object]]:
        for neuron, name in enumerate(network.names):
            progress(neuron / network.size)
            weights: list[object] = [0] * network.size
            for neighbour, weight in zip(*network.neighbours(neuron), strict=True):
                weights[neighbour] = weight
            yield [name, *weights, network.thresholds[neuron]]

    write_csv(path, ["", *network.names, "θ"], rows())
    zero_links = [] if network.weights.data.all() else [Message("links of weight 0")]
    return _left_out(network, zero_links)


def write_qubo(path: FilePath, network: Network, progress: Progress = no_progress) -> Message | None:
    """Write the energy as a qbsolv file to be minimised. The result says what that format cannot hold."""
    with replacing(path) as file:
        file.write(f"c Minimise. Add {network.offset!r} to the value to get the network's energy.\n")
        file.write(f"p qubo 0 {network.size} {network.size} {network.link_count}\n")
        file.writelines(f"{neuron} {neuron} {float(value)!r}\n" for neuron, value in enumerate(network.thresholds))
        for first in range(0, network.link_count, LINKS_AT_ONCE):
            progress(first / network.link_count)
            links = zip(*(part[first : first + LINKS_AT_ONCE].tolist() for part in network.links), strict=True)
            file.writelines(f"{i} {j} {0.0 - weight!r}\n" for i, j, weight in links)
    return _left_out(network, [] if network.own_names is None else [Message("the neurons' names")])


def _left_out(network: Network, lost: list[Message]) -> Message | None:
    if set(network.roles) != {"visible"}:
        lost = [Message("the neurons' roles"), *lost]
    if network.offset:
        lost = [Message("the energy's offset of {offset}", offset=network.offset), *lost]
    return Message("This format cannot hold: {parts}.", parts=listed(lost)) if lost else None


def spreadsheet_cell(value: object) -> object:
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, Message):
        value = str(value)
    if isinstance(value, str) and (
        FORMULA_START.match(value) or as_number(value, True) is not None or value.lower() in TRUTH
    ):
        return TEXT_MARK + value
    return value
