// The flame graph: callers above, width by time. One frame is in the tab order; arrows move on.
/** @import {Frame} from "./model.js" */
/** @import {Report} from "./types.js" */
import { go, viewed, viewedList, watch } from "./address.js";
import { sharedPrefixOf, tint } from "./colour.js";
import { tableFigure, timesInGraph, whyTableDiffers } from "./model.js";
import { Matches, otherMatches } from "./search.js";
import { duration, integer, share, visible } from "./text.js";
import { addTooltip } from "./tooltip.js";
import { button, element, section, textBox } from "./view.js";

// A narrower frame is drawn only once it is zoomed into or searched for.
const NARROWEST = 1 / 300;
const MOST_FOR_A_SEARCH = 1000;
const ROW_HEIGHT = 24;

/**
 * Whether it is shown as slower or faster, and how strongly.
 * @param {HTMLElement} box
 * @param {number} percent
 */
function tintByChange(box, percent) {
  box.classList.add(percent > 0 ? "slower" : "faster");
  box.style.setProperty("--strength", `${Math.min(100, 30 + 2 * Math.abs(percent))}%`);
}

/**
 * @param {HTMLElement} box
 * @param {number} depth
 * @param {number} left
 * @param {number} width As `left`, a fraction of the canvas.
 */
function placeBox(box, depth, left, width) {
  box.style.left = `${100 * left}%`;
  box.style.width = `${100 * width}%`;
  box.style.top = `${depth * ROW_HEIGHT}px`;
}

/**
 * From the root down to the frame's caller.
 * @param {Frame} frame
 * @returns {Frame[]}
 */
function callersOf(frame) {
  return frame.parent ? [...callersOf(frame.parent), frame.parent] : [];
}

/**
 * The start that all names share is the first thing to go from a narrow frame.
 * @param {string} name
 */
function frameCaption(name) {
  const prefix = sharedPrefixOf(name);
  if (!prefix) return element("span", "", name);
  return element("span", "", element("span", "prefix", prefix), name.slice(prefix.length));
}

class FlameGraph {
  /**
   * @param {Frame} root
   * @param {number} whole The denominator of shares.
   */
  constructor(root, whole) {
    this.root = root;
    this.whole = whole;
    this.times = timesInGraph(root);
    this.zoomed = root;
    this.current = root;
    this.matches = new Matches(root, "");
    /** @type {Map<Frame, HTMLElement>} */
    this.boxes = new Map();
    this.canvas = element("div", "flame");
    this.canvas.setAttribute("role", "group");
    this.canvas.setAttribute("aria-label", "Flame graph");
    this.canvas.addEventListener("keydown", (event) => this.onKey(event));
    this.detail = element("p", "detail");
    this.found = element("span", "found");
    this.found.setAttribute("role", "status");
    this.reset = button("Reset zoom", () => this.zoom(root));
  }

  /**
   * A path that the report does not have leads as far as it does.
   * @param {string[]} path
   * @param {string} query
   */
  show(path, query) {
    const before = this.zoomed;
    this.zoomed = this.root;
    for (const name of path) {
      const child = this.zoomed.children.find((frame) => frame.name === name);
      if (!child) break;
      this.zoomed = child;
    }
    if (this.zoomed !== before) this.current = this.zoomed;
    this.matches = new Matches(this.zoomed, query);
    this.found.textContent = this.matches.summary(this.root, this.whole);
    const hadFocus = this.canvas.contains(document.activeElement);
    this.draw();
    if (hadFocus) this.boxes.get(this.current)?.focus({ preventScroll: true });
  }

  /** @param {Frame} frame */
  figuresOf(frame) {
    const time = `${duration(frame.total)} (${share(frame.total, this.whole)})`;
    const figures = [frame.lacksTotal ? "time unknown" : time];
    if (frame.estimate) figures.push(frame.estimate);
    if (frame.change) figures.push(`its row ${frame.change.percent}, ${frame.change.verdict}`);
    if (frame.timer) figures.push(`self ${duration(frame.self)}`);
    if (frame.wall !== null) figures.push(`wall ${duration(frame.wall)}`);
    if (frame.count !== null) figures.push(`${integer(frame.count)}×`);
    const place = frame.timer?.location;
    if (place) figures.push(`${place.file.split("/").pop()}:${place.line}`);
    return figures.join(" · ");
  }

  /**
   * How a frame's time leads to that of its row in the table, where the two differ.
   * @param {Frame} frame
   */
  relationToTable({ timer, total, lacksTotal }) {
    if (!timer || lacksTotal) return [];
    const inGraph = this.times.get(timer) ?? total;
    const reason = whyTableDiffers(timer, inGraph);
    return [
      duration(inGraph) === duration(total) ? "" : `${duration(inGraph)} on all paths`,
      reason && `${duration(tableFigure(timer))} in the table, ${reason}`,
    ].filter(Boolean);
  }

  /**
   * Its names, then its figures.
   * @param {Frame} frame
   */
  linesOf(frame) {
    const names = element("span", "", element("strong", "", frame.name));
    if (frame.timer && frame.timer.label !== frame.timer.name)
      names.append(" ", element("span", "alias", visible(frame.timer.label)));
    return [names, this.figuresOf(frame), ...this.relationToTable(frame)];
  }

  /** @param {Frame} frame */
  describe(frame) {
    const [names, ...figures] = this.linesOf(frame);
    this.detail.replaceChildren(names, " ", figures.join(" · "));
  }

  /**
   * @param {Frame} frame
   * @param {number} depth
   * @param {number} left
   * @param {number} width
   */
  drawBox(frame, depth, left, width) {
    const box = element("button", "frame", frameCaption(frame.name));
    box.type = "button";
    box.tabIndex = frame === this.current ? 0 : -1;
    box.setAttribute("aria-label", `${frame.name}, ${this.figuresOf(frame)}`);
    placeBox(box, depth, left, width);
    if (frame.change?.tint) tintByChange(box, frame.change.tint);
    else if (frame.timer && frame.change === undefined) tint(box, frame.timer.name);
    else box.classList.add("neutral");
    box.classList.toggle("match", this.matches.frames.has(frame));
    box.classList.toggle("above-match", this.matches.callers.has(frame));
    box.classList.toggle("estimated", frame.estimate !== "");
    box.addEventListener("click", () => this.zoom(frame));
    addTooltip(box, () => this.linesOf(frame));
    this.boxes.set(frame, box);
    this.canvas.append(box);
  }

  /**
   * @param {Frame} frame
   * @param {number} depth
   * @param {number} left
   * @param {number} width
   * @returns {number} The rows in use.
   */
  drawFrom(frame, depth, left, width) {
    this.drawBox(frame, depth, left, width);
    const inside = frame.children.reduce((sum, child) => sum + child.total, 0);
    const scale = width / Math.max(frame.total, inside, 1);
    let rows = depth + 1;
    const leftOut = { left, width: 0, count: 0, isFound: false };
    for (const [rank, child] of frame.children.entries()) {
      const childWidth = child.total * scale;
      // Narrow frames right under the zoom are drawn too, or nothing would lead to them.
      const isWayIn = frame === this.zoomed && rank < 50;
      const isFound = this.leadsToMatch(child);
      if (childWidth >= NARROWEST || isWayIn || (isFound && this.boxes.size < MOST_FOR_A_SEARCH)) {
        rows = Math.max(rows, this.drawFrom(child, depth + 1, left, childWidth));
      } else {
        if (leftOut.count++ === 0) leftOut.left = left;
        leftOut.isFound ||= isFound;
        leftOut.width = left + childWidth - leftOut.left;
      }
      left += childWidth;
    }
    if (leftOut.width < NARROWEST) return rows;
    // A gap would read as self time.
    const filler = element("div", leftOut.isFound ? "narrow has-match" : "narrow");
    filler.title = `${integer(leftOut.count)} narrow frames: zoom in, or search for one`;
    placeBox(filler, depth + 1, leftOut.left, leftOut.width);
    this.canvas.prepend(filler);
    return Math.max(rows, depth + 2);
  }

  /** @param {Frame} frame */
  leadsToMatch(frame) {
    return this.matches.frames.has(frame) || this.matches.callers.has(frame);
  }

  draw() {
    this.canvas.replaceChildren();
    this.boxes.clear();
    const callers = callersOf(this.zoomed);
    callers.forEach((frame, depth) => this.drawBox(frame, depth, 0, 1));
    for (const box of this.boxes.values()) box.classList.add("caller");
    const rows = this.drawFrom(this.zoomed, callers.length, 0, 1);
    this.canvas.style.height = `${rows * ROW_HEIGHT}px`;
    this.canvas.classList.toggle("searching", this.matches.frames.size > 0);
    this.reset.disabled = this.zoomed === this.root;
    this.select(this.boxes.has(this.current) ? this.current : this.zoomed);
  }

  /** @param {Frame} frame */
  select(frame) {
    this.boxes.get(this.current)?.setAttribute("tabindex", "-1");
    this.current = frame;
    this.boxes.get(frame)?.setAttribute("tabindex", "0");
    this.describe(frame);
  }

  /** @param {Frame | null | undefined} frame */
  focus(frame) {
    if (!frame) return;
    this.select(frame);
    this.boxes.get(frame)?.focus();
  }

  /** @param {Frame} frame */
  zoom(frame) {
    go({ zoom: [...callersOf(frame), frame].slice(1).map(({ name }) => name) });
    this.focus(frame);
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    /** @param {Frame | null} frame */
    const drawnUnder = (frame) => frame?.children.filter((child) => this.boxes.has(child)) ?? [];
    const siblings = drawnUnder(this.current.parent);
    const at = siblings.indexOf(this.current);
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      ArrowUp: () => this.focus(this.current.parent),
      ArrowDown: () => this.focus(drawnUnder(this.current)[0]),
      ArrowLeft: () => this.focus(siblings[at - 1]),
      ArrowRight: () => this.focus(siblings[at + 1]),
    };
    const action = actions[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }
}

function searchBox() {
  const input = textBox("search", "Search (/)", "Search the flame graph");
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target instanceof HTMLInputElement) return;
    event.preventDefault();
    input.focus();
  });
  return input;
}

/**
 * @param {Frame} root
 * @param {number} whole
 * @param {Report} report
 */
export function flameSection(root, whole, report) {
  if (root.total === 0) return null;
  const graph = new FlameGraph(root, whole);
  const others = element("div", "other-matches");
  const query = () => viewed("search").trim().toLowerCase();
  watch(["zoom", "search"], () => graph.show(viewedList("zoom"), query()));
  watch(["search"], () => others.replaceChildren(...otherMatches(report, query())));
  const colours =
    root.change === undefined
      ? ""
      : " This is the typical new run. Orange rows got slower, and blue ones faster.";
  const help = `Click or Enter zooms, the arrow keys move, Escape resets.${colours}`;
  return section(
    "flame",
    "Flame graph",
    element("div", "tools", graph.found, searchBox(), graph.reset),
    others,
    element(
      "div",
      "",
      graph.canvas,
      element("div", "under", graph.detail, element("p", "hint", help)),
    ),
  );
}
