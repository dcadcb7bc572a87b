/* The JVM's variables lead to the counters with no call into Java, and also when their file is
 * switched off. */
#include "counters.h"

#include "jvm.h"
#include "rows.h"

#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum { MAJOR_VERSION = 2, NO_COUNTER = -1 };

struct prologue {
    uint32_t magic;
    int8_t byte_order, major_version, minor_version, is_accessible;
    int32_t used, overflow;
    int64_t modified;
    int32_t entry_offset, entry_count;
};

struct entry {
    int32_t length, name_offset, vector_length;
    int8_t type, flags, units, variability;
    int32_t data_offset;
};

static const struct source {
    enum row row;
    const char *time;
    const char *count; /* or NULL */
} sources[] = {
    {ROW_COMPILE_METHODS, "sun.ci.standardTime", "sun.ci.standardCompiles"},
    {ROW_COMPILE_OSR, "sun.ci.osrTime", "sun.ci.osrCompiles"},
    {ROW_COMPILE_TOTAL, "java.ci.totalTime", "sun.ci.totalCompiles"},
    {ROW_CLASS_APP_LOADERS, "sun.cls.appClassLoadTime.self", "sun.cls.appClassLoadCount"},
    {ROW_CLASS_PARSE, "sun.cls.defineAppClassTime.self", "sun.cls.defineAppClasses"},
    {ROW_CLASS_VERIFY, "sun.cls.classVerifyTime.self", "sun.cls.verifiedClasses"},
    {ROW_CLASS_LINK, "sun.cls.classLinkedTime.self", "sun.cls.linkedClasses"},
    {ROW_CLASS_INITIALISE, "sun.cls.classInitTime.self", "sun.cls.initializedClasses"},
    {ROW_CLASS_TOTAL, "sun.cls.time", NULL},
    {ROW_BOOT_FILES, "sun.cls.sysClassLoadTime", NULL},
    {ROW_BOOT_ARCHIVE, "sun.cls.sharedClassLoadTime", "java.cls.sharedLoadedClasses"},
    {ROW_SAFEPOINT_SYNC, "sun.rt.safepointSyncTime", "sun.rt.safepoints"},
    {ROW_SAFEPOINT_STOPPED, "sun.rt.safepointTime", "sun.rt.safepoints"},
};

/* The JVM's variables that hold the bounds of the counters' memory. */
static const char *const *memory_start, *const *memory_end;

bool counters_locate(void)
{
    memory_start = jvm_variable("PerfMemory", "_start");
    memory_end = jvm_variable("PerfMemory", "_end");
    return memory_start && memory_end;
}

static bool is_long_named(const struct entry *entry, const char *name)
{
    int32_t size = (int32_t)strlen(name) + 1;
    return entry->type == 'J' && entry->vector_length == 0 && entry->name_offset > 0 &&
           entry->name_offset <= entry->length - size && entry->data_offset > 0 &&
           entry->data_offset <= entry->length - (int32_t)sizeof(int64_t) &&
           memcmp((const char *)entry + entry->name_offset, name, size) == 0;
}

/* The memory is usually a file that other processes can write, so every offset is checked. */
static int64_t read_counter(const char *name)
{
    const char *start = *memory_start;
    ptrdiff_t size = *memory_end - start;
    const struct prologue *prologue = (const void *)start;
    if (!name || !start || size < (ptrdiff_t)sizeof *prologue ||
        prologue->major_version != MAJOR_VERSION)
        return NO_COUNTER;

    ptrdiff_t offset = prologue->entry_offset;
    for (int32_t i = 0; i < prologue->entry_count; i++) {
        if (offset < 0 || offset > size - (ptrdiff_t)sizeof(struct entry))
            break;
        const struct entry *entry = (const void *)(start + offset);
        if (entry->length < (int32_t)sizeof *entry || entry->length > size - offset)
            break;
        if (is_long_named(entry, name))
            return *(const volatile int64_t *)((const char *)entry + entry->data_offset);
        offset += entry->length;
    }
    return NO_COUNTER;
}

void counters_feed_rows(void)
{
    int64_t frequency = read_counter("sun.os.hrt.frequency");
    if (frequency <= 0)
        return;
    int64_t safepoint_ns = 0;
    for (const struct source *source = sources; source < sources + sizeof sources / sizeof *sources;
         source++) {
        /* A counter that stays at zero is one that this JVM does not keep, or has no work for. */
        int64_t ticks = read_counter(source->time);
        if (ticks <= 0)
            continue;
        int64_t ns = (int64_t)((long double)ticks * 1e9L / frequency);
        row_set(source->row, ns, read_counter(source->count));
        if (row_total(source->row) == ROW_SAFEPOINT_TOTAL)
            safepoint_ns += ns;
    }
    /* The one total for which HotSpot has no counter. */
    if (safepoint_ns > 0)
        row_set(ROW_SAFEPOINT_TOTAL, safepoint_ns, read_counter("sun.rt.safepoints"));
}
