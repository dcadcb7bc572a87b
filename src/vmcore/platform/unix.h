/* What unix*.c offer to the files of each system. */
#ifndef RTT_UNIX_H
#define RTT_UNIX_H

#include "platform/platform.h"

#include <time.h>

int64_t rtt_read_clock_id(clockid_t clock);

/* A write that cannot wait, whatever the descriptor's flags. -1 and ENOTSUP if there is none for
 * this descriptor. */
long rtt_write_at_once(int descriptor, const char *bytes, size_t length);

/* What the calling thread has passed to rtt_lend_table, or NULL. */
struct rtt_table *rtt_lent_table(void);

#endif
