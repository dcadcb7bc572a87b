"""The readers of GCC's -ftime-report, as text and as SARIF."""

import re
import textwrap
import unittest

from harness import run, tool
from reader_case import (GCC, GCC_DETAILS, GCC_OLD, GCC_WALL, SARIF, CommandCase, figures, paths,
                         problems)


class Gcc(CommandCase):
    def test_overlapping_rows_have_no_self_time(self):
        stored = self.read(GCC_DETAILS)
        self.assertEqual(figures(stored, "self_ns"), {
            "preprocessing": 150, "parser (global)": 350, "template instantiation": 200,
            "expand": 380})
        self.assertEqual(figures(stored, "total_ns"), {
            "phase setup": 0, "phase parsing": 700, "phase opt and generate": 400,
            "|name lookup": 250, "callgraph functions expansion": 300, "TOTAL": 1100})
        self.assertEqual(stored["totals"]["unattributed_ns"], 20_000_000)
        self.assertEqual(stored["totals"]["bytes"], 20 << 20)
        self.assertEqual([timer["bytes"] for timer in stored["timers"][5:7]], [9128, 11 << 20])

    def test_child_rows_move_time_in_the_tree_and_add_none(self):
        lines = self.command("report", "-f", "folded", input=GCC_DETAILS).stdout.splitlines()
        stacks = {stack: int(time) for stack, time in (line.rsplit(" ", 1) for line in lines)
                  if int(time)}
        unit = stacks["expand"] / 380
        self.assertEqual({stack: time / unit for stack, time in stacks.items()}, {
            "parser (global)": 350, "parser (global);preprocessing": 150,
            "parser (global);template instantiation": 50, "template instantiation": 150,
            "expand": 380, "[unattributed]": 20})

    def test_layout_before_gcc_8(self):
        stored = self.read(GCC_OLD)
        self.assertEqual(figures(stored, "self_ns"), {"preprocessing": 400, "parser (global)": 590})
        self.assertEqual(stored["totals"]["bytes"], 10000 << 10)
        without_memory = re.sub(r" +\d+ kB.*", "", GCC_OLD)
        self.assertEqual(figures(self.read(without_memory)), figures(stored))

    def test_layout_from_gcc_15_is_wall_time(self):
        stored = self.read(GCC_WALL)
        self.assertEqual(stored["clock"], "wall")
        self.assertEqual(figures(stored, "self_ns"), {"preprocessing": 200, "parser (global)": 290})
        self.refuse(GCC + GCC_WALL, "CPU time and wall time are never added")

    def test_missing_columns_are_unknown(self):
        times = r"\d\.\d\d(?: \([ \d]+%\)(?: usr| sys| wall)?)? +"
        for text, user, system in (GCC_OLD, 800, 200), (GCC_DETAILS, 1000, 100):
            for kept, expected in (r"\1", (user, None)), (r"\1\2", (user, system)):
                stored = self.read(re.sub(f"({times})({times}){times}", kept, text))
                totals = [figures(stored, key + "_ns").get("TOTAL")
                          for key in ("user", "system", "wall")]
                self.assertEqual(totals, [*expected, None])
                self.assertEqual(stored["clock"], "process-cpu")

    def test_module_rows_overlap_and_any_other_overlap_is_told_of(self):
        def with_row(name):
            return self.read(GCC_WALL.replace(" TOTAL", f" {name} : 0.30 ( 60%) 1k ( 0%)\n TOTAL"))
        for name in "module import", "module export", "module mapper":
            stored = with_row(name)
            self.assertEqual((sum(paths(stored).values()), problems(stored)), (490, {}))
        self.assertEqual(problems(with_row("new kind")), {"overlapping-rows": 1})

    def test_wrapped_by_a_mail(self):
        for text in GCC_OLD, GCC_DETAILS, GCC_WALL:
            for width in range(60, 100, 4):
                wrapped = "".join(textwrap.fill(line, width) + "\n" for line in text.splitlines())
                self.assertEqual(self.read(wrapped), self.read(text), wrapped)

    def test_as_a_markdown_table(self):
        for text in GCC_DETAILS, GCC_WALL:
            rows = [re.split(r"(?<!\() {2,}(?![( ])| *: +", line.strip())
                    for line in text[text.index("Time variable"):].splitlines()]
            for bar, escape in (" | ", "|"), ("|", "\\|"):
                lines = [bar + bar.join(cell.replace("|", escape) for cell in row) + bar
                         for row in [rows[0], ["---", "--:"], *rows[1:]]]
                self.assertEqual(self.read("\n".join(lines)), self.read(text))

    def test_our_own_flat_format(self):
        for text in GCC_OLD, GCC_WALL:
            flat = self.command("report", "-f", "flat", input=text).stdout
            self.assertEqual(figures(self.read(flat)), figures(self.read(text)))

    def test_several_add_up(self):
        stored = self.read(GCC)
        self.assertEqual(figures(stored)["preprocessing"], 550)
        self.assertEqual(figures(stored)["TOTAL"], 2100)

    def test_pasted_without_its_heading_or_with_decimal_commas(self):
        for text in GCC_WALL.split("\n", 1)[1], GCC_WALL.replace(".", ","):
            self.assertEqual(self.read(text), self.read(GCC_WALL))

    def test_truncated_anywhere(self):
        for length in range(60, len(GCC_WALL) - 1, 7):
            self.refuse(GCC_WALL[:length], r"^rt-timing: in:\d+: .*truncated")
        self.refuse(GCC_WALL[:-2], "in:6: .*truncated")
        self.refuse(GCC_WALL.split("\n", 2)[2], "in:1: .*beginning is missing")

    def test_mixed_output_of_parallel_compilers_is_refused(self):
        lines = GCC_WALL.splitlines(keepends=True)
        self.refuse("".join(lines[:3] + lines + lines[3:]), "in:4: .*make -O")
        self.refuse("".join(line + line for line in lines), "in:2: .*make -O")
        self.refuse("".join(lines[:2] + [lines[2][:52] + lines[3]] + lines[4:]), "in:3: .*make -O")

    def test_real_compilers(self):
        self.write("a.c", "#include <stdlib.h>\nint f(int n) { return n ? f(n / 2) + rand() : 1; }")
        self.write("a.cc", "#include <map>\nint f(std::map<int, int> &m) { return m[1]; }")
        for compiler, *options in ("gcc", "a.c"), ("g++", "-ftime-report-details", "a.cc"):
            log = run(tool(compiler), "-O2", "-c", "-ftime-report", *options, cwd=self.dir).stderr
            stored = self.read(log)
            columns = re.findall(r"\d+\.\d+", re.search("TOTAL.*", log)[0])
            total = sum(float(seconds) for seconds in columns[:2]) * 1e9
            self.assertAlmostEqual(stored["totals"]["cpu_ns"], total, delta=1)
            self.assertEqual({timer["name"] for timer in stored["timers"]},
                             set(re.findall(r"(?m)^ ([^`\n].*?) *:", log)))
            self.assertEqual(sum(node["self_ns"] for node in stored["tree"]),
                             sum(timer["self_ns"] or 0 for timer in stored["timers"]))


class Sarif(CommandCase):
    def test_rows_and_children(self):
        stored = self.read(SARIF)
        self.assertEqual(paths(stored), {"parser (global)": 400, "preprocessing": 100,
                                         "parser (global);preprocessing": 100})
        self.assertEqual(figures(stored, "total_ns"), {"phase parsing": 600, "TOTAL": 600})
        self.assertEqual((stored["clock"], stored["totals"]["bytes"]), ("process-cpu", 900))

    def test_from_gcc_15_it_is_wall_time(self):
        stored = self.read(re.sub(r'"user".*?"wall"', '"wall"', SARIF))
        self.assertEqual((stored["clock"], figures(stored)["TOTAL"]), ("wall", 700))

    def test_faults_are_named(self):
        self.refuse(SARIF[:-40], "truncated")
        self.refuse(SARIF.replace("TOTAL", "x"), "timevars has no TOTAL")
        self.refuse(SARIF.replace("0.2", '"x"'), r"timevars\[1\].elapsed.wall should be a number")
        self.refuse(SARIF.replace("gcc/", ""), "JSON, but not a report")


if __name__ == "__main__":
    unittest.main()
