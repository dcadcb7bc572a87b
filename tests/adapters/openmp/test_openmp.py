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
    output = Path(programs.name) / "-".join([compiler, source, *flags]).replace("/", "_")[:200]
    if not output.exists():
        result = run(tool(compiler), "-O2", "-fopenmp", HERE / source, *flags, "-o", output)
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

    def rows(self, what, function):
        pattern = re.compile(rf"openmp\.{what}\.{re.escape(function)}\b")
        rows = [timer for name, timer in self.timers.items() if pattern.match(name)]
        if not rows:
            raise AssertionError(f"no {what} row for {function} in {list(self.timers)}")
        return rows

    def timer(self, what, function):
        only, = self.rows(what, function)
        return only

    def row(self, what, function, field):
        return sum(timer[field] for timer in self.rows(what, function))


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

    def measured(self, *command, **settings):
        """The report, and the times that the program took from the kernel, by name."""
        result, report = self.observe(*command, **settings)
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
        self.assertCountsOfFeatures(self.unchanged(build(self.c, "features.c")))

    def test_hundreds_of_constructs(self):
        report = self.unchanged(build(self.c, "features.c"), "crowd")
        self.assertEqual(len(report.tasks("crowd")), 300)
        self.assertCountsOfFeatures(report)

    def assertCountsOfFeatures(self, report):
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
        for arguments in [], ["crowd"]:
            report = self.unchanged(build(self.cxx, "objects.cpp"), *arguments)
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

    def test_tasks_that_a_wait_runs_are_not_its_wall_time(self):
        for case, rows, counts in (("waits", ("taskwait", "taskgroup"), (1, 1)),
                                   ("barriers", ("barrier", "join"), (2, 2))):
            report, kernel = self.measured(build(self.c, "times.c"), case)
            for row, count in zip(rows, counts):
                timer = report.timers[f"openmp.{row}"]
                self.assertEqual(timer["count"], count, row)
                self.assertLess(timer["wall_ns"], count * kernel["elapsed"] / 4, row)

    def test_teams_on_the_host(self):
        report, kernel = self.measured(build(self.c, "times.c"), "teams")
        for function, teams in ("one_team", 1), ("two_teams", 2):
            self.assertEqual(report.row("teams", function, "count"), teams)
            self.assertClose(report.row("teams", function, "table_ns"), kernel[function])
        self.assertClose(report.row("parallel", "two_teams", "table_ns"), kernel["in_teams"])

    def test_target_on_the_host_shows_no_hidden_team(self):
        report, kernel = self.measured(build(self.c, "times.c"), "target")
        expected = {"offload", "offload_now"} if self.c == "gcc" else {"offload"}
        for function in expected:
            self.assertEqual(report.row("target", function, "count"), 1)
            self.assertClose(report.row("target", function, "table_ns"), kernel[function])
        self.assertEqual({name.split(".")[1] for name in report.timers},
                         {"total", "target", "taskwait"})
        self.assertEqual(len(report.json["tasks"]), len(expected))
        self.assertEqual([thread["name"] for thread in report.json["threads"]
                          if not thread["name"].startswith(self.c)],
                         [] if self.c == "gcc" else ["libomp helper"])

    def test_waiting_for_a_turn_is_not_work(self):
        report, _ = self.measured(build(self.c, "times.c"), "turns")
        for row in "critical", "lock", "ordered":
            self.assertEqual(report.timers[f"openmp.{row}"]["count"], 2, row)
        waits = [report.timers[f"openmp.{row}"] for row in ("critical", "lock", "ordered")]
        holding = report.row("parallel", "turns", "self_wall_ns") / len(waits)
        for timer in waits:
            self.assertGreater(timer["wall_ns"], holding / 20, timer["name"])

    def test_dependences_between_iterations(self):
        report = self.unchanged(build(self.c, "times.c"), "wavefront")
        self.assertGreaterEqual(report.timers["openmp.ordered"]["count"], 7 * 8)

    def test_tiny_tasks_are_counted_and_marked_as_estimates(self):
        report, kernel = self.measured(build(self.c, "hot.c"), "tiny")
        self.assertEqual((report.count("tiny"), report.row("task", "tiny", "count")), (400000,) * 2)
        for figures in report.tasks("tiny")[0], report.timer("task", "tiny"):
            self.assertGreater(figures["estimated_ns"], figures["total_ns"] / 4)
            self.assertGreater(figures["error_ns"], 0)
        self.assertEqual(report.row("task", "rare", "estimated_ns"), 0)
        self.assertClose(report.row("task", "rare", "table_ns"), kernel["rare"])
        self.assertClose(report.timers["openmp.total"]["table_ns"], kernel["region"])

    def test_table_declares_the_cost_of_tiny_tasks(self):
        table = self.dir / "report.txt"
        self.succeed(build(self.c, "hot.c"), "outside",
                     env={"LD_PRELOAD": str(ADAPTER), "RT_TIMING_OUTPUT": str(table),
                          "RT_TIMING_FORMAT": "table"})
        self.assertRegex(table.read_text(), r"task: tiny\S+ \(estimate\) \+/-")
        self.assertRegex(table.read_text(), r"Probes took about \d+% of the run")

    def test_long_task_among_tiny_ones_is_found_or_within_the_error(self):
        report, kernel = self.measured(build(self.c, "hot.c"), "0")
        timer = report.timer("task", "uneven")
        self.assertGreater(timer["table_ns"] + timer["error_ns"], 0.9 * kernel["uneven"])
        report, kernel = self.measured(build(self.c, "hot.c"), "500")
        timer = report.timer("task", "uneven")
        self.assertGreater(timer["estimated_ns"], 0)
        self.assertGreater(timer["table_ns"], 0.9 * kernel["uneven"])
        self.assertLess(timer["error_ns"], timer["table_ns"] / 4)

    def test_recursion_is_counted_exactly_in_a_shallow_tree(self):
        report = self.unchanged(build(self.c, "hot.c"), "recursive")
        self.assertEqual(report.count("fibonacci"), 2 * 75024)
        self.assertEqual(report.row("task", "fibonacci", "count"), 2 * 75024)
        self.assertEqual(report.timers["openmp.taskwait"]["count"], 75024)
        self.assertLess(len(report.json["tree"]), 12)
        report, _ = self.measured(build(self.c, "hot.c"), "chain")
        self.assertEqual(report.row("task", "chain", "count"), 5000)

    def test_counts_reach_the_report_from_outside_regions(self):
        report = self.unchanged(build(self.c, "hot.c"), "outside")
        self.assertEqual((report.count("tiny"), report.row("task", "tiny", "count")), (400000,) * 2)

    def test_forked_child_counts_only_its_own_tasks(self):
        self.succeed(build(self.c, "hot.c"), "fork",
                     env={"LD_PRELOAD": str(ADAPTER), "RT_TIMING_OUTPUT": f"{self.dir}/%p.json"})
        self.assertEqual(sorted(Report(path).count("tiny") for path in self.dir.iterdir()),
                         [7, 200000])

    def test_program_with_zones_of_its_own(self):
        report = self.unchanged(build(self.c, "hosts.c", "-DOWN_ZONES", f"-I{SOURCE}/src/vmcore",
                                      str(ADAPTER.with_name("librt-timing.so"))),
                                LD_LIBRARY_PATH=str(ADAPTER.parent))
        self.assertEqual(report.row("task", "descend", "count"), 2**17 - 1)
        self.assertEqual(report.timers["own"]["count"], sum(2**n for n in (2, 5, 8, 11, 14)))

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

    def test_regions_of_an_old_compiler(self):
        report = self.unchanged(build("gcc", "hosts.c", "-DOLD_GCC"))
        self.assertEqual([report.row("parallel", name, "count") for name in ("outer", "inner")],
                         [3, 6])

    def test_malloc_that_enters_a_critical_section(self):
        report = self.unchanged(build("gcc", "hosts.c", "-DLOCKING_MALLOC"))
        self.assertEqual(report.row("task", "main", "count"), 2)

    def test_program_without_openmp_writes_nothing(self):
        self.succeed("true", env={"LD_PRELOAD": str(ADAPTER),
                                  "RT_TIMING_OUTPUT": str(self.dir / "report.json")})
        self.assertEqual(list(self.dir.iterdir()), [])


@unittest.skipUnless(HAS_OMPT or os.environ.get("CI"), "built without OMPT")
class Libomp(EitherRuntime, AdapterCase):
    c, cxx = "clang", "clang++"

    def test_gcc_program_on_libomp_has_the_rows_that_it_has_on_libgomp(self):
        def counts(report):
            return {name: timer["count"] for name, timer in report.timers.items()
                    if "_omp_fn" in name}

        libraries = self.succeed("ldd", build("clang", "times.c")).stdout
        libomp = re.search(r"=> (\S*libomp\S*)", libraries).group(1)
        for command in ([build("gcc", "names.c")], [build("gcc", "times.c"), "teams"],
                        [build("gcc", "hot.c"), "recursive"], [build("gcc", "times.c"), "turns"],
                        [build("gcc", "hosts.c", "-DOLD_GCC")]):
            _, expected = self.observe(*command)
            for tool_interface in "enabled", "disabled":
                _, report = self.observe(*command, preload=libomp, OMP_TOOL=tool_interface)
                self.assertEqual(counts(report), counts(expected), command)
                self.assertEqual(report.runs("", "function"), expected.runs("", "function"))
                for row in {"openmp.critical", "openmp.lock"} & set(expected.timers):
                    self.assertEqual(report.timers[row]["count"], 2)

    def test_names_survive_edits_and_the_order_of_first_use(self):
        expected = {"parallel.solve.omp_outlined.0": 2, "parallel.solve.omp_outlined.1": 3,
                    "task.solve.omp_task_entry.1.0": 3, "taskloop.solve.omp_task_entry.1.1": 6,
                    "parallel.solve.omp_region.0": 1, "parallel.finish.omp_outlined.0": 4}
        for flags in ([], ["-DEDIT"], ["-DEDIT", "-g"], ["-O0", "-g"], ["-fno-pie", "-no-pie"]):
            for arguments in [], ["backwards"]:
                _, report = self.observe(build("clang", "names.c", *flags), *arguments,
                                         OMP_NUM_THREADS="4")
                counts = {name.removeprefix("openmp."): timer["count"]
                          for name, timer in report.timers.items()
                          if ".omp_" in name and ".imbalance." not in name}
                self.assertEqual(counts, expected, flags)

    def test_debug_information_gives_each_row_its_line(self):
        _, report = self.observe(build("clang", "names.c", "-DEDIT", "-g"))
        lines = (HERE / "names.c").read_text().splitlines()
        for what, function in ("parallel", "solve"), ("task", "solve"), ("taskloop", "solve"):
            for timer in report.rows(what, function):
                place = timer["location"]
                self.assertEqual(Path(place["file"]).name, "names.c")
                self.assertEqual(place["function"], "solve")
                self.assertRegex(lines[place["line"] - 1], rf"^#pragma omp {what}\b")
                self.assertTrue(timer["label"].endswith(f" (names.c:{place['line']})"))

    def test_debug_information_names_a_function_that_was_inlined(self):
        report = self.unchanged(build("clang", "features.c", "-g", "-DKEEP="))
        self.assertEqual([report.count(name) for name in ("copies", "nested")], [50, 8])


if __name__ == "__main__":
    if "-fsanitize" in os.environ["CFLAGS"] + os.environ["CC"]:
        sys.exit(77)  # A sanitizer's runtime must come first, and the compilers' have no checks.
    unittest.main()
