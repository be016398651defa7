"""Gset and rudy Max-Cut files: `n m`, then `i j w` from 1."""

from bm_gui.files.imported import max_cut
from bm_gui.files.link_list import read_counts, read_entries
from bm_gui.files.text import Source, words_by_line
from bm_gui.problems.max_cut import MaxCut


def read(source: Source) -> MaxCut:
    lines = words_by_line(source)
    line, size, count = read_counts(lines)
    return max_cut("Gset", size, read_entries(lines, line, size, count, base=1, widths=(3, 2), loops=False))
