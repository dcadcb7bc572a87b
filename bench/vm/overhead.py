"""What rtvm's probes cost, against a build without them: in CPU time and in instructions."""

import argparse
import re
import shutil
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import programs
from measure import (Command, Run, cpu, interleave, median_with_interval, milliseconds, print_head,
                     print_row, run, run_round)

KINDS = {"compute": programs.COMPUTE, "allocation": programs.ALLOCATION, "load": programs.LOAD,
         "start and exit": ["Hello"]}
KIND_OF = {name: kind for kind, names in KINDS.items() for name in names}
LEAST_ROUNDS = 9
KERNEL_ROUNDS = 7
WANTED_WIDTH = 0.01
CALLGRIND_SIZE = 20  # It runs a program fifty times slower.


@dataclass
class Trial:
    """One program without probes, with the table and with a JSON report."""
    name: str
    commands: list[Command]
    runs: list[list[Run]]

    def width(self) -> float:
        intervals = [slowdown(series, self.runs[0]) for series in self.runs[1:]]
        return max(high - low for _, low, high in intervals)

    def worth_of_a_round(self) -> float:
        """How fast more rounds would narrow the interval, for each second that they take."""
        return self.width() ** 2 / sum(each.wall for series in self.runs for each in series)


def slowdown(runs: list[Run], baseline: list[Run]) -> tuple[float, float, float]:
    return median_with_interval([each.cpu / base.cpu - 1 for each, base in zip(runs, baseline)])


def describe(name: str, runs: list[Run], baseline: list[Run]) -> str:
    if name != "Hello":
        return "{:+.1%} ({:+.1%} to {:+.1%})".format(*slowdown(runs, baseline))
    added = [1e3 * (each.cpu - base.cpu) for each, base in zip(runs, baseline)]
    return "{:+.2f} ms ({:+.2f} to {:+.2f})".format(*median_with_interval(added))


def prepare(name: str, options: argparse.Namespace, scratch: Path, size: int) -> Trial:
    program = ["-cp", options.classes, name, size]
    commands = [Command([options.plain_rtvm, *program]),
                Command([options.rtvm, "-XX:+PrintRuntimeTimes", *program]),
                Command([options.rtvm, f"-XX:RuntimeTimesFile={scratch}/report.json", *program])]
    return Trial(name, commands, [[] for _ in commands])


def times(trials: list[Trial], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    for trial in trials:
        trial.runs = interleave(trial.commands, LEAST_ROUNDS)
    while time.monotonic() < deadline:
        undecided = [trial for trial in trials if trial.width() > WANTED_WIDTH]
        if not undecided:
            break
        trial = max(undecided, key=Trial.worth_of_a_round)
        for _ in range(1 + len(trial.runs[0]) // 20):
            run_round(trial.commands, trial.runs)
    print_head("program", "kind", "rounds", "without probes", "table", "JSON")
    for trial in trials:
        plain, *timed = trial.runs
        print_row(trial.name, KIND_OF[trial.name], len(plain), milliseconds(cpu(plain)),
                  *(describe(trial.name, series, plain) for series in timed))


def count_instructions(command: Command, scratch: Path) -> int:
    profile = scratch / "callgrind.out"
    run(Command(["valgrind", "--tool=callgrind", f"--callgrind-out-file={profile}",
                 *command.words]))
    return int(re.findall(r"^summary: (\d+)", profile.read_text(), re.MULTILINE)[0])


def instructions(options: argparse.Namespace, scratch: Path) -> None:
    """Hello's counts are taken out of the others, so that their size does not matter."""
    if not shutil.which("valgrind"):
        print("\nSkipped, as valgrind is not installed: the counts of instructions")
        return

    def counts(name: str) -> list[int]:
        size = programs.FULL_SIZE if name in programs.LOAD else CALLGRIND_SIZE
        return [count_instructions(command, scratch)
                for command in prepare(name, options, scratch, size).commands]

    print_head("program", "instructions without probes", "table", "JSON")
    fixed = counts("Hello")
    for name in options.programs:
        if name == "Hello":
            print_row(name, f"{fixed[0] / 1e6:.0f} M",
                      *(f"{(each - fixed[0]) / 1e6:+.1f} M" for each in fixed[1:]))
            continue
        plain, *timed = (each - hello for each, hello in zip(counts(name), fixed))
        print_row(name, f"{plain / 1e6:.0f} M", *(f"{each / plain - 1:+.1%}" for each in timed))


def kernel(trials: list[Trial]) -> None:
    print_head("program", "table, on the kernel's clock")
    for trial in trials:
        plain, timed = interleave([trial.commands[0], Command(
            trial.commands[1].words, {"RT_TIMING_CLOCK": "kernel"})], KERNEL_ROUNDS)
        print_row(trial.name, describe(trial.name, timed, plain))


def main() -> None:
    tables = ["times", "instructions", "kernel"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rtvm", required=True)
    parser.add_argument("--plain-rtvm", required=True, help="one built with --disable-rt-timing")
    parser.add_argument("--classes", required=True, help="where programs.py put the programs")
    parser.add_argument("--tables", nargs="+", choices=tables, default=tables)
    parser.add_argument("--programs", nargs="+", choices=KIND_OF, default=list(KIND_OF))
    parser.add_argument("--seconds", type=float, default=480,
                        help="to spend on the times, unless all intervals are a point wide sooner")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        trials = [prepare(name, options, Path(folder), programs.FULL_SIZE)
                  for name in options.programs]
        if "times" in options.tables:
            times(trials, options.seconds)
        if "instructions" in options.tables:
            instructions(options, Path(folder))
        if "kernel" in options.tables:
            kernel(trials)


if __name__ == "__main__":
    main()
