/* The words for the public enums. Stored reports hold them, so they never change. */
#include "report/report.h"

const struct rtt_word rtt_role_words[] = {
    {"compilation", RT_TIMING_ROLE_COMPILATION},
    {"recompilation", RT_TIMING_ROLE_RECOMPILATION},
    {"gc", RT_TIMING_ROLE_GC},
    {"gc-pause", RT_TIMING_ROLE_GC_PAUSE},
    {"gc-safepoint", RT_TIMING_ROLE_GC_SAFEPOINT},
    {"gc-mark", RT_TIMING_ROLE_GC_MARK},
    {"gc-sweep", RT_TIMING_ROLE_GC_SWEEP},
    {"allocations", RT_TIMING_ROLE_ALLOCATIONS},
    {"bytes", RT_TIMING_ROLE_BYTES},
    {"lock-conflicts", RT_TIMING_ROLE_LOCK_CONFLICTS},
    {"full-gc", RT_TIMING_ROLE_FULL_GC},
    {"full-gc-reason", RT_TIMING_ROLE_FULL_GC_REASON},
    {NULL, 0},
};

const struct rtt_word rtt_task_kind_words[] = {
    {"implicit", RT_TIMING_TASK_IMPLICIT},
    {"undeferred", RT_TIMING_TASK_UNDEFERRED},
    {"waiting", RT_TIMING_TASK_WAITING},
    {"deferred", RT_TIMING_TASK_DEFERRED},
    {"async running", RT_TIMING_TASK_ASYNC_RUNNING},
    {NULL, 0},
};

const struct rtt_word rtt_task_type_words[] = {
    {"tied", RT_TIMING_TASK_TIED},
    {"untied", RT_TIMING_TASK_UNTIED},
    {NULL, 0},
};

const struct rtt_word rtt_unit_words[] = {
    {"count", RT_TIMING_COUNT},
    {"bytes", RT_TIMING_BYTES},
    {NULL, 0},
};

const char *rtt_word_for(const struct rtt_word *words, unsigned value)
{
    while (words->name && words->value != value)
        words++;
    return words->name ? words->name : "unknown";
}
