"""rt-timing run."""

import json
import os
import shlex
import shutil
import signal
import unittest

from command_case import COMMAND, CommandCase, figures
from harness import BUILD, installed, tool
from scripted_host import HOST, eventually, totals

# Each run takes the next time off a list, as its zone's.
NEXT_TIME = 'ms=$(head -n 1 times); sed -i 1d times; exec "$0" zone a "$ms" zone b 5 "$@"'


class Run(CommandCase):
    def series(self, times, *options, then=(), status=0):
        self.write("times", "".join(f"{ms}\n" for ms in times))
        return self.command("run", *options, "sh", "-c", NEXT_TIME, HOST, *then, status=status)

    def test_program_keeps_its_output_and_status(self):
        (self.dir / "tmp%p").mkdir()
        result = self.command("run", "--", HOST, "say", "-n", "zone", "a", 5, "exit", 3, status=3,
                              env={"TMPDIR": "tmp%p"})
        self.assertEqual(result.stdout, "-n\n")
        self.assertEqual(result.stderr, "        5000 usec      a\n\n")
        self.assertEqual(os.listdir(self.dir / "tmp%p"), [])

    def test_child_processes_add_up(self):
        script = '"$0" zone a 1 & cd /; "$0" zone a 2 fork zone b 4 exit 0; wait'
        stored = json.loads(self.command("run", "-f", "json", "-o", "-", "sh", "-c", script,
                                         HOST).stdout)
        self.assertEqual(figures(stored), {"a": 3, "b": 4})
        self.assertEqual(stored["totals"]["processes"], 3)

    def test_median_and_spread(self):
        result = self.series([999, 10, 30, 11, 12, 9], "-n", 5, "--warmup", 1, "-o", "r.json")
        self.assertRegex(result.stderr, r"11.000 ms +9.1% +9.000 ms +30.000 ms +1  a\n")
        self.assertNotIn("\r", result.stderr)
        stored = json.loads((self.dir / "r.json").read_text())
        self.assertEqual(figures(stored), {"a": 11, "b": 5})
        self.assertEqual([figures(run)["a"] for run in stored["runs"]], [10, 30, 11, 12, 9])
        self.assertEqual(self.command("report", "r.json").stdout, result.stderr)

    def test_runs_feed_diff(self):
        self.series([100, 101, 102, 99], "-n", 4, "-o", "old.json")
        self.series([120, 121, 122, 119], "-n", 4, "-o", "new.json")
        table = self.command("diff", "old.json", "new.json", "--fail-over", "5%", status=1).stdout
        self.assertIn("1 of 2 rows changed", table)
        self.assertIn("4 old runs against 4 new", table)

    def test_failing_run_ends_the_series_unless_ignored(self):
        result = self.series([1, 2, 3], "-n", 3, then=("exit", 4), status=4)
        self.assertIn("stopped at run 1 of 3", result.stderr)
        self.assertIn("3 runs", self.series([1, 2, 3], "-n", 3, "-i", then=("exit", 4)).stderr)

    def test_each_run_reads_its_input_from_the_start(self):
        with open(self.dir / self.write("input", "7\n")) as source:
            process = self.spawn(COMMAND, "run", "-n", 2, "sh", "-c",
                                 'read ms; "$0" zone a "$ms"', HOST, stdin=source)
            self.assertRegex(self.finish(process), "7.000 ms +7.000 ms")

    def test_progress_on_a_terminal(self):
        _, master = self.on_terminal("run", "-n", 3, HOST, "zone", "a", 1)
        self.assertIn("run 3 of 3", self.read_terminal(master))

    def test_trace_has_the_timeline(self):
        self.command("run", "-o", "r.trace.json", HOST, "zone", "a", 5)
        events = json.loads((self.dir / "r.trace.json").read_text())["traceEvents"]
        self.assertIn(5000, [event.get("dur") for event in events])

    def test_inherited_output_is_honoured(self):
        self.command("run", HOST, "zone", "a", 5, env={"RT_TIMING_OUTPUT": "r.json"})
        self.assertEqual(totals(self.dir / "r.json"), {"a": 5})

    def test_interval_shows_a_running_program_and_outlives_its_end(self):
        process = self.spawn(COMMAND, "run", "--interval", "10ms", "-o", "r.json", HOST,
                             "open", "a", 7, "pause")
        path = self.dir / "r.json"
        eventually(lambda: path.exists() and totals(path) == {"a": 7})
        process.terminate()
        process.wait()
        self.assertIn("ended by signal 15", self.finish(process, 128 + signal.SIGTERM))
        self.assertEqual(totals(path), {"a": 7})

    def test_a_program_that_a_signal_ends_gives_its_report(self):
        process = self.spawn(COMMAND, "run", "-o", "r.json", HOST, "open", "a", 7, "pause")
        process.stdout.readline()
        process.terminate()
        process.wait()
        self.assertIn("ended by signal 15", self.finish(process, 128 + signal.SIGTERM))
        self.assertEqual(totals(self.dir / "r.json"), {"a": 7})

    def test_the_recorder_survives_the_stored_format(self):
        script = "histogram a zone a 10 spans 2 zone a 3 report own.json json".split()
        self.command("run", "-o", "r.json", HOST, *script,
                     env={"RT_TIMING_HISTORY": "10ms", "RT_TIMING_TIMELINE": "last:1"})
        own, stored = (json.loads((self.dir / name).read_text()) for name in ("own.json", "r.json"))
        self.assertEqual([run["cpu_ns"] for run in stored["worst"]], [10_000_000, 3_000_000])
        self.assertEqual([span["end_ns"] // 1_000_000 for span in stored["history"]], [10, 13])
        self.assertEqual(len(stored["timeline"]["events"]), 1)
        for key in "worst", "history", "timeline":
            self.assertEqual(stored[key], own[key])

    def test_no_report_is_explained(self):
        for program, status, message in [
            (["true"], 2, "does not use librt-timing"), (["false"], 1, "wrote no report"),
            ([HOST, "zone", "a", 1, "vanish"], 2, "_exit"),
            ([HOST, "zone", "a", 1, "raise", 9], 137, "signal 9"),
            (["./gone"], 127, "cannot run ./gone"), (["/dev/null"], 126, "Permission denied"),
        ]:
            result = self.command("run", "-o", "r.json", *program, status=status)
            self.assertIn(message, result.stderr)
        self.assertEqual(self.files(), [])

    def test_bad_output_is_found_before_the_run(self):
        result = self.command("run", "-o", "no/r.json", HOST, "say", "ran", status=2)
        self.assertEqual(result.stdout, "")
        self.assertIn("no/r.json: No such file", result.stderr)


class Adapters(CommandCase):
    OPENMP = "int main(void) {\n#pragma omp parallel num_threads(2)\n#pragma omp task\n;\n}\n"

    def adapter(self, name):
        if "-fsanitize" in os.environ.get("CFLAGS", ""):
            self.skipTest("the adapter would need a sanitizer's runtime in its host")
        return installed(BUILD / f".libs/librt-timing-{name}.so")

    def compile(self, source, *options):
        self.succeed(*shlex.split(os.environ["CC"]), self.write("a.c", source), *options,
                     cwd=self.dir)
        return "./a.out"

    def test_openmp_from_a_folder_with_an_awkward_name(self):
        (self.dir / "a b:c").mkdir()
        shutil.copy(self.adapter("openmp"), self.dir / "a b:c")
        program = self.compile(self.OPENMP, "-fopenmp")
        for folder in "", "a b:c":
            self.command("run", "--openmp", "-o", "r.json", "sh", "-c", program,
                         env={"RT_TIMING_ADAPTERS": folder})
            self.assertTrue(json.loads((self.dir / "r.json").read_text())["tasks"])

    def test_openmp_where_it_cannot_work(self):
        self.adapter("openmp")
        for program, message in [(["true"], "no OpenMP runtime"),
                                 ([HOST, "zone", "a", 1], "no OpenMP runtime"),
                                 ([self.compile("int main(void) {}", "-static")], "static binary")]:
            self.assertIn(message, self.command("run", "--openmp", *program, status=2).stderr)

    def test_java(self):
        self.adapter("hotspot")
        self.command("run", "--java", "-o", "r.json", tool("java"), "-version")
        self.assertIn("hotspot.process", totals(self.dir / "r.json"))
        self.assertIn("not a JVM", self.command("run", "--java", "true", status=2).stderr)

    def test_adapter_that_is_not_installed(self):
        result = self.command("run", "--java", "true", status=2, env={"RT_TIMING_ADAPTERS": "."})
        self.assertIn("no librt-timing-hotspot.so", result.stderr)


if __name__ == "__main__":
    unittest.main()
