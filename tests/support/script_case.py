"""What the tests of `run --python` and `run --node` share.

CPU time is compared with CPU time that the program reads itself, so a crowded machine changes both
sides alike.
"""

import json
import os
import resource
import signal
import subprocess
import textwrap

from harness import BUILD, HANG_SECONDS, Case, run

MS = 1_000_000


def children_cpu_ns():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return (usage.ru_utime + usage.ru_stime) * 1e9


class Report:
    def __init__(self, path, runtime):
        self.json = json.loads(path.read_text())
        self.prefix = runtime + "."
        self.rows = {row["name"].removeprefix(self.prefix): row for row in self.json["timers"]}
        self.problems = {problem["kind"]: problem for problem in self.json["problems"]}
        self.processes = self.json["totals"]["processes"]

    def cpu(self, row):
        return self.rows[row]["table_ns"]

    def subjects(self, row):
        return {entry["key"]: entry["total_ns"]
                for entry in self.json["subjects"] + self.json.get("minor_subjects", [])
                if entry["timer"] == self.prefix + row}

    def worst(self, row):
        return [entry for entry in self.json["worst"] if entry["timer"] == self.prefix + row]


class ScriptCase(Case):
    runtime = None

    def write(self, name, text):
        path = self.dir / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text))
        return path

    def command(self, *program, options=()):
        (self.dir / "tmp").mkdir(exist_ok=True)
        return ["env", f"TMPDIR={self.dir / 'tmp'}", BUILD / "rt-timing", "run",
                f"--{self.runtime}", *options, "-o", self.dir / "report.json", "--", *program]

    def report(self, problems=()):
        """Also checks what holds for every report."""
        report = Report(self.dir / "report.json", self.runtime)
        self.assertEqual(set(report.problems), set(problems), report.problems)
        self.assertEqual(os.listdir(self.dir / "tmp"), [])
        for name, total in report.rows.items():
            parts = [row["table_ns"] or 0 for row in report.rows.values()
                     if row["parent"] == total["name"]]
            if parts:
                self.assert_near(sum(parts), total["table_ns"], 0.01, what=name)
                self.assert_near(total["total_ns"], total["table_ns"], 0.01, what=name)
        return report

    def timed(self, *program, options=(), problems=(), status=0, **more):
        """The report, with what the program printed and the kernel's account of it."""
        before = children_cpu_ns()
        result = run(*self.command(*program, options=options), cwd=self.dir, **more)
        kernel_ns = children_cpu_ns() - before
        self.assertEqual(result.returncode, status, result.stderr)
        if status == 0:
            self.assertNotIn("rt-timing", result.stderr)
        report = self.report(problems)
        report.stdout, report.stderr, report.kernel_ns = result.stdout, result.stderr, kernel_ns
        return report

    def unchanged(self, *program, **more):
        """As `timed`, and the output and status are those of a plain run."""
        plain = run(*program, cwd=self.dir, **more)
        report = self.timed(*program, status=plain.returncode, **more)
        self.assertEqual((report.stdout, report.stderr), (plain.stdout, plain.stderr))
        return report

    def signalled(self, number, *program):
        """Sends the signal once the program has printed a line, which the report then holds."""
        with subprocess.Popen(self.command(*program), cwd=self.dir, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.PIPE) as command:
            line = command.stdout.readline()
            command.send_signal(number)
            errors = command.communicate(timeout=HANG_SECONDS)[1]
        expected = -number if number == signal.SIGINT else 128 + number
        self.assertEqual(command.returncode, expected, errors)
        report = self.report()
        report.stdout = line
        return report

    def assert_refused(self, reason, *program, **more):
        result = run(*self.command(*program), cwd=self.dir, **more)
        self.assertNotEqual(result.returncode, 0)
        self.assertIn(reason, result.stderr)
        self.assertFalse((self.dir / "report.json").exists())
        return result

    def assert_near(self, figure, truth, share, slack_ns=2 * MS, what=None):
        self.assertAlmostEqual(figure, truth, delta=share * truth + slack_ns, msg=what)
