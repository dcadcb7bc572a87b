// Traces, folded stacks and profiles, imported by speedscope and saved again in its own format.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { launchBrowser, openFile, sample, sampleFile } from "./support.js";

const APP = fileURLToPath(
  new URL("node_modules/speedscope/dist/release/index.html", import.meta.url),
);
const browser = await launchBrowser();
after(() => browser.close());

async function imported(name, format) {
  const page = await openFile(browser, APP);
  await page.locator("input[type=file]").setInputFiles(sampleFile(name, format));
  await page.getByText("Export").or(page.getByText("Something went wrong")).waitFor();
  assert.equal(await page.getByText("Something went wrong").count(), 0);
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByText("Export").dispatchEvent("click"),
  ]);
  const saved = JSON.parse(readFileSync(await download.path(), "utf8"));
  // These warn of zones that do not nest. Others depend on the graphics driver.
  assert.deepEqual(
    page.complaints.filter((text) => /Tried to|still open/.test(text)),
    [],
  );
  await page.close();
  return saved;
}

// A map from each path of a profile to its total time.
function totals({ shared }, profile) {
  const sums = new Map();
  const open = [];
  for (const { type, frame, at } of profile.events) {
    if (type === "O") {
      open.push({ name: shared.frames[frame].name, at });
      continue;
    }
    const path = open.map(({ name }) => name).join(";");
    sums.set(path, (sums.get(path) ?? 0) + at - open.pop().at);
  }
  return Object.fromEntries(sums);
}

const ZONES = { parse: 60e6, "parse;lookup": 20e6, emit: 30e6, "[unattributed]": 10e6 };

for (const format of ["folded", "pprof"]) {
  test(`${format} gives the call tree`, async () => {
    const saved = await imported("zones", format);
    assert.deepEqual(totals(saved, saved.profiles[0]), ZONES);
  });
}

test("folded keeps awkward names apart", async () => {
  const saved = await imported("awkward", "folded");
  const tops = Object.keys(totals(saved, saved.profiles[0])).filter((path) => !path.includes(";"));
  assert.equal(tops.length, JSON.parse(sample("awkward", "json")).timers.length + 2);
});

test("a trace has a row for each thread and fiber", async () => {
  const saved = await imported("full", "trace");
  assert.match(saved.profiles[0].name, /compiler.*main/);
  assert.match(saved.profiles[1].name, /generator/);
  const parse = 'parse {"text":"Main.java"}';
  assert.deepEqual(totals(saved, saved.profiles[0]), { [parse]: 120e3, [`${parse};lookup`]: 40e3 });
  assert.deepEqual(totals(saved, saved.profiles[1]), { emit: 60e3 });
});

test("zones that share an edge still nest", async () => {
  const saved = await imported("abutting", "trace");
  const sums = Object.entries(totals(saved, saved.profiles[0]));
  assert.deepEqual(Object.fromEntries(sums.map(([path, usec]) => [path, Math.round(usec * 100)])), {
    outer: 20 * 1103,
    "outer;first": 20 * 401,
    "outer;last": 20 * 702,
  });
});

test("a trace without a timeline shows the sums", async () => {
  const saved = await imported("cacao", "trace");
  assert.match(saved.profiles[0].name, /not a timeline/);
  assert.equal(totals(saved, saved.profiles[0])["jit.total;jit.parse"], 2000);
});
