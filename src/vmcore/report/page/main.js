// Reads the page's data and puts the sections together.
/** @import {Figure, Report, Run, Verdict} from "./types.js" */
import { go, viewed, watch } from "./address.js";
import { axisSection } from "./axis.js";
import { chooseColours } from "./colour.js";
import { differenceSection } from "./difference.js";
import { flameSection } from "./flame.js";
import { viewedRange } from "./history.js";
import { countersSection, runsSection, subjectsSection } from "./lists.js";
import { tasksSection, threadsSection } from "./lists.js";
import { flameOf, markChanges } from "./model.js";
import { duration, integer, share, stretch, visible } from "./text.js";
import { timersSection } from "./timers.js";
import { hideTooltip } from "./tooltip.js";
import { button, element, fitTables, jumpTo, section } from "./view.js";
import { runDetails, worstSection } from "./worst.js";

/**
 * Several processes may have run at once, so the sum of their times is no elapsed time.
 * @param {Report} report
 * @returns {[string, Figure]}
 */
function elapsedOf({ totals, length_ns }) {
  if ((totals.processes ?? 1) <= 1) return ["elapsed", totals.elapsed_ns];
  return length_ns === null
    ? ["wall time, summed", totals.elapsed_ns]
    : ["first start to last end", length_ns];
}

/** @param {Run} run */
function headlineFigures(run) {
  const { totals, clock, clock_step_ns: step } = run.report;
  const list = element("dl", "headline");
  /**
   * @param {string} title
   * @param {string} value
   * @param {string} [remark]
   */
  const add = (title, value, remark = "") =>
    list.append(
      element(
        "div",
        "",
        element("dt", "", title),
        element("dd", "", value, element("small", "", remark)),
      ),
    );
  const [term, elapsed] = elapsedOf(run.report);
  if (elapsed !== null) add(term, duration(elapsed));
  add(run.wholeName.replace(/^the /, ""), duration(run.whole));
  if (run.unattributed >= 0)
    add("unattributed", duration(run.unattributed), share(run.unattributed, run.whole));
  if (totals.threads) add("threads", integer(totals.threads));
  if ((totals.processes ?? 0) > 1) add("processes", integer(totals.processes));
  const coarseness = step ? `in steps of ${duration(step)}` : "coarse";
  add("clock", visible(clock), step === undefined ? "" : coarseness);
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
 * While a span is chosen, each heading says whether its figures are the span's.
 * @param {Report} report
 * @param {HTMLElement[]} sections
 */
function markScopes(report, sections) {
  const narrowed = report.history.length > 0 ? ["timers", "counters", "worst"] : ["worst"];
  for (const made of sections) {
    const isNarrowed = narrowed.includes(made.id);
    const scope = element("span", isNarrowed ? "mark scope narrowed" : "mark scope");
    made.querySelector("h2")?.append(scope);
    watch(["span"], () => {
      const span = viewedRange(report, "span");
      scope.textContent = !span ? "" : isNarrowed ? stretch(span) : "whole run";
    });
  }
}

/**
 * Escape closes a run's details if they are open, and otherwise goes back to the whole report.
 * @param {KeyboardEvent} event
 */
function resetOnEscape({ key, defaultPrevented, isComposing }) {
  if (key !== "Escape" || defaultPrevented || isComposing) return;
  hideTooltip();
  go(
    viewed("run")
      ? { run: "" }
      : { zoom: "", search: "", filter: "", span: "", axis: "", hide: "" },
  );
}

/** @param {{run: Run, baseline: Run | null, verdict: Verdict | null}} data */
function drawPage({ run, baseline, verdict }) {
  chooseColours(run.report.timers);
  const flame = flameOf(run);
  if (verdict) markChanges(flame, new Map(verdict.rows.map((row) => [row.timer, row])));
  const axis = axisSection(run.report);
  const worst = worstSection(run.report);
  (axis ?? worst)?.append(runDetails(run.report));
  const sections = [
    differenceSection(verdict),
    problemsSection(run, baseline),
    axis,
    flameSection(flame, run.whole || flame.total, run.report),
    timersSection(run, flame),
    worst,
    tasksSection(run.report),
    subjectsSection(run.report),
    runsSection(run.report),
    threadsSection(run.report),
    countersSection(run.report),
  ].filter((made) => made !== null);
  const notes = [...run.notes, ...(baseline?.notes ?? []).map((note) => `Before: ${note}`)];

  document.body.append(
    pageHeader(run, baseline, sections),
    element("main", "", ...(verdict ? [] : [headlineFigures(run)]), ...sections),
    element("footer", "", ...notes.map((note) => element("p", "", visible(note)))),
  );
  document.getElementById("plain")?.remove();
  markScopes(
    run.report,
    sections.filter((made) => made !== axis),
  );
  watch([], hideTooltip);
  watch([], fitTables);
  addEventListener("resize", fitTables);
  addEventListener("keydown", resetOnEscape);
}

drawPage(JSON.parse(document.getElementById("data")?.textContent ?? ""));
