/* -XX:+CompileAll. */
#ifndef VM_LAUNCHER_COMPILE_ALL_H
#define VM_LAUNCHER_COMPILE_ALL_H

struct thread;

/* Prints its counts and returns the exit status. It runs no Java code. */
int compile_all(struct thread *thread);

#endif
