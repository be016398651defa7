"""How the time to open a file grows with its size: `python -m tests.benchmarks.files`."""

import os
import tempfile
from pathlib import Path

import numpy as np

from bm_gui.files.document import save
from bm_gui.files.load import load
from bm_gui.problems.ising import IsingRecipe
from tests.benchmarks.common import heading, line, milliseconds, timed


def measure(label, work, *arguments):
    seconds, result = timed(lambda: work(*arguments))
    line(label, milliseconds(seconds))
    return result


def main():
    heading("Files", "Work", "Time")
    if "BM_GUI_DATA" in os.environ:
        measure("G81", load, Path(os.environ["BM_GUI_DATA"]) / "maxcut/G81.txt")
    random = np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as folder:
        gset, document, table = (Path(folder) / name for name in ("a.txt", "a.bm.json", "a.csv"))
        for links in (100_000, 1_000_000):
            size = links // 10
            first = random.integers(size, size=links)
            second = (first + random.integers(1, size, size=links)) % size
            rows = np.column_stack([first + 1, second + 1, random.choice([-1, 1], links)])
            np.savetxt(gset, rows, "%d", header=f"{size} {links}", comments="")
            problem = measure(f"Gset, {links:,} links", load, gset)
        measure("The same, saved as a document", save, problem, document)
        measure("That document", load, document)
        np.savetxt(table, np.triu(random.normal(size=(1000, 1000)), 1), "%.6g", ",")
        measure("Weight table, 1000×1000", load, table)
    measure("Ising lattice, 1024×1024", IsingRecipe(1024).build)


if __name__ == "__main__":
    main()
