/* With EDIT, this has changes that touch none of the directives. The argument turns the order in
 * which they first run. */
#include <stdio.h>

#ifdef EDIT
static volatile int spare;

void earlier(void)
{
    puts("a new string");
#pragma omp parallel num_threads(2)
    spare = 1;
}
#define SAY(text) fputs(text, stderr)
#else
#define SAY(text)
#endif

static volatile int sink;

__attribute__((noinline)) void solve(int step)
{
    SAY("one");
    if (step == 0) {
#pragma omp parallel num_threads(2)
        sink = 1;
    }
    SAY("two");
    if (step == 1) {
#pragma omp parallel num_threads(3)
        {
            SAY("three");
#pragma omp task
            sink = 2;
#pragma omp taskloop num_tasks(2)
            for (int i = 0; i < 8; i++)
                sink = i;
        }
    }
    if (step == 2) {
#pragma omp parallel if (0)
        sink = 3;
    }
}

/* It ends in a jump to the runtime, and is called through a pointer. */
__attribute__((noinline)) void finish(void)
{
#pragma omp parallel
    sink = 4;
}

int main(int argc, char **argv)
{
    void (*volatile last)(void) = finish;
    (void)argv;
    for (int step = 0; step < 3; step++)
        solve(argc > 1 ? 2 - step : step);
    last();
    return 0;
}
