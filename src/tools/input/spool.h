/* Sorts any number of records in bounded memory. Those that do not fit wait, in sorted batches, in
 * a temporary file that has no name. */
#ifndef TOOLS_SPOOL_H
#define TOOLS_SPOOL_H

#include "support.h"

enum { MAX_SPOOLED_SIZE = 1 << 15 };

struct spool_batch;

/* Starts zeroed, but for the first two fields. */
struct spool {
    int (*compare)(const void *a, const void *b, void *data);
    void *data;
    int error; /* the errno of the file's first failure */

    char *memory;
    size_t used;
    char **records;
    size_t count, taken;
    FILE *file;
    struct spool_batch *batches; /* a heap, once records are taken */
    size_t batch_count;
};

/* Room for a record, for the caller to fill. */
void *spool_add(struct spool *spool, size_t size);

/* After the last has been added: the next in order, until the next call. NULL at the end, and after
 * a failure. */
const void *spool_take(struct spool *spool);

void spool_free(struct spool *spool);

/* Where the file is made. */
const char *spool_folder(void);

#endif
