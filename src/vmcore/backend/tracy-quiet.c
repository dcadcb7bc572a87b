/* Tracy's client announces itself to the whole network, with no switch at run time. This takes the
 * place of its tracy::UdpBroadcast::Open, since a module's symbols come before those of the
 * libraries that it loads. A client that fails to open that socket goes on without it. */
#include <stdbool.h>

bool rtt_refuse_broadcast(void) __asm__("_ZN5tracy12UdpBroadcast4OpenEPKct");

bool rtt_refuse_broadcast(void)
{
    return false;
}
