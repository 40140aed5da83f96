"""Times rstyle beside its peers: `python -m benchmarks`, from the root of the checkout."""

import argparse
import statistics
import sys
from pathlib import Path

from tabulate import tabulate

from benchmarks.peers import compare
from benchmarks.workloads import WORKLOADS


def draw_chart(rows, path):
    from matplotlib import pyplot

    pyplot.rcParams["svg.fonttype"] = "none"
    figure, axes = pyplot.subplots(figsize=(9, 0.26 * len(rows) + 0.8), layout="constrained")
    bars = axes.barh([row[0] for row in rows], [row[-1] for row in rows], color="#4878a8")
    axes.bar_label(bars, [f"{row[-1]:.1f}× {row[3]}" for row in rows], padding=3, fontsize=8)
    axes.axvline(2, color="0.3", linestyle=":")
    axes.set(xlabel="Times as fast as the fastest peer", ylim=(len(rows) - 0.4, -0.6))
    axes.margins(x=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, metadata={"Date": None})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-k", default="", help="only the workloads whose title contains this")
    parser.add_argument("--peers", nargs="+", help="only these peers")
    parser.add_argument(
        "--python",
        action="append",
        default=[],
        metavar="PEER=PATH",
        help="the interpreter of a peer that needs an environment of its own, as glum does",
    )
    parser.add_argument("--chart", type=Path, help="where to draw the ratios, as SVG")
    options = parser.parse_args()
    pythons = dict(pair.split("=", 1) for pair in options.python)

    rows, ratios, all_agree = [], {"Main rows": [], "Other shapes": []}, True
    for workload in (own for own in WORKLOADS if options.k in own.title):
        peers = compare(workload, pythons, options.peers)
        ours = peers.pop("rstyle")
        all_agree &= all(peer["agrees"] for peer in peers.values())
        if peers:
            fastest, theirs = min(peers.items(), key=lambda item: item[1]["seconds"])
            figures = [[1000 * own["seconds"], own["megabytes"]] for own in (ours, theirs)]
            ratio = theirs["seconds"] / ours["seconds"]
            rows.append([workload.title, *figures[0], fastest, *figures[1], ratio])
            ratios["Main rows" if workload.is_main else "Other shapes"].append(ratio)

    headers = ["Work", "rstyle, ms", "MB", "Fastest peer", "ms", "MB", "Ratio"]
    formats = ("", ",.2f", ",.0f", "", ",.2f", ",.0f", ".1f")
    print("\n" + tabulate(rows, headers, "github", floatfmt=formats) + "\n")
    for group, own in ratios.items():
        if own:
            mean = statistics.geometric_mean(own)
            print(f"{group}: least ratio {min(own):.1f}, geometric mean {mean:.1f}")
    if options.chart:
        draw_chart(rows, options.chart)
    return int(not all_agree)


if __name__ == "__main__":
    sys.exit(main())
