#include "output/path.h"

#include <errno.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PATH_MOST_LINKS = 40 };

static int path_status(int length)
{
    return length >= 0 && length < RTT_PATH_SIZE ? 0 : ENAMETOOLONG;
}

/* The length of the folder's part, its last slash included. */
static int path_folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

int rtt_path_expand(char *path, const char *folder, const char *pattern)
{
    if (!*pattern)
        return ENOENT;
    int length = *pattern != '/' && *folder ? snprintf(path, RTT_PATH_SIZE, "%s/", folder) : 0;
    for (const char *at = pattern; *at && length < RTT_PATH_SIZE; at++) {
        if (at[0] == '%' && at[1] == 'p') {
            length += snprintf(path + length, RTT_PATH_SIZE - length, "%d", rtt_process_id());
            at++;
            continue;
        }
        if (at[0] == '%' && at[1] == '%')
            at++;
        path[length++] = *at;
    }
    path[length < RTT_PATH_SIZE ? length : RTT_PATH_SIZE - 1] = '\0';
    return path_status(length);
}

int rtt_path_descriptor(const char *path)
{
    static const char *const folders[] = {"/dev/fd/", "/proc/self/fd/"};
    if (strcmp(path, "/dev/stdout") == 0)
        return RTT_STDOUT;
    if (strcmp(path, "/dev/stderr") == 0)
        return RTT_STDERR;
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++) {
        size_t length = strlen(folders[i]);
        if (strncmp(path, folders[i], length) != 0)
            continue;
        char *end;
        long number = strtol(path + length, &end, 10);
        if (end != path + length && !*end && number >= 0 && number < INT_MAX)
            return (int)number;
    }
    return -1;
}

int rtt_path_follow(char *path, char *target)
{
    for (int links = 0; links < PATH_MOST_LINKS; links++) {
        if (rtt_path_descriptor(path) >= 0)
            return 0;
        rtt_read_link(path, target);
        size_t length = strlen(target);
        if (length == 0)
            return 0;
        int kept = target[0] == '/' ? 0 : path_folder_length(path);
        if (kept + length >= RTT_PATH_SIZE)
            return ENAMETOOLONG;
        memcpy(path + kept, target, length);
        path[kept + length] = '\0';
    }
    return ELOOP;
}

int rtt_path_alternative(char *alternative, const char *path, int attempt)
{
    /* The first dot, since an extension may have two; that of a hidden file does not count. */
    const char *name = path + path_folder_length(path);
    name += strspn(name, ".");
    const char *extension = name + strcspn(name, ".");

    char number[16] = "";
    if (attempt > 1)
        snprintf(number, sizeof number, "-%d", attempt);
    return path_status(snprintf(alternative, RTT_PATH_SIZE, "%.*s.%d%s%s", (int)(extension - path),
                                path, rtt_process_id(), number, extension));
}

int rtt_path_temporary(char *temporary, const char *path)
{
    static atomic_uint made;
    return path_status(snprintf(temporary, RTT_PATH_SIZE, "%.*s.rt-timing-%d-%u.tmp",
                                path_folder_length(path), path, rtt_process_id(),
                                atomic_fetch_add(&made, 1)));
}
