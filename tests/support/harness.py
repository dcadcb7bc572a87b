"""What the end-to-end tests share. `make check` sets the two folders."""

import os
import shutil
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(os.environ["RT_SOURCE_DIR"])
BUILD = Path(os.environ["RT_BUILD_DIR"])
HANG_SECONDS = 600

# A background job and nohup ignore these, and the programs under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGQUIT, signal.SIG_DFL)
signal.signal(signal.SIGHUP, signal.SIG_DFL)


def run(*command, env=None, text=True, **options):
    """Runs a command with `env` added to the environment, and captures its output."""
    return subprocess.run([str(word) for word in command], capture_output=True, text=text,
                          env={**os.environ, **(env or {})}, timeout=HANG_SECONDS, **options)


def static_library():
    """The linker's arguments for the archive, with what pkg-config says that it needs."""
    needed = (BUILD / "rt-timing.pc").read_text().partition("Libs.private:")[2]
    return [BUILD / ".libs/librt-timing.a", *needed.split()]


def linux_only(feature):
    """Skips a test, by name, where the library is on the posix layer."""
    def mark(test):
        if os.environ.get("RT_PLATFORM") != "posix":
            return test
        print(f"skipped on the posix layer: {test.__name__}", flush=True)
        return unittest.skip(f"the posix layer has no {feature}")(test)
    return mark


def missing(what):
    """Skips a test that lacks something. In CI, where nothing may be lacking, fails it."""
    raise (AssertionError if os.environ.get("CI") else unittest.SkipTest)(f"{what} is missing")


def tool(name):
    """The path of an outside program."""
    return shutil.which(name) or missing(name)


def installed(path):
    """A file of an outside package, or of a part that configure may leave out."""
    return Path(path) if Path(path).exists() else missing(path)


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
