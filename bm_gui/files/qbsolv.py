"""qbsolv files: `p qubo topology maxNodes nNodes nCouplers`, then `i j q` from 0, each counting once."""

from bm_gui.files.imported import qubo
from bm_gui.files.link_list import problem_line, read_entries, without_comments
from bm_gui.files.text import Source, words_by_line
from bm_gui.problems.qubo import Qubo


def read(source: Source) -> Qubo:
    lines = without_comments(words_by_line(source))
    line, (size, nodes, couplers) = problem_line(lines, "p qubo topology maxNodes nNodes nCouplers", counts=3)
    return qubo("qbsolv", size, read_entries(lines, line, size, nodes + couplers, base=0), source.maximize)
