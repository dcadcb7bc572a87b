// Figures and names as text. The browser's locale changes nothing, as in the other formats.
/** @import {Figure, Timer} from "./types.js" */

export const UNKNOWN = "–";

/**
 * @param {number} value
 * @param {number} step
 * @param {string[]} units
 */
function scaled(value, step, units) {
  let amount = Math.abs(value);
  let unit = 0;
  for (; amount >= step - 0.5 && unit < units.length - 1; unit++) amount /= step;
  const decimals = unit === 0 || amount >= 99.95 ? 0 : amount >= 9.995 ? 1 : 2;
  return `${value < 0 ? "−" : ""}${amount.toFixed(decimals)} ${units[unit]}`;
}

/** @param {Figure} ns */
export function duration(ns) {
  return ns === null ? UNKNOWN : scaled(ns, 1000, ["ns", "µs", "ms", "s"]);
}

/** @param {Figure} count */
export function size(count) {
  return count === null ? UNKNOWN : scaled(count, 1024, ["B", "KiB", "MiB", "GiB", "TiB"]);
}

/** @param {Figure} count */
export function integer(count) {
  return count === null ? UNKNOWN : String(count).replace(/\B(?=(\d{3})+$)/g, "\u202f");
}

/**
 * @param {Figure} part
 * @param {Figure} whole
 */
export function share(part, whole) {
  return part === null || !whole ? UNKNOWN : `${((100 * part) / whole).toFixed(1)}%`;
}

/**
 * The mark of a timer whose time is, in part, from samples; otherwise empty.
 * @param {Timer | null | undefined} timer
 */
export function estimate(timer) {
  if (!timer?.estimated_ns) return "";
  return typeof timer.error_ns === "number" ? `estimate ±${duration(timer.error_ns)}` : "estimate";
}

/**
 * A signed change, such as "+1.20 ms (+8.0%)".
 * @param {number} before
 * @param {number} after
 */
export function change(before, after) {
  if (before === after) return "no change";
  const sign = after > before ? "+" : "−";
  const amount = Math.abs(after - before);
  return `${sign}${duration(amount)} (${before > 0 ? sign + share(amount, before) : "new"})`;
}

const HIDDEN =
  /[\p{Cc}\u2028-\u202e\u2066-\u2069\ufeff]|^ | $|^\[(?=(unattributed|other paths)\]$)/gu;

/**
 * As in the other formats, escapes what is invisible, and a name that reads as one of the page's.
 * @param {string} name
 */
export function visible(name) {
  return name.replace(HIDDEN, (character) =>
    Array.from(
      new TextEncoder().encode(character),
      (byte) => `\\x${byte.toString(16).padStart(2, "0")}`,
    ).join(""),
  );
}
