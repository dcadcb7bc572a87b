"""Runs a program on rtvm and on the machine's `java`, which says what is right."""

import sys
from pathlib import Path

from harness import BUILD, SOURCE, Case, tool

sys.path.append(str(SOURCE / "tests/vm/verify"))  # For its assembler.

HERE = Path(__file__).parent
COLLECT_ALWAYS = "-XX:+CollectAtEveryAllocation"


class Comparison(Case):
    maxDiff = 2000

    def compile(self, *sources):
        self.succeed(tool("javac"), "-J-XX:TieredStopAtLevel=1", "-cp", self.dir, "-d", self.dir,
                     *sources)

    def compile_text(self, name, text):
        source = self.dir / f"{name}.java"
        source.write_text(text)
        self.compile(source)

    def rtvm(self, *words, **options):
        return self.succeed(BUILD / "rtvm", "-cp", self.dir, *words, **options).stdout

    def assert_agrees(self, *program, option_sets=([], [COLLECT_ALWAYS])):
        expected = self.succeed(tool("java"), "-Xint", "-cp", self.dir, *program).stdout
        self.assertTrue(expected)
        for options in option_sets:
            with self.subTest(options=options):
                self.assertEqual(self.rtvm(*options, *program).splitlines(), expected.splitlines())
