/* From parsed options to a finished program. */
#ifndef VM_RUNTIME_LAUNCHER_H
#define VM_RUNTIME_LAUNCHER_H

/* The body of the main thread. It does what vm_options say, and ends the process. */
void *launch(void *class_library);

/* Runs the shutdown hooks and writes the reports, from a thread that the VM does not know yet.
 * Returns only if no Java code has started. */
void launcher_exit_on_signal(int status);

#endif
