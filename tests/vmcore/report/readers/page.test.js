// The HTML page, used in Chromium.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launchBrowser, openFile, sample, sampleFile } from "./support.js";

const browser = await launchBrowser();
after(() => browser.close());

async function usePage([name, ...baseline], use, options) {
  const page = await openFile(browser, sampleFile(name, "html", ...baseline), options);
  assert.deepEqual(page.complaints, []);
  await use(page);
  assert.deepEqual(page.complaints, []);
  await page.close();
}

function pageTest(title, samples, use, options) {
  test(title, () => usePage(samples, use, options));
}

const frame = (page, name) => page.locator(".frame").filter({ hasText: new RegExp(`^${name}$`) });
const focused = (page) => page.evaluate(() => document.activeElement.textContent);

async function percentWide(page, name) {
  const [box, all] = [
    await frame(page, name).boundingBox(),
    await frame(page, "all").boundingBox(),
  ];
  return Math.round((100 * box.width) / all.width);
}

function rowsOf(page, id) {
  return page.locator(`#${id} tbody tr`).evaluateAll((rows) =>
    rows.map((row) =>
      Array.from(row.cells, (cell) => cell.textContent)
        .filter(Boolean)
        .join("|"),
    ),
  );
}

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
    "first tier|20.0 ms|25.0%",
    "second tier|60.0 ms|75.0%",
    "compilers|80.0 ms",
    "parsingwall|10.0 ms|25.0%",
    "loadingwall|40.0 ms",
  ]);
  await page.getByText("All rows and columns").click();
  await page.getByLabel("Filter the timers").fill("MEASURED");
  assert.deepEqual(await rowsOf(page, "timers"), ["not measured|–"]);
});

pageTest("a click zooms the flame graph", ["zones"], async (page) => {
  assert.equal(await percentWide(page, "lookup"), 20);
  await frame(page, "parse").click();
  assert.equal(await percentWide(page, "lookup"), 33);
  assert.equal(await frame(page, "emit").count(), 0);
  await page.getByText("Reset zoom").click();
  assert.equal(await percentWide(page, "emit"), 30);
});

pageTest("the keyboard reaches, zooms and searches it", ["zones"], async (page) => {
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press("/", "Tab", "ArrowDown", "ArrowRight");
  assert.equal(await focused(page), "emit");
  await press("ArrowLeft", "ArrowDown", "Enter");
  assert.equal(await percentWide(page, "lookup"), 100);
  assert.match(await page.innerText(".detail"), /^lookup 20.0 ms \(20.0%\)/);
  await press("Escape");
  assert.equal(await percentWide(page, "lookup"), 20);
  await press("/", "P");
  assert.deepEqual(await page.locator(".match").allTextContents(), ["parse", "lookup"]);
  assert.equal(await page.innerText(".found"), "2 found: 60.0 ms, 60.0%");
});

pageTest("a table without a call tree has a flame graph", ["cacao"], async (page) => {
  await frame(page, "link.total").click();
  assert.equal(await percentWide(page, "link.subclass"), 2);
});

pageTest("tasks alone have a flame graph", ["tasks"], async (page) => {
  assert.equal(await percentWide(page, "sort_chunk"), 100);
});

pageTest("two inputs show their difference, largest first", ["slower", "zones"], async (page) => {
  assert.deepEqual(await rowsOf(page, "difference"), [
    "emit|−30.0 ms (−100.0%)|30.0 ms|0 ns|1 → 0",
    "parse|+15.0 ms (+25.0%)|60.0 ms|75.0 ms|1 → 1",
    "lookup|+15.0 ms (+75.0%)|20.0 ms|35.0 ms|1 → 1",
  ]);
  assert.match(await frame(page, "lookup").getAttribute("class"), /slower/);
});

pageTest("CPU time is not compared with wall time", ["slower", "wall"], async (page) => {
  assert.match(await page.innerText("#difference"), /cannot be compared/);
  assert.equal(await page.locator(".slower, .faster").count(), 0);
});

pageTest("awkward names stay text and stay apart", ["awkward", "awkward"], async (page) => {
  const names = await page.locator(".frame").allTextContents();
  assert.equal(new Set(names).size, JSON.parse(sample("awkward", "json")).timers.length + 2);
  assert.ok(names.includes("</script><script>document.title='taken'</script>"));
  assert.equal(await page.title(), "</title>\\xff\\x0a - rt-timing");
});

pageTest("100,000 timers are drawn a page at a time", ["crowd"], async (page) => {
  assert.ok((await page.locator("*").count()) < 20_000);
  assert.match(await page.getAttribute(".narrow", "title"), /^99\u202f951 narrow frames/);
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

for (const samples of [["full"], ["cacao"], ["slower", "full"]]) {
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
