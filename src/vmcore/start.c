/* The library's life in a process: load, first use, fork and exit. This file wires the layers
 * together.
 *
 * The first use may be a probe under the lock of the host's allocator, so starting never allocates.
 * What the settings need of malloc or of a thread is prepared at load. It is prepared again after
 * the first use, for a host that has set them itself. */
#include "backend/builtin.h"
#include "base/setting.h"
#include "base/text.h"
#include "collect/capture.h"
#include "collect/take.h"
#include "output/output.h"
#include "output/stop.h"
#include "probe/first-use.h"
#include "probe/selection.h"

#include <errno.h>

static atomic_bool start_has_account, start_is_loaded, start_is_done, start_is_prepared;
static atomic_bool start_has_late_handler;

int rt_timing_set_clock(rt_timing_clock read)
{
    if (!read)
        return rtt_fail(EINVAL);
    rtt_start();
    if (rtt_records())
        return rtt_fail(EBUSY);
    rtt_source_inject(read);
    rtt_begin_account();
    return 0;
}

static void start_read_columns(const char *list)
{
    for (size_t length; list && *list; list += length + (list[length] != '\0')) {
        length = strcspn(list, ",; \t\r\n");
        if (rtt_spells(list, length, "user-system")) {
            if (!rtt_add_columns(RT_TIMING_COLUMN_USER_SYSTEM))
                rtt_warn("RT_TIMING_COLUMNS: this system cannot tell user time from system time");
        } else if (rtt_spells(list, length, "bytes"))
            rtt_add_columns(RT_TIMING_COLUMN_BYTES);
        else if (length > 0)
            rtt_warn("RT_TIMING_COLUMNS: \"%.*s\" is not user-system or bytes", (int)length, list);
    }
}

static void start_read_settings(void)
{
    rtt_source = rtt_choose_source(rtt_setting("RT_TIMING_CLOCK"), rtt_trusted_counter());
    rtt_read_selection_settings();
    start_read_columns(rtt_setting("RT_TIMING_COLUMNS"));
    if (rtt_setting_amount("RT_TIMING_STRICT", 1, "1 or 0"))
        rt_timing_strict(1);
    rtt_read_timeline_settings();
}

static void start_prepare(void)
{
    int saved = errno;
    rtt_backends_prepare();
    rtt_output_prepare();
    errno = saved;
}

static void start_in_child(void)
{
    int saved = errno;
    rtt_snapshots_forked();
    if (RTT_PEEK(start_is_done)) {
        rtt_problems_clear();
        rtt_counters_forked();
        rtt_timeline_empty();
        rtt_threads_forked();
    }
    rtt_output_forked();
    RTT_PUT(start_is_prepared, false);
    errno = saved;
}

/* No lock is taken before a fork, which might come from a signal handler. What the lock guards is
 * whole at every moment, so the child only needs it released.
 *
 * The rest is better done after the fork handlers that the host has by its first use, as one may
 * restart its injected clock. But a probe cannot add a handler, so this one stands in
 * until then. */
static void start_early_in_child(void)
{
    rtt_reset_lock();
    if (!RTT_PEEK(start_has_late_handler))
        start_in_child();
}

/* At load, or at a first use that comes before that. */
static void start_account(void)
{
    if (atomic_exchange(&start_has_account, true))
        return;
    rtt_begin_account();
    rtt_threads_start();
}

__attribute__((constructor(101))) static void start_at_load(void)
{
    start_account();
    rtt_call_after_fork(start_early_in_child);
    start_prepare();
    RTT_PUT(start_is_loaded, true);
}

/* False for a call that the start itself has led to. */
static bool start_once(void)
{
    if (RTT_PEEK(start_is_done))
        return true;
    if (rtt_holds_lock())
        return false;
    int saved = errno;
    rtt_lock();
    if (!RTT_GET(start_is_done)) {
        start_account();
        rtt_add_cacao_table();
        start_read_settings();
        rtt_backends_start();
        rtt_output_start();
        RTT_PUT(start_is_done, true);
    }
    rtt_unlock();
    errno = saved;
    return true;
}

void rtt_start(void)
{
    if (RTT_LIKELY(RTT_PEEK(start_is_prepared)) || !start_once() || !RTT_PEEK(start_is_loaded) ||
        atomic_exchange(&start_is_prepared, true))
        return;
    if (!RTT_GET(start_has_late_handler)) {
        rtt_call_after_fork(start_in_child);
        RTT_PUT(start_has_late_handler, true);
    }
    start_prepare();
}

/* A host that sets the variables itself and then only probes would never get its reports. So the
 * first probe prepares too, unless it may be inside the host's own allocator. */
bool rtt_start_in_probe(void)
{
    bool is_first_use = !RTT_PEEK(start_is_done);
    if (!start_once())
        return false;
    if (is_first_use && RTT_PEEK(start_is_loaded) && rtt_malloc_is_the_systems())
        start_prepare();
    rtt_stop_catch_early();
    return true;
}

void rt_timing_output_finish(void)
{
    rtt_output_finish();
}

/* The lowest priority runs last, after the host's atexit handlers and destructors. */
__attribute__((destructor(101))) static void start_at_exit(void)
{
    char message[RTT_SELECTION_MESSAGE_BYTES];
    if (rtt_describe_unknown_names(message))
        rtt_warn("%s", message);
    rtt_output_finish();
    rtt_warn_if_timeline_is_full();
    /* If the library is being unloaded, threads that end later must not call into it. */
    rtt_stop_watching_threads();
}
