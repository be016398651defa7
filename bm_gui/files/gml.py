"""GML graphs, through networkx, as Max-Cut."""

import networkx as nx

from bm_gui.files.graphs import graph_problem
from bm_gui.files.text import Source, lines
from bm_gui.problems.max_cut import MaxCut


def read(source: Source) -> MaxCut:
    return graph_problem("GML", lambda: nx.parse_gml(lines(source.text, source.progress), label=None))
