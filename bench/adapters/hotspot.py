"""hotspot.py AGENT: how much the agent slows a JVM, on javac compiling the class library.

Two runs of javac differ by more than the agent costs, so the cost is also measured where it is
paid: once, at start and exit, by a JVM that does nothing; and all along, by the agent's own thread.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from class_library import javac_arguments

JAVAC_SECONDS = 45
EMPTY_RUNS = 100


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


def own_thread_seconds(process: int) -> float:
    for task in Path(f"/proc/{process}/task").iterdir():
        if (task / "comm").read_text() == "rt-timing agent\n":
            return int((task / "schedstat").read_text().split()[0]) / 1e9
    raise RuntimeError("the agent's thread is not running")


def print_own_thread(agent: str, folder: str) -> None:
    source = Path(folder, "Idle.java")
    source.write_text("class Idle { public static void main(String[] args) throws Exception "
                      "{ System.out.println(); System.in.read(); } }")
    with subprocess.Popen(["java", agent, str(source)], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE) as jvm:
        assert jvm.stdout is not None
        jvm.stdout.readline()
        before, span = own_thread_seconds(jvm.pid), 5
        time.sleep(span)
        spent = own_thread_seconds(jvm.pid) - before
    print(f"| CPU time of the agent's thread | {span * 1e3:.1f} | {spent * 1e3:+.1f} "
          f"| {spent / span:+.2%} |")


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
        print_own_thread(agent, folder)


if __name__ == "__main__":
    main()
