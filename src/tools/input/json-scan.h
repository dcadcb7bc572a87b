/* Finds the JSON among a file's text, and hands it to its reader: ours, SARIF's or the trace's. */
#ifndef TOOLS_JSON_SCAN_H
#define TOOLS_JSON_SCAN_H

#include "input/reader.h"
#include "input/stored.h"

/* Moves to the next brace on this line that may open an object with keys. rustc's lines of JSON are
 * left to its reader of text. */
bool json_find(struct source *source);

/* Reads the JSON at the source's place. A report goes to `report` or to the reading. For anything
 * else it may return why that is none, for the caller to free, with the line to name. */
char *json_scan(struct reading *reading, struct stored_report *report, long *line);

#endif
