"""The problems that several formats share, with the line that says how the file was read."""

from collections.abc import Iterable

from bm_gui.core.messages import Message
from bm_gui.core.suggest import optimiser_settings
from bm_gui.files.link_list import Entries
from bm_gui.problems.max_cut import MaxCut, cut_network
from bm_gui.problems.qubo import Qubo, qubo_network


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
