#include "input/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A record is stored after its size, which counts both and is a multiple of this. */
enum { HEAD = sizeof(int64_t) };

enum { MEMORY_SIZE = 1 << 24, WINDOW_SIZE = MAX_SPOOLED_SIZE + 2 * HEAD };

struct spool_batch {
    off_t next, end; /* in the file: its first record that has not been taken, and its end */
    char *window;    /* a part of the file, with that record at `at` */
    size_t at, filled;
};

static size_t size_of(const char *stored)
{
    return (size_t) * (const int64_t *)stored;
}

static void keep_error(struct spool *spool)
{
    if (!spool->error)
        spool->error = errno ? errno : EIO;
}

static int compare_stored(const void *a, const void *b, void *data)
{
    const struct spool *spool = data;
    return spool->compare(*(char *const *)a + HEAD, *(char *const *)b + HEAD, spool->data);
}

static void sort(struct spool *spool)
{
    if (spool->count > 0)
        qsort_r(spool->records, spool->count, sizeof *spool->records, compare_stored, spool);
}

const char *spool_folder(void)
{
    const char *chosen = getenv("TMPDIR");
    return chosen && *chosen ? chosen : "/tmp";
}

static void open_file(struct spool *spool)
{
    char *path = new_text("%s/rt-timing.XXXXXX", spool_folder());
    int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor < 0 || unlink(path) != 0)
        keep_error(spool);
    else
        spool->file = must(fdopen(descriptor, "w+"));
    free(path);
}

static void write_batch(struct spool *spool)
{
    off_t start = ftello(spool->file);
    sort(spool);
    for (size_t i = 0; i < spool->count; i++)
        fwrite_unlocked(spool->records[i], size_of(spool->records[i]), 1, spool->file);
    if (fflush(spool->file) != 0 || ferror(spool->file))
        keep_error(spool);
    spool->batches = grow_array(spool->batches, spool->batch_count, sizeof *spool->batches);
    spool->batches[spool->batch_count++] =
        (struct spool_batch){.next = start, .end = start + (off_t)spool->used};
}

static void spill(struct spool *spool)
{
    if (!spool->file)
        open_file(spool);
    if (!spool->error)
        write_batch(spool);
    spool->used = spool->count = 0;
}

void *spool_add(struct spool *spool, size_t size)
{
    size = (size + 2 * (size_t)HEAD - 1) / HEAD * HEAD;
    if (!spool->memory)
        spool->memory = must(malloc(MEMORY_SIZE));
    if (spool->used + size > MEMORY_SIZE)
        spill(spool);
    char *stored = spool->memory + spool->used;
    *(int64_t *)stored = (int64_t)size;
    spool->used += size;
    spool->records = grow_array(spool->records, spool->count, sizeof *spool->records);
    spool->records[spool->count++] = stored;
    return stored + HEAD;
}

static char *first_of(const struct spool_batch *batch)
{
    return batch->window + batch->at;
}

static void load_first(struct spool *spool, struct spool_batch *batch)
{
    size_t left = batch->filled - batch->at;
    if (left >= HEAD && left >= size_of(first_of(batch)))
        return;
    off_t rest = batch->end - batch->next;
    batch->at = 0;
    batch->filled = rest < WINDOW_SIZE ? (size_t)rest : WINDOW_SIZE;
    if (pread(fileno(spool->file), batch->window, batch->filled, batch->next) !=
        (ssize_t)batch->filled)
        keep_error(spool);
}

static bool comes_before(const struct spool *spool, size_t a, size_t b)
{
    return a < spool->batch_count &&
           spool->compare(first_of(&spool->batches[a]) + HEAD, first_of(&spool->batches[b]) + HEAD,
                          spool->data) < 0;
}

static void sift_down(struct spool *spool, size_t at)
{
    while (!spool->error) {
        size_t child = 2 * at + 1;
        child += comes_before(spool, child + 1, child);
        if (!comes_before(spool, child, at))
            return;
        struct spool_batch batch = spool->batches[at];
        spool->batches[at] = spool->batches[child];
        spool->batches[child] = batch;
        at = child;
    }
}

static void begin_merge(struct spool *spool)
{
    spill(spool);
    free(spool->memory);
    spool->memory = new_array(spool->batch_count, WINDOW_SIZE);
    for (size_t i = spool->batch_count; i-- > 0;) {
        spool->batches[i].window = spool->memory + i * WINDOW_SIZE;
        load_first(spool, &spool->batches[i]);
        sift_down(spool, i);
    }
}

static void drop_first(struct spool *spool)
{
    struct spool_batch *batch = spool->batches;
    batch->next += (off_t)size_of(first_of(batch));
    batch->at += size_of(first_of(batch));
    if (batch->next < batch->end)
        load_first(spool, batch);
    else
        *batch = spool->batches[--spool->batch_count];
    sift_down(spool, 0);
}

const void *spool_take(struct spool *spool)
{
    if (spool->error)
        return NULL;
    size_t position = spool->taken++;
    if (!spool->file) {
        if (position == 0)
            sort(spool);
        return position < spool->count ? spool->records[position] + HEAD : NULL;
    }
    if (position == 0)
        begin_merge(spool);
    else if (spool->batch_count > 0)
        drop_first(spool);
    return spool->batch_count > 0 && !spool->error ? first_of(spool->batches) + HEAD : NULL;
}

void spool_free(struct spool *spool)
{
    free(spool->batches);
    free(spool->records);
    free(spool->memory);
    if (spool->file)
        fclose(spool->file);
}
