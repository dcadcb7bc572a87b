// The page from `diff` says what the command says.
import assert from "node:assert/strict";
import { test } from "node:test";
import { frame, pageTest, rowsOf, usePage } from "./page-support.js";
import { diff, pageOfDiff, storedFile } from "./support.js";

pageTest("one run a side shows each difference", ["slower", "zones"], async (page) => {
  assert.deepEqual((await rowsOf(page, "difference")).slice(0, 3), [
    "lookup|FAIL|20.000 ms|35.000 ms|+15.000 ms (+75.0%)",
    "emit|faster|30.000 ms|0 ns|-30.000 ms (-100.0%)",
    "parse|slower|60.000 ms|75.000 ms|+15.000 ms (+25.0%)",
  ]);
  assert.match(await frame(page, "lookup").getAttribute("class"), /slower/);
});

// No single run has the medians, so a page that looked at one run would show other figures.
function side(name, slowdown) {
  const runs = [100, 140, 90, 160, 110, 95, 130].map((noisy, run) => {
    const times = {
      sweep: (10 + run / 10) * slowdown,
      noisy: noisy + slowdown,
      tiny: slowdown / 100,
    };
    const timers = Object.entries(times).map(([timer, ms]) => {
      const ns = Math.round(ms * 1e6);
      return { name: timer, count: 1, total_ns: ns, table_ns: ns, self_ns: Math.round(ns / 2) };
    });
    const task = { function: "solve", priority: 0, kind: "deferred", type: "tied", count: 4 };
    const tasks = [{ ...task, total_ns: 7e6 * slowdown }];
    return { format: "rt-timing", version: 1, clock: "thread-cpu", timers, tasks };
  });
  return storedFile(name, { ...runs[0], runs });
}

const words = (text) => text.split(/[\s|()]+/).filter(Boolean);

for (const options of [
  ["--fail-over=5%"],
  ["--fail-over=200%"],
  ["--figure=self", "--ignore-under=1ms"],
  ["--only=noisy", "--fail-over=5%"],
]) {
  test(`the page and the table agree under ${options.join(" ")}`, async () => {
    const sides = [side("old.json", 1), side("new.json", 2.5), "--all", ...options];
    const lines = diff(...sides)
      .trim()
      .split("\n");
    const gap = lines.indexOf("");
    // The table has two spreads that the page has not, and another order of the columns.
    const figures = (row) => words(row).sort().join(" ");
    const rows = lines.slice(1, gap).map((line) => {
      const [old, oldUnit, , now, unit, , ...rest] = words(line);
      return figures([old, oldUnit, now, unit, ...rest].join(" "));
    });
    await usePage(pageOfDiff(...sides), async (page) => {
      const shown = (await rowsOf(page, "difference")).map(figures);
      const isTime = (row) => !row.includes(":count");
      assert.ok(rows.length > 0);
      assert.equal(shown.length, rows.length);
      assert.deepEqual(shown.filter(isTime).sort(), rows.filter(isTime).sort());
      const [headline, ...notes] = await page.locator("#difference p").allTextContents();
      assert.deepEqual([...notes, headline], lines.slice(gap + 1));
    });
  });
}

test("noise is marked, and has no colour", async () => {
  const path = pageOfDiff(side("old.json", 1), side("new.json", 2.5), "--fail-over=5%");
  await usePage(path, async (page) => {
    const rows = await rowsOf(page, "difference");
    assert.match(rows[0], /^sweep\|FAIL\|10.300 ms\|25.750 ms\|\+15.450 ms \(\+150.0%\)/);
    assert.match(rows[1], /^task solve\|FAIL/);
    assert.match(await frame(page, "sweep").getAttribute("aria-label"), /its row \+150.0%, FAIL/);
    assert.match(await frame(page, "noisy").getAttribute("class"), /neutral/);
  });
});
