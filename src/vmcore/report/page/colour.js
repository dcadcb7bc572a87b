// A colour for each subsystem, the same in every section.
/** @import {Timer} from "./types.js" */
import { costliestFirst, groupBy, hasRun, largest, subsystemOf } from "./model.js";

const HUES = [214, 28, 150, 280, 350, 186, 50, 250, 100, 318];
/** @type {Map<string, number>} */
const hues = new Map();
let sharedPrefix = "";

/**
 * The subsystem that all timers are in, such as "hotspot.", if this name begins with it.
 * @param {string} name
 */
export function sharedPrefixOf(name) {
  return name.startsWith(sharedPrefix) ? sharedPrefix : "";
}

/**
 * What has one colour: a subsystem or, if all timers are in one, each of its parts.
 * @param {string} name A timer's.
 */
export function familyOf(name) {
  const prefix = sharedPrefixOf(name);
  return prefix + subsystemOf(name.slice(prefix.length));
}

/** @param {string} family */
function hueOf(family) {
  if (!hues.has(family)) hues.set(family, HUES[hues.size % HUES.length]);
  return hues.get(family);
}

/**
 * Gives out the hues by cost, so that the largest families differ, whatever is drawn first.
 * @param {Timer[]} timers
 */
export function chooseColours(timers) {
  const active = timers.filter(hasRun);
  while (active.length > 1) {
    const prefix = `${familyOf(active[0].name)}.`;
    if (!active.every(({ name }) => name.startsWith(prefix))) break;
    sharedPrefix = prefix;
  }
  // Self times rank families best, but a report of stamps has none.
  const hasSelf = active.some((timer) => timer.self_ns);
  const costs = [...groupBy(active, ({ name }) => familyOf(name))].map(([family, members]) => ({
    family,
    cost: hasSelf
      ? members.reduce((sum, timer) => sum + (timer.self_ns ?? 0), 0)
      : largest(members, (timer) => timer.table_ns ?? timer.total_ns),
  }));
  for (const { family } of costliestFirst(costs, ({ cost }) => cost)) hueOf(family);
}

/**
 * @template {HTMLElement | SVGElement} Target
 * @param {Target} target
 * @param {string} name A timer's, or a family's.
 */
export function tint(target, name) {
  target.style.setProperty("--hue", String(hueOf(familyOf(name))));
  return target;
}
