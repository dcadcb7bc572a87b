"""Runs tests/vmcore/output/host, an instrumented program whose arguments are its script."""

import json
import os
import subprocess
import time

from harness import BUILD, HANG_SECONDS, Case

HOST = BUILD / "tests/vmcore/output/host"
MS = 1_000_000


def totals(path):
    """The total time in ms of each timer of a JSON report that has any."""
    timers = json.loads(path.read_text())["timers"]
    return {timer["name"]: timer["total_ns"] / MS for timer in timers if timer["total_ns"]}


def eventually(condition):
    """Waits until the condition gives a true value, and returns that."""
    deadline = time.monotonic() + HANG_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.01)
    return value


class HostCase(Case):
    def host(self, script, output, **settings):
        """Runs the script to its end. Settings are variables without their RT_TIMING_."""
        return self.succeed(HOST, *script.split(), cwd=self.dir, input="",
                            env=self.environment(output, settings))

    def start(self, script, output, **settings):
        """Runs the script up to its first "pause"."""
        process = self.spawn(HOST, *script.split(), env=self.environment(output, settings))
        process.paused = int(process.stdout.readline())
        return process

    def spawn(self, *command, env=None, **options):
        pipes = {name: subprocess.PIPE for name in ("stdin", "stdout", "stderr")}
        process = subprocess.Popen([str(word) for word in command], cwd=self.dir, text=True,
                                   env={**os.environ, **(env or {})}, **{**pipes, **options})
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def resume(self, process):
        """Runs the script up to its next "pause"."""
        print(file=process.stdin, flush=True)
        return int(process.stdout.readline())

    def finish(self, process, status=0):
        """Runs the script to its end, and returns its standard error."""
        _, errors = process.communicate(timeout=HANG_SECONDS)
        self.assertEqual(process.returncode, status, errors)
        return errors

    def files(self):
        return sorted(path.name for path in self.dir.iterdir())

    @staticmethod
    def environment(output, settings):
        return {"RT_TIMING_OUTPUT": str(output),
                **{f"RT_TIMING_{name.upper()}": str(value) for name, value in settings.items()}}
