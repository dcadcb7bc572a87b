"""The readers of our JSON, CACAO tables and GCC's -ftime-report."""

import gzip
import json
import re
import unittest

from command_case import DATA, CommandCase, figures, report
from harness import run, tool
from scripted_host import HOST

CACAO = (DATA / "cacao.txt").read_text()
GCC = (DATA / "gcc.log").read_text()
GCC_OLD, GCC_DETAILS = GCC.split("new.cc")
GCC_WALL = (DATA / "gcc-wall.log").read_text()
VERSION_1 = (DATA / "version-1.json").read_text(encoding="utf-8")
RECORDER = (DATA / "version-1-recorder.json").read_text()
NOISE = ('make[1]: Entering directory\nExecution times (seconds): 3\n{\n'
         '  took 12 usec to link {"a": 1} {"b\nint f() {\n')


def each_line(text, change):
    return "".join(change(line) + "\n" for line in text.splitlines())


def keys_of(value):
    if isinstance(value, dict):
        return set(value).union(*map(keys_of, value.values()))
    return set().union(*map(keys_of, value)) if isinstance(value, list) else set()


class AsPeopleHaveThem(CommandCase):
    def assert_same(self, original, forms):
        expected = self.read(original)
        for name, form in forms.items():
            with self.subTest(name):
                self.assertEqual(self.read(form), expected)

    def test_any_kind(self):
        for text in CACAO, GCC, VERSION_1:
            self.assert_same(text, {
                "CRLF": text.replace("\n", "\r\n"),
                "CR": text.replace("\n", "\r"),
                "BOM": "\ufeff" + text,
                "UTF-16": text.replace("\n", "\r\n").encode("utf-16"),
                "UTF-16 BE, no mark": text.encode("utf-16-be"),
                "no last line end": text.rstrip(),
                "empty lines": text.replace("\n", "\n\n"),
                "in a log": NOISE + text + NOISE,
                "no-break indent": each_line(text, lambda line: "\xa0" + line),
            })

    def test_utf16_characters_of_each_length_across_reads(self):
        for shift in range(5):
            name = "a" * shift + "xé語😀" * 5000 + "語" * 4000
            text = json.dumps(report({name: 1}), ensure_ascii=False)
            for encoding in "utf-16", "utf-16-be":
                self.assertEqual(figures(self.read(text.encode(encoding))), {name: 1})

    def test_utf16_with_half_a_character(self):
        text = json.dumps(report({"a\ud83db\ude00c": 1}), ensure_ascii=False)
        whole = text.encode("utf-16", "surrogatepass")
        for end in b"", b"\n", b"\x3d\xd8":
            self.assertEqual(figures(self.read(whole + end)), {"a\ufffdb\ufffdc": 1})

    def test_tables(self):
        for text in CACAO, GCC:
            self.assert_same(text, {
                "no-break spaces": text.replace(" ", "\xa0"),
                "Latin-1": text.replace(" ", "\xa0").encode("latin-1"),
                "entities": text.replace(" ", "&nbsp;"),
                "tabs": re.sub("  +", "\t", text),
                "collapsed": re.sub(" +", " ", text),
                "time stamps": each_line(text, lambda line: "2024-05-01T10:00:01.5Z " + line),
                "docker": each_line(text, lambda line: "#7 12.34 " + line),
                "quoted": each_line(text, lambda line: "> " + line),
                "coloured": each_line(text, lambda line: f"\033[0;31m{line}\033[0m"),
                "other output between": text.replace("\n", "\nCompiling x.o\n"),
            })

    def test_standard_input(self):
        for arguments in ["-"], []:
            self.assertEqual(self.command("report", *arguments, input=CACAO).stdout, CACAO)

    def test_several_in_one_file_add_up(self):
        one = json.dumps(report({"a": 1}))
        stored = self.read(f"{one}{one}\n\ufeff{one}\nlog: {one}\n[{one},\n{one}]\n{CACAO}{CACAO}")
        self.assertEqual(figures(stored)["a"], 6)
        self.assertEqual(figures(stored)["jit.parse"], 4.004)
        self.assertEqual(stored["totals"]["processes"], 8)

    def test_what_is_no_report(self):
        self.refuse("", "^rt-timing: in: the file is empty")
        self.refuse("hello\nworld\n", "^rt-timing: in:2: no report")
        self.refuse('\n{"events": []}', "in:2: JSON, but not a report")
        self.refuse(gzip.compress(VERSION_1.encode()), "in: compressed with gzip")
        self.refuse(bytes(100_000), "in:1: binary data")
        self.assertIn("gone: No such file", self.command("report", "gone", status=2).stderr)

    def test_limits(self):
        self.refuse('{"format": "rt-timing", "x": ' + "[" * 100_000, "in:1: .* limit of 2048")
        self.refuse(json.dumps(report({"x" * 70_000: 1})), r"timers\[0\].* limit of 65536")
        with open(self.dir / "huge", "wb") as huge:
            huge.truncate(2 << 30)
        self.assertIn("limit of 1024 MiB", self.command("report", "huge", status=2).stderr)


class Json(CommandCase):
    def test_stored_version_1_reads_without_loss(self):
        """Every release must pass this, so never edit those files."""
        def assert_holds(new, old):
            if isinstance(old, dict):
                for key in old:
                    assert_holds(new[key], old[key])
            elif isinstance(old, list):
                self.assertEqual(len(new), len(old))
                for pair in zip(new, old):
                    assert_holds(*pair)
            else:
                self.assertEqual(new, old)
        assert_holds(self.read(VERSION_1), json.loads(VERSION_1))
        assert_holds(self.read(RECORDER), json.loads(RECORDER))

    def test_stored_version_1_uses_every_key(self):
        self.assertEqual(keys_of([self.read(VERSION_1), self.read(RECORDER)]),
                         keys_of([json.loads(VERSION_1), json.loads(RECORDER)]))

    def test_stored_report_prints_as_the_live_one_did(self):
        formats = "table", "tree", "flat", "json", "csv", "folded", "prometheus", "trace"
        self.succeed(HOST, "open", "a", 7, "zone", "b\udcff\\x41", 3, "count", "c", 2, "crowd", 3,
                     *[word for name in formats for word in ("report", name, name)],
                     cwd=self.dir, env={"RT_TIMING_TIMELINE": "on"})
        for name in "table", "json", "folded":
            self.assertEqual(self.command("report", "-f", name, "json", text=False).stdout,
                             (self.dir / name).read_bytes(), name)

    def test_minimal_report_has_unknowns_not_zeros(self):
        stored = self.read({**report({"a": 2}), "later": {"key": []}})
        self.assertEqual(figures(stored), {"a": 2})
        self.assertIsNone(stored["totals"]["cpu_ns"])
        self.assertIsNone(stored["timers"][0]["longest_ns"])

    def test_keys_in_any_order_and_numbers_as_reals(self):
        text = json.dumps(report({"a": 2}), sort_keys=True).replace("2000000", "2.0e6")
        self.assertEqual(figures(self.read(text)), {"a": 2})

    def test_truncated_anywhere(self):
        for length in [*range(1, 30, 4), *range(30, len(VERSION_1) - 2, 211)]:
            self.refuse(VERSION_1[:length], r"^rt-timing: in:\d+: .*truncated")

    def test_syntax_error_has_its_place(self):
        self.refuse(VERSION_1.replace('"process": 4711,', '"process" 4711,', 1),
                    "in:2: bad JSON at column 37: ':' expected")

    def test_bad_values_are_named(self):
        for path, value, message in [
            (["version"], 2, "version is 2: .* newer rt-timing"),
            (["clock"], "sundial", 'clock is "sundial"; .*"wall"'),
            (["timers"], None, "timers is missing"),
            (["timers"], {}, "timers is an object; it should be a list"),
            (["timers", 1, "count"], -1, r"timers\[1\].count is -1"),
            (["timers", 1, "self_ns"], "9", r'timers\[1\].self_ns is "9"'),
            (["timers", 1, "name"], None, r"timers\[1\].name is missing"),
            (["timers", 1, "parent"], "gone", "no timer has that name"),
            (["timers", 1, "parent"], "heap.mark", "a share of itself"),
            (["tree", 1, "parent"], 1, r"tree\[1\].parent is 1; .* earlier node"),
            (["counters", 1, "name"], "live", "repeats the name"),
            (["timeline", "events", 0, 2], 3, r"timeline.events\[0\]\[2\] is 3; .* 0 to 2"),
            (["runs", 0, "timers"], 5, r"runs\[0\].timers is 5"),
        ]:
            self.refuse_with(VERSION_1, path, value, message)

    def test_bad_worst_runs_and_spans_are_named(self):
        for path, value, message in [
            (["worst", 0, "path", 1], "gone", r"worst\[0\].path\[1\] is .* no timer"),
            (["worst", 0, "parts", "gone"], 1, r"worst\[0\].parts.gone is the name of no timer"),
            (["worst", 0, "parts", "gc.sweep"], -1, "parts.gc.sweep is -1"),
            (["worst", 0, "gauges"], [], "gauges is a list; it should be an object"),
            (["history", 1, "start_ns"], 5, r"history\[1\].start_ns is before the end of the span"),
            (["history", 1, "end_ns"], 5, "end_ns is before the span's start"),
            (["history", 0, "end_ns"], None, "end_ns is missing"),
            (["history", 0, "timers", "vm.run"], 3, "timers.vm.run is 3; it should be an object"),
            (["history", 0, "counters", "gone"], 3, "gone is the name of no counter"),
            (["history", 0, "counters", r"b\x61lance"], 3, "lance (repeats|is the name of no)"),
        ]:
            self.refuse_with(RECORDER, path, value, message)

    def refuse_with(self, text, path, value, message):
        stored = place = json.loads(text)
        for step in path[:-1]:
            place = place[step]
        place[path[-1]] = value
        self.refuse(stored, "^rt-timing: in:1: .*" + message)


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
        for length in line_ends + list(range(50, len(CACAO) - 3, 97)):
            self.refuse(CACAO[:length], r"^rt-timing: in:\d+: .*truncated")
        self.refuse(CACAO[line_ends[2]:], "in:1: .*truncated")
        self.refuse(CACAO[:line_ends[2]] + CACAO, "in:3: .*truncated")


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
        self.refuse("".join(line + line for line in lines), "in:4: .*make -O")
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


if __name__ == "__main__":
    unittest.main()
