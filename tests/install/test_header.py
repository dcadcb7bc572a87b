"""The public header, in every language and compiler that it promises to suit."""

import itertools
import unittest

from harness import BUILD, SOURCE, Case, tool

DIALECTS = [*itertools.product(("gcc", "clang"), ["c"], ("c99", "c11")),
            *itertools.product(("g++", "clang++"), ["c++"], ("c++11", "c++14", "c++17", "c++20"))]
FLAGS = ["-Wall", "-Wextra", "-pedantic", "-Wshadow", "-Wundef", "-Wconversion", "-Werror",
         f"-I{SOURCE}/src/vmcore"]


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


if __name__ == "__main__":
    unittest.main()
