"""How often the verdict of `rt-timing diff` and `compare` is right, on real runs of one program.

Usage: alarms.py RT-TIMING WORKLOAD [COMPARISONS [idle|busy]]
"""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

SLOWED_ROW = "sort.10"
GATE = "--fail-over", "5%", "--all", "--format", "json"
Verdict = dict[str, Any]


@contextlib.contextmanager
def busy_cores(count: int) -> Iterator[None]:
    loop = [sys.executable, "-c", "while True: sorted(map(hash, map(str, range(99999))))"]
    processes = [subprocess.Popen(loop) for _ in range(count)]
    try:
        yield
    finally:
        for process in processes:
            process.kill()
            process.wait()


class Bench:
    def __init__(self, command: str, workload: str, rows: int, folder: Path) -> None:
        self.command, self.workload, self.rows, self.folder = command, workload, rows, folder

    def call(self, *words: object) -> str:
        result = subprocess.run([self.command, *map(str, words)], capture_output=True, text=True,
                                stdin=subprocess.DEVNULL, check=False)
        if result.returncode > 1:
            sys.exit(result.stderr)
        return result.stdout

    def compare(self, percent: int, *options: object) -> Verdict:
        # Arguments of one length leave the stack at one place.
        sides = (f"{self.workload} {extra:02} {self.rows}" for extra in (0, percent))
        verdict: Verdict = json.loads(self.call("compare", *GATE, *options, *sides))
        return verdict

    def in_a_row(self, runs: int) -> Verdict:
        sides = self.folder / "old.json", self.folder / "new.json"
        for side in sides:
            self.call("run", "-n", runs, "-o", side, self.workload, 0, self.rows)
        verdict: Verdict = json.loads(self.call("diff", *GATE, *sides))
        return verdict

    def try_each(self) -> dict[str, bool]:
        slowed = slowed_row(self.compare(20, "-n", 10))
        barely = slowed_row(self.compare(8, "-n", 10))
        return {
            "20% more work in one row: it fails the gate": slowed["fails"],
            "8% more work in one row: it is cleared":
                barely["answer"] in ("unchanged", "not-worse"),
            **{f"the same program, {runs} runs a side: any alarm":
               has_alarm(self.compare(0, "-n", runs)) for runs in (10, 5, 3)},
            "the same program, without `-n`: any alarm":
                has_alarm(self.compare(0, "--budget", "0.7")),
            **{f"the same program, {runs} runs in a row: any alarm":
               has_alarm(self.in_a_row(runs)) for runs in (10, 3)},
        }


def slowed_row(verdict: Verdict) -> Verdict:
    return next(row for row in verdict["rows"] if row["name"] == SLOWED_ROW)


def has_alarm(verdict: Verdict) -> bool:
    """Whether anything at all is called changed, even faster or by less than the threshold."""
    return any(row["changed"] for row in verdict["rows"] + verdict["figures"])


def main() -> None:
    command, workload = (os.path.abspath(path) for path in sys.argv[1:3])
    comparisons = int(sys.argv[3]) if len(sys.argv) > 3 else 100
    columns: dict[str, Counter[str]] = {}
    for load in sys.argv[4:] or ("idle", "busy"):
        cores = len(os.sched_getaffinity(0)) if load == "busy" else 0
        with busy_cores(cores), tempfile.TemporaryDirectory() as folder:
            for rows in 12, 60:
                counts = columns[f"{rows} rows, {load}"] = Counter()
                bench = Bench(command, workload, rows, Path(folder))
                for _ in range(comparisons):
                    for case, holds in bench.try_each().items():
                        counts[case] += holds
    print(f"| of {comparisons} comparisons | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for case in counts:
        print(f"| {case} | {' | '.join(str(column[case]) for column in columns.values())} |")


if __name__ == "__main__":
    main()
