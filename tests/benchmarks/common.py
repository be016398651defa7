"""What the benchmarks share: timing, tables, and the choice of sections."""

import argparse
import os
import time
from pathlib import Path


def timed(work, repeats=1):
    """The shortest wall-clock time of the calls, and the last one's result."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - started)
    return min(times), result


def milliseconds(seconds):
    return f"{1000 * seconds:,.{0 if seconds >= 0.1 else 1}f} ms"


def heading(title, *columns):
    print(f"\n### {title}\n")
    line(*columns)
    line(*["---"] * len(columns))


def line(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def gset_file(name):
    if "BM_GUI_DATA" not in os.environ:
        raise SystemExit("BM_GUI_DATA must name a folder that holds maxcut/G1.txt and the other Gset graphs.")
    return Path(os.environ["BM_GUI_DATA"]) / "maxcut" / f"{name}.txt"


def run_sections(description, *sections):
    by_name = {section.__name__: section for section in sections}
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(by_name)} (default: all)")
    chosen = parser.parse_args().sections or by_name
    if unknown := set(chosen) - set(by_name):
        parser.error(f"there is no section {min(unknown)}")
    for name in chosen:
        by_name[name]()
