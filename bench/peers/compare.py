"""Measures each peer that was built, prints a Markdown table and draws the chart."""

import argparse
import os
import statistics
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import chart

ROUNDS = 3
LENGTHS_US = [1, 5, 20, 100, 500, 2500]
LIMIT, OURS = "two cycle-counter reads", "rt-timing"
WORST = "rt-timing, if every zone blocks"

# Each module's name, its label, and what it needs.
PEERS = [
    ("counter", LIMIT, "nothing"),
    ("ours", OURS, "nothing"),
    ("tracy", "Tracy", "Tracy's client and --enable-tracy"),
    ("llvm-trace", "LLVM time trace", "llvm-dev"),
    ("kernel", "CACAO (two kernel reads)", "nothing"),
    ("timevar", "GCC timevars", "libgccjit's development package"),
    ("llvm-timer", "LLVM Timer", "llvm-dev"),
]

Figures = dict[str, dict[str, float]]


def measure(folder: Path, modules: dict[str, str], scale: float) -> Figures:
    """Each figure's median. The peers take turns, so that a slow spell falls on all of them."""
    env = {name: value for name, value in os.environ.items() if not name.startswith("RT_TIMING_")}
    samples: dict[str, dict[str, list[float]]] = {label: defaultdict(list) for label in modules}

    def sample(label: str, what: str) -> None:
        module = folder / ".libs" / f"{modules[label]}.so"
        output = subprocess.check_output([folder / "measure", module, what, str(scale)],
                                         env=env, text=True)
        for name, figure in map(str.split, output.splitlines()):
            samples[label][name].append(float(figure))

    for what in ["cost"] * ROUNDS + ["error"]:
        for label in modules:
            sample(label, what)
    for _ in range(ROUNDS):
        sample(OURS, "blocking")
    with ThreadPoolExecutor() as pool:  # These runs are long, and nothing in them is timed.
        list(pool.map(sample, modules, ["memory"] * len(modules)))
    return {label: {name: statistics.median(values) for name, values in figures.items()}
            for label, figures in samples.items()}


def as_ns(figure: float) -> str:
    return f"{round(figure)} ns"


def as_bytes(figure: float) -> str:
    if figure >= 1 << 20:
        return f"{figure / (1 << 20):.0f} MiB"
    return f"{figure / 1024:.0f} KiB" if figure > 0 else "0"


def as_percent(figure: float) -> str:
    return f"{figure:+.0f}%" if abs(figure) >= 10 else f"{figure:+.1f}%"


def by_length(row: dict[str, float], name: str) -> list[float]:
    return [row[f"{name}_{length}"] for length in LENGTHS_US]


def curves(figures: Figures) -> dict[str, list[float]]:
    return {**{label: by_length(row, "around") for label, row in figures.items()},
            WORST: by_length(figures[OURS], "blocking")}


def print_table(titles: list[str], rows: dict[str, list[str]]) -> None:
    print(f"| | {' | '.join(titles)} |\n|---|{'--:|' * len(titles)}")
    for label, cells in rows.items():
        print(f"| {label} | {' | '.join(cells)} |")


def print_tables(figures: Figures) -> None:
    print_table(["empty", "× limit", "a request", "memory growth", "error, sleeping", "preempted"],
                {label: [as_ns(row["empty"]), f"{row['empty'] / figures[LIMIT]['empty']:.2f}",
                         as_ns(row["request"]), as_bytes(row["memory"]),
                         as_percent(row["sleeping"]), as_percent(row["preempted"])]
                 for label, row in figures.items()})
    print()
    print_table([f"{length} µs" for length in LENGTHS_US],
                {label: list(map(as_ns, curve)) for label, curve in curves(figures).items()})


def draw(figures: Figures) -> str:
    columns = [("An empty zone", "empty", as_ns),
               ("An event loop's request", "request", as_ns),
               ("Error, preempted", "preempted", as_percent),
               ("Growth over 10M zones", "memory", as_bytes)]
    panels = [chart.Panel(title, [(abs(row[name]), show(row[name])) for row in figures.values()])
              for title, name, show in columns]
    plot = chart.Plot("What a zone adds, by the length of the work in it", LENGTHS_US,
                      curves(figures))
    return chart.draw(plot, list(figures), panels, styles={OURS: "ours", WORST: "ours worst"})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, required=True, help="where the peers were built")
    parser.add_argument("--chart", type=Path, required=True,
                        help="replaced by a full run of every peer; other runs draw in the folder")
    parser.add_argument("--scale", type=float, default=1, help="below 1, a shorter run")
    parser.add_argument("built", nargs="+", type=Path, help="the peers' modules")
    arguments = parser.parse_args()

    built = {path.stem for path in arguments.built}
    modules = {label: module for module, label, _ in PEERS if module in built}
    figures = measure(arguments.folder, modules, arguments.scale)
    figures = dict(sorted(figures.items(), key=lambda item: item[1]["empty"]))
    print_tables(figures)
    for module, label, needs in PEERS:
        if module not in built:
            print(f"\nSkipped: {label}, which needs {needs}.")

    is_full = len(modules) == len(PEERS) and arguments.scale == 1
    path = arguments.chart if is_full else arguments.folder / arguments.chart.name
    path.write_text(draw(figures), encoding="utf-8")
    print(f"The chart is in {path}", file=sys.stderr)


if __name__ == "__main__":
    main()
