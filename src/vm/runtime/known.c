#include "runtime/known.h"

struct known known;
