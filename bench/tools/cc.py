"""The wall time that `rt-timing cc` adds to a compile, apart from the compiler's own timers.

Usage: rt-timing run -- python3 cc.py RT-TIMING
"""

import os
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
            # By turns, so that a change in the machine's speed touches all three alike.
            times = [[wall_ms(command, folder)
                      for command in (words, [*words, flag], [*launcher, *words])]
                     for _ in range(rounds)]
            alone, timed, launched = (statistics.median(row[i] for row in times) for i in range(3))
            added = [with_launcher - without for _, without, with_launcher in times]
            low, middle, high = statistics.quantiles(added)
            print(f"| `{line}` | {alone:.1f} ms | {timed / alone:.2f}× | {launched / alone:.2f}× "
                  f"| {middle:.1f} ms (quartiles {low:.1f}, {high:.1f}) |", flush=True)


if __name__ == "__main__":
    main()
