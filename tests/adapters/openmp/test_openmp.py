"""The OpenMP adapter, on programs built by the real compilers and run on the real runtimes."""

import json
import os
import re
import shutil
import sys
import tempfile
import unittest
from collections import Counter
from pathlib import Path

from harness import BUILD, SOURCE, Case, run, tool

HERE = SOURCE / "tests/adapters/openmp"
ADAPTER = BUILD / ".libs/librt-timing-openmp.so"
HAS_OMPT = ADAPTER.exists() and b"ompt_start_tool" in ADAPTER.read_bytes()

# Threads that spin while they wait would take the cores from those that work.
QUIET = {"OMP_WAIT_POLICY": "passive", "OMP_MAX_TASK_PRIORITY": "10", "OMP_CANCELLATION": "true"}

programs = tempfile.TemporaryDirectory()


def tearDownModule():
    programs.cleanup()


def build(compiler, source, *flags):
    output = Path(programs.name) / "-".join([compiler, source, *flags])
    if not output.exists():
        result = run(tool(compiler), "-O2", "-fopenmp", *flags, HERE / source, "-o", output)
        if result.returncode != 0:
            raise AssertionError(result.stderr)
    return output


class Report:
    def __init__(self, path):
        self.json = json.loads(path.read_text())
        self.timers = {timer["name"]: timer for timer in self.json["timers"]}

    def tasks(self, function):
        """The task entries of the constructs in a function of the source."""
        pattern = re.compile(rf"{re.escape(function)}\b")
        return [task for task in self.json["tasks"] if pattern.match(task["function"])]

    def runs(self, function, *fields):
        counts = Counter()
        for task in self.tasks(function):
            counts[tuple(task[field] for field in fields)] += task["count"]
        return dict(counts)

    def count(self, function):
        return sum(task["count"] for task in self.tasks(function))

    def row(self, what, function, field):
        pattern = re.compile(rf"openmp\.{what}\.{re.escape(function)}\b")
        rows = [timer[field] for name, timer in self.timers.items() if pattern.match(name)]
        if not rows:
            raise AssertionError(f"no {what} row for {function} in {list(self.timers)}")
        return sum(rows)


class AdapterCase(Case):
    def observe(self, *command, preload="", **settings):
        path = self.dir / "report.json"
        path.unlink(missing_ok=True)
        result = run(*command, env={**QUIET, "LD_PRELOAD": f"{ADAPTER} {preload}",
                                    "RT_TIMING_OUTPUT": str(path), **settings})
        self.assertTrue(path.exists(), result)
        report = Report(path)
        self.assertEqual(report.json["problems"], [])
        return result, report

    def unchanged(self, *command, preload="", **settings):
        """The report of a run that prints and returns what it does without the adapter."""
        plain = run(*command, env={**QUIET, "LD_PRELOAD": preload, **settings})
        self.assertGreaterEqual(plain.returncode, 0, plain)
        timed, report = self.observe(*command, preload=preload, **settings)
        self.assertEqual((timed.returncode, timed.stdout, timed.stderr),
                         (plain.returncode, plain.stdout, plain.stderr))
        return report

    def measured(self, *command):
        """The report, and the times that the program took from the kernel, by name."""
        result, report = self.observe(*command)
        kernel = Counter()
        for name, ns in map(str.split, result.stdout.splitlines()):
            kernel[name] += int(ns)
        return report, kernel

    def assertClose(self, ours, kernels):
        """Far tighter than any mix-up of two tasks, and loose enough for a crowded machine."""
        self.assertAlmostEqual(ours / kernels, 1, delta=0.25)


class EitherRuntime:
    c = cxx = None

    def test_behaviour_is_unchanged_and_counts_are_exact(self):
        report = self.unchanged(build(self.c, "features.c"))
        for function, count in {"fibonacci": 986, "dependences": 200, "copies": 50,
                                "undeferred": 30, "included": 5, "priorities": 12, "untied": 500,
                                "detached": 1}.items():
            self.assertEqual(report.count(function), count, function)
            self.assertEqual(report.row("task", function, "count"), count, function)
        for function, count in {"reducing_loop": 8, "long_loop": 3000}.items():
            self.assertEqual(report.count(function), count, function)
            self.assertEqual(report.row("taskloop", function, "count"), count, function)
        for function, threads in {"main": 3, "nested": 2 + 6, "combined_loop": 3, "sections": 2,
                                  "task_reduction": 2, "broadcast": 3, "cancelled": 3}.items():
            self.assertEqual(report.row("parallel", function, "count"), threads, function)
            self.assertEqual(report.runs(function, "kind")["implicit", ], threads, function)
        self.assertEqual(report.row("imbalance", "nested", "count"), 1 + 2)

    def test_tasks_are_classified(self):
        report = self.unchanged(build(self.c, "features.c"))
        self.assertEqual(report.runs("undeferred", "kind"), {("undeferred",): 30})
        self.assertEqual(report.runs("included", "kind"), {("deferred",): 1, ("undeferred",): 4})
        self.assertEqual(report.runs("priorities", "priority"), {(0,): 4, (4,): 4, (8,): 4})
        self.assertEqual(report.runs("untied", "type"), {("untied",): 500})
        self.assertEqual(report.runs("fibonacci", "kind", "type"), {("deferred", "tied"): 986})

    def test_rows_add_up_to_their_total(self):
        timers = self.unchanged(build(self.c, "features.c")).timers
        for total in "openmp.total", "openmp.imbalance":
            parts = sum(timer["table_ns"] for timer in timers.values() if timer["parent"] == total)
            self.assertEqual(parts, timers[total]["table_ns"])

    def test_teams_of_one_thread(self):
        report = self.unchanged(build(self.c, "features.c"), OMP_THREAD_LIMIT="1",
                                KMP_WARNINGS="off")
        self.assertEqual(report.count("fibonacci"), 986)
        self.assertEqual(report.count("untied"), 500)
        self.assertEqual(report.count("nested"), 2)
        self.assertEqual(report.timers["openmp.imbalance"]["table_ns"], 0)

    def test_objects_are_copied_and_destroyed_as_before(self):
        report = self.unchanged(build(self.cxx, "objects.cpp"))
        self.assertEqual(report.runs("shapes::spawn", "kind"),
                         {("deferred",): 30, ("undeferred",): 10})
        self.assertEqual(report.row("taskloop", "shapes::sweep", "count"), 10)

    def test_suspended_task_is_not_charged_for_another(self):
        report, kernel = self.measured(build(self.c, "times.c"))
        for function in "parent", "child", "wanderer":
            self.assertClose(report.tasks(function)[0]["total_ns"], kernel[function])
        for function in "parent", "child":
            self.assertClose(report.row("task", function, "table_ns"), kernel[function])
        self.assertEqual(report.timers["openmp.taskwait"]["count"], 3)
        self.assertLess(report.timers["openmp.taskwait"]["table_ns"], kernel["child"] / 4)

    def test_barriers_and_imbalance_phase_by_phase(self):
        report, kernel = self.measured(build(self.c, "times.c"))
        self.assertClose(report.row("imbalance", "seesaw", "table_ns"), kernel["seesaw"])
        self.assertClose(report.row("parallel", "balanced", "table_ns"), kernel["balanced"])
        self.assertLess(report.row("imbalance", "balanced", "table_ns"), kernel["balanced"] / 4)
        self.assertEqual(report.timers["openmp.barrier"]["count"], 2 * 4)

    def test_closing_barrier_leaves_out_the_time_between_regions(self):
        report, kernel = self.measured(build(self.c, "times.c"), "pauses")
        self.assertClose(report.row("imbalance", "lopsided", "table_ns"), 2 * kernel["lopsided"])
        closing = report.timers["openmp.closing_barrier"]
        self.assertEqual((closing["count"], closing["table_ns"]), (2 * 3, None))
        self.assertGreater(closing["wall_ns"], 0)
        self.assertLess(closing["wall_ns"], 3 * kernel["elapsed"] - kernel["lopsided"])

    def test_stripped_program_gets_module_and_offset(self):
        program = build(self.c, "times.c", "-s")
        _, report = self.observe(program)
        self.assertEqual(len(report.json["tasks"]), 6)
        for task in report.json["tasks"]:
            self.assertRegex(task["function"], rf"^{re.escape(program.name)}\+0x[0-9a-f]+$")

    def test_plugin_with_a_runtime_of_its_own(self):
        plugin = build(self.c, "plugin.c", "-shared", "-fPIC")
        report = self.unchanged(sys.executable, "-c",
                                f"import ctypes; print(ctypes.CDLL('{plugin}').run_plugin())")
        self.assertEqual(report.runs("run_plugin", "kind"), {("implicit",): 6, ("deferred",): 6})


class Libgomp(EitherRuntime, AdapterCase):
    c, cxx = "gcc", "g++"

    def test_fortran(self):
        report = self.unchanged(build("gfortran", "arrays.f90"))
        self.assertEqual([report.row(what, "MAIN__", "count")
                          for what in ("parallel", "task", "taskloop")], [3, 25, 5])

    def test_two_plugins_with_a_copy_of_libgomp_each(self):
        """As Python's packages have them. A call passed to the wrong copy changes the result."""
        library = self.succeed("gcc", "-print-file-name=libgomp.so.1").stdout.strip()
        (self.dir / "libcopy.so.1").write_bytes(
            Path(library).read_bytes().replace(b"libgomp.so.1", b"libcopy.so.1"))
        first = shutil.copy(build("gcc", "plugin.c", "-shared", "-fPIC"), self.dir / "first.so")
        second = self.dir / "second.so"
        second.write_bytes(first.read_bytes().replace(b"libgomp.so.1", b"libcopy.so.1"))
        script = f"import ctypes; [ctypes.CDLL(path) for path in ('{first}', '{second}')]"
        report = self.unchanged(sys.executable, "-c", script, LD_LIBRARY_PATH=str(self.dir))
        self.assertEqual(report.runs("run_plugin", "kind"), {("implicit",): 6, ("deferred",): 6})

    def test_program_without_openmp_writes_nothing(self):
        self.succeed("true", env={"LD_PRELOAD": str(ADAPTER),
                                  "RT_TIMING_OUTPUT": str(self.dir / "report.json")})
        self.assertEqual(list(self.dir.iterdir()), [])


@unittest.skipUnless(HAS_OMPT or os.environ.get("CI"), "built without OMPT")
class Libomp(EitherRuntime, AdapterCase):
    c, cxx = "clang", "clang++"

    def test_gcc_program_on_libomp_is_counted_once(self):
        libraries = self.succeed("ldd", build("clang", "times.c")).stdout
        libomp = re.search(r"=> (\S*libomp\S*)", libraries).group(1)
        for tool_interface in "enabled", "disabled":
            report = self.unchanged(build("gcc", "plugin.c", "-Drun_plugin=main"), preload=libomp,
                                    OMP_TOOL=tool_interface)
            self.assertEqual(report.runs("", "kind"), {("implicit",): 6, ("deferred",): 6})

    def test_debug_information_names_a_function_that_was_inlined(self):
        report = self.unchanged(build("clang", "features.c", "-g", "-DKEEP="))
        self.assertEqual([report.count(name) for name in ("copies", "nested")], [50, 8])


if __name__ == "__main__":
    if "-fsanitize" in os.environ["CFLAGS"] + os.environ["CC"]:
        sys.exit(77)  # A sanitizer's runtime must come first, and the compilers' have no checks.
    unittest.main()
