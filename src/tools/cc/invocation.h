/* What a compiler's command line asks for, as far as a launcher needs to know. */
#ifndef TOOLS_CC_INVOCATION_H
#define TOOLS_CC_INVOCATION_H

#include "cc/record.h"

enum family { OTHER_COMPILER, GCC, CLANG };

enum trait {
    ONLY_INFORMS = 1 << 0, /* --version and its kin */
    ONLY_PREPROCESSES = 1 << 1,
    NEVER_LINKS = 1 << 2,
    HAS_INPUT = 1 << 3,
    HAS_CODE = 1 << 4, /* a source that is no header */
    HAS_HEADER = 1 << 5,
    GCC_SHOWS_FLAGS = 1 << 6, /* one more would appear in the output */
    OWN_GCC_REPORT = 1 << 7,  /* the user has asked for it */
    OWN_CLANG_TRACE = 1 << 8,
    LEAVE_GCC_ALONE = 1 << 9, /* any way of asking for its times would show */
    LEAVE_CLANG_ALONE = 1 << 10
};

struct invocation {
    char **argv;
    int compiler; /* its place in argv, which is after a launcher such as ccache */
    enum family family;
    unsigned traits;
    struct record record; /* but for the times */
};

/* Free it with record_free. */
void invocation_parse(struct invocation *invocation, char **argv);

/* The path without the extension of its last part. The caller frees it. */
char *without_extension(const char *path);

#endif
