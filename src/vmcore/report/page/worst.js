// The worst runs: their list, and the details of the one that is open.
/** @import {Report, WorstRun} from "./types.js" */
/** @import {Content} from "./view.js" */
import { go, viewed, watch } from "./address.js";
import { tint } from "./colour.js";
import { isRunWithin, lengthOfRun, rangeAround, spellRange, viewedRange } from "./history.js";
import { costliestFirst, largest } from "./model.js";
import { UNKNOWN, amount, duration, estimate, moment, share, visible } from "./text.js";
import { bar, barColumn, button, element, jumpTo, link, marks, section, table } from "./view.js";

/** @param {WorstRun} run */
function startOfRun(run) {
  return run.start_ns === null ? UNKNOWN : moment(run.start_ns, lengthOfRun(run) ?? 0);
}

/**
 * @param {Report} report
 * @param {WorstRun} run
 */
function partsTable({ timers }, run) {
  const parts = costliestFirst(Object.entries(run.parts), ([, time]) => time);
  if (parts.length === 0) return "";
  const estimated = new Set(timers.filter(estimate).map(({ name }) => name));
  const rows = parts.map(([name, time]) => ({ name, title: visible(name), time }));
  const inside = parts.reduce((sum, [, time]) => sum + (time ?? NaN), 0);
  const self =
    run.cpu_ns === null || Number.isNaN(inside) ? null : Math.max(0, run.cpu_ns - inside);
  rows.push({ name: run.timer, title: "[the rest]", time: self });
  const scale = run.cpu_ns ?? largest(rows, ({ time }) => time);
  return table(
    [
      {
        title: "part",
        kind: "name",
        cell: ({ name, title }) =>
          element("span", "", title, ...marks(estimated.has(name) ? "sampled" : "")),
      },
      barColumn(scale, ({ name, time }) => tint(bar(time, scale), name)),
      { title: "time", cell: ({ time }) => duration(time) },
      { title: "of the run", cell: ({ time }) => share(time, run.cpu_ns) },
    ],
    rows,
    10,
  );
}

/**
 * @param {Report} report
 * @param {WorstRun} run
 */
function factsOfRun(report, run) {
  const path = run.path.map((name) => (name === null ? "[other paths]" : visible(name)));
  const pathLink = link(path.join(" › "), () => {
    go({ zoom: path });
    jumpTo(document.getElementById("flame"));
  });
  const gauges = report.counters.filter(({ name }) => Object.hasOwn(run.gauges, name));
  /** @type {[string, Content][]} */
  const facts = [
    ["began at", startOfRun(run)],
    ["wall time", duration(run.wall_ns)],
    ["CPU time", report.clock === "wall" ? "" : duration(run.cpu_ns)],
    ["thread", run.thread === null ? UNKNOWN : visible(run.thread)],
    ["path", path.length > 0 ? pathLink : ""],
    ["subject", visible(run.subject ?? "")],
  ];
  for (const { name, unit } of gauges) facts.push([visible(name), amount(unit, run.gauges[name])]);
  const items = facts
    .filter(([, value]) => value)
    .map(([term, value]) => element("div", "", element("dt", "", term), element("dd", "", value)));
  return element("dl", "facts", ...items);
}

/**
 * @param {Report} report
 * @param {WorstRun} run
 */
function detailsOfRun(report, run) {
  const start = run.start_ns;
  const range =
    start === null ? null : rangeAround(report, start, start + Math.max(1, run.wall_ns ?? 0));
  const choose = range ? button("Choose its span", () => go({ span: spellRange(range) })) : "";
  const title = element(
    "h3",
    "",
    tint(element("span", "swatch"), run.timer),
    `One run of ${visible(run.timer)}`,
  );
  return [
    element(
      "div",
      "tools",
      title,
      choose,
      button("Close", () => go({ run: "" })),
    ),
    element("div", "halves", factsOfRun(report, run), partsTable(report, run)),
  ];
}

/**
 * Shows the run that the address names. When it closes, the keyboard goes back where it came from.
 * @param {Report} report
 */
export function runDetails(report) {
  const panel = element("div", "details");
  panel.id = "details";
  /** @type {Element | null} */
  let opener = null;
  watch(["run"], () => {
    const run = /^\d+$/.test(viewed("run")) ? report.worst[Number(viewed("run"))] : undefined;
    if (!panel.contains(document.activeElement)) opener = document.activeElement;
    else if (opener instanceof HTMLElement) opener.focus();
    panel.hidden = !run;
    panel.replaceChildren(...(run ? detailsOfRun(report, run) : []));
    if (run) panel.scrollIntoView({ block: "nearest" });
  });
  return panel;
}

/**
 * @param {Report} report
 * @param {WorstRun[]} runs
 */
function worstTable(report, runs) {
  const scale = largest(runs, (run) => run.wall_ns);
  /** @param {WorstRun} run */
  const opener = (run) =>
    link(visible(run.timer), () => {
      go({ run: String(report.worst.indexOf(run)) });
      jumpTo(document.getElementById("details"), "nearest");
    });
  /** @param {WorstRun} run */
  const nameOf = (run) =>
    element("span", "", opener(run), " ", element("span", "alias", visible(run.subject ?? "")));
  return table(
    [
      { title: "timer", kind: "name", cell: nameOf },
      {
        title: "thread",
        kind: "words",
        cell: (run) => (run.thread === null ? UNKNOWN : visible(run.thread)),
      },
      { title: "began at", cell: startOfRun },
      barColumn(scale, (run) => tint(bar(run.wall_ns, scale), run.timer)),
      { title: "wall", cell: (run) => duration(run.wall_ns) },
      { title: report.clock === "wall" ? "time" : "CPU", cell: (run) => duration(run.cpu_ns) },
    ],
    runs,
    8,
  );
}

/** @param {Report} report */
export function worstSection(report) {
  if (report.worst.length === 0) return null;
  const runs = costliestFirst(report.worst, lengthOfRun);
  const body = element("div");
  watch(["span"], () => {
    const span = viewedRange(report, "span");
    const within = span ? runs.filter((run) => isRunWithin(run, span)) : runs;
    const none = element("p", "hint lead", "None of the report's worst runs is in this span.");
    body.replaceChildren(within.length > 0 ? worstTable(report, within) : none);
  });
  return section("worst", "Worst runs", body);
}
