#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#ifndef RT_TIMING_MINIMAL
#define RTT_INNER
#else

/* Inner functions are static, so that the compiler drops those that only left-out parts call. */
#define RTT_INNER static
#pragma GCC diagnostic ignored "-Wunused-function"

#if defined(__OPTIMIZE__) && !defined(__clang__) && __INCLUDE_LEVEL__ == 0
#pragma GCC optimize("Os")
#if __GNUC__ >= 12
#pragma GCC optimize("Oz", "no-plt", "no-jump-tables", "no-move-loop-invariants")
#pragma GCC optimize("no-caller-saves", "no-tree-dominator-opts")
#endif

/* Unwind tables would be a fifth of the size, so only debuggers get them, unless -fexceptions asks.
 * Link-time optimization mixes this file with the host's code, which must keep its tables. It also
 * drops this unused variable, and so the directive is then skipped. */
#if defined(__ELF__) && defined(__GCC_HAVE_DWARF2_CFI_ASM) && !defined(__EXCEPTIONS)
__attribute__((no_reorder, visibility("hidden"))) const char rtt_is_compiled_alone = 1;
__asm__(".ifdef rtt_is_compiled_alone\n.cfi_sections .debug_frame\n.endif");
#endif
#endif

#endif

#include "rt-timing.h"
