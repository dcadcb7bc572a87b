/* From a parsed JSON report to its snapshots. */
#ifndef TOOLS_JSON_REPORT_H
#define TOOLS_JSON_REPORT_H

#include "input/source.h"
#include "input/stored.h"

#include <jansson.h>

bool json_report_is_ours(const json_t *json);

/* `report` starts empty, and stays so on a failure. `line` is where the JSON began. */
bool json_report_read(json_t *json, struct source *source, long line, struct stored_report *report);

#endif
