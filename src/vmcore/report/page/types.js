// The data that html.c puts into the page. Only the type checker reads this file.

/** @typedef {number | null} Figure Nanoseconds, bytes or a count; null if it is not known. */

/**
 * @typedef {object} Timer
 * @property {string} name
 * @property {string} label
 * @property {string | null} parent
 * @property {boolean} enabled
 * @property {boolean} phase
 * @property {Figure} count
 * @property {Figure} total_ns
 * @property {Figure} self_ns
 * @property {Figure} table_ns
 * @property {Figure} wall_ns
 * @property {Figure} self_wall_ns
 * @property {Figure} longest_ns
 * @property {Figure} estimated_ns
 * @property {Figure} error_ns
 * @property {Figure} probe_ns
 * @property {Figure} [subject_floor_ns]
 * @property {Figure} user_ns
 * @property {Figure} system_ns
 * @property {Figure} bytes
 * @property {{file: string, line: number} | null} location
 * @property {{is_wall: boolean, p50_ns: Figure, p99_ns: Figure, longest_ns: Figure} | null} histogram
 */

/** @typedef {{timer: string, key: string, count: Figure, total_ns: Figure}} Subject */
/** @typedef {{name: string, unit: string, gauge: boolean, value: number, peak: Figure}} Counter */

/**
 * @typedef {object} WorstRun
 * @property {string} timer
 * @property {Figure} start_ns
 * @property {Figure} cpu_ns
 * @property {Figure} wall_ns
 * @property {string | null} thread
 * @property {(string | null)[]} path
 * @property {string | null} subject
 * @property {Record<string, Figure>} parts
 * @property {Record<string, number>} gauges
 */

/**
 * @typedef {object} SpanTimer
 * @property {Figure} count
 * @property {Figure} self_ns
 * @property {Figure} total_ns
 * @property {Figure} [table_ns]
 * @property {Figure} [wall_ns]
 * @property {Figure} [estimated_ns]
 * @property {Figure} [error_ns]
 */

/**
 * @typedef {object} Span
 * @property {number} start_ns
 * @property {number} end_ns
 * @property {Figure} cpu_ns
 * @property {Record<string, SpanTimer>} timers Those that ran.
 * @property {Record<string, number>} counters Those that changed.
 */

/**
 * @typedef {object} Report The JSON format, without the timeline.
 * @property {string} clock
 * @property {Figure} [clock_step_ns]
 * @property {string | null} program
 * @property {{elapsed_ns: Figure, cpu_ns: Figure, threads: Figure, processes: Figure}} totals
 * @property {Timer[]} timers
 * @property {{timer: string | null, estimated_ns?: Figure}[]} tree
 * @property {Counter[]} counters
 * @property {Figure} length_ns
 * @property {WorstRun[]} worst
 * @property {Span[]} history
 * @property {Subject[]} subjects Those that are sure to be among the costliest.
 * @property {Subject[]} [minor_subjects]
 * @property {{name: string, id: Figure, threads: Figure, cpu_ns: Figure,
 *             unattributed_ns: Figure}[]} threads
 * @property {{function: string, priority: number, kind: string, type: string, count: Figure,
 *             total_ns: Figure, mean_ns: Figure, estimated_ns?: Figure,
 *             error_ns?: Figure}[]} tasks
 * @property {{kind: string, message: string, count: Figure}[]} problems
 */

/**
 * @typedef {object} Run
 * @property {string | null} title
 * @property {Report} report
 * @property {number[][]} outline Depth first: [timer, parent, total, self, count, wall], and then
 *     [estimated, error] for an estimate. -1 is a folded path, the top, or an unknown figure.
 * @property {number} unattributed Or -1.
 * @property {number} whole The denominator of shares.
 * @property {string} wholeName
 * @property {string[]} notes
 */

/**
 * @typedef {object} Change A row of a verdict, as text.
 * @property {string} title
 * @property {string | null} timer Whose time it is.
 * @property {string} marks
 * @property {string} verdict
 * @property {string} old
 * @property {string} new
 * @property {string} difference
 * @property {string} percent
 * @property {string} net
 * @property {string} range
 * @property {string} p
 * @property {number} tint Its net change in percent, at most 100; 0 unless it is more than noise.
 */

/** @typedef {{text: string, names: string[]}} Sentence */

/**
 * @typedef {object} Verdict
 * @property {"ok" | "undecided" | "fail" | "runs-failed"} outcome
 * @property {string} headline
 * @property {boolean} tested
 * @property {Sentence[]} warnings
 * @property {Sentence[]} notes
 * @property {Change[]} rows
 */

export {};
