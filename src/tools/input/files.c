#include "input/files.h"

#include "input/periodic.h"
#include "input/scanner.h"
#include "snapshot/snapshot.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool skips_damaged;

void skip_damaged_reports(void)
{
    skips_damaged = true;
}

static bool visit_stream(FILE *file, const char *name, const struct report_visitor *visitor)
{
    struct scanner scanner;
    struct stored_report report;
    struct periodic_reports periodic = {.visitor = visitor, .file = name};
    bool ok = true;
    scanner_open(&scanner, file, name);
    while (ok && scanner_next(&scanner, &report)) {
        ok = periodic_add(&periodic, &report);
        stored_free(&report);
    }
    if (ok && scanner.source.error && skips_damaged && scanner.found > 0)
        notice("%s; the rest of the file is skipped", scanner.source.error);
    else if (ok && scanner.source.error)
        ok = fail("%s", scanner.source.error);
    scanner_close(&scanner);
    return periodic_end(&periodic, ok) && (!visitor->end_file || visitor->end_file(visitor->data));
}

static bool visit_file(const char *path, const struct report_visitor *visitor)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return fail("%s: %s", path, strerror(errno));
    bool ok = visit_stream(file, path, visitor);
    fclose(file);
    return ok;
}

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.' && entry->d_type != DT_DIR;
}

static bool visit_folder(const char *folder, const struct report_visitor *visitor)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, is_visible, versionsort);
    if (count < 0)
        return fail("%s: %s", folder, strerror(errno));
    bool ok = count > 0 || fail("%s: the folder has no files", folder);
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    for (int i = 0; i < count; i++) {
        char *path = new_text("%s%s%s", folder, slash, entries[i]->d_name);
        ok = ok && visit_file(path, visitor);
        free(path);
        free(entries[i]);
    }
    free(entries);
    return ok;
}

static bool visit_path(const char *path, const struct report_visitor *visitor)
{
    if (strcmp(path, "-") == 0)
        return visit_stream(stdin, "standard input", visitor);
    return is_folder(path) ? visit_folder(path, visitor) : visit_file(path, visitor);
}

bool visit_reports(char *const *paths, int count, const struct report_visitor *visitor)
{
    for (int i = 0; i < count; i++)
        if (!visit_path(paths[i], visitor))
            return false;
    return true;
}

bool sum_add(struct report_sum *sum, struct stored_report *report, const char *file)
{
    if (sum->count++ == 0) {
        sum->report = *report;
        *report = (struct stored_report){0};
        return true;
    }
    rt_timing_snapshot *total = sum->report.snapshot;
    sum->report.snapshot = NULL;
    stored_free(&sum->report);
    sum->report.snapshot = total;

    int error = rtt_snapshot_merge_into(total, report->snapshot);
    if (error == ENOMEM)
        out_of_memory();
    return !error || fail("%s: its clock is %s, and that of the reports before it %s; CPU time and "
                          "wall time are never added",
                          file, report->snapshot->totals.clock, total->totals.clock);
}

static bool add_visited(void *sum, struct stored_report *report, const char *file)
{
    return sum_add(sum, report, file);
}

bool sum_files(struct report_sum *sum, char *const *paths, int count)
{
    return visit_reports(paths, count,
                         &(struct report_visitor){.report = add_visited, .data = sum});
}
