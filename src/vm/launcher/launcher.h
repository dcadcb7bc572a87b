/* From parsed options to a finished program. */
#ifndef VM_LAUNCHER_LAUNCHER_H
#define VM_LAUNCHER_LAUNCHER_H

#include "launcher/options.h"

/* Starts the main thread, which does what the options say and ends the process. Returns NULL, or a
 * message to free. */
char *launch(const struct options *parsed, const char *own_class_library);

/* Runs the shutdown hooks and writes the reports, from a thread that the VM does not know yet.
 * Returns only if no Java code has started. */
void launcher_exit_on_signal(int status);

#endif
