"""Reports of a process that does not end politely."""

import json
import os
import signal
import unittest

from harness import BUILD
from scripted_host import MS, HostCase, eventually, totals

SHARED_LIBRARY = BUILD / ".libs/librt-timing.so"

forks_beside_a_thread = unittest.skipIf("-fsanitize" in os.environ.get("CFLAGS", ""),
                                        "the sanitizers' runtimes do not survive such a fork")


class Periodic(HostCase):
    def await_report(self, expected, name="r.json"):
        path = self.dir / name
        eventually(lambda: path.exists() and totals(path) == expected)

    def test_killed_process_leaves_its_open_zone(self):
        for ending, status in ("vanish", 0), (f"raise {signal.SIGKILL.value}", -signal.SIGKILL):
            (self.dir / "r.json").unlink(missing_ok=True)
            process = self.start(f"open a 7 pause {ending}", "r.json", interval="10ms")
            self.await_report({"a": 7})
            self.finish(process, status)
            self.assertEqual(totals(self.dir / "r.json"), {"a": 7})

    def test_a_host_can_finish_before_it_vanishes(self):
        for ending in "vanish", "zone a 1 finish exit 0":
            (self.dir / "r.json").unlink(missing_ok=True)
            self.finish(self.start(f"zone a 7 pause finish {ending}", "r.json", interval="9s"))
            self.assertEqual(totals(self.dir / "r.json"), {"a": 7})

    def test_reader_never_finds_half_a_report(self):
        process = self.start("many 2000 pause", "r.json", interval="1ms")
        path = self.dir / "r.json"
        eventually(lambda: path.exists() and len(totals(path)) == 1999)
        for _ in range(30):
            self.assertEqual(len(totals(path)), 1999)
        process.kill()
        process.wait()
        self.assertEqual(len(totals(path)), 1999)

    def test_last_report_is_that_of_the_exit(self):
        self.host("crowd 20000", "r.json", interval="1ms")
        self.assertEqual(self.files(), ["r.json"])
        report = json.loads((self.dir / "r.json").read_text())
        self.assertEqual(report["timers"][0]["total_ns"], 4 * 20000 * MS)

    def test_running_process_keeps_its_name(self):
        server = self.start("zone server 5 pause", "r.json", signal="USR1")
        server.send_signal(signal.SIGUSR1)
        self.await_report({"server": 5})
        self.assertIn("is taken", self.host("zone other 1", "r.json").stderr)
        self.assertEqual(totals(self.dir / "r.json"), {"server": 5})

        server.kill()
        server.wait()
        self.assertEqual(self.host("zone again 1", "r.json").stderr, "")
        self.assertEqual(totals(self.dir / "r.json"), {"again": 1})

    def test_deleted_report_comes_back(self):
        process = self.start("zone a 5 pause", "r.json", interval="5ms")
        self.await_report({"a": 5})
        (self.dir / "r.json").unlink()
        self.await_report({"a": 5})
        self.assertEqual(self.finish(process), "")

    def test_each_signal_gives_a_report(self):
        process = self.start("zone a 5 pause zone a 1 pause vanish", "r.json", signal="sigusr2")
        self.assertEqual(self.files(), [])
        for ms in 5, 6:
            process.send_signal(signal.SIGUSR2)
            self.await_report({"a": ms})
            if ms == 5:
                self.resume(process)
        self.assertEqual(self.finish(process), "")

    def test_hosts_own_handler_is_left_alone(self):
        number = signal.SIGUSR1.value
        result = self.host(f"handle {number} zone a 5 raise {number}", "r.json", signal="USR1")
        self.assertEqual(result.stdout, "handled\n")
        self.assertIn("handles that signal itself", result.stderr)

    def test_bad_settings_are_named_and_the_report_still_comes(self):
        result = self.host("zone a 5", "r.json", interval="often", signal="KILL")
        self.assertIn("RT_TIMING_INTERVAL=often", result.stderr)
        self.assertIn("RT_TIMING_SIGNAL=KILL", result.stderr)
        self.assertEqual(totals(self.dir / "r.json"), {"a": 5})
        self.assertIn("without RT_TIMING_OUTPUT", self.host("zone a 5", "", interval=1).stderr)

    def test_failure_is_warned_of_once_and_counted(self):
        process = self.start("zone a 5 pause", "later/r.json", interval="1ms")
        self.assertIn("No such file", process.stderr.readline())
        (self.dir / "later").mkdir()
        self.assertEqual(self.finish(process), "")
        self.assertTrue(json.loads((self.dir / "later/r.json").read_text())["problems"])

    @forks_beside_a_thread
    def test_forked_child_reports_too(self):
        process = self.start("zone parent 1 fork open child 7 pause vanish exit 0", "r.json",
                             interval="10ms")
        self.await_report({"child": 7}, f"r.{process.paused}.json")
        self.finish(process)
        self.assertEqual(totals(self.dir / "r.json"), {"parent": 1})

    @forks_beside_a_thread
    def test_forks_during_a_report_do_not_mix_with_it(self):
        script = "many 300 pause" + " fork zone child 2 exit 0" * 20
        process = self.start(script, "%p.json", interval="1ms")
        self.assertEqual(self.finish(process), "")
        reports = [totals(self.dir / name) for name in self.files()]
        self.assertEqual(reports.count({"child": 2}), 20)
        self.assertEqual(len(totals(self.dir / f"{process.pid}.json")), 299)

    def test_process_ends_with_the_hosts_last_thread(self):
        if "-fsanitize=thread" in os.environ.get("CFLAGS", ""):
            self.skipTest("ThreadSanitizer's own thread keeps the process alive")
        self.host("zone a 5 leave-thread", "r.json", interval="10ms")
        self.assertEqual(totals(self.dir / "r.json"), {"a": 5})

    def test_unloaded_library_reports_and_the_host_runs_on(self):
        if not SHARED_LIBRARY.exists():
            self.skipTest("there is no shared library")
        process = self.start(f"load {SHARED_LIBRARY} plugin unload pause", "r.json", interval="1ms")
        eventually(lambda: any(totals(path) == {"plugin": 1} for path in self.dir.glob("r*.json")))
        self.finish(process)

    def test_no_thread_or_descriptor_unless_asked(self):
        def resources(**settings):
            process = self.start("zone a 5 pause", **settings)
            return [len(os.listdir(f"/proc/{process.pid}/{part}")) for part in ("task", "fd")]
        self.assertEqual(resources(output="r.json"), resources(output=""))


if __name__ == "__main__":
    unittest.main()
