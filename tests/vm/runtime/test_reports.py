"""What rtvm tells its user about where the time went."""

import json
import signal
import tempfile
import unittest
from subprocess import PIPE, Popen

from vmtest import PROGRAMS, ROW, RTVM, VmCase, javac, json_report

GROUP_SIZES = [10, 11, 15, 6, 4, 2, 7, 4]


def counters(report):
    return {counter["name"]: counter["value"] for counter in report["counters"]}


class Reports(VmCase):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.classes = scratch.name
        javac(cls.classes, PROGRAMS / "Work.java", PROGRAMS / "Zones.java",
              class_path=RTVM.parent / "src/vm/classlib/classes")

    def work(self, *options, rounds=1000, ending="return"):
        return self.rtvm(*options, "-cp", self.classes, "Work", rounds, ending)

    def report(self, *options, rounds=1000, ending="return"):
        return json_report(self.dir, *options, "-cp", self.classes, "Work", rounds, ending)[1]

    def check_table(self, text):
        groups = [ROW.findall(block) for block in text.split("\n\n") if ROW.search(block)]
        self.assertEqual([len(group) for group in groups], GROUP_SIZES)
        self.assertTrue(text.endswith("temporary timer 4\n\n"), text)
        for group in groups:
            shares = [int(usec) for usec, share, _ in group if share]
            if shares:
                self.assertTrue(group[-1][2].startswith("total"))
                self.assertTrue(0 < sum(shares) <= int(group[-1][0]), group)

    def test_the_table_comes_however_the_program_ends(self):
        for ending, status in (("return", 0), ("exit", 3), ("throw", 1)):
            with self.subTest(ending):
                quiet = self.work(ending=ending)
                timed = self.work("-XX:+PrintRuntimeTimes", ending=ending)
                self.assertEqual((timed.returncode, timed.stdout), (status, "worked\n"))
                self.assertEqual((quiet.returncode, quiet.stdout), (status, "worked\n"))
                self.assertTrue(timed.stderr.startswith(quiet.stderr))
                self.check_table(timed.stderr)

    def test_a_signal_runs_the_hooks_and_prints_the_table(self):
        command = [RTVM, "-XX:+PrintRuntimeTimes", "-cp", self.classes, "Work", "1", "sleep"]
        with Popen(command, stdout=PIPE, stderr=PIPE, text=True) as vm:
            self.assertEqual([vm.stdout.readline() for _ in range(2)], ["worked\n", "asleep\n"])
            vm.terminate()
            out, err = vm.communicate()
        self.assertEqual((vm.returncode, out), (128 + signal.SIGTERM, "hook\n"))
        self.check_table(err)

    def test_every_row_is_fed(self):
        report = self.report()
        self.assertEqual(report["problems"], [])
        self.assertFalse(report["timer"]["replace.code"]["enabled"])
        for row in report["timers"][:sum(GROUP_SIZES[:-1])]:
            self.assertGreater(row["count"], 0, row["name"])

    def test_allocation_counts_are_exact(self):
        def counts(*options, rounds):
            report = self.report(*options, rounds=f"{rounds:07}")
            rows = [report["timer"][name] for name in ("new.object", "new.array", "gc.alloc")]
            sums = [counters(report)[name] for name in ("heap.allocations", "heap.allocated")]
            return [row["count"] for row in rows] + sums

        # Two threads each make, in a round, two objects of 8 bytes and an array of 32.
        for options, rounds in ((["-Xmx2m"], 200_000), (["-XX:+CollectAtEveryAllocation"], 100)):
            few, many = counts(*options, rounds=1), counts(*options, rounds=1 + rounds)
            self.assertEqual([b - a for a, b in zip(few, many)],
                             [2 * rounds * each for each in (2, 1, 3, 3, 48)])

    def test_reports_name_the_work(self):
        report = self.report("-Xmx2m", rounds=100_000, ending="conflict")
        subjects = {subject["timer"] for subject in report["subjects"]}
        self.assertLessEqual({"jit.total", "load.total", "link.total", "init.class"}, subjects)
        self.assertGreater(report["timer"]["java.code"]["self_ns"], 0)
        self.assertLessEqual({"main", "contender"}, {each["name"] for each in report["threads"]})

        values = counters(report)
        pauses = report["timer"]["gc.total"]
        self.assertEqual(sum(runs for _, runs in pauses["histogram"]["buckets"]), pauses["count"])
        self.assertEqual((values["gc.collections"], values["gc.requested"], values["gc.heap_full"]),
                         (pauses["count"], 1, pauses["count"] - 1))
        self.assertEqual(values["load.classes"], report["timer"]["load.total"]["count"])
        self.assertEqual(values["heap.size"], 2 << 20)
        self.assertGreater(values["jit.code_size"], 0)
        self.assertGreaterEqual(values["lock.conflicts"], 1)

    def test_formats_and_files(self):
        self.assertEqual(json.loads(self.work("-XX:RuntimeTimesFormat=json").stderr)["version"], 1)
        self.assertIn("java.code;jit.total", self.work("-XX:RuntimeTimesFormat=folded").stderr)
        self.assertIn("jit.parse", self.work("-XX:RuntimeTimesFormat=trace").stderr)
        result = self.work("-XX:RuntimeTimesFormat=json", "-XX:RuntimeTimesFile=times.out")
        self.assertEqual(result.stderr, "")
        self.assertIn("timers", json.loads((self.dir / "times.out").read_text()))

    def test_a_report_that_cannot_be_made_is_refused_before_the_run(self):
        for option, message in (("-XX:RuntimeTimesFormat=tabel", "Unknown report format 'tabel'"),
                                ("-XX:RuntimeTimesFile=absent/times.json", "absent/times.json")):
            result = self.work(option)
            self.assert_fails(result, message)
            self.assertEqual(result.stdout, "")

    def test_verbose_lines(self):
        out = self.work("-verbose:class", "-verbose:gc").stdout
        self.assertRegex(out, rf"\[\d+\.\d+s\]\[class,load\] Work source: {self.classes} [\d.]+ms")
        self.assertRegex(out, r"GC\(0\) Pause Full \(System.gc\(\)\) \d+K->\d+K\(\d+K\) [\d.]+ms")

    def test_java_code_opens_zones_and_times_a_block(self):
        result, report = json_report(self.dir, "-cp", self.classes, "Zones")
        self.assertRegex(result.stdout, r"^block: \d+\.\d+ seconds .*3\.\d+ k allocations")
        step = report["timer"]["app.step"]
        self.assertEqual(step["count"], 3)
        self.assertGreaterEqual(step["total_ns"], report["timer"]["gc.total"]["total_ns"])


if __name__ == "__main__":
    unittest.main()
