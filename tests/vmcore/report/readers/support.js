// What the reader tests share. RT_BUILD_DIR names the build, as for the other tests.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "playwright-core";

export const PATIENCE_MS = 120_000;

const scratch = mkdtempSync(join(tmpdir(), "rt-timing-readers-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

export function sample(name, format) {
  const program = join(process.env.RT_BUILD_DIR, "tests/vmcore/report/print-sample");
  return execFileSync(program, [name, format], { maxBuffer: 1 << 28 });
}

export function sampleFile(name, format) {
  const path = join(scratch, `${name}.${format}`);
  writeFileSync(path, sample(name, format));
  return path;
}

// The page that the command makes of a stored report.
export function pageOfReport(report) {
  const path = join(scratch, "report.html");
  const input = JSON.stringify({ format: "rt-timing", version: 1, clock: "thread-cpu", ...report });
  execFileSync(join(process.env.RT_BUILD_DIR, "rt-timing"), ["report", "-o", path], { input });
  return path;
}

export function storedFile(name, report) {
  const path = join(scratch, name);
  writeFileSync(path, JSON.stringify(report));
  return path;
}

// What `rt-timing diff` prints.
export function diff(...words) {
  const command = join(process.env.RT_BUILD_DIR, "rt-timing");
  const { status, stdout, stderr } = spawnSync(command, ["diff", ...words], { encoding: "utf8" });
  if (status > 1) throw new Error(stderr);
  return stdout;
}

export function pageOfDiff(...words) {
  const path = join(scratch, "diff.html");
  diff("-o", path, ...words);
  return path;
}

export function launchBrowser() {
  return chromium.launch({
    executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
    timeout: PATIENCE_MS,
  });
}

// Opens a local file. `page.complaints` collects its errors, warnings and attempts at the network.
export async function openFile(browser, path, options = {}) {
  const page = await browser.newPage({ offline: true, ...options });
  page.setDefaultTimeout(PATIENCE_MS);
  page.complaints = [];
  page.on("pageerror", (error) => page.complaints.push(error.message));
  page.on("console", (message) => {
    if (["error", "warning"].includes(message.type())) page.complaints.push(message.text());
  });
  page.on("request", (request) => {
    if (!/^(file|blob|data):/.test(request.url())) page.complaints.push(request.url());
  });
  await page.goto(`file://${path}`);
  return page;
}
