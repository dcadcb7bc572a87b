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

struct visit {
    const struct report_visitor *visitor;
    long found;
    struct omissions foreign, damaged, strays;
};

void skip_damaged_reports(void)
{
    skips_damaged = true;
}

/* A file that was named must be a report. One in a folder need not be. */
static bool handle_failure(struct visit *visit, const struct scanner *scanner, bool is_named)
{
    const struct source *source = &scanner->source;
    if (source->is_foreign && scanner->found == 0 && !is_named)
        omit(&visit->foreign, 1, source->name);
    else if (source->is_foreign && skips_damaged)
        omit(&visit->damaged, 1, source->error);
    else
        return fail("%s", source->error);
    return true;
}

static bool visit_stream(struct visit *visit, FILE *file, const char *name, bool is_named)
{
    const struct report_visitor *visitor = visit->visitor;
    struct scanner scanner;
    struct stored_report report;
    struct periodic_reports periodic = {.visitor = visitor, .file = name};
    bool ok = true;
    scanner_open(&scanner, file, name);
    scanner.skips_damaged = skips_damaged;
    while (ok && scanner_next(&scanner, &report)) {
        ok = periodic_add(&periodic, &report);
        stored_free(&report);
    }
    ok = ok && (!scanner.source.error || handle_failure(visit, &scanner, is_named));
    visit->found += scanner.found;
    omit(&visit->damaged, scanner.damaged.count, scanner.damaged.first);
    omit(&visit->strays, scanner.strays.count, scanner.strays.first);
    scanner_close(&scanner);
    return periodic_end(&periodic, ok) && (!visitor->end_file || visitor->end_file(visitor->data));
}

static bool visit_file(struct visit *visit, const char *path, bool is_named)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return fail("%s: %s", path, strerror(errno));
    bool ok = visit_stream(visit, file, path, is_named);
    fclose(file);
    return ok;
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static bool visit_folder(struct visit *visit, const char *folder);

/* A link to a folder may lead in a circle, or to the same reports again; a pipe may never end. */
static bool visit_entry(struct visit *visit, const char *path)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return fail("%s: %s", path, strerror(errno));
    if (S_ISDIR(status.st_mode))
        return visit_folder(visit, path);
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode))
        return visit_file(visit, path, false);
    omit(&visit->foreign, 1, path);
    return true;
}

static bool visit_folder(struct visit *visit, const char *folder)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, is_visible, versionsort);
    if (count < 0)
        return fail("%s: %s", folder, strerror(errno));
    bool ok = true;
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    for (int i = 0; i < count; i++) {
        char *path = new_text("%s%s%s", folder, slash, entries[i]->d_name);
        ok = ok && visit_entry(visit, path);
        free(path);
        free(entries[i]);
    }
    free(entries);
    return ok;
}

static bool visit_path(struct visit *visit, const char *path)
{
    if (strcmp(path, "-") == 0)
        return visit_stream(visit, stdin, "standard input", true);
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode))
        return visit_file(visit, path, true);
    long reports = visit->found + visit->damaged.count, foreign = visit->foreign.count;
    return visit_folder(visit, path) &&
           (visit->found + visit->damaged.count > reports ||
            fail("%s: the folder has no %s", path,
                 visit->foreign.count > foreign ? "reports" : "files"));
}

static void tell(struct omissions *omissions, const char *one, const char *many)
{
    if (omissions->count == 1)
        notice("skipped 1 %s: %s", one, omissions->first);
    else if (omissions->count > 1)
        notice("skipped %ld %s, the first of them %s", omissions->count, many, omissions->first);
    free(omissions->first);
}

bool visit_reports(char *const *paths, int count, const struct report_visitor *visitor)
{
    struct visit visit = {.visitor = visitor};
    bool ok = true;
    for (int i = 0; ok && i < count; i++)
        ok = visit_path(&visit, paths[i]);
    tell(&visit.foreign, "file that is no report", "files that are no report");
    tell(&visit.damaged, "damaged report", "damaged reports");
    tell(&visit.strays, "line inside a report that is no part of it",
         "lines inside reports that are no part of them");
    return ok && (visit.found > 0 || count == 0 || fail("every report is damaged"));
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
