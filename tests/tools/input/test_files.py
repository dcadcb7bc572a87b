"""What all readers share: files as people have them, folders, and damaged reports."""

import gzip
import itertools
import json
import os
import re
import unittest

from reader_case import (CACAO, CACAO_GROUPS, GCC, GCC_WALL, JULIA, LIBGOMP, LLVM, RUSTC, SARIF,
                         TRACE, VERSION_1, CommandCase, figures, report)

TABLES = CACAO, CACAO_GROUPS, GCC, JULIA, LIBGOMP, LLVM, RUSTC
NOISE = ('make[1]: Entering directory\nExecution times (seconds): 3\n{\n'
         '  took 12 usec to link {"a": 1} {"b\nint f() {\nFunction: f\nPriority: high\n'
         'Elapsed time: 1.250 seconds\n')


def each_line(text, change):
    return "".join(change(line) + "\n" for line in text.splitlines())


class AsPeopleHaveThem(CommandCase):
    def assert_same(self, original, forms):
        expected = self.read(original)
        for name, form in forms.items():
            with self.subTest(name):
                self.assertEqual(self.read(form), expected)

    def test_any_kind(self):
        for text in *TABLES, VERSION_1, SARIF, TRACE:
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
                "time stamps": each_line(text, lambda line: "2024-05-01T10:00:01.5Z " + line),
                "quoted": each_line(text, lambda line: "> " + line),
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
        for text in TABLES:
            self.assert_same(text, {
                "no-break spaces": text.replace(" ", "\xa0"),
                "Latin-1": text.replace(" ", "\xa0").encode("latin-1"),
                "entities": text.replace(" ", "&nbsp;"),
                "tabs": re.sub("  +", "\t", text),
                "collapsed": re.sub(" +", " ", text),
                "docker": each_line(text, lambda line: "#7 12.34 " + line),
                "coloured": each_line(text, lambda line: f"\033[0;31m{line}\033[0m"),
                "other output between": text.replace("\n", "\nCompiling x.o\n"),
            })

    def test_prefix_whose_width_changes(self):
        for text in *TABLES, SARIF, TRACE:
            self.assert_same(text, {
                prefix: "".join(prefix.format(97 + number) + line + "\n"
                                for number, line in enumerate(text.splitlines()))
                for prefix in ("[{:3}%] ", "[{:3}/500] cc ", "job-{:<3}| ", "a.log:{}:", "{:6}\t")})

    def test_line_that_is_no_part_of_its_report_is_told_of(self):
        for text in TABLES:
            lines = text.splitlines(keepends=True)
            result = self.command("report", input="".join(lines[:-3] + ["what\n"] + lines[-3:]))
            self.assertIn(f'no part of it: standard input:{len(lines) - 2}: "what"', result.stderr)
            quoted = each_line(f"before\n{text}after\n", lambda line: "12:00 > " + line)
            self.assertNotIn("skipped", self.command("report", input=quoted).stderr)

    def test_kinds_in_one_log_add_up(self):
        self.assertEqual(self.read(LLVM + GCC + LLVM)["totals"]["cpu_ns"], 6.1e9)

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


class Folders(CommandCase):
    def test_subfolders_count_and_other_files_are_counted(self):
        (self.dir / "logs/deep").mkdir(parents=True)
        for name, content in {"a": report({"a": 1}), "deep/er/b": report({"a": 2}), "empty": "",
                              ".git/c": report({"a": 4}), "compile_commands.json": [{"file": "a"}],
                              "deep/a.o": b"\177ELF", "deep/notes": "text"}.items():
            self.write("logs/" + name, content)
        os.mkfifo(self.dir / "logs/pipe")
        (self.dir / "logs/loop").symlink_to(".")
        result = self.command("merge", "logs")
        self.assertEqual(figures(json.loads(result.stdout)), {"a": 3})
        self.assertIn("skipped 6 files that are no report, the first of them logs/compile_",
                      result.stderr)

    def test_folder_without_a_report(self):
        self.write("logs/notes", "text")
        self.assertIn("logs: the folder has no reports",
                      self.command("report", "logs", status=2).stderr)

    def test_damaged_report_is_not_taken_for_another_file(self):
        self.write("logs/a", GCC_WALL)
        self.write("logs/b", GCC_WALL[:-40])
        self.assertRegex(self.command("report", "logs", status=2).stderr, "logs/b:.*truncated")


class Skipping(CommandCase):
    def skip(self, text, skipped):
        result = self.command("merge", "--skip-damaged", self.write("in", text))
        self.assertRegex(result.stderr, f"^rt-timing: skipped {skipped} damaged report.*in:\\d+: ")
        return json.loads(result.stdout)

    def test_each_kind(self):
        for text, old, new, end in [
            (CACAO, " 2002 usec", " 2.5 usec", ""),
            (CACAO_GROUPS, "3000 usec   75%", "3000 usec", ""),
            (GCC_WALL, "( 40%)", "( 40%) x", ""),
            (JULIA, " 500000000 ( 5.00 %),", "", ""),
            (LLVM, "0.3000 ( 75.0%)", "", ""),
            (RUSTC, "40MB ->   51MB", "40MB ->", ""),
            (LIBGOMP, "Number: 4", "Number: x", "Clock: wall\n"),
            (SARIF, '"wall": 0.2', '"wall": -1', ""),
            (TRACE, '"dur":30', '"dur":-30', ""),
            (VERSION_1, '"process": 4711,', '"process" 4711,', ""),
        ]:
            with self.subTest(old):
                text += end
                self.assertEqual(self.skip(text + text.replace(old, new, 1) + text, 1),
                                 self.read(text + text))

    def test_gcc_reports_mixed_in_any_way(self):
        lines = GCC_WALL.splitlines(keepends=True)
        other = GCC_WALL.replace("0.2", "0.1").splitlines(keepends=True)
        for places in list(itertools.combinations(range(12), 6))[1:-1:23]:
            sides = iter(lines), iter(other)
            mixed = "".join(next(sides[at in places]) for at in range(12))
            with self.subTest(places):
                self.assertEqual(self.skip(GCC_WALL + mixed + GCC_WALL, 2), self.read(GCC_WALL * 2))

    def test_gcc_that_was_killed_costs_only_its_own_report(self):
        cut = "".join(GCC_WALL.splitlines(keepends=True)[:3])
        self.assertEqual(self.skip(cut + GCC_WALL * 3, 1), self.read(GCC_WALL * 3))

    def test_nothing_left(self):
        result = self.command("report", "--skip-damaged", "-", input=GCC_WALL[:-40], status=2)
        self.assertIn("every report is damaged", result.stderr)


if __name__ == "__main__":
    unittest.main()
