"""Whole programs that use the library: their start and end, their environment, other languages."""

import json
import os
import platform
import shlex
import signal
import unittest

from harness import BUILD, SOURCE, Case, linux_only, run, static_library

LIBS = BUILD / ".libs"
HAS_USAGE = os.environ["RT_PLATFORM"] == "linux"


class Hosts(Case):
    def build(self, source, *options, probes=True, library=True):
        compiler = os.environ["CXX" if source.endswith(".cc") else "CC"]
        if compiler == "no":
            self.skipTest("there is no C++ compiler for this target")
        output = self.dir / f"{source}.{int(probes)}"
        self.succeed(*shlex.split(f"{compiler} {os.environ['CFLAGS']} {os.environ['LDFLAGS']}"),
                     "-Wall", "-Wextra", "-Werror", "-pthread", f"-I{SOURCE}/src/vmcore",
                     *(["-DENABLE_RT_TIMING"] if probes else []),
                     SOURCE / "tests/vmcore/hosts" / source, "-o", output, *options,
                     *([f"-L{LIBS}", f"-Wl,-rpath,{LIBS}", "-lrt-timing"] if library else []))
        return output

    def report(self, *command, **env):
        path = self.dir / "report.json"
        path.unlink(missing_ok=True)
        result = run(*command, env={"RT_TIMING_OUTPUT": str(path), **env})
        report = json.loads(path.read_text())
        return result, report, {timer["name"]: timer for timer in report["timers"]}

    def test_probes_before_and_after_main_count_and_change_no_output(self):
        result, _, timers = self.report(self.build("lifecycle.c", "-std=c99", "-pedantic"))
        for name in "host.constructor", "host.atexit", "host.destructor", "jit.total":
            self.assertEqual(timers[name]["count"], 1, name)
        without = run(self.build("lifecycle.c", probes=False, library=False))
        self.assertEqual((result.returncode, result.stdout, result.stderr),
                         (3, without.stdout, ""))

    def test_user_and_system_time_are_measured_or_unknown(self):
        result, _, timers = self.report(self.build("lifecycle.c"), RT_TIMING_CLOCK="kernel",
                                        RT_TIMING_COLUMNS="user-system,bytes")
        timer, is_posix = timers["host.atexit"], not HAS_USAGE
        self.assertEqual((timer["user_ns"] is None, timer["system_ns"] is None, timer["bytes"]),
                         (is_posix, is_posix, 0))
        self.assertEqual("cannot tell user time from system time" in result.stderr, is_posix)

    def test_settings_come_from_the_environment(self):
        program = self.build("lifecycle.c")
        result, report, timers = self.report(
            program, RT_TIMING_SUBSYSTEMS=" -LATE , -jit.total\r", RT_TIMING_CLOCK="Wall",
            RT_TIMING_COLUMNS="User-System, bytes" if HAS_USAGE else " Bytes",
            RT_TIMING_TIMELINE="on")
        self.assertEqual(result.stderr, "")
        self.assertEqual(report["clock"], "wall")
        self.assertEqual(timers["late.main"]["count"], 0)
        self.assertEqual(timers["host.atexit"]["bytes"], 0)
        self.assertEqual(timers["host.atexit"]["user_ns"] is not None, HAS_USAGE)
        self.assertIn("timeline", report)

        for name, value, expected in [
                ("SUBSYSTEMS", "-hots", r'"hots"; known subsystems: host, late, jit, link'),
                ("SUBSYSTEMS", "gc,-", "a sign has no name"),
                ("CLOCK", "sundial", "sundial is not fast, kernel or wall"),
                ("COLUMNS", "doric", '"doric" is not user-system or bytes'),
                ("TIMELINE", "1e9", "on, off or a number"),
                ("TIMELINE", "999999999", "the limit is")]:
            result = run(program, env={f"RT_TIMING_{name}": value})
            self.assertEqual(result.returncode, 3)
            self.assertIn(expected, result.stderr)

    def guest(self):
        """A program with three phases, and the environment that puts it in a simulated guest."""
        shim = self.build("guest.c", "-shared", "-fPIC", "-ldl", library=False)
        options = os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
        return self.build("phases.c"), {"LD_PRELOAD": str(shim), "ASAN_OPTIONS": options}

    @linux_only("cycle counter")
    @unittest.skipUnless(platform.machine() == "x86_64", "these are x86's clock sources")
    def test_a_guest_uses_the_counter_if_its_clock_source_vouches_for_it(self):
        program, env = self.guest()
        for current, available, source in [
                ("kvm-clock", "kvm-clock tsc acpi_pm", "tsc"),
                ("xen", "xen hpet tsc", "tsc"),
                ("hyperv_clocksource_tsc_page", "acpi_pm", "tsc"),
                ("hyperv_clocksource_msr", "acpi_pm", "monotonic"),
                ("hpet", "hpet acpi_pm", "monotonic"),
                ("tsc-early", "", "monotonic")]:
            _, report, _ = self.report(program, "1", GUEST_CURRENT=current,
                                       GUEST_AVAILABLE=available, **env)
            self.assertEqual(report["source"], source, current)
            self.assertNotIn("clock_step_ns", report)

    def test_a_coarse_cpu_clock_is_named_and_gives_true_phases(self):
        program, env = self.guest()
        step = 10_000_000
        result, report, timers = self.report(program, "100", GUEST_STEP_NS=str(step), **env)
        self.assertEqual(report["clock_step_ns"], step)
        self.assertIn("coarse: it moves in steps of 10", result.stdout)
        self.assertLess(timers["sleep"]["self_ns"], timers["sleep"]["wall_ns"] / 2)
        self.assertAlmostEqual(report["totals"]["cpu_ns"], int(result.stderr), delta=3 * step)
        self.assertGreater(timers["short"]["self_ns"], 0)

    def test_the_probes_cost_includes_their_system_calls(self):
        program, env = self.guest()
        _, _, timers = self.report(program, "100", GUEST_CALL_NS="50000", **env)
        for name in "sleep", "stamped":
            self.assertGreater(timers[name]["probe_ns"], 100 * 50000 / 2, name)

    def test_an_exception_unwinds_the_zones(self):
        program = self.build("exceptions.cc")
        for subsystems in "+gc", "-gc":
            result, _, timers = self.report(program, RT_TIMING_SUBSYSTEMS=subsystems)
            self.assertEqual(result.stdout, "1 jit.total\n")
            self.assertEqual(timers["jit.parse"]["count"], 3)

    def test_a_coroutines_scope_closes_no_zone_of_its_caller(self):
        program = self.build("coroutines.cc", "-std=c++20")
        result, report, _ = self.report(program)
        self.assertEqual((result.returncode, result.stdout), (0, "1\n1 temporary.2\n"))
        self.assertEqual({problem["kind"] for problem in report["problems"]},
                         {"stray-scope", "scope-out-of-turn"})
        self.assertEqual(run(program, env={"RT_TIMING_STRICT": "1"}).returncode, -signal.SIGABRT)

    def skip_under_a_sanitizer(self):
        if "-fsanitize" in os.environ["CFLAGS"]:
            self.skipTest("a sanitizer brings its own allocator and mappings")

    def use_up_static_tls(self):
        """Libraries to load first. Those that find no room fail to load, which is no matter."""
        libraries = []
        for number, size in enumerate((1024, 512, 256, 128, 64, 32, 16, 8, 8, 4, 1)):
            libraries.append(self.dir / f"tls{number}.so")
            self.succeed(*shlex.split(os.environ["CC"]), "-shared", "-fPIC", "-xc", "-", "-o",
                         libraries[-1], "-ftls-model=initial-exec",
                         input=f"static __thread char room[{size}]; char *f() {{ return room; }}")
        return libraries

    def test_no_probe_allocates_however_the_library_is_loaded(self):
        self.skip_under_a_sanitizer()
        library = LIBS / "librt-timing.so"
        program = self.build("allocator.c", "-ldl", "-rdynamic", library=False)
        periodic = {"RT_TIMING_INTERVAL": "1ms"}
        for arguments, env in [(["keys"], {**periodic, "LD_PRELOAD": str(library)}),
                               (["setenv"], {"LD_PRELOAD": str(library)}),
                               (["keys", *self.use_up_static_tls(), library], periodic)]:
            result, report, timers = self.report(program, *arguments, **env)
            self.assertEqual((result.returncode, result.stdout, result.stderr), (0, "", ""))
            self.assertEqual(timers["jit.checks"]["count"], 22)
            self.assertEqual(report["totals"]["threads"], 11)

    def test_fibers_add_few_mappings_and_threads_little_address_space(self):
        self.skip_under_a_sanitizer()
        mappings, kib_a_thread = map(int, self.succeed(self.build("crowd.c")).stdout.split())
        self.assertLess(mappings, 100)
        self.assertLessEqual(kib_a_thread, 256)

    def test_a_plugin_may_be_unloaded(self):
        plugin = self.build("plugin.c", "-shared", "-fPIC")
        result, _, timers = self.report(self.build("loader.c", "-ldl", library=False), plugin)
        self.assertEqual(result.returncode, 0, result.stdout)
        self.assertEqual(timers["plugin.work"]["count"], 3)

    def test_a_plugin_may_be_unloaded_with_its_own_copy_of_the_library(self):
        self.succeed("sh", SOURCE / "packaging/two-file.sh", self.dir)
        plugin = self.build("plugin.c", "-O0", "-shared", "-fPIC", self.dir / "rt-timing.c",
                            *os.environ["RT_DEFINES"].split(), library=False)
        self.succeed(self.build("loader.c", "-ldl", library=False), plugin)

    def test_the_static_library_links_into_a_plugin(self):
        archive, *needed = static_library()
        plugin = self.build("plugin.c", "-shared", "-fPIC", "-Wl,-z,text", "-Wl,--whole-archive",
                            archive, "-Wl,--no-whole-archive", *needed, "-Wl,-z,nodelete",
                            library=False)
        result, _, timers = self.report(self.build("loader.c", "-ldl", library=False), plugin)
        self.assertEqual(result.returncode, 0, result.stdout)
        self.assertEqual(timers["plugin.work"]["count"], 3)

    def test_a_crash_handler_learns_the_innermost_zone(self):
        program = self.build("crash.c")
        result = run(program)
        self.assertEqual((result.returncode, result.stdout), (signal.SIGABRT, "gc.mark"))
        result = run(program, env={"RT_TIMING_STRICT": "1"})
        self.assertEqual(result.stdout, "jit.codegen")
        self.assertIn("stop without a start: temporary.1", result.stderr)

    def test_the_cacao_table_is_the_expected_one_byte_for_byte(self):
        lines = (SOURCE / "tests/vmcore/cacao-table.txt").read_text().splitlines(keepends=True)
        halves = [line.split("|") for line in lines if not line.startswith("#")]
        rows = [(*names.split(), printed) for names, printed in halves if names.strip()]
        result, report, _ = self.report(self.build("table.c"),
                                        *(printed.split()[0] for _, _, printed in rows))
        self.assertEqual(result.stdout, "".join(printed for _, printed in halves))
        label = slice(len("        1001 usec   2% "), -1)
        self.assertEqual([(t["name"], t["label"], t["parent"]) for t in report["timers"][:60]],
                         [(name, printed[label], None if total == "-" else total)
                          for name, total, printed in rows])


if __name__ == "__main__":
    unittest.main()
