"""The wall time that `rt-timing cc` adds to a compile, apart from the compiler's own timers.

Usage: rt-timing run -- python3 cc.py RT-TIMING
"""

import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SOURCES = {
    "small.c": "int main(void) { return 0; }\n",
    "large.cpp": "#include <map>\n#include <string>\n"
                 "int count(std::map<std::string, int> &all) { return ++all[\"word\"]; }\n",
}

# A command, the flag that has it time itself, and the number of rounds.
CASES = [
    ("gcc -c small.c", "-ftime-report", 200),
    ("gcc -g -c small.c", "-ftime-report", 200),
    ("clang -c small.c", "-ftime-trace", 200),
    ("g++ -O2 -c large.cpp", "-ftime-report", 9),
    ("clang++ -O2 -c large.cpp", "-ftime-trace", 9),
]


def wall_ms(command: list[str], folder: str) -> float:
    for trace in Path(folder).glob("*.json"):
        trace.unlink()
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, check=True, stderr=subprocess.DEVNULL)
    return (time.perf_counter() - start) * 1e3


def in_random_order(commands: list[list[str]], folder: str) -> list[float]:
    """So that neither a change in the machine's speed nor a place in the round favours one."""
    times = [0.0] * len(commands)
    for index in random.sample(range(len(commands)), len(commands)):
        times[index] = wall_ms(commands[index], folder)
    return times


def main() -> None:
    launcher = [os.path.abspath(sys.argv[1]), "cc"]
    assert os.environ.get("RT_TIMING_BUILD"), "outside `run` the launcher does no work"
    print("| command | alone | with its own timers | under the launcher | the launcher adds |\n"
          "|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for name, text in SOURCES.items():
            Path(folder, name).write_text(text)
        for line, flag, rounds in CASES:
            words = line.split()
            if not shutil.which(words[0]):
                continue
            commands = [words, [*words, flag], [*launcher, *words]]
            times = [in_random_order(commands, folder) for _ in range(rounds)]
            alone = statistics.median(row[0] for row in times)
            timed, launched = (statistics.median(row[i] / row[0] for row in times) for i in (1, 2))
            added = [with_launcher - without for _, without, with_launcher in times]
            low, middle, high = statistics.quantiles(added)
            print(f"| `{line}` | {alone:.1f} ms | {timed:.2f}× | {launched:.2f}× "
                  f"| {middle:.1f} ms (quartiles {low:.1f}, {high:.1f}) |", flush=True)


if __name__ == "__main__":
    main()
