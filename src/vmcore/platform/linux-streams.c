#include "platform/unix.h"

#if RTT_LINUX

#include <errno.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

enum { LINUX_RWF_NOWAIT = 8 };

/* Sockets have this, and since Linux 6.4 so do pipes without a name. */
long rtt_write_at_once(int descriptor, const char *bytes, size_t length)
{
    struct iovec part = {(char *)bytes, length};
    long written = syscall(SYS_pwritev2, descriptor, &part, 1, -1L, -1L, LINUX_RWF_NOWAIT);
    if (written < 0 && (errno == ENOSYS || errno == EPERM || errno == EINVAL))
        errno = ENOTSUP;
    return written;
}

#endif
