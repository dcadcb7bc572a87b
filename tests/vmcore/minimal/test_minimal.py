"""What the minimal build keeps, and how it answers for the rest. The formats, settings and calls
are read from the sources, so a new one is tested as soon as it is there."""

import json
import os
import re
import unittest

from harness import BUILD, SOURCE, Case, tool

HOST = os.environ.get("RT_MINIMAL_HOST", BUILD / "tests/vmcore/minimal/host")
LIBRARY = SOURCE / "src/vmcore"
FORMATS = {"table", "tree", "json"}
SETTINGS = {"CLOCK": "kernel", "COLUMNS": "bytes", "SAMPLE": "-all", "STRICT": "1",
            "SUBSYSTEMS": "+work"}


class Minimal(Case):
    def host(self, *arguments, **settings):
        return self.succeed(HOST, *arguments, cwd=self.dir,
                            env={f"RT_TIMING_{name}": value for name, value in settings.items()})

    def test_figures_are_exact(self):
        report = json.loads(self.host("json").stdout)
        self.assertEqual({timer["name"]: (timer["count"], timer["self_ns"], timer["total_ns"])
                          for timer in report["timers"]},
                         {"work.outer": (1, 1000000, 5000000), "work.inner": (2, 4000000, 4000000)})
        self.assertEqual([counter["value"] for counter in report["counters"]], [14])
        self.assertEqual([subject["key"] for subject in report["subjects"]], ["kept"])
        self.assertEqual([task["function"] for task in report["tasks"]], ["exported_job"])
        self.assertEqual(report["problems"], [])

    def test_the_table_and_the_tree(self):
        self.assertRegex(self.host("table").stdout, r" 5000 usec .*work\.outer\n")
        self.assertRegex(self.host("Tree").stdout, r" 5\.000 .* 1\.000 .*work\.outer\n")

    def test_a_format_that_is_left_out_differs_from_an_unknown_one(self):
        formats = set(re.findall(r'\.name = "(\w+)"', (LIBRARY / "report/report.c").read_text()))
        self.assertLess({*FORMATS, "html"}, formats)
        for name, error in [*((name, "ENOTSUP") for name in formats - FORMATS),
                            ("sonnet", "Invalid argument")]:
            self.assertEqual(self.host(name).stdout,
                             f"snapshot_report -1 {error}\nreport -1 {error}\n", name)

    def test_a_call_that_is_left_out_says_so(self):
        result = self.host()
        self.assertEqual([line.split(" ", 1)[1] for line in result.stdout.splitlines()],
                         ["-1 ENOTSUP"] * 14)
        self.assertEqual((result.stderr, list(self.dir.iterdir())), ("", []))

    def test_each_setting_works_or_gets_one_warning(self):
        self.assertEqual(self.host("json", **SETTINGS).stderr, "")
        others = {name for path in LIBRARY.rglob("*.c")
                  for name in re.findall(r'"RT_TIMING_(\w+)"', path.read_text())} - set(SETTINGS)
        self.assertIn("OUTPUT", others)
        for name in others:
            for value in "1", "nonsense":
                self.assertEqual(self.host("json", **{name: value}).stderr,
                                 f"rt-timing: RT_TIMING_{name} is ignored: "
                                 "this is a minimal build of rt-timing\n")
        self.assertEqual(list(self.dir.iterdir()), [])

    def test_every_public_symbol_is_there(self):
        public = {*re.findall(r"^symbol (\w+)", (SOURCE / "packaging/abi.txt").read_text(), re.M),
                  *re.findall(r"^RT_TIMING_(?:API|PROBE) [^(]*\b(rt_timing_\w+)\(",
                              (LIBRARY / "rt-timing.h").read_text(), re.M)}
        (library, *_) = BUILD.glob(".libs/librt-timing.[as]*")
        names = self.succeed(tool("nm"), "-gj", "--defined-only", library).stdout.split()
        self.assertIn("rt_timing_push", public)
        self.assertEqual(public - set(names), set())


if __name__ == "__main__":
    unittest.main()
