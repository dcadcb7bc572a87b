"""Holds rtvm's figures against the kernel's. Run as a program, it prints them as tables."""

import re
import resource
import tempfile
from dataclasses import dataclass

from harness import BUILD
from vmtest import PROGRAMS, javac, json_report

# Each phase to delay, and the other rows of the table in which its first run must show.
ENCLOSING_ROWS = {
    "load.fields": {"load.total", "boot.load", "boot.total"},
    "boot.suck": {"boot.total"},
    "link.offsets": {"link.total"},
    "jit.codegen": {"jit.total"},
    "classloader.prepare": set(),
    "gc.mark": {"gc.total"},
}
TABLE_ROWS = 60


@dataclass
class Account:
    reported: int  # All self times, and the unattributed rest.
    at_report: int  # The process's CPU clock when the report was taken.
    at_exit: int  # What the parent is told, which includes writing the report and tearing down.


@dataclass
class Delay:
    length: int
    self_change: dict
    table_change: dict


def children_cpu_ns():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return round((usage.ru_utime + usage.ru_stime) * 1e9)


def account(folder, *words):
    before = children_cpu_ns()
    _, report = json_report(folder, "-cp", folder, *words)
    totals = report["totals"]
    attributed = sum(timer["self_ns"] or 0 for timer in report["timers"])
    return Account(attributed + totals["unattributed_ns"], totals["process_cpu_ns"],
                   children_cpu_ns() - before)


def short_run(folder, **env):
    return json_report(folder, "-cp", folder, "Work", 10, "return", program=BUILD / "rtvm-delayed",
                       env=env)


def delay(folder, timer, times_the_run):
    """Delays a phase by a multiple of the whole run's time, so that its own noise is small."""
    _, before = short_run(folder)
    length = times_the_run * before["totals"]["cpu_ns"]
    result, after = short_run(folder, DELAY_TIMER=timer, DELAY_NS=str(length))

    def change(figure, timers):
        return {row["name"]: row[figure] - before["timer"][row["name"]][figure] for row in timers
                if row["enabled"]}
    return Delay(int(re.search(r"delayed (\d+)", result.stderr)[1]),
                 change("self_ns", after["timers"]),
                 change("table_ns", after["timers"][:TABLE_ROWS]))


def print_accounts(folder):
    print("| program | self times + rest | process CPU at the report | at exit | gap at exit |")
    print("|---|--:|--:|--:|--:|")
    for label, words in (("allocation, 2 threads", ["Work", 50_000_000, "return"]),
                         ("the same with `-Xmx2m`", ["-Xmx2m", "Work", 50_000_000, "return"]),
                         ("contended locks, 4 threads", ["Monitors", 2_000_000])):
        found = account(folder, *words)
        print(f"| {label} | {found.reported / 1e6:.1f} ms | {found.at_report / 1e6:.1f} ms "
              f"| {found.at_exit / 1e6:.1f} ms | {1 - found.reported / found.at_exit:.2%} |")


def print_delays(folder):
    print("| phase | delay | its self time | largest other | rows that show it |")
    print("|---|--:|--:|--:|---|")
    for timer in ENCLOSING_ROWS:
        found = delay(folder, timer, 20)
        own = found.self_change.pop(timer)
        other = max(found.self_change.values(), key=abs)
        rows = [row for row, change in found.table_change.items() if change > found.length / 2]
        print(f"| `{timer}` | {found.length / 1e6:.2f} ms | {own / 1e6:+.2f} ms "
              f"| {other / 1e6:+.2f} ms | {', '.join(f'`{row}`' for row in rows)} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        javac(scratch, PROGRAMS / "Work.java", PROGRAMS / "Monitors.java")
        print_accounts(scratch)
        print()
        print_delays(scratch)
