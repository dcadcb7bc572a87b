// Figures and names as text. The browser's locale changes nothing, as in the other formats.
/** @import {Figure, Timer} from "./types.js" */

export const UNKNOWN = "–";

/**
 * @param {number} value
 * @param {number} step
 * @param {string[]} units
 */
function scaled(value, step, units) {
  let left = Math.abs(value);
  let unit = 0;
  for (; left >= step - 0.5 && unit < units.length - 1; unit++) left /= step;
  const decimals = unit === 0 || left >= 99.95 ? 0 : left >= 9.995 ? 1 : 2;
  return `${value < 0 ? "−" : ""}${left.toFixed(decimals)} ${units[unit]}`;
}

/** @param {Figure} ns */
export function duration(ns) {
  if (ns === null) return UNKNOWN;
  if (ns < 3600e9) return scaled(ns, 1000, ["ns", "µs", "ms", "s"]);
  return ns < 48 * 3600e9 ? `${(ns / 3600e9).toFixed(2)} h` : `${(ns / 86400e9).toFixed(2)} d`;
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
 * @param {string} unit A counter's.
 * @param {Figure} value
 */
export function amount(unit, value) {
  return unit === "bytes" ? size(value) : integer(value);
}

/**
 * A time since the report's start: "1.25 s", or on a long axis "2d 03:04:05".
 * @param {number} ns
 * @param {number} length Of what it marks; it is exact to a hundredth of that, or to the second.
 * @param {number} [latest] The time that decides between the two forms.
 */
export function moment(ns, length, latest = ns) {
  const decimals = Math.min(9, Math.max(0, Math.ceil(11 - Math.log10(Math.max(1, length)))));
  const [whole, digits = ""] = (ns / 1e9).toFixed(decimals).split(".");
  const fraction = `.${digits}`.replace(/\.?0*$/, "");
  if (latest < 600e9) return `${whole}${fraction} s`;
  const seconds = Number(whole);
  const clock = [(seconds / 3600) % 24, (seconds / 60) % 60, seconds % 60].map((part) =>
    String(Math.floor(part)).padStart(2, "0"),
  );
  return (seconds >= 86400 ? `${Math.floor(seconds / 86400)}d ` : "") + clock.join(":") + fraction;
}

/** @param {{from: number, to: number}} range */
export function stretch({ from, to }) {
  return `${moment(from, to - from, to)} to ${moment(to, to - from)}`;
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
 * @param {Pick<Timer, "estimated_ns" | "error_ns"> | null | undefined} timer
 */
export function estimate(timer) {
  if (!timer?.estimated_ns) return "";
  return timer.error_ns === null ? "estimate" : `estimate ±${duration(timer.error_ns)}`;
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
