/* How much of a run its reports can show. The VM collects no more than that. */
#ifndef VM_TIMING_DETAIL_H
#define VM_TIMING_DETAIL_H

enum detail {
    DETAIL_ROWS,
    DETAIL_PATHS,  /* Also the call tree and the threads. */
    DETAIL_COUNTS, /* Also counts, counters and histograms. */
    DETAIL_ALL     /* Also the names of methods and classes. */
};

/* The most that any shows: the report of this format and path, either of which may be NULL, and
 * the report and the back ends that the environment asks the library for. */
enum detail detail_shown(const char *format, const char *path);

#endif
