/* What unix*.c offer to the files of each system. */
#ifndef RTT_UNIX_H
#define RTT_UNIX_H

#include "platform/platform.h"

#include <time.h>

int64_t rtt_read_clock_id(clockid_t clock);

#endif
