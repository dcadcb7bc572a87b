"""The options of `report`, sums of processes, and periodic reports as a history."""

import json
import re
import unittest

from command_case import DATA, CommandCase, figures, report
from scripted_host import HOST, MS

RECORDER = DATA / "version-1-recorder.json"
ALLOC = r"heap.alloc\xff"


def periodic(process, second, started=0, **rows):
    """A process's report after so many seconds."""
    return json.dumps({**report(rows), "process": process, "started_ns": started,
                       "totals": {"elapsed_ns": second * 1000 * MS, "processes": 1,
                                  "cpu_ns": sum(rows.values()) * MS}}) + "\n"


class Narrowing(CommandCase):
    def text(self, *options):
        return self.command("report", RECORDER, *options).stdout

    def stored(self, *options):
        return json.loads(self.text("-f", "json", *options))

    def tree(self, *options):
        return re.findall(r"(?m)^[-\d. %]{63}  ( *\S+)", self.text("-f", "tree", *options))[:4]

    def test_a_window_sums_its_spans(self):
        stored = self.stored("--from", "1", "--to", "2000ms")
        self.assertEqual(figures(stored, "self_ns"),
                         {"vm.run": 200, "gc.sweep": 139, "gc.total": 11, ALLOC: 0})
        self.assertEqual([stored["totals"][f"{key}_ns"] / MS
                          for key in ("elapsed", "cpu", "unattributed")], [1000, 360, 10])
        self.assertEqual([counter["value"] for counter in stored["counters"]], [4096, -7])
        self.assertEqual([run["start_ns"] for run in stored["worst"]], [1300 * MS])
        self.assertEqual((stored["tree"], stored["subjects"]), ([], []))
        self.assertEqual(figures(self.stored("--from", "0")), figures(self.stored()))

    def test_a_window_takes_whole_spans_and_says_so(self):
        result = self.command("report", RECORDER, "--to", "0.5")
        self.assertIn("from 0.000 s to 1.000 s", result.stderr)
        self.assertRegex(result.stdout, r"80000 usec +heap.alloc\S+ \(estimate\) \+/-4.4%")

    def test_a_window_has_the_error_of_its_own_samples(self):
        stream = ""
        for second, error_ns in (1, 300), (2, 500):
            stored = json.loads(periodic(7, second, a=second))
            stored["timers"][0].update(estimated_ns=second * MS, error_ns=error_ns)
            stream += json.dumps(stored)
        result = self.command("report", "--from", "1", "-f", "json", input=stream)
        self.assertEqual(json.loads(result.stdout)["timers"][0]["error_ns"], 400)

    def test_a_window_of_worst_runs_or_events_needs_no_spans(self):
        self.assertNotIn("1.300 s", self.text("-f", "worst", "--from", "1.5"))
        self.assertIn("1.300 s", self.text("-f", "worst", "--from", "1.4"))
        trace = json.loads(self.command("report", DATA / "version-1.json", "-f", "trace",
                                        "--from", "1ms").stdout)
        self.assertEqual([event["name"] for event in trace["traceEvents"] if event["ph"] == "X"],
                         ["heap.total"])

    def test_sort_and_top(self):
        def labels(*options):
            return re.findall(r"usec .... ([a-z.]+)", self.text(*options))
        self.assertEqual(labels("--sort", "SELF"), ["vm.run", "gc.sweep", "heap.alloc", "gc.total"])
        self.assertEqual(labels("--sort", "count", "--top", "1"), ["heap.alloc"])
        self.assertEqual(labels("--top", "2"), ["vm.run", "gc.total"])
        self.assertEqual(labels("--top", "3", "--sort", "name"), ["gc.sweep", "gc.total", "vm.run"])
        self.assertEqual(self.tree("--sort", "count"),
                         ["vm.run", "  " + ALLOC, "  gc.total", "    gc.sweep"])
        self.assertEqual(self.text("-f", "worst", "--top", "1").count(" > gc.total"), 1)

    def test_depth(self):
        self.assertEqual(self.tree("--depth", "2"),
                         ["vm.run", "  gc.total", "  " + ALLOC, "[unattributed]"])
        self.assertIn("vm.run;gc.total 170000000\n", self.text("-f", "folded", "--depth", "2"))
        self.assertNotIn("gc.sweep", self.text("--depth", "1"))

    def test_only(self):
        self.assertEqual(list(figures(self.stored("--only", " GC ,vm.run,-gc.total"))),
                         ["vm.run", "gc.sweep"])
        self.assertEqual(list(figures(self.stored("--only", "-gc"))), ["vm.run", ALLOC])
        self.assertRegex(self.text("-f", "tree", "--only", "gc.sweep"), r"15.0% +2 +-  gc.sweep\n")
        self.assertRegex(self.text("-f", "overview", "--only", "gc"), r"83.0% .* \[the rest\]")
        self.assertIn("gc.sweep", self.text("-f", "worst", "--only", "gc.total"))

    def test_every_format_takes_every_option(self):
        for form in re.search("Formats: (.*)", self.command("--help").stdout)[1].split():
            for window in [], ["--from", "1"]:
                self.command("report", RECORDER, "-f", form, "--only", "gc,heap", "--top", "2",
                             "--sort", "name", "--depth", "1", *window, text=False)

    def test_mistakes(self):
        for options, message in [
            ("--from 2 --to 1", "later than --from"), ("--from soon", "takes a time"),
            ("--from 3", "it ends at 3.000 s"), ("--sort size", "total, self, wall"),
            ("--top 0", "from 1 to"), ("--only ,", "takes a list"),
            ("--only gc,jit", 'no timer or subsystem "jit"'), ("--only gc --only vm", "twice"),
        ]:
            self.assertIn(message,
                          self.command("report", RECORDER, *options.split(), status=2).stderr)
        self.assertIn("need a history",
                      self.command("report", DATA / "cacao.txt", "--to", "1", status=2).stderr)

    def test_recursion_is_collapsed_unless_kept(self):
        self.succeed(HOST, *["open", "import", 1] * 30, "report", "r.json", "json", cwd=self.dir)
        tree = self.command("report", "r.json", "-f", "tree").stdout
        self.assertRegex(tree,
                         r"timer\n +30.000 100.0% +30.000 100.0% +30 .* import  \(recursive\)")
        self.assertEqual(tree.count("import"), 1)
        tree = self.command("report", "r.json", "-f", "tree", "--keep-recursion").stdout
        self.assertEqual(tree.count("import"), 30)


class Processes(CommandCase):
    def test_least_and_most_survive_being_stored(self):
        files = [self.write(f"{ms}.json", {**report({"a": ms}), "totals": {"processes": 1}})
                 for ms in (2, 3, 10)]
        self.command("merge", *files[:2], "-o", "two.json")
        self.assertRegex(self.command("report", "two.json", files[2]).stdout,
                         r"2.000 ms +5.000 ms +10.000 ms  a\n")

    def test_periodic_reports_are_a_history(self):
        stored = self.read("".join(periodic(7, n, a=n * n) for n in range(1, 10)))
        self.assertEqual(figures(stored), {"a": 81})
        self.assertEqual((stored["totals"]["processes"], stored["totals"]["elapsed_ns"]),
                         (1, 9000 * MS))
        self.assertEqual([span["timers"]["a"]["self_ns"] / MS for span in stored["history"]],
                         list(range(1, 18, 2)))

    def test_the_librarys_own_stream(self):
        script = ["zone", "a", 10, "report", "/dev/stdout", "json"] * 3
        stored = self.read(self.succeed(HOST, *script).stdout)
        self.assertEqual((figures(stored), len(stored["history"])), ({"a": 30}, 3))

    def test_interleaved_processes_and_a_reused_id(self):
        stored = self.read(periodic(7, 1, a=1) + periodic(8, 1, a=10) + periodic(7, 2, a=2)
                           + periodic(8, 2, a=20) + periodic(7, 3, started=9000 * MS, a=100))
        self.assertEqual((figures(stored), stored["totals"]["processes"]), ({"a": 122}, 3))

    def test_reports_that_do_not_say_when_they_started(self):
        self.assertEqual(figures(self.read(periodic(7, 1, None, a=1) + periodic(7, 2, None, a=2))),
                         {"a": 2})
        self.assertEqual(figures(self.read(periodic(7, 1, None, a=3) + periodic(7, 2, None, a=2))),
                         {"a": 5})

    def test_many_processes_in_one_file(self):
        crowd = "".join(periodic(process, 1, a=1) for process in range(1, 301))
        self.assertEqual(figures(self.read(crowd + periodic(300, 2, a=5))), {"a": 304})
        self.refuse(crowd + periodic(1, 2, a=5), "between two reports of process 1;")

    def test_top_shows_the_recent_past(self):
        for locale, past in ("C", "#_"), ("C.UTF-8", "█▁"):
            view = self.command("top", RECORDER, env={"LC_ALL": locale}).stdout
            self.assertIn("recent past", view)
            self.assertRegex(view, rf"\n {{14}}{past} .* gc.sweep\n")


if __name__ == "__main__":
    unittest.main()
