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
SLOWED_PERCENT = 100


def call(*command: object) -> str:
    return subprocess.run([str(word) for word in command], check=True, capture_output=True,
                          text=True).stdout


def changed_rows(command: str, old: Path, new: Path) -> dict[str, float]:
    rows = json.loads(call(command, "diff", "-f", "json", old, new))["rows"]
    return {row["name"]: row["percent"] for row in rows}


def measure(command: str, workload: str, turns: int, runs: int, comparisons: int,
            folder: Path) -> str:
    """Each side gets `turns` turns of that many runs."""
    old, same, slowed = (folder / name for name in ("old", "same", "slowed"))
    alarms = failures = found = 0
    for _ in range(comparisons):
        for turn in range(turns):
            for side, extra in (same, 0), (old, 0), (slowed, SLOWED_PERCENT):
                side.mkdir(exist_ok=True)
                call(command, "run", "-n", runs, "-o", side / f"{turn}.json", workload, extra)
        changes = changed_rows(command, old, same)
        alarms += bool(changes)
        failures += any(percent > 5 for percent in changes.values())
        found += changed_rows(command, old, slowed).get(SLOWED_ROW, 0) > 5
    shares = " | ".join(f"{count} of {comparisons}" for count in (alarms, failures, found))
    return f"| {turns * runs}, {'taking turns' if turns > 1 else 'in a row'} | {shares} |"


def main() -> None:
    command, workload = (os.path.abspath(path) for path in sys.argv[1:3])
    comparisons = int(sys.argv[3]) if len(sys.argv) > 3 else 40
    print("| runs a side | same program: any row listed | `--fail-over 5%` fails "
          f"| one row with {SLOWED_PERCENT}% more work: found |\n|---|--:|--:|--:|")
    for turns, runs in (1, 3), (1, 5), (1, 10), (10, 1):
        with tempfile.TemporaryDirectory() as folder:
            print(measure(command, workload, turns, runs, comparisons, Path(folder)), flush=True)


if __name__ == "__main__":
    main()
