"""Runs a Java program on `java` and on rtvm, and compares what the two do."""

import tempfile
import unittest
from pathlib import Path

from harness import BUILD, run, tool

RTVM = BUILD / "rtvm"
CLASS_LIBRARY = BUILD / "src/vm/classlib/classes"
COLLECT_ALWAYS = "-XX:+CollectAtEveryAllocation"

# rtvm writes UTF-8 in every locale. The rest only makes `java` start sooner.
JAVA_OPTIONS = ["-Dfile.encoding=UTF-8", "-Dstdout.encoding=UTF-8", "-Duser.language=en",
                "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]


class Comparison(unittest.TestCase):
    """Tests of the programs that `compile` has put in `cls.classes`."""

    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.classes = Path(scratch.name)

    @classmethod
    def compile(cls, *arguments):
        result = run(tool("javac"), "-J-XX:TieredStopAtLevel=1", "-d", cls.classes, *arguments)
        if result.returncode != 0:
            raise AssertionError(result.stdout + result.stderr)

    def launch(self, vm, *arguments, stdin=b""):
        """Runs in an empty folder, and gives the lines of stdout, the status and stderr."""
        with tempfile.TemporaryDirectory() as folder:
            result = run(*vm, "-Xmx64m", "-cp", self.classes, *arguments, cwd=folder, text=False,
                         input=stdin, env={"LC_ALL": "C.UTF-8"})
        return (result.stdout.decode().split("\n"), result.returncode,
                result.stderr.decode(errors="replace"))

    def assert_same(self, *arguments, modes=([],), status=0, stdin=b""):
        """Compares with `java` under each list of rtvm options in `modes`."""
        wanted, java_status, errors = self.launch([tool("java"), *JAVA_OPTIONS], *arguments,
                                                  stdin=stdin)
        self.assertEqual(java_status, status, f"the program itself fails:\n{errors}")
        self.assertGreater(len(wanted), 1, "the program prints nothing")
        for options in modes:
            got, got_status, errors = self.launch([RTVM, *options], *arguments, stdin=stdin)
            context = f"rtvm {' '.join([*options, *arguments])}\n{errors}"
            for number, lines in enumerate(zip(wanted, got), 1):
                self.assertEqual(*lines, f"line {number} of {context}")
            self.assertEqual((len(got), got_status), (len(wanted), status), context)
