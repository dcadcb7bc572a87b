// The history as series that can be stacked: within one stack, no instant is counted twice.
/** @import {Range} from "./history.js" */
/** @import {Figure, Report, Timer} from "./types.js" */
import { familyOf } from "./colour.js";
import { entriesOf } from "./history.js";
import { costliestFirst, groupBy, isWallOnly, tableFigure } from "./model.js";
import { visible } from "./text.js";

/**
 * @typedef {object} Band
 * @property {string} title
 * @property {string} colour A timer's name, or none for what is left over.
 * @property {boolean} [isRest]
 * @property {Float64Array} times One for each span; NaN where it is not known.
 * @property {Float64Array} errors The same, or none for a band without estimates.
 */

/** @typedef {{title: string, remark: string, isWall: boolean, bands: Band[]}} Stack */

const MOST_BANDS = 8;

/**
 * @param {Float64Array} values
 * @param {Range} range
 * @returns {Figure}
 */
export function sumWithin(values, { first, end }) {
  const sum = values.subarray(first, end).reduce((a, b) => a + b, 0);
  return Number.isNaN(sum) ? null : sum;
}

export class Series {
  /** @param {Report} report */
  constructor(report) {
    this.report = report;
    this.entries = entriesOf(report);
    this.sampledZones = new Set(
      report.tree.filter((node) => node.estimated_ns).map((node) => node.timer),
    );
    this.timers = report.timers.filter(({ name }) => this.entries.has(name));
    this.rowsOf = groupBy(
      this.timers.filter(({ parent }) => parent !== null),
      ({ parent }) => parent ?? "",
    );
  }

  /**
   * @param {string} title
   * @param {string} colour
   * @param {Timer[]} timers
   * @param {"self_ns" | "table_ns" | "wall_ns"} figure
   * @returns {Band}
   */
  band(title, colour, timers, figure) {
    const { length } = this.report.history;
    const times = new Float64Array(length);
    // Only a sampled zone's estimate is in its self time; that of the sampling calls is not.
    const isEstimate = (/** @type {Timer} */ { name, estimated_ns }) =>
      figure === "self_ns" ? this.sampledZones.has(name) : estimated_ns;
    const errors = new Float64Array(timers.some(isEstimate) ? length : 0);
    for (const timer of timers) {
      for (const entry of this.entries.get(timer.name) ?? []) {
        times[entry.at] += entry[figure] ?? NaN;
        if (entry.estimated_ns && isEstimate(timer)) errors[entry.at] += entry.error_ns ?? NaN;
      }
    }
    return { title, colour, times, errors };
  }

  /**
   * A band for each of the largest families, and one for all others.
   * @param {Timer[]} timers
   * @param {"self_ns" | "table_ns"} figure
   */
  bandsByFamily(timers, figure) {
    const families = [...groupBy(timers, ({ name }) => familyOf(name))].map(
      ([family, members]) => ({
        family,
        members,
        time: members.reduce((sum, timer) => sum + (timer[figure] ?? timer.total_ns ?? 0), 0),
      }),
    );
    const ranked = costliestFirst(families, ({ time }) => time);
    const others = ranked.length > MOST_BANDS + 1 ? ranked.splice(MOST_BANDS) : [];
    const bands = ranked.map(({ family, members }) =>
      this.band(visible(family), family, members, figure),
    );
    if (others.length > 0)
      bands.push(
        this.band(
          `[${others.length} others]`,
          "",
          others.flatMap(({ members }) => members),
          figure,
        ),
      );
    return bands;
  }

  /**
   * What the bands leave of a whole.
   * @param {string} title
   * @param {ArrayLike<number>} whole
   * @param {Band[]} bands
   * @returns {Band[]}
   */
  rest(title, whole, bands) {
    const times = Float64Array.from(whole, (time, at) =>
      Math.max(
        0,
        bands.reduce((left, band) => left - band.times[at], time),
      ),
    );
    return times.some((time) => time > 0)
      ? [{ title, colour: "", isRest: true, times, errors: new Float64Array() }]
      : [];
  }

  /** @returns {Stack | null} */
  selfStack() {
    const hasSelf = (/** @type {Timer} */ { name }) =>
      this.entries.get(name)?.some((entry) => entry.self_ns);
    const bands = this.bandsByFamily(this.timers.filter(hasSelf), "self_ns");
    if (bands.length === 0) return null;
    const cpu = this.report.history.map((span) => span.cpu_ns ?? NaN);
    bands.push(...this.rest("[unattributed]", cpu, bands));
    return { title: "Self time", remark: "", isWall: this.report.clock === "wall", bands };
  }

  /** The topmost timers whose time is in no self time: stamps, stopwatches, and added times. */
  timersApart() {
    const byName = new Map(this.timers.map((timer) => [timer.name, timer]));
    /** @param {Timer | undefined} timer */
    const ownTime = (timer) =>
      timer && (isWallOnly(timer) ? timer.wall_ns : (timer.total_ns ?? timer.table_ns));
    /** @param {Timer | undefined} timer */
    const isApart = (timer) => Boolean(ownTime(timer)) && !timer?.self_ns;
    const apart = this.timers.filter(
      (timer) =>
        isApart(timer) &&
        !isApart(byName.get(timer.parent ?? "")) &&
        !this.rowsOf.get(timer.name)?.some((row) => row.self_ns),
    );
    return costliestFirst(apart, (timer) => (isWallOnly(timer) ? null : tableFigure(timer)));
  }

  /**
   * Such a timer may overlap any other, so it has a stack of its own: its rows, if they fit in it.
   * @param {Timer} timer
   * @returns {Stack}
   */
  stackApart(timer) {
    const isWall = isWallOnly(timer);
    const whole = this.band(
      visible(timer.name),
      timer.name,
      [timer],
      isWall ? "wall_ns" : "table_ns",
    );
    const rows = isWall
      ? []
      : (this.rowsOf.get(timer.name) ?? []).filter((row) => !isWallOnly(row));
    const fits =
      rows.reduce((sum, row) => sum + (tableFigure(row) ?? 0), 0) <= (tableFigure(timer) ?? 0);
    const parts = fits ? this.bandsByFamily(rows, "table_ns") : [];
    const bands =
      parts.length > 1 ? [...parts, ...this.rest("[the rest]", whole.times, parts)] : [whole];
    const remark = `${isWall ? "wall time" : "timed apart"}, may overlap others`;
    return {
      title: visible(timer.label),
      remark,
      isWall: isWall || this.report.clock === "wall",
      bands,
    };
  }
}

/**
 * A gauge's level at the end of each span. A span lists it only if it changed, and it starts at 0.
 * @param {Report} report
 * @param {string} name
 */
export function levelsOf({ history }, name) {
  let level = 0;
  return history.map(
    ({ counters }) => (level = Object.hasOwn(counters, name) ? counters[name] : level),
  );
}
