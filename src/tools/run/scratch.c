#include "run/scratch.h"

#include "cc/cc.h"
#include "support.h"

#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static char *top, *current;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

static void remove_folder(const char *path)
{
    enum { OPEN_FOLDERS = 4 };
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

void scratch_remove(void)
{
    if (top)
        remove_folder(top);
}

const char *scratch_create(void)
{
    const char *chosen = getenv("TMPDIR");
    const char *parent = chosen && *chosen ? chosen : "/tmp";
    char *pattern = new_text("%s/rt-timing.XXXXXX", parent);
    /* Absolute, since the program may change folders. */
    top = mkdtemp(pattern) ? realpath(pattern, NULL) : NULL;
    if (top)
        atexit(scratch_remove);
    else
        fail("cannot make a folder in %s: %s; set TMPDIR", parent, strerror(errno));
    free(pattern);
    return top;
}

static void point_output_at(const char *folder)
{
    static const char name[] = "/%p.json";
    char *pattern = new_array(2 * strlen(folder) + sizeof name, 1), *end = pattern;
    for (; *folder; folder++) {
        *end++ = *folder;
        if (*folder == '%')
            *end++ = '%';
    }
    memcpy(end, name, sizeof name);
    if (setenv("RT_TIMING_OUTPUT", pattern, true) != 0)
        out_of_memory();
    free(pattern);
}

bool scratch_begin_run(void)
{
    static int runs;
    if (current)
        remove_folder(current);
    free(current);
    current = new_text("%s/%d", top, ++runs);
    point_output_at(current);
    build_begin(current);
    return mkdir(current, S_IRWXU) == 0 || fail("cannot make %s: %s", current, strerror(errno));
}

/* A hidden file is a report that is still being written, or whose writer was killed. */
static bool has_reports(void)
{
    DIR *folder = opendir(current);
    if (!folder)
        return false;
    const struct dirent *entry;
    while ((entry = readdir(folder)) && entry->d_name[0] == '.')
        continue;
    bool found = entry != NULL;
    closedir(folder);
    return found;
}

bool scratch_collect(struct report_sum *sum)
{
    *sum = (struct report_sum){0};
    if ((!has_reports() || sum_files(sum, &current, 1)) && build_collect(current, sum))
        return true;
    stored_free(&sum->report);
    return false;
}
