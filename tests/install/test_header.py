"""The public headers, in every language and compiler that they promise to suit."""

import itertools
import json
import unittest

from harness import BUILD, SOURCE, Case, tool

DIALECTS = [*itertools.product(("gcc", "clang"), ["c"], ("c99", "c11")),
            *itertools.product(("g++", "clang++"), ["c++"],
                               ("c++98", "c++11", "c++14", "c++17", "c++20"))]
FLAGS = ["-Wall", "-Wextra", "-pedantic", "-Wshadow", "-Wundef", "-Wconversion", "-Werror",
         f"-I{SOURCE}/src/vmcore"]
CACAO_FILES = [SOURCE / "tests/install/cacao" / name for name in ("main.cpp", "linker.cpp")]
CACAO_FLAGS = ["-std=c++98", "-pedantic", "-Wall", "-Wextra", "-Wshadow", "-Wconversion",
               "-Werror", "-O2", "-pthread", f"-I{SOURCE}/src/vmcore"]
PROBES = ["-DENABLE_RT_TIMING", f"-L{BUILD}/.libs", f"-Wl,-rpath,{BUILD}/.libs", "-lrt-timing"]

# The count and time of each label.
FIGURES = {
    "load: initial checks": (103, 103),
    "load: superclass": (3, 332),
    "load: never run": (0, 0),
    "load: total time (loader)": (106, 435),
    "link: resolve": (2, 23000),
    "link: checks of main.cpp": (1, 400000),
    "link: total time (linker)": (3, 423000),
    "vm: total time (all of it)": (109, 423435),
    "link: checks of linker.cpp": (1, 50),
    "own: total time (of linker.cpp)": (1, 50),
    "exit: shut down": (1, 7),
    "stray: never started": (0, 0),
}


class Header(Case):
    def compilers(self):
        for (compiler, language, standard), probes in itertools.product(DIALECTS, "DU"):
            yield [tool(compiler), f"-x{language}", f"-std={standard}",
                   f"-{probes}ENABLE_RT_TIMING", *FLAGS]

    def test_it_is_clean_alone_and_twice(self):
        for compiler in self.compilers():
            self.succeed(*compiler, "-fsyntax-only", "-", input="#include <rt-timing.h>\n" * 2)

    def test_its_macros_are_clean_and_run(self):
        libraries, program = BUILD / ".libs", self.dir / "program"
        for compiler in self.compilers():
            self.succeed(*compiler, "-O1", SOURCE / "tests/install/every-macro.c", "-o", program,
                         f"-L{libraries}", "-lrt-timing", f"-Wl,-rpath,{libraries}")
            self.succeed(program, env={"RT_TIMING_STRICT": "1"})


class Cacao(Case):
    """CACAO's C++ macros, under the flags that CACAO is built with."""

    def build(self, compiler, *arguments):
        self.succeed(tool(compiler), *CACAO_FLAGS, *arguments, "-o", self.dir / "vm")

    def report(self, *arguments, **env):
        path = self.dir / "report.json"
        self.succeed(self.dir / "vm", *arguments, env={"RT_TIMING_OUTPUT": str(path), **env})
        report = json.loads(path.read_text())
        path.unlink()
        figures = {timer["label"]: (timer["count"], timer["total_ns"])
                   for timer in report["timers"]}
        return figures, report["problems"]

    def test_figures_are_exact_whichever_file_is_initialised_first(self):
        for compiler, files in ("g++", CACAO_FILES), ("clang++", CACAO_FILES[::-1]):
            self.build(compiler, *files, *PROBES)
            self.assertEqual(self.report(), (FIGURES, []))

    def test_a_stray_stop_is_named_and_a_disabled_member_leaves_its_groups(self):
        self.build("g++", *CACAO_FILES, *PROBES)
        figures, problems = self.report("stray", RT_TIMING_SUBSYSTEMS="-load.super_timer")
        self.assertEqual(figures["load: total time (loader)"], (103, 103))
        self.assertEqual(len(problems), 1)
        self.assertIn("stray.stray_timer", problems[0]["message"])

    def test_without_probes_nothing_of_the_library_is_needed(self):
        for compiler in "g++", "clang++":
            self.build(compiler, *CACAO_FILES)
            self.succeed(self.dir / "vm")


if __name__ == "__main__":
    unittest.main()
