/* A VM with the real class library and no program, and a short way to make classes for it. */
#ifndef TESTS_VM_RUNTIME_FIXTURE_H
#define TESTS_VM_RUNTIME_FIXTURE_H

#include "classfile/writer.h"
#include "runtime/exception.h"
#include "suite.h"

extern struct thread *thread;

/* Adds a group whose tests each run in a new VM. */
TCase *add_vm_case(Suite *suite, const char *name);

/* Adds `void name()`, with a body unless it is abstract. */
void add_method(struct class_writer *writer, uint16_t flags, const char *name);

/* Defines the class in the boot loader, and links it. NULL with an error pending. */
struct class *try_define(struct class_writer *writer, uint16_t flags);

/* The same, but the test fails on an error. */
struct class *define(struct class_writer *writer, uint16_t flags);

/* Checks that this error is pending, and clears it. */
void expect_error(const char *class_name);

/* The same sequence in every test. */
uint32_t random_below(uint32_t bound);

void add_options_tests(Suite *suite);
void add_parser_tests(Suite *suite);
void add_linker_tests(Suite *suite);
void add_heap_tests(Suite *suite);

#endif
