"""The readers of LLVM's timer groups and of rustc's passes."""

import json
import re
import shutil
import unittest

from harness import run, tool
from reader_case import LLVM, RUSTC, CommandCase, counts, figures, parents, paths, problems

PASSES = LLVM[:LLVM.rindex("\n===---", 0, LLVM.index("Clang"))]


class Llvm(CommandCase):
    def test_only_the_last_group_adds_up(self):
        stored = self.read(LLVM)
        self.assertEqual(paths(stored), {"Front end": 1200, "Optimizer": 800})
        self.assertEqual((stored["totals"]["cpu_ns"], stored["totals"]["elapsed_ns"]), (2e9, 2.5e9))
        self.assertEqual(figures(stored, "self_ns"), paths(stored))
        self.assertEqual(parents(stored)["InstCombinePass"], "Pass execution timing report")

    def test_rows_of_one_name_in_two_groups_stay_apart(self):
        times = figures(self.read(LLVM))
        self.assertEqual([times["Verifier"], times["Verifier (Pass execution timing report)"]],
                         [40, 100])

    def test_groups_without_clang_have_no_whole(self):
        stored = self.read(PASSES)
        self.assertIsNone(stored["totals"]["cpu_ns"])
        self.assertEqual(figures(stored)["Pass execution timing report"], 500)

    def test_columns(self):
        self.assertNotIn("DAG Combining 1", figures(self.read(LLVM), "system_ns"))
        stored = self.read("  ---Wall Time---  ---Mem---  ---Instr---  --- Name ---\n"
                           "        -----          4096       123456  2 Passes\n"
                           "        -----          4096       123456  Total\n")
        self.assertEqual((stored["clock"], stored["timers"][1]["name"],
                          stored["timers"][1]["bytes"]), ("wall", "2 Passes", 4096))

    def test_rows_must_fit_their_total(self):
        row = re.search(".*InstCombinePass\n", LLVM)[0]
        self.assertEqual(problems(self.read(LLVM.replace(row, ""))), {"missing-rows": 1})
        self.refuse(LLVM.replace(row, row * 2), "in:20: .*exceed its Total")

    def test_truncated_anywhere(self):
        for length in range(LLVM.rindex("Total Execution") + 30, len(LLVM) - 2, 23):
            self.refuse(LLVM[:length], r"^rt-timing: in:\d+: .*truncated")
        self.refuse(LLVM[LLVM.index("   0.0400"):], "in:2: .*beginning is missing")

    def test_clang(self):
        self.write("a.c", "int f(int n) { return n ? f(n / 2) * n : 1; }")
        log = run(tool("clang"), "-O2", "-c", "-ftime-report", "a.c", cwd=self.dir).stderr
        result = self.command("merge", "-", input=log)
        stored = json.loads(result.stdout)
        wall = float(re.findall(r"([\d.]+) wall clock", log)[-1])
        self.assertAlmostEqual(stored["totals"]["elapsed_ns"], wall * 1e9, delta=1)
        self.assertAlmostEqual(sum(paths(stored, "wall_ns").values()), wall * 1e3, delta=0.3)
        self.assertIn("InstCombinePass", figures(stored))
        self.assertEqual(result.stderr, "")


class Rustc(CommandCase):
    def test_only_the_stages_add_up(self):
        stored = self.read(RUSTC)
        self.assertEqual(paths(stored),
                         {"parse_crate": 40, "macro_expand_crate": 210, "codegen_crate": 130})
        self.assertEqual(figures(stored)["LLVM_passes"], 400)
        self.assertEqual((stored["clock"], stored["totals"]["cpu_ns"],
                          stored["totals"]["unattributed_ns"]), ("wall", 600e6, 220e6))

    def test_json(self):
        text = re.sub(r"time: +(.*?);.*\t(.*)", r'time: {"pass":"\2","time":\1,"rss_end":null}',
                      RUSTC)
        self.assertEqual(self.read(text), self.read(RUSTC))
        self.refuse(text.replace('0.200,"rss_end":null}', "0.2"), "in:2: .*truncated")

    def test_until_2020(self):
        stored = self.read("time: 0.010\tparsing\n  time: 0.020; rss: 57MB\tllvm passes [0]\n")
        self.assertEqual(figures(stored), {"parsing": 10, "llvm passes [0]": 20})

    def test_mixed_lines_of_cargo_still_add_up(self):
        stored = self.read("".join(line * 2 for line in RUSTC.splitlines(keepends=True)))
        self.assertEqual(paths(stored), paths(self.read(RUSTC * 2)))
        self.assertEqual((counts(stored)["total"], stored["totals"]["processes"]), (2, 2))

    def test_truncated_anywhere(self):
        for length in range(55, len(RUSTC) - 1, 13):
            self.refuse(RUSTC[:length], r"^rt-timing: in:\d+: .*truncated")

    @unittest.skipUnless(shutil.which("rustc"), "needs rustc")
    def test_rustc(self):
        self.write("a.rs", "pub fn f(n: u32) -> u32 { n + 1 }")
        log = run("rustc", "--crate-type=lib", "-Ztime-passes", "a.rs", cwd=self.dir,
                  env={"RUSTC_BOOTSTRAP": "1"}).stderr
        stored = self.read(log)
        self.assertEqual(set(counts(stored)), set(re.findall(r"\t(.*)", log)))
        total = float(re.search(r"time: +([\d.]+);.*\ttotal", log)[1])
        self.assertAlmostEqual(stored["totals"]["cpu_ns"], total * 1e9, delta=1)


if __name__ == "__main__":
    unittest.main()
