// The lanes of the time axis: a stack of times, a gauge, or a timer's worst runs.
/** @import {Range} from "./history.js" */
/** @import {Band, Stack} from "./series.js" */
/** @import {Counter, Report, WorstRun} from "./types.js" */
/** @import {Content} from "./view.js" */
import { go, viewed, viewedList } from "./address.js";
import { tint } from "./colour.js";
import { isRunWithin, lengthOfRun } from "./history.js";
import { largest } from "./model.js";
import { levelsOf, sumWithin } from "./series.js";
import { amount, duration, estimate, moment, stretch, visible } from "./text.js";
import { addTooltip, hideTooltip, showTooltip } from "./tooltip.js";
import { element, link, marks } from "./view.js";

/**
 * @typedef {object} Scene What all lanes are drawn for.
 * @property {Report} report
 * @property {Range} shown
 * @property {Range[]} columns
 * @property {Range} chosen What is shown, if no span is chosen.
 */

// The size of a drawing, which is then stretched to its lane.
const DRAWING = 1000;

/**
 * @param {Range} shown
 * @param {number} ns
 */
export function fractionOf({ from, to }, ns) {
  return Math.min(1, Math.max(0, (ns - from) / (to - from)));
}

/**
 * The column under the pointer, or the nearest one before it.
 * @param {Scene} scene
 * @param {HTMLElement} within As wide as the axis.
 * @param {PointerEvent} event
 */
export function columnAt({ shown, columns }, within, { clientX }) {
  const { left, width } = within.getBoundingClientRect();
  const ns = shown.from + ((clientX - left) / width) * (shown.to - shown.from);
  const after = columns.findIndex(({ from }) => from > ns);
  return Math.max(0, (after < 0 ? columns.length : after) - 1);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 */
function shape(tag, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

/**
 * @param {Scene} scene
 * @param {SVGElement[]} shapes
 * @param {(column: Range) => Content[]} linesOf For the tooltip.
 */
function plot(scene, shapes, linesOf) {
  const drawing = shape("svg", {
    viewBox: `0 0 ${DRAWING} ${DRAWING}`,
    preserveAspectRatio: "none",
    "aria-hidden": "true",
  });
  drawing.append(...shapes);
  const made = element("div", "plot", drawing);
  made.addEventListener("pointermove", (event) => {
    const column = scene.columns[columnAt(scene, made, event)];
    showTooltip(event, [element("strong", "", stretch(column)), ...linesOf(column)]);
  });
  made.addEventListener("pointerleave", hideTooltip);
  return made;
}

/**
 * A bar on each column, from the bottom up to its height, a fraction.
 * @param {Scene} scene
 * @param {string} className
 * @param {number[]} heights
 */
function barsShape({ shown, columns }, className, heights) {
  const bars = columns.map(({ from, to }, at) => {
    const [left, right] = [from, to].map((ns) => (DRAWING * fractionOf(shown, ns)).toFixed(2));
    const top = (DRAWING * (1 - heights[at])).toFixed(1);
    return heights[at] > 0 ? `M${left} ${DRAWING}V${top}H${right}V${DRAWING}Z` : "";
  });
  return shape("path", { class: className, d: bars.join("") });
}

/**
 * A round number that is not much more.
 * @param {number} value
 */
function roundUp(value) {
  if (value <= 0) return 1;
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8].find((step) => step * power >= value) ?? 10);
}

/**
 * @template {HTMLElement | SVGElement} Target
 * @param {Target} target
 * @param {Band} band
 */
function paint(target, { colour, isRest }) {
  if (colour) return tint(target, colour);
  target.classList.add(isRest ? "rest" : "others");
  return target;
}

/**
 * A band's colour, name and time in a range.
 * @param {Band} band
 * @param {Range} range
 */
function keyOf(band, range) {
  const time = sumWithin(band.times, range);
  const error =
    band.errors.length > 0
      ? estimate({ estimated_ns: time, error_ns: sumWithin(band.errors, range) })
      : "";
  const swatch = paint(element("span", "swatch"), band);
  return element(
    "span",
    "key",
    swatch,
    `${band.title} `,
    element("b", "", duration(time)),
    ...marks(error),
  );
}

/**
 * Leaves a band out, or takes it in again: one large subsystem would flatten all others.
 * @param {Band} band
 * @param {Range} range
 */
function bandSwitch(band, range) {
  const hidden = viewedList("hide");
  const isShown = !hidden.includes(band.title);
  const made = link("", () =>
    go({
      hide: isShown ? [...hidden, band.title] : hidden.filter((title) => title !== band.title),
    }),
  );
  made.value = band.title;
  made.setAttribute("aria-pressed", String(isShown));
  made.append(keyOf(band, range));
  return made;
}

/**
 * Height is time divided by the column's length, so area is time however long a span is.
 * @param {Scene} scene
 * @param {Stack} stack
 */
export function stackLane(scene, stack) {
  const { columns, chosen } = scene;
  const isOne = stack.bands.length === 1;
  const bands = stack.bands.filter(({ title }) => isOne || !viewedList("hide").includes(title));
  const isKnown = columns.map(() => 1);
  let below = columns.map(() => 0);
  const tops = bands.map((band) => {
    below = columns.map((column, at) => {
      const time = sumWithin(band.times, column);
      if (time === null) isKnown[at] = 0;
      return below[at] + (column.to > column.from ? (time ?? 0) / (column.to - column.from) : 0);
    });
    return below;
  });
  const scale = roundUp(largest(below, (rate) => rate));
  // Each band is drawn from the bottom, the highest first, so that no seam shows between them.
  const shapes = bands.map((band, at) =>
    paint(
      barsShape(
        scene,
        "band",
        tops[at].map((rate) => rate / scale),
      ),
      band,
    ),
  );
  const legend = element(
    "div",
    "legend",
    element("h3", "", stack.title, ...marks(stack.remark)),
    ...stack.bands.map((band) => (isOne ? keyOf : bandSwitch)(band, chosen)),
    element(
      "span",
      "top",
      `0 to ${Number((100 * scale).toPrecision(3))}% of ${stack.isWall ? "the time" : "a core"}`,
    ),
  );
  const drawn = plot(scene, [barsShape(scene, "known", isKnown), ...shapes.reverse()], (column) =>
    bands.map((band) => keyOf(band, column)).reverse(),
  );
  return element("div", isOne ? "lane" : "lane stack", legend, drawn);
}

/**
 * @param {Scene} scene
 * @param {Counter} gauge
 */
export function gaugeLane(scene, gauge) {
  const { report, shown, chosen } = scene;
  const levels = levelsOf(report, gauge.name);
  const first = Math.max(0, shown.first - 1);
  const points = levels.slice(first, shown.end);
  const high = largest(points, (level) => level);
  const low = -largest(points, (level) => -level);
  const steps = report.history.slice(first, shown.end).map(({ start_ns, end_ns }, at, spans) => {
    const height = (points[at] - low) / (high - low || 1);
    const point = `${(DRAWING * fractionOf(shown, end_ns)).toFixed(2)} ${(DRAWING * (1 - height)).toFixed(1)}`;
    return spans[at - 1]?.end_ns === start_ns ? `L${point}` : `M${point}h0`;
  });
  const line = shape("path", { class: "level", d: steps.join("") });
  const known = barsShape(
    scene,
    "known",
    scene.columns.map(() => 1),
  );
  /** @param {Range} range */
  const levelAt = ({ from, to, end }) =>
    element(
      "span",
      "key",
      element("b", "", amount(gauge.unit, levels[end - 1])),
      ` at ${moment(to, to - from)}`,
    );
  const top = element(
    "span",
    "top",
    `${low < 0 ? amount(gauge.unit, low) : 0} to ${amount(gauge.unit, high)}`,
  );
  return element(
    "div",
    "lane gauge",
    element("div", "legend", element("h3", "", visible(gauge.name)), levelAt(chosen), top),
    plot(scene, [known, line], (column) => [levelAt(column)]),
  );
}

/**
 * @param {Scene} scene
 * @param {WorstRun} run
 * @param {number} longest
 */
function runMark({ report, shown }, run, longest) {
  const start = run.start_ns ?? 0;
  const figures = `${duration(lengthOfRun(run))} at ${moment(start, lengthOfRun(run) ?? 0)}`;
  const mark = element("button", "run");
  const position = String(report.worst.indexOf(run));
  mark.type = "button";
  mark.tabIndex = -1;
  mark.value = position;
  mark.setAttribute("aria-label", `${visible(run.timer)}, ${figures}`);
  mark.style.setProperty("--left", `${100 * fractionOf(shown, start)}%`);
  mark.style.setProperty(
    "--width",
    `${100 * (fractionOf(shown, start + (run.wall_ns ?? 0)) - fractionOf(shown, start))}%`,
  );
  const height = (lengthOfRun(run) ?? 0) / (longest || 1);
  mark.style.setProperty("--height", String(height));
  // Where marks crowd, the longest run is the one on top.
  mark.style.zIndex = String(Math.round(100 * height));
  mark.addEventListener("click", () => go({ run: viewed("run") === position ? "" : position }));
  addTooltip(mark, () => [
    element("strong", "", visible(run.timer)),
    figures,
    visible(run.subject ?? ""),
  ]);
  return mark;
}

/**
 * The longest run is in the tab order, and the arrows move to its neighbours in time.
 * @param {Scene} scene
 * @param {[string, WorstRun[]]} group A timer's runs.
 */
export function worstLane(scene, [timer, runs]) {
  const inView = runs
    .filter((run) => isRunWithin(run, scene.shown))
    .sort((a, b) => (a.start_ns ?? 0) - (b.start_ns ?? 0));
  const longest = largest(inView, lengthOfRun);
  const buttons = inView.map((run) => runMark(scene, run, longest));
  const first = buttons[inView.findIndex((run) => (lengthOfRun(run) ?? 0) === longest)];
  if (first) first.tabIndex = 0;
  const track = element("div", "track", ...buttons);
  track.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step || event.altKey || event.metaKey) return;
    event.preventDefault();
    buttons[buttons.findIndex((mark) => mark === event.target) + step]?.focus();
  });
  const words =
    inView.length > 0
      ? ["worst runs, up to ", element("b", "", duration(longest || null))]
      : ["no worst run here"];
  const legend = element(
    "div",
    "legend",
    element("h3", "", visible(timer)),
    element("span", "key", ...words),
  );
  return tint(element("div", "lane", legend, track), timer);
}
