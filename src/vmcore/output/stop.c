#include "output/stop.h"

#include "base/setting.h"
#include "base/stream.h"

#include <signal.h>

enum {
    STOP_NAP_NS = 10000000,
    /* A report thread that uses no CPU for so long may need a lock that the signal's
     * thread holds. */
    STOP_STALL_NS = 500000000,
    /* Some hosts handle a signal only if they find its default action in place as they start. */
    STOP_GRACE_NS = 50000000
};

static struct {
    const struct rtt_stop_reporter *_Atomic reporter;
    int64_t grace_end_ns;
    atomic_bool has_tried_terminate;
    bool has_tried_interrupt;

    atomic_int number; /* of the first signal, or 0 */
    _Atomic int64_t deadline_ns;
    atomic_bool has_timer, is_exiting;
} stop;

static int64_t stop_now(void)
{
    return rtt_read_system_clock(RTT_WALL_CLOCK);
}

/* After this the handler may return: the signal comes again when the time is up. */
static bool stop_set_timer(int number, int64_t deadline_ns)
{
    if (!atomic_load(&stop.has_timer) && rtt_raise_later(number, deadline_ns - stop_now()))
        atomic_store(&stop.has_timer, true);
    return atomic_load(&stop.has_timer);
}

/* Returns true to let the thread that the signal stopped run on, and false to give the
 * report up. */
static bool stop_await_report(int number, int64_t deadline_ns)
{
    int64_t used_ns = -1, progress_ns = stop_now();
    for (int64_t now_ns; (now_ns = stop_now()) >= 0 && now_ns < deadline_ns;
         rtt_sleep(STOP_NAP_NS)) {
        int64_t was_used_ns = used_ns;
        used_ns = atomic_load(&stop.reporter)->urge();
        progress_ns = used_ns != was_used_ns ? now_ns : progress_ns;
        /* The report at exit may be this thread's own work. */
        if (atomic_load(&stop.is_exiting)) {
            stop_set_timer(number, deadline_ns);
            return true;
        }
        if (now_ns - progress_ns > STOP_STALL_NS && stop_set_timer(number, deadline_ns))
            return true;
    }
    return false;
}

static void stop_on_signal(int number)
{
    /* A later handler of the host's has passed it on to what it took for another of the host's. */
    if (!rtt_is_handled_by(number, stop_on_signal))
        return;
    /* The child of a vfork shares this memory, and must leave it alone. */
    if (!atomic_load(&stop.reporter)->exists() && !atomic_load(&stop.is_exiting))
        rtt_die_of(number);
    int none = 0;
    int64_t unset = 0;
    atomic_compare_exchange_strong(&stop.deadline_ns, &unset, stop_now() + RTT_PATIENCE_NS);
    atomic_compare_exchange_strong(&stop.number, &none, number);
    if (!stop_await_report(number, atomic_load(&stop.deadline_ns)))
        rtt_stop_if_pending();
}

bool rtt_stop_is_wanted(void)
{
    /* So that a bad value is warned of once. */
    static atomic_bool is_off;
    const char *name = "RT_TIMING_REPORT_ON_STOP";
    int64_t amount = atomic_load(&is_off) ? 0 : rtt_setting_amount(name, 1, "1 or 0");
    if (!amount && rtt_setting(name))
        atomic_store(&is_off, true);
    return amount != 0;
}

void rtt_stop_start(const struct rtt_stop_reporter *reporter)
{
    stop.grace_end_ns = stop_now() + STOP_GRACE_NS;
    atomic_store(&stop.reporter, reporter);
}

void rtt_stop_catch_early(void)
{
    if (atomic_load(&stop.reporter) && !rtt_host_is_to_inspect_signals() &&
        !atomic_exchange(&stop.has_tried_terminate, true))
        rtt_replace_default_action(SIGTERM, stop_on_signal);
}

int64_t rtt_stop_catch_late(void)
{
    if (!atomic_load(&stop.reporter) || stop.has_tried_interrupt)
        return INT64_MAX;
    int64_t wait_ns = stop.grace_end_ns - stop_now();
    if (wait_ns > 0 || rtt_host_is_to_inspect_signals())
        return wait_ns > 0 ? wait_ns : STOP_GRACE_NS;
    rtt_stop_catch_early();
    rtt_replace_default_action(SIGINT, stop_on_signal);
    stop.has_tried_interrupt = true;
    return INT64_MAX;
}

bool rtt_stop_is_pending(void)
{
    return atomic_load(&stop.number) != 0;
}

void rtt_stop_if_pending(void)
{
    if (rtt_stop_is_pending())
        rtt_die_of(atomic_load(&stop.number));
}

void rtt_stop_leave_to_exit(void)
{
    atomic_store(&stop.is_exiting, true);
}

bool rtt_stop_is_left_to_exit(void)
{
    return atomic_load(&stop.is_exiting);
}

void rtt_stop_finish(void)
{
    if (!atomic_load(&stop.reporter))
        return;
    rtt_restore_default_action(SIGINT, stop_on_signal);
    rtt_restore_default_action(SIGTERM, stop_on_signal);
    rtt_stop_if_pending();
}

void rtt_stop_forked(void)
{
    atomic_store(&stop.number, 0);
    atomic_store(&stop.deadline_ns, 0);
    atomic_store(&stop.has_timer, false);
}
