/* The lines of -verbose, which a build without probes has too. */
#ifndef VM_UTIL_LOG_H
#define VM_UTIL_LOG_H

#include "util/memory.h"

#include <stdint.h>

/* Wall time in nanoseconds since the VM started. */
int64_t vm_uptime(void);

/* Prints "[0.012s][tag] text 0.345ms" on stdout: a line of -verbose. */
void vm_log_event(const char *tag, int64_t nanoseconds, const char *format, ...) VM_PRINTF(3, 4);

#endif
