// What the page works out from a report's history: stretches of time, and the figures within one.
/** @import {Report, Span, SpanTimer, Timer, WorstRun} from "./types.js" */
import { viewed } from "./address.js";
import { largest } from "./model.js";

/**
 * A stretch of the axis, with the positions of its spans in the history.
 * @typedef {object} Range
 * @property {number} from
 * @property {number} to
 * @property {number} first
 * @property {number} end Past the last.
 */

const MOST_COLUMNS = 1000;
const COLUMNS_WITHOUT_HISTORY = 100;

/** @param {WorstRun} run */
export function lengthOfRun(run) {
  return run.wall_ns ?? run.cpu_ns;
}

/**
 * @param {WorstRun} run
 * @param {Range} range
 */
export function isRunWithin(run, { from, to }) {
  if (run.start_ns === null) return false;
  return run.start_ns < to && run.start_ns + Math.max(1, run.wall_ns ?? 0) > from;
}

/**
 * The range of these spans of the history.
 * @param {Span[]} history
 * @param {number} first
 * @param {number} end
 * @returns {Range}
 */
function rangeOfSpans(history, first, end) {
  return { from: history[first].start_ns, to: history[end - 1].end_ns, first, end };
}

/**
 * @param {Report} report
 * @returns {Range}
 */
export function wholeRange({ history, worst, length_ns }) {
  if (history.length > 0) return rangeOfSpans(history, 0, history.length);
  const lastEnd = largest(worst, (run) => (run.start_ns ?? 0) + (run.wall_ns ?? 0));
  return { from: 0, to: Math.max(length_ns ?? 0, lastEnd), first: 0, end: 0 };
}

/**
 * Grows to whole spans of the history, since a span's figures cannot be divided.
 * @param {Report} report
 * @param {number} from
 * @param {number} to
 * @returns {Range | null} Null if it holds nothing of the run.
 */
export function rangeAround(report, from, to) {
  const { history } = report;
  if (history.length === 0) {
    const end = Math.min(to, wholeRange(report).to);
    return from < end ? { from, to: end, first: 0, end: 0 } : null;
  }
  const first = history.findIndex((span) => span.end_ns > from);
  const after = history.findIndex((span) => span.start_ns >= to);
  const end = after < 0 ? history.length : after;
  return from < to && first >= 0 && first < end ? rangeOfSpans(history, first, end) : null;
}

/**
 * A range as the address has it: "1.5-4", in seconds.
 * @param {{from: number, to: number}} range
 */
export function spellRange({ from, to }) {
  /** @param {number} ns */
  const seconds = (ns) =>
    `${Math.floor(ns / 1e9)}.${String(ns % 1e9).padStart(9, "0")}`.replace(/\.?0*$/, "");
  return `${seconds(from)}-${seconds(to)}`;
}

/**
 * @param {Report} report
 * @param {"span" | "axis"} key
 */
export function viewedRange(report, key) {
  const parts = /^(\d+)(\.\d*)?-(\d+)(\.\d*)?$/.exec(viewed(key));
  if (!parts) return null;
  // The fraction is read apart: a month in seconds leaves a double no room for nanoseconds.
  const [from, to] = [1, 3].map(
    (at) => Number(parts[at]) * 1e9 + Math.round(Number(`0${parts[at + 1] ?? ""}`) * 1e9),
  );
  return rangeAround(report, from, to);
}

/**
 * The chosen span, if there are sums to narrow by it.
 * @param {Report} report
 */
export function spanOfHistory(report) {
  return report.history.length > 0 ? viewedRange(report, "span") : null;
}

/**
 * What the axis draws and lets one choose. Spans that are too thin to see share a column.
 * @param {Report} report
 * @param {Range} shown
 */
export function columnsOf({ history }, shown) {
  const length = shown.to - shown.from;
  /** @type {Range[]} */
  const columns = [];
  if (history.length === 0) {
    const step = Math.ceil(length / COLUMNS_WITHOUT_HISTORY);
    for (let at = 0; at * step < length; at++) {
      const from = shown.from + at * step;
      columns.push({ from, to: Math.min(from + step, shown.to), first: 0, end: 0 });
    }
    return columns;
  }
  for (let at = shown.first; at < shown.end; at++) {
    const last = columns.at(-1);
    const next = rangeOfSpans(history, at, at + 1);
    // A thin span at the very end would otherwise set the scale from an instant's figures.
    const thin =
      last && (next.end === shown.end && next.to - next.from < last.to - last.from ? next : last);
    if (last?.to === next.from && thin && thin.to - thin.from < length / MOST_COLUMNS)
      Object.assign(last, { to: next.to, end: next.end });
    else columns.push(next);
  }
  return columns;
}

/** @typedef {{at: number} & Required<SpanTimer>} Entry A timer's figures in the span at `at`. */

/** @type {WeakMap<Report, Map<string, Entry[]>>} */
const entriesOfReports = new WeakMap();

/**
 * The history by a timer's name, with the keys that the JSON leaves out. It is worked out once.
 * @param {Report} report
 */
export function entriesOf(report) {
  const known = entriesOfReports.get(report);
  if (known) return known;
  /** @type {Map<string, Entry[]>} */
  const entries = new Map();
  report.history.forEach(({ timers }, at) => {
    for (const name in timers) {
      const { count, self_ns, total_ns, table_ns = total_ns } = timers[name];
      const { wall_ns = null, estimated_ns = 0, error_ns = 0 } = timers[name];
      const entry = { at, count, self_ns, total_ns, table_ns, wall_ns, estimated_ns, error_ns };
      if (!entries.get(name)?.push(entry)) entries.set(name, [entry]);
    }
  });
  entriesOfReports.set(report, entries);
  return entries;
}

/**
 * @param {Entry[]} entries
 * @param {keyof SpanTimer} key
 */
function sumOfEntries(entries, key) {
  const sum = entries.reduce((earlier, entry) => earlier + (entry[key] ?? NaN), 0);
  return Number.isNaN(sum) ? null : sum;
}

/**
 * The timers that ran in a range, with their figures there. What a span does not keep is unknown.
 * @param {Report} report
 * @param {Range} range
 * @returns {Timer[]}
 */
export function timersWithin(report, { first, end }) {
  const entries = entriesOf(report);
  return report.timers.flatMap(({ name, label, parent, enabled, phase, location }) => {
    const within = entries.get(name)?.filter(({ at }) => at >= first && at < end) ?? [];
    if (within.length === 0) return [];
    return {
      name,
      label,
      parent,
      enabled,
      phase,
      location,
      count: sumOfEntries(within, "count"),
      self_ns: sumOfEntries(within, "self_ns"),
      total_ns: sumOfEntries(within, "total_ns"),
      table_ns: sumOfEntries(within, "table_ns"),
      wall_ns: sumOfEntries(within, "wall_ns"),
      estimated_ns: sumOfEntries(within, "estimated_ns"),
      error_ns: sumOfEntries(within, "error_ns"),
      self_wall_ns: null,
      longest_ns: null,
      probe_ns: null,
      user_ns: null,
      system_ns: null,
      bytes: null,
      histogram: null,
    };
  });
}

/**
 * Each counter's increase in a range, and each gauge's level at its end.
 * @param {Report} report
 * @param {Range} range
 */
export function countersWithin({ history, counters }, { first, end }) {
  const within = new Map(
    counters.map((counter) => [counter.name, { ...counter, value: 0, peak: null }]),
  );
  history.slice(0, end).forEach((span, at) => {
    for (const [name, value] of Object.entries(span.counters)) {
      const counter = within.get(name);
      if (counter?.gauge) counter.value = value;
      else if (counter && at >= first) counter.value += value;
    }
  });
  return [...within.values()];
}
