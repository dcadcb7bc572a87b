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

/* After a row's name: whether it is an estimate, and what its probes cost if that matters. A row
 * that shows only zones has no samples in it. */
enum rtt_row_scope { RTT_ZONES_ONLY, RTT_WHOLE_TIMER };
void rtt_put_marks(struct rtt_report *report, const rt_timing_timer_stats *timer,
                   enum rtt_row_scope scope);

/* Histograms, subjects, counters, threads and tasks. */
void rtt_put_details(struct rtt_report *report);

/* The clock, the denominator and the problems. `outline` may be NULL. */
void rtt_put_closing_notes(struct rtt_report *report, struct rtt_whole whole,
                           const struct rtt_outline *outline);

#endif
