"""How often `rt-timing diff` calls a row changed, on real runs of one program.

Usage: alarms.py RT-TIMING WORKLOAD [COMPARISONS]
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

SLOWED_ROW = "sort.10"
SLOWED_PERCENT = 50


def call(*command: object) -> str:
    return subprocess.run([str(word) for word in command], check=True, capture_output=True,
                          text=True).stdout


def changed_rows(command: str, old: Path, new: Path) -> dict[str, float]:
    rows = json.loads(call(command, "diff", "-f", "json", old, new))["rows"]
    return {row["name"]: row["percent"] for row in rows}


def measure(command: str, workload: str, runs: int, comparisons: int, folder: Path) -> str:
    old, same, slowed = (folder / f"{name}.json" for name in ("old", "same", "slowed"))
    alarms = failures = found = 0
    for _ in range(comparisons):
        for path, extra in (same, 0), (old, 0), (slowed, SLOWED_PERCENT):
            call(command, "run", "-n", runs, "-o", path, workload, extra)
        changes = changed_rows(command, old, same)
        alarms += bool(changes)
        failures += any(percent > 5 for percent in changes.values())
        found += changed_rows(command, old, slowed).get(SLOWED_ROW, 0) > 5
    return f"| {runs} | {comparisons} | {alarms} | {failures} | {found} |"


def main() -> None:
    command, workload = map(os.path.abspath, sys.argv[1:3])
    comparisons = int(sys.argv[3]) if len(sys.argv) > 3 else 60
    print("| runs a side | comparisons | same program: any row listed | `--fail-over 5%` fails "
          f"| one row with {SLOWED_PERCENT}% more work: found |\n|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for runs in 3, 5, 10:
            print(measure(command, workload, runs, comparisons, Path(folder)), flush=True)


if __name__ == "__main__":
    main()
