/* The natives of rtvm.Timing in a build without probes. A program that uses them still runs: its
 * zones do nothing, and a timed block gives its elapsed time alone. */
#include "native/tables.h"
#include "runtime/strings.h"
#include "util/log.h"

#include <inttypes.h>
#include <stdlib.h>

static union value do_nothing(struct thread *thread, union value *args)
{
    (void)thread;
    (void)args;
    return VOID_VALUE;
}

static union value begin_measurement(struct thread *thread, union value *args)
{
    (void)thread;
    (void)args;
    return LONG_VALUE(vm_uptime());
}

static union value end_measurement(struct thread *thread, union value *args)
{
    int64_t micros = (vm_uptime() - args[0].j) / 1000;
    char *message = args[1].ref ? string_to_utf8(args[1].ref) : NULL;
    char *line = vm_format("%s%s%" PRId64 ".%06" PRId64 " seconds", message ? message : "",
                           message ? ": " : "", micros / 1000000, micros % 1000000);
    struct object *summary = string_from_utf8(thread, line);
    free(line);
    free(message);
    return REF_VALUE(summary);
}

const struct native timing_natives[] = {
    {"rtvm/Timing", "timer0", "(Ljava/lang/String;)I", do_nothing},
    {"rtvm/Timing", "push", "(I)V", do_nothing},
    {"rtvm/Timing", "pop", "(I)V", do_nothing},
    {"rtvm/Timing", "beginMeasurement", "()J", begin_measurement},
    {"rtvm/Timing", "endMeasurement", "(JLjava/lang/String;)Ljava/lang/String;", end_measurement},
    {0},
};
