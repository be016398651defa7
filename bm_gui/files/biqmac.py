"""Biq Mac QUBO files: Gset's syntax, but half of a symmetric matrix, so `i j q` counts twice and `i i q` once."""

import numpy as np

from bm_gui.files.imported import qubo
from bm_gui.files.link_list import Entries, read_counts, read_entries
from bm_gui.files.text import Source, words_by_line
from bm_gui.problems.qubo import Qubo


def read(source: Source) -> Qubo:
    lines = words_by_line(source)
    line, size, count = read_counts(lines)
    first, second, values = read_entries(lines, line, size, count, base=1)
    return qubo("Biq Mac", size, Entries(first, second, np.where(first == second, values, 2 * values)), source.maximize)
