// The grouped table: a card for each subsystem, a bar for each row.
/** @import {Frame} from "./model.js" */
/** @import {Figure, Run, Timer} from "./types.js" */
/** @import {Column} from "./view.js" */
import { go, viewed, watch } from "./address.js";
import { familyOf, tint } from "./colour.js";
import { spanOfHistory, timersWithin } from "./history.js";
import { costliestFirst, groupBy, hasRun, isWallOnly, largest } from "./model.js";
import { subsystemOf, tableFigure, timesInGraph, wallFigure, whyTableDiffers } from "./model.js";
import { UNKNOWN, duration, estimate, integer, share, size, visible } from "./text.js";
import { addTooltip } from "./tooltip.js";
import { bar, barColumn, button, element, marks, paged, section, table, textBox } from "./view.js";

const TWO_TIMES =
  "A time here can differ from the graph's. Among the rows of one total, an instant counts only " +
  "for the innermost; a frame includes all that ran inside it, on one path.";

/** @param {Timer} timer */
function marksOf(timer) {
  const time = Math.max(timer.total_ns ?? 0, timer.table_ns ?? 0);
  const probes = time > 0 ? (timer.probe_ns ?? 0) / time : 0;
  return marks(
    isWallOnly(timer) && !timer.label.includes("(wall)") ? "wall" : "",
    estimate(timer),
    probes >= 0.05 ? `probes ≈${Math.min(100, Math.round(100 * probes))}%` : "",
    timer.enabled ? "" : "disabled",
  );
}

/**
 * The label, and the name that the rest of the page uses.
 * @param {Timer} timer
 */
function timerLabel(timer) {
  const name =
    timer.name === timer.label ? [] : [" ", element("span", "alias", visible(timer.name))];
  return element(
    "span",
    hasRun(timer) ? "" : "idle",
    visible(timer.label),
    ...name,
    ...marksOf(timer),
  );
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
  ["wall", wallFigure, duration],
  ["longest", (timer) => timer.longest_ns, duration],
  ["user", (timer) => timer.user_ns, duration],
  ["system", (timer) => timer.system_ns, duration],
  ["bytes", (timer) => timer.bytes, size],
];

class TimerCards {
  /**
   * @param {Run} run
   * @param {Frame} flame
   */
  constructor(run, flame) {
    this.run = run;
    this.inGraph = timesInGraph(flame);
    this.timers = run.report.timers;
    /** @type {Map<string, Timer>} */
    this.byName = new Map();
    this.totals = new Set(run.report.timers.map((timer) => timer.parent));
    this.isDetailed = false;
    this.cards = element("div");
  }

  /** @param {Timer[]} timers Those of the whole run, or of a span. */
  use(timers) {
    this.timers = timers;
    this.byName = new Map(
      timers.filter(({ name }) => this.totals.has(name)).map((total) => [total.name, total]),
    );
  }

  /** @param {Timer} timer */
  cardOf({ name, parent, phase }) {
    if (subsystemOf(name) !== name) return subsystemOf(name);
    if (parent !== null || this.totals.has(name)) return subsystemOf(parent ?? name);
    return phase ? "phases" : "";
  }

  /** @param {Timer} timer */
  nameOf(timer) {
    const name = element(this.totals.has(timer.name) ? "strong" : "span", "", timerLabel(timer));
    const inGraph = this.inGraph.get(timer);
    const reason = whyTableDiffers(timer, inGraph);
    if (!reason) return name;
    const [mark] = marks(`${duration(inGraph ?? null)} in the graph`);
    addTooltip(mark, () => [`The table has ${duration(tableFigure(timer))}, ${reason}.`]);
    name.append(mark);
    return name;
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
    const scale = largest(timers, tableFigure);
    const isWall = timers.some(isWallOnly);
    /** @param {Timer} timer */
    const barOf = (timer) => tint(bar(tableFigure(timer), scale, isWall ? "wall" : ""), timer.name);

    /** @type {Column<Timer>[]} */
    const columns = [
      { title: "timer", kind: "name", cell: (timer) => this.nameOf(timer) },
      barColumn(scale, barOf),
      { title: isWall ? "wall" : "time", cell: (timer) => duration(tableFigure(timer)) },
    ];
    if (timers.some((timer) => timer.parent !== null))
      columns.push({ title: "of total", cell: (timer) => this.shareOfTotal(timer) });
    else if (!this.isDetailed && timers.some((timer) => timer.self_ns))
      columns.push({ title: "self", cell: (timer) => duration(timer.self_ns) });
    const hasCounts = timers.some((timer) => timer.count !== null);
    if (hasCounts) columns.push({ title: "count", cell: (timer) => integer(timer.count) });
    // Wall time takes the place of counts where there are none, as in GCC's reports.
    const showsWall =
      !isWall && this.run.report.clock !== "wall" && (this.isDetailed || !hasCounts);
    for (const [title, figureOf, format] of OPTIONAL_COLUMNS) {
      const isWanted = title === "wall" ? showsWall : this.isDetailed;
      if (isWanted && timers.some((timer) => figureOf(timer) !== null))
        columns.push({ title, cell: (timer) => format(figureOf(timer)) });
    }
    return columns;
  }

  /** @param {[string, Timer[]]} group */
  drawCard([subsystem, timers]) {
    const hasTotals = timers.some((timer) => timer.parent !== null);
    const rows =
      hasTotals && timers.length <= 40 ? totalsLast(timers) : costliestFirst(timers, tableFigure);
    const title =
      (visible(subsystem) || "timers") + (timers.some(isWallOnly) ? ", in wall time" : "");
    const heading = element("h3", "", title);
    if (timers.every(({ name }) => familyOf(name) === familyOf(timers[0].name)))
      heading.prepend(tint(element("span", "swatch"), timers[0].name));
    return element("div", "card", heading, table(this.columnsFor(timers), rows, 40));
  }

  /** @param {string} filter */
  draw(filter) {
    const timers = this.timers.filter(
      (timer) =>
        (hasRun(timer) || (this.isDetailed && timer.enabled)) &&
        (!filter || `${timer.name}\n${timer.label}`.toLowerCase().includes(filter)),
    );
    // Wall time has cards of its own, so that each card has one scale.
    const groups = [false, true].flatMap((isWall) => {
      const rows = timers.filter((timer) => isWallOnly(timer) === isWall);
      return costliestFirst([...groupBy(rows, (timer) => this.cardOf(timer))], ([, members]) =>
        largest(members, tableFigure),
      );
    });
    const grid = element("div", this.isDetailed || groups.length === 1 ? "" : "cards");
    const more = paged(grid, groups, (group) => this.drawCard(group), 30);
    const hasTwoTimes = timers.some((timer) => whyTableDiffers(timer, this.inGraph.get(timer)));
    this.cards.replaceChildren(
      element(
        "p",
        "hint lead",
        groups.length === 0
          ? `No such timers${spanOfHistory(this.run.report) ? " ran in this span" : ""}.`
          : hasTwoTimes
            ? TWO_TIMES
            : "",
      ),
      grid,
      more,
    );
  }
}

/**
 * @param {Run} run
 * @param {Frame} flame
 */
export function timersSection(run, flame) {
  if (run.report.timers.length === 0) return null;
  const cards = new TimerCards(run, flame);
  const filter = textBox("filter", "Filter", "Filter the timers");
  const detail = button("All rows and columns", () => go({ all: viewed("all") ? "" : "1" }));
  watch(["span"], () => {
    const span = spanOfHistory(run.report);
    cards.use(span ? timersWithin(run.report, span) : run.report.timers);
  });
  watch(["span", "filter", "all"], () => {
    cards.isDetailed = viewed("all") !== "";
    detail.setAttribute("aria-pressed", String(cards.isDetailed));
    cards.draw(viewed("filter").trim().toLowerCase());
  });
  return section("timers", "Timers", element("div", "tools", filter, detail), cards.cards);
}
