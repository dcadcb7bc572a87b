"""report, merge, diff and top, and the command line."""

import json
import os
import re
import signal
import termios
import unittest

from command_case import COMMAND, DATA, CommandCase, figures, report
from harness import SOURCE, tool
from scripted_host import MS, eventually, totals

COMMANDS = "run", "report", "compare", "diff", "merge", "top"


class CommandLine(CommandCase):
    def test_version(self):
        self.assertRegex(self.command("--version").stdout, r"^rt-timing \d+\.\d+\.\d+\n$")

    def test_each_option_of_the_help_is_in_the_manuals(self):
        man_page = (SOURCE / "src/tools/rt-timing.1").read_text().replace("\\-", "-")
        manual = "".join((SOURCE / "doc" / page).read_text()
                         for page in ("reference/command.md", "using/gate.md"))
        for name in COMMANDS:
            self.assertIn(f"rt-timing {name} ", self.command("--help").stdout)
            for option in re.findall(r"--[a-z-]+", self.command(name, "--help").stdout):
                self.assertIn(option, man_page)
                self.assertIn(option, manual)

    def test_man_page_has_no_warning(self):
        page = SOURCE / "src/tools/rt-timing.1"
        self.assertEqual(self.succeed(tool("groff"), "-man", "-ww", "-z", page).stderr, "")

    def test_mistakes(self):
        for arguments, message in [
            ("", "a command is needed"), ("reprot x", 'no command "reprot"'),
            ("report --fail-over 5 x", "--fail-over is not an option here"),
            ("report x -f", "-f needs a value"), ("report -f xml x", "the formats are table, "),
            ("run", "needs a program"), ("run -n 0 true", "from 1 to 10000"),
            ("run --interval soon true", "takes a time"), ("diff x", "two files"),
            ("diff x y --vs", "each side"), ("diff --fail-over lots x y", "a percentage"),
            ("diff -f csv x y", "table, json or html"), ("top", "one file"),
            ("compare x", "two commands"), ("diff --fail-over =5 x y", "a percentage"),
            ("diff --fail-undecided x y", "needs a threshold"),
            ("diff --figure self,wall x y", "only one"), ("diff --figure p98 x y", "p99"),
        ]:
            self.assertIn(message, self.command(*arguments.split(), status=2).stderr)

    def test_the_command_itself_writes_no_report(self):
        self.command("report", DATA / "cacao.txt", env={"RT_TIMING_OUTPUT": "r.json"})
        self.assertEqual(self.files(), [])


class ReportAndMerge(CommandCase):
    def test_every_kind_in_every_format(self):
        formats = re.search("Formats: (.*)", self.command("--help").stdout)[1].split()
        self.assertIn("pprof", formats)
        for name in "cacao.txt", "gcc.log", "version-1.json":
            for form in formats:
                self.assertTrue(self.command("report", DATA / name, "-f", form, text=False).stdout
                                or form == "tasks", (name, form))

    def test_extension_chooses_the_format(self):
        self.command("report", DATA / "cacao.txt", "-o", "page.html")
        self.assertIn("<html", (self.dir / "page.html").read_text())

    def test_merge_of_files_and_folders(self):
        self.write("all/1.json", report({"a": 1, "b": 2}))
        self.write("all/2.json", report({"b": 3, "c": 4}))
        self.write("all/.unfinished", "{")
        merged = json.loads(self.command("merge", "all", "all/1.json").stdout)
        self.assertEqual(figures(merged), {"a": 2, "b": 7, "c": 4})
        self.assertEqual(merged["totals"]["processes"], 3)

    def test_a_sum_is_as_coarse_as_its_coarsest_clock(self):
        for name, step in ("unknown", None), ("4ms", 4_000_000), ("10ms", 10_000_000):
            self.write(name, {**report({"a": 1}), "clock_step_ns": step})
        self.write("fine", report({"a": 1}))
        for names, step in [(["fine", "fine"], "missing"), (["fine", "unknown"], None),
                            (["unknown", "4ms", "fine"], 4_000_000),
                            (["10ms", "unknown", "4ms"], 10_000_000)]:
            merged = json.loads(self.command("merge", *names).stdout)
            self.assertEqual(merged.get("clock_step_ns", "missing"), step, names)

    def test_output_may_be_an_input_and_survives_a_bad_one(self):
        self.write("sum.json", report({"a": 1}))
        self.command("merge", "sum.json", "sum.json", "-o", "sum.json")
        self.command("merge", "sum.json", self.write("bad", "{"), "-o", "sum.json", status=2)
        self.assertEqual(totals(self.dir / "sum.json"), {"a": 2})

    def test_full_disk(self):
        with open("/dev/full", "w") as full:
            process = self.spawn(COMMAND, "merge", DATA / "cacao.txt", stdout=full)
            self.assertIn("No space left", self.finish(process, 2))


class Diff(CommandCase):
    def runs(self, folder, *runs):
        for number, rows in enumerate(runs):
            self.write(f"{folder}/{number}.json", report(rows))
        return folder

    def changes(self, *arguments, status=0):
        verdict = json.loads(self.command("diff", "-f", "json", *arguments, status=status).stdout)
        return verdict["test"], [(row["name"], row["percent"]) for row in verdict["rows"]]

    def test_largest_change_first(self):
        old = self.write("old", report({"same": 9, "small": 1, "large": 100, "gone": 5}))
        new = self.write("new", report({"same": 9, "small": 2, "large": 110, "added": 3}))
        self.assertEqual(self.changes(old, new), (None, [
            ("large", 10), ("gone", -100), ("added", None), ("small", 100)]))
        self.assertEqual(len(self.changes(old, new, "--all")[1]), 5)
        self.assertEqual(self.changes(old, new, "--ignore-under", "6ms")[1], [("large", 10)])
        table = self.command("diff", old, new).stdout
        self.assertRegex(table, r"100.000 ms +110.000 ms +\+10.000 ms +\+10.0% +large\n")
        self.assertIn("Test: none", table)

    def test_threshold(self):
        old, new = self.write("old", report({"a": 100})), self.write("new", report({"a": 105}))
        self.assertIn("FAIL", self.command("diff", old, new, "--fail-over=4.9%", status=1).stdout)
        self.assertIn("CANNOT TELL", self.command("diff", old, new, "--fail-over", "5").stdout)
        self.assertIn("OK", self.command("diff", old, old, "--fail-over", "5").stdout)
        self.command("diff", new, old, "--fail-over", "1%")

    def test_noise_is_told_from_change(self):
        noise = [100, 140, 90, 160, 110]
        old = self.runs("old", *({"noisy": ms, "steady": 50 + ms / 1000} for ms in noise))
        new = self.runs("new", *({"noisy": ms + 20, "steady": 55 + ms / 1000} for ms in noise))
        test, changes = self.changes(old, new, "--fail-over", "5%", status=1)
        self.assertEqual((test, [name for name, _ in changes]), ("permutation-max-t", ["steady"]))
        self.command("diff", old, new, "--fail-over", "15%")
        self.assertIn("Test: permutation test", self.command("diff", old, new).stdout)

    def test_one_lucky_run_does_not_veto(self):
        old = self.runs("old", *({"a": 100 + run % 3} for run in range(30)))
        new = self.runs("new", *({"a": 100 if run == 7 else 300 + run % 3} for run in range(30)))
        self.command("diff", old, new, "--fail-over", "5%", status=1)

    def test_one_wild_row_does_not_hide_what_would_settle_the_rest(self):
        noise = [100, 140, 90, 160, 110, 95, 130, 105]
        sides = [self.runs(side, *({"a": ms, "b": ms, "wild": 1.1 ** ms} for ms in times))
                 for side, times in (("old", noise), ("new", noise[::-1]))]
        self.assertRegex(self.command("diff", *sides, "--fail-over=5%").stdout,
                         r"About \d+ more runs a side would settle half of them\.")

    def test_what_cannot_be_told_is_never_ok(self):
        noise = [100, 140, 90, 160, 110, 95, 130, 105]
        sides = [self.runs(side, *({"noisy": ms, "steady": 50 + ms / 1000} for ms in times))
                 for side, times in (("old", noise), ("new", noise[::-1]))]
        table = self.command("diff", *sides, "--fail-over=5%").stdout
        self.assertNotIn("OK", table)
        self.assertIn("3 are unchanged, to within 5%", table)
        self.assertIn("Cannot tell about 1: noisy\n", table)
        self.assertRegex(table, r"CANNOT TELL: 1 row may be .* About \d+ more runs")
        self.command("diff", *sides, "--fail-over=5%", "--fail-undecided", status=1)
        for option in "--only=steady", "--fail-over=noisy=90%", "--ignore-under=1":
            self.assertIn("OK", self.command("diff", *sides, "--fail-over=5%", "--fail-undecided",
                                             option).stdout)

    def test_rows_that_contain_each_other_do_not_hide_a_change(self):
        speeds = [1, 1.4, 0.9, 1.3, 1.1, 1.5, 1.05, 1.25, 0.95, 1.35]
        for side, extra in ("old", 0), ("new", 20):
            for run, speed in enumerate(speeds[::-1] if extra else speeds):
                selves = {**{f"outer{i}": 1 for i in range(6)}, "inner": 100 + extra, "other": 50}
                stored = report({name: ms * speed for name, ms in selves.items()})
                for timer in stored["timers"][:6]:
                    timer["table_ns"] += stored["timers"][6]["table_ns"]
                self.write(f"{side}/{run}.json", stored)
        names = [name for name, _ in self.changes("old", "new", "--fail-over=5", status=1)[1]]
        self.assertEqual(sorted(names), ["inner"] + [f"outer{i}" for i in range(6)])

    def exact_sides(self):
        """The same times; but more calls and bytes, a longer tail and a longer run."""
        for side, more in ("old", 1), ("new", 2):
            stored = report({"gc.pause": 100})
            buckets = [[MS, 90], [more * MS, 10]]
            stored["timers"][0].update(count=100 * more, histogram={
                "is_wall": False, "longest_ns": 4 * more * MS, "buckets": buckets})
            stored["counters"] = [{"name": "heap.allocated", "unit": "bytes", "value": 4096 * more}]
            stored["totals"] = {"process_cpu_ns": 200 * more * MS}
            for run in range(3):
                self.write(f"{side}/{run}.json", stored)
        return "old", "new"

    def failing(self, *arguments):
        verdict = json.loads(self.command("diff", "-f", "json", *arguments, status=1).stdout)
        self.assertEqual(verdict["rows"], [])
        return sorted(row["measure"] for row in verdict["figures"] if row["fails"])

    def test_other_figures_are_gated_too(self):
        sides = self.exact_sides()
        self.assertEqual(self.failing(*sides, "--fail-over=5"),
                         ["count", "counter", "longest", "p99", "whole"])
        self.assertEqual(self.failing(*sides, "--fail-over=5", "--figure=p50,P99"), ["p99"])
        self.assertEqual(self.failing(*sides, "--fail-over=5", "--only=heap,whole"),
                         ["counter", "whole"])
        self.assertEqual(self.failing(*sides, "--fail-over=all:count=0", "--fail-over=150"),
                         ["count"])
        self.command("diff", *sides, "--fail-over=5", "--figure=table")
        self.assertRegex(self.command("diff", *sides).stdout,
                         r"4.000 KiB .* 8.000 KiB .* more +heap.allocated:counter\n")

    def test_a_misspelt_row_is_no_pass(self):
        sides = self.exact_sides()
        for option in "--only=cg", "--fail-over=cg=5":
            self.assertRegex(self.command("diff", *sides, option, status=2).stderr, "no run|no row")
        self.assertIn('no row is named "cg"', self.command("diff", *sides, "--fail-over=500",
                                                           "--fail-over=cg=5").stderr)

    def test_a_row_with_only_wall_time_is_compared_by_that(self):
        for side, ms in ("old", 10), ("new", 20):
            stored = report({"pause": ms, "work": 5})
            stored["timers"][0].update(total_ns=None, self_ns=None, table_ns=None)
            self.write(side, stored)
        for figure in "time", "table", "self":
            self.assertEqual(self.changes("old", "new", "--figure", figure)[1], [("pause", 100)])

    def test_sides_that_are_not_comparable_get_a_warning(self):
        for side, host, script in ("old", "a", "t.lua"), ("new", "b", "u.lua"):
            origin = {"command": f"{side}/vm {script}", "host": host, "status": 0}
            self.write(side, {**report({"a": 1}), "origin": origin})
        errors = self.command("diff", "old", "new").stderr
        self.assertIn("their hosts differ: a, b\n", errors)
        self.assertIn("their arguments differ: old/vm t.lua, new/vm u.lua\n", errors)
        self.assertEqual(self.command("diff", "old", "old").stderr, "")

    def test_rows_that_few_runs_have_are_named_and_cost_nothing(self):
        for side in "old", "new":
            self.write(side, "".join(json.dumps(report({"common": 1, f"{side}{run}": 1})) + "\n"
                                     for run in range(6000)))
        table = self.command("diff", "--each", "old", "new").stdout
        self.assertIn("12000 rows not compared, as too few runs have them, beginning with: old0, ",
                      table)

    def test_markdown_keeps_names_as_text(self):
        name = "a|b` <img src=x> @team [x](y)\n# z"
        sides = self.write("old", report({name: 1})), self.write("new", report({name: 2}))
        self.command("diff", *sides, "--fail-over=5", "-o", "verdict.md", status=1)
        self.command("report", "new", "-o", "report.md")
        shown = r"<td><code>a\x7cb\x60 &lt;img src=x&gt; @team [x](y)\x0a# z</code></td>"
        pages = [self.succeed(tool("cmark-gfm"), "-e", "table", "--unsafe", self.dir / page).stdout
                 for page in ("verdict.md", "report.md")]
        for page in pages:
            self.assertIn(shown, page)
            self.assertIn('<td align="right">2.000 ms</td>', page)
        self.assertIn("<h3>FAIL: 1 row is more than 5% slower.</h3>", pages[0])

    def test_ways_to_give_runs(self):
        self.runs("old", *({"a": ms} for ms in (99, 100, 101)))
        self.runs("new", *({"a": ms} for ms in (199, 200, 201)))
        expected = "t-holm", [("a", 100)]
        files = {side: [f"{side}/{n}.json" for n in range(3)] for side in ("old", "new")}
        self.assertEqual(self.changes(*files["old"], "--vs", *files["new"]), expected)
        for side, names in files.items():
            self.write(f"{side}.log", "".join((self.dir / name).read_text() for name in names))
        self.assertEqual(self.changes("--each", "old.log", "new.log"), expected)
        self.assertIn("give --each", self.command("diff", "old.log", "new.log").stderr)

    def test_cpu_time_is_not_compared_with_wall_time(self):
        sides = DATA / "gcc.log", DATA / "gcc-wall.log"
        self.assertIn("never compared", self.command("diff", *sides, status=2).stderr)
        changes = dict(self.changes(*sides, "--figure", "wall")[1])
        self.assertAlmostEqual(changes["preprocessing"], (200 / 550 - 1) * 100, places=3)

    def test_unknown_is_not_zero(self):
        whole = (DATA / "cacao.txt").read_text()
        sides = self.write("old", re.sub(r".* gc: .*\n", "", whole)), self.write("new", whole)
        self.assertRegex(self.command("diff", *sides, "--fail-over=0").stdout,
                         "5 rows not compared, .*: gc.")
        self.assertIn("nothing to compare",
                      self.command("diff", *sides, "--figure", "self", status=2).stderr)

    def test_html_holds_both_sides(self):
        sides = self.write("old", report({"only-old": 1})), self.write("new", report({"x": 1}))
        self.command("diff", *sides, "-o", "page.html")
        self.assertIn("only-old", (self.dir / "page.html").read_text())

    def test_colour_only_on_a_terminal_and_never_from_a_name(self):
        sides = [self.write(f"{ms}", report({"\033[5ma": ms})) for ms in (1, 2)]
        self.assertNotIn("\033", self.command("diff", *sides).stdout)
        shown = self.read_terminal(self.on_terminal("diff", *sides)[1])
        self.assertIn("\033[31m", shown)
        self.assertNotIn("\033[5m", shown)
        _, master = self.on_terminal("diff", *sides, env={"NO_COLOR": "1"})
        self.assertNotIn("\033", self.read_terminal(master))


class Top(CommandCase):
    def serve(self):
        script = "zone a 30 zone b 10 pause zone b 100 zone b 100 count hits 50 pause vanish"
        server = self.start(script, "r.json", signal="USR1")
        server.send_signal(signal.SIGUSR1)
        eventually((self.dir / "r.json").exists)
        return server

    def test_views_show_the_last_interval(self):
        server = self.serve()
        top = self.spawn(COMMAND, "top", "-n", 5, "r.json")
        first = "".join(iter(top.stdout.readline, "\n")) + "".join(iter(top.stdout.readline, "\n"))
        self.assertRegex(first, r"75.0% +75.0% +25.0 +30.000 ms  a\n +25.0% .* b\n")
        self.resume(server)
        server.send_signal(signal.SIGUSR1)
        eventually(lambda: totals(self.dir / "r.json")["b"] == 210)
        self.finish(server)
        second = top.stdout.read()
        self.assertRegex(second, r"100.0% +100.0% +10.0 +210.000 ms  b\n +0.0% .* a\n")
        self.assertRegex(second, r"250/s +50  hits")
        self.finish(top)
        self.assertIn("the process has ended", self.command("top", "r.json").stdout)

    def test_screen_takes_keys_and_is_given_back(self):
        self.serve()
        for ending, status in (b"q", 0), (None, -signal.SIGTERM):
            top, master = self.on_terminal("top", "r.json")
            self.assertIn("self*", self.read_terminal(master, until="\033[J"))
            os.write(master, b"c")
            self.assertIn("calls/s*", self.read_terminal(master, until="calls/s*"))
            os.write(master, ending) if ending else top.terminate()
            self.assertIn("\033[?1049l", self.read_terminal(master))
            self.assertEqual(top.wait(), status)
            self.assertTrue(termios.tcgetattr(master)[3] & termios.ECHO)

    def test_file_that_never_comes_or_is_no_report(self):
        self.assertIn("RT_TIMING_INTERVAL", self.command("top", "r.json", status=2).stderr)
        self.assertIn("no report", self.command("top", self.write("x", "hello"), status=2).stderr)


if __name__ == "__main__":
    unittest.main()
