/* What kind of file a program is, as far as that keeps an adapter from being loaded into it. */
#ifndef TOOLS_PROGRAM_H
#define TOOLS_PROGRAM_H

#include <stdbool.h>

/* Why LD_PRELOAD cannot put `library` into the program of that name, as words to follow the name;
 * or NULL if nothing shows that it cannot. */
const char *preload_obstacle(const char *program, const char *library);

/* Whether the program of that name is a binary that holds librt-timing, or names it. */
bool program_uses_library(const char *program);

/* If the command, or the #! line of its script, gives Python -I, -E or -S: that letter. Else 0. */
char python_isolating_flag(char *const *command);

#endif
