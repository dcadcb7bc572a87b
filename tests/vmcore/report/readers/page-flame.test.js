// The page's flame graph: zoom, search, and both in the address.
import assert from "node:assert/strict";
import { addressOf, focused, frame, openLink, pageTest, percentWide } from "./page-support.js";
import { press, rowsOf, travel } from "./page-support.js";

const searchBox = (page) => page.getByLabel("Search the flame graph");
const heightOf = async (page) => (await page.locator(".flame").boundingBox()).height;

pageTest("a click zooms the flame graph", ["zones"], async (page) => {
  assert.equal(await percentWide(page, "lookup"), 20);
  await frame(page, "parse").click();
  assert.equal(await percentWide(page, "lookup"), 33);
  assert.equal(await frame(page, "emit").count(), 0);
  await page.getByText("Reset zoom").click();
  assert.equal(await percentWide(page, "emit"), 30);
});

pageTest("the keyboard reaches, zooms and searches it", ["zones"], async (page) => {
  await press(page, "/", "Tab", "ArrowDown", "ArrowRight");
  assert.equal(await focused(page), "emit");
  await press(page, "ArrowLeft", "ArrowDown", "Enter");
  assert.equal(await percentWide(page, "lookup"), 100);
  assert.match(await page.innerText(".detail"), /^lookup 20.0 ms \(20.0%\)/);
  await press(page, "Escape");
  assert.equal(await percentWide(page, "lookup"), 20);
  await press(page, "/", "P");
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

pageTest("a link has the view, and Back undoes each step", ["zones"], async (page) => {
  await frame(page, "parse").click();
  await searchBox(page).pressSequentially("look");
  await page.getByRole("link", { name: "Timers" }).click();
  await page.getByLabel("Filter the timers").pressSequentially("em");
  assert.equal(await addressOf(page), "#zoom=parse&search=look&filter=em");
  await travel(page, -1);
  assert.equal((await rowsOf(page, "timers")).length, 3);
  await travel(page, -1);
  assert.equal(await searchBox(page).inputValue(), "");
  assert.equal(await percentWide(page, "lookup"), 33);
  await travel(page, -1);
  assert.equal(await percentWide(page, "lookup"), 20);
  await travel(page, 3);
  await openLink(page, await addressOf(page));
  assert.equal(await percentWide(page, "lookup"), 33);
  assert.deepEqual(await page.locator(".match").allTextContents(), ["lookup"]);
  assert.deepEqual(await rowsOf(page, "timers"), ["emit|30.0 ms|30.0 ms|1"]);
});

pageTest("any name goes through the address as text", ["awkward"], async (page) => {
  const markup = "</script><script>document.title='taken'</script>";
  for (const name of [markup, "&lt;", "# comment", "%s%n", "+1", "__proto__", "two\\x0alines"]) {
    await page
      .getByRole("button", { name: `${name}, ` })
      .first()
      .click();
    await searchBox(page).fill(name);
    await page.reload();
    assert.deepEqual(await page.locator(".frame").allTextContents(), ["all", name]);
    assert.equal(await searchBox(page).inputValue(), name);
    await press(page, "Escape");
  }
  await openLink(page, "#zoom=plain&zoom=gone&search=%E0%A4%&span=x&run=__proto__");
  assert.deepEqual(await page.locator(".frame").allTextContents(), ["all", "plain"]);
});

pageTest("a search counts what is in the zoom", ["zones"], async (page) => {
  await searchBox(page).fill("p");
  await frame(page, "emit").click();
  assert.equal(await page.innerText(".found"), "No frame found in the zoom; 2 outside it");
  await openLink(page, "#zoom=parse&zoom=lookup&search=p");
  assert.equal(
    await page.innerText(".found"),
    "1 found: 20.0 ms, 100.0% of the zoom; 1 outside it",
  );
  assert.deepEqual(await page.locator(".match").allTextContents(), ["lookup"]);
});

pageTest("labels and subjects are found beside the graph", ["nested"], async (page) => {
  await searchBox(page).fill("ANALYSE");
  assert.equal(await page.innerText(".found"), "No frame found");
  assert.deepEqual(await rowsOf(page, "flame"), [
    "analyse_stacklabel|cc.stack|30.0 ms|2",
    "Main.analyse()subject|cc.total|9.00 ms|1",
  ]);
  await page.locator("#flame").getByRole("button", { name: "cc.stack", exact: true }).click();
  assert.equal(await page.innerText(".found"), "2 found: 50.0 ms, 50.0%");
});

pageTest("the graph is as high as its frames", ["zones"], async (page) => {
  await frame(page, "emit").click();
  assert.equal(await heightOf(page), 48);
  await press(page, "Escape");
  assert.equal(await heightOf(page), 72);
});

pageTest("the line of figures stays on the screen under a tall graph", ["deep"], async (page) => {
  const { y, height } = await page.locator(".detail").boundingBox();
  assert.ok((await heightOf(page)) > 3000 && y > 0 && y + height <= page.viewportSize().height);
});

pageTest("a frame's tooltip leads to its row of the table", ["nested"], async (page) => {
  await frame(page, "cc.stack").first().hover();
  assert.deepEqual(await page.locator(".tooltip > div").allTextContents(), [
    "cc.stack analyse_stack",
    "40.0 ms (40.0%) · self 20.0 ms · wall 80.0 ms · 1×",
    "50.0 ms on all paths",
    "30.0 ms in the table, without the other rows of its total that ran inside it",
  ]);
  await page.hover("h1");
  assert.equal(await page.getByRole("tooltip").count(), 0);
});

pageTest(
  "Escape works anywhere, and first empties the box that it is in",
  ["zones"],
  async (page) => {
    await openLink(page, "#zoom=parse&search=look");
    await press(page, "/", "Escape");
    assert.equal(await addressOf(page), "#zoom=parse");
    await press(page, "Escape");
    assert.equal(await addressOf(page), "");
    await openLink(page, "#zoom=parse&search=look&filter=e");
    await press(page, "Escape");
    assert.equal(await addressOf(page), "");
    assert.equal(await percentWide(page, "lookup"), 20);
  },
);

pageTest(
  "a frame has its own path's error, and an unknown time is not zero",
  {
    timers: [
      { name: "hot", count: 8, total_ns: 800, self_ns: 800, estimated_ns: 400, error_ns: 40 },
      { name: "lost", count: 1 },
    ],
    tree: [
      { timer: "hot", parent: null, count: 4, total_ns: 500, self_ns: 500, estimated_ns: 100 },
      { timer: "lost", parent: null, count: 1 },
    ],
  },
  async (page) => {
    assert.match(await frame(page, "hot").getAttribute("aria-label"), /· estimate ±10 ns ·/);
    assert.equal(
      await frame(page, "lost").getAttribute("aria-label"),
      "lost, time unknown · self – · 1×",
    );
  },
);

pageTest("the parts of a lone subsystem have their own colours", ["agent"], async (page) => {
  const colourOf = (name) =>
    frame(page, name).evaluate((box) => getComputedStyle(box).backgroundColor);
  const colours = await Promise.all(["jvm.all", "jvm.gc.total", "jvm.jit.total"].map(colourOf));
  assert.equal(new Set(colours).size, 3);
  assert.equal(await colourOf("jvm.jit.c2"), colours[2]);
});
