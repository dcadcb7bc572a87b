#include "start.h"

#include "backend/builtin.h"
#include "base/setting.h"
#include "base/text.h"
#include "collect/take.h"
#include "output/output.h"
#include "probe/counter.h"
#include "probe/record.h"
#include "probe/selection.h"
#include "probe/timeline.h"

#include <errno.h>
#include <stdlib.h>

static pthread_once_t start_once = PTHREAD_ONCE_INIT;
static atomic_bool start_done;
static rtt_cell start_wall_ns;
static atomic_uint start_columns;

int64_t rtt_start_time(void)
{
    return RTT_PEEK(start_wall_ns);
}

unsigned rtt_columns(void)
{
    return RTT_GET(start_columns);
}

/* Turns on those that the system can measure, and returns whether that is all of them. */
static bool start_add_columns(unsigned wanted)
{
    struct rtt_usage usage;
    unsigned columns = rtt_read_usage(&usage) ? wanted : wanted & ~RT_TIMING_COLUMN_USER_SYSTEM;
    atomic_fetch_or(&start_columns, columns);
    if (columns & RT_TIMING_COLUMN_USER_SYSTEM)
        rtt_add_to_every_mode(RTT_MODE_USAGE);
    return columns == wanted;
}

int rt_timing_columns(unsigned columns)
{
    if (columns >= 2 * RT_TIMING_COLUMN_BYTES)
        return rtt_fail(EINVAL);
    rtt_lock_registry();
    bool has_all = start_add_columns(columns);
    rtt_unlock_registry();
    return has_all ? 0 : rtt_fail(ENOTSUP);
}

int rt_timing_set_clock(rt_timing_clock read)
{
    if (!read)
        return rtt_fail(EINVAL);
    rtt_lock_snapshots(); /* A periodic report may be reading the clock already. */
    bool too_late = rtt_records() != NULL;
    if (!too_late) {
        rtt_source_inject(read);
        RTT_PUT(start_wall_ns, rtt_source_wall_time());
    }
    rtt_unlock_snapshots();
    return too_late ? rtt_fail(EBUSY) : 0;
}

static void start_read_columns(const char *list)
{
    for (size_t length; list && *list; list += length + (list[length] != '\0')) {
        length = strcspn(list, ",; \t\r\n");
        if (rtt_spells(list, length, "user-system")) {
            if (!start_add_columns(RT_TIMING_COLUMN_USER_SYSTEM))
                rtt_warn("RT_TIMING_COLUMNS: this system cannot tell user time from system time");
        } else if (rtt_spells(list, length, "bytes"))
            start_add_columns(RT_TIMING_COLUMN_BYTES);
        else if (length > 0)
            rtt_warn("RT_TIMING_COLUMNS: \"%.*s\" is not user-system or bytes", (int)length, list);
    }
}

/* Reads a number, or a word for off (0) or on (`on`). Anything else is 0, after a warning. */
static int64_t start_read_amount(const char *setting, int64_t on, const char *expected)
{
    static const char *const words[] = {"off", "on", "no", "yes", "false", "true"};
    const char *text = rtt_setting(setting);
    if (!text)
        return 0;
    size_t length = rtt_trim(&text, strlen(text));
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        if (rtt_spells(text, length, words[i]))
            return i % 2 ? on : 0;
    if (length <= 18 && strspn(text, "0123456789") == length)
        return strtoll(text, NULL, 10);
    rtt_warn("%s=%s is ignored: it takes %s", setting, text, expected);
    return 0;
}

static void start_read_settings(void)
{
    rtt_source = rtt_choose_source(rtt_setting("RT_TIMING_CLOCK"), rtt_trusted_counter());
    rtt_read_selection_settings();
    start_read_columns(rtt_setting("RT_TIMING_COLUMNS"));
    if (start_read_amount("RT_TIMING_STRICT", 1, "1 or 0"))
        rt_timing_strict(1);
    int64_t events = start_read_amount("RT_TIMING_TIMELINE", 1, "on, off or a number of events");
    /* People write 1 for "on". */
    int error = events ? rtt_timeline_open(events == 1 ? RTT_DEFAULT_TIMELINE_EVENTS : events) : 0;
    if (error)
        rtt_warn("RT_TIMING_TIMELINE is ignored: %s",
                 error == ENOMEM ? "out of memory" : "the limit is 67108864 events");
}

/* No lock is taken before a fork, which might come from a signal handler. What the locks guard is
 * whole at every moment, so the child only needs them released. */
static void start_in_child(void)
{
    int saved = errno;
    pthread_mutex_init(&rtt_registry_lock, NULL);
    RTT_PUT(start_wall_ns, rtt_source_wall_time());
    rtt_problems_clear();
    rtt_snapshots_forked();
    rtt_counters_forked();
    rtt_timeline_forked();
    rtt_records_forked();
    rtt_output_forked();
    errno = saved;
}

__attribute__((constructor(101))) static void start_at_load(void)
{
    if (RTT_GET(start_wall_ns) == 0 && !rtt_source.custom)
        RTT_PUT(start_wall_ns, rtt_read_system_clock(RTT_WALL_CLOCK));
}

static void start_core(void)
{
    start_at_load();
    rtt_add_cacao_table();
    start_read_settings();
    rtt_records_start();
    pthread_atfork(NULL, NULL, start_in_child);
}

void rtt_start(void)
{
    if (RTT_LIKELY(RTT_PEEK(start_done)))
        return;
    int saved = errno;
    /* A probe from a signal handler or from the host's malloc must not wait for its own thread. */
    struct rtt_record *record = rtt_suspend_probes();
    pthread_once(&start_once, start_core);
    rtt_resume_probes(record);
    if (!atomic_exchange(&start_done, true)) {
        rtt_lock_registry();
        rtt_backends_start();
        rtt_output_start();
        rtt_unlock_registry();
        rtt_backends_prepare();
        rtt_output_prepare();
    }
    errno = saved;
}

/* The lowest priority runs last, after the host's atexit handlers and destructors. */
__attribute__((destructor(101))) static void start_at_exit(void)
{
    if (!RTT_PEEK(start_done))
        return;
    rtt_warn_of_unknown_names();
    rtt_output_finish();
    rtt_records_finish();
}
