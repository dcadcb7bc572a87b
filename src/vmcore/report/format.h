/* What the formats share. Each is one function from a snapshot to a sink, listed in report.c. */
#ifndef RTT_FORMAT_H
#define RTT_FORMAT_H

#include "report/escape.h"
#include "report/number.h"
#include "report/report.h"
#include "snapshot/snapshot.h"

struct rtt_report {
    struct rtt_sink *out;
    const rt_timing_snapshot *snapshot;
    const struct rtt_report_options *options; /* never NULL */
};

void rtt_write_table(struct rtt_report *report);
void rtt_write_tree(struct rtt_report *report);
void rtt_write_flat(struct rtt_report *report);
void rtt_write_json(struct rtt_report *report);
void rtt_write_csv(struct rtt_report *report);
void rtt_write_folded(struct rtt_report *report);
void rtt_write_pprof(struct rtt_report *report);
void rtt_write_prometheus(struct rtt_report *report);
void rtt_write_trace(struct rtt_report *report);
void rtt_write_html(struct rtt_report *report);
void rtt_write_tasks(struct rtt_report *report);
void rtt_write_summary(struct rtt_report *report);
void rtt_write_long(struct rtt_report *report);
void rtt_write_overview(struct rtt_report *report);
void rtt_write_worst(struct rtt_report *report);
void rtt_write_markdown(struct rtt_report *report);

/* Parts of one format that another uses. */
void rtt_write_cacao_table(struct rtt_report *report);
void rtt_put_table_rows(struct rtt_report *report);
void rtt_put_json_report(struct rtt_report *report, bool with_timeline);
void rtt_put_json_members(struct rtt_report *report, bool with_timeline); /* with no closing } */
void rtt_put_summary_line(struct rtt_sink *out, const rt_timing_snapshot *snapshot);

/* Zeroed room for `count` items, or NULL after failing the report. */
void *rtt_report_alloc(struct rtt_report *report, size_t count, size_t size);

#endif
