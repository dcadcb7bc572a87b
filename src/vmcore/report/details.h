/* The sections that follow the timers in the reports for a terminal. Each begins with an empty
 * line, and is left out if it would have no rows. */
#ifndef RTT_DETAILS_H
#define RTT_DETAILS_H

#include "report/notes.h"

/* SGR parameters. */
#define RTT_BOLD "1"
#define RTT_FAINT "2"
#define RTT_NORMAL "0"

/* Does nothing unless the report is in colour. */
void rtt_set_style(struct rtt_report *report, const char *style);

void rtt_put_heading(struct rtt_report *report, const char *title, const char *columns);

/* A line of the words, the program, and the run's length, threads and processes. */
void rtt_put_title(struct rtt_report *report, const char *words);

/* After a row's name: whether it is an estimate, and what its probes cost if that matters. The row
 * shows `ns` of the timer's time, and `estimated_ns` of that comes from samples. */
void rtt_put_marks(struct rtt_report *report, const rt_timing_timer_stats *timer, int64_t ns,
                   int64_t estimated_ns);

/* A value of that counter, in its unit. */
struct rtt_number rtt_amount(const rt_timing_counter_stats *counter, int64_t value);

/* Of a sum of processes: each row's least, mean and most. */
void rtt_put_ranges(struct rtt_report *report);

/* Those, and histograms, subjects, counters, threads and tasks. */
void rtt_put_details(struct rtt_report *report);

/* The clock, the denominator and the problems. `outline` may be NULL. */
void rtt_put_closing_notes(struct rtt_report *report, struct rtt_whole whole,
                           const struct rtt_outline *outline);

#endif
