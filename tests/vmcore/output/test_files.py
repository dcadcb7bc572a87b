"""Report files: their names and formats, whole or not at all, and never over another's."""

import json
import os
import stat
import unittest

from harness import BUILD, linux_only, run
from scripted_host import HOST, HostCase, totals

SHARED_LIBRARY = BUILD / ".libs/librt-timing.so"


class Names(HostCase):
    def test_extension_chooses_the_format(self):
        for name, start in [("r.json", '{"format"'), ("R.JSON", '{"format"'), ("r.folded", "a "),
                            ("r.txt", "        5000 usec"), ("r", "        5000 usec")]:
            self.host("zone a 5", name)
            self.assertTrue((self.dir / name).read_text().startswith(start), name)

    def test_format_can_be_named(self):
        self.host("zone a 5", "r.txt", format="JSON")
        self.assertEqual(totals(self.dir / "r.txt"), {"a": 5})
        result = self.host("zone a 5", "r.json", format="jason")
        self.assertIn("RT_TIMING_FORMAT=jason", result.stderr)
        self.assertEqual(totals(self.dir / "r.json"), {"a": 5})

    def test_percent_p_is_the_process_id(self):
        process = self.start("zone a 5 pause", "%p-100%%-%q.json")
        self.finish(process)
        self.assertEqual(self.files(), [f"{process.pid}-100%-%q.json"])

    def test_relative_path_survives_chdir(self):
        (self.dir / "a/b").mkdir(parents=True)
        self.host("chdir a zone a 5 chdir b", "r.json")
        self.assertEqual(totals(self.dir / "r.json"), {"a": 5})

    def test_trace_file_switches_the_timeline_on(self):
        self.host("zone a 5", "r.trace.json")
        events = json.loads((self.dir / "r.trace.json").read_text())["traceEvents"]
        self.assertEqual([(e["name"], e["dur"]) for e in events if e["ph"] == "X"], [("a", 5000)])

    def test_report_to_replaces_its_file_each_time(self):
        self.succeed(HOST, "zone", "a", 5, "report", "r.json", "", "zone", "a", 1,
                     "report", "r.json", "", "report", "r.csv", "json", cwd=self.dir)
        self.assertEqual(self.files(), ["r.csv", "r.json"])
        self.assertEqual(totals(self.dir / "r.json"), {"a": 6})
        self.assertEqual(totals(self.dir / "r.csv"), {"a": 6})

    def test_report_to_sets_errno(self):
        for path, form, cause in [("r", "jason", "Invalid argument"), ("no/r", "", "No such file"),
                                  (".", "", "Is a directory"), ("x" * 5000, "", "too long")]:
            self.assertIn(cause, run(HOST, "report", path, form, cwd=self.dir).stderr)
        self.assertEqual(self.files(), [])

    def test_the_hosts_output_is_written_beside_the_environments(self):
        self.host("output own.json zone a 5", "r.json")
        self.assertEqual([totals(self.dir / name) for name in self.files()], [{"a": 5}] * 2)


class Metrics(HostCase):
    def test_no_two_files_of_a_folder_share_a_series(self):
        self.host("zone a 5 report c.prom prometheus", "a.prom")
        self.host("zone a 5 fork zone a 1 exit 0", "b.prom")
        self.assertEqual(len(self.files()), 4)
        for name in self.files():
            series = [line for line in (self.dir / name).read_text().splitlines() if line[0] != "#"]
            self.assertIn(f'rt_timing_runs_total{{timer="a",report="{name}"}} 1', series)
            for line in series:
                self.assertIn(f'report="{name}"}} ', line)

    def test_the_name_is_that_of_the_file_that_was_free(self):
        slow = self.start("zone a 5 pause", "r.prom")
        self.host("zone a 6", "r.prom")
        self.finish(slow)
        other = f"r.{slow.pid}.prom"
        self.assertIn(f'report="{other}"', (self.dir / other).read_text())

    def test_a_summary_has_the_exact_sum_and_count_of_its_runs(self):
        self.host("zone a 100 histogram a zone a 5 zone a 77", "r.prom")
        for name, value in ("sum", "0.082000000"), ("count", "2"):
            self.assertRegex((self.dir / "r.prom").read_text(),
                             rf'\nrt_timing_run_seconds_{name}{{timer="a",.*}} {value}\n')

    def test_a_stream_bears_the_programs_name(self):
        result = self.host("zone a 5", "/dev/stdout", format="prometheus")
        self.assertIn('rt_timing_runs_total{timer="a",report="host"} 1\n', result.stdout)


class Failures(HostCase):
    def test_warning_names_the_file_and_the_cause(self):
        for path, cause in [("no/r.json", "No such file"), ("/dev/full", "No space left")]:
            result = self.host("say hello zone a 5", path)
            self.assertEqual(result.stdout, "hello\n")
            self.assertRegex(result.stderr, f"^rt-timing: cannot write .*{path}: {cause}.*\n$")

    def test_failed_write_leaves_the_old_report(self):
        self.host("zone a 5", "r.json")
        result = self.host("many 500 limit-files 10000", "r.json")
        self.assertIn("File too large", result.stderr)
        self.assertEqual(self.files(), ["r.json"])
        self.assertEqual(totals(self.dir / "r.json"), {"a": 5})

    def test_closed_pipe_does_not_kill_the_host(self):
        process = self.start("zone a 5 pause", "/dev/stdout")
        process.stdout.close()
        self.assertIn("Broken pipe", self.finish(process))


class SpecialFiles(HostCase):
    def test_redirected_stream_keeps_what_the_host_wrote(self):
        with open(self.dir / "log", "w") as log:
            self.finish(self.spawn(HOST, "say", "hello", "zone", "a", 5, stdout=log,
                                   env={"RT_TIMING_OUTPUT": "/dev/stdout"}))
        self.assertEqual((self.dir / "log").read_text(), "hello\n        5000 usec      a\n\n")

    def test_stderr(self):
        self.assertIn("5000 usec", self.host("zone a 5", "/dev/stderr").stderr)

    def test_fifo_is_written_to(self):
        os.mkfifo(self.dir / "r.json")
        with open(os.open(self.dir / "r.json", os.O_RDONLY | os.O_NONBLOCK)) as reader:
            self.host("zone a 5", "r.json")
            self.assertEqual(json.load(reader)["timers"][0]["name"], "a")
        self.assertTrue((self.dir / "r.json").is_fifo())

    def test_fifo_with_no_reader_does_not_hold_the_host(self):
        os.mkfifo(self.dir / "r.json")
        self.assertIn("nobody is reading", self.host("zone a 5", "r.json").stderr)

    def test_link_and_permissions_stay(self):
        (self.dir / "r.json").symlink_to("target")
        self.host("zone a 5", "r.json")
        (self.dir / "target").chmod(0o600)
        self.host("zone a 6", "r.json")
        self.assertTrue((self.dir / "r.json").is_symlink())
        self.assertEqual(totals(self.dir / "target"), {"a": 6})
        self.assertEqual(stat.S_IMODE((self.dir / "target").stat().st_mode), 0o600)


class OnePath(HostCase):
    def all_reports(self):
        return sorted(list(totals(self.dir / name).items()) for name in self.files())

    def need_marks(self):
        try:
            os.setxattr(self.dir, "user.probe", b"1")
        except OSError:
            self.skipTest("this file system has no extended attributes")

    def test_rerun_replaces_the_report_without_a_word(self):
        for ms in 5, 6, 7:
            self.assertEqual(self.host(f"zone a {ms}", "r.json").stderr, "")
            self.assertEqual(self.all_reports(), [[("a", ms)]])

    def test_rerun_of_a_script_does_too(self):
        for ms in 5, 6, 7:
            self.succeed("sh", "-c", f'"$0" zone a {ms}; true', HOST, cwd=self.dir,
                         env={"RT_TIMING_OUTPUT": "r.json"})
            self.assertEqual(self.all_reports(), [[("a", ms)]])

    def test_report_written_meanwhile_is_kept(self):
        self.host("zone stale 1", "r.trace.x.json")
        slow = self.start("zone slow 5 pause", "r.trace.x.json")
        self.host("zone quick 6", "r.trace.x.json")
        other = f"r.{slow.pid}.trace.x.json"
        self.assertIn(other, self.finish(slow))
        self.assertEqual(totals(self.dir / "r.trace.x.json"), {"quick": 6})
        self.assertEqual(totals(self.dir / other), {"slow": 5})

    def test_processes_that_end_at_once(self):
        self.host("zone stale 1", "r.json")
        processes = [self.start(f"zone a {ms} pause", "r.json") for ms in range(1, 9)]
        for process in processes:
            print(file=process.stdin, flush=True)
        for process in processes:
            self.finish(process)
        reports = [report for report in self.all_reports() if report != [("stale", 1)]]
        self.assertEqual(reports, [[("a", ms)] for ms in range(1, 9)])

    @linux_only("mark on a file")
    def test_processes_of_one_script_one_after_another(self):
        self.need_marks()
        self.succeed("sh", "-c", '"$0" zone a 1; "$0" zone a 2; "$0" zone a 3; true', HOST,
                     cwd=self.dir, env={"RT_TIMING_OUTPUT": "r.json"})
        self.assertEqual(self.all_reports(), [[("a", 1)], [("a", 2)], [("a", 3)]])

    def test_forked_child_leaves_the_name_to_its_parent(self):
        self.host("zone before 1 fork zone child 2 exit 0 zone after 3", "r.json")
        self.assertEqual(totals(self.dir / "r.json"), {"before": 1, "after": 3})
        self.assertIn([("child", 2)], self.all_reports())

    def test_daemon_inherits_the_name(self):
        process = self.start("zone parent 1 daemon zone daemon 2 pause", "r.json")
        process.wait()
        self.assertEqual(self.finish(process), "")
        self.assertEqual(totals(self.dir / "r.json"), {"daemon": 2})

    def test_forked_child_has_its_own_process_id(self):
        result = self.host("zone parent 1 fork zone child 2 exit 0", "%p.json")
        self.assertEqual(result.stderr, "")
        self.assertEqual(self.all_reports(), [[("child", 2)], [("parent", 1)]])

    def test_two_copies_of_the_library(self):
        if not SHARED_LIBRARY.exists():
            self.skipTest("there is no shared library")
        result = self.host(f"zone first 5 load {SHARED_LIBRARY} second", "%p.json")
        self.assertIn("is taken by another report", result.stderr)
        self.assertEqual(self.all_reports(), [[("first", 5)], [("second", 1)]])


if __name__ == "__main__":
    unittest.main()
