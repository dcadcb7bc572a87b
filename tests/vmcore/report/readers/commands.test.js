// The Prometheus and pprof formats, read by promtool and pprof.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { sample, sampleFile } from "./support.js";

const SAMPLES = "empty zones wall full cacao gcc added tasks awkward ring deep".split(" ");

function succeed(command, words, input) {
  const { status, stdout, stderr, error } = spawnSync(command, words, { input, encoding: "utf8" });
  assert.equal(status, 0, `${command}: ${error ?? stderr}`);
  return stdout + stderr;
}

function pprof(name, ...options) {
  return succeed("go", ["tool", "pprof", ...options, sampleFile(name, "pprof")]);
}

// A map from each name to its flat and cumulative figures.
function top(name, ...options) {
  const text = pprof(name, "-top", "-unit=ms", "-nodefraction=0", ...options);
  const rows = text.matchAll(/^ *(\S+) +\S+% +\S+% +(\S+) +\S+% {2}(.*)$/gm);
  const figures = [...rows].filter((row) => row[1] !== "flat");
  return Object.fromEntries(figures.map((row) => [row[3], [row[1], row[2]].map(parseFloat)]));
}

test("promtool has no remark on any sample", () => {
  for (const name of SAMPLES)
    assert.equal(succeed("promtool", ["check", "metrics"], sample(name, "prometheus")), "", name);
});

test("pprof reads every sample", () => {
  for (const name of SAMPLES) assert.match(pprof(name, "-raw"), /^Samples:$/m, name);
});

test("pprof shows self and total time", () => {
  assert.deepEqual(top("full"), {
    parse: [40, 60],
    emit: [30, 30],
    lookup: [20, 20],
    "[unattributed]": [10, 10],
  });
});

test("pprof keeps what overlaps in columns of its own", () => {
  assert.deepEqual(top("full", "-sample_index=wall").parse, [80, 120]);
  assert.deepEqual(top("full", "-sample_index=apart"), { alloc: [5, 5] });
  assert.deepEqual(top("full", "-sample_index=tasks"), { sort_chunk: [10, 10] });
  assert.deepEqual(top("tasks").sort_chunk, [10, 10]);
});

test("pprof shows a table as rows under their totals", () => {
  assert.deepEqual(top("cacao")["jit.total"], [955, 1000]);
});

test("pprof compares two profiles", () => {
  const rows = top("slower", `-diff_base=${sampleFile("full", "pprof")}`);
  assert.deepEqual(rows.lookup, [15, 15]);
});

test("pprof has the clock, the problems and the source lines", () => {
  assert.match(pprof("full", "-comments"), /thread-cpu.*tsc[^]*a pop with no zone open/);
  assert.match(pprof("full", "-top", "-lines"), /parse src\/parse\.c:12/);
  assert.match(pprof("wall", "-top"), /^Type: wall$/m);
});

test("pprof keeps awkward names apart and whole", () => {
  const rows = top("awkward");
  assert.equal(Object.keys(rows).length, JSON.parse(sample("awkward", "json")).timers.length + 1);
  assert.ok("<init>(I)V" in rows && "two\\x0alines" in rows);
});
