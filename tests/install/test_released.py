"""Programs built with the header of release 0.1, whose inline code reads the library's memory."""

import hashlib
import itertools
import json
import unittest

from harness import BUILD, SOURCE, Case, static_library, tool

RELEASED = SOURCE / "tests/install/released"
HEADER_SHA256 = "f71344f9a3e65f3ab45b05876b39cfa0a1b2ff950bb40fa08c0c37d9597366b0"
LIBS = BUILD / ".libs"
COMPILERS = [("gcc", "c"), ("clang", "c"), ("g++", "c++"), ("clang++", "c++")]
SHARED = [f"-L{LIBS}", f"-Wl,-rpath,{LIBS}", "-lrt-timing"]
STATIC = ["-rdynamic", *static_library()]

# The count, self time and total time of one of the 500 rounds of host.c.
ROUND = {"on.outer": (3, 15, 8305), "on.inner": (5, 8290, 8290), "on.plugin": (1, 320, 320),
         "on.stamped": (1, 0, 5000), "off.one": (0, 0, 0), "off.two": (0, 0, 0)}


class Released(Case):
    def test_the_copy_of_the_header_is_the_released_one(self):
        self.assertEqual(hashlib.sha256((RELEASED / "rt-timing.h").read_bytes()).hexdigest(),
                         HEADER_SHA256)

    def assert_exact(self, *command):
        result = self.succeed(*command, env={"RT_TIMING_STRICT": "1"})
        report = json.loads(result.stdout)
        self.assertEqual((result.stderr, report["problems"]), ("", []))
        self.assertEqual({timer["name"]: (timer["count"], timer["self_ns"], timer["total_ns"])
                          for timer in report["timers"]},
                         {name: tuple(500 * figure for figure in figures)
                          for name, figures in ROUND.items()})

    def test_they_get_exact_figures_from_todays_library(self):
        host, plugin = self.dir / "host", self.dir / "plugin.so"
        for (name, language), level in itertools.product(COMPILERS, ("-O0", "-O2")):
            compiler = [tool(name), level, "-pthread", "-DENABLE_RT_TIMING"]
            self.succeed(*compiler, f"-x{language}", "-c", RELEASED / "host.c", "-o", f"{host}.o")
            self.assertIn("rt_timing_self_", self.succeed("nm", "-u", f"{host}.o").stdout)
            self.succeed(*compiler, f"-x{language}", "-shared", "-fPIC", RELEASED / "plugin.c",
                         "-o", plugin)
            for library in SHARED, STATIC:
                with self.subTest(compiler=name, level=level, library=library[-1]):
                    self.succeed(*compiler, f"{host}.o", "-o", host, *library, "-ldl")
                    self.assert_exact(host, plugin)


if __name__ == "__main__":
    unittest.main()
