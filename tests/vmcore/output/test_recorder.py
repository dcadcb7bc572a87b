"""The flight recorder's settings, and the report of a process that a signal ends."""

import json
import os
import signal
import subprocess
import unittest

from harness import BUILD, HANG_SECONDS
from scripted_host import HOST, MS, HostCase, totals

STOPPED = BUILD / "tests/vmcore/output/stopped"
SIGNALS = signal.SIGINT, signal.SIGTERM
forks = unittest.skipIf("-fsanitize=thread" in os.environ.get("CFLAGS", ""),
                        "ThreadSanitizer allows no new thread in the child of a threaded process")


class Settings(HostCase):
    def report(self, script, **settings):
        self.errors = self.host(script, "r.json", **settings).stderr
        return json.loads((self.dir / "r.json").read_text())

    def events(self, **settings):
        self.host("zone a 1 zone b 2 zone a 4 zone b 8", "r.trace", **settings)
        events = json.loads((self.dir / "r.trace").read_text())["traceEvents"]
        return [event["dur"] // 1000 for event in events if event["ph"] == "X"]

    def test_worst_runs_by_name(self):
        report = self.report("zone a 1 zone gc.b 2 zone gc.b 4", worst="+GC")
        self.assertEqual([(run["path"], run["start_ns"] // MS, run["cpu_ns"] // MS)
                          for run in report["worst"]], [(["gc.b"], 3, 4), (["gc.b"], 1, 2)])

    def test_the_timeline(self):
        self.assertEqual(self.events(timeline="last:3"), [2, 4, 8])
        self.assertEqual(self.events(timeline=" Last : 1\r\n"), [8])
        self.assertEqual(self.events(timeline="last"), [1, 2, 4, 8])
        self.assertEqual(self.events(timeline_min="4ms"), [4, 8])
        self.assertEqual(self.events(timeline="last:9", timeline_timers="-a"), [2, 8])

    def test_a_bad_value_gets_one_warning(self):
        for name, value in [("timeline", "last:"), ("timeline", "last:-1"), ("timeline", "first:2"),
                            ("timeline", "last:99999999999"), ("timeline_min", "soon"),
                            ("history", "1us"), ("history", "x"), ("report_on_stop", "x")]:
            self.report("zone a 1", **{name: value})
            self.assertRegex(self.errors,
                             rf"\Art-timing: RT_TIMING_{name.upper()}\b.* ignored.*\n\Z")

    def test_dropping_is_said_once_and_not_of_a_ring(self):
        script = "crowd 10 report a.csv csv report b.txt table"
        self.assertEqual(self.report(script, timeline=2)["timeline"]["dropped"], 38)
        self.assertRegex(self.errors, r"\Art-timing: the timeline is full.*\n\Z")
        self.assertEqual(self.report(script, timeline="last:2")["timeline"]["dropped"], 38)
        self.assertEqual(self.errors, "")
        self.assertRegex((self.dir / "a.csv").read_text(), r"timeline events.*\b38\b")

    @forks
    def test_the_thread_ends_spans_by_the_injected_clock_with_no_report_file(self):
        script = ("zone a 10 spans 2 zone b 15 spans 3 zone a 1 report r.json json "
                  "fork zone c 10 spans 2 zone c 2 report c.json json exit 0")
        self.succeed(HOST, *script.split(), cwd=self.dir, env={"RT_TIMING_HISTORY": "10ms"})
        for name, ends, counts in ("r", [10, 25, 26], {"a": 2, "b": 1}), ("c", [10, 12], {"c": 2}):
            history = json.loads((self.dir / f"{name}.json").read_text())["history"]
            self.assertEqual([span["end_ns"] // MS for span in history], ends)
            self.assertEqual({timer: sum(span["timers"].get(timer, {"count": 0})["count"]
                                         for span in history) for timer in counts}, counts)


class Stop(HostCase):
    def stop(self, way, number, on="1"):
        """The status, the output, and the totals of each report."""
        for path in self.dir.iterdir():
            path.unlink()
        result = subprocess.run(
            [STOPPED, way, str(int(number))], cwd=self.dir, capture_output=True, text=True,
            timeout=HANG_SECONDS, check=False,
            env={**os.environ, **self.environment("%p.json", {"report_on_stop": on})})
        self.assertEqual(result.stderr, "")
        return (result.returncode, result.stdout,
                sorted(list(totals(path).items()) for path in self.dir.glob("*.json")))

    def test_it_reports_and_dies_of_the_signal(self):
        for number in SIGNALS:
            for way in "plain", "in-report":
                self.assertEqual(self.stop(way, number), (-number, "", [[("work", 7)]]), way)
        self.assertEqual(self.stop("at-once", signal.SIGTERM),
                         (-signal.SIGTERM, "", [[("work", 7)]]))

    def test_without_the_setting_nothing_changes(self):
        for on in "", "0":
            self.assertEqual(self.stop("unchanged", signal.SIGINT, on), (-signal.SIGINT, "", []))

    def test_the_hosts_own_ways_stay(self):
        for number in SIGNALS:
            for way in "handled-before", "handled-after":
                self.assertEqual(self.stop(way, number), (0, "handled\nran on\n", [[("work", 7)]]))
            self.assertEqual(self.stop("ignored", number), (0, "ran on\n", [[("work", 7)]]))

    @forks
    def test_a_child_has_its_own_report(self):
        self.assertEqual(self.stop("child", signal.SIGTERM),
                         (-signal.SIGTERM, "", [[("child", 3)], [("work", 7)]]))

    @unittest.skipUnless(os.environ["RT_PLATFORM"] == "linux", "needs the Linux layer")
    def test_python_finds_the_default_action_however_late_it_starts(self):
        for number in SIGNALS:
            self.assertEqual(self.stop("python", number), (0, "handled\nran on\n", [[("work", 7)]]))

    @unittest.skipUnless(os.environ["RT_PLATFORM"] == "linux", "needs the Linux layer")
    def test_a_signal_inside_malloc(self):
        self.assertEqual(self.stop("in-malloc", signal.SIGTERM),
                         (-signal.SIGTERM, "", [[("work", 7)]]))

    def test_a_malloc_that_stays_locked_costs_only_the_report(self):
        self.assertEqual(self.stop("stuck-in-malloc", signal.SIGTERM), (-signal.SIGTERM, "", []))


if __name__ == "__main__":
    unittest.main()
