// The time axis: its lanes, its ticks, and choosing a span by mouse, touch or keyboard.
/** @import {Range} from "./history.js" */
/** @import {Scene} from "./lanes.js" */
/** @import {Report} from "./types.js" */
import { endGesture, go, viewed, watch } from "./address.js";
import { columnsOf, lengthOfRun, spellRange, viewedRange, wholeRange } from "./history.js";
import { columnAt, fractionOf, gaugeLane, stackLane, worstLane } from "./lanes.js";
import { costliestFirst, groupBy } from "./model.js";
import { Series } from "./series.js";
import { duration, moment, stretch } from "./text.js";
import { hideTooltip } from "./tooltip.js";
import { button, element, jumpTo, link, paged, section } from "./view.js";

/** @typedef {(scene: Scene) => HTMLElement} Lane */

const LANES_OF_A_KIND = 3;
const MOST_TICKS = 8;
const CLOCK_STEPS = [15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200];

/** @param {Range} shown */
function ticksOf(shown) {
  const least = Math.max(1, (shown.to - shown.from) / MOST_TICKS);
  const unit = least > 43200e9 ? 86400e9 : 1;
  const power = unit * 10 ** Math.floor(Math.log10(least / unit));
  const steps =
    least > 10e9 && unit === 1
      ? CLOCK_STEPS.map((seconds) => seconds * 1e9)
      : [1, 2, 5, 10].map((step) => step * power);
  const step = steps.find((each) => each >= least) ?? least;
  const first = Math.ceil(shown.from / step);
  return Array.from({ length: Math.floor(shown.to / step) - first + 1 }, (_, at) => {
    const ns = (first + at) * step;
    const tick = element(
      "span",
      "",
      element("span", "", moment(ns, 100 * step, shown.to).replace(" 00:00:00", "")),
    );
    tick.style.setProperty("--at", `${100 * fractionOf(shown, ns)}%`);
    return tick;
  });
}

/**
 * A few lanes of each kind come first; the others wait behind a button.
 * @param {Report} report
 */
function lanesOf(report) {
  const series = new Series(report);
  const self = series.selfStack();
  const listed = new Set(report.history.flatMap(({ counters }) => Object.keys(counters)));
  const gauges = report.counters.filter(({ gauge, name }) => gauge && listed.has(name));
  const placed = report.worst.filter((run) => run.start_ns !== null);
  const runs = [...groupBy(costliestFirst(placed, lengthOfRun), (run) => run.timer)];
  /** @type {Lane[][]} */
  const kinds = [
    self ? [(scene) => stackLane(scene, self)] : [],
    series.timersApart().map((timer) => (scene) => stackLane(scene, series.stackApart(timer))),
    gauges.map((gauge) => (scene) => gaugeLane(scene, gauge)),
    runs.map((group) => (scene) => worstLane(scene, group)),
  ];
  const first = kinds.flatMap((lanes) => lanes.slice(0, LANES_OF_A_KIND));
  return {
    all: [...first, ...kinds.flatMap((lanes) => lanes.slice(LANES_OF_A_KIND))],
    firstPage: first.length,
  };
}

class TimeAxis {
  /** @param {Report} report */
  constructor(report) {
    this.report = report;
    this.lanes = lanesOf(report);
    this.scene = this.sceneInAddress();
    // The columns at which the choice being made began and now ends, or -1.
    this.anchor = this.cursor = -1;
    this.isChoosing = false;
    this.list = element("div");
    this.ticks = element("div", "ticks");
    this.choice = element("div", "choice");
    this.more = element("div");
    this.status = element("span", "found");
    this.status.setAttribute("role", "status");
    this.zoomIn = button("Zoom in", () => this.zoomToSpan());
    this.reset = button("Whole run", () => go({ span: "", axis: "" }));
    this.area = element("div", "lanes", this.list, this.ticks, this.choice);
    this.area.tabIndex = 0;
    this.area.setAttribute("role", "group");
    this.area.setAttribute("aria-label", "Time axis");
    this.area.addEventListener("pointerdown", (event) => this.onPointerDown(event));
    this.area.addEventListener("pointermove", (event) => this.onPointerMove(event));
    this.area.addEventListener("pointerup", () => this.commit());
    this.area.addEventListener("pointercancel", () => this.abandon());
    this.area.addEventListener("keydown", (event) => this.onKey(event));
    // A key that is held down would change the address faster than a browser allows.
    this.area.addEventListener("keyup", () => this.commit("keys"));
    this.area.addEventListener("blur", endGesture);
  }

  /** @returns {Scene} */
  sceneInAddress() {
    const { report } = this;
    const shown = viewedRange(report, "axis") ?? wholeRange(report);
    return {
      report,
      shown,
      columns: columnsOf(report, shown),
      chosen: viewedRange(report, "span") ?? shown,
    };
  }

  draw() {
    const scene = (this.scene = this.sceneInAddress());
    const count = Math.max(this.lanes.firstPage, this.list.childElementCount);
    const focused = this.list.querySelector("button:focus")?.getAttribute("value");
    this.list.replaceChildren();
    this.more.replaceChildren(paged(this.list, this.lanes.all, (lane) => lane(scene), count));
    this.ticks.replaceChildren(...ticksOf(scene.shown));
    const buttons = [...this.list.querySelectorAll("button")];
    if (focused)
      (buttons.find(({ value }) => value === focused) ?? this.area).focus({ preventScroll: true });
    this.abandon();
    this.markOpenRun();
  }

  markOpenRun() {
    for (const mark of this.list.querySelectorAll(".run"))
      mark.setAttribute("aria-pressed", String(mark.getAttribute("value") === viewed("run")));
  }

  /** @param {{from: number, to: number} | null} range */
  showChoice(range) {
    const { shown } = this.scene;
    this.status.textContent = range ? `${stretch(range)} (${duration(range.to - range.from)})` : "";
    this.choice.hidden = !range;
    if (!range) return;
    this.choice.style.left = `${100 * fractionOf(shown, range.from)}%`;
    this.choice.style.right = `${100 * (1 - fractionOf(shown, range.to))}%`;
  }

  /** Goes back to the choice that the address has. */
  abandon() {
    const { report, scene } = this;
    const span = viewedRange(report, "span");
    this.isChoosing = false;
    this.showChoice(span);
    this.zoomIn.disabled = !span || spellRange(span) === spellRange(scene.shown);
    this.reset.disabled = !span && !viewedRange(report, "axis");
    const inside = scene.columns.flatMap(({ from, to }, at) =>
      span && from < span.to && to > span.from ? [at] : [],
    );
    const ends = [inside[0] ?? -1, inside.at(-1) ?? -1];
    [this.anchor, this.cursor] = this.cursor < this.anchor ? ends.reverse() : ends;
  }

  pendingRange() {
    const { columns } = this.scene;
    return {
      from: columns[Math.min(this.anchor, this.cursor)].from,
      to: columns[Math.max(this.anchor, this.cursor)].to,
    };
  }

  /**
   * @param {number} column
   * @param {boolean} extend
   */
  moveTo(column, extend) {
    this.cursor = Math.max(0, Math.min(this.scene.columns.length - 1, column));
    if (!extend || this.anchor < 0) this.anchor = this.cursor;
    this.isChoosing = true;
    this.showChoice(this.pendingRange());
  }

  /** @param {string} [gesture] */
  commit(gesture) {
    if (!this.isChoosing) return;
    this.isChoosing = false;
    go({ span: spellRange(this.pendingRange()) }, gesture);
  }

  zoomToSpan() {
    if (this.zoomIn.disabled) return;
    go({ axis: viewed("span") });
    this.area.focus({ preventScroll: true });
  }

  /** @param {PointerEvent} event */
  onPointerDown(event) {
    const isOnLane = event.target instanceof Element && !event.target.closest("button, .legend");
    if (event.button !== 0 || !event.isPrimary || !isOnLane) return;
    this.area.setPointerCapture(event.pointerId);
    hideTooltip();
    this.moveTo(columnAt(this.scene, this.area, event), event.shiftKey);
  }

  /** @param {PointerEvent} event */
  onPointerMove(event) {
    if (this.isChoosing && this.area.hasPointerCapture(event.pointerId))
      this.moveTo(columnAt(this.scene, this.area, event), true);
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    if (event.target !== this.area || event.altKey || event.ctrlKey || event.metaKey) return;
    const last = this.scene.columns.length - 1;
    const left = this.cursor < 0 ? last : this.cursor - 1;
    const column = { ArrowLeft: left, ArrowRight: this.cursor + 1, Home: 0, End: last }[event.key];
    if (event.key === "Enter") this.zoomToSpan();
    if (column === undefined) return;
    event.preventDefault();
    this.moveTo(column, event.shiftKey);
  }
}

/**
 * @param {Report} report
 * @returns {(Node | string)[]}
 */
function axisHelp(report) {
  const hasHistory = report.history.length > 0;
  if (!viewedRange(report, "span")) {
    const how = "Drag to choose a span, or use the arrow keys and Shift.";
    const more = hasHistory ? "" : " There is no history here: RT_TIMING_HISTORY=1s records one.";
    return [how, report.worst.length > 0 ? " A mark opens its run." : "", more];
  }
  if (!hasHistory) return ["With no history, the span narrows only the list of worst runs."];
  const timers = link("timers", () => jumpTo(document.getElementById("timers")));
  return [
    "The span narrows the ",
    timers,
    ", counters and worst runs. The figures at the top, the flame graph and all else stay those of the whole run.",
  ];
}

/** @param {Report} report */
export function axisSection(report) {
  const { from, to } = wholeRange(report);
  const axis =
    report.history.length + report.worst.length > 0 && to > from ? new TimeAxis(report) : null;
  if (!axis || axis.lanes.all.length === 0) return null;
  const help = element("p", "hint lead");
  watch(["span", "axis", "hide"], () => {
    axis.draw();
    help.replaceChildren(...axisHelp(report));
  });
  watch(["run"], () => axis.markOpenRun());
  const tools = element("div", "tools", axis.status, axis.zoomIn, axis.reset);
  return section("axis", "Over time", tools, element("div", "", axis.area, axis.more), help);
}
