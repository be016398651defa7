"""DIMACS colouring files: `p edge n m`, then `e u v` from 1. Many list each link in both directions."""

from dataclasses import replace

import numpy as np

from bm_gui.core.messages import InputError, Message
from bm_gui.files.link_list import Lines, problem_line, read_entries, without_comments
from bm_gui.files.text import Source, words_by_line
from bm_gui.problems.colouring import Colouring, ColouringRecipe, distinct_links, greedy_colours


def read(source: Source) -> Colouring:
    lines = without_comments(words_by_line(source))
    line, (vertices, count) = problem_line(lines, "p edge n m", counts=2)
    first, second, _ = read_entries(_edges(lines), line, vertices, count, base=1, widths=(2,))
    # No colouring could satisfy a loop. The published instances that have some are solved without them.
    links = distinct_links(np.column_stack([first, second]).astype(np.int64)[first != second])
    colours = greedy_colours(vertices, links, source.progress) if source.colours is None else source.colours
    pairs = tuple((first, second) for first, second in zip(links[:, 0].tolist(), links[:, 1].tolist(), strict=True))
    problem = ColouringRecipe(vertices=vertices, colours=colours, links=pairs).build()
    reading = Message(
        "Read as a DIMACS graph of {size:,} vertices and {links:,} links. "
        "Clashes are minimised, with {colours} colours.",
        size=vertices,
        links=len(links),
        colours=colours,
    )
    return replace(problem, reading=reading)


def _edges(lines: Lines) -> Lines:
    for line, words in lines:
        if words[0] in ("e", "E") and len(words) == 3:
            yield line, words[1:]
        elif words[0] not in ("n", "N"):  # a vertex's weight, which colouring ignores
            raise InputError("Line {line}: expected “{shape}”.", line=line, shape="e u v")
