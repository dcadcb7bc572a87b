/* Finds the reports in a file, of any kind and among any other text, one at a time. */
#ifndef TOOLS_SCANNER_H
#define TOOLS_SCANNER_H

#include "input/cacao.h"
#include "input/gcc.h"
#include "input/stored.h"

struct scanner {
    struct source source;
    long found;

    struct cacao_reader cacao;
    struct gcc_reader gcc;
    bool has_line;   /* some of the current line is left */
    char *near_miss; /* what to say if no report turns up */
    long near_miss_line;
};

void scanner_open(struct scanner *scanner, FILE *file, const char *name);
void scanner_close(struct scanner *scanner);

/* False at the end or on a failure, which is in source.error. A file with no report is one. */
bool scanner_next(struct scanner *scanner, struct stored_report *report);

#endif
