/* Puts the agent between one library and a function that it takes from another. */
#ifndef HOTSPOT_REDIRECT_H
#define HOTSPOT_REDIRECT_H

#include <stdbool.h>

/* From now on the library that dlopen gave as `handle` calls `replacement` in place of the function
 * `name`. The rest of the process does not. False if that library has no such call, or cannot be
 * changed. */
bool redirect(void *handle, const char *name, void (*replacement)(void));

#endif
