"""hotspot.py AGENT: how much the agent slows a JVM, on javac compiling the class library.

Two runs of javac differ by more than the agent costs, so the cost is also measured where it is
paid: once, at start and exit, by a JVM that does nothing; and for each thread.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from class_library import javac_arguments

JAVAC_SECONDS = 30
EMPTY_RUNS = 100
THREAD_RUNS = 10
NO_SUCH_THREADS = 2


def seconds(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return time.perf_counter() - start


def pair(agent: str, arguments: list[str], agent_first: bool) -> tuple[float, float]:
    if agent_first:
        timed = seconds(["java", agent, *arguments])
        return seconds(["java", *arguments]), timed
    return seconds(["java", *arguments]), seconds(["java", agent, *arguments])


def print_row(name: str, pairs: list[tuple[float, float]]) -> None:
    plain = statistics.median(alone for alone, _ in pairs)
    changes = [timed - alone for alone, timed in pairs]
    change = statistics.mean(changes)
    error = 2 * statistics.stdev(changes) / len(changes) ** 0.5
    print(f"| {name}, {len(pairs)} pairs | {plain * 1e3:.1f} | {change * 1e3:+.1f} ± "
          f"{error * 1e3:.1f} | {change / plain:+.1%} ± {error / plain:.1%} |", flush=True)


def print_threads(agent: str, folder: str) -> None:
    subprocess.run(["javac", "-d", folder, Path(__file__).with_name("Threads.java")], check=True)
    for name, kind in (("20,000 short threads", "platform"),
                       ("2,000,000 switches of virtual threads", "virtual")):
        arguments = ["-cp", folder, "Threads", kind]
        if subprocess.run(["java", *arguments]).returncode == NO_SUCH_THREADS:
            continue
        print_row(name, [pair(agent, arguments, run % 2 == 0) for run in range(THREAD_RUNS)])


def main() -> None:
    print("| run | alone, ms | with the agent, ms | change |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        agent = f"-agentpath:{sys.argv[1]}={os.path.join(folder, 'report.json')}"
        javac = ["-m", "jdk.compiler/com.sun.tools.javac.Main", *javac_arguments(Path(folder))]
        pairs: list[tuple[float, float]] = []
        end = time.monotonic() + JAVAC_SECONDS
        while len(pairs) < 2 or time.monotonic() < end:
            pairs.append(pair(agent, javac, len(pairs) % 2 == 0))
        print_row("`javac`", pairs)
        print_row("`java -version`",
                  [pair(agent, ["-version"], run % 2 == 0) for run in range(EMPTY_RUNS)])
        print_threads(agent, folder)


if __name__ == "__main__":
    main()
