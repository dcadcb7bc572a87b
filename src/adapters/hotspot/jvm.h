/* The JVM's own variables and options. */
#ifndef HOTSPOT_JVM_H
#define HOTSPOT_JVM_H

#include <stdbool.h>

/* Call this first, with any address in the JVM's library. Returns that library's handle, or NULL.
 */
void *jvm_locate(const void *code);

/* The address of a static member of one of HotSpot's classes, or NULL. */
const void *jvm_variable(const char *type, const char *field);

/* Where HotSpot keeps an option that is on or off, as -XX:+UseZGC is, or NULL. */
bool *jvm_switch(const char *name);

#endif
