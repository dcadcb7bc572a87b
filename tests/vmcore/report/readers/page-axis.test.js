// The page's time axis: what it draws, and what choosing a span narrows.
import assert from "node:assert/strict";
import { addressOf, frame, openLink, pageTest, press, rowsOf, travel } from "./page-support.js";

const S = 1e9;
const timer = (name, self, total, more) => ({
  name,
  count: 1,
  self_ns: self * S,
  total_ns: total * S,
  ...more,
});
const ran = (self, total = self) => ({ count: 1, self_ns: self * S, total_ns: total * S });
const span = (from, to, timers, counters = {}) => ({
  start_ns: from * S,
  end_ns: to * S,
  timers,
  counters,
});
const pause = {
  timer: "gc.total",
  start_ns: 8.25 * S,
  cpu_ns: 0.5 * S,
  wall_ns: 0.6 * S,
  thread: "<b>main</b>",
  path: ["vm.run", "gc.total"],
  subject: "full",
  parts: { "gc.sweep": 0.4 * S },
  gauges: { heap: 4096 },
};

// One span of 8 s and two of 1 s. The collector runs inside vm.run, so their totals overlap.
const merged = {
  totals: { elapsed_ns: 10 * S, cpu_ns: 6 * S },
  timers: [
    timer("vm.run", 5.5, 6),
    timer("gc.total", 0.1, 0.5),
    timer("gc.sweep", 0.4, 0.4, { parent: "gc.total" }),
  ],
  tree: [
    { timer: "vm.run", parent: null, ...ran(5.5, 6) },
    { timer: "gc.total", parent: 0, ...ran(0.1, 0.5) },
    { timer: "gc.sweep", parent: 1, ...ran(0.4) },
  ],
  counters: [
    { name: "heap", unit: "bytes", gauge: true, value: 2048, peak: 4096 },
    { name: "calls", unit: "count", value: 12 },
  ],
  worst: [
    pause,
    { ...pause, start_ns: 2 * S, cpu_ns: 1e6, wall_ns: 1e6, subject: null, parts: {} },
  ],
  history: [
    span(0, 8, { "vm.run": ran(4) }, { heap: 1024, calls: 7 }),
    span(
      8,
      9,
      { "vm.run": ran(0.5, 1), "gc.total": ran(0.1, 0.5), "gc.sweep": ran(0.4) },
      { calls: 5 },
    ),
    span(9, 10, { "vm.run": ran(1) }, { heap: 2048 }),
  ],
};

const keysOf = (page) => page.locator(".lane").first().locator(".key").allTextContents();

// The point of the first lane at that fraction of the axis.
async function pointAt(page, fraction) {
  const { x, y, width, height } = await page.locator(".plot, .track").first().boundingBox();
  return { x: x + fraction * width, y: y + height / 2 };
}

async function drag(page, from, to) {
  const [start, end] = [await pointAt(page, from), await pointAt(page, to)];
  await page.mouse.move(start.x, start.y);
  await page.mouse.down();
  await page.mouse.move(end.x, end.y, { steps: 3 });
  await page.mouse.up();
}

// How high each shape of the first lane reaches there, in percent, the highest band first.
function heightsAt(page, fraction, selector = ".band") {
  const measure = (shapes, x) =>
    shapes.map(
      (shape) =>
        Array.from({ length: 100 }, (_, y) => new DOMPoint(x, 10 * y + 5)).filter((point) =>
          shape.isPointInFill(point),
        ).length,
    );
  return page
    .locator(".plot")
    .first()
    .locator(selector)
    .evaluateAll(measure, 1000 * fraction);
}

pageTest("self times are stacked, as rates, over spans of any length", merged, async (page) => {
  assert.deepEqual(await keysOf(page), ["vm 5.50 s", "gc 500 ms"]);
  assert.deepEqual(await page.locator(".top").allTextContents(), [
    "0 to 100% of a core",
    "0 to 2.00 KiB",
  ]);
  assert.deepEqual(await heightsAt(page, 0.79), [50, 50]);
  assert.deepEqual(await heightsAt(page, 0.81), [100, 50]);
  assert.deepEqual(await heightsAt(page, 0.91), [100, 100]);
  assert.equal(await page.getAttribute(".level", "d"), "M800.00 500.0h0L900.00 500.0L1000.00 0.0");
  const { x, y } = await pointAt(page, 0.85);
  await page.mouse.move(x, y);
  assert.deepEqual(await page.locator(".tooltip > div").allTextContents(), [
    "8 s to 9 s",
    "gc 500 ms",
    "vm 500 ms",
  ]);
  await page.getByRole("button", { name: "vm 5.50 s" }).click();
  assert.equal(await addressOf(page), "#hide=vm");
  assert.deepEqual(await heightsAt(page, 0.81), [100]);
  assert.equal(await page.locator(".top").first().textContent(), "0 to 50% of a core");
});

pageTest("a span narrows the tables, and the page says what it leaves", merged, async (page) => {
  const whole = await rowsOf(page, "timers");
  await drag(page, 0.95, 0.85);
  assert.equal(await addressOf(page), "#span=8-10");
  const narrowed = ["vm.run|2.00 s|1.50 s|2", "gc.sweep|400 ms|80.0%|1", "gc.total|500 ms|1"];
  assert.deepEqual(await rowsOf(page, "timers"), narrowed);
  assert.deepEqual(await keysOf(page), ["vm 1.50 s", "gc 500 ms"]);
  assert.deepEqual(await rowsOf(page, "counters"), ["heap|2.00 KiB", "calls|+5"]);
  assert.deepEqual(await rowsOf(page, "worst"), ["gc.total full|<b>main</b>|8.25 s|600 ms|500 ms"]);
  assert.deepEqual(await page.locator("h2").allTextContents(), [
    "Over time",
    "Flame graphwhole run",
    "Timers8 s to 10 s",
    "Worst runs8 s to 10 s",
    "Counters8 s to 10 s",
  ]);
  await travel(page, -1);
  assert.deepEqual(await rowsOf(page, "timers"), whole);
  await openLink(page, "#span=8.5-9.5");
  assert.deepEqual(await rowsOf(page, "timers"), narrowed, "a span is never divided");
  await openLink(page, "#span=8-9");
  assert.deepEqual(await rowsOf(page, "counters"), ["heap|1.00 KiB", "calls|+5"]);
  for (const bad of ["9-8", "11-12", "1e3-x", "-1-2"]) {
    await openLink(page, `#span=${bad}&axis=${bad}&run=7`);
    assert.deepEqual(await rowsOf(page, "timers"), whole, bad);
  }
});

pageTest("the keyboard chooses a span and zooms in on it", merged, async (page) => {
  await page.getByLabel("Time axis").focus();
  await press(page, "ArrowRight", "ArrowRight");
  assert.equal(await addressOf(page), "#span=8-9");
  await press(page, "End", "Shift+ArrowLeft", "Enter");
  assert.equal(await addressOf(page), "#span=8-10&axis=8-10");
  assert.deepEqual(await heightsAt(page, 0.25), [100, 50]);
  assert.deepEqual(await page.locator(".ticks > span").allTextContents(), [
    "8 s",
    "8.5 s",
    "9 s",
    "9.5 s",
    "10 s",
  ]);
  await travel(page, -2);
  assert.equal(await addressOf(page), "");
  await press(page, "Home", "Escape");
  assert.equal(await page.locator(".choice").isVisible(), false);
});

pageTest(
  "a finger chooses a span by a tap or a drag",
  merged,
  async (page) => {
    const [start, end] = [await pointAt(page, 0.2), await pointAt(page, 0.85)];
    await page.touchscreen.tap(end.x, end.y);
    assert.equal(await addressOf(page), "#span=8-9");
    const session = await page.context().newCDPSession(page);
    const touch = (type, ...touchPoints) =>
      session.send("Input.dispatchTouchEvent", { type, touchPoints });
    await touch("touchStart", start);
    await touch("touchMove", { x: start.x + 40, y: start.y });
    await touch("touchMove", end);
    await touch("touchEnd");
    await page.waitForURL(/#span=0-9$/);
  },
  { hasTouch: true, viewport: { width: 390, height: 800 } },
);

pageTest("a mark opens its run, which leads to its span and its frame", merged, async (page) => {
  const mark = page.getByRole("button", { name: "gc.total, 600 ms at 8.25 s" });
  const { x, width } = await mark.boundingBox();
  assert.ok(Math.abs(x + width / 2 - (await pointAt(page, 0.855)).x) < 1);
  await mark.click();
  assert.deepEqual(await page.locator(".facts > div").allTextContents(), [
    "began at8.25 s",
    "wall time600 ms",
    "CPU time500 ms",
    "thread<b>main</b>",
    "pathvm.run › gc.total",
    "subjectfull",
    "heap4.00 KiB",
  ]);
  assert.deepEqual(await rowsOf(page, "details"), [
    "gc.sweep|400 ms|80.0%",
    "[the rest]|100 ms|20.0%",
  ]);
  await press(page, "ArrowLeft", "Enter");
  assert.equal(await addressOf(page), "#run=1");
  await travel(page, -1);
  await page.getByText("Choose its span").click();
  await page.getByText("vm.run › gc.total").click();
  assert.equal(await addressOf(page), "#zoom=vm.run&zoom=gc.total&span=8-9&run=0");
  assert.match(await frame(page, "vm.run").getAttribute("class"), /caller/);
  await press(page, "Escape");
  assert.equal(await addressOf(page), "#zoom=vm.run&zoom=gc.total&span=8-9");
  assert.equal(await page.locator("#details").isVisible(), false);
});

pageTest("worst runs have an axis without a history", { ...merged, history: [] }, async (page) => {
  assert.match(await page.innerText("#axis"), /RT_TIMING_HISTORY=1s/);
  assert.equal(await page.locator(".run").count(), 2);
  const whole = await rowsOf(page, "timers");
  await drag(page, 0.105, 0.305);
  assert.equal(await addressOf(page), "#span=1-3.1");
  assert.deepEqual(await rowsOf(page, "timers"), whole);
  assert.equal(await page.textContent("#timers h2"), "Timerswhole run");
  await page.locator("#worst").getByRole("button", { name: "gc.total" }).click();
  assert.match(await page.textContent("#details"), /began at2 swall time1.00 ms/);
});

pageTest(
  "what is not known is striped, not drawn or summed as zero",
  {
    timers: [timer("a", 1, 1), timer("b", 2, 2)],
    history: [
      span(0, 1, { a: ran(1) }),
      span(1, 2, { a: { count: 1 }, b: ran(1) }),
      span(3, 4, { b: ran(1) }),
    ],
  },
  async (page) => {
    const known = await Promise.all(
      [0.1, 0.3, 0.6, 0.9].map((at) => heightsAt(page, at, ".known")),
    );
    assert.deepEqual(known.flat(), [100, 0, 0, 100]);
    assert.deepEqual(await keysOf(page), ["b 2.00 s", "a –"]);
    await openLink(page, "#span=0-2");
    assert.deepEqual(await rowsOf(page, "timers"), ["b|1.00 s|1.00 s|1", "a|–|–|2"]);
  },
);

pageTest(
  "times that were measured apart are stacked only within their total",
  {
    timers: [
      timer("jvm.all", 0, 1),
      timer("jvm.gc.total", 0, 0.5, { parent: "jvm.all" }),
      timer("jvm.gc.mark", 0, 0.5, { parent: "jvm.gc.total" }),
      timer("jvm.jit.total", 0, 0.25, { parent: "jvm.all" }),
      timer("jvm.load", 0, 0.75),
      { name: "jvm.pauses", wall_ns: 0.5 * S },
    ],
    history: [
      span(0, 1, {
        "jvm.all": ran(0, 1),
        "jvm.gc.total": ran(0, 0.5),
        "jvm.gc.mark": ran(0, 0.5),
        "jvm.jit.total": ran(0, 0.25),
        "jvm.load": ran(0, 0.75),
        "jvm.pauses": { wall_ns: 0.5 * S },
      }),
    ],
  },
  async (page) => {
    assert.deepEqual(await heightsAt(page, 0.5), [100, 75, 50]);
    assert.deepEqual(await page.locator(".key").allTextContents(), [
      "jvm.gc 500 ms",
      "jvm.jit 250 ms",
      "[the rest] 250 ms",
      "jvm.load 750 ms",
      "jvm.pauses 500 ms",
    ]);
    assert.deepEqual(await page.locator(".top").allTextContents(), [
      "0 to 100% of a core",
      "0 to 80% of a core",
      "0 to 50% of the time",
    ]);
  },
);

pageTest("a span's estimate has that span's error", ["flight"], async (page) => {
  await openLink(page, "#span=30-40");
  assert.ok((await keysOf(page)).includes("heap 200 msestimate ±10.0 ms"));
  assert.ok(
    (await rowsOf(page, "timers")).includes("heap.allocestimate ±10.0 ms|200 ms|200 ms|10"),
  );
});

const withSamples = { estimated_ns: S, error_ns: S / 10 };

pageTest(
  "samples that are in no self time leave its band exact",
  {
    timers: [timer("new", 1, 2, withSamples)],
    history: [span(0, 2, { new: { ...ran(1, 2), ...withSamples } })],
  },
  async (page) => assert.deepEqual(await keysOf(page), ["new 1.00 s"]),
);

// A month in 512 spans, of which the last 256 are a second each, with 64 timers in every span.
function month() {
  const names = Array.from({ length: 64 }, (_, at) => (at ? `part${at}.run` : "__proto__"));
  const edge = (at) => (at <= 256 ? at * 10124 : 256 * 10124 + at - 256);
  const history = Array.from({ length: 512 }, (_, at) => {
    const length = edge(at + 1) - edge(at);
    return span(
      edge(at),
      edge(at + 1),
      Object.fromEntries(names.map((name) => [name, ran(length / 64)])),
    );
  });
  const worst = names.map((name) => ({ timer: name, start_ns: S, wall_ns: S }));
  return { timers: names.map((name) => timer(name, 40500, 40500)), history, worst };
}

pageTest("the last second of a month can be reached", month(), async (page) => {
  assert.equal(await page.textContent(".key"), "__proto__ 11.25 h");
  assert.equal(await page.locator(".ticks > span").last().textContent(), "30d");
  assert.equal(await page.locator(".band").count(), 9);
  assert.equal(await page.locator(".lane").count(), 4);
  assert.deepEqual(await heightsAt(page, 0.5, ".others"), [100]);
  await page.getByLabel("Time axis").focus();
  await press(page, "End", "Enter", "End", "Enter", "End");
  assert.equal(await page.textContent("#axis .found"), "29d 23:59:59 to 30d 00:00:00 (1.00 s)");
  assert.ok((await rowsOf(page, "timers")).includes("__proto__|15.6 ms|15.6 ms|1"));
});
