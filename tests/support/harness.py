"""What the end-to-end tests share. `make check` sets the two folders."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(os.environ["RT_SOURCE_DIR"])
BUILD = Path(os.environ["RT_BUILD_DIR"])
HANG_SECONDS = 600


def run(*command, env=None, text=True, **options):
    """Runs a command with `env` added to the environment, and captures its output."""
    return subprocess.run([str(word) for word in command], capture_output=True, text=text,
                          env={**os.environ, **(env or {})}, timeout=HANG_SECONDS, **options)


def tool(name):
    """The path of an outside program. Without it a test is skipped, or in CI fails."""
    path = shutil.which(name)
    if path is None:
        if os.environ.get("CI"):
            raise AssertionError(f"{name} is not installed")
        raise unittest.SkipTest(f"{name} is not installed")
    return path


class Case(unittest.TestCase):
    """A test with a scratch folder of its own, `self.dir`."""

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.dir = Path(scratch.name)

    def succeed(self, *command, **options):
        result = run(*command, **options)
        self.assertEqual(result.returncode, 0, f"{command}\n{result.stdout}\n{result.stderr}")
        return result
