"""Biq Mac QUBO files: Gset's syntax, but half of a symmetric matrix, so `i j q` counts twice and `i i q` once."""

import numpy as np

from bm_gui.core.messages import Message
from bm_gui.core.suggest import optimiser_settings
from bm_gui.files.link_list import Entries, read_counts, read_entries
from bm_gui.files.text import Source, words_by_line
from bm_gui.problems.qubo import Qubo, qubo_network


def read(source: Source) -> Qubo:
    lines = words_by_line(source)
    line, size, count = read_counts(lines)
    first, second, values = read_entries(lines, line, size, count, base=1)
    return qubo("Biq Mac", size, Entries(first, second, np.where(first == second, values, 2 * values)), source.maximize)


def qubo(format: str, size: int, entries: Entries, maximize: bool) -> Qubo:
    network = qubo_network(size, *entries, maximize)
    facts = {"format": format, "size": size, "links": network.link_count}
    if maximize:
        reading = Message(
            "Read as a {format} QUBO of {size:,} variables and {links:,} links. It is maximised.", **facts
        )
    else:
        reading = Message(
            "Read as a {format} QUBO of {size:,} variables and {links:,} links. It is minimised.", **facts
        )
    return Qubo(network=network, maximize=maximize, reading=reading, settings=optimiser_settings(network))
