/* A short run of real work, in rows of microseconds to a millisecond each.
 *
 * Usage: workload [PERCENT [ROWS]]. The row "sort.10" does that many percent more work. ROWS is 60
 * or 12. */
#include <rt-timing.h>

#include <stdlib.h>

enum { SIZES = 20, MAX_ITEMS = 1 << 13, SLOWED_SIZE = 10 };

static unsigned items[MAX_ITEMS];
static volatile unsigned sink;

static int compare_items(const void *a, const void *b)
{
    return (*(const unsigned *)a > *(const unsigned *)b) -
           (*(const unsigned *)a < *(const unsigned *)b);
}

static void sort(int count)
{
    for (int i = 0; i < count; i++)
        items[i] = (i + 1) * 2654435761U;
    qsort(items, count, sizeof *items, compare_items);
}

static void hash(int count)
{
    for (int i = 0; i < 20 * count; i++)
        sink = sink * 31 + i;
}

static void allocate(int count)
{
    static void *blocks[MAX_ITEMS];
    for (int i = 0; i < count; i++)
        blocks[i] = calloc(1, 16 + i % 200);
    for (int i = 0; i < count; i++)
        free(blocks[i]);
}

static void run_row(const char *kind, int size, void (*work)(int), long extra_percent)
{
    char name[32];
    snprintf(name, sizeof name, "%s.%d", kind, size);
    long count = (long)size * size * 10 * (100 + extra_percent) / 100;
    RT_TIMING_ZONE(rt_timing_timer(name));
    work(count < MAX_ITEMS ? (int)count : MAX_ITEMS);
}

int main(int argc, char **argv)
{
    long extra_percent = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
    int step = argc > 2 && strtol(argv[2], NULL, 10) == 12 ? 5 : 1;
    for (int size = step; size <= SIZES; size += step) {
        run_row("sort", size, sort, size == SLOWED_SIZE ? extra_percent : 0);
        run_row("hash", size, hash, 0);
        run_row("allocate", size, allocate, 0);
    }
    return 0;
}
