// The sections that are one list each. A section with nothing to show is null.
/** @import {Counter, Figure, Report} from "./types.js" */
/** @import {Column} from "./view.js" */
import { watch } from "./address.js";
import { tint } from "./colour.js";
import { countersWithin, spanOfHistory } from "./history.js";
import { costliestFirst, groupBy, largest, subjectFloors } from "./model.js";
import { amount, duration, estimate, integer, share, visible } from "./text.js";
import { bar, barColumn, element, marks, paged, section, table } from "./view.js";

/** @param {Report} report */
export function runsSection(report) {
  const rows = report.timers.flatMap(({ name, count, histogram }) =>
    histogram && histogram.p50_ns !== null ? [{ name, count, ...histogram }] : [],
  );
  if (rows.length === 0) return null;
  const list = table(
    [
      { title: "timer", kind: "name", cell: (row) => visible(row.name) },
      { title: "clock", kind: "words", cell: (row) => (row.is_wall ? "wall" : report.clock) },
      { title: "count", cell: (row) => integer(row.count) },
      { title: "p50", cell: (row) => duration(row.p50_ns) },
      { title: "p99", cell: (row) => duration(row.p99_ns) },
      { title: "longest", cell: (row) => duration(row.longest_ns) },
    ],
    rows,
  );
  return section("runs", "Single runs", list);
}

/**
 * @param {[string, Report["subjects"]]} group
 * @param {Figure | undefined} floor
 */
function subjectCard([timer, subjects], floor) {
  const scale = largest(subjects, (subject) => subject.total_ns);
  const list = table(
    [
      { title: "subject", kind: "name", cell: (subject) => visible(subject.key) },
      barColumn(scale, (subject) => bar(subject.total_ns, scale)),
      { title: "time", cell: (subject) => duration(subject.total_ns) },
      { title: "count", cell: (subject) => integer(subject.count) },
    ],
    subjects,
    10,
  );
  const heading = element("h3", "", element("span", "swatch"), visible(timer));
  const card = element("div", "card", heading, list);
  if (floor) {
    const note = `Only those sure to be among the costliest. Each may lack up to ${duration(floor)}.`;
    heading.after(element("p", "hint note", note));
  }
  tint(card, timer);
  return card;
}

/** @param {Report} report */
export function subjectsSection(report) {
  if (report.subjects.length === 0) return null;
  const subjects = costliestFirst(report.subjects, (subject) => subject.total_ns);
  const grid = element("div", "cards");
  const floors = subjectFloors(report);
  const more = paged(
    grid,
    [...groupBy(subjects, (subject) => subject.timer)],
    (group) => subjectCard(group, floors.get(group[0])),
    12,
  );
  return section("subjects", "Costliest subjects", grid, more);
}

/** @param {Report} report */
export function threadsSection(report) {
  if (report.threads.length === 0) return null;
  const scale = largest(report.threads, (thread) => thread.cpu_ns);
  /** @param {Report["threads"][0]} thread */
  const inZones = ({ cpu_ns, unattributed_ns }) =>
    cpu_ns === null || unattributed_ns === null ? null : Math.max(0, cpu_ns - unattributed_ns);
  /** @param {Report["threads"][0]} thread */
  const nameOf = ({ name, threads }) =>
    visible(name) + ((threads ?? 0) > 1 ? ` (${integer(threads)} threads)` : "");
  const list = table(
    [
      { title: "thread", kind: "name", cell: nameOf },
      barColumn(scale, (thread) => bar(thread.cpu_ns, scale)),
      { title: "time", cell: (thread) => duration(thread.cpu_ns) },
      { title: "in zones", cell: (thread) => share(inZones(thread), thread.cpu_ns) },
      { title: "id", cell: (thread) => String(thread.id || "") },
    ],
    costliestFirst(report.threads, (thread) => thread.cpu_ns),
  );
  return section("threads", "Threads", list);
}

/**
 * @param {Counter[]} counters
 * @param {boolean} isSpan
 */
function counterTable(counters, isSpan) {
  /** @param {Counter} counter */
  const valueOf = ({ unit, gauge, value }) =>
    (isSpan && !gauge && value > 0 ? "+" : "") + amount(unit, value);
  /** @type {Column<Counter>[]} */
  const columns = [
    { title: "counter", kind: "name", cell: ({ name }) => visible(name) },
    { title: isSpan ? "increase, or last level" : "value", cell: valueOf },
  ];
  if (!isSpan)
    columns.push({
      title: "peak",
      cell: ({ unit, peak }) => (peak === null ? "" : amount(unit, peak)),
    });
  return table(columns, counters);
}

/** @param {Report} report */
export function countersSection(report) {
  if (report.counters.length === 0) return null;
  const body = element("div");
  watch(["span"], () => {
    const span = spanOfHistory(report);
    body.replaceChildren(
      counterTable(span ? countersWithin(report, span) : report.counters, span !== null),
    );
  });
  return section("counters", "Counters", body);
}

/** @param {Report} report */
export function tasksSection(report) {
  if (report.tasks.length === 0) return null;
  const scale = largest(report.tasks, (task) => task.total_ns);
  const list = table(
    [
      {
        title: "function",
        kind: "name",
        cell: ({ function: name, estimated_ns = 0, error_ns = 0 }) =>
          element("span", "", visible(name), ...marks(estimate({ estimated_ns, error_ns }))),
      },
      { title: "kind", kind: "words", cell: (task) => `${task.kind}, ${task.type}` },
      { title: "priority", cell: (task) => String(task.priority) },
      barColumn(scale, (task) => bar(task.total_ns, scale)),
      { title: "sum", cell: (task) => duration(task.total_ns) },
      { title: "mean", cell: (task) => duration(task.mean_ns) },
      { title: "count", cell: (task) => integer(task.count) },
    ],
    costliestFirst(report.tasks, (task) => task.total_ns),
  );
  return section("tasks", "Tasks", list);
}
