/* What kind of file a program is, as far as that keeps a library from being loaded into it. */
#ifndef TOOLS_PROGRAM_H
#define TOOLS_PROGRAM_H

#include <stdbool.h>

/* Why LD_PRELOAD cannot put `library` into the program of that name, as words to follow the name;
 * or NULL if nothing shows that it cannot. */
const char *preload_obstacle(const char *program, const char *library);

/* Whether the program of that name is a binary that holds librt-timing, or names it. */
bool program_uses_library(const char *program);

#endif
