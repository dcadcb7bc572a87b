#include "native/tables.h"

const struct native *const library_natives[] = {
    posix_natives, number_natives, math_natives, character_natives, reflection_natives, NULL,
};
