// What the tests of the HTML page share: one Chromium, and ways to read the page.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launchBrowser, openFile, pageOfDiff, pageOfReport, sampleFile } from "./support.js";

const browser = await launchBrowser();
after(() => browser.close());

function pageOf(source) {
  if (typeof source === "string") return source;
  if (!Array.isArray(source)) return pageOfReport(source);
  const [name, baseline] = source;
  if (!baseline) return sampleFile(name, "html");
  return pageOfDiff(sampleFile(baseline, "json"), sampleFile(name, "json"), "--fail-over=50%");
}

// `source` is a sample's name and its baseline's, a stored report, or a page's path.
export async function usePage(source, use, options) {
  const page = await openFile(browser, pageOf(source), options);
  assert.deepEqual(page.complaints, []);
  await use(page);
  assert.deepEqual(page.complaints, []);
  await page.close();
}

export function pageTest(title, source, use, options) {
  test(title, () => usePage(source, use, options));
}

export const frame = (page, name) =>
  page.locator(".frame").filter({ hasText: new RegExp(`^${name}$`) });
export const focused = (page) => page.evaluate(() => document.activeElement.textContent);

export async function percentWide(page, name) {
  const [box, all] = [
    await frame(page, name).boundingBox(),
    await frame(page, "all").boundingBox(),
  ];
  return Math.round((100 * box.width) / all.width);
}

export function rowsOf(page, id) {
  return page.locator(`#${id} tbody tr`).evaluateAll((rows) =>
    rows.map((row) =>
      Array.from(row.cells, (cell) => cell.textContent)
        .filter(Boolean)
        .join("|"),
    ),
  );
}

export const addressOf = (page) => page.evaluate(() => decodeURIComponent(location.hash));

export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

// Loads the page afresh at that address, as from a link that someone was sent.
export async function openLink(page, hash) {
  const file = page.url().split("#")[0];
  await page.goto("about:blank");
  await page.goto(file + hash);
}

// Goes back or forward, and waits until the page has heard of it.
export function travel(page, steps) {
  return page.evaluate(
    (by) =>
      new Promise((done) => {
        addEventListener("popstate", () => done(), { once: true });
        history.go(by);
      }),
    steps,
  );
}
