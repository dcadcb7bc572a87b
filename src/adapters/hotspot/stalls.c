/* No event or counter tells of a stall. But a thread that needs ZGC to finish a cycle sleeps on a
 * semaphore, and nothing else in the JVM makes an application's thread sleep on one. Shenandoah's
 * waits look like those for any of the JVM's locks, so its row only says that they are left out. */
#include "stalls.h"

#include "jvm.h"
#include "redirect.h"
#include "rows.h"
#include "threads.h"

#include <semaphore.h>
#include <stdatomic.h>

static _Atomic int64_t waited_ns;
static bool are_uncounted;

static int wait_for_semaphore(sem_t *semaphore)
{
    if (sem_trywait(semaphore) == 0)
        return 0;
    if (!threads_is_application())
        return sem_wait(semaphore);
    int64_t start_ns = clock_ns(CLOCK_MONOTONIC);
    int result = sem_wait(semaphore);
    waited_ns += clock_ns(CLOCK_MONOTONIC) - start_ns;
    return result;
}

static bool is_on(const char *name)
{
    const bool *value = jvm_switch(name);
    return value && *value;
}

void stalls_start(void *jvm)
{
    if (is_on("UseZGC"))
        are_uncounted = !redirect(jvm, "sem_wait", (void (*)(void))wait_for_semaphore);
    else
        are_uncounted = is_on("UseShenandoahGC");
}

/* One stall may be several waits, so their number is not known. */
void stalls_feed_rows(void)
{
    if (are_uncounted)
        row_set(ROW_STALLS_UNCOUNTED, -1, -1);
    else if (waited_ns > 0)
        row_set(ROW_STALLS, waited_ns, -1);
}
