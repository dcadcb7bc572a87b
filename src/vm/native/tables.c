#include "native/tables.h"

const struct native *const native_tables[] = {
    object_natives, class_natives,     thread_natives,     throwable_natives,
    system_natives, timing_natives,    posix_natives,      number_natives,
    math_natives,   character_natives, reflection_natives, NULL,
};
