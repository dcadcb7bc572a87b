#include "output/trigger.h"

#include "base/setting.h"
#include "base/text.h"
#include "base/warn.h"
#include "collect/spans.h"
#include "output/stop.h"
#include "probe/first-use.h"
#include "probe/record.h"

#include <errno.h>

enum { TRIGGER_MILLISECOND = 1000000 };

/* How often to look whether the host has any thread left, and where threads cannot be counted, how
 * long to wait for one to make its first probe. */
#define TRIGGER_LOOK_NS (100 * (int64_t)TRIGGER_MILLISECOND)
#define TRIGGER_GRACE_NS (3 * (int64_t)RTT_NS_PER_SECOND)

enum { TRIGGER_SIGNALLED = 1, TRIGGER_STOP = 2, TRIGGER_NEWS = 4 };

static struct {
    int64_t interval_ns; /* or 0 */
    bool has_signal, has_stop;
    const struct rtt_trigger_client *_Atomic client; /* set after those three */
    _Atomic int64_t span_ns;                         /* of the history, or 0 */

    atomic_int requests;
    atomic_int process;    /* the one that has the thread, or 0 */
    atomic_int is_running; /* the thread has not ended */
    atomic_int error;      /* why it could not be started, until that has been told */
    atomic_bool is_stopped;

    /* The thread that prepared ours has ended. Until then, ours cannot be the last. */
    atomic_bool is_orphan;
    uintptr_t thread;
    _Atomic rtt_thread self; /* as the thread has found, or 0 */
} trigger;

static int64_t trigger_now(void)
{
    return rtt_read_system_clock(RTT_WALL_CLOCK);
}

static void trigger_request(int request)
{
    atomic_fetch_or(&trigger.requests, request);
    rtt_wake(&trigger.requests);
}

static void trigger_on_signal(int number)
{
    (void)number;
    trigger_request(TRIGGER_SIGNALLED);
}

static bool trigger_has_thread(void)
{
    return atomic_load(&trigger.process) == rtt_process_id() && atomic_load(&trigger.is_running);
}

static int64_t trigger_urge(void)
{
    trigger_request(TRIGGER_NEWS);
    rtt_thread self = atomic_load(&trigger.self);
    return self ? rtt_thread_time(self) : 0;
}

static void trigger_on_orphaned(void *unused)
{
    (void)unused;
    atomic_store(&trigger.is_orphan, true);
    trigger_request(TRIGGER_NEWS);
}

static bool trigger_has_timed_threads(void)
{
    for (const struct rtt_record *record = rtt_records(); record; record = record->next)
        if (RTT_GET(record->owner.id) && !RTT_GET(record->owner.has_ended) &&
            RTT_GET(record->owner.thread) != rtt_this_thread())
            return true;
    return false;
}

/* A process ends with its last thread, and ours must not keep it alive. Where threads cannot be
 * counted, the host counts as gone when it has had no timed thread for a while. */
static bool trigger_host_is_gone(const struct rtt_trigger_client *client, int64_t *seen_ns)
{
    if (!atomic_load(&trigger.is_orphan))
        return false;
    int threads = rtt_count_threads();
    if (threads >= 0)
        return threads <= 1 + (client && client->has_own_thread());
    if (!*seen_ns || trigger_has_timed_threads())
        *seen_ns = trigger_now();
    return trigger_now() - *seen_ns > TRIGGER_GRACE_NS;
}

static int64_t trigger_sooner(int64_t a_ns, int64_t b_ns)
{
    return a_ns < b_ns ? a_ns : b_ns;
}

static void trigger_serve(void)
{
    int64_t due_ns = 0, seen_ns = 0;
    for (;;) {
        int requests = atomic_exchange(&trigger.requests, 0);
        const struct rtt_trigger_client *client = atomic_load(&trigger.client);
        if (client && rtt_stop_is_pending() && !(requests & TRIGGER_STOP)) {
            client->report();
            /* An exit that has begun since may have made that report give way to its own. */
            if (!rtt_stop_is_left_to_exit())
                rtt_stop_if_pending();
        }
        if (requests & TRIGGER_STOP)
            return;
        if (trigger_host_is_gone(client, &seen_ns)) {
            if (client)
                client->outlive_host();
            return;
        }
        bool is_due = requests & TRIGGER_SIGNALLED || (due_ns && trigger_now() >= due_ns);
        if (client && is_due)
            client->report();
        if (client && trigger.interval_ns && (is_due || !due_ns))
            due_ns = trigger_now() + trigger.interval_ns;

        int64_t span_ns = atomic_load(&trigger.span_ns);
        int64_t wait_ns = span_ns ? rtt_end_span_if_due(span_ns) : INT64_MAX;
        wait_ns = trigger_sooner(wait_ns, rtt_stop_catch_late());
        if (due_ns)
            wait_ns = trigger_sooner(wait_ns, due_ns - trigger_now());
        if (atomic_load(&trigger.is_orphan))
            wait_ns = trigger_sooner(wait_ns, TRIGGER_LOOK_NS);
        rtt_wait_while(&trigger.requests, 0, wait_ns);
    }
}

static void *trigger_run(void *unused)
{
    (void)unused;
    atomic_store(&trigger.self, rtt_this_thread());
    rtt_name_own_thread("rt-timing");
    trigger_serve();
    atomic_store(&trigger.is_running, false);
    rtt_wake(&trigger.is_running);
    return NULL;
}

static void trigger_tell_error(void)
{
    bool has_client = atomic_load(&trigger.client);
    int error =
        has_client || atomic_load(&trigger.span_ns) ? atomic_exchange(&trigger.error, 0) : 0;
    if (error)
        rtt_warn("%s: cannot start a thread: %s",
                 has_client ? "no report before exit" : "no history", rtt_error_text(error));
}

/* Nanoseconds, 0 for none, or -1. */
static int64_t trigger_parse_span(const char *setting)
{
    size_t length = rtt_trim(&setting, strlen(setting));
    if (rtt_spells(setting, length, "on") || rtt_spells(setting, length, "off"))
        return length == strlen("on") ? RTT_NS_PER_SECOND : 0;
    int64_t ns = rtt_parse_duration(setting);
    return ns == 0 || ns >= TRIGGER_MILLISECOND ? ns : -1;
}

bool rtt_trigger_keeps_history(void)
{
    const char *span = rtt_setting("RT_TIMING_HISTORY");
    return atomic_load(&trigger.span_ns) || (span && trigger_parse_span(span) > 0);
}

static bool trigger_needs_thread(void)
{
    if (rtt_trigger_keeps_history())
        return true;
    if (atomic_load(&trigger.client))
        return trigger.interval_ns || trigger.has_signal || trigger.has_stop;
    const char *interval = rtt_setting("RT_TIMING_INTERVAL");
    const char *signal_name = rtt_setting("RT_TIMING_SIGNAL");
    return (interval && rtt_parse_duration(interval) >= TRIGGER_MILLISECOND) ||
           (signal_name && rtt_parse_signal(signal_name) > 0) || rtt_stop_is_wanted();
}

void rtt_trigger_prepare(void)
{
    if (!trigger_needs_thread() || atomic_load(&trigger.is_stopped))
        return;
    struct rtt_shield shield;
    rtt_raise_shield(&shield);
    int process = rtt_process_id();
    if (atomic_exchange(&trigger.process, process) != process) {
        atomic_store(&trigger.is_orphan, !rtt_call_when_thread_ends(trigger_on_orphaned));
        atomic_store(&trigger.self, 0);
        atomic_store(&trigger.is_running, true);
        int error = rtt_start_thread(&trigger.thread, trigger_run, NULL);
        if (error) {
            trigger.thread = 0;
            atomic_store(&trigger.is_running, false);
            atomic_store(&trigger.error, error);
            trigger_tell_error();
        }
    }
    rtt_lower_shield(&shield);
}

static void trigger_set_span(int64_t ns)
{
    rtt_begin_history();
    atomic_store(&trigger.span_ns, ns);
    trigger_request(TRIGGER_NEWS);
}

void rtt_trigger_start_history(void)
{
    const char *setting = rtt_setting("RT_TIMING_HISTORY");
    int64_t ns = setting ? trigger_parse_span(setting) : 0;
    if (ns > 0)
        trigger_set_span(ns);
    else if (ns < 0)
        rtt_warn("RT_TIMING_HISTORY=%s is ignored: give a time of 1ms or more, such as 1s or 250ms",
                 setting);
    trigger_tell_error();
}

int rt_timing_history(int64_t span_ns)
{
    if (span_ns != 0 && span_ns < TRIGGER_MILLISECOND)
        return rtt_fail(EINVAL);
    rtt_start();
    trigger_set_span(span_ns);
    if (span_ns == 0)
        return 0;
    rtt_trigger_prepare();
    return atomic_load(&trigger.is_running) ? 0 : rtt_fail(EAGAIN);
}

static void trigger_set_interval(const char *setting)
{
    int64_t ns = rtt_parse_duration(setting);
    if (ns == 0 || ns >= TRIGGER_MILLISECOND)
        trigger.interval_ns = ns;
    else
        rtt_warn("RT_TIMING_INTERVAL=%s is ignored: give a time of 1ms or more, such as 2 (seconds)"
                 ", 0.5, 250ms or 1m",
                 setting);
}

static void trigger_set_signal(const char *setting)
{
    int number = rtt_parse_signal(setting);
    if (number < 0)
        rtt_warn("RT_TIMING_SIGNAL=%s is ignored: give USR1, USR2, HUP, QUIT, ALRM, PROF, VTALRM, "
                 "URG, IO, PWR, WINCH or RTMIN+n",
                 setting);
    else if (rtt_catch_signal(number, trigger_on_signal))
        trigger.has_signal = true;
    else
        rtt_warn("RT_TIMING_SIGNAL=%s is ignored: the program handles that signal itself", setting);
}

bool rtt_trigger_is_wanted(void)
{
    return rtt_setting("RT_TIMING_INTERVAL") || rtt_setting("RT_TIMING_SIGNAL");
}

void rtt_trigger_start(const struct rtt_trigger_client *client)
{
    static const struct rtt_stop_reporter reporter = {trigger_has_thread, trigger_urge};
    const char *interval = rtt_setting("RT_TIMING_INTERVAL");
    const char *signal_name = rtt_setting("RT_TIMING_SIGNAL");
    if (interval)
        trigger_set_interval(interval);
    if (signal_name)
        trigger_set_signal(signal_name);
    trigger.has_stop = rtt_stop_is_wanted();
    atomic_store(&trigger.client, client);
    if (trigger.has_stop)
        rtt_stop_start(&reporter);
    if (interval || signal_name || trigger.has_stop)
        trigger_request(TRIGGER_NEWS);
    trigger_tell_error();
}

/* A host's allocator may be locked now: by the fork handlers that have yet to run, by a thread that
 * the child has lost, or by the code that a signal interrupted. Then the thread is left to the next
 * call that may allocate. */
void rtt_trigger_forked(void)
{
    int process = atomic_load(&trigger.process);
    if (!process || process == rtt_process_id())
        return;
    atomic_store(&trigger.requests, 0);
    rtt_stop_forked();
    if (!rtt_threads_need_hosts_malloc())
        rtt_trigger_prepare();
}

bool rtt_trigger_stop(void)
{
    if (!atomic_load(&trigger.process) || atomic_exchange(&trigger.is_stopped, true))
        return true;
    rtt_call_when_thread_ends(NULL);
    if (atomic_load(&trigger.process) != rtt_process_id() || !trigger.thread ||
        rtt_is_calling_thread(trigger.thread))
        return true;
    trigger_request(TRIGGER_STOP);
    int64_t end_ns = trigger_now() + RTT_TRIGGER_STOP_NS;
    while (atomic_load(&trigger.is_running) && trigger_now() < end_ns)
        rtt_wait_while(&trigger.is_running, true, end_ns - trigger_now());
    if (atomic_load(&trigger.is_running))
        return false;
    rtt_join_thread(trigger.thread);
    return true;
}

/* The library may be unloaded without ever having been used. */
__attribute__((destructor)) static void trigger_at_unload(void)
{
    if (!atomic_load(&trigger.client))
        rtt_trigger_stop();
}
