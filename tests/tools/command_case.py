"""What the tests of the rt-timing command share."""

import json
import os
import pty
from pathlib import Path

from harness import BUILD, run
from scripted_host import MS, HostCase

COMMAND = BUILD / "rt-timing"
DATA = Path(__file__).resolve().parent / "data"


def report(rows, clock="thread-cpu"):
    """A report with only the keys that every one has, from each row's time in ms."""
    timers = [{"name": name, "label": name, "parent": None, "count": 1,
               **{f"{figure}_ns": round(ms * MS) for figure in ("total", "self", "table", "wall")}}
              for name, ms in rows.items()]
    return {"format": "rt-timing", "version": 1, "clock": clock, "timers": timers}


def figures(stored, key="table_ns"):
    """One figure of each timer, in ms."""
    return {timer["name"]: timer[key] / MS for timer in stored["timers"] if timer[key] is not None}


class CommandCase(HostCase):
    def command(self, *arguments, status=0, **options):
        options.setdefault("input", "" if options.get("text", True) else b"")
        result = run(COMMAND, *arguments, cwd=self.dir, **options)
        self.assertEqual(result.returncode, status, f"{arguments}\n{result.stderr}")
        return result

    def write(self, name, content):
        """Stores bytes, text or a JSON value, and returns the name."""
        if not isinstance(content, (str, bytes)):
            content = json.dumps(content, indent=1)
        path = self.dir / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def read(self, content):
        """The JSON report that the command makes of the content."""
        return json.loads(self.command("report", "-f", "json", self.write("in", content)).stdout)

    def refuse(self, content, message):
        result = self.command("report", self.write("in", content), status=2)
        self.assertRegex(result.stderr, message)
        self.assertEqual(result.stdout, "")

    def on_terminal(self, *arguments, env=None):
        """Starts the command on a new terminal, and returns it and the terminal's other end."""
        master, terminal = pty.openpty()
        self.addCleanup(os.close, master)
        process = self.spawn(COMMAND, *arguments, stdin=terminal, stdout=terminal, stderr=terminal,
                             env={"TERM": "xterm", "NO_COLOR": "", **(env or {})})
        os.close(terminal)
        return process, master

    @staticmethod
    def read_terminal(master, until=None):
        """What the terminal shows, up to that text or else to the command's end."""
        shown = ""
        while until is None or until not in shown:
            try:
                shown += os.read(master, 65536).decode(errors="replace")
            except OSError:
                break
        return shown
