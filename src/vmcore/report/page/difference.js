// The command's verdict on two sides. Every word and figure is the command's own.
/** @import {Change, Sentence, Verdict} from "./types.js" */
/** @import {Column} from "./view.js" */
import { largest } from "./model.js";
import { visible } from "./text.js";
import { bar, element, marks, section, table } from "./view.js";

/**
 * @param {Change[]} changes
 * @param {boolean} areTested
 */
function changeTable(changes, areTested) {
  const scale = largest(changes, ({ tint }) => Math.abs(tint));
  /** @param {Change} row */
  const bars = ({ tint }) =>
    element(
      "span",
      "two-way",
      bar(Math.max(0, -tint), scale, "faster"),
      bar(Math.max(0, tint), scale, "slower"),
    );
  /** @param {Change} row */
  const nameOf = (row) => element("span", "", visible(row.title), ...marks(row.marks.trim()));
  /** @param {Change} row */
  const wordOf = ({ verdict }) => element("span", verdict === "FAIL" ? "failure" : "", verdict);
  /** @type {Column<Change>[]} */
  const columns = [
    { title: "row", kind: "name", cell: nameOf },
    { title: "verdict", kind: "words", cell: wordOf },
    { title: "old", cell: (row) => row.old },
    { title: "new", cell: (row) => row.new },
    { title: "change", cell: (row) => `${row.difference} (${row.percent})` },
  ];
  if (scale > 0) columns.splice(1, 0, { title: "", kind: "graph", cell: bars });
  if (areTested)
    columns.push(
      { title: "net", cell: (row) => row.net },
      { title: "range", cell: (row) => row.range },
      { title: "p", cell: (row) => row.p },
    );
  return table(columns, changes, 15);
}

/**
 * @param {Sentence} sentence
 * @param {string} className
 */
function paragraph({ text, names }, className) {
  return element("p", className, `${text} ${names.map(visible).join(", ")}`.trimEnd());
}

/** @param {Verdict | null} verdict */
export function differenceSection(verdict) {
  if (!verdict) return null;
  const { outcome, headline, warnings, notes, rows, tested } = verdict;
  // Noise may be larger than a real change, and must not push it off the first page.
  const rank = (/** @type {Change} */ row) => (row.verdict === "FAIL" ? 0 : row.tint ? 1 : 2);
  const ranked = [...rows].sort((a, b) => rank(a) - rank(b));
  const hasFailed = outcome === "fail" || outcome === "runs-failed";
  return section(
    "difference",
    "Verdict",
    element("p", hasFailed ? "outcome failure" : "outcome", headline),
    ...warnings.map((warning) => paragraph(warning, "failure")),
    ...(rows.length > 0 ? [changeTable(ranked, tested)] : []),
    ...notes.map((note) => paragraph(note, "hint")),
  );
}
