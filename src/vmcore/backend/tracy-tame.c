/* What Tracy's client does to its host with no switch at run time. These take the place of its
 * functions, since a module's symbols come before those of the libraries that it loads. */
#include <stdbool.h>

/* It announces itself to the whole network. One that fails to open that socket goes on without. */
bool rtt_refuse_broadcast(void) __asm__("_ZN5tracy12UdpBroadcast4OpenEPKct");

bool rtt_refuse_broadcast(void)
{
    return false;
}

/* While a viewer is connected, it takes SIGSEGV, SIGPIPE and five more signals for a crash. */
void rtt_keep_handlers(void) __asm__("_ZN5tracy8Profiler19InstallCrashHandlerEv");
void rtt_leave_handlers(void) __asm__("_ZN5tracy8Profiler18RemoveCrashHandlerEv");

void rtt_keep_handlers(void)
{
}

void rtt_leave_handlers(void)
{
}
