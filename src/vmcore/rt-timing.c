#include "rt-timing.h"
