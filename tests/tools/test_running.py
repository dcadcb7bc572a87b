"""rt-timing run."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import termios
import unittest

from command_case import COMMAND, DATA, CommandCase, figures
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

    def test_each_run_gets_all_of_a_pipe_or_a_named_input(self):
        count = 'exec "$0" zone a "$(wc -l)"'
        lines = "line\n" * 50_000
        for options in [], ["--input", "-"], ["--input", self.write("input", lines)]:
            result = self.command("run", "-n", 3, *options, "sh", "-c", count, HOST,
                                  input="" if "input" in options else lines)
            self.assertRegex(result.stderr, "50.000 s +0.0% +50.000 s +50.000 s")
        self.assertIn("--input: gone: No such",
                      self.command("run", "--input", "gone", "true", status=2).stderr)

    def test_a_pipe_that_no_run_reads_is_left_alone(self):
        loop = 'while read ms; do "$0" run -n 2 "$1" zone a "$ms"; done'
        errors = self.succeed("sh", "-c", loop, COMMAND, HOST, input="1\n2\n3\n").stderr
        self.assertEqual(errors.count("2 runs"), 3)
        endless = self.spawn(COMMAND, "run", "-n", 2, HOST, "zone", "a", 1)
        self.assertEqual(endless.wait(), 0)

    def test_preparation_comes_before_each_run_and_is_not_timed(self):
        prepare = f"cat; echo 4 >times; {shlex.quote(str(HOST))} zone setup 9"
        self.series([], "-n", 2, "--prepare", prepare, "-o", "r.json")
        runs = json.loads((self.dir / "r.json").read_text())["runs"]
        self.assertEqual([figures(run) for run in runs], [{"a": 4, "b": 5}] * 2)
        self.assertIn("--prepare ended with status 3",
                      self.series([1], "--prepare", "exit 3", status=2).stderr)

    def test_a_stored_run_has_its_origin(self):
        self.command("run", "--label", "v1", "-o", "r.json", HOST, "say", "it's", "zone", "a", 1,
                     "exit", 3, status=3)
        origin = json.loads(self.command("merge", "r.json").stdout)["origin"]
        self.assertEqual(shlex.split(origin.pop("command"))[:3], [str(HOST), "say", "it's"])
        self.assertRegex(origin.pop("date"), r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$")
        self.assertEqual(origin, {"status": 3, "host": os.uname().nodename, "label": "v1"})

    def test_failed_runs_never_pass(self):
        self.series([9] * 5, "-n", 5, "-o", "good.json")
        self.series([9] * 5, "-n", 5, "-i", "-o", "bad.json", then=("exit", 4))
        self.command("merge", "good.json", "bad.json", "-o", "merged.json")
        self.command("run", "-n", 5, "-o", "cut.json", "sh", "-c",
                     'mkdir once && exec "$0" zone a 9 zone b 5', HOST, status=1)
        for old, new, warning in [("good", "bad", "5 of 5 new runs failed, the last with status 4"),
                                  ("merged", "good", "1 of 1 old run failed"),
                                  ("good", "cut", "cut short by one that failed with status 1")]:
            result = self.command("diff", f"{old}.json", f"{new}.json", "--fail-over=5", status=2)
            self.assertIn(warning, result.stderr)
            self.assertNotIn("OK", result.stdout)

    def test_ctrl_c_is_what_ends_the_command(self):
        (self.dir / "tmp").mkdir()
        script = [str(HOST), "open", "a", "7", "pause"]
        for words in ["run", *script], ["compare", *["exec " + shlex.join(script)] * 2]:
            process = self.spawn(COMMAND, *words, env={"TMPDIR": "tmp"}, stderr=subprocess.STDOUT)
            process.stdout.readline()
            process.send_signal(signal.SIGINT)
            self.assertEqual(process.wait(), -signal.SIGINT)
            self.assertEqual(os.listdir(self.dir / "tmp"), [])
        self.command("run", HOST, "zone", "a", 1, "exit", 130, status=130)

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


class PrintedReport(CommandCase):
    LOG = DATA / "gcc.log"

    def stored(self):
        return figures(json.loads((self.dir / "r.json").read_text()))

    def test_is_taken_from_either_stream_which_stays_as_it_was(self):
        expected = figures(self.read(self.LOG.read_bytes()))
        for stream, redirection in ("stdout", ""), ("stderr", ">&2"):
            result = self.command("run", "-o", "r.json", "sh", "-c", f'cat "$0" {redirection}',
                                  self.LOG, text=False)
            self.assertEqual(getattr(result, stream), self.LOG.read_bytes())
            self.assertEqual(self.stored(), expected)

    def test_is_taken_from_a_file_without_what_was_there(self):
        for mode in "r+", "a":
            with open(self.dir / self.write("log", self.LOG.read_bytes()), mode) as log:
                log.seek(0, os.SEEK_END)
                self.finish(self.spawn(COMMAND, "run", "-o", "r.json", "cat", self.LOG, stdout=log))
            self.assertEqual((self.dir / "log").read_bytes(), 2 * self.LOG.read_bytes())
            self.assertEqual(self.stored(), figures(self.read(self.LOG.read_bytes())))

    def test_counts_only_without_a_written_one(self):
        self.command("run", "-o", "r.json", "sh", "-c", 'cat "$0"; "$1" zone a 1', self.LOG, HOST)
        self.assertEqual(self.stored(), {"a": 1})

    def test_a_damaged_one_is_named(self):
        cut = self.write("cut", "".join(self.LOG.read_text().partition(" TOTAL")[:1]))
        self.assertIn("TOTAL", self.command("run", "-o", "r.json", "sh", "-c", f"cat {cut}",
                                            status=2).stderr)

    def test_a_program_on_a_terminal_has_one_and_is_heard_at_once(self):
        script = 'test -t 1 -a -t 2 && stty -echo <&1 && echo ask && read answer && cat "$0"'
        process, master = self.on_terminal("run", "-o", "r.json", "sh", "-c", script, self.LOG)
        self.assertEqual(self.read_terminal(master, until="\n"), "ask\r\n")
        self.assertFalse(termios.tcgetattr(master)[3] & termios.ECHO)
        os.write(master, b"yes\n")
        self.assertEqual(self.read_terminal(master), self.LOG.read_text().replace("\n", "\r\n"))
        self.assertEqual(process.wait(), 0)

    def test_a_daemon_is_not_waited_for_and_keeps_its_output(self):
        script = 'exec 3<&0; cat "$0" >&2; (read word <&3; echo "$word") &'
        process = self.spawn(COMMAND, "run", "-o", "r.json", "sh", "-c", script, self.LOG)
        self.assertEqual(process.wait(), 0)
        self.assertEqual(process.communicate("late\n")[0], "late\n")

    def test_a_reader_that_leaves_ends_the_program(self):
        process = self.spawn(COMMAND, "run", "yes")
        process.stdout.close()
        self.assertEqual(process.wait(), 128 + signal.SIGPIPE)


class Compare(CommandCase):
    @staticmethod
    def sides(old, new):
        """Two commands that note their turn, and whose zone takes what the shell makes of each."""
        return [f"echo {side} | tee -a turns; exec {shlex.quote(str(HOST))} zone a {ms}"
                for side, ms in (("old", old), ("new", new))]

    def verdict(self, *arguments, status=0):
        return json.loads(self.command("compare", "-f", "json", *arguments, status=status).stdout)

    def test_takes_turns_in_a_random_order(self):
        verdict = self.verdict("-n", 30, "--warmup", 1, *self.sides(10, 12))
        self.assertEqual((verdict["old_runs"], verdict["rows"][0]["percent"]), (30, 20))
        turns = (self.dir / "turns").read_text().split()
        self.assertEqual(len(turns), 62)
        self.assertEqual(set(zip(turns[::2], turns[1::2])), {("old", "new"), ("new", "old")})

    def test_stops_when_the_verdict_is_clear(self):
        for new, status, outcome in (12, 1, "fail"), (10, 0, "ok"):
            verdict = self.verdict("--fail-over=5", "--only=a", *self.sides(10, new), status=status)
            self.assertEqual((verdict["new_runs"], verdict["outcome"]), (10, outcome))

    def test_goes_on_while_it_is_not(self):
        slow_start = "$(test $(grep -c new turns) -le 2 && echo 30 || echo 10)"
        verdict = self.verdict("--fail-over=5", "--only=a", "--budget=1h",
                               *self.sides(10, slow_start))
        self.assertEqual((verdict["new_runs"], verdict["outcome"]), (20, "ok"))

    def test_says_when_the_budget_ends(self):
        result = self.command("compare", "--budget=1ms", "--prepare=sleep 0.01", "--fail-over=50",
                              "--fail-undecided", "--only=a", *self.sides(10, 11), status=1)
        self.assertIn("the budget, 1.000 ms or 640 runs a side, ended after 1\n", result.stderr)
        self.assertIn("CANNOT TELL", result.stdout)

    def test_a_command_that_fails_is_trouble(self):
        sides = self.sides(10, "10 exit 1")
        self.assertIn("the new command ended with status 1",
                      self.command("compare", *sides, status=2).stderr)
        self.assertEqual(self.verdict("-i", "--only=a", "--fail-over=5", *sides,
                                      status=2)["outcome"], "runs-failed")
        self.assertIn("true wrote no report", self.command("compare", "true", "true",
                                                           status=2).stderr)

    def test_takes_printed_reports_and_shows_progress(self):
        command = f"cat {shlex.quote(str(DATA / 'cacao.txt'))}"
        _, master = self.on_terminal("compare", "-n", 2, command, command)
        self.assertRegex(self.read_terminal(master), "(?s)new: run 2 of 2.*UNCHANGED")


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
