"""Time and memory of reading a trace against its size, beside Python's parser of JSON alone.

Usage: read_trace.py RT-TIMING
"""

import json
import os
import sys
import tempfile
import time
from pathlib import Path

from merge import measure

MEGABYTES = (10, 100, 1000)
PEER_MEGABYTES = 100


def write_trace(path: Path, size: int) -> int:
    """As clang does: one line, inner spans first, a new detail for each. Returns their number."""
    with open(path, "w") as file:
        file.write('{"traceEvents":[')
        count = 0
        while file.tell() < size:
            file.write("".join(
                f'{{"pid":1,"tid":1,"ph":"X","ts":{at // 4 * 100 + 30 - at % 4 * 10},'
                f'"dur":{20 + at % 4 * 20},"name":"Pass{at % 4}",'
                f'"args":{{"detail":"std::vector<std::pair<int, Node{at}>>"}}}},'
                for at in range(count, count + 4000)))
            count += 4000
        file.write(f'{{"pid":1,"tid":1,"ph":"X","ts":0,"dur":{count * 25},"name":"All"}}]}}')
    return count + 1


def main() -> None:
    print("| trace | spans | CPU time | peak memory | time against Python's `json.load` |\n"
          "|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "trace.json")
        for megabytes in MEGABYTES:
            count = write_trace(path, megabytes * 10**6)
            seconds, peak, report = measure(os.path.abspath(sys.argv[1]), path)
            assert sum(timer["count"] for timer in report["timers"]) == count
            ratio = "not run"
            if megabytes <= PEER_MEGABYTES:
                start = time.process_time()
                json.loads(path.read_text())
                ratio = f"{seconds / (time.process_time() - start):.2f}×"
            print(f"| {megabytes} MB | {count:,} | {seconds:.2f} s | {peak / 1024:.0f} MiB "
                  f"| {ratio} |", flush=True)


if __name__ == "__main__":
    main()
