/* The way out of the VM. */
#ifndef VM_RUNTIME_EXIT_H
#define VM_RUNTIME_EXIT_H

#include "runtime/thread.h"

/* Stops all other threads, writes the reports and ends the process. */
_Noreturn void vm_exit(struct thread *thread, int status);

#endif
