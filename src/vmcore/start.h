/* The library's life in a process: first use, fork and exit. */
#ifndef RTT_START_H
#define RTT_START_H

#include <stdint.h>

/* Starts the library unless that has been done. */
void rtt_start(void);

/* The wall time at which the process's account began. */
int64_t rtt_start_time(void);

/* The optional columns that are on. */
unsigned rtt_columns(void);

#endif
