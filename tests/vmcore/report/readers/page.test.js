// The HTML page, used in Chromium: its tables, and its looks.
import assert from "node:assert/strict";
import { test } from "node:test";
import { frame, openLink, pageTest, rowsOf, usePage } from "./page-support.js";
import { pageOfDiff, sample, storedFile } from "./support.js";

test("every sample draws", async () => {
  for (const name of ["empty", "wall", "gcc", "added", "ring", "deep"])
    await usePage([name], async (page) => assert.equal(await page.locator("#plain").count(), 0));
});

pageTest(
  "each section has its figures",
  ["full"],
  async (page) => {
    assert.deepEqual((await rowsOf(page, "timers")).slice(2), [
      "lookupprobes ≈10%|20.0 ms|20.0 ms|1",
      "allocestimate|5.00 ms|0 ns|1\u202f000",
    ]);
    assert.deepEqual(await rowsOf(page, "subjects"), [
      "Main.java|45.0 ms|1",
      "Small.java|15.0 ms|1",
    ]);
    assert.deepEqual(await rowsOf(page, "threads"), [
      "main|70.0 ms|85.7%|40",
      "worker|30.0 ms|100.0%|41",
    ]);
    assert.deepEqual(await rowsOf(page, "counters"), ["heap|4.00 KiB|8.00 KiB", "balance|-7"]);
    assert.deepEqual(await rowsOf(page, "tasks"), [
      "sort_chunk|deferred, untied|3|10.0 ms|2.50 ms|4",
    ]);
    assert.deepEqual(await rowsOf(page, "runs"), ["emit|wall|1|10 ns|30 ns|30 ns"]);
    assert.match(await page.innerText("#problems"), /a pop with no zone open \(3×\)/);
    assert.match(
      await page.innerText("footer"),
      /CPU time of the timed threads[^]*tsc[^]*999 events/,
    );
  },
  { locale: "de-DE" },
);

pageTest("totals follow their rows, and wall time is marked", ["added"], async (page) => {
  assert.deepEqual(await rowsOf(page, "timers"), [
    "first tier vm.c1|20.0 ms|25.0%",
    "second tier vm.c2|60.0 ms|75.0%",
    "compilers vm.compilers|80.0 ms",
    "parsing vm.parsingwall|10.0 ms|25.0%",
    "loading vm.loadingwall|40.0 ms",
  ]);
  await page.getByText("All rows and columns").click();
  await page.getByLabel("Filter the timers").fill("MEASURED");
  assert.deepEqual(await rowsOf(page, "timers"), ["not measured app.main|–"]);
});

pageTest(
  "a row has its name, and the graph's time where that differs",
  ["nested"],
  async (page) => {
    assert.deepEqual((await rowsOf(page, "timers")).slice(1), [
      "analyse_stack cc.stack50.0 ms in the graph|30.0 ms|60.0%|2",
      "parse cc.parse|20.0 ms|40.0%|1",
      "compiling cc.total|50.0 ms|2",
    ]);
    assert.match(await page.innerText("#timers .lead"), /counts only for the innermost/);
  },
);

pageTest("GCC's rows have their wall time", ["gcc"], async (page) => {
  assert.deepEqual(await rowsOf(page, "timers"), [
    "parsing|4.00 s|8.00 s",
    "parser|3.45 s|3.45 s|6.90 s",
    "name lookup|800 ms|–|1.60 s",
    "preprocessing|550 ms|550 ms|1.10 s",
  ]);
});

pageTest("each card has one scale and states it", ["added"], async (page) => {
  assert.deepEqual(await page.locator("#timers h3").allTextContents(), ["vm", "vm, in wall time"]);
  assert.deepEqual(await page.locator("#timers .scale :last-child").allTextContents(), [
    "80.0 ms",
    "40.0 ms",
  ]);
  await openLink(page, "#all=1&filter=measured");
  assert.equal(await page.locator("#timers .bar").count(), 0, "an unknown time has no bar");
});

pageTest("an estimate has its error wherever it shows", ["flight", "zones"], async (page) => {
  assert.match(await page.innerText("#timers"), /heap.alloc\s*estimate ±60.0 ms/);
  assert.match(await page.innerText("#difference"), /heap.alloc\s*\(estimate\) \+\/-/);
  assert.match(await frame(page, "heap.alloc").getAttribute("aria-label"), /estimate ±60.0 ms/);
  assert.deepEqual(await page.locator(".estimated").allTextContents(), ["heap.alloc"]);
});

pageTest(
  "only subjects that are sure to be among the costliest are listed",
  {
    timers: [{ name: "jit", count: 9, total_ns: 9000, self_ns: 9000, subject_floor_ns: 500 }],
    subjects: [
      { timer: "jit", key: "big()", count: 1, total_ns: 500 },
      { timer: "jit", key: "small()", count: 1, total_ns: 499 },
    ],
  },
  async (page) => {
    assert.deepEqual(await rowsOf(page, "subjects"), ["big()|500 ns|1"]);
    assert.match(await page.innerText("#subjects"), /may lack up to 500 ns/);
    await page.getByLabel("Search the flame graph").fill("small");
    assert.deepEqual(await rowsOf(page, "flame"), ["small()subjectat least|jit|499 ns|1"]);
  },
);

pageTest(
  "the summed time of processes is not called elapsed",
  { timers: [], totals: { elapsed_ns: 9e9, processes: 3 }, length_ns: 4e9 },
  async (page) =>
    assert.equal(await page.textContent(".headline div"), "first start to last end4.00 s"),
);

pageTest("awkward names stay text and stay apart", ["awkward", "awkward"], async (page) => {
  const names = await page.locator(".frame").allTextContents();
  assert.equal(new Set(names).size, JSON.parse(sample("awkward", "json")).timers.length + 2);
  assert.ok(names.includes("</script><script>document.title='taken'</script>"));
});

pageTest("an awkward title stays text", ["awkward"], async (page) => {
  assert.equal(await page.title(), "</title>\\xff\\x0a - rt-timing");
});

test("an awkward file name stays text in a verdict's title", async () => {
  const file = storedFile("&lt;<b>.json", JSON.parse(sample("awkward", "json")));
  await usePage(pageOfDiff(file, file), async (page) =>
    assert.equal(await page.title(), `${file} - rt-timing`),
  );
});

pageTest("100,000 timers are drawn a page at a time", ["crowd"], async (page) => {
  assert.ok((await page.locator("*").count()) < 20_000);
  assert.match(await page.getAttribute(".narrow", "title"), /^99\u202f951 narrow frames/);
  await page.getByLabel("Search the flame graph").fill("timer");
  assert.equal(await page.locator(".frame").count(), 1000);
  assert.equal(await page.locator(".narrow.has-match").count(), 1);
  await page.getByLabel("Search the flame graph").fill("timer99999");
  assert.deepEqual(await page.locator(".match").allTextContents(), ["group99.timer99999"]);
  const card = page.locator("#timers .card").first();
  await card.getByText("Show more (960 left)").click();
  assert.equal(await card.locator("tbody tr").count(), 200);
});

pageTest(
  "without scripts the plain table is in view",
  ["zones"],
  async (page) => {
    assert.equal(await page.textContent("#plain"), sample("zones", "table").toString());
  },
  { javaScriptEnabled: false },
);

pageTest(
  "it fits a phone",
  ["full"],
  async (page) => {
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
  },
  { viewport: { width: 375, height: 700 } },
);

test("no figure is cut, at any width", async () => {
  const isCut = (list) => list.scrollWidth > list.clientWidth;
  for (const samples of [["full", "slower"], ["ring"], ["awkward"], ["flight"]]) {
    await usePage(samples, async (page) => {
      for (const [width, hash] of [
        [390, "#run=0&span=30-40"],
        [320, "#all=1"],
        [700, "#all=1"],
      ]) {
        await page.setViewportSize({ width, height: 700 });
        await openLink(page, hash);
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
        for (const list of await page.locator(".scroll").all())
          assert.equal(await list.evaluate(isCut), false, `${samples} at ${width}`);
      }
    });
  }
});

// The lowest contrast ratio of WCAG 2 between any text and what is behind it. Runs in the page.
function lowestContrast() {
  const luminance = (colour) => {
    const [r, g, b] = colour
      .match(/[\d.]+/g)
      .map((part) => (colour.startsWith("color(") ? part : part / 255))
      .map((part) => (part <= 0.04045 ? part / 12.92 : ((Number(part) + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const behind = (node) => {
    const { backgroundColor } = getComputedStyle(node);
    return backgroundColor === "rgba(0, 0, 0, 0)" ? behind(node.parentElement) : backgroundColor;
  };
  const ratios = Array.from(document.querySelectorAll("body :not(script)"))
    .filter((node) => node.firstChild instanceof Text)
    .map((node) => luminance(getComputedStyle(node).color) / luminance(behind(node)));
  return Math.min(...ratios.map((ratio) => Math.max(ratio, 1 / ratio)));
}

for (const samples of [["full"], ["cacao"], ["flight"], ["slower", "full"]]) {
  pageTest(
    `${samples.join(" against ")} is readable in dark and light`,
    samples,
    async (page) => {
      const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
      assert.equal(await background(), "rgb(17, 20, 25)");
      assert.ok((await page.evaluate(lowestContrast)) >= 4.5);
      await page.getByText("Light / dark").click();
      assert.equal(await background(), "rgb(244, 245, 247)");
      assert.ok((await page.evaluate(lowestContrast)) >= 4.5);
    },
    { colorScheme: "dark" },
  );
}
