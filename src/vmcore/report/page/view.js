// The parts that the sections are built from. Text only ever enters the page as text nodes.
/** @import {Figure} from "./types.js" */
import { subsystemOf } from "./model.js";
import { integer } from "./text.js";

/** @typedef {Node | string} Content */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} [className]
 * @param {Content[]} children
 */
export function element(tag, className = "", ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  for (const child of children) made.append(child);
  return made;
}

/**
 * @param {string} label
 * @param {() => void} action
 */
export function button(label, action) {
  const made = element("button", "control", label);
  made.type = "button";
  made.addEventListener("click", action);
  return made;
}

/**
 * @param {string} id
 * @param {string} title
 * @param {Content[]} children
 */
export function section(id, title, ...children) {
  const heading = element("h2", "", title);
  heading.id = `${id}-title`;
  const made = element("section", "", heading, ...children);
  made.id = id;
  made.setAttribute("aria-labelledby", heading.id);
  return made;
}

const HUES = [214, 28, 150, 280, 350, 186, 50, 250, 100, 318];
/** @type {Map<string, number>} */
const hues = new Map();

/**
 * Subsystems take the hues in the order in which they are first drawn, and keep them.
 * @param {HTMLElement} target
 * @param {string} name A timer's.
 */
export function tint(target, name) {
  const subsystem = subsystemOf(name);
  if (!hues.has(subsystem)) hues.set(subsystem, HUES[hues.size % HUES.length]);
  target.style.setProperty("--hue", String(hues.get(subsystem)));
}

/**
 * @param {Figure} part
 * @param {number} whole
 * @param {string} [className]
 */
export function bar(part, whole, className = "") {
  const fill = element("span", "fill");
  fill.style.width = `${whole > 0 ? Math.min(100, (100 * (part ?? 0)) / whole) : 0}%`;
  const track = element("span", `bar ${className}`, fill);
  track.setAttribute("aria-hidden", "true");
  return track;
}

/**
 * Draws a page of items, and a button for more: there may be 100,000.
 * @template T
 * @param {HTMLElement} into
 * @param {T[]} items
 * @param {(item: T) => HTMLElement} draw
 * @param {number} firstPage
 * @returns {HTMLElement} The button, for the caller to place.
 */
export function paged(into, items, draw, firstPage) {
  let shown = 0;
  const more = button("", () => {
    const first = showUpTo(shown + 4 * firstPage);
    first.tabIndex = -1;
    first.focus();
  });
  /** @param {number} limit */
  function showUpTo(limit) {
    const drawn = items.slice(shown, limit).map(draw);
    into.append(...drawn);
    shown += drawn.length;
    more.textContent = `Show more (${integer(items.length - shown)} left)`;
    more.hidden = shown === items.length;
    return drawn[0];
  }
  more.classList.add("more");
  showUpTo(firstPage);
  return more;
}

/**
 * @template T
 * @typedef {object} Column
 * @property {string} title
 * @property {(item: T) => Content} cell
 * @property {"name" | "words" | "graph"} [kind] A number, if none is given.
 */

/**
 * @template T
 * @param {Column<T>[]} columns
 * @param {T[]} items
 * @param {number} [firstPage]
 */
export function table(columns, items, firstPage = 25) {
  /** @param {T} item */
  const drawRow = (item) =>
    element(
      "tr",
      "",
      ...columns.map(({ kind, cell }) => {
        const drawn = element(kind === "name" ? "th" : "td", kind, cell(item));
        if (kind === "name") drawn.scope = "row";
        return drawn;
      }),
    );
  const titles = columns.map(({ kind, title }) => element(title ? "th" : "td", kind, title));
  const body = element("tbody");
  const more = paged(body, items, drawRow, firstPage);
  const head = element("thead", "", element("tr", "", ...titles));
  return element("div", "scroll", element("table", "", head, body), more);
}
