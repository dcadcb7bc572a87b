// Reads the page's data and puts the sections together.
/** @import {Run} from "./types.js" */
import { go, viewed, watch } from "./address.js";
import { chooseColours } from "./colour.js";
import { differenceSection } from "./difference.js";
import { flameSection } from "./flame.js";
import { countersSection, runsSection, subjectsSection } from "./lists.js";
import { tasksSection, threadsSection } from "./lists.js";
import { areComparable, compareFlames, flameOf } from "./model.js";
import { change, duration, integer, share, visible } from "./text.js";
import { timersSection } from "./timers.js";
import { hideTooltip } from "./tooltip.js";
import { button, element, fitTables, jumpTo, section } from "./view.js";

/**
 * @param {Run} run
 * @param {Run | null} baseline Only one that can be compared.
 */
function headlineFigures(run, baseline) {
  const { totals, clock } = run.report;
  const list = element("dl", "headline");
  /**
   * @param {string} term
   * @param {string} value
   * @param {string} [remark]
   */
  const add = (term, value, remark = "") =>
    list.append(
      element(
        "div",
        "",
        element("dt", "", term),
        element("dd", "", value, element("small", "", remark)),
      ),
    );
  const oldElapsed = baseline?.report.totals.elapsed_ns;
  if (totals.elapsed_ns !== null)
    add(
      "elapsed",
      duration(totals.elapsed_ns),
      oldElapsed ? change(oldElapsed, totals.elapsed_ns) : "",
    );
  const isSameWhole = baseline?.wholeName === run.wholeName;
  add(
    run.wholeName.replace(/^the /, ""),
    duration(run.whole),
    isSameWhole ? change(baseline.whole, run.whole) : "",
  );
  if (run.unattributed >= 0)
    add("unattributed", duration(run.unattributed), share(run.unattributed, run.whole));
  if (totals.threads) add("threads", integer(totals.threads));
  if ((totals.processes ?? 0) > 1) add("processes", integer(totals.processes));
  add("clock", visible(clock));
  return list;
}

function themeButton() {
  return button("Light / dark", () => {
    const { dataset } = document.documentElement;
    const prefersDark = matchMedia("(prefers-color-scheme: dark)").matches;
    const isDark = dataset.theme ? dataset.theme === "dark" : prefersDark;
    dataset.theme = isDark ? "light" : "dark";
  });
}

/**
 * @param {Run} run
 * @param {Run | null} baseline
 * @param {HTMLElement[]} sections
 */
function pageHeader(run, baseline, sections) {
  const title = baseline
    ? `${visible(baseline.title ?? "before")} → ${visible(run.title ?? "after")}`
    : visible(run.title ?? "Where the time went");
  const links = sections.map((target) => {
    const link = element("a", "", target.querySelector("h2")?.textContent ?? "");
    link.href = `#${target.id}`;
    link.addEventListener("click", (event) => {
      event.preventDefault();
      jumpTo(target);
    });
    return link;
  });
  const heading = element("h1", "", element("small", "", "rt-timing"), title);
  return element("header", "", heading, element("nav", "", ...links), themeButton());
}

/**
 * @param {Run} run
 * @param {Run | null} baseline
 */
function problemsSection(run, baseline) {
  /**
   * @param {Run | null} side
   * @param {string} prefix
   */
  const itemsOf = (side, prefix) =>
    (side?.report.problems ?? []).map(({ kind, message, count }) =>
      element(
        "li",
        "",
        element("strong", "", prefix + visible(kind)),
        ` ${visible(message)} (${integer(count)}×)`,
      ),
    );
  const items = [...itemsOf(run, ""), ...itemsOf(baseline, "before: ")];
  return items.length > 0 ? section("problems", "Problems", element("ul", "", ...items)) : null;
}

/**
 * Escape closes a run's details if they are open, and otherwise goes back to the whole report.
 * @param {KeyboardEvent} event
 */
function resetOnEscape({ key, defaultPrevented, isComposing }) {
  if (key !== "Escape" || defaultPrevented || isComposing) return;
  hideTooltip();
  go(viewed("run") ? { run: "" } : { zoom: "", search: "", filter: "", span: "", axis: "" });
}

/** @param {{run: Run, baseline: Run | null}} data */
function drawPage({ run, baseline }) {
  const comparable = baseline && areComparable(run, baseline) ? baseline : null;
  chooseColours(run.report.timers);
  const flame = flameOf(run);
  if (comparable) compareFlames(flame, flameOf(comparable));
  const sections = [
    problemsSection(run, baseline),
    differenceSection(run, baseline),
    flameSection(flame, run.whole || flame.total, run.report),
    timersSection(run, flame),
    tasksSection(run.report),
    subjectsSection(run.report),
    runsSection(run.report),
    threadsSection(run.report),
    countersSection(run.report),
  ].filter((made) => made !== null);
  const notes = [...run.notes, ...(baseline?.notes ?? []).map((note) => `Before: ${note}`)];

  document.body.append(
    pageHeader(run, baseline, sections),
    element("main", "", headlineFigures(run, comparable), ...sections),
    element("footer", "", ...notes.map((note) => element("p", "", visible(note)))),
  );
  document.getElementById("plain")?.remove();
  watch([], hideTooltip);
  watch([], fitTables);
  addEventListener("resize", fitTables);
  addEventListener("keydown", resetOnEscape);
}

drawPage(JSON.parse(document.getElementById("data")?.textContent ?? ""));
