/* Preloaded into GCC, this has the effect of -ftime-report, which GCC would copy into the object.
 * A GCC that supports plugins exports the function that the flag leads to. In any other program the
 * function is missing, and nothing happens. */
#include <errno.h>
#include <string.h>

void start_gcc_timers(void) __asm__("_Z12timevar_initv") __attribute__((weak));

/* The jobs of a link run side by side, and their reports would mix. */
__attribute__((constructor)) static void start(void)
{
    if (start_gcc_timers && strncmp(program_invocation_short_name, "lto", strlen("lto")) != 0)
        start_gcc_timers();
}
