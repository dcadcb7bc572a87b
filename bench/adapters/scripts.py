"""scripts.py COMMAND python|node PROGRAM [SECONDS]: how much `rt-timing run` slows that runtime.

Each workload runs in pairs, alone and under the command, in alternating order. The time is that of
the whole command, so it includes reading the reports, and printing the table.
"""

import statistics
import subprocess
import sys
import time

PYTHON = {
    "nothing": "pass",
    "imports, then parsing and JSON": """
import argparse, asyncio, decimal, email.message, http.server, logging, unittest
import ast, inspect, json, typing
source = inspect.getsource(typing)
for _ in range(30):
    json.loads(json.dumps([ast.dump(node) for node in ast.parse(source).body]))
""",
    # Where the heap begins changes this loop's speed by several percent, so each run differs.
    "only allocating and collecting": """
import os
padding = [[i] for i in range(os.getpid() * 7919 % 10000)]
for _ in range(120):
    heap = [[i] for i in range(100000)]
""",
}

NODE = {
    "nothing": "",
    "JSON, maps and sorting": """
const rows = Array.from({length: 20000}, (_, i) => ({id: i, name: `n${i * 7919 % 20011}`}));
for (let i = 0; i < 50; i++) {
  const copy = JSON.parse(JSON.stringify(rows)).sort((a, b) => a.name < b.name ? -1 : 1);
  new Map(copy.map(row => [row.name, row]));
}
""",
    "only allocating and collecting": """
let heap = [];
for (let i = 0; i < 4e7; i++) {
  heap.push({i, pair: [i, i]});
  if (heap.length > 10000) heap = [];
}
""",
    "only compiling tiny functions": """
for (let i = 0; i < 5e4; i++) new Function("a", `return a + ${i}`)(i);
""",
}


def seconds(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, stderr=subprocess.DEVNULL)
    return time.perf_counter() - start


def print_row(name: str, alone: list[str], timed: list[str], budget: float) -> None:
    plain: list[float] = []
    changes: list[float] = []
    end = time.monotonic() + budget
    while len(plain) < 4 or time.monotonic() < end:
        order = 1 if len(plain) % 2 else -1
        before, after = [seconds(command) for command in [alone, timed][::order]][::order]
        plain.append(before)
        changes.append(after - before)
    base, change = statistics.median(plain), statistics.median(changes)
    # Two standard errors of a median, from the median deviation, which outliers do not move.
    error = 3.7 * statistics.median(abs(each - change) for each in changes) / len(changes) ** 0.5
    print(f"| {name} | {len(plain)} | {base * 1e3:.1f} | {change * 1e3:+.1f} ± {error * 1e3:.1f} "
          f"| {change / base:+.1%} ± {error / base:.1%} |", flush=True)


def main() -> None:
    command, runtime, program = sys.argv[1:4]
    budget = float(sys.argv[4]) if len(sys.argv) > 4 else 240
    flag, workloads = ("-c", PYTHON) if runtime == "python" else ("-e", NODE)
    print("| run | pairs | alone, ms | timed, ms | change |\n|---|--:|--:|--:|--:|")
    for name, text in workloads.items():
        alone = [program, flag, text]
        print_row(name, alone, [command, "run", f"--{runtime}", "--", *alone],
                  budget / 10 if name == "nothing" else budget)


if __name__ == "__main__":
    main()
