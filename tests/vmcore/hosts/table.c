/* Gives each CACAO row the microseconds of one argument, and prints the table. */
#include <rt-timing.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    for (int row = 0; row < argc - 1; row++) {
        long usec = strtol(argv[row + 1], NULL, 10);
        struct timespec start = {0, 0}, end = {usec / 1000000, usec % 1000000 * 1000};
        RT_TIMING_TIME_DIFF(start, end, row);
    }
    rt_timing_print_time_stats(stdout);
    return 0;
}
