/* GCC's -ftime-report in a SARIF log, where GCC puts it from 14 on. */
#ifndef TOOLS_SARIF_H
#define TOOLS_SARIF_H

#include "input/reader.h"

#include <jansson.h>

#define SARIF_KEY "gcc/timeReport"

/* Passes on each report in the JSON, which began on that line. Returns whether it had any. */
bool sarif_read(json_t *json, struct reading *reading, long line);

#endif
