/* The report formats, for the code that chooses one: the library's output and the command. */
#ifndef RTT_REPORT_H
#define RTT_REPORT_H

#include "rt-timing.h"

#include <stdbool.h>

enum rtt_order {
    RTT_USUAL_ORDER,
    RTT_BY_TOTAL,
    RTT_BY_SELF,
    RTT_BY_WALL,
    RTT_BY_COUNT,
    RTT_BY_NAME
};

struct rtt_report;

/* A format ignores the options that it has no use for. */
struct rtt_report_options {
    bool colour;                        /* the output is a terminal that wants it */
    const char *title;                  /* html: what to call the snapshot, such as its file */
    const rt_timing_snapshot *baseline; /* html: the older of two inputs, or NULL */
    const char *baseline_title;
    const void *verdict; /* html: on the two, for these to write as JSON and as text; or NULL */
    void (*write_verdict_data)(struct rtt_report *report);
    void (*write_verdict_text)(struct rtt_report *report);
    enum rtt_order order; /* the caller has put the snapshot's timers in this order */
    int depth;            /* of the trees that are drawn, or 0 for all of it */
    bool keeps_recursion; /* tree: a line for each level of a recursion */
    const char *series; /* prometheus: the label that sets its series apart from others', or NULL */
};

struct rtt_format {
    const char *name;
    const char *extensions; /* lower case, each with its first dot and followed by a space */
    bool is_binary;
    bool names_its_file;
    bool wants_timeline, shows_events;
    void (*write)(struct rtt_report *report); /* NULL if the minimal build leaves it out */
};

/* Ends with an entry whose name is NULL. */
extern const struct rtt_format rtt_formats[];

/* Both ignore letter case, and give NULL if there is no such format. Of two extensions the longer
 * wins, so "run.trace.json" is a trace. */
const struct rtt_format *rtt_format_named(const char *name);
const struct rtt_format *rtt_format_of_path(const char *path);

/* A value for `series`: the file's name, which no other in its folder has; or for a stream or a
 * NULL path, the program's. */
const char *rtt_series_name(const rt_timing_snapshot *snapshot, const char *path);

/* Writes and flushes; `options` may be NULL. Returns 0 or an errno value. A closed pipe raises no
 * signal. Unlike the public calls, this does not count a failure as a problem. */
int rtt_report_write(const rt_timing_snapshot *snapshot, FILE *file,
                     const struct rtt_format *format, const struct rtt_report_options *options);

/* Turns each \xhh in a text from a JSON report back into its byte, in place. */
void rtt_report_unescape(char *text);

/* The words that reports use for the public enums. Each list ends with a NULL name. */
struct rtt_word {
    const char *name;
    unsigned value;
};
extern const struct rtt_word rtt_role_words[];
extern const struct rtt_word rtt_task_kind_words[];
extern const struct rtt_word rtt_task_type_words[];
extern const struct rtt_word rtt_unit_words[];

/* The name for a value, or "unknown". */
const char *rtt_word_for(const struct rtt_word *words, unsigned value);

#endif
