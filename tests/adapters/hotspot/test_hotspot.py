"""The HotSpot agent, against the JVM's own accounts and the kernel's.

CPU time is compared with CPU time and wall time with wall time, so a crowded machine changes both
sides alike. To test another JDK, put its `java` first on the PATH. HOTSPOT_TESTS
names the classes to run.
"""

import json
import os
import re
import resource
import runpy
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

from harness import BUILD, HANG_SECONDS, SOURCE, Case, installed, missing, run, tool

LIBRARY = BUILD / ".libs/librt-timing-hotspot.so"
AGENT = f"-agentpath:{LIBRARY}"
MS = 1_000_000

javac_arguments = runpy.run_path(SOURCE / "bench/adapters/class_library.py")["javac_arguments"]
classes = tempfile.TemporaryDirectory()


def setUpModule():
    result = run(tool("javac"), "-d", classes.name, SOURCE / "tests/adapters/hotspot/Workload.java")
    assert result.returncode == 0, result.stderr


def tearDownModule():
    classes.cleanup()


def has_option(option):
    """Whether this JVM has it, and does not ignore it with a warning."""
    result = run(tool("java"), "-XX:+UnlockExperimentalVMOptions", option, "-version")
    return result.returncode == 0 and "Ignoring" not in result.stderr


def workload(*work):
    return ["-cp", classes.name, "Workload", *work]


def children_cpu_ns():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return (usage.ru_utime + usage.ru_stime) * 1e9


def read_rows(path):
    report = json.loads(path.read_text())
    assert report["problems"] == [], report["problems"]
    return {timer["name"].removeprefix("hotspot."): timer for timer in report["timers"]}


class Run:
    """One run of the workload: the agent's rows, and what the JVM printed."""

    def __init__(self, case, flags, *work):
        report, log = case.dir / "report.json", case.dir / "gc.log"
        before = children_cpu_ns()
        self.output = case.succeed(
            tool("java"), f"{AGENT}={report}", f"-Xlog:gc,gc+cpu,safepoint:file={log}", *flags,
            *workload(*work), env={"LC_ALL": "C"}).stdout
        self.kernel_ns = children_cpu_ns() - before
        self.rows = read_rows(report)
        self.log = log.read_text()

    def cpu(self, row):
        return self.rows[row]["table_ns"]

    def wall(self, row):
        return self.rows[row]["wall_ns"]

    def figure(self, pattern):
        return float(re.search(pattern + r"\s*([\d.]+)", self.output).group(1))

    def threads_ns(self, name):
        """The CPU time of the threads so named in the JVM's thread dump."""
        times = re.findall(rf'^"{name}[^"]*".* cpu=([\d.]+)ms', self.output, re.MULTILINE)
        assert times, f"no thread {name}"
        return sum(map(float, times)) * MS

    def logged(self, pattern):
        return [float(figure) for figure in re.findall(pattern, self.log, re.MULTILINE)]


class JvmCase(Case):
    def assertLater(self, ours, theirs, slack_ns=60 * MS, share=0.15):
        """Our reading comes at the JVM's death, a moment after the workload has printed its own."""
        self.assertGreaterEqual(ours, theirs * 0.99 - MS)
        self.assertLessEqual(ours, theirs * (1 + share) + slack_ns)

    def check_cpu_rows(self, jvm):
        # The kernel's account also has its own work of taking the process down.
        self.assertLater(jvm.kernel_ns, jvm.cpu("process"), share=0.05)
        for name, row in jvm.rows.items():
            self.assertEqual([row["table_ns"], row["wall_ns"]].count(None),
                             2 if name == "stalls_uncounted" else 1, name)
            parts = [part["table_ns"] for part in jvm.rows.values()
                     if part["parent"] == row["name"]]
            if parts and row["table_ns"] is not None:
                self.assertAlmostEqual(sum(parts), row["table_ns"], delta=MS)
                self.assertEqual(row["self_ns"], 0, name)
            elif row["table_ns"] is not None:
                self.assertEqual(row["self_ns"], row["table_ns"], name)
        self.assertLess(jvm.cpu("vm.native"), 0.05 * jvm.cpu("process"))

    def start(self, *command, **options):
        """A process whose JVM has said that it is ready."""
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                   text=True, **options)
        self.addCleanup(process.__exit__, None, None, None)
        self.assertEqual(process.stdout.readline(), "ready\n")
        return process


class Accounts(JvmCase):
    def check_compilers(self, jvm):
        self.assertLater(jvm.cpu("jit.c1"), jvm.threads_ns("C1 CompilerThread"))
        self.assertLater(jvm.cpu("jit.c2"), jvm.threads_ns("C2 CompilerThread"), 300 * MS)
        self.assertGreaterEqual(jvm.wall("compile.total"), jvm.figure("compilation_ms") * MS)
        self.assertAlmostEqual(jvm.rows["compile.total"]["count"] /
                               jvm.figure("Total compiled methods +:"), 1, delta=0.03)
        self.assertAlmostEqual(jvm.wall("compile.total") / 1e9 /
                               jvm.figure("Total compilation time +:"), 1, delta=0.25)

    def check_pauses(self, jvm):
        pauses = jvm.logged(r"Pause .* ([\d.]+)ms$")
        safepoints = jvm.logged(r"Safepoint .* Total: (\d+) ns")
        self.assertGreater(len(pauses), 0)
        # One stop of the world can hold two collections.
        self.assertLessEqual(jvm.rows["pauses"]["count"], len(safepoints))
        self.assertGreaterEqual(jvm.rows["pauses"]["count"], len(pauses) / 2)
        self.assertGreaterEqual(jvm.wall("pauses"), 0.95 * sum(pauses) * MS)
        self.assertGreaterEqual(jvm.wall("pauses"), 0.95 * jvm.figure("collection_ms") * MS)
        self.assertLessEqual(jvm.wall("pauses"), sum(safepoints))
        longest = jvm.rows["pauses"]["histogram"]["longest_ns"]
        self.assertGreaterEqual(longest, 0.95 * max(pauses) * MS)
        self.assertLessEqual(longest, max(safepoints))
        self.assertAlmostEqual(jvm.rows["safepoint.total"]["count"], len(safepoints), delta=3)
        self.assertAlmostEqual(jvm.wall("safepoint.total") / sum(safepoints), 1, delta=0.1)
        self.assertAlmostEqual(jvm.wall("safepoint.sync") + jvm.wall("safepoint.stopped"),
                               jvm.wall("safepoint.total"), delta=2)

    def check_classes(self, jvm):
        parts = ["class.app_loaders", "class.parse", "class.verify", "class.link",
                 "class.initialise"]
        self.assertAlmostEqual(sum(map(jvm.wall, parts)) / jvm.wall("class.total"), 1, delta=0.02)
        self.assertGreater(jvm.wall("boot.files"), 0)
        self.assertLess(jvm.rows["class.parse"]["count"], jvm.figure("classes"))

    def check_javac(self, collector, part):
        flags = [f"-XX:+Use{collector}GC", "-Xmx256m", "-Xmn16m", "-XX:+CITime",
                 "-XX:-UseDynamicNumberOfCompilerThreads"]
        jvm = Run(self, flags, "javac", *javac_arguments(self.dir, part))
        self.check_cpu_rows(jvm)
        self.check_compilers(jvm)
        self.check_pauses(jvm)
        self.check_classes(jvm)
        self.assertLater(jvm.cpu("app.main"), jvm.figure("main_ns"))
        self.assertLater(jvm.cpu("gc.vm_thread") + jvm.cpu("vm.operations"),
                         jvm.threads_ns("VM Thread"))
        return jvm

    def test_javac_under_serial(self):
        jvm = self.check_javac("Serial", "java/nio")
        self.assertEqual({row for row in jvm.rows if row.startswith("gc.")},
                         {"gc.vm_thread", "gc.total"})

    def test_javac_under_parallel(self):
        jvm = self.check_javac("Parallel", "java/nio")
        self.assertLater(jvm.cpu("gc.workers"), jvm.threads_ns("GC Thread#"))
        self.assertNotIn("gc.marking", jvm.rows)

    def test_javac_under_g1(self):
        jvm = self.check_javac("G1", "")
        self.assertLater(jvm.cpu("gc.workers"), jvm.threads_ns("GC Thread#"))
        self.assertLater(jvm.cpu("gc.marking"), jvm.threads_ns("G1 (?:Conc#|Main Marker)"))
        self.assertLater(jvm.cpu("gc.service"), jvm.threads_ns("G1 Service"))

    def test_gc_time_agrees_with_the_gc_log(self):
        """The log has the whole process's time in each pause, in ticks of 10 ms."""
        for collector in "Serial", "Parallel", "G1":
            with self.subTest(collector):
                jvm = Run(self, [f"-XX:+Use{collector}GC", "-Xms512m", "-Xmx512m",
                                 "-XX:TieredStopAtLevel=1"], "collect")
                times = jvm.logged(r"User=([\d.]+)s") + jvm.logged(r"Sys=([\d.]+)s")
                ours = sum(map(jvm.cpu, {"gc.vm_thread", "gc.workers"} & set(jvm.rows)))
                self.assertAlmostEqual(ours, sum(times) * 1e9,
                                       delta=0.1 * ours + len(times) * 10 * MS)

    def test_short_threads_keep_their_time_whatever_their_names(self):
        jvm = Run(self, ["-XX:+UseSerialGC"], "threads")
        self.assertLater(jvm.cpu("app.threads"), jvm.figure("threads_ns"))
        self.assertNotIn("gc.workers", jvm.rows)

    def test_compiler_threads_that_end_early_keep_their_time(self):
        jvm = Run(self, ["-XX:CICompilerCount=8", "-Xmx256m"], "retire",
                  *javac_arguments(self.dir, "java/nio"))
        self.check_cpu_rows(jvm)
        for compiler in "c1", "c2":
            self.assertGreaterEqual(jvm.cpu(f"jit.{compiler}"),
                                    0.99 * jvm.threads_ns(f"{compiler.upper()} EarlyCompiler"))

    def test_what_is_not_measured_is_left_out(self):
        jvm = Run(self, ["-XX:-UsePerfData", "-XX:TieredStopAtLevel=1"], "threads")
        self.assertEqual({row.split(".")[0] for row in jvm.rows} - {"gc", "pauses"},
                         {"process", "jit", "app", "vm"})
        self.assertNotIn("jit.c2", jvm.rows)

    def test_counters_need_no_shared_file(self):
        jvm = Run(self, ["-XX:+PerfDisableSharedMem"], "threads")
        self.assertGreater(jvm.wall("class.total"), 0)

    def test_periodic_reports_follow_a_server_and_outlast_it(self):
        report = self.dir / "live.json"
        server = subprocess.Popen(
            [tool("java"), AGENT, *workload("serve")], stdin=subprocess.PIPE,
            env={**os.environ, "RT_TIMING_OUTPUT": str(report), "RT_TIMING_INTERVAL": "0.1"})
        with server:
            try:
                for pauses in 1, 2, 3:
                    self.await_pauses(report, pauses)
                    server.stdin.write(b"\n")
                    server.stdin.flush()
            finally:
                server.kill()
        self.assertGreater(read_rows(report)["class.total"]["wall_ns"], 0)

    def await_pauses(self, report, count):
        deadline = time.monotonic() + HANG_SECONDS
        while not report.exists() or read_rows(report).get("pauses", {}).get("count", 0) < count:
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.1)


class Collectors(JvmCase):
    def churn(self, *flags):
        """The concurrent threads are busy until the JVM stops them, which is before its death."""
        jvm = Run(self, [*flags, "-Xmx48m"], "churn")
        self.check_cpu_rows(jvm)
        return jvm

    def check_zgc(self, *flags):
        jvm = self.churn("-XX:+UseZGC", *flags)
        self.assertLater(jvm.cpu("gc.workers"), jvm.threads_ns("[XZ]Worker"))
        self.assertLater(jvm.cpu("gc.service"), jvm.threads_ns("[XZ](?!Worker)"))
        # The log's figure also has the way back into Java, on which a thread may lose its CPU.
        stalls = jvm.logged(r"Allocation Stall \(.*\) ([\d.]+)ms$")
        self.assertAlmostEqual(jvm.wall("stalls") / MS / sum(stalls), 0.78, delta=0.28)
        self.assertNotIn("stalls_uncounted", jvm.rows)

    def test_zgc(self):
        self.check_zgc()

    def test_generational_zgc_where_that_is_a_choice(self):
        if not has_option("-XX:+ZGenerational"):
            self.skipTest("this JVM has one ZGC")
        self.check_zgc("-XX:+ZGenerational")

    def test_g1(self):
        jvm = self.churn("-XX:+UseG1GC")
        self.assertLater(jvm.cpu("gc.marking"), jvm.threads_ns("G1 (?:Conc#|Main Marker)"))
        self.assertLater(jvm.cpu("gc.refinement"), jvm.threads_ns("G1 Refine"))
        self.assertFalse({"stalls", "stalls_uncounted"} & set(jvm.rows))

    def test_shenandoah(self):
        if not has_option("-XX:+UseShenandoahGC"):
            self.skipTest("this JVM lacks Shenandoah")
        jvm = self.churn("-XX:+UseShenandoahGC")
        self.assertLater(jvm.cpu("gc.workers"), jvm.threads_ns("Shenandoah GC"))
        self.assertLater(jvm.cpu("gc.service"), jvm.threads_ns("Shenandoah (?!GC)"))
        self.assertIsNone(jvm.wall("stalls_uncounted"))
        self.assertIn("not counted", jvm.rows["stalls_uncounted"]["label"])


class Life(JvmCase):
    def test_table_goes_to_stderr_once_and_the_run_is_unchanged(self):
        command = workload("no such work")
        plain = run(tool("java"), *command)
        timed = run(tool("java"), AGENT, AGENT, *command)
        self.assertEqual((timed.returncode, timed.stdout), (plain.returncode, plain.stdout))
        self.assertTrue(timed.stderr.startswith(plain.stderr))
        table = timed.stderr.removeprefix(plain.stderr)
        self.assertEqual(table.count("the whole process"), 1)
        for line in filter(None, table.splitlines()):
            self.assertRegex(line, r"\((CPU|wall)\b")

    def test_a_copy_at_another_path_counts_nothing_twice(self):
        copy = shutil.copy(LIBRARY, self.dir)
        jvm = Run(self, [f"-agentpath:{copy}", "-XX:+UseSerialGC"], "collect")
        self.check_cpu_rows(jvm)
        self.assertLessEqual(jvm.rows["pauses"]["count"], len(jvm.logged(r"Total: (\d+) ns")))

    def test_an_exit_for_want_of_memory_has_its_report_and_its_table(self):
        command = ["-Xmx16m", "-XX:+ExitOnOutOfMemoryError", *workload("fill")]
        result = run(tool("java"), AGENT, *command)
        self.assertEqual((result.returncode, result.stderr.count("the whole process")), (3, 1))
        self.assertEqual(run(*self.under_the_command(*command)).returncode, 3)
        self.assertGreater(read_rows(self.dir / "report.json")["pauses"]["count"], 0)

    def under_the_command(self, *arguments):
        report = self.dir / "report.json"
        report.unlink(missing_ok=True)
        return [installed(BUILD / "rt-timing"), "run", "--java", "-o", report, "--", tool("java"),
                *arguments]

    def test_a_signal_leaves_a_report_and_the_jvms_own_status(self):
        """Ctrl-C reaches the whole group. Under -Xrs the JVM has no handler, and dies of it."""
        for number, send in (signal.SIGINT, os.killpg), (signal.SIGTERM, os.kill):
            for arguments, status in [(workload("linger"), 128 + number),
                                      (workload("linger", "7"), 7),
                                      (["-Xrs", *workload("linger", "7")], 128 + number)]:
                with self.subTest(number=number, arguments=arguments):
                    process = self.start(
                        *self.under_the_command(*arguments), start_new_session=True,
                        stderr=subprocess.DEVNULL)
                    if "-Xrs" in arguments:
                        self.await_handler(process, number)
                    send(process.pid, number)
                    ended = process.wait(HANG_SECONDS)
                    self.assertEqual(ended if ended >= 0 else 128 - ended, status)
                    self.assertGreater(read_rows(self.dir / "report.json")["app.main"]["self_ns"],
                                       0)

    def await_handler(self, command, number):
        """The library leaves a host some time to install its own."""
        jvm = Path(f"/proc/{command.pid}/task/{command.pid}/children").read_text().strip()
        deadline = time.monotonic() + HANG_SECONDS
        while not int(re.search(r"SigCgt:\s*(\w+)", Path(f"/proc/{jvm}/status").read_text())[1],
                      16) >> number - 1 & 1:
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.02)


class VirtualThreads(JvmCase):
    def setUp(self):
        super().setUp()
        if not has_option("-XX:+VMContinuations"):
            self.skipTest("this JVM has no virtual threads")

    def notifies(self, *agents):
        """Whether the JVM tells JVMTI of each switch, from its own variable for that."""
        process = self.start(tool("java"), *agents, *workload("virtual"))
        maps = Path(f"/proc/{process.pid}/maps").read_text()
        base, library = re.search(r"^(\w+)-.* (/.*/libjvm\.so)$", maps, re.MULTILINE).groups()
        symbol = re.search(r"^(\w+) . .*_notify_jvmti_eventsE$", run(tool("nm"), library).stdout,
                           re.MULTILINE) or missing(f"the symbol table of {library}")
        with open(f"/proc/{process.pid}/mem", "rb", buffering=0) as memory:
            memory.seek(int(base, 16) + int(symbol[1], 16))
            is_on = memory.read(1) != b"\0"
        process.stdin.close()
        self.assertEqual(process.wait(HANG_SECONDS), 5)
        return is_on

    def test_their_switches_are_not_slowed_and_their_time_is_the_applications(self):
        self.assertFalse(self.notifies(f"{AGENT}={self.dir}/report.json"))
        rows = read_rows(self.dir / "report.json")
        self.assertGreater(rows["app.threads"]["self_ns"], rows["vm.native"]["self_ns"])

    def test_a_debugger_before_or_after_the_agent_is_told_of_them(self):
        agents = [f"{AGENT}={self.dir}/report.json", "-agentlib:jdwp=transport=dt_socket,server=y,"
                  "suspend=n,quiet=y,address=127.0.0.1:0"]
        self.assertTrue(self.notifies(*agents))
        self.assertTrue(self.notifies(*reversed(agents)))


if __name__ == "__main__":
    if "-fsanitize" in os.environ["CFLAGS"] + os.environ["CC"]:
        sys.exit(77)  # A sanitizer's runtime cannot be loaded into a running JVM.
    unittest.main(defaultTest=os.environ.get("HOTSPOT_TESTS", "").split() or None)
