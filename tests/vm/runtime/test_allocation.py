"""The allocation rows, and the counts that a run keeps only if it can show them."""

import json
import os
import re
import tempfile
import time
import unittest
from subprocess import PIPE, Popen

from vmtest import PROGRAMS, RTVM, VmCase, javac, json_report

ROWS = "new.object", "new.array", "gc.alloc"


def counts(report):
    values = {each["name"]: each["count"] for each in report["timers"]}
    values.update((each["name"], each["value"]) for each in report["counters"])
    return [values.get(name) for name in (*ROWS, "heap.allocations", "heap.allocated")]


class Allocation(VmCase):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        javac(scratch.name, PROGRAMS / "Work.java", PROGRAMS / "Blocks.java",
              class_path=RTVM.parent / "src/vm/classlib/classes")
        cls.path = "-cp", scratch.name

    def work(self, *options, **more):
        result = self.rtvm(*options, *self.path, "Work", 1000, "return", **more)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result

    def test_the_rows_are_timed_exactly_and_nest(self):
        for clock in "fast", "kernel":
            with self.subTest(clock):
                _, report = json_report(self.dir, "-Xmx2m", *self.path, "Work", 500_000, "return",
                                        env={"RT_TIMING_CLOCK": clock})
                objects, arrays, heap = (report["timer"][name] for name in ROWS)
                for row in objects, arrays, heap:
                    self.assertEqual(row.get("estimated_ns", 0), 0)
                    zones = [node for node in report["tree"] if node["timer"] == row["name"]]
                    self.assertEqual(row["total_ns"], sum(node["total_ns"] for node in zones))
                self.assertGreater(heap["self_ns"], 0)
                self.assertEqual(objects["total_ns"] + arrays["total_ns"],
                                 objects["self_ns"] + arrays["self_ns"] + heap["total_ns"])
                self.assertLess(heap["total_ns"], report["totals"]["cpu_ns"])

    def test_the_environment_gets_the_counts_of_the_option(self):
        expected = counts(json.loads(self.work("-XX:RuntimeTimesFormat=json").stderr))
        self.assertGreater(expected[3], 6000)
        for path, named in (("a.json", ""), ("b.JSON", ""), ("c.txt", "json"), ("d", "JSON"),
                            ("e.json", "txt")):
            with self.subTest(path):
                self.work("-XX:+PrintRuntimeTimes",
                          env={"RT_TIMING_OUTPUT": path, "RT_TIMING_FORMAT": named})
                self.assertEqual(counts(json.loads((self.dir / path).read_text())), expected)

    def test_a_format_shows_as_much_alone_as_beside_json(self):
        refusal = self.rtvm("-XX:RuntimeTimesFormat=none", *self.path, "Work").stderr
        formats = re.findall(r"\b(?!or\b)[a-z]+", refusal.split("Use ")[1])
        self.assertIn("summary", formats)
        for name in set(formats) - {"pprof"}:
            with self.subTest(name):
                alone, beside = (self.work(f"-XX:RuntimeTimesFormat={name}", env=env).stderr
                                 for env in ({}, {"RT_TIMING_OUTPUT": "all.json"}))
                for sign in r"[\d.]+ k allocations", r"heap.allocations", r"java\.lang\.", "pause":
                    first, second = (re.search(sign, text) for text in (alone, beside))
                    self.assertEqual(first and first[0], second and second[0])

    def test_compiled_code_counts_only_for_a_run_that_shows_it(self):
        def code_size(*options, **env):
            out = self.work("-XX:+PrintCompilation", *options, env=env).stdout
            return re.search(r"Work.churn\(int\): \d+ bytes to (\d+)", out)[1]

        plain, counting = code_size(), code_size("-XX:RuntimeTimesFormat=summary")
        self.assertNotEqual(plain, counting)
        self.assertEqual(code_size("-XX:+PrintRuntimeTimes"), plain)
        self.assertEqual(code_size("-XX:RuntimeTimesFile=times.txt"), plain)
        self.assertEqual(code_size(RT_TIMING_OUTPUT="times.folded"), plain)
        self.assertEqual(code_size(RT_TIMING_OUTPUT="times.html"), counting)
        self.assertEqual(code_size(RT_TIMING_BACKENDS="usdt"), counting)

    def test_a_timed_block_is_exact_in_any_run(self):
        for options in [], ["-XX:+PrintRuntimeTimes"], ["-XX:RuntimeTimesFile=times.json"]:
            with self.subTest(options):
                out = self.rtvm("-Xmx2m", *options, *self.path, "Blocks").stdout
                self.assertEqual(re.findall(r"\(([^(]*) allocations: ([\d.]+ \w+)", out),
                                 [("42", "1008 bytes"), ("54", "1.266 KiB"),
                                  ("600.00 k", "13.733 MiB")], out)

    def test_a_periodic_report_has_what_is_still_in_the_buffers(self):
        path = self.dir / "live.json"
        command = [RTVM, f"-XX:RuntimeTimesFile={path}", *self.path, "Work", "100", "sleep"]
        with Popen(command, stdout=PIPE, text=True,
                   env={**os.environ, "RT_TIMING_INTERVAL": "5ms"}) as vm:
            self.assertEqual([vm.stdout.readline() for _ in range(2)], ["worked\n", "asleep\n"])
            for _ in range(2):  # The first may have been begun before the last line.
                path.unlink(missing_ok=True)
                while not path.exists() and vm.poll() is None:
                    time.sleep(0.005)
            vm.kill()
        report = json.loads(path.read_text())
        self.assertEqual(report["problems"], [])
        _, ended = json_report(self.dir, *self.path, "Work", 100, "return")
        # The run that sleeps also makes a shutdown hook, after its last collection.
        self.assertGreater(counts(report)[3], counts(ended)[3])


if __name__ == "__main__":
    unittest.main()
