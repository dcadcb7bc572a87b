"""The reader of Chrome's trace events."""

import json
import random
import unittest

from harness import tool
from reader_case import CommandCase, counts, figures, paths, problems
from scripted_host import HOST


def event(phase, name, start, thread=1, **more):
    """Times are in ms."""
    times = {key: value * 1000 for key, value in more.items() if key in ("dur", "tdur", "tts")}
    return {"ph": phase, "name": name, "pid": 7, "tid": thread, "ts": start * 1000, **more, **times}


def span(name, start, length, thread=1, **more):
    return event("X", name, start, thread, dur=length, **more)


SPANS = [span("run", 0, 100), span("parse", 10, 30, args={"detail": "a.h"}),
         span("parse", 15, 10, args={"detail": "b.h"}), span("emit", 40, 20),
         span("emit", 5, 7, thread=2)]
TREE = {"run": 50, "run;parse": 20, "run;parse;parse": 10, "run;emit": 20, "emit": 7}


class Trace(CommandCase):
    def trace(self, *events):
        return self.read({"traceEvents": events})

    def test_nesting_gives_the_tree(self):
        stored = self.trace(*SPANS, event("M", "thread_name", 0, 2, args={"name": "helper"}))
        self.assertEqual(paths(stored), TREE)
        self.assertEqual(figures(stored, "total_ns"), {"run": 100, "parse": 30, "emit": 27})
        self.assertEqual(figures(stored, "self_ns"), {"run": 50, "parse": 30, "emit": 27})
        self.assertEqual(counts(stored), {"run": 1, "parse": 2, "emit": 2})
        self.assertEqual({(it["timer"], it["key"], it["total_ns"]) for it in stored["subjects"]},
                         {("parse", "a.h", 30e6), ("parse", "b.h", 10e6)})
        self.assertEqual((stored["clock"], stored["totals"]["cpu_ns"],
                          stored["totals"]["elapsed_ns"]), ("wall", 107e6, 100e6))
        self.assertEqual(stored["threads"][1]["name"], "helper")

    def test_any_order(self):
        for seed in range(5):
            shuffled = random.Random(seed).sample(SPANS, len(SPANS))
            self.assertEqual(paths(self.trace(*shuffled)), TREE)

    def test_equal_times_follow_the_writers_order(self):
        spans = [span("a", 0, 9), span("b", 1, 5), span("c", 1, 5)]
        for order in spans, spans[::-1]:
            self.assertEqual(paths(self.trace(*order)), {"a": 4, "a;b": 0, "a;b;c": 5})

    def test_every_form_of_the_file(self):
        listed = json.dumps(SPANS)
        forms = [listed, listed[:-1], listed[:-1] + ",\n", json.dumps(SPANS, indent=2),
                 "\n".join(map(json.dumps, SPANS)), f'log\n{{"traceEvents":\n{listed}}}\nlog {{\n',
                 json.dumps({"a": [{"x": "]" * 200_000}], "traceEvents": SPANS, "z": {"y": []}}),
                 json.dumps({"traceEvents": SPANS}, indent="\t").encode("utf-16")]
        for form in forms:
            self.assertEqual(paths(self.read(form)), TREE)
        twice = json.dumps({"traceEvents": SPANS}) * 2
        self.assertEqual(paths(self.read(twice)), {path: 2 * ms for path, ms in TREE.items()})

    def test_cpu_time(self):
        stored = self.trace(span("a", 0, 100, tdur=40), event("B", "b", 10, tts=5),
                            event("E", "", 50, tts=20), span("c", 200, 5))
        self.assertEqual(stored["clock"], "thread-cpu")
        self.assertEqual(paths(stored), {"a": 25, "a;b": 15, "c": None})
        self.assertEqual(figures(stored, "self_wall_ns"), {"a": 60, "b": 40, "c": 5})
        self.assertIsNone(stored["totals"]["cpu_ns"])

    def test_spans_beside_the_nesting_add_nothing(self):
        def pair(start, end, **more):
            return [event("b", "io", start, **more), event("e", "io", end, **more)]
        stored = self.trace(span("a", 0, 50), *pair(10, 30, id=1), *pair(20, 70, id=2),
                            span("late", 40, 30))
        self.assertEqual(paths(stored), {"a": 50})
        self.assertEqual(figures(stored, "total_ns"), {"a": 50, "io": 60, "late": 30})
        self.assertEqual(figures(stored, "self_ns"), {"a": 50})
        self.assertEqual(problems(stored), {"crossing-spans": 1})

    def test_unpaired_events_are_counted(self):
        stored = self.trace(event("E", "", 0), event("B", "open", 1), span("a", 2, 8),
                            event("b", "never", 3, id=1))
        self.assertEqual(paths(stored), {"open": 1, "open;a": 8})
        self.assertEqual(problems(stored), {"unpaired-events": 3})

    def test_times_and_texts_are_exact(self):
        text = ('[{"ph":"X","name":"\\u00e9\\ud83d\\ude00\\"\\n","pid":"gpu","tid":"s 1",'
                '"ts":1798226171026416.001,"dur":"2.5e0"},'
                '{"ph":"X","name":"b","pid":"gpu","tid":"s 1",'
                '"ts":1798226171026416.002,"dur":0.001}]')
        self.assertEqual({timer["name"]: timer["self_ns"] for timer in self.read(text)["timers"]},
                         {'é😀"\n': 2499, "b": 1})

    def test_counters(self):
        stored = self.trace(*[event("C", "heap", at, args={"value": value, "old": at})
                              for at, value in ((1, 5), (3, 2), (2, 9))])
        self.assertEqual([(row["name"], row["value"], row["peak"]) for row in stored["counters"]],
                         [("heap", 2, 9), ("heap.old", 3, 3)])

    def test_damage_is_named(self):
        whole = json.dumps({"traceEvents": SPANS, "end": 1})
        for length in range(16, len(whole), 13):
            self.refuse(whole[:length], "in:1: the JSON is truncated")
        for change, message in [({"dur": -5}, '"dur" of trace event 2 is negative'),
                                ({"ts": "soon"}, '"ts" of trace event 2 is no number'),
                                ({"ts": 1e300}, '"ts" of trace event 2 is no number'),
                                ({"ts": None}, '"ts" of trace event 2 is missing')]:
            self.refuse({"traceEvents": [SPANS[0], {**SPANS[1], **change}]}, message)

    def test_trace_without_spans_is_no_report(self):
        self.refuse({"traceEvents": [event("I", "mark", 0)]}, "in:.* no span and no counter")

    def test_numbers_as_other_tools_write_them(self):
        stored = self.trace(span("a", 0, 9), {**span("b", 1, 2), "tid": 1.0, "pid": "7"},
                            event("C", "heap", 1, args={"value": "5", "note": "5 x"}))
        self.assertEqual(paths(stored), {"a": 7, "a;b": 2})
        self.assertEqual([row["value"] for row in stored["counters"]], [5])

    def test_more_than_memory_holds(self):
        """Four batches, whose spans all lie in one that is written last."""
        detail = "x" * 2000
        starts = random.Random(1).sample(range(30_000), 30_000)
        rows = "".join(f'{{"ph":"X","name":"n{start % 3}","pid":7,"tid":1,"ts":{start * 2000},'
                       f'"dur":1000,"args":{{"detail":"{detail}"}}}},' for start in starts)
        self.write("in", f'{{"traceEvents":[{rows}{json.dumps(span("all", 0, 60_000))}]}}')
        stored = json.loads(self.command("report", "-f", "json", "in").stdout)
        self.assertEqual(paths(stored), {"all": 30_000, **{f"all;n{n}": 10_000 for n in range(3)}})
        result = self.command("report", "in", status=2, env={"TMPDIR": "gone"})
        self.assertIn("no room to sort so large a trace in gone", result.stderr)

    def test_our_own(self):
        for timeline in "on", "off":
            self.succeed(HOST, "zone", "a", 7, "zone", "b", 3, "zone", "a", 2, "report", "trace",
                         "trace", "report", "json", "json", cwd=self.dir,
                         env={"RT_TIMING_TIMELINE": timeline})
            stored, live = (self.read((self.dir / name).read_text()) for name in ("trace", "json"))
            self.assertEqual(figures(stored), {"a": 9, "b": 3})
            self.assertEqual(stored["clock"], live["clock"])
            self.assertEqual(counts(stored)["a"], 2 if timeline == "on" else None)

    def test_clang(self):
        self.write("a.cc", "template <int N> int f() { return f<N - 1>(); }\n"
                           "template <> int f<0>() { return 0; }\nint g() { return f<9>(); }")
        self.succeed(tool("clang++"), "-c", "-ftime-trace", "-ftime-trace-granularity=0", "a.cc",
                     cwd=self.dir)
        text = (self.dir / "a.json").read_text()
        stored = self.read(text)
        totals = {row["name"][6:]: row for row in json.loads(text)["traceEvents"]
                  if row["name"].startswith("Total ")}
        self.assertLessEqual(set(counts(stored)), set(totals))
        self.assertEqual(counts(stored)["InstantiateFunction"], 9)
        for name in "ExecuteCompiler", "InstantiateFunction":
            self.assertAlmostEqual(figures(stored)[name] * 1000, totals[name]["dur"], delta=10)
        self.assertIn("f<9>", {row["key"] for row in stored["subjects"]})


if __name__ == "__main__":
    unittest.main()
