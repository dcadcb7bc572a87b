/* Invariants, which stop the process in the tests and are compiled out for users. */
#ifndef RTT_ASSERT_H
#define RTT_ASSERT_H

#include "base/warn.h"

#include <stdlib.h>

#ifdef RTT_ASSERTIONS
#define RTT_ASSERT(condition) \
    ((condition)              \
         ? (void)0            \
         : (rtt_warn("%s:%d: assertion failed: %s", __FILE__, __LINE__, #condition), abort()))
#else
#define RTT_ASSERT(condition) ((void)sizeof !(condition))
#endif

#endif
