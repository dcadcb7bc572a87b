"""Short seeded runs of the fuzz targets. They find the most in a build with sanitizers."""

import unittest

from command_case import DATA
from harness import BUILD, Case, run


class Fuzzing(Case):
    def fuzz(self, target, mutants, *samples):
        result = run(BUILD / "tests/tools" / target, 1, mutants, *(DATA / name for name in samples),
                     cwd=self.dir, errors="replace")
        last = (self.dir / "last-input").read_bytes()
        self.assertEqual(result.stdout, f"{mutants} mutants\n", f"{result.stderr[-4000:]}\n{last}")
        self.assertEqual(result.returncode, 0, result.stderr[-4000:])
        self.assertNotIn("runtime error", result.stderr)

    def test_json(self):
        self.fuzz("fuzz-reports", 1500, "version-1.json")

    def test_worst_runs_and_history(self):
        self.fuzz("fuzz-reports", 1500, "version-1-recorder.json")

    def test_text(self):
        self.fuzz("fuzz-reports", 600, "cacao.txt", "gcc.log", "gcc-wall.log")

    def test_other_programs(self):
        self.fuzz("fuzz-reports", 1200, "cacao-groups.txt", "gcc.sarif", "julia.log", "libgomp.txt",
                  "llvm.log", "rustc.log", "trace.json")

    def test_options(self):
        self.fuzz("fuzz-options", 2000, "command-lines.txt")


if __name__ == "__main__":
    unittest.main()
