"""Time and memory of `rt-timing merge` against the number of reports.

Usage: merge.py RT-TIMING WORKLOAD
"""

import fcntl
import json
import os
import re
import select
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

COUNTS = (1, 100, 1000, 10000)


def measure(command: str, path: Path) -> tuple[float, int, Any]:
    """The CPU seconds and peak KiB of a merge, and its report."""
    # A child's rusage counts its parent's memory too. So the command is held at its output, by a
    # pipe too small for that, while the kernel is asked.
    reader, writer = os.pipe()
    fcntl.fcntl(writer, fcntl.F_SETPIPE_SZ, 4096)
    process = subprocess.Popen([command, "merge", path], stdout=writer)
    os.close(writer)
    select.select([reader], [], [])
    peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
    with open(reader) as output:
        merged = json.load(output)
    assert peak
    usage = os.wait4(process.pid, 0)[2]
    return usage.ru_utime + usage.ru_stime, int(peak[1]), merged


def main() -> None:
    command, workload = (os.path.abspath(path) for path in sys.argv[1:])
    report = subprocess.run([command, "run", "-f", "json", "-o", "-", workload], check=True,
                            capture_output=True, text=True).stdout
    process = str(json.loads(report)["process"])
    print(f"| reports of {len(report) // 1024} KiB | CPU time | a report | peak memory "
          "| against one report |\n|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        written = first_peak = 0
        for count in COUNTS:
            for number in range(written, count):
                own = re.sub(rf": {process}\b", f": {number + 1}", report)
                Path(folder, f"{number}.json").write_text(own)
            written = count
            seconds, peak, merged = measure(command, Path(folder))
            assert merged["totals"]["processes"] == count
            first_peak = first_peak or peak
            print(f"| {count} | {seconds:.3f} s | {seconds / count * 1e3:.2f} ms | {peak} KiB "
                  f"| {peak / first_peak:.2f}× |")


if __name__ == "__main__":
    main()
