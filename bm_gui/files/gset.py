"""Gset and rudy Max-Cut files: `n m`, then `i j w` from 1."""

from collections.abc import Iterable

from bm_gui.core.messages import Message
from bm_gui.core.suggest import optimiser_settings
from bm_gui.files.link_list import Entries, read_counts, read_entries
from bm_gui.files.text import Source, words_by_line
from bm_gui.problems.max_cut import MaxCut, cut_network


def read(source: Source) -> MaxCut:
    lines = words_by_line(source)
    line, size, count = read_counts(lines)
    return max_cut("Gset", size, read_entries(lines, line, size, count, base=1, widths=(3, 2), loops=False))


def max_cut(format: str, size: int, entries: Entries, names: Iterable[str] | None = None) -> MaxCut:
    """The Max-Cut problem of a graph from a file. A loop is never cut, and is left out."""
    kept = entries.first != entries.second
    network = cut_network(size, entries.first[kept], entries.second[kept], entries.values[kept], names)
    reading = Message(
        "Read as a {format} graph of {size:,} vertices and {links:,} links. The cut is maximised.",
        format=format,
        size=size,
        links=network.link_count,
    )
    return MaxCut(network=network, reading=reading, settings=optimiser_settings(network))
