"""The benchmark programs, at their smallest size, print what they print under `java`."""

import runpy
import unittest

from harness import SOURCE, Case, tool
from support import RTVM

PROGRAMS = runpy.run_path(str(SOURCE / "bench/vm/programs.py"))


class Benchmarks(Case):
    def test_each_prints_what_java_prints(self):
        PROGRAMS["build"](self.dir, 1)
        for name in ["Hello", *PROGRAMS["COMPUTE"], *PROGRAMS["ALLOCATION"], *PROGRAMS["LOAD"]]:
            with self.subTest(name):
                expected = self.succeed(tool("java"), "-cp", self.dir, name, 1).stdout
                self.assertNotEqual(expected, "")
                self.assertEqual(self.succeed(RTVM, "-cp", self.dir, name, 1).stdout, expected)
                # A run that keeps counts allocates in another way.
                counted = self.succeed(RTVM, "-Xmx16m", "-cp", self.dir, name, 1,
                                       env={"RT_TIMING_OUTPUT": str(self.dir / "report.json")})
                self.assertEqual(counted.stdout, expected)


if __name__ == "__main__":
    unittest.main()
