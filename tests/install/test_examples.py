"""The worked examples, by their reports."""

import json
import unittest

from harness import BUILD, SOURCE, Case, installed, run


class Example(Case):
    program = None

    def setUp(self):
        super().setUp()
        installed(self.program)

    def launch(self, *arguments, status=0):
        """Runs it in strict mode, in which any misuse of the library aborts."""
        path = self.dir / "report.json"
        result = run(self.program, *arguments,
                     env={"RT_TIMING_OUTPUT": str(path), "RT_TIMING_STRICT": "1"})
        self.assertEqual(result.returncode, status, result.stderr)
        self.report = json.loads(path.read_text())
        self.timers = {timer["name"]: timer for timer in self.report["timers"]}
        self.counters = {counter["name"]: counter for counter in self.report["counters"]}
        return result

    def counts(self, *names):
        return [self.timers[name]["count"] for name in names]


class Lua(Example):
    program = BUILD / "examples/lua/timed-lua"

    def script(self, text, status=0):
        (self.dir / "script.lua").write_text(text)
        return self.launch(self.dir / "script.lua", status=status)

    def paths(self):
        """The call tree's paths through the script's own zones."""
        paths = []
        for node in self.report["tree"]:
            above = [] if node["parent"] is None else paths[node["parent"]]
            paths.append(above + [node["timer"]])
        return {" ".join(path[1:]) for path in paths if not path[-1].startswith("lua.")}

    def test_the_demo_times_each_kind_of_work(self):
        result = self.launch(SOURCE / "examples/lua/demo.lua")
        self.assertEqual(result.stdout, "327640 nodes\n200 failures\n")
        self.assertEqual(self.counts("lua.compile", "lua.run", "grow", "walk", "evaluate"),
                         [2001, 2, 1, 40, 2000])
        self.assertEqual(self.paths(), {"grow", "walk", "evaluate"})
        self.assertEqual(self.counts("lua.alloc"), [self.counters["lua.allocations"]["value"]])
        for name in ("lua.compile", "lua.run", "lua.alloc", "lua.gc"):
            self.assertGreater(self.timers[name]["total_ns"], 0, name)
        self.assertLess(self.counters["lua.live"]["peak"],
                        self.counters["lua.allocated"]["value"] / 4)
        self.assertRegex(result.stderr, r"seconds .*allocations.*gc time.*compilation time")

    def test_errors_unwind_the_zones(self):
        result = self.script("""
            local function fail() timing.zone("b", error, "boom") end
            pcall(timing.zone, "a", fail)
            xpcall(timing.zone, print, "a", fail)
            assert(not coroutine.resume(coroutine.create(timing.zone), "a", fail))
            assert(not pcall(coroutine.wrap(timing.zone), "a", fail))
            timing.zone("after", fail)""", status=1)
        self.assertEqual(self.paths(), {"a", "a b", "after", "after b"})
        self.assertEqual(self.counts("a", "b", "after"), [4, 5, 1])
        self.assertRegex(result.stderr, r"^timed-lua: .*boom\n")

    def test_coroutines_nest_and_are_closed_or_dropped(self):
        self.script("""
            local function parked(name)
                local co = coroutine.create(timing.zone)
                assert(coroutine.resume(co, name, coroutine.yield))
                return co
            end
            coroutine.wrap(timing.zone)("outer", function()
                coroutine.close(parked("closed"))
                timing.zone("inner", parked, "dropped")
            end)
            collectgarbage()
            timing.zone("after", print)""")
        self.assertEqual(self.paths(), {"outer", "closed", "outer inner", "dropped", "after"})
        self.assertEqual(self.counts("closed", "dropped", "lua.gc"), [1, 1, 1])


class Pipeline(Example):
    program = BUILD / "examples/pipeline/pipeline"

    def test_every_pass_of_every_worker_is_counted(self):
        result = self.launch()
        self.assertEqual(result.stdout, "broken: an operand is missing\n200 functions, 1 failed\n")
        passes = [f"compile.{name}" for name in ("parse", "fold", "share", "dead", "emit")]
        self.assertEqual(self.counts("compile.total", *passes), [200, 200, 199, 199, 199, 199])
        self.assertLessEqual(sum(self.timers[name]["table_ns"] for name in passes),
                             self.timers["compile.total"]["table_ns"])
        self.assertIn("huge", [subject["key"] for subject in self.report["subjects"]])
        self.assertRegex(result.stderr, r"\d+ usec +\d+% value numbering\n")


if __name__ == "__main__":
    unittest.main()
