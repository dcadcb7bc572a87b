"""The reader of our own JSON."""

import json
import unittest

from reader_case import DATA, VERSION_1, CommandCase, figures, report
from scripted_host import HOST

RECORDER = (DATA / "version-1-recorder.json").read_text()


def keys_of(value):
    if isinstance(value, dict):
        return set(value).union(*map(keys_of, value.values()))
    return set().union(*map(keys_of, value)) if isinstance(value, list) else set()


class Json(CommandCase):
    def test_stored_version_1_reads_without_loss(self):
        """Every release must pass this, so never edit those files."""
        def assert_holds(new, old):
            if isinstance(old, dict):
                for key in old:
                    assert_holds(new[key], old[key])
            elif isinstance(old, list):
                self.assertEqual(len(new), len(old))
                for pair in zip(new, old):
                    assert_holds(*pair)
            else:
                self.assertEqual(new, old)
        assert_holds(self.read(VERSION_1), json.loads(VERSION_1))
        assert_holds(self.read(RECORDER), json.loads(RECORDER))

    def test_stored_version_1_uses_every_key(self):
        self.assertEqual(keys_of([self.read(VERSION_1), self.read(RECORDER)]),
                         keys_of([json.loads(VERSION_1), json.loads(RECORDER)]))

    def test_stored_report_prints_as_the_live_one_did(self):
        formats = "table", "tree", "flat", "json", "csv", "folded", "prometheus", "trace"
        self.succeed(HOST, "open", "a", 7, "zone", "b\udcff\\x41", 3, "count", "c", 2, "crowd", 3,
                     *[word for name in formats for word in ("report", name, name)],
                     cwd=self.dir, env={"RT_TIMING_TIMELINE": "on"})
        for name in "table", "json", "folded":
            self.assertEqual(self.command("report", "-f", name, "json", text=False).stdout,
                             (self.dir / name).read_bytes(), name)

    def test_minimal_report_has_unknowns_not_zeros(self):
        stored = self.read({**report({"a": 2}), "later": {"key": []}})
        self.assertEqual(figures(stored), {"a": 2})
        self.assertIsNone(stored["totals"]["cpu_ns"])
        self.assertIsNone(stored["timers"][0]["longest_ns"])

    def test_keys_in_any_order_and_numbers_as_reals(self):
        text = json.dumps(report({"a": 2}), sort_keys=True).replace("2000000", "2.0e6")
        self.assertEqual(figures(self.read(text)), {"a": 2})

    def test_truncated_anywhere(self):
        for length in [*range(1, 30, 4), *range(30, len(VERSION_1) - 2, 211)]:
            self.refuse(VERSION_1[:length], r"^rt-timing: in:\d+: .*truncated")

    def test_syntax_error_has_its_place(self):
        self.refuse(VERSION_1.replace('"process": 4711,', '"process" 4711,', 1),
                    "in:2: bad JSON at column 37: ':' expected")

    def test_bad_values_are_named(self):
        for path, value, message in [
            (["version"], 2, "version is 2: .* newer rt-timing"),
            (["clock"], "sundial", 'clock is "sundial"; .*"wall"'),
            (["timers"], None, "timers is missing"),
            (["timers"], {}, "timers is an object; it should be a list"),
            (["timers", 1, "count"], -1, r"timers\[1\].count is -1"),
            (["timers", 1, "self_ns"], "9", r'timers\[1\].self_ns is "9"'),
            (["timers", 1, "name"], None, r"timers\[1\].name is missing"),
            (["timers", 1, "parent"], "gone", "no timer has that name"),
            (["timers", 1, "parent"], "heap.mark", "a share of itself"),
            (["tree", 1, "parent"], 1, r"tree\[1\].parent is 1; .* earlier node"),
            (["counters", 1, "name"], "live", "repeats the name"),
            (["timeline", "events", 0, 2], 3, r"timeline.events\[0\]\[2\] is 3; .* 0 to 2"),
            (["runs", 0, "timers"], 5, r"runs\[0\].timers is 5"),
        ]:
            self.refuse_with(VERSION_1, path, value, message)

    def test_bad_worst_runs_and_spans_are_named(self):
        for path, value, message in [
            (["worst", 0, "path", 1], "gone", r"worst\[0\].path\[1\] is .* no timer"),
            (["worst", 0, "parts", "gone"], 1, r"worst\[0\].parts.gone is the name of no timer"),
            (["worst", 0, "parts", "gc.sweep"], -1, "parts.gc.sweep is -1"),
            (["worst", 0, "gauges"], [], "gauges is a list; it should be an object"),
            (["history", 1, "start_ns"], 5, r"history\[1\].start_ns is before the end of the span"),
            (["history", 1, "end_ns"], 5, "end_ns is before the span's start"),
            (["history", 0, "end_ns"], None, "end_ns is missing"),
            (["history", 0, "timers", "vm.run"], 3, "timers.vm.run is 3; it should be an object"),
            (["history", 0, "counters", "gone"], 3, "gone is the name of no counter"),
            (["history", 0, "counters", r"b\x61lance"], 3, "lance (repeats|is the name of no)"),
        ]:
            self.refuse_with(RECORDER, path, value, message)

    def refuse_with(self, text, path, value, message):
        stored = place = json.loads(text)
        for step in path[:-1]:
            place = place[step]
        place[path[-1]] = value
        self.refuse(stored, "^rt-timing: in:1: .*" + message)


if __name__ == "__main__":
    unittest.main()
