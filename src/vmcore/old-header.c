/* What programs need that were built with the header of version 0.1. Its inline code skipped the
 * calls of a disabled zone if the thread's head allowed it. This head never does. */
#include "probe/registry.h"

struct rt_timing_head_ {
    unsigned gate; /* the inline code acts only on 0 and on RT_TIMING_NOTE_ */
    const unsigned char *modes;
    const char *top, *bottom;
};

enum { RT_TIMING_NOTE_ = 8, RT_TIMING_NOTE_SHIFT_ = 8, RT_TIMING_OFF_ = 2 };

static const struct rt_timing_head_ old_header_head = {.gate = 1,
                                                       .modes = (const unsigned char *)rtt_modes};

/* The library itself never reads this, so it takes static TLS only where such a program
 * is loaded. */
RT_TIMING_API _Thread_local const struct rt_timing_head_ *rt_timing_self_ = &old_header_head;

/* Only a scope that had skipped its push called this. */
RT_TIMING_API void rt_timing_leave_(int entry)
{
    (void)entry;
}
