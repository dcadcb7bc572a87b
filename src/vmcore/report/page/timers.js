// The grouped table: a card for each subsystem, a bar for each row.
/** @import {Figure, Run, Timer} from "./types.js" */
/** @import {Column} from "./view.js" */
import { costliestFirst, groupBy, hasRun, isWallOnly, largest } from "./model.js";
import { subsystemOf, tableFigure } from "./model.js";
import { UNKNOWN, duration, integer, share, size, visible } from "./text.js";
import { bar, button, element, paged, section, table, tint } from "./view.js";

/** @param {Timer} timer */
function marksOf(timer) {
  const marks = [];
  const time = Math.max(timer.total_ns ?? 0, timer.table_ns ?? 0);
  if (isWallOnly(timer) && !timer.label.includes("(wall)")) marks.push("wall");
  if (timer.estimated_ns) marks.push("estimate");
  if (timer.probe_ns && time > 0 && timer.probe_ns >= time / 20)
    marks.push(`probes ≈${Math.min(100, Math.round((100 * timer.probe_ns) / time))}%`);
  if (!timer.enabled) marks.push("disabled");
  return marks.map((mark) => element("span", "mark", mark));
}

/** @param {Timer} timer */
function timerLabel(timer) {
  const suffix = /#\d+$/.exec(timer.name)?.[0] ?? "";
  const text = timer.label.endsWith(suffix) ? timer.label : timer.label + suffix;
  const label = element("span", hasRun(timer) ? "" : "idle", visible(text), ...marksOf(timer));
  label.title = visible(timer.name);
  return label;
}

/**
 * Puts each total after its rows, as the plain table does.
 * @param {Timer[]} timers
 */
function totalsLast(timers) {
  const rowsOf = groupBy(
    timers.filter((timer) => timer.parent !== null),
    (timer) => timer.parent ?? "",
  );
  const names = new Set(timers.map((timer) => timer.name));
  /** @type {Set<Timer>} */
  const ordered = new Set();
  /**
   * @param {Timer} timer
   * @param {number} depth
   */
  function place(timer, depth) {
    if (depth < 64) for (const row of rowsOf.get(timer.name) ?? []) place(row, depth + 1);
    ordered.add(timer);
  }
  for (const timer of timers)
    if (timer.parent === null || !names.has(timer.parent)) place(timer, 0);
  for (const timer of timers) ordered.add(timer);
  return [...ordered];
}

/** @type {[string, (timer: Timer) => Figure, (figure: Figure) => string][]} */
const OPTIONAL_COLUMNS = [
  ["self", (timer) => timer.self_ns, duration],
  ["wall", (timer) => timer.wall_ns, duration],
  ["longest", (timer) => timer.longest_ns, duration],
  ["user", (timer) => timer.user_ns, duration],
  ["system", (timer) => timer.system_ns, duration],
  ["bytes", (timer) => timer.bytes, size],
];

class TimerCards {
  /** @param {Run} run */
  constructor(run) {
    this.run = run;
    this.byName = new Map(run.report.timers.map((timer) => [timer.name, timer]));
    this.totals = new Set(run.report.timers.map((timer) => timer.parent));
    this.isDetailed = false;
    this.cards = element("div");
  }

  /** @param {Timer} timer */
  cardOf({ name, parent, phase }) {
    if (subsystemOf(name) !== name) return subsystemOf(name);
    if (parent !== null || this.totals.has(name)) return subsystemOf(parent ?? name);
    return phase ? "phases" : "";
  }

  /** @param {Timer} timer */
  shareOfTotal(timer) {
    const total = timer.parent === null ? undefined : this.byName.get(timer.parent);
    if (!total) return "";
    if (isWallOnly(timer)) return share(timer.wall_ns, total.wall_ns);
    return isWallOnly(total) ? UNKNOWN : share(tableFigure(timer), tableFigure(total));
  }

  /**
   * @param {Timer[]} timers
   * @returns {Column<Timer>[]}
   */
  columnsFor(timers) {
    /** @param {boolean} isWall */
    const scaleOf = (isWall) =>
      largest(timers, (timer) => (isWallOnly(timer) === isWall ? tableFigure(timer) : 0));
    const scales = [scaleOf(false), scaleOf(true)];
    /** @param {Timer} timer */
    const barOf = (timer) =>
      bar(tableFigure(timer), scales[Number(isWallOnly(timer))], isWallOnly(timer) ? "wall" : "");
    /** @param {Timer} timer */
    const nameOf = (timer) =>
      this.totals.has(timer.name) ? element("strong", "", timerLabel(timer)) : timerLabel(timer);

    /** @type {Column<Timer>[]} */
    const columns = [
      { title: "timer", kind: "name", cell: nameOf },
      { title: "", kind: "graph", cell: barOf },
      { title: "time", cell: (timer) => duration(tableFigure(timer)) },
    ];
    if (timers.some((timer) => timer.parent !== null))
      columns.push({ title: "of total", cell: (timer) => this.shareOfTotal(timer) });
    else if (!this.isDetailed && timers.some((timer) => timer.self_ns))
      columns.push({ title: "self", cell: (timer) => duration(timer.self_ns) });
    if (timers.some((timer) => timer.count !== null))
      columns.push({ title: "count", cell: (timer) => integer(timer.count) });
    for (const [title, figureOf, format] of this.isDetailed ? OPTIONAL_COLUMNS : []) {
      if (timers.some((timer) => figureOf(timer) !== null))
        columns.push({ title, cell: (timer) => format(figureOf(timer)) });
    }
    return columns;
  }

  /** @param {[string, Timer[]]} group */
  drawCard([subsystem, timers]) {
    const hasTotals = timers.some((timer) => timer.parent !== null);
    const rows =
      hasTotals && timers.length <= 40 ? totalsLast(timers) : costliestFirst(timers, tableFigure);
    const heading = element("h3", "", element("span", "swatch"), visible(subsystem) || "timers");
    const card = element("div", "card", heading, table(this.columnsFor(timers), rows, 40));
    tint(card, subsystem);
    return card;
  }

  /** @param {string} filter */
  draw(filter) {
    const timers = this.run.report.timers.filter(
      (timer) =>
        (hasRun(timer) || (this.isDetailed && timer.enabled)) &&
        `${timer.name}\n${timer.label}`.toLowerCase().includes(filter),
    );
    const groups = groupBy(timers, (timer) => this.cardOf(timer));
    const sorted = costliestFirst([...groups], ([, rows]) =>
      largest(rows, (timer) => (isWallOnly(timer) ? 0 : tableFigure(timer))),
    );
    const grid = element("div", this.isDetailed || sorted.length === 1 ? "" : "cards");
    const more = paged(grid, sorted, (group) => this.drawCard(group), 30);
    this.cards.replaceChildren(
      sorted.length ? grid : element("p", "hint", "No such timers."),
      more,
    );
  }
}

/** @param {Run} run */
export function timersSection(run) {
  if (run.report.timers.length === 0) return null;
  const cards = new TimerCards(run);
  const filter = element("input", "control");
  const redraw = () => cards.draw(filter.value.trim().toLowerCase());
  filter.type = "search";
  filter.placeholder = "Filter";
  filter.setAttribute("aria-label", "Filter the timers");
  filter.addEventListener("input", redraw);
  const detail = button("All rows and columns", () => {
    cards.isDetailed = !cards.isDetailed;
    detail.setAttribute("aria-pressed", String(cards.isDetailed));
    redraw();
  });
  detail.setAttribute("aria-pressed", "false");
  redraw();
  return section("timers", "Timers", element("div", "tools", filter, detail), cards.cards);
}
