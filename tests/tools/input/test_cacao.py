"""The readers of CACAO's tables."""

import re
import unittest

from reader_case import CACAO, CACAO_GROUPS, CommandCase, figures, parents, problems
from scripted_host import HOST


class Cacao(CommandCase):
    def test_rows_get_their_names_and_totals(self):
        stored = self.read(CACAO)
        parse = stored["timers"][1]
        self.assertEqual(len(stored["timers"]), 60)
        self.assertEqual((parse["name"], parse["parent"], parse["table_ns"]),
                         ("jit.parse", "jit.total", 2_002_000))
        self.assertEqual((parse["count"], parse["self_ns"], parse["wall_ns"]), (None, None, None))

    def test_the_librarys_own_table_with_subsystems_off(self):
        table = self.succeed(HOST, "cacao", 3, env={"RT_TIMING_SUBSYSTEMS": "-link,-jit.loop"})
        result = self.command("report", input=table.stdout)
        self.assertEqual(result.stdout, table.stdout)
        self.assertIn('lacks rows, the first of them "loop"', result.stderr)

    def test_build_without_gc_phases_and_replacement(self):
        text = re.sub(r"(?m)^.* (gc: .*|total garbage.*|replacement)\n", "", CACAO)
        self.assertEqual(self.command("report", input=text).stderr, "")
        self.assertEqual(len(self.read(text)["timers"]), 53)

    def test_tables_up_to_0_99_have_no_temporary_rows(self):
        for last, rows in ("heap allocation time", 49), ("collection time", 55), ("ment\n", 56):
            text = CACAO[:CACAO.rindex(last) + len(last)] + "\n"
            self.assertEqual(self.command("report", input=text).stderr, "")
            self.assertEqual(len(self.read(text)["timers"]), rows)
            self.assertEqual(self.read(text * 2)["totals"]["processes"], 2)

    def test_row_whose_time_is_unknown(self):
        text = re.sub(r"\d+( usec +builtin_new time)", r"-\1", CACAO)
        self.assertEqual(set(figures(self.read(CACAO))) - set(figures(self.read(text))),
                         {"new.object"})

    def test_build_with_a_row_of_its_own(self):
        text = CACAO.replace("loop\n", "loop\n        7000 usec   3% inlining\n")
        self.assertEqual(figures(self.read(text))["other.inlining"], 7)

    def test_other_spellings(self):
        for text in (CACAO.upper(), re.sub(r"\d+%", "-nan%", CACAO),
                     re.sub(r"\d+(?= usec)", lambda n: f"{int(n[0]):,}", CACAO)):
            self.assertEqual(self.read(text), self.read(CACAO))

    def test_doubtful_numbers_are_refused(self):
        for number in "2 002", "-2002", "2.5", "9" * 19:
            self.refuse(CACAO.replace(" 2002 usec", f" {number} usec"), f'in:2: .*"{number}"')

    def test_truncated_anywhere(self):
        line_ends = [match.end() for match in re.finditer("\n", CACAO.rstrip())]
        older_ends = "heap allocation time", "garbage collection time", "replacement"
        for length in line_ends + list(range(50, len(CACAO) - 3, 97)):
            if CACAO[:length].rstrip().endswith(older_ends):
                continue
            self.refuse(CACAO[:length], r"^rt-timing: in:\d+: .*truncated")
        self.refuse(CACAO[line_ends[2]:], "in:1: .*truncated")
        self.refuse(CACAO[:line_ends[2]] + CACAO, "in:3: .*truncated")


class Groups(CommandCase):
    TIMES = {"alone.in no group": 0.5, "load.load fields": 3, "load.load methods": 1, "linker": 4,
             "ssa.renaming": 60, "ssa": 60, "compiler.parse": 140.4, "compiler": 200, "vm": 204}
    PARENTS = {"alone.in no group": "vm", "load.load fields": "linker",
               "load.load methods": "linker", "linker": "vm", "ssa.renaming": "ssa",
               "ssa": "compiler", "compiler.parse": "compiler", "compiler": "vm", "vm": None}

    def test_totals_tell_the_groups(self):
        for text in CACAO_GROUPS, CACAO_GROUPS.split(":", 1)[1]:
            stored = self.read(text)
            self.assertEqual((figures(stored), parents(stored)), (self.TIMES, self.PARENTS))

    def test_csv(self):
        rows = ("vm.alone;in no group;500\nvm.linker.load;load fields;3000\n"
                "vm.linker.load;load methods;1000\nvm.compiler.ssa.ssa;renaming;60000\n"
                "vm.compiler.compiler;parse;140400\n")
        heading = "name;description;value\n"
        for text in (rows, heading + rows, (heading + rows).replace(";", ","),
                     rows.replace(";", "\t"), rows.replace("\n", ".0;\n")):
            stored = self.read(text)
            self.assertEqual(figures(stored), {**self.TIMES, "compiler": 200.4, "vm": 204.9})
            self.assertEqual(parents(stored), self.PARENTS)
        self.refuse(rows + "vm.alone;in no", "in:6: .*truncated")
        self.refuse(rows.replace("500", "n/a"), "in:1: .*NAME;DESCRIPTION;USEC")

    def test_seconds_that_cacao_leaves_out(self):
        text = ("real-time measurment:\n  250000 usec   -1%  jit: parse\n"
                "  900000 usec    6%  jit: emit\n      13  sec   -1%  jit: total time\n\n"
                "      13  sec   -1%  vm: total time\n")
        self.assertEqual(figures(self.read(text)),
                         {"jit.parse": 12250, "jit.emit": 900, "jit": 13000, "vm": 13000})
        stored = self.read(text.replace(" 6%", "-1%"))
        self.assertEqual(figures(stored), {"jit": 13000, "vm": 13000})
        self.assertEqual(problems(stored), {"lost-seconds": 2})

    def test_truncated_anywhere(self):
        for length in range(24, len(CACAO_GROUPS) - 2, 17):
            self.refuse(CACAO_GROUPS[:length], r"^rt-timing: in:\d+: .*truncated")


if __name__ == "__main__":
    unittest.main()
