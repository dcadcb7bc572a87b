"""Measures how fast rtvm is, and prints the tables of doc/rtvm/vm-figures.md."""

import argparse
import re
import shutil
import statistics
from pathlib import Path

import programs
from measure import Command, Run, cpu, interleave, milliseconds, print_head, print_row

JARS = [Path("/usr/share/java") / f"{name}.jar"
        for name in ("commons-lang3", "guava", "eclipse-ecj")]


def wall(runs: list[Run]) -> float:
    return statistics.median(run.wall for run in runs)


def startup(options: argparse.Namespace) -> None:
    """Hello world against java."""
    ours, java = interleave([Command([vm, "-cp", options.classes, "Hello"])
                             for vm in (options.rtvm, "java")], 41)
    print_head("hello world", "rtvm", "java", "ratio")
    for title, figure in ("elapsed", wall), ("CPU time", cpu):
        print_row(title, milliseconds(figure(ours)), milliseconds(figure(java)),
                  f"{figure(ours) / figure(java):.2f}")


def speed(options: argparse.Namespace) -> None:
    """Whole programs against HotSpot's interpreter and its first compiler."""
    print_head("program", "rtvm", "java -Xint", "java C1", "rtvm / -Xint", "rtvm / C1")
    ratios = []
    for name in programs.COMPUTE + programs.ALLOCATION:
        program = ["-cp", options.classes, name, programs.FULL_SIZE]
        ours, compiled = map(wall, interleave(
            [Command([options.rtvm, *program]),
             Command(["java", "-XX:TieredStopAtLevel=1", *program])], 3))
        interpreted, = map(wall, interleave([Command(["java", "-Xint", *program])], 1))
        ratios.append((ours / interpreted, ours / compiled))
        print_row(name, *map(milliseconds, (ours, interpreted, compiled)),
                  *(f"{ratio:.2f}" for ratio in ratios[-1]))
    print_row("geometric mean", "", "", "",
              *(f"{statistics.geometric_mean(column):.2f}" for column in zip(*ratios)))


def compile_all(options: argparse.Namespace) -> None:
    """CompileAll's time and memory for each byte of bytecode, from one jar to all of java.base."""
    jmod = Path(shutil.which("javac") or "").resolve().parent.parent / "jmods/java.base.jmod"
    present = [jar for jar in JARS if jar.exists()]
    inputs = {path.name: [path] for path in [*present, jmod]}
    inputs["all of these"] = [*present, jmod]
    print_head("input", "classes", "methods", "failures", "bytecode", "CPU time", "peak memory",
               "ns a byte", "memory a byte")
    for title, paths in inputs.items():
        runs, = interleave([Command([options.rtvm, "-XX:+CompileAll", f"-Xbootclasspath:{jmod}",
                                     "-cp", ":".join(map(str, paths))], may_fail=True)], 5)
        size, _, *counts = map(int, re.findall(r"\d+", runs[0].output)[:5])
        peak = max(run.peak_bytes for run in runs)
        print_row(title, *counts, f"{size / 1024:.0f} KiB", milliseconds(cpu(runs)),
                  f"{peak / 2**20:.0f} MiB", f"{cpu(runs) * 1e9 / size:.0f}", f"{peak / size:.0f}")
    for jar in JARS:
        if jar not in present:
            print(f"\nSkipped, as it is not installed: {jar}")


def main() -> None:
    tables = {table.__name__: table for table in (startup, speed, compile_all)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", choices=tables)
    parser.add_argument("--rtvm", required=True)
    parser.add_argument("--classes", required=True, help="where programs.py put the programs")
    options = parser.parse_args()
    for name in options.tables:
        tables[name](options)


if __name__ == "__main__":
    main()
