"""`run --python`, against CPython's own accounts and the kernel's. RT_PYTHON names the Python."""

import os
import re
import shlex
import signal
import unittest
import zipfile

from harness import installed, run
from script_case import MS, ScriptCase

PYTHON = str(installed(os.environ.get("RT_PYTHON", "/usr/bin/python3")))
MINOR = int(run(PYTHON, "-c", "import sys; print(sys.version_info.minor)").stdout)

# Spends that much CPU time, and prints how much it was.
BURN = """
import os, time
def burn(name, ms):
    start = time.thread_time_ns()
    while time.thread_time_ns() - start < ms * 1000000:
        pass
    os.write(1, b"%s %d\\n" % (name.encode(), time.thread_time_ns() - start))
"""


def figures(report):
    sums = {}
    for name, figure in re.findall(r"^(\w+) (\d+)$", report.stdout, re.M):
        sums[name] = sums.get(name, 0) + int(figure)
    return sums


class PythonCase(ScriptCase):
    runtime = "python"

    def script(self, text):
        self.write("work.py", BURN)
        return PYTHON, self.write("main.py", text)


class Rows(PythonCase):
    def test_a_module_has_its_own_time_alone(self):
        self.write("outer.py", """
            import gc, inner, work
            work.burn("outer", 30)
            heap = [[] for _ in range(1000)] + [None] * 1000000
            for _ in range(10):
                gc.collect()
            """)
        self.write("inner.py", "import work; work.burn('inner', 200)")
        self.write("long.py", "".join(f"def f{i}(a): return a + {i}\n" for i in range(3000)))
        report = self.timed(*self.script("""
            import outer, time, work
            work.burn("main", 40)
            import long
            start = time.thread_time_ns()
            compile(open("long.py").read(), "again", "exec")
            print("compile", time.thread_time_ns() - start)
            """))
        truth, bodies = figures(report), report.subjects("import.run")
        self.assert_near(bodies["inner"], truth["inner"], 0.05)
        self.assertGreater(bodies["outer"], truth["outer"])
        self.assert_near(sum(bodies.values()), report.cpu("import.run"), 0.01)
        self.assertEqual(report.worst("import.run")[0]["subject"], "inner")
        self.assert_near(report.cpu("app.main"), truth["main"], 0.1, 10 * MS)
        self.assert_near(report.subjects("compile.calls")["again"], truth["compile"], 0.1)
        self.assertEqual(report.worst("compile.modules")[0]["subject"], "long")
        self.assertIn("long", report.subjects("import.find"))
        self.assertIn("long", report.subjects("import.read"))
        self.assertLess(report.rows["process"]["self_ns"], 0.01 * report.cpu("process"))
        self.assertGreater(report.cpu("hooks"), 0)

    def test_imports_agree_with_importtime(self):
        report = self.timed(PYTHON, "-X", "importtime", "-c", "import asyncio, decimal")
        lines = re.findall(r"\| +(\d+) \| ( *)(\S+)$", report.stderr.split("| site\n")[1], re.M)
        truth = sum(int(us) * 1000 for us, indent, _ in lines if not indent)
        wall = sum(row["wall_ns"] for name, row in report.rows.items()
                   if re.fullmatch(r"(import|compile|gc)\.(?!total).*", name))
        # Between the finders and loaders, importlib's own steps count as the importer's.
        self.assert_near(wall, truth, 0.1, 20 * MS)
        self.assertIn("_decimal", report.subjects("import.native"))
        self.assertLessEqual({"asyncio.base_events", "typing", "ssl"} & {line[2] for line in lines},
                             set(report.subjects("import.run")))

    def test_collections_agree_with_the_collector(self):
        report = self.timed(*self.script("""
            import gc, os, time
            first = gc.get_stats()
            heap = [[i] for i in range(200000)]
            gc.disable()
            start = time.thread_time_ns()
            gc.collect()
            print("full", time.thread_time_ns() - start)
            for i, (before, after) in enumerate(zip(first, gc.get_stats())):
                print(f"new{i} {after['collections'] - before['collections']}")
                print(f"all{i} {after['collections']}", flush=True)
            os._exit(0)
            """))
        truth = figures(report)
        self.assertGreater(truth["new0"] + truth["new1"], 20)
        for generation in range(3):
            count = report.rows[f"gc.gen{generation}"]["count"]
            self.assertLessEqual(truth[f"new{generation}"], count)
            self.assertLessEqual(count, truth[f"all{generation}"])
        last = max(report.worst("gc.gen2"), key=lambda worst: worst["start_ns"])
        self.assert_near(last["cpu_ns"], truth["full"], 0.05, MS)
        self.assertTrue(report.rows["gc.gen2"]["histogram"]["is_wall"])
        self.assertNotIn("gc.unseen", report.rows)

    def test_collections_without_the_hook_are_declared(self):
        report = self.timed(PYTHON, "-c", "import gc; gc.callbacks.clear(); gc.collect()")
        self.assertEqual(report.rows["gc.unseen"]["count"], 1)
        self.assertIsNone(report.cpu("gc.unseen"))

    def test_threads_and_the_whole_agree_with_the_kernel(self):
        self.write("late.py", "import work; work.burn('late', 30)")
        report = self.timed(*self.script("""
            import threading, time, work
            def importer():
                work.burn("threads", 20)
                import late
                work.burn("threads", 20)
            threads = [threading.Thread(target=importer),
                       threading.Thread(target=work.burn, args=("threads", 40))]
            [thread.start() for thread in threads]
            [thread.join() for thread in threads]
            print("process", time.process_time_ns())
            """), options=["--interval", "20ms"])
        truth = figures(report)
        self.assert_near(report.subjects("import.run")["late"], truth["late"], 0.05)
        self.assertGreater(report.cpu("app.threads"), truth["threads"])
        self.assert_near(report.cpu("process") - report.cpu("vm.shutdown"), truth["process"], 0.1)
        self.assertLess(report.cpu("process"), report.kernel_ns)

    def test_other_programs_have_a_row(self):
        program = self.script("import work; work.burn('other', 60)")
        report = self.timed("sh", "-c", '"$0" -E "$1"; "$0" -c pass', *program)
        self.assertGreater(report.cpu("outside"), figures(report)["other"])
        self.assertLess(report.cpu("outside") + report.cpu("process"), report.kernel_ns)

    def test_the_preparation_is_in_no_row(self):
        prepare = shlex.join(map(str, self.script("import work; work.burn('prepare', 300)")))
        report = self.timed(PYTHON, "-c", "pass", options=["--prepare", prepare])
        outside = report.cpu("outside") if "outside" in report.rows else 0
        self.assertLess(outside + report.cpu("process"), report.kernel_ns - 300 * MS)


class Processes(PythonCase):
    def assert_counts_once(self, report):
        work = figures(report)["work"]
        self.assertGreater(report.cpu("app.total"), work)
        self.assertLess(report.cpu("process"), report.kernel_ns)

    def test_each_kind_of_pool(self):
        program = self.script("""
            import multiprocessing, sys, work
            if __name__ == "__main__":
                with multiprocessing.get_context(sys.argv[1]).Pool(2) as pool:
                    pool.starmap(work.burn, [("work", 50)] * 2, 1)
                    # A worker that is ended while it starts has no report.
                    pool.close()
                    pool.join()
            """)
        for method in "fork", "spawn", "forkserver":
            with self.subTest(method):
                report = self.timed(*program, method)
                self.assertGreater(report.cpu("app.total"), figures(report)["work"])
                self.assertGreaterEqual(report.processes, 3)

    def test_a_worker_that_is_terminated(self):
        self.assert_counts_once(self.timed(*self.script("""
            import multiprocessing, time, work
            with multiprocessing.get_context("fork").Pool(1) as pool:
                pool.apply(work.burn, ("work", 80))
                pool.apply_async(time.sleep, (600,))
                time.sleep(0.05)
            """)))

    def test_a_fork_inside_an_import(self):
        self.write("outer.py", "import work; work.burn('outer', 40); import inner")
        self.write("inner.py", """
            import os, work
            if os.fork():
                os.wait()
            else:
                work.burn("work", 40)
            """)
        report = self.timed(*self.script("import outer"))
        self.assert_counts_once(report)
        self.assert_near(report.subjects("import.run")["outer"], figures(report)["outer"], 0.1)

    def test_exec_that_fails_and_exec_that_works(self):
        self.write("junk", "no program").chmod(0o755)
        report = self.timed(*self.script("""
            import os, sys, work
            work.burn("work", 60)
            try:
                os.execv("junk", ["junk"])
            except OSError:
                work.burn("work", 60)
            if len(sys.argv) == 1:
                os.execvp(sys.executable, [sys.executable, *sys.argv, "again"])
            """))
        self.assert_counts_once(report)
        self.assertEqual(report.processes, 2)

    def test_ctrl_c_and_sigterm(self):
        program = self.script("import work\nwork.burn('work', 40)\nwhile True: pass")
        for number in signal.SIGINT, signal.SIGTERM:
            report = self.signalled(number, *program)
            self.assertGreater(report.cpu("app.main"), figures(report)["work"])
            self.assertEqual(report.processes, 1)

    def test_a_killed_child_is_declared(self):
        report = self.timed(PYTHON, "-c", "import os; os.wait() if os.fork() else "
                            "os.kill(os.getpid(), 9)", problems=["report-lost"])
        self.assertEqual(report.problems["report-lost"]["count"], 1)


class Host(PythonCase):
    def test_tracebacks_warnings_and_status(self):
        self.write("old.py", "import warnings; warnings.warn('old', FutureWarning, stacklevel=2)")
        self.write("bad.py", "import worse")
        self.write("worse.py", "def (")
        self.unchanged(*self.script("import old, os; os.chdir('/'); import bad"))

    def test_what_a_program_can_see(self):
        with zipfile.ZipFile(self.dir / "lib.zip", "w") as archive:
            archive.writestr("zipped.py", "x = 1")
        report = self.unchanged(*self.script("""
            import importlib.machinery as machinery, importlib.util, inspect, os, pickle, signal
            import sys, zipped
            print(sys.path, len(sys.meta_path), type(pickle.__loader__))
            print(os.execve in os.supports_fd)
            print(signal.getsignal(signal.SIGTERM), getattr(sys.modules.get("sitecustomize"),
                                                            "__file__", None))
            for function in compile, os._exit, os.fork, machinery.SourceFileLoader.exec_module:
                print(function.__name__, inspect.signature(function), function.__doc__)
            print(pickle.loads(pickle.dumps(os._exit)) is os._exit, compile)
            spec = importlib.util.find_spec("colorsys")
            spec.loader = importlib.util.LazyLoader(spec.loader)
            lazy = sys.modules["colorsys"] = importlib.util.module_from_spec(spec)
            spec.loader.exec_module(lazy)
            print(lazy.ONE_THIRD)
            sys.exit(3)
            """), env={"PYTHONPATH": "lib.zip::elsewhere"})
        self.assertIn("zipped", report.subjects("compile.modules"))

    def test_fork_warns_only_of_the_programs_threads(self):
        report = self.timed(*self.script("""
            import os, threading
            def fork():
                os.wait() if os.fork() else os._exit(0)
            os.wait() if os.fork() else (fork(), os._exit(0))
            threading.Thread(target=threading.Event().wait, daemon=True).start()
            os.wait() if os.fork() else os._exit(0)
            """))
        self.assertEqual(re.findall(r"main.py:(\d+): Deprecation", report.stderr),
                         ["7"] if MINOR >= 12 else [])

    def test_the_users_sitecustomize_and_virtual_environment(self):
        self.succeed(PYTHON, "-m", "venv", "--without-pip", self.dir / "venv")
        packages = next(self.dir.glob("venv/lib/python3*/site-packages"))
        (packages / "installed.py").write_text("print('installed')")
        program = [self.dir / "venv/bin/python", "-c", "import installed, sitecustomize, sys; "
                   "print(sys.prefix, sitecustomize.__file__)"]
        self.write("own/sitecustomize.py", "print('own')")
        report = self.unchanged(*program, env={"PYTHONPATH": str(self.dir / "own")})
        self.assertTrue(report.stdout.startswith("own\ninstalled\n"))
        self.assertIn("installed", report.subjects("import.run"))
        self.write("own/sitecustomize.py", "1 / 0")
        report = self.unchanged(PYTHON, "-c", "", env={"PYTHONPATH": str(self.dir / "own")})
        self.assertIn("ZeroDivisionError", report.stderr)


class Refusals(PythonCase):
    def test_flags_that_keep_the_adapter_out(self):
        self.assert_refused("-I, so it ignores PYTHONPATH", PYTHON, "-uI", "-c", "")
        self.assert_refused("-S, so it imports no sitecustomize", PYTHON, "-X", "dev", "-S", "x.py")
        self.write("tool", f"#!{PYTHON} -Es\n").chmod(0o755)
        self.assert_refused("-E, so it ignores PYTHONPATH", "./tool")
        self.assert_refused("is not CPython and started none", "true")
        self.assert_refused("divides CPU time", PYTHON, env={"RT_TIMING_CLOCK": "wall"})
        self.timed(PYTHON, "-Wignore::ImportWarning", "-c", "", "-I")

    def test_another_implementation_runs_and_is_named(self):
        self.succeed(PYTHON, "-m", "venv", "--without-pip", self.dir / "venv")
        packages = next(self.dir.glob("venv/lib/python3*/site-packages"))
        (packages / "other.pth").write_text("import sys; sys.implementation.name = 'pypy'")
        result = self.assert_refused("it is pypy, not CPython", "venv/bin/python", "-c", "print(1)")
        self.assertEqual(result.stdout, "1\n")


if __name__ == "__main__":
    unittest.main()
