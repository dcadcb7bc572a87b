"""What the end-to-end tests of the runtime share."""

import json
import re
from pathlib import Path

from harness import BUILD, SOURCE, Case, run, tool

RTVM = BUILD / "rtvm"
PROGRAMS = SOURCE / "tests/vm/runtime/java"
ROW = re.compile(r"^ *(\d+) usec (?: *(\d+)%|    ) (.+)$", re.MULTILINE)
QUICK_START = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]


def javac(out, *sources, class_path=""):
    result = run(tool("javac"), *(f"-J{flag}" for flag in QUICK_START), "-encoding", "UTF-8",
                 "-cp", f"{out}:{class_path}", "-d", out, *sources)
    if result.returncode != 0:
        raise AssertionError(result.stderr)


def compile_text(out, name, text, class_path=""):
    """Compiles Java source into the folder `out`, as if from the file of that class name."""
    source = Path(out) / "sources" / f"{name}.java"
    source.parent.mkdir(parents=True, exist_ok=True)
    source.write_text(text, encoding="utf-8")
    javac(out, source, class_path=class_path)
    source.unlink()


def java(*words, **options):
    # With these set, `java` would announce them on stderr.
    return run("env", "-u", "JAVA_TOOL_OPTIONS", "-u", "_JAVA_OPTIONS", tool("java"), *QUICK_START,
               *words, **options)


def json_report(folder, *words, program=RTVM, **options):
    """Runs the VM, and returns the finished process and its report with the timers by name."""
    path = Path(folder) / "report.json"
    result = run(program, f"-XX:RuntimeTimesFile={path}", *words, **options)
    if not path.exists():
        raise AssertionError(f"no report from {words}\n{result.stderr}")
    report = json.loads(path.read_text())
    path.unlink()
    report["timer"] = {timer["name"]: timer for timer in report["timers"]}
    return result, report


class VmCase(Case):
    def rtvm(self, *words, **options):
        return run(RTVM, *words, cwd=self.dir, **options)

    def java(self, *words, **options):
        return java(*words, cwd=self.dir, **options)

    def assert_fails(self, result, message):
        self.assertEqual(result.returncode, 1, result.stderr)
        self.assertIn(message, result.stderr)
