/* Asking a compiler for its times, in a way that nothing else shows. Where there is no such way, it
 * is not asked. */
#ifndef TOOLS_CC_REQUEST_H
#define TOOLS_CC_REQUEST_H

#include "cc/invocation.h"

#define GCC_TIMERS_MODULE "librt-timing-gcc.so"

enum gcc_report { NO_GCC_REPORT, TAKE_GCC_REPORT, COPY_GCC_REPORT };

struct request {
    const struct invocation *invocation;
    const char *record;
    char **argv;               /* to run */
    enum gcc_report on_stderr; /* what to do with a report there */
    char *setting;             /* "NAME=value", or NULL */
    char *crash_flag;
    char **traces; /* where clang will write each source's */
    int trace_count;
};

void request_begin(struct request *request, const struct invocation *invocation,
                   const char *record);

/* Call this in the process that becomes the compiler. */
void request_set_environment(const struct request *request);

/* Leaves the reports in the record, and nothing of ours outside it. */
void request_end(struct request *request, bool has_succeeded);

#endif
