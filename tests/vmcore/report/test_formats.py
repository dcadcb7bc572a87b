"""The formats, read by Python's own json, csv, gzip and html modules."""

import csv
import gzip
import html.parser
import io
import json
import re
import unicodedata
import unittest

from harness import BUILD, Case, run, tool

PRINT_SAMPLE = BUILD / "tests/vmcore/report/print-sample"
BRIEF = {"summary", "overview", "worst"}
FORMATS = "table tree flat json csv folded pprof prometheus trace html tasks long markdown".split()
FORMATS += BRIEF
SAMPLES = "empty zones wall full cacao gcc added tasks awkward ring deep flight".split()
MS = 10**6


def sample(name, form, **options):
    result = run(PRINT_SAMPLE, name, form, text=False, check=True, **options)
    if form == "pprof":
        return gzip.decompress(result.stdout).decode("latin-1")
    return result.stdout.decode("utf-8")


def csv_rows(name):
    return list(csv.DictReader(io.StringIO(sample(name, "csv"), newline=""), strict=True))


def unescape(text):
    return re.sub(rb"\\x([0-9a-f]{2})", lambda match: bytes([int(match[1], 16)]), text.encode())


class EveryFormat(Case):
    def test_names_a_problem_once(self):
        for form in FORMATS:
            self.assertEqual(sample("full", form).count("a pop with no zone open"), 1, form)

    def test_states_its_clock_and_source(self):
        for form in set(FORMATS) - BRIEF - {"table"}:
            self.assertRegex(sample("wall", form), r"(?s)wall.*monotonic|monotonic.*wall", form)

    def test_shows_tasks(self):
        for form in set(FORMATS) - BRIEF:
            self.assertIn("sort_chunk", sample("full", form), form)

    def test_shows_rows_that_have_no_call_tree(self):
        for form in set(FORMATS) - BRIEF - {"tasks"}:
            self.assertIn("parser", sample("gcc", form), form)
            self.assertRegex(sample("added", form), "vm.c2|second tier", form)

    def test_is_utf8_without_controls(self):
        for form in set(FORMATS) - {"pprof"}:
            kinds = {unicodedata.category(c) for c in sample("awkward", form) if c not in "\n\t"}
            self.assertFalse(kinds & {"Cc", "Zl", "Zp"}, form)

    def test_ignores_the_locale(self):
        self.succeed(tool("localedef"), "-i", "de_DE", "-f", "ISO-8859-1", self.dir / "de_DE")
        german = {"LOCPATH": str(self.dir), "LC_ALL": "de_DE"}
        self.assertEqual(self.succeed("locale", "decimal_point", env=german).stdout, ",\n")
        for form in FORMATS:
            self.assertEqual(sample("full", form, env=german), sample("full", form), form)


class Json(Case):
    def test_every_sample_is_valid(self):
        for name in SAMPLES:
            self.assertEqual(json.loads(sample(name, "json"))["format"], "rt-timing")
            self.assertIn("traceEvents", json.loads(sample(name, "trace")))

    def test_holds_the_whole_snapshot(self):
        report = json.loads(sample("full", "json"))
        emit, parse = report["timers"][:2]
        self.assertEqual((report["version"], report["clock"]), (1, "thread-cpu"))
        self.assertEqual(report["totals"]["unattributed_ns"], 10 * MS)
        self.assertEqual([parse[key] for key in ("total_ns", "self_ns", "wall_ns", "roles")],
                         [60 * MS, 40 * MS, 120 * MS, ["compilation"]])
        self.assertEqual(parse["location"]["line"], 12)
        self.assertEqual(emit["histogram"], {"is_wall": True, "longest_ns": 30, "p50_ns": 10,
                                             "p99_ns": 30, "buckets": [[10, 98], [30, 2]]})
        self.assertEqual([(node["timer"], node["parent"]) for node in report["tree"]],
                         [("emit", None), ("parse", None), ("lookup", 1)])
        self.assertEqual([(c["value"], c["peak"]) for c in report["counters"]],
                         [(4096, 8192), (-7, None)])
        self.assertEqual(report["tasks"][0]["mean_ns"], 2500000)
        self.assertEqual(report["timeline"]["dropped"], 999)
        self.assertEqual(report["timeline"]["events"][2:],
                         [["counter", 0, 0, 9050 * MS, 4096],
                          ["zone", 1, 0, 9120 * MS, 60 * MS, None, None]])

    def test_unknown_is_null(self):
        row = json.loads(sample("cacao", "json"))["timers"][1]
        self.assertEqual([row[key] for key in ("parent", "table_ns", "count", "self_ns")],
                         ["jit.total", 2 * MS, None, None])

    def test_names_come_back(self):
        names = [timer["name"] for timer in json.loads(sample("awkward", "json"))["timers"]]
        self.assertLessEqual({'say "a, b"', "back\\slash\\", "two\nlines", "\x1b[31mred"},
                             set(names))
        self.assertLessEqual({b"\xff", b"\\xff", b"\xed\xa0\x80"}, set(map(unescape, names)))


class Names(Case):
    """Each format gives the awkward names back, once its own quoting and the escapes are undone."""

    def assert_names(self, texts):
        timers = json.loads(sample("awkward", "json"))["timers"]
        self.assertCountEqual(map(unescape, texts), [unescape(timer["name"]) for timer in timers])

    def test_table(self):
        lines = sample("awkward", "table").split("\n")
        self.assert_names(line[23:] for line in lines
                          if " usec " in line and not line[23:].startswith("task: "))

    def test_csv(self):
        self.assert_names(row["name"].removeprefix("'") for row in csv_rows("awkward")
                          if row["kind"] == "timer")

    def test_folded(self):
        stacks = [line.rsplit(" ", 1)[0] for line in sample("awkward", "folded").splitlines()]
        self.assert_names(stack for stack in stacks
                          if not stack.startswith(("# ", "[tasks];", "[unattributed]")))

    def test_prometheus(self):
        values = re.findall(r'^rt_timing_runs_total\{timer=(".*")\} 1$',
                            sample("awkward", "prometheus"), re.MULTILINE)
        self.assert_names(json.loads(value, strict=False) for value in values)

    def test_trace(self):
        events = json.loads(sample("awkward", "trace"))["traceEvents"]
        self.assert_names(event["name"] for event in events if event["ph"] == "X")

    def test_html(self):
        tags = []
        parser = html.parser.HTMLParser()
        parser.handle_starttag = lambda tag, attributes: tags.append(tag)
        page = sample("awkward", "html")
        parser.feed(page)
        self.assertEqual(tags[tags.index("body"):], ["body", "pre", "script", "script"])
        data = json.loads(re.search(r'id="data">([^<]*)</script>', page)[1])
        self.assert_names(timer["name"] for timer in data["run"]["report"]["timers"])


class Figures(Case):
    def test_csv_has_a_row_for_everything(self):
        rows = {(row["kind"], row["name"]): row for row in csv_rows("full")}
        self.assertEqual(rows["timer", "parse"]["self_ns"], str(40 * MS))
        self.assertEqual(rows["timer", "alloc"]["wall_ns"], "")
        self.assertEqual(rows["counter", "balance"]["value"], "-7")
        self.assertEqual(rows["subject", "Main.java"]["parent"], "parse")
        self.assertEqual(rows["run", "compiler"]["self_ns"], str(10 * MS))
        self.assertEqual(rows["dropped", "timeline events"]["count"], "999")

    def test_no_cell_is_a_formula_or_a_number(self):
        for row in csv_rows("awkward"):
            self.assertNotIn(None, [*row, *row.values()])
            for column in "name", "label", "parent":
                self.assertNotRegex(row[column], r"^\s*[-=+@]|^\d+$")

    def test_folded_stacks_add_up_to_the_run(self):
        lines = sample("zones", "folded").splitlines()
        self.assertEqual(lines[:4], ["parse 40000000", "parse;lookup 20000000", "emit 30000000",
                                     "[unattributed] 10000000"])
        self.assertEqual(sum(int(line.split()[-1]) for line in lines), 100 * MS)

    def test_folded_stacks_leave_out_rows_that_overlap(self):
        self.assertEqual(re.findall(r"(?m)^[^#].*", sample("gcc", "folded")),
                         ["parser 3450000000", "preprocessing 550000000"])

    def test_prometheus_is_in_seconds(self):
        lines = sample("full", "prometheus").splitlines()
        for line in ['rt_timing_self_seconds_total{timer="parse"} 0.040000000',
                     'rt_timing_run_seconds{timer="emit",clock="wall",quantile="0.5"} 0.000000010',
                     'rt_timing_run_seconds_sum{timer="emit",clock="wall"} 0.000001040',
                     'rt_timing_run_seconds_count{timer="emit",clock="wall"} 100',
                     'rt_timing_peak_bytes{name="heap"} 8192',
                     "rt_timing_timeline_dropped_events_total 999"]:
            self.assertIn(line, lines)
        self.assertNotIn("rt_timing_self", sample("cacao", "prometheus"))

    def test_trace_has_rows_texts_and_counters(self):
        trace = json.loads(sample("full", "trace"))
        events = {(event["ph"], event["name"]): event for event in trace["traceEvents"]}
        parse = events["X", "parse"]
        self.assertEqual([parse[key] for key in ("ts", "dur", "tdur", "args")],
                         [0, 120000, 60000, {"text": "Main.java"}])
        self.assertEqual(events["X", "lookup"]["ts"], 1.5)
        self.assertNotEqual(events["X", "emit"]["tid"], parse["tid"])
        self.assertEqual(events["C", "heap"]["args"], {"value": 4096})
        self.assertEqual(trace["otherData"], {"origin_ns": 9000 * MS, "dropped": 999})

    def test_zones_that_share_an_edge_nest_in_floating_point(self):
        events = json.loads(sample("abutting", "trace"))["traceEvents"]
        zones = [event for event in events if event["ph"] == "X"]
        self.assertEqual({round(zone["dur"] * 1000) for zone in zones}, {1103, 401, 702})
        for outer, first, last, following in zip(*(zones[i::3] for i in range(4))):
            self.assertLess(first["ts"] + first["dur"], last["ts"])
            self.assertLess(last["ts"] + last["dur"], outer["ts"] + outer["dur"])
            self.assertLess(outer["ts"] + outer["dur"], following["ts"])


if __name__ == "__main__":
    unittest.main()
