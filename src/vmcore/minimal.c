/* What the minimal build has in place of report files, back ends, the timeline, worst runs,
 * the history and the summary line. packaging/two-file.sh says which files it stands in for. */
#include "backend/builtin.h"
#include "base/setting.h"
#include "base/warn.h"
#include "collect/capture.h"
#include "collect/spans.h"
#include "output/output.h"
#include "output/stop.h"
#include "probe/dispatch.h"
#include "probe/problem.h"
#include "probe/ring.h"
#include "probe/timeline.h"
#include "probe/watch.h"
#include "snapshot/store.h"

#include <errno.h>

/* ---- Public calls ---- */

int rt_timing_report_to(const char *path, const char *format)
{
    (void)path, (void)format;
    return rtt_fail(ENOTSUP);
}

int rt_timing_output(const char *path, const char *format)
{
    return rt_timing_report_to(path, format);
}

int rt_timing_summary(const rt_timing_snapshot *snapshot, const char *message, char *buffer,
                      size_t size)
{
    (void)snapshot, (void)message;
    if (buffer && size > 0)
        *buffer = '\0';
    return rtt_fail(ENOTSUP);
}

int rt_timing_timeline(size_t events)
{
    (void)events;
    return rtt_fail(ENOTSUP);
}

int rt_timing_timeline_last(size_t events)
{
    return rt_timing_timeline(events);
}

int rt_timing_timeline_min(int64_t wall_ns)
{
    (void)wall_ns;
    return rtt_fail(ENOTSUP);
}

int rt_timing_history(int64_t span_ns)
{
    (void)span_ns;
    return rtt_fail(ENOTSUP);
}

int rt_timing_end_span(void)
{
    return rtt_fail(ENOTSUP);
}

void rt_timing_continued(void)
{
    rtt_problem(RTT_NOT_BUILT, 0);
}

void rt_timing_estimate(int index, int64_t runs, int64_t cpu_ns, int64_t error_ns)
{
    (void)index, (void)runs, (void)cpu_ns, (void)error_ns;
    rt_timing_continued();
}

void rt_timing_probe_cost(int index, int64_t cpu_ns)
{
    rt_timing_estimate(index, 0, cpu_ns, 0);
}

void rt_timing_add_subject(int index, const char *key, int64_t ns)
{
    (void)key;
    rt_timing_probe_cost(index, ns);
}

int rt_timing_attach(const rt_timing_backend *backend)
{
    (void)backend;
    return rtt_fail(ENOTSUP);
}

int rt_timing_attach_builtin(const char *name)
{
    (void)name;
    return rtt_fail(ENOTSUP);
}

/* ---- Report files, and all settings that are left out ---- */

void rtt_output_start(void)
{
    static const char settings[][26] = {
        "RT_TIMING_OUTPUT",   "RT_TIMING_FORMAT",          "RT_TIMING_INTERVAL",
        "RT_TIMING_SIGNAL",   "RT_TIMING_BACKENDS",        "RT_TIMING_SEND",
        "RT_TIMING_TIMELINE", "RT_TIMING_TIMELINE_MIN",    "RT_TIMING_HISTORY",
        "RT_TIMING_WORST",    "RT_TIMING_TIMELINE_TIMERS", "RT_TIMING_REPORT_ON_STOP"};
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
        if (rtt_setting(settings[i]))
            rtt_warn("%s is ignored: this is a minimal build of rt-timing", settings[i]);
    }
}

/* clang-format off */
void rtt_output_prepare(void) {}
void rtt_output_forked(void) {}
void rtt_output_finish(void) {}
void rtt_stop_catch_early(void) {}

/* ---- Back ends and the timeline, which are never on ---- */

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

void rtt_backends_prepare(void) {}
void rtt_backends_start(void) {}
uint64_t rtt_nesting_backends(void) { return 0; }
void rtt_send_begin(struct rtt_frame *frame, uint64_t backends) {}
void rtt_send_end(const struct rtt_frame *frame, uint64_t backends) {}
void rtt_send_text(const struct rtt_frame *frame, const char *text, size_t length) {}
void rtt_send_counter(int counter, const char *name, enum rt_timing_unit unit, int64_t value) {}
void rtt_send_stack_left(const struct rtt_frame *top) {}
void rtt_send_stack_entered(struct rtt_frame *top, bool is_switch) {}

atomic_uint rtt_timeline_era;
atomic_bool rtt_timeline_has_ring;

void rtt_read_timeline_settings(void) {}
void rtt_warn_if_timeline_is_full(void) {}
bool rtt_timeline_make_room(struct rtt_record *record) { return false; }
void rtt_timeline_text(struct rtt_record *record, const struct rtt_frame *frame, const char *text,
                       size_t length) {}
void rtt_timeline_counter(struct rtt_record *record, int counter, int64_t value) {}
void rtt_timeline_new_thread(struct rtt_record *record) {}
void rtt_timeline_rename_thread(const struct rtt_record *record) {}
struct rtt_timeline_view rtt_view_timeline(void) { return (struct rtt_timeline_view){0}; }
void rtt_timeline_empty(void) {}

bool rtt_ring_make_room(struct rtt_record *record, struct rtt_frame *frame) { return false; }
void rtt_ring_begin(struct rtt_record *record, struct rtt_frame *frame) {}
void rtt_ring_end(struct rtt_record *record, const struct rtt_frame *frame) {}
void rtt_ring_text(struct rtt_record *record, const struct rtt_frame *frame, const char *text,
                   size_t length) {}
int64_t rtt_ring_excess(void) { return 0; }
bool rtt_copy_ring(struct rtt_ring_copy *copy) { return true; }
bool rtt_collect_ring(rt_timing_snapshot *snapshot, int first_timer,
                      const struct rtt_ring_copy *copy) { return true; }

/* ---- Worst runs and the history, which no snapshot has ---- */

atomic_bool rtt_has_watched_timers;

bool rtt_begin_split(struct rtt_record *record, struct rtt_frame *frame,
                     const struct rtt_node *node) { return false; }
void rtt_begin_spilled_part(const struct rtt_frame *frame) {}
void rtt_count_spilled_part(struct rtt_record *record, const struct rtt_frame *frame,
                            int64_t run_ns) {}
void rtt_hold_splits(struct rtt_record *record) {}
void rtt_resume_splits(struct rtt_record *record, const struct rtt_frame *top) {}
void rtt_open_branches(struct rtt_record *record, const struct rtt_frame *top) {}
void rtt_keep_run_start(const struct rtt_record *record, const struct rtt_frame *frame) {}
void rtt_offer_zone(struct rtt_record *record, const struct rtt_frame *frame, uint64_t flags) {}
void rtt_offer_stopwatch(struct rtt_record *record, const struct rtt_frame *stopwatch) {}
void rtt_offer_run(struct rtt_record *record, int timer, int64_t cpu_ns, int64_t wall_ns,
                   int64_t from_ns, const rtt_cell *key) {}
void rtt_forget_worst_runs(int64_t since_ns) {}
bool rtt_collect_worst_runs(rt_timing_snapshot *snapshot, const struct rtt_timer_set *timers,
                            const struct rtt_record *only, int64_t since_ns) { return true; }

const struct rtt_history *rtt_hold_history(void) { return NULL; }
bool rtt_add_history(rt_timing_snapshot *snapshot, const struct rtt_history *history)
{ return true; }
void rtt_release_history(const struct rtt_history *history) {}
void rtt_history_forked(void) {}

void rtt_free_worst_run(rt_timing_worst_run *run) {}
bool rtt_transfer_worst_runs(const struct rtt_transfer *transfer) { return true; }
void rtt_trim_worst_runs(rt_timing_snapshot *snapshot) {}

void rtt_free_span(struct rtt_span *span) {}
bool rtt_snapshot_continue_history(rt_timing_snapshot *later, rt_timing_snapshot *earlier)
{ return true; }
bool rtt_copy_history(const struct rtt_transfer *transfer) { return true; }
bool rtt_cut_history(const struct rtt_transfer *transfer) { return true; }
bool rtt_merge_history(const struct rtt_transfer *transfer) { return true; }

/* NOLINTEND(misc-unused-parameters) */
#pragma GCC diagnostic pop
/* clang-format on */
