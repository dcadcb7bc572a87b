/* The classes that must be ready before any Java code runs. */
#ifndef VM_LAUNCHER_BOOTSTRAP_H
#define VM_LAUNCHER_BOOTSTRAP_H

#include <stdbool.h>

struct thread;

/* Loads them, and fills in `known`. False with an exception pending. */
bool bootstrap_classes(struct thread *thread);

#endif
