/* The host's on_snapshot callbacks. They run on one thread at a time, which has the turn. They are
 * the host's code, so that thread may be stopped or cancelled inside one, or leave by a jump or by
 * exit: nobody waits long for the turn, and it is taken from a thread that is gone. */
#include "collect/take.h"

#include "base/cell.h"
#include "base/warn.h"
#include "probe/first-use.h"

#include <errno.h>

enum {
    CALLBACKS_MAX = 8,
    CALLBACKS_NAP_NS = 100000,
    CALLBACKS_SNAPSHOT_PATIENCE_NS = 250000000,
    CALLBACKS_REMOVAL_PATIENCE_NS = 2000000000
};

typedef void (*callbacks_function)(void *data);

/* Written under the library's lock. */
static struct callbacks_entry {
    _Atomic callbacks_function collect;
    void *_Atomic data;
} callbacks[CALLBACKS_MAX];

static _Atomic rtt_thread callbacks_runner;  /* who has the turn, or 0 */
static _Atomic uintptr_t callbacks_position; /* where on its stack it took the turn */
static atomic_uint callbacks_turns, callbacks_stuck_turn;

static bool callbacks_is_inside_one(uintptr_t position)
{
    return RTT_PEEK(callbacks_runner) == rtt_this_thread() &&
           (position < RTT_GET(callbacks_position) || rtt_is_on_signal_stack());
}

static bool callbacks_take_turn(uintptr_t position, int64_t patience_ns)
{
    rtt_thread self = rtt_this_thread();
    for (int64_t give_up_ns = -1;; rtt_sleep(CALLBACKS_NAP_NS)) {
        rtt_thread runner = RTT_PEEK(callbacks_runner);
        if ((runner == 0 || runner == self || rtt_thread_time(runner) < 0) &&
            atomic_compare_exchange_strong(&callbacks_runner, &runner, self)) {
            RTT_PUT(callbacks_position, position);
            atomic_fetch_add(&callbacks_turns, 1);
            return true;
        }
        int64_t now_ns = rtt_read_system_clock(RTT_WALL_CLOCK);
        give_up_ns = give_up_ns < 0 ? now_ns + patience_ns : give_up_ns;
        if (now_ns < 0 || now_ns >= give_up_ns)
            return false;
    }
}

bool rtt_run_callbacks(void)
{
    rtt_start();
    int first = 0;
    while (first < CALLBACKS_MAX && !RTT_PEEK(callbacks[first].collect))
        first++;
    if (first == CALLBACKS_MAX)
        return true;

    uintptr_t position = rtt_stack_position();
    unsigned turn = RTT_PEEK(callbacks_turns);
    bool is_stuck = turn != 0 && turn == RTT_PEEK(callbacks_stuck_turn);
    if (callbacks_is_inside_one(position))
        return false;
    if (!callbacks_take_turn(position, is_stuck ? 0 : CALLBACKS_SNAPSHOT_PATIENCE_NS)) {
        RTT_PUT(callbacks_stuck_turn, turn);
        return false;
    }
    for (int i = 0; i < CALLBACKS_MAX; i++) {
        callbacks_function collect = atomic_load(&callbacks[i].collect);
        if (collect)
            collect(RTT_PEEK(callbacks[i].data));
    }
    RTT_PUT(callbacks_runner, 0);
    return true;
}

static bool callbacks_add(callbacks_function collect, void *data)
{
    struct callbacks_entry *entry = callbacks;
    rtt_lock();
    while (entry < callbacks + CALLBACKS_MAX && (RTT_GET(entry->collect) || RTT_GET(entry->data)))
        entry++;
    if (entry < callbacks + CALLBACKS_MAX) {
        RTT_PUT(entry->data, data);
        RTT_PUT(entry->collect, collect);
    }
    rtt_unlock();
    return entry < callbacks + CALLBACKS_MAX;
}

/* The host may free `data` next, so this waits for a call that is under way. Only then can the
 * entries be used again. */
static bool callbacks_remove(const void *data)
{
    bool is_removed[CALLBACKS_MAX];
    rtt_lock();
    for (int i = 0; i < CALLBACKS_MAX; i++)
        is_removed[i] =
            RTT_GET(callbacks[i].data) == data && atomic_exchange(&callbacks[i].collect, NULL);
    rtt_unlock();

    uintptr_t position = rtt_stack_position();
    if (!callbacks_is_inside_one(position)) {
        if (!callbacks_take_turn(position, CALLBACKS_REMOVAL_PATIENCE_NS))
            return false;
        RTT_PUT(callbacks_runner, 0);
    }
    for (int i = 0; i < CALLBACKS_MAX; i++)
        if (is_removed[i] && data)
            RTT_PUT(callbacks[i].data, NULL);
    return true;
}

int rt_timing_on_snapshot(void (*collect)(void *data), void *data)
{
    rtt_start();
    if (collect)
        return callbacks_add(collect, data) ? 0 : rtt_fail(ENOSPC);
    return callbacks_remove(data) ? 0 : rtt_fail(EBUSY);
}

void rtt_callbacks_forked(void)
{
    RTT_PUT(callbacks_runner, 0);
}
