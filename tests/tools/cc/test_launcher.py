"""rt-timing cc: a command does what it does without the launcher, and its time is reported."""

import json
import os
import pty
import re
import resource
import shutil
import signal
import subprocess
import unittest

from harness import BUILD, Case, run, tool

COMMAND = BUILD / "rt-timing"
MS = 1000000
FILES = {
    "a.c": "int main(void) { int unused; return 0; }\n",
    "sub/b.c": '#include "../shared.h"\nint b(void) { return SHARED; }\n',
    "shared.h": "#define SHARED 1\n",
    "bad.c": "int main(void) { return missing; }\n",
    "c.cpp": "template <class T> T same(T t) { return t; }\nint c() { return same(1); }\n",
    "d.s": ".text\n",
    "e.f90": "program e\nend\n",
    "with space.c": "int spaced;\n",
    "flags.rsp": "-O1 @more.rsp\r\n",
    "more.rsp": "-c 'with space.c' -o spaced\\ out.o -g",
}
HEADING = "\nTime variable                        usr           sys          wall           GGC\n"


def gcc_report(**rows):
    """As GCC 12 prints one, from each row's user time in seconds."""
    cells = [f" {name:35}:{time:7.2f} ( 50%)   0.00 (  0%){2 * time:7.2f} ( 50%)    12k ( 50%)\n"
             for name, time in rows.items()]
    total = sum(rows.values())
    return f"{HEADING}{''.join(cells)} {'TOTAL':35}:{total:7.2f}  0.00 {2 * total:7.2f}    24k\n"


def subjects(report, timer):
    return {entry["key"]: entry for entry in report["subjects"] + report.get("minor_subjects", [])
            if entry["timer"] == timer}


def rows(report):
    return {timer["name"]: timer for timer in report["timers"]}


def problems(report):
    return {problem["kind"]: problem["count"] for problem in report["problems"]}


class Build(Case):
    def setUp(self):
        super().setUp()
        self.work, self.temporary = self.dir / "work", self.dir / "tmp"
        self.report = self.dir / "report.json"
        self.env = {"TMPDIR": str(self.temporary), "CCACHE_DISABLE": "1",
                    **dict.fromkeys(("CFLAGS", "LDFLAGS", "MAKEFLAGS"), ""),
                    "PATH": f"{self.dir}/bin:{BUILD}:{os.environ['PATH']}"}
        self.start_afresh()

    def start_afresh(self, **more):
        for folder in self.work, self.temporary:
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
        for name, text in {**FILES, **more}.items():
            (self.work / name).parent.mkdir(exist_ok=True)
            (self.work / name).write_text(text)

    def fake(self, name, script):
        path = self.dir / "bin" / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)

    def outcome(self, *command):
        result = run(*command, cwd=self.work, env=self.env, text=False, input=b"int piped;\n")
        files = {str(path.relative_to(self.dir)): path.is_file() and path.read_bytes()
                 for folder in (self.work, self.temporary) for path in folder.rglob("*")}
        return result.returncode, result.stdout, result.stderr, files

    def timed(self, script):
        """What the script does under `run`, and its report."""
        outcome = self.outcome(COMMAND, "run", "-o", self.report, "--", "sh", "-c", script)
        return outcome, json.loads(self.report.read_text())

    def check(self, line, **more):
        """Runs a compiler alone and under the launcher. Only the report may differ."""
        tool(line.split()[0])
        self.start_afresh(**more)
        plain = self.outcome("sh", "-c", line)
        self.start_afresh(**more)
        launched, report = self.timed(f"rt-timing cc {line}")
        self.assertEqual(launched, plain, line)
        return report

    def page(self):
        return self.succeed(COMMAND, "report", self.report).stdout


class RealCompilers(Build):
    def assert_compiled(self, line, *files, notes=None, **more):
        report = self.check(line, **more)
        self.assertEqual(sorted(subjects(report, "build.compile")), sorted(files), line)
        self.assertEqual(problems(report), notes or {}, line)
        return report

    def test_a_compile_is_unchanged_and_gives_its_passes(self):
        for compiler, row in ("gcc", "phase setup"), ("cc", "phase setup"), ("clang", "Frontend"):
            for flags in ("-Wall -c", "-g -O2 -MD -c", "-S -o sub/x.y.s", "-c -gsplit-dwarf -g",
                          "-flto -frandom-seed=1 -c"):
                report = self.assert_compiled(f"{compiler} {flags} a.c", "a.c")
                self.assertIn(row, rows(report))
        self.assert_compiled("g++ -g -c c.cpp", "c.cpp")
        self.assert_compiled("gfortran -c e.f90", "e.f90")
        self.assert_compiled("gfortran -g -c e.f90", "e.f90")
        self.assert_compiled("gcc -S -fverbose-asm -o - a.c", "a.c")
        self.assert_compiled("clang -fno-integrated-as -c a.c", "a.c")

    def test_other_shapes_of_command(self):
        for compiler in "gcc", "clang":
            self.assert_compiled(f"{compiler} -xc -c - -o piped.o", "<stdin>")
            self.assert_compiled(f"{compiler} @flags.rsp", "with space.c")
            self.assert_compiled(f"{compiler} -c d.s", "d.s")
            self.assert_compiled(f"{compiler} -include shared.h -c sub/../sub/b.c", "sub/b.c")
            self.assert_compiled(f"{compiler} -c a.c sub/b.c", "a.c", "sub/b.c",
                                 notes={"split-command": 1})
            report = self.assert_compiled(f"{compiler} a.c sub/b.c -o program", "a.c", "sub/b.c",
                                          notes={"split-command": 1})
            self.assertEqual(list(subjects(report, "build.link")), ["program"])
            for flag in "-E", "-M":
                report = self.assert_compiled(f"{compiler} {flag} a.c")
                self.assertEqual(list(subjects(report, "build.preprocess")), ["a.c"])
            report = self.check(f"{compiler} -c bad.c")
            self.assertEqual(list(subjects(report, "build.compile")), ["bad.c"])

    def test_the_jobs_of_a_link_print_nothing(self):
        (status, _, errors, _), report = self.timed(
            "rt-timing cc gcc -flto=2 -flto-partition=max a.c sub/b.c -o one &&"
            "gcc -flto -c a.c && rt-timing cc gcc -flto=2 a.o -o two")
        self.assertEqual((status, errors), (0, b""))
        self.assertEqual(sorted(subjects(report, "build.link")), ["one", "two"])

    def test_clang_is_not_asked_where_it_would_show(self):
        notes = {"no-passes": 1}
        for flags in ("-S -o -", "-c -o /dev/null", "-fsyntax-only", "-c -g -grecord-command-line",
                      "-c -MD -MF a.json"):
            self.assert_compiled(f"clang {flags} a.c", "a.c", notes=notes)
        self.assert_compiled("clang -c a.c", "a.c", notes=notes, **{"a.json": "the user's own"})

    def test_a_report_that_the_user_asked_for_is_kept_and_counted(self):
        (_, _, errors, _), report = self.timed("rt-timing cc gcc -ftime-report -c a.c")
        self.assertRegex(errors.decode(), r"(?s)^\nTime variable.* TOTAL [^\n]*\n$")
        self.assertEqual((problems(report), rows(report)["build.total"]["count"]), ({}, 1))
        (_, _, _, files), report = self.timed(f"rt-timing cc {tool('clang')} -ftime-trace -c a.c")
        self.assertIn("traceEvents", json.loads(files["work/a.json"]))
        self.assertIn("Frontend", rows(report))

    def test_diagnostics_on_a_terminal_keep_their_colours(self):
        def shown(*command):
            ours, theirs = pty.openpty()
            subprocess.run([*command, "gcc", "-Wall", "-c", "a.c"], cwd=self.work, stderr=theirs,
                           env={**os.environ, **self.env, "TERM": "xterm"}, check=True)
            os.write(theirs, b"END")
            text = b""
            while not text.endswith(b"END"):
                text += os.read(ours, 4096)
            os.close(ours)
            os.close(theirs)
            return text

        plain = shown()
        self.assertIn(b"\033[", plain)
        self.assertEqual(shown(COMMAND, "run", "-o", self.report, "--", COMMAND, "cc"), plain)

    def test_make_and_cmake(self):
        self.start_afresh(**{
            "Makefile": "program: a.o sub/b.o\n\t$(CC) $^ -o $@\nsub/b.o:\n\t$(MAKE) -C sub b.o\n",
            "CMakeLists.txt": "cmake_minimum_required(VERSION 3.13)\nproject(p C)\n"
                              "add_executable(p a.c sub/b.c)\n"})
        for script in ("make -s -j2 CC='rt-timing cc gcc'",
                       f"{tool('cmake')} -B out -DCMAKE_C_COMPILER_WORKS=1 "
                       "'-DCMAKE_C_COMPILER_LAUNCHER=rt-timing;cc' && cmake --build out"):
            (status, *_), report = self.timed(script)
            self.assertEqual((status, sorted(subjects(report, "build.compile"))),
                             (0, ["a.c", "sub/b.c"]))

    def test_a_file_has_the_cpu_time_that_the_kernel_counted(self):
        self.fake("slow", "i=0; while [ $i -lt 50000 ]; do i=$((i + 1)); done; times")
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        (_, output, _, _), report = self.timed("rt-timing cc slow -c a.c")
        everything = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
        own = sum(map(float, re.findall(r"m([\d.]+)s", output.decode())))
        seconds = subjects(report, "build.compile")["a.c"]["total_ns"] / 1e9
        self.assertTrue(0 < own <= seconds <= everything, (own, seconds, everything))


class ScriptedCompilers(Build):
    def test_reports_leave_stderr_and_every_other_byte_stays(self):
        first, second = gcc_report(parser=1.25, expand=0.5), gcc_report(parser=2)
        inside = second.replace(" TOTAL", "x.s: Error: in the middle\n TOTAL")
        others = ["one\n\n", "\n\n" + "long " * 2000 + "\0\n", "x.s: Error: in the middle\n", "end"]
        checks = "Extra diagnostic checks enabled; compiler may run slowly.\n"
        (self.dir / "text").write_text(others[0] + first + checks + others[1] + inside + others[3])
        self.fake("gcc", f"cat {self.dir}/text >&2; exit 3")
        (status, _, errors, _), report = self.timed("rt-timing cc gcc -c a.c")
        self.assertEqual((status, errors.decode()), (3, "".join(others)))
        self.assertEqual([rows(report)[name]["self_ns"] for name in ("parser", "expand")],
                         [3250 * MS, 500 * MS])
        self.assertRegex(self.page(), r"passes of GCC\n +CPU.*\n +3250\.0 .*parser\n +500\.0 ")

    def test_wall_time_does_not_pass_for_cpu_time(self):
        (self.dir / "text").write_text(
            "\nTime variable                                  wall           GGC\n"
            f" {'parser':35}:   1.50 (100%)    12k (100%)\n {'TOTAL':35}:   1.50           12k\n")
        self.fake("gcc", f"cat {self.dir}/text >&2")
        parser = rows(self.timed("rt-timing cc gcc -c a.c")[1])["parser"]
        self.assertEqual((parser["total_ns"], parser["wall_ns"]), (None, 1500 * MS))
        self.assertRegex(self.page(), r"passes of GCC\n +wall.*\n +1500\.0 .*parser\n")

    def test_headers_and_templates_are_summed_over_the_build(self):
        def span(name, start, length, **args):
            return {"pid": 1, "tid": 2 if "count" in args else 1, "ph": "X", "name": name,
                    "ts": start * 1000, "dur": length * 1000, "args": args}

        for folder, header in (".", "./shared.h"), ("sub", "../shared.h"):
            (self.work / folder / "trace").write_text(json.dumps({"traceEvents": [
                span("Source", 2, 10, detail="/usr/bin/../include/inner.h"),
                span("Source", 1, 30, detail=header),
                span("InstantiateClass", 40, 7, detail="list<int>"),
                span("InstantiateFunction", 50, 9, detail="sort<int>"),
                span("ExecuteCompiler", 0, 100),
                {**span("Total Source", 0, 31, **{"count": 4, "avg ms": 7}), "tid": 3},
                span("Total ExecuteCompiler", 0, 100, **{"count": 1, "avg ms": 100})]}))
        self.fake("clang", "cat trace >x.json")
        _, report = self.timed("rt-timing cc clang -c x.c && cd sub && rt-timing cc clang -c x.c")
        self.assertEqual(sorted(subjects(report, "build.compile")), ["sub/x.c", "x.c"])
        page = self.page()
        self.assertRegex(page, r"passes of clang.*\n.*\n +62\.0 .* 8  Source\n\n")
        self.assertRegex(page, r"headers.*\n.*\n +60\.0 .* 2  shared.h\n"
                               r" +20\.0 .* 2  /usr/include/inner.h\n")
        self.assertRegex(page, r"templates.*\n.*\n +18\.0 .*sort<int>\n +14\.0 .*list<int>\n")

    def test_none_of_thousands_of_files_is_lost(self):
        count = 6000
        (self.dir / "text").write_text("".join(gcc_report(parser=1.5 if i == 17 else 1)
                                               for i in range(count)))
        (self.work / "all").write_text(" ".join(f"{i}.c" for i in range(count)))
        self.fake("gcc", f"cat {self.dir}/text >&2")
        _, report = self.timed("rt-timing cc gcc -c @all")
        files = subjects(report, "build.compile")
        self.assertEqual((len(files), sum(file["total_ns"] for file in files.values())),
                         (count, rows(report)["build.total"]["total_ns"]))
        self.assertRegex(self.page(), r"Costliest files\n.*\n.*  17\.c\n")

    def launch(self, *command, **options):
        """Starts a launcher outside `run`, which writes a report of its own."""
        return subprocess.Popen([COMMAND, "cc", *command], cwd=self.work, **options, env={
            **os.environ, **self.env, "RT_TIMING_OUTPUT": str(self.report)})

    def test_it_ends_as_the_compiler_does(self):
        self.fake("gcc", "kill -KILL $$")
        self.assertEqual(self.launch("gcc", "-c", "a.c").wait(), -signal.SIGKILL)
        self.assertEqual(problems(json.loads(self.report.read_text())), {"no-passes": 1})
        self.assertEqual(list(self.temporary.iterdir()), [])
        self.assertEqual(self.launch("no-such-gcc", "a.c", stderr=subprocess.DEVNULL).wait(), 127)

    def test_a_signal_reaches_the_compiler_and_no_file_is_left(self):
        self.fake("clang", "echo started; exec sleep 600")
        with self.launch("clang", "-c", "a.c", stdout=subprocess.PIPE) as launcher:
            launcher.stdout.readline()
            self.assertTrue((self.work / "a.json").is_symlink())
            launcher.terminate()
            self.assertEqual((launcher.stdout.read(), launcher.wait()), (b"", -signal.SIGTERM))
        self.assertFalse((self.work / "a.json").is_symlink())

    def test_a_command_with_no_record_is_counted(self):
        self.assertEqual(problems(self.timed("rt-timing cc true -c a.c 2>&-")[1]),
                         {"unfinished-command": 1})
        self.fake("gcc", "kill -KILL $PPID")
        self.assertEqual(problems(self.timed("rt-timing cc gcc -c a.c")[1]),
                         {"unfinished-command": 1})

    def test_a_launcher_inside_another_counts_nothing_twice(self):
        self.fake("wrapper", 'exec rt-timing cc true "$@"')
        _, report = self.timed("rt-timing cc wrapper -c a.c")
        self.assertEqual(rows(report)["build.total"]["count"], 1)

    def test_outside_run_it_is_the_compiler(self):
        self.fake("gcc", 'echo "$PPID $*"')
        _, output, errors, _ = self.outcome(COMMAND, "cc", "gcc", "-c", "--help", "a.c")
        self.assertEqual((output.decode(), errors), (f"{os.getpid()} -c --help a.c\n", b""))
        self.assertEqual(self.outcome(COMMAND, "cc")[0], 2)


if __name__ == "__main__":
    unittest.main()
