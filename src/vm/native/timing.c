/* The natives of rtvm.Timing. */
#include "timing/timing.h"
#include "gc/heap.h"
#include "native/tables.h"
#include "runtime/exception.h"
#include "runtime/strings.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static union value timing_timer(struct thread *thread, union value *args)
{
    char *name = string_to_utf8(args[0].ref);
    int timer = rt_timing_timer(name);
    if (timer < 0)
        throw_error(thread, "java/lang/IllegalArgumentException", "cannot make the timer '%s': %s",
                    name, strerror(errno));
    free(name);
    return INT_VALUE(timer);
}

static union value timing_push(struct thread *thread, union value *args)
{
    (void)thread;
    rt_timing_push(args[0].i);
    return VOID_VALUE;
}

static union value timing_pop(struct thread *thread, union value *args)
{
    (void)thread;
    rt_timing_pop(args[0].i);
    return VOID_VALUE;
}

static union value begin_measurement(struct thread *thread, union value *args)
{
    (void)args;
    heap_start_counting(thread);
    return LONG_VALUE((intptr_t)rt_timing_measure_begin(RT_TIMING_PROCESS));
}

/* For the caller to free. */
static char *summary_line(const rt_timing_snapshot *change, const char *message)
{
    int length = rt_timing_summary(change, message, NULL, 0);
    size_t size = length > 0 ? (size_t)length + 1 : 1;
    char *line = vm_calloc(size, 1);
    rt_timing_summary(change, message, line, size);
    return line;
}

static union value end_measurement(struct thread *thread, union value *args)
{
    rt_timing_snapshot *change =
        rt_timing_measure_end((rt_timing_measurement *)(intptr_t)args[0].j);
    if (!change) {
        throw_error(thread, "java/lang/OutOfMemoryError", "no memory for a measurement");
        return VOID_VALUE;
    }
    char *message = args[1].ref ? string_to_utf8(args[1].ref) : NULL;
    char *line = summary_line(change, message);
    struct object *summary = string_from_utf8(thread, line);
    free(line);
    free(message);
    rt_timing_snapshot_free(change);
    return REF_VALUE(summary);
}

const struct native timing_natives[] = {
    {"rtvm/Timing", "timer0", "(Ljava/lang/String;)I", timing_timer},
    {"rtvm/Timing", "push", "(I)V", timing_push},
    {"rtvm/Timing", "pop", "(I)V", timing_pop},
    {"rtvm/Timing", "beginMeasurement", "()J", begin_measurement},
    {"rtvm/Timing", "endMeasurement", "(JLjava/lang/String;)Ljava/lang/String;", end_measurement},
    {0},
};
