"""Runs commands in turn and compares what they cost."""

import math
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Command:
    words: Sequence[object]
    env: dict[str, str] = field(default_factory=dict)
    may_fail: bool = False


@dataclass(frozen=True)
class Run:
    cpu: float  # User and system seconds of all threads, by the kernel's account.
    wall: float
    peak_bytes: int
    output: str


def run(command: Command) -> Run:
    words = [str(word) for word in command.words]
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        with subprocess.Popen(words, stdout=output, stderr=errors,
                              env={**os.environ, **command.env}) as process:
            _, status, usage = os.wait4(process.pid, 0)
            wall = time.perf_counter() - start
            process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode not in (0, int(command.may_fail)):
            sys.exit(f"{' '.join(words)} ended with {process.returncode}:\n{errors.read()}")
        return Run(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss * 1024, output.read())


def run_round(commands: Sequence[Command], runs: list[list[Run]]) -> None:
    """Runs each command once, in a new order each time, so that drift favours none."""
    for index in random.Random(len(runs[0])).sample(range(len(commands)), len(commands)):
        runs[index].append(run(commands[index]))
    if len({series[at].output for series in runs for at in (0, -1)}) != 1:
        sys.exit(f"the outputs differ: {commands}")


def interleave(commands: Sequence[Command], rounds: int) -> list[list[Run]]:
    runs: list[list[Run]] = [[] for _ in commands]
    for _ in range(rounds):
        run_round(commands, runs)
    return runs


def median_with_interval(values: Sequence[float]) -> tuple[float, float, float]:
    """The median and its 95% confidence interval by the sign test, which assumes no distribution.

    It needs six values at least.
    """
    ordered = sorted(values)
    count = len(ordered)
    left_out, tail = 0, 1 + count
    while 40 * tail <= 2 ** count:
        left_out += 1
        tail += math.comb(count, left_out + 1)
    return statistics.median(ordered), ordered[left_out], ordered[-1 - left_out]


def cpu(runs: list[Run]) -> float:
    return statistics.median(run.cpu for run in runs)


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1e3:.1f} ms" if seconds < 0.1 else f"{seconds * 1e3:.0f} ms"


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_head(*titles: str) -> None:
    print()
    print_row(*titles)
    print("|---" + "|---:" * (len(titles) - 1) + "|")
