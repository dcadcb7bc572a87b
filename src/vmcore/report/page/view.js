// The parts that the sections are built from. Text only ever enters the page as text nodes.
/** @import {Figure} from "./types.js" */
import { endGesture, go, viewed, watch } from "./address.js";
import { duration, integer } from "./text.js";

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
 * A button that reads as a link.
 * @param {string} label
 * @param {() => void} action
 */
export function link(label, action) {
  const made = button(label, action);
  made.className = "link";
  return made;
}

/**
 * A box whose text is in the address. Escape empties it.
 * @param {"search" | "filter"} key
 * @param {string} placeholder
 * @param {string} label
 */
export function textBox(key, placeholder, label) {
  const input = element("input", "control");
  input.type = "search";
  input.placeholder = placeholder;
  input.setAttribute("aria-label", label);
  input.addEventListener("input", () => go({ [key]: input.value }, key));
  input.addEventListener("change", endGesture);
  input.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || event.isComposing || !input.value) return;
    event.preventDefault();
    go({ [key]: "" });
  });
  watch([key], () => {
    if (input.value !== viewed(key)) input.value = viewed(key);
  });
  return input;
}

/**
 * Small labels after a name; empty ones are left out.
 * @param {string[]} texts
 */
export function marks(...texts) {
  return texts.filter(Boolean).map((text) => element("span", "mark", text));
}

/**
 * Scrolls to a part of the page and moves the keyboard there. The address stays as it is.
 * @param {HTMLElement | null} target
 * @param {ScrollLogicalPosition} [block]
 */
export function jumpTo(target, block = "start") {
  if (!target) return;
  target.tabIndex = -1;
  target.focus({ preventScroll: true });
  target.scrollIntoView({ block });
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

/**
 * An unknown figure has no bar, where zero has an empty one.
 * @param {Figure} part
 * @param {number} whole
 * @param {string} [className]
 */
export function bar(part, whole, className = "") {
  if (part === null) return element("span");
  const fill = element("span", "fill");
  fill.style.width = `${whole > 0 ? Math.min(100, (100 * part) / whole) : 0}%`;
  const track = element("span", `bar ${className}`, fill);
  track.setAttribute("aria-hidden", "true");
  return track;
}

/** Where a table is too wide, its bars go first; then each row's figures wrap under its name. */
export function fitTables() {
  const tables = [...document.querySelectorAll(".scroll")];
  for (const each of tables) each.classList.remove("no-bars", "stacked");
  for (const step of ["no-bars", "stacked"]) {
    const tooWide = tables.filter((each) => each.scrollWidth > each.clientWidth);
    for (const each of tooWide) each.classList.add(step);
  }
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
    fitTables();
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
 * @property {Content} title
 * @property {(item: T) => Content} cell
 * @property {"name" | "words" | "graph"} [kind] A number, if none is given.
 */

/**
 * A column of bars, with their scale as its title.
 * @template T
 * @param {number} scale
 * @param {(item: T) => Content} cell
 * @returns {Column<T>}
 */
export function barColumn(scale, cell) {
  const ends = ["0", duration(scale)].map((text) => element("span", "", text));
  return { title: scale > 0 ? element("span", "scale", ...ends) : "", kind: "graph", cell };
}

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
      ...columns.map(({ kind, title, cell }) => {
        const drawn = element(kind === "name" ? "th" : "td", kind, cell(item));
        if (kind === "name") drawn.scope = "row";
        else if (typeof title === "string") drawn.dataset.title = title;
        return drawn;
      }),
    );
  const titles = columns.map(({ kind, title }) => element(title ? "th" : "td", kind, title));
  const body = element("tbody");
  const more = paged(body, items, drawRow, firstPage);
  const head = element("thead", "", element("tr", "", ...titles));
  return element("div", "scroll", element("table", "", head, body), more);
}
