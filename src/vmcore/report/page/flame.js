// The flame graph: callers above, width by time. One frame is in the tab order; arrows move on.
/** @import {Frame} from "./model.js" */
import { change, duration, integer, share } from "./text.js";
import { button, element, section, tint } from "./view.js";

// A narrower frame is drawn only once it is zoomed into or searched for.
const NARROWEST = 1 / 300;
const ROW_HEIGHT = 24;

/**
 * Whether it is shown as slower or faster, and how strongly.
 * @param {HTMLElement} box
 * @param {number} before
 * @param {number} after
 */
function tintByChange(box, before, after) {
  const strength = Math.min(1, (2 * Math.abs(after - before)) / Math.max(before, after, 1));
  box.classList.add(after > before ? "slower" : "faster");
  box.style.setProperty("--strength", `${Math.round(100 * strength)}%`);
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

class FlameGraph {
  /**
   * @param {Frame} root
   * @param {number} whole The denominator of shares.
   */
  constructor(root, whole) {
    this.root = root;
    this.whole = whole;
    this.zoomed = root;
    this.current = root;
    this.query = "";
    /** @type {Set<Frame>} */
    this.aboveMatches = new Set();
    /** @type {Map<Frame, HTMLElement>} */
    this.boxes = new Map();
    this.canvas = element("div", "flame");
    this.canvas.setAttribute("role", "group");
    this.canvas.setAttribute("aria-label", "Flame graph");
    this.canvas.addEventListener("keydown", (event) => this.onKey(event));
    this.canvas.addEventListener("mouseleave", () => this.describe(this.current));
    this.detail = element("p", "detail");
    this.found = element("span", "found");
    this.found.setAttribute("role", "status");
    this.reset = button("Reset zoom", () => this.zoom(root));
    this.draw();
  }

  /** @param {Frame} frame */
  matches(frame) {
    if (!this.query || frame === this.root) return false;
    return [frame.name, frame.timer?.label].some((text) =>
      text?.toLowerCase().includes(this.query),
    );
  }

  /**
   * The time under matching frames, counted once where they nest.
   * @param {Frame} frame
   * @returns {{time: number, count: number}}
   */
  findMatches(frame) {
    const found = { time: 0, count: 0 };
    for (const child of frame.children) {
      const below = this.findMatches(child);
      found.time += below.time;
      found.count += below.count;
    }
    if (found.count > 0) this.aboveMatches.add(frame);
    return this.matches(frame) ? { time: frame.total, count: found.count + 1 } : found;
  }

  /** @param {string} query */
  search(query) {
    this.query = query.trim().toLowerCase();
    this.aboveMatches.clear();
    const { time, count } = this.findMatches(this.root);
    const sum = `${duration(time)}, ${share(time, this.whole)}`;
    const outcome = count ? `${integer(count)} found: ${sum}` : "Nothing found";
    this.found.textContent = this.query ? outcome : "";
    this.draw();
  }

  /** @param {Frame} frame */
  figuresOf(frame) {
    const figures = [`${duration(frame.total)} (${share(frame.total, this.whole)})`];
    if (frame.before !== undefined) figures.push(change(frame.before, frame.total));
    if (frame.timer) figures.push(`self ${duration(frame.self)}`);
    if (frame.wall !== null) figures.push(`wall ${duration(frame.wall)}`);
    if (frame.count !== null) figures.push(`${integer(frame.count)}×`);
    const place = frame.timer?.location;
    if (place) figures.push(`${place.file.split("/").pop()}:${place.line}`);
    return figures.join(" · ");
  }

  /** @param {Frame} frame */
  describe(frame) {
    this.detail.replaceChildren(element("strong", "", frame.name), " ", this.figuresOf(frame));
  }

  /**
   * @param {Frame} frame
   * @param {number} depth
   * @param {number} left
   * @param {number} width
   */
  drawBox(frame, depth, left, width) {
    const box = element("button", "frame", element("span", "", frame.name));
    box.type = "button";
    box.tabIndex = frame === this.current ? 0 : -1;
    box.setAttribute("aria-label", `${frame.name}, ${this.figuresOf(frame)}`);
    placeBox(box, depth, left, width);
    if (frame.before !== undefined) tintByChange(box, frame.before, frame.total);
    else if (frame.timer) tint(box, frame.timer.name);
    else box.classList.add("neutral");
    box.classList.toggle("match", this.matches(frame));
    box.classList.toggle("above-match", this.aboveMatches.has(frame));
    box.addEventListener("click", () => this.zoom(frame));
    box.addEventListener("mouseenter", () => this.describe(frame));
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
    const leftOut = { left, width: 0, count: 0 };
    for (const [rank, child] of frame.children.entries()) {
      const childWidth = child.total * scale;
      // Narrow frames right under the zoom are drawn too, or nothing would lead to them.
      const isWayIn = frame === this.zoomed && rank < 50;
      if (childWidth >= NARROWEST || isWayIn || this.isShownMatch(child)) {
        rows = Math.max(rows, this.drawFrom(child, depth + 1, left, childWidth));
      } else {
        if (leftOut.count++ === 0) leftOut.left = left;
        leftOut.width = left + childWidth - leftOut.left;
      }
      left += childWidth;
    }
    if (leftOut.width < NARROWEST) return rows;
    // A gap would read as self time.
    const filler = element("div", "narrow");
    filler.title = `${integer(leftOut.count)} narrow frames: zoom in, or search for one`;
    placeBox(filler, depth + 1, leftOut.left, leftOut.width);
    this.canvas.prepend(filler);
    return Math.max(rows, depth + 2);
  }

  /** @param {Frame} frame */
  isShownMatch(frame) {
    return this.boxes.size < 5000 && (this.matches(frame) || this.aboveMatches.has(frame));
  }

  draw() {
    this.canvas.replaceChildren();
    this.boxes.clear();
    /** @type {Frame[]} */
    const callers = [];
    for (let frame = this.zoomed.parent; frame; frame = frame.parent) callers.unshift(frame);
    callers.forEach((frame, depth) => this.drawBox(frame, depth, 0, 1));
    for (const box of this.boxes.values()) box.classList.add("caller");
    const rows = this.drawFrom(this.zoomed, callers.length, 0, 1);
    // It never shrinks, so that the page does not jump under the pointer.
    const height = Math.max(rows * ROW_HEIGHT, parseInt(this.canvas.style.height, 10) || 0);
    this.canvas.style.height = `${height}px`;
    this.canvas.classList.toggle("searching", this.query !== "");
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
    this.zoomed = frame;
    this.draw();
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
      Escape: () => this.zoom(this.root),
    };
    const action = actions[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }
}

/** @param {FlameGraph} graph */
function searchBox(graph) {
  const input = element("input", "control");
  input.type = "search";
  input.placeholder = "Search (/)";
  input.setAttribute("aria-label", "Search the flame graph");
  input.addEventListener("input", () => graph.search(input.value));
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
 */
export function flameSection(root, whole) {
  if (root.total === 0) return null;
  const graph = new FlameGraph(root, whole);
  const colours = root.before === undefined ? "" : " Orange is slower than before, blue faster.";
  const help = `Click or Enter zooms, the arrow keys move, Escape resets.${colours}`;
  return section(
    "flame",
    "Flame graph",
    element("div", "tools", graph.found, searchBox(graph), graph.reset),
    graph.canvas,
    element("div", "under", graph.detail, element("p", "hint", help)),
  );
}
