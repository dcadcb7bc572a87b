"""openmp.py ADAPTER: how much the adapter slows pieces of work of 10 microseconds."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

PIECE_NS = 10_000
RUNS = 9


def piece_ns(program: Path, shape: str, steps: int, preload: str = "") -> float:
    environment = {**os.environ, "LD_PRELOAD": preload, "OMP_PROC_BIND": "true"}
    return float(subprocess.check_output([str(program), shape, str(steps)], env=environment))


def measure(compiler: str, runtime: str, adapter: str, folder: Path) -> None:
    program = folder / compiler
    source = Path(__file__).with_name("openmp-load.c")
    if not shutil.which(compiler) or subprocess.call(
            [compiler, "-O2", "-fopenmp", str(source), "-o", str(program)]) != 0:
        print(f"| {runtime} | skipped: {compiler} -fopenmp does not work | | | |")
        return
    steps = round(10_000 * PIECE_NS / piece_ns(program, "serial", 10_000))
    for shape in "tasks", "taskloop", "regions":
        pairs = [(piece_ns(program, shape, steps), piece_ns(program, shape, steps, adapter))
                 for _ in range(RUNS)]
        plain, timed = (statistics.median(side) for side in zip(*pairs))
        print(f"| {runtime} | {shape} | {plain / 1000:.2f} | {timed / 1000:.2f} "
              f"| {timed / plain - 1:+.1%} |", flush=True)


def main() -> None:
    print("| runtime | pieces of 10 µs as | alone, µs | with the adapter, µs | change |")
    print("|---|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        measure("gcc", "libgomp", sys.argv[1], Path(folder))
        measure("clang", "libomp", sys.argv[1], Path(folder))


if __name__ == "__main__":
    main()
