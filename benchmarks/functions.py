"""Times the other public functions beside R's, worst first: `python -m benchmarks.functions`."""

import argparse
import json
import subprocess
import warnings
from pathlib import Path

import numpy as np
from tabulate import tabulate

import rstyle as rs
from benchmarks.timing import best_time


def timings(n_rows, pattern):
    """For each call, the seconds that rstyle and R take. R's are None where it cannot do it."""
    command = ["Rscript", Path(__file__).with_suffix(".R"), str(n_rows), pattern]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    recorded = json.loads(done.stdout.splitlines()[-1])
    scope = {"rs": rs, "np": np, "n": n_rows, "shown": repr, "pick": lambda x, *_: x.iloc[:, 1:]}
    exec("\n".join(recorded["setup"]), scope)
    for timing in recorded["timings"]:
        run = eval(f"lambda: {timing['python']}", scope)
        run()
        yield timing["r"], (best_time(run, 0.1), timing["seconds"])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-k", default="", help="only the calls that match this pattern")
    parser.add_argument("--rows", type=int, nargs="+", default=[100, 100_000])
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    # The largest first, after which the generators' loops are compiled, as in any long simulation.
    timed = {n_rows: dict(timings(n_rows, options.k)) for n_rows in sorted(options.rows)[::-1]}
    by_size = [timed[n_rows] for n_rows in options.rows]
    rows = []
    for call in by_size[0]:
        pairs = [own[call] for own in by_size]
        figures = [(1000 * ours, theirs and theirs / ours) for ours, theirs in pairs]
        rows.append([f"`{call[:60]}`", *(figure for pair in figures for figure in pair)])
    rows.sort(key=lambda row: min(ratio or np.inf for ratio in row[2::2]))
    headers = [text for n_rows in options.rows for text in (f"{n_rows:,} rows, ms", "R / rstyle")]
    print(
        tabulate(
            rows, ["Call", *headers], "github", floatfmt=["", *[".3f", ".2f"] * len(options.rows)]
        )
    )


if __name__ == "__main__":
    main()
