// What the page works out from a run's figures.
/** @import {Change, Figure, Report, Run, Timer} from "./types.js" */
import { duration, estimate, visible } from "./text.js";

/**
 * @typedef {object} Frame
 * @property {string} name
 * @property {Timer | null} timer
 * @property {Frame | null} parent
 * @property {Frame[]} children
 * @property {number} total 0 if it is not known, so that it can be drawn.
 * @property {boolean} lacksTotal
 * @property {Figure} self
 * @property {string} estimate Its mark, if it is one.
 * @property {Figure} count
 * @property {Figure} wall
 * @property {Change | null} [change] Of its timer, on a page that has a verdict.
 */

/**
 * The name itself, if it has none. A dot after a space is only an abbreviation's.
 * @param {string} name
 */
export function subsystemOf(name) {
  return /^[^. ]+(?=\.)/.exec(name)?.[0] ?? name;
}

/** @param {Timer} timer */
export function isWallOnly(timer) {
  return timer.table_ns === null && timer.total_ns === null && timer.wall_ns !== null;
}

/** @param {Timer} timer */
export function tableFigure(timer) {
  return timer.table_ns ?? timer.total_ns ?? timer.wall_ns;
}

/**
 * The wall time that goes with the table's figure. GCC's rows have only self times.
 * @param {Timer} timer
 */
export function wallFigure(timer) {
  return timer.wall_ns ?? (timer.total_ns === null ? timer.self_wall_ns : null);
}

/** @param {Timer} timer */
export function hasRun(timer) {
  return Boolean(timer.count || tableFigure(timer) || timer.self_ns || wallFigure(timer));
}

/**
 * By a timer's name, the most time that one of its subjects may lack, if any: only the costliest
 * are kept, and one that was dropped starts again from nothing.
 * @param {Report} report
 */
export function subjectFloors({ timers }) {
  const trimmed = timers.filter(({ subject_floor_ns }) => subject_floor_ns !== undefined);
  return new Map(trimmed.map(({ name, subject_floor_ns }) => [name, subject_floor_ns ?? null]));
}

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => string} keyOf
 */
export function groupBy(items, keyOf) {
  /** @type {Map<string, T[]>} */
  const groups = new Map();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return groups;
}

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => Figure} figureOf
 */
export function costliestFirst(items, figureOf) {
  return [...items].sort((a, b) => (figureOf(b) ?? -1) - (figureOf(a) ?? -1));
}

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => Figure} figureOf
 */
export function largest(items, figureOf) {
  return items.reduce((most, item) => Math.max(most, figureOf(item) ?? 0), 0);
}

/**
 * @param {Frame | null} parent
 * @param {string} name
 * @param {Figure} total
 * @returns {Frame}
 */
function addFrame(parent, name, total) {
  const figures = {
    total: total ?? 0,
    lacksTotal: total === null,
    self: total,
    count: null,
    wall: null,
  };
  const frame = { name, timer: null, parent, children: [], estimate: "", ...figures };
  parent?.children.push(frame);
  return frame;
}

/**
 * The root of the flame graph. Tasks may overlap zones, so they are drawn only if there are none.
 * @param {Run} run
 */
export function flameOf(run) {
  const root = addFrame(null, "all", 0);
  /** @type {Frame[]} */
  const frames = [];
  const known = (/** @type {number} */ figure) => (figure < 0 ? null : figure);
  for (const [position, parent, total, self, count, wall, estimated, error] of run.outline) {
    const timer = run.report.timers[position] ?? null;
    const name = timer ? visible(timer.name) : "[other paths]";
    const frame = addFrame(frames[parent] ?? root, name, known(total));
    frame.timer = timer;
    frame.self = known(self);
    frame.count = known(count);
    frame.wall = known(wall);
    if (estimated) frame.estimate = estimate({ estimated_ns: estimated, error_ns: known(error) });
    frames.push(frame);
  }
  if (frames.length > 0 && run.unattributed > 0) addFrame(root, "[unattributed]", run.unattributed);
  if (frames.length === 0) {
    for (const [name, tasks] of groupBy(run.report.tasks, (task) => task.function)) {
      const total = tasks.reduce((sum, task) => sum + (task.total_ns ?? NaN), 0);
      addFrame(root, visible(name), Number.isNaN(total) ? null : total);
    }
    root.children = costliestFirst(root.children, (frame) => frame.total);
  }
  root.total = root.children.reduce((sum, frame) => sum + frame.total, 0);
  return root;
}

/**
 * The time of each timer's frames on all paths, counted once under recursion.
 * @param {Frame} root
 */
export function timesInGraph(root) {
  /** @type {Map<Timer | null, number>} */
  const times = new Map();
  /** @param {Frame} frame */
  function visit({ timer, total, children }) {
    const earlier = times.get(timer) ?? 0;
    children.forEach(visit);
    times.set(timer, earlier + total);
  }
  visit(root);
  return times;
}

/**
 * Why a timer's time in the table is not that of its frames, or nothing if they read the same.
 * @param {Timer} timer
 * @param {number | undefined} inGraph
 */
export function whyTableDiffers(timer, inGraph) {
  const inTable = tableFigure(timer);
  if (inTable === null || !inGraph || inTable === inGraph) return "";
  if (duration(inTable) === duration(inGraph)) return "";
  const total = timer.total_ns ?? inTable;
  if (inTable < total) return "without the other rows of its total that ran inside it";
  if (inTable > total) return "with those of its rows that ran outside it";
  return inTable > inGraph
    ? "with time that is on no path of the graph"
    : "without all that is drawn under it";
}

/**
 * @param {Frame} frame
 * @param {Map<string | null, Change>} changes By timer.
 */
export function markChanges(frame, changes) {
  frame.change = (frame.timer && changes.get(frame.timer.name)) ?? null;
  for (const child of frame.children) markChanges(child, changes);
}
