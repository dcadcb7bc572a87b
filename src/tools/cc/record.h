/* What a launcher leaves of one command. It is a folder, with the file "command" and with the
 * compiler's reports: GCC's text in RECORD_GCC_TEXT, or a trace of clang's for each source. */
#ifndef TOOLS_CC_RECORD_H
#define TOOLS_CC_RECORD_H

#include <stdbool.h>
#include <stdint.h>

/* Names the folder that holds the records. If it is empty, a launcher stands aside. */
#define RECORDS_VARIABLE "RT_TIMING_BUILD"
#define RECORD_GCC_TEXT "gcc.txt"

/* The last step that a command takes. */
enum step { STEP_PREPROCESS, STEP_COMPILE, STEP_LINK, STEPS };

struct record {
    struct {
        enum step step;
        int source_count;
        bool has_passes; /* it compiles something, and does not just assemble or link */
        int64_t cpu_ns, wall_ns;
    } head;
    char *folder, *output; /* the working folder, and -o or else "" */
    char **sources;
};

void record_write(const char *path, const struct record *record);

/* False unless the record is whole. Free it in either case. */
bool record_read(const char *path, struct record *record);
void record_free(struct record *record);

#endif
