// What a search finds: frames by the name that they show, and beside the graph, labels and subjects.
/** @import {Frame} from "./model.js" */
/** @import {Report} from "./types.js" */
import { go } from "./address.js";
import { costliestFirst, hasRun, subjectFloors, tableFigure } from "./model.js";
import { duration, estimate, integer, share, visible } from "./text.js";
import { element, link, marks, table } from "./view.js";

export class Matches {
  /**
   * @param {Frame} zoomed Only this and what is under it can match.
   * @param {string} query In lower case.
   */
  constructor(zoomed, query) {
    this.zoomed = zoomed;
    this.query = query;
    /** @type {Set<Frame>} */
    this.frames = new Set();
    /** @type {Set<Frame>} */
    this.callers = new Set();
    this.time = query ? this.collect(zoomed) : 0;
  }

  /**
   * @param {Frame} frame
   * @returns {number} The time under matching frames, counted once where they nest.
   */
  collect(frame) {
    const known = this.frames.size;
    const below = frame.children.reduce((sum, child) => sum + this.collect(child), 0);
    if (this.frames.size > known) this.callers.add(frame);
    if (!frame.parent || !frame.name.toLowerCase().includes(this.query)) return below;
    this.frames.add(frame);
    return frame.total;
  }

  /**
   * @param {Frame} root
   * @param {number} whole The denominator of shares, where there is no zoom.
   */
  summary(root, whole) {
    if (!this.query) return "";
    const { size } = this.frames;
    const found = `${integer(size)} found: ${duration(this.time)}`;
    if (this.zoomed === root)
      return size ? `${found}, ${share(this.time, whole)}` : "No frame found";
    const outside = new Matches(root, this.query).frames.size - size;
    const inside = size
      ? `${found}, ${share(this.time, this.zoomed.total)} of the zoom`
      : "No frame found in the zoom";
    return outside ? `${inside}; ${integer(outside)} outside it` : inside;
  }
}

/**
 * The matches that are no frame's name. Each leads to the frames of its timer.
 * @param {Report} report
 * @param {string} query In lower case.
 * @returns {HTMLElement[]}
 */
export function otherMatches(report, query) {
  if (!query) return [];
  /** @param {string} text */
  const matches = (text) => visible(text).toLowerCase().includes(query);
  const floors = subjectFloors(report);
  const subjects = [...report.subjects, ...(report.minor_subjects ?? [])]
    .filter(({ key }) => matches(key))
    .map(({ key, timer, total_ns, count }) => ({
      kind: "subject",
      text: key,
      timer,
      time: total_ns,
      caveat: floors.has(timer) ? "at least" : "",
      count,
    }));
  const labels = report.timers
    .filter(
      (timer) =>
        timer.label !== timer.name && hasRun(timer) && matches(timer.label) && !matches(timer.name),
    )
    .map((timer) => ({
      kind: "label",
      text: timer.label,
      timer: timer.name,
      time: tableFigure(timer),
      caveat: estimate(timer),
      count: timer.count,
    }));
  const rows = costliestFirst([...subjects, ...labels], (row) => row.time);
  if (rows.length === 0) return [];
  const list = table(
    [
      {
        title: "match",
        kind: "name",
        cell: (row) => element("span", "", visible(row.text), ...marks(row.kind, row.caveat)),
      },
      {
        title: "timer",
        kind: "words",
        cell: ({ timer }) => link(visible(timer), () => go({ search: visible(timer) })),
      },
      { title: "time", cell: (row) => duration(row.time) },
      { title: "count", cell: (row) => integer(row.count) },
    ],
    rows,
    5,
  );
  return [
    element("h3", "", `${integer(rows.length)} found among subjects and labels, on all paths`),
    list,
  ];
}
