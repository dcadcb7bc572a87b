/* The code heap is a file in memory that is mapped only to be read and executed, and written with
 * pwrite(). So no page is ever writable and executable, and none changes its protection under a
 * running thread. Where such a file is not to be had, each method gets fresh pages. */
#include "jit/code.h"

#include "jit/jit.h"
#include "timing/timing.h"
#include "util/memory.h"

#include <assert.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#define HEAP_SIZE ((size_t)512 << 20)

/* A cache line, so that new code never shares one with code that is running. */
#define CODE_ALIGNMENT 64

static uint8_t *heap;
static int heap_file = -1;
static atomic_size_t code_bytes;

/* The lock guards all that follows. Readers of the list load its count, and then its items. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static size_t heap_used;
static struct arena permanent;
static VECTOR(const struct jit_code *) installed;
static _Atomic(const struct jit_code **) published_items;
static atomic_uint published_count;

static bool map_heap_file(void)
{
    /* Writing past a limit on the size of files would raise SIGXFSZ. */
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) != 0 || limit.rlim_cur < HEAP_SIZE)
        return false;
    int file = memfd_create("rtvm-code", MFD_CLOEXEC);
    if (file < 0)
        return false;

    /* A closed standard stream must not come to mean the code heap. */
    heap_file = fcntl(file, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(file);
    heap = mmap(NULL, HEAP_SIZE, PROT_READ | PROT_EXEC, MAP_SHARED, heap_file, 0);
    if (heap != MAP_FAILED)
        return true;
    close(heap_file);
    heap_file = -1;
    return false;
}

bool code_heap_init(void)
{
    if (!map_heap_file())
        heap = mmap(NULL, HEAP_SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return heap != MAP_FAILED;
}

const uint8_t *code_heap_start(void)
{
    return heap;
}

size_t jit_code_bytes(void)
{
    return code_bytes;
}

static bool write_code(const struct code_image *image, size_t offset, size_t span)
{
    if (heap_file >= 0)
        return pwrite(heap_file, image->bytes, image->size, (off_t)offset) == (ssize_t)image->size;
    if (mprotect(heap + offset, span, PROT_READ | PROT_WRITE) != 0)
        return false;
    memcpy(heap + offset, image->bytes, image->size);
    return mprotect(heap + offset, span, PROT_READ | PROT_EXEC) == 0;
}

static void relocate(struct code_image *image, size_t offset)
{
    for (uint32_t i = 0; i < image->relocation_count; i++) {
        uint32_t field;
        memcpy(&field, image->bytes + image->relocations[i], sizeof field);
        field -= offset;
        memcpy(image->bytes + image->relocations[i], &field, sizeof field);
    }
}

/* The caller holds the lock. */
static const uint8_t *place(struct code_image *image)
{
    size_t span = align_up(image->size, heap_file >= 0 ? CODE_ALIGNMENT : (size_t)getpagesize());
    if (span > HEAP_SIZE - heap_used)
        return NULL;
    relocate(image, heap_used);
    if (!write_code(image, heap_used, span))
        return NULL;
    heap_used += span;
    code_bytes += image->size;
    TIMING_COUNT(COUNTER_CODE_SIZE, image->size);
    return heap + heap_used - span;
}

const uint8_t *code_install(struct code_image *image, struct jit_code *code)
{
    pthread_mutex_lock(&lock);
    const uint8_t *start = place(image);
    if (start && code) {
        code->start = start;
        code->size = image->size;
        VECTOR_ADD(&permanent, installed, code);
        published_items = installed.items;
        published_count = installed.count;
    }
    pthread_mutex_unlock(&lock);
    return start;
}

void *code_data(size_t size)
{
    pthread_mutex_lock(&lock);
    void *data = arena_alloc(&permanent, size);
    pthread_mutex_unlock(&lock);
    return data;
}

void *code_data_copy(const void *bytes, size_t size)
{
    return size ? memcpy(code_data(size), bytes, size) : NULL;
}

const struct jit_code *code_at(const uint8_t *address)
{
    uint32_t count = published_count;
    const struct jit_code **first = published_items;
    while (count > 1) {
        uint32_t half = count / 2;
        first += first[half]->start < address ? half : 0;
        count -= half;
    }
    assert(address > (*first)->start && address <= (*first)->start + (*first)->size);
    return *first;
}

const struct call_site *code_site(const struct jit_code *code, const uint8_t *address)
{
    uint32_t offset = address - code->start;
    const struct call_site *first = code->sites;
    for (uint32_t count = code->site_count; count > 1;) {
        uint32_t half = count / 2;
        first += first[half].return_offset <= offset ? half : 0;
        count -= half;
    }
    assert(first->return_offset == offset);
    return first;
}
