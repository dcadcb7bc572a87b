/* Files, clocks and the environment: the natives of rtvm.internal.Posix and System's two clocks. */
#include "native/tables.h"
#include "runtime/strings.h"
#include "runtime/thread.h"
#include "util/memory.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* Data is copied through the stack, since the heap may move while a thread waits. */
#define CHUNK_SIZE 16384

#define NANOS_PER_SECOND INT64_C(1000000000)
#define NANOS_PER_MILLI 1000000

/* As in Posix.java. */
enum open_flag {
    READ = 1,
    WRITE = 2,
    CREATE = 4,
    TRUNCATE = 8,
    APPEND = 16,
    EXCLUSIVE = 32,
    PRIVATE = 64
};
enum stat_index { STAT_MODE, STAT_SIZE, STAT_MODIFIED_MILLIS };

static void free_text(char **text)
{
    free(*text);
}

#define FREED_AT_SCOPE_END __attribute__((cleanup(free_text)))

static union value outcome(long result)
{
    return INT_VALUE(result < 0 ? -errno : (int32_t)result);
}

static int64_t nanos_of(struct timespec time)
{
    return time.tv_sec * NANOS_PER_SECOND + time.tv_nsec;
}

static int64_t clock_nanos(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return nanos_of(now);
}

NATIVE(nano_time)
{
    return LONG_VALUE(clock_nanos(CLOCK_MONOTONIC));
}

NATIVE(current_time_millis)
{
    return LONG_VALUE(clock_nanos(CLOCK_REALTIME) / NANOS_PER_MILLI);
}

static int system_flags(int flags)
{
    return O_CLOEXEC | (flags & WRITE ? O_WRONLY : O_RDONLY) | (flags & CREATE ? O_CREAT : 0) |
           (flags & TRUNCATE ? O_TRUNC : 0) | (flags & APPEND ? O_APPEND : 0) |
           (flags & EXCLUSIVE ? O_EXCL : 0);
}

NATIVE(posix_open)
{
    FREED_AT_SCOPE_END char *path = string_to_utf8(args[0].ref);
    int flags = args[1].i;
    thread_block(thread);
    long file = TEMP_FAILURE_RETRY(open(path, system_flags(flags), flags & PRIVATE ? 0600 : 0666));
    thread_unblock(thread);

    struct stat facts;
    if (file >= 0 && fstat((int)file, &facts) == 0 && S_ISDIR(facts.st_mode)) {
        close((int)file);
        return INT_VALUE(-EISDIR);
    }
    return outcome(file);
}

NATIVE(posix_close)
{
    return outcome(close(args[0].i));
}

static size_t chunk_length(int32_t wanted)
{
    return wanted < CHUNK_SIZE ? (size_t)wanted : CHUNK_SIZE;
}

NATIVE(posix_read)
{
    uint8_t chunk[CHUNK_SIZE];
    int file = args[0].i;
    size_t length = chunk_length(args[3].i);
    thread_block(thread);
    ssize_t count = TEMP_FAILURE_RETRY(read(file, chunk, length));
    thread_unblock(thread);
    if (count > 0)
        memcpy(args[1].array->data + args[2].i, chunk, (size_t)count);
    return outcome(count);
}

NATIVE(posix_write)
{
    uint8_t chunk[CHUNK_SIZE];
    int file = args[0].i;
    size_t length = chunk_length(args[3].i);
    memcpy(chunk, args[1].array->data + args[2].i, length);
    thread_block(thread);
    ssize_t count = TEMP_FAILURE_RETRY(write(file, chunk, length));
    thread_unblock(thread);
    return outcome(count);
}

NATIVE(posix_available)
{
    int count = 0;
    return outcome(ioctl(args[0].i, FIONREAD, &count) < 0 ? -1 : count);
}

NATIVE(posix_stat)
{
    FREED_AT_SCOPE_END char *path = string_to_utf8(args[0].ref);
    struct stat facts;
    if (fstatat(AT_FDCWD, path, &facts, args[1].i ? 0 : AT_SYMLINK_NOFOLLOW) < 0)
        return outcome(-1);
    int64_t *result = ARRAY_ELEMENTS(args[2].array, int64_t);
    result[STAT_MODE] = facts.st_mode;
    result[STAT_SIZE] = facts.st_size;
    result[STAT_MODIFIED_MILLIS] = nanos_of(facts.st_mtim) / NANOS_PER_MILLI;
    return outcome(0);
}

NATIVE(posix_access)
{
    FREED_AT_SCOPE_END char *path = string_to_utf8(args[0].ref);
    return outcome(access(path, args[1].i));
}

NATIVE(posix_make_directory)
{
    FREED_AT_SCOPE_END char *path = string_to_utf8(args[0].ref);
    return outcome(mkdir(path, (mode_t)args[1].i));
}

NATIVE(posix_remove)
{
    FREED_AT_SCOPE_END char *path = string_to_utf8(args[0].ref);
    return outcome(remove(path));
}

NATIVE(posix_rename)
{
    FREED_AT_SCOPE_END char *from = string_to_utf8(args[0].ref);
    FREED_AT_SCOPE_END char *to = string_to_utf8(args[1].ref);
    return outcome(rename(from, to));
}

static union value string_or_null(struct thread *thread, const char *text)
{
    return REF_VALUE(text ? string_from_utf8(thread, text) : NULL);
}

static int is_real_entry(const struct dirent *entry)
{
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

NATIVE(posix_list)
{
    FREED_AT_SCOPE_END char *path = string_to_utf8(args[0].ref);
    struct dirent **entries;
    int count = scandir(path, &entries, is_real_entry, NULL);
    if (count < 0)
        return REF_VALUE(NULL);

    size_t length = 0;
    for (int i = 0; i < count; i++)
        length += strlen(entries[i]->d_name) + 1;
    char *names = vm_calloc(length + 1, 1);
    char *end = names;
    for (int i = 0; i < count; i++) {
        end = stpcpy(end, entries[i]->d_name);
        *end++ = '/';
        free(entries[i]);
    }
    free(entries);
    union value result = string_or_null(thread, names);
    free(names);
    return result;
}

NATIVE(posix_real_path)
{
    FREED_AT_SCOPE_END char *path = string_to_utf8(args[0].ref);
    char *real = realpath(path, NULL);
    union value result = string_or_null(thread, real);
    free(real);
    return result;
}

NATIVE(posix_environment_entry)
{
    char **entry = environ;
    for (int32_t i = 0; i < args[0].i && *entry; i++)
        entry++;
    return string_or_null(thread, *entry);
}

NATIVE(posix_error_text)
{
    char buffer[128];
    return string_or_null(thread, strerror_r(args[0].i, buffer, sizeof buffer));
}

#define POSIX "rtvm/internal/Posix"

const struct native posix_natives[] = {
    {"java/lang/System", "nanoTime", "()J", nano_time},
    {"java/lang/System", "currentTimeMillis", "()J", current_time_millis},
    {POSIX, "open", "(" STRING "I)I", posix_open},
    {POSIX, "close", "(I)I", posix_close},
    {POSIX, "read", "(I[BII)I", posix_read},
    {POSIX, "write", "(I[BII)I", posix_write},
    {POSIX, "available", "(I)I", posix_available},
    {POSIX, "stat", "(" STRING "Z[J)I", posix_stat},
    {POSIX, "access", "(" STRING "I)I", posix_access},
    {POSIX, "makeDirectory", "(" STRING "I)I", posix_make_directory},
    {POSIX, "remove", "(" STRING ")I", posix_remove},
    {POSIX, "rename", "(" STRING STRING ")I", posix_rename},
    {POSIX, "list", "(" STRING ")" STRING, posix_list},
    {POSIX, "realPath", "(" STRING ")" STRING, posix_real_path},
    {POSIX, "environmentEntry", "(I)" STRING, posix_environment_entry},
    {POSIX, "errorText", "(I)" STRING, posix_error_text},
    {0},
};
