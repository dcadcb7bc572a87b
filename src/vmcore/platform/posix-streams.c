#include "platform/unix.h"

#if !RTT_LINUX

#include <errno.h>

long rtt_write_at_once(int descriptor, const char *bytes, size_t length)
{
    (void)descriptor, (void)bytes, (void)length;
    errno = ENOTSUP;
    return -1;
}

#endif
