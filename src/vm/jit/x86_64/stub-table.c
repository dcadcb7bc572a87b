/* Where the stubs are. Code that only reads this does not depend on all that the stubs call. */
#include "jit/jit.h"
#include "jit/x86_64/stubs.h"

struct stubs stubs;

void *jit_initial_entry(void)
{
    return (void *)stubs.compile;
}
