"""The readers of Julia's timings and of tasks' blocks. Julia and libgomp count cycles."""

import unittest

from reader_case import JULIA, LIBGOMP, VERSION_1, CommandCase, counters, figures, problems

OLD_JULIA = "ROOT                      : 75.00 %   7500\nGC                : 25.00 %   2500\n"


class Julia(CommandCase):
    def test_cycles_are_kept_and_no_time_is_made_up(self):
        stored = self.read(JULIA)
        self.assertEqual(counters(stored), {
            "cycles": 10e9, "cycles.self.ROOT": 6e9, "cycles.self.GC": 0.5e9,
            "cycles.total.GC": 0.5e9, "cycles.self.INFERENCE": 2e9, "cycles.total.INFERENCE": 4e9,
            "cycles.self.CODEGEN_LLVM": 1.5e9, "cycles.total.CODEGEN_LLVM": 2e9,
            "Invalidations": 12, "HeapSize": 40 << 20})
        self.assertEqual((figures(stored), stored["totals"]["cpu_ns"]), ({}, None))
        self.assertEqual(counters(self.read(JULIA * 2))["cycles.self.GC"], 1e9)

    def test_up_to_1_9(self):
        self.assertEqual(counters(self.read(OLD_JULIA * 2)),
                         {"cycles": 20000, "cycles.self.ROOT": 15000, "cycles.self.GC": 5000})
        self.refuse(OLD_JULIA.splitlines()[0], "truncated")

    def test_root_that_has_wrapped(self):
        stored = self.read(JULIA.replace("6000000000 (60.00", f"{2**64 - 5} (1e11"))
        self.assertNotIn("cycles.self.ROOT", counters(stored))
        self.assertEqual(problems(stored), {"unknown-cycles": 1})

    def test_log_after_the_counters_is_no_counter(self):
        self.assertEqual(self.read(JULIA + "\nexit 1\nTests, 12\n"), self.read(JULIA))

    def test_truncated_anywhere(self):
        for length in range(16, JULIA.index("COUNTERS"), 19):
            self.refuse(JULIA[:length], r"^rt-timing: in:\d+: .*truncated")


class Blocks(CommandCase):
    def test_libgomp(self):
        stored = self.read(LIBGOMP)
        self.assertEqual(stored["tasks"][0], {
            "function": "0x401b20", "priority": 0, "kind": "async running", "type": "untied",
            "count": 4, "total_ns": None, "mean_ns": None})
        self.assertEqual(counters(stored), {
            "cycles": 4e6, "cycles.self.0x401b20 (priority 0, async running, untied)": 3e6,
            "cycles.self.0x401c80 (priority 2, deferred, tied)": 1e6})

    def test_our_own(self):
        text = self.command("report", "-f", "tasks", input=VERSION_1).stdout
        stored, original = self.read(text), self.read(VERSION_1)
        self.assertTrue(original["tasks"])
        self.assertCountEqual(stored["tasks"], original["tasks"])
        self.assertEqual(stored["clock"], original["clock"])
        self.refuse(text.replace(" usec\nMean", "\nMean"), "truncated")

    def test_damage_is_named(self):
        self.refuse(LIBGOMP.replace("Number: 4\n", ""), 'in:6: the "Number:" .* missing')
        self.refuse(LIBGOMP.replace("DEFERRED", "?"), 'in:13: the "Kind:" .* not known')
        self.refuse(LIBGOMP[LIBGOMP.index("Kind"):], 'the "Function:" .* missing')
        for key in "Priority", "Kind", "Sum", "Mean":
            self.refuse(LIBGOMP[:LIBGOMP.rindex(key)], f'the "{key}:" .* truncated')


if __name__ == "__main__":
    unittest.main()
