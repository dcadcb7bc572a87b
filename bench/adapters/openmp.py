"""openmp.py ADAPTER [pieces|tiny]: how much the adapter slows pieces of work of 10 microseconds,
and constructs that do next to nothing."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

PIECE_NS = 10_000
RUNS = 9
COMPILERS = {"libgomp": "gcc", "libomp": "clang"}


def build(compiler: str, source: str, program: Path) -> bool:
    return bool(shutil.which(compiler)) and subprocess.call(
        [compiler, "-O2", "-fopenmp", Path(__file__).with_name(source), "-o", program]) == 0


def figures(program: Path, *arguments: str, **settings: str) -> list[float]:
    environment = {**os.environ, "OMP_PROC_BIND": "true", **settings}
    output = subprocess.check_output([str(program), *arguments], env=environment)
    return [float(word) for word in output.split()]


def medians(runs: list[list[float]]) -> list[float]:
    return [statistics.median(column) for column in zip(*runs)]


def measure_pieces(runtime: str, program: Path, adapter: str) -> None:
    steps = str(round(10_000 * PIECE_NS / figures(program, "serial", "10000")[0]))
    for shape in "tasks", "taskloop", "regions":
        plain, timed = medians([figures(program, shape, steps)
                                + figures(program, shape, steps, LD_PRELOAD=adapter)
                                for _ in range(RUNS)])
        print(f"| {runtime} | {shape} | {plain / 1000:.2f} | {timed / 1000:.2f} "
              f"| {timed / plain - 1:+.1%} |", flush=True)


def run_tiny(program: Path, shape: str, threads: str, adapter: str) -> list[float]:
    """Wall and CPU time alone and with the adapter, and the cost that its report declares."""
    report = program.with_name("report.json")
    report.unlink(missing_ok=True)
    plain = figures(program, shape, OMP_NUM_THREADS=threads)
    timed = figures(program, shape, OMP_NUM_THREADS=threads, LD_PRELOAD=adapter,
                    RT_TIMING_OUTPUT=str(report))
    timers = json.loads(report.read_text())["timers"]
    return [*plain, *timed, sum(timer["probe_ns"] for timer in timers) / 1e6]


def measure_tiny(runtime: str, program: Path, adapter: str) -> None:
    for shape in "tasks", "taskloop", "recursion", "critical":
        for threads in "1", "2":
            wall, cpu, timed_wall, timed_cpu, declared = medians(
                [run_tiny(program, shape, threads, adapter) for _ in range(RUNS)])
            print(f"| {runtime} | {shape} | {threads} | {wall:.1f} | {timed_wall:.1f} "
                  f"| {timed_wall / wall:.2f} | {timed_cpu - cpu:.0f} | {declared:.0f} |",
                  flush=True)


TABLES = {
    "pieces": ("openmp-load.c", measure_pieces,
               "| runtime | pieces of 10 µs as | alone, µs | with the adapter, µs | change |\n"
               "|---|---|--:|--:|--:|"),
    "tiny": ("openmp-tiny.c", measure_tiny,
             "| runtime | shape | threads | alone, ms | with the adapter, ms | ratio "
             "| added CPU time, ms | declared, ms |\n|---|---|--:|--:|--:|--:|--:|--:|"),
}


def main() -> None:
    for table in sys.argv[2:] or TABLES:
        source, measure, heading = TABLES[table]
        print(heading)
        for runtime, compiler in COMPILERS.items():
            with tempfile.TemporaryDirectory() as folder:
                program = Path(folder) / compiler
                if build(compiler, source, program):
                    measure(runtime, program, sys.argv[1])
                else:
                    print(f"| {runtime} | skipped: {compiler} -fopenmp does not work |")
        print()


if __name__ == "__main__":
    main()
