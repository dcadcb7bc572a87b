// What changed between the baseline and the run, largest change first.
/** @import {Figure, Run, Timer} from "./types.js" */
/** @import {Column} from "./view.js" */
import { areComparable, costliestFirst, isWallOnly, largest, tableFigure } from "./model.js";
import { change, duration, estimate, integer, visible } from "./text.js";
import { bar, element, marks, section, table } from "./view.js";

/**
 * @typedef {object} Change
 * @property {string} name
 * @property {boolean} isWall
 * @property {string[]} estimates Each side's mark, if it has one.
 * @property {number} before
 * @property {number} after
 * @property {[Figure, Figure]} counts
 */

/**
 * A timer that one side lacks took no time there. One whose time is unknown cannot be compared.
 * @param {string} name
 * @param {(Timer | undefined)[]} sides
 * @returns {Change[]}
 */
function changeOf(name, sides) {
  const isWall = sides.some((timer) => timer && isWallOnly(timer));
  const [before, after] = sides.map((timer) => {
    if (!timer) return 0;
    return isWall ? timer.wall_ns : tableFigure(timer);
  });
  if (before === null || after === null || before === after) return [];
  const [oldCount, newCount] = sides.map((timer) => (timer ? timer.count : 0));
  const estimates = sides.map(
    (timer, side) => estimate(timer) && `${side ? "after" : "before"}: ${estimate(timer)}`,
  );
  return [{ name, isWall, estimates, before, after, counts: [oldCount, newCount] }];
}

/**
 * @param {Run} run
 * @param {Run} baseline
 */
function changesBetween(run, baseline) {
  const sides = [baseline, run].map(
    ({ report }) => new Map(report.timers.map((timer) => [timer.name, timer])),
  );
  const names = new Set([...sides[1].keys(), ...sides[0].keys()]);
  const changes = [...names].flatMap((name) =>
    changeOf(name, [sides[0].get(name), sides[1].get(name)]),
  );
  return costliestFirst(changes, ({ before, after }) => Math.abs(after - before));
}

/** @param {Change[]} changes */
function changeTable(changes) {
  const scale = largest(changes, ({ before, after }) => Math.abs(after - before));
  /** @param {Change} row */
  const bars = ({ before, after }) =>
    element(
      "span",
      "two-way",
      bar(Math.max(0, before - after), scale, "faster"),
      bar(Math.max(0, after - before), scale, "slower"),
    );
  /** @param {Change} row */
  const nameOf = ({ name, isWall, estimates }) =>
    element("span", "", visible(name), ...marks(isWall ? "wall" : "", ...estimates));
  /** @type {Column<Change>[]} */
  const columns = [
    { title: "timer", kind: "name", cell: nameOf },
    { title: `±${duration(scale)}`, kind: "graph", cell: bars },
    { title: "change", cell: (row) => change(row.before, row.after) },
    { title: "before", cell: (row) => duration(row.before) },
    { title: "after", cell: (row) => duration(row.after) },
  ];
  if (changes.some(({ counts }) => counts.some(Boolean)))
    columns.push({ title: "count", cell: ({ counts }) => counts.map(integer).join(" → ") });
  return table(columns, changes, 15);
}

/**
 * @param {Run} run
 * @param {Run | null} baseline
 */
export function differenceSection(run, baseline) {
  if (!baseline) return null;
  /** @param {string} text */
  const saying = (text) => section("difference", "Difference", element("p", "hint", text));
  if (!areComparable(run, baseline))
    return saying("One input counts CPU time and the other wall time, so they cannot be compared.");
  const changes = changesBetween(run, baseline);
  if (changes.length === 0) return saying("No timer changed.");
  const made = saying("These are plain differences: a small one may be noise.");
  made.append(changeTable(changes));
  return made;
}
