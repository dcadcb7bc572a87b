/* The Tracy back end, as a module that brings Tracy's client with it. */
#include "backend/builtin.h"

#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <tracy/TracyC.h>
#include <unistd.h>

#define PROFILER_DESTRUCTOR "_ZN5tracy8ProfilerD1Ev"
#define READ_SYMBOLS "_ZN5tracy13InitCallstackEv"

/* The client is destroyed at exit, before the host's last probes, and a forked child lacks the
 * client's threads. */
static atomic_bool client_gone;
static bool forked;

static void forget_client(void)
{
    client_gone = true;
}

/* Takes the place of tracy::InitCallstack, which reads /proc/kallsyms on a thread of the client. */
void read_symbols(void) __asm__(READ_SYMBOLS);

static atomic_bool reading_symbols;

void read_symbols(void)
{
    void (*original)(void) = (void (*)(void))dlsym(RTLD_NEXT, READ_SYMBOLS);
    reading_symbols = true;
    if (original)
        original();
    reading_symbols = false;
}

/* A child's exit() would move the offset that it shares with the parent's reader, which then meets
 * half a line and crashes. So the child's descriptor is pointed elsewhere. */
static void let_go_of_kernel_symbols(void)
{
    struct stat symbols, file;
    DIR *descriptors = stat("/proc/kallsyms", &symbols) == 0 ? opendir("/proc/self/fd") : NULL;
    if (!descriptors)
        return;
    int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    for (struct dirent *entry; nothing >= 0 && (entry = readdir(descriptors));) {
        if (fstatat(dirfd(descriptors), entry->d_name, &file, 0) == 0 &&
            file.st_dev == symbols.st_dev && file.st_ino == symbols.st_ino)
            dup2(nothing, (int)strtol(entry->d_name, NULL, 10));
    }
    if (nothing >= 0)
        close(nothing);
    closedir(descriptors);
}

static void forget_client_in_child(void)
{
    client_gone = forked = true;
    if (reading_symbols)
        let_go_of_kernel_symbols();
    reading_symbols = false;
}

/* This runs after the client's constructors, so at exit forget_client precedes its destructors. */
__attribute__((constructor)) static void watch_client(void)
{
    if (atexit(forget_client) != 0 || pthread_atfork(NULL, NULL, forget_client_in_child) != 0)
        forget_client();
}

/* Takes the place of tracy::Profiler::~Profiler, which crashes a forked child as it exits, by
 * joining threads that the child does not have. */
void destroy_client(void *profiler) __asm__(PROFILER_DESTRUCTOR);

void destroy_client(void *profiler)
{
    if (forked)
        return;
    void (*destructor)(void *) = (void (*)(void *))dlsym(RTLD_NEXT, PROFILER_DESTRUCTOR);
    if (destructor)
        destructor(profiler);
}

/* A zone's context at its longest. Only a client of 0.14 or later that was built on demand has the
 * last field, and drops the end of a zone that began under another viewer. */
union context {
    TracyCZoneCtx tracy;
    struct {
        uint32_t id;
        int32_t active;
        uint64_t connection; /* counts the viewers so far */
    } fields;
};

_Static_assert(sizeof(TracyCZoneCtx) <= sizeof((union context){0}.fields),
               "this Tracy's context has a field that a token does not keep");

/* The upper half is 0 for a zone that was not sent. */
static uint64_t token_of(TracyCZoneCtx sent)
{
    union context context = {.fields = {0}};
    memcpy(&context, &sent, sizeof sent);
    return sent.active ? (context.fields.connection + 1) << 32 | sent.id : 0;
}

static TracyCZoneCtx context_of(uint64_t token)
{
    uint32_t upper = token >> 32;
    return (union context){.fields = {(uint32_t)token, upper && !client_gone, upper - 1}}.tracy;
}

static uint64_t begin_zone(void *data, const rt_timing_zone_info *zone)
{
    (void)data;
    if (client_gone)
        return 0;
    const rt_timing_location *where = zone->location;
    const char *file = where && where->file ? where->file : "";
    const char *function = where && where->function ? where->function : zone->name;
    /* Tracy holds all three strings in under 64 KiB. */
    uint64_t source = ___tracy_alloc_srcloc_name(
        where ? where->line : 0, file, strnlen(file, RT_TIMING_MAX_NAME), function,
        strnlen(function, RT_TIMING_MAX_NAME), zone->name, strlen(zone->name), zone->colour);
    return token_of(___tracy_emit_zone_begin_alloc(source, 1));
}

static void end_zone(void *data, int index, uint64_t token)
{
    (void)data, (void)index;
    TracyCZoneEnd(context_of(token));
}

static void add_text(void *data, uint64_t token, const char *text, size_t length)
{
    (void)data;
    TracyCZoneText(context_of(token), text, length);
}

static void plot(void *data, int counter, const char *name, enum rt_timing_unit unit, int64_t value)
{
    static atomic_bool configured[RT_TIMING_MAX_COUNTERS];
    (void)data;
    if (client_gone)
        return;
    if (!configured[counter]) {
        configured[counter] = true;
        int format = unit == RT_TIMING_BYTES ? TracyPlotFormatMemory : TracyPlotFormatNumber;
        TracyCPlotConfig(name, format, /* step */ true, /* fill */ true, /* colour */ 0);
    }
    TracyCPlotI(name, value);
}

static void announce_fiber(void *data, uint64_t id, const char *name)
{
    (void)data;
    if (client_gone)
        return;
    const char *label = rtt_fiber_label(id, name);
    TracyCMessage(label, strnlen(label, RT_TIMING_MAX_NAME));
}

const rt_timing_backend rtt_tracy_backend = {
    .size = sizeof(rt_timing_backend),
    .zone_begin = begin_zone,
    .zone_end = end_zone,
    .text = add_text,
    .counter = plot,
    .fiber_switch = announce_fiber,
    .nested = true,
};
