"""Reports and warnings inside a process that treats the library as real VMs do."""

import json
import os
import pty
import resource
import shlex
import signal
import socket
import subprocess
import time
import unittest

from harness import BUILD, HANG_SECONDS, run, static_library
from scripted_host import HOST, HostCase, eventually, totals

HARSH = BUILD / "tests/vmcore/output/harsh"
ALLOCATOR = BUILD / "tests/vmcore/output/allocator"
IS_LINUX = os.environ["RT_PLATFORM"] == "linux"
IS_SANITIZED = "-fsanitize" in os.environ.get("CFLAGS", "")
WARNS = {"RT_TIMING_CLOCK": "sundial", "RT_TIMING_OUTPUT": "no/r.json"}

unsanitized = unittest.skipIf(IS_SANITIZED, "the sanitizers' runtimes do not survive this")
uncounted = unittest.skipIf("--coverage" in os.environ.get("CFLAGS", ""),
                            "gcov writes files of its own at exit")


class HarshCase(HostCase):
    def play(self, scene, output="", **settings):
        return self.succeed(HARSH, *scene.split(), cwd=self.dir, errors="replace",
                            env=self.environment(output, settings))

    def closing(self, *descriptors):
        for descriptor in descriptors:
            self.addCleanup(os.close, descriptor)
        return descriptors

    def full_pipe(self):
        _, end = self.closing(*os.pipe())
        os.set_blocking(end, False)
        with self.assertRaises(BlockingIOError):
            while True:
                os.write(end, b"x" * 4096)
        os.set_blocking(end, True)
        return end

    def names(self, name="r.json"):
        return [timer["name"] for timer in json.loads((self.dir / name).read_text())["timers"]]


class Warnings(HarshCase):
    def survives(self, stderr, **options):
        host = self.spawn(HOST, "zone", "a", 5, "say", "on", env=WARNS, stderr=stderr, **options)
        self.assertEqual((host.communicate(timeout=HANG_SECONDS)[0], host.returncode), ("on\n", 0))

    def test_stderr_is_a_broken_pipe(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.survives(*self.closing(writer))

    def test_stderr_is_a_full_pipe(self):
        self.survives(self.full_pipe())

    @uncounted
    def test_stderr_is_past_the_limit_on_file_size(self):
        with open(self.dir / "log", "w") as log:
            self.survives(log, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9, 9)))

    def test_no_control_character_reaches_the_terminal(self):
        raw = bytes([*range(1, 0x20), *range(0x7f, 0xa0)])
        text = raw + "".join(map(chr, [*range(0x80, 0xa0), 0x202e])).encode()
        value = os.fsdecode("é".encode() + text)
        warning = run(HOST, text=False, env={"RT_TIMING_CLOCK": value}).stderr
        self.assertIn("=é" + "".join(f"\\x{byte:02x}" for byte in text) + " is", warning.decode())

    def test_a_long_one_is_cut_to_a_line(self):
        for value in "\x9b" * 2000, "x" + "\x9b" * 2000, "é" * 2000, "xé" + "é" * 2000:
            warning = run(HOST, env={"RT_TIMING_CLOCK": value}).stderr
            self.assertRegex(warning, r"^rt-timing: [ -~é]{400,}\n$")


class Descriptors(HarshCase):
    def assert_untouched(self):
        self.assertEqual((self.dir / "own").read_text(), "")

    @unittest.skipUnless(IS_LINUX, "only Linux has a table of descriptors for one thread")
    @unsanitized
    def test_host_closes_and_reopens_at_any_moment(self):
        for output in "r.json", "/dev/stdout", "/dev/null", "no/r.json":
            self.play("churn-descriptors", output, interval="1ms")
            self.assert_untouched()
        report = json.loads((self.dir / "r.json").read_text())
        self.assertEqual((report["timers"][0]["count"], report["problems"]), (300, []))
        self.assertEqual(report["tasks"][0]["function"], "task")

    def test_nothing_goes_to_a_number_that_has_changed_hands(self):
        for output in "/dev/stdout", "/dev/stderr", "no/r.json":
            self.play("replace-descriptors", output)
            self.assert_untouched()

    @unsanitized
    @uncounted
    def test_a_report_never_takes_the_place_of_stdout(self):
        self.play("report-with-no-stdout", "exit.json")
        self.assertEqual([self.names(), self.names("exit.json")], [["a"], ["a"]])

    def test_no_descriptor_is_held_between_reports(self):
        def descriptors(output):
            process = self.start("zone a 5 pause", output, signal="USR1")
            if output:
                process.send_signal(signal.SIGUSR1)
                eventually((self.dir / output).exists)
            return lambda: len(os.listdir(f"/proc/{process.pid}/fd"))
        with_reports, without = descriptors("r.json"), descriptors("")
        eventually(lambda: with_reports() == without())


class SmallStack(HarshCase):
    @unsanitized
    def test_every_format_and_the_exit_fit_in_16_kib(self):
        for output in "r.html", "r.pb.gz":
            self.assertIn("cannot write", self.play("small-stack", output).stderr)
            self.assertTrue((self.dir / output).stat().st_size)
            (self.dir / "link").unlink()


class NeverEnding(HarshCase):
    @unsanitized
    def test_every_exit_ends(self):
        """All at once, since each takes most of ten seconds."""
        def start(scene, output, stdout=subprocess.DEVNULL, env=None, **settings):
            folder = self.dir / str(len(hosts))
            folder.mkdir()
            hosts.append(subprocess.Popen(
                [HARSH, *scene.split()], cwd=folder, stdout=stdout, stderr=subprocess.PIPE,
                env={**os.environ, **(env or {}), **self.environment(output, settings)}, text=True))
            self.addCleanup(hosts[-1].__exit__, None, None, None)
            self.addCleanup(hosts[-1].kill)
            return hosts[-1]

        hosts = []
        trickle, trickled = self.closing(*os.pipe())
        sockets = self.closing(*(end.detach() for end in socket.socketpair()))
        streams = [self.closing(*os.pipe())[1], trickled, sockets[0],
                   self.closing(*pty.openpty())[1]]
        stalled = [start("fill", "/dev/stdout", stream, format="json") for stream in streams]
        stalled.append(start("fill", "/dev/stdout", self.full_pipe(), interval="10ms"))
        start("print-report", "", self.closing(*os.pipe())[1])
        start("print-to-locked-stdout", "")
        if "musl" not in os.environ.get("CC", ""):  # Its own exit() waits for that lock.
            start("lock-stdout", "/dev/stdout")
        start("stick-in-callback", "r.json", interval="1ms")
        start("leave-main", "r.json", env={"NO_PROC": "1"}, interval="10ms")
        start("leave-main worker", "r.json", env={"NO_PROC": "1"}, interval="10ms")

        os.set_blocking(trickle, False)
        deadline = time.monotonic() + 60
        while any(host.poll() is None for host in hosts) and time.monotonic() < deadline:
            time.sleep(0.25)
            try:
                os.read(trickle, 1024)
            except BlockingIOError:
                pass
        self.assertEqual([host.poll() for host in hosts], [0] * len(hosts))
        for host in stalled:
            self.assertIn("its reader is too slow", host.stderr.read())
        self.assertEqual(self.names(f"{len(hosts) - 1}/r.json"), ["early", "late"])

    @unsanitized
    def test_a_process_that_never_uses_the_library_writes_nothing_and_ends(self):
        for output in "r.json", "":
            self.assertEqual(self.play("leave-main", output, interval="1ms").stderr, "")
        self.assertEqual(self.files(), [])


@unsanitized
class BeforeTheFirstUse(HarshCase):
    def test_a_child_has_its_periodic_reports(self):
        self.play("fork-first", "r.json", interval="1ms")
        self.assertIn("jit.parse", self.names())

    def test_the_thread_ends_with_the_library(self):
        if not IS_LINUX or b"ld-linux" not in HARSH.read_bytes():
            self.skipTest("this needs a count of threads, and a loader that unloads")
        self.succeed(*shlex.split(f"{os.environ['CC']} {os.environ.get('CFLAGS', '')}"), "-shared",
                     "-pthread", "-o", self.dir / "plugin.so", "-Wl,-u,rt_timing_timer",
                     *static_library())
        self.play("unload-unused ./plugin.so", "r.json", interval="1ms")
        self.assertEqual(self.files(), ["plugin.so"])


@unsanitized
class Interruptions(HarshCase):
    def test_no_call_is_a_cancellation_point(self):
        self.assertIn("sundial", self.play("cancel", "exit.json", clock="sundial").stderr)
        self.assertEqual(self.files(), ["exit.json", "own.json", "printed", "r.json"])

    def interrupt(self, scene, target):
        host = self.spawn(HARSH, scene, target, stdout=self.full_pipe(),
                          env=self.environment("r.json", {}))
        self.assertEqual(self.finish(host), "")
        self.assertEqual(len(self.names()), 3000)
        self.assertLessEqual(set(self.files()), {"r.json", "now.json"})
        (self.dir / "r.json").unlink()

    def test_a_handler_exits_in_a_report(self):
        for target in ["now.json", "/dev/stdout", "stdout"] * 3:
            self.interrupt("exit-in-report", target)

    def test_a_handler_jumps_out_of_a_report(self):
        for target in "now.json", "/dev/stdout", "stdout":
            self.interrupt("jump-from-report", target)


class OwnAllocator(HarshCase):
    def both_report(self, scene, env):
        result = run(ALLOCATOR, scene, cwd=self.dir, env=env)
        if result.returncode == 77:
            self.skipTest("this host replaces only glibc's malloc")
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        self.assertEqual(sum("child" in totals(self.dir / name) for name in self.files()), 1)
        self.assertEqual(len(self.files()), 2)

    def test_first_probe_and_fork_under_the_allocators_lock(self):
        self.both_report("first-probe", self.environment("%p.json", {"interval": "5ms"}))

    def test_fork_in_a_handler_that_interrupts_malloc(self):
        self.both_report("fork-in-handler", self.environment("%p.json", {"interval": "5ms"}))

    def test_host_that_sets_the_variables_itself(self):
        self.both_report("set-variables", {})


if __name__ == "__main__":
    unittest.main()
