#include "cc/passes.h"

#include "cc/rows.h"
#include "input/scanner.h"
#include "input/trace.h"
#include "snapshot/store.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Headers and templates. Past this many the cheap ones are dropped, and the report says so. */
enum { MAX_SUBJECTS = 1 << 17 };

/* By the text alone: a build names too many headers to ask the system about each. */
char *file_name(const char *top, const char *folder, const char *path)
{
    char *name = new_text("/%s/%s", *path == '/' ? "" : folder, path), *end = name;
    for (const char *part = name; *(part += strspn(part, "/"));) {
        size_t length = strcspn(part, "/");
        if (length == 2 && strncmp(part, "..", length) == 0) {
            while (end > name && *--end != '/')
                continue;
        } else if (length != 1 || *part != '.') {
            *end++ = '/';
            end = (char *)memmove(end, part, length) + length;
        }
        part += length;
    }
    *end = '\0';
    size_t length = strlen(top);
    if (length > 0 && strncmp(name, top, length) == 0 && name[length] == '/')
        memmove(name, name + length + 1, (size_t)(end - name) - length);
    return name;
}

static void add_total(struct totals *totals, int64_t ns)
{
    totals->ns = grow_array(totals->ns, totals->count, sizeof *totals->ns);
    totals->ns[totals->count++] = ns;
}

/* ---- GCC ---- */

/* From GCC 15 on a report has only wall time, which must not pass for the build's CPU time. */
static void add_gcc_row(struct passes *passes, rt_timing_timer_stats row, bool is_wall)
{
    bool is_pass = row.self_ns >= 0; /* the others, such as phases, count the same time again */
    row.total_ns = row.table_ns;
    row.wall_ns = is_pass ? row.self_wall_ns : row.wall_ns;
    if (is_wall)
        row.total_ns = row.self_ns = row.table_ns = RT_TIMING_UNKNOWN;
    int position = rtt_store_find(passes->build, RTT_LIST_TIMERS, rtt_named_key(row.name));
    succeed(rtt_merge_timer(passes->build, &position, &row));
    passes->build->timers[position].parent = is_pass ? passes->compile_row : -1;
    if (row.self_ns < 0)
        return;
    passes->cpu_ns += row.self_ns;
    rt_timing_node_stats path = {.parent = passes->compile_node,
                                 .timer = position,
                                 .count = RT_TIMING_UNKNOWN,
                                 .total_ns = row.self_ns,
                                 .self_ns = row.self_ns,
                                 .wall_ns = row.wall_ns};
    succeed(rtt_snapshot_add_path(passes->build, &path) >= 0);
}

static void add_gcc_reports(struct passes *passes, const char *path, struct totals *totals)
{
    FILE *file = fopen(path, "r");
    if (!file)
        return;
    struct scanner scanner;
    scanner_open(&scanner, file, path);
    for (struct stored_report stored = {0}; scanner_next(&scanner, &stored); stored_free(&stored)) {
        const rt_timing_snapshot *report = stored.snapshot;
        for (int i = 0; i < report->timer_count; i++)
            if (strcmp(report->timers[i].name, "TOTAL") != 0)
                add_gcc_row(passes, report->timers[i], strcmp(report->totals.clock, "wall") == 0);
        add_total(totals, report->totals.cpu_ns);
    }
    scanner_close(&scanner);
    fclose(file);
}

/* ---- clang ---- */

struct trace_reading {
    struct passes *passes;
    const char *folder;
    int64_t total_ns;
};

static int clang_row(struct passes *passes, const char *name)
{
    int position = rtt_store_find(passes->build, RTT_LIST_TIMERS, rtt_named_key(name));
    if (position >= 0)
        return position;
    rt_timing_timer_stats *row = must(rtt_snapshot_add_timer(passes->build, name, NULL));
    row->parent = passes->compile_row;
    row->count = row->wall_ns = 0;
    return passes->build->timer_count - 1;
}

/* The rows come from clang's sums, since its spans leave out each run under half a millisecond. */
static void take_sum(void *data, const char *name, int64_t count, int64_t wall_ns)
{
    struct trace_reading *reading = data;
    int position = clang_row(reading->passes, name);
    rt_timing_timer_stats *row = &reading->passes->build->timers[position];
    row->count = rtt_figure_sum(row->count, count);
    row->wall_ns = rtt_figure_sum(row->wall_ns, wall_ns);
    if (wall_ns > reading->total_ns)
        reading->total_ns = wall_ns;
}

static bool is_inside_itself(const struct trace_span *span)
{
    for (const struct trace_span *outer = span->outer; outer; outer = outer->outer)
        if (outer->detail && strcmp(outer->detail, span->detail) == 0 &&
            strcmp(outer->name, span->name) == 0)
            return true;
    return false;
}

static void take_span(void *data, const struct trace_span *span)
{
    struct trace_reading *reading = data;
    struct passes *passes = reading->passes;
    bool is_header = strcmp(span->name, HEADER_ROW) == 0;
    bool is_template = strcmp(span->name, CLASS_TEMPLATE_ROW) == 0 ||
                       strcmp(span->name, FUNCTION_TEMPLATE_ROW) == 0;
    if (!span->detail || !(is_header || is_template) || is_inside_itself(span))
        return;
    char *header = is_header ? file_name(passes->top, reading->folder, span->detail) : NULL;
    rt_timing_subject_stats *subject = must(rtt_snapshot_subject(
        passes->build, clang_row(passes, span->name), header ? header : span->detail));
    subject->count++;
    subject->total_ns = rtt_figure_sum(subject->total_ns, span->wall_ns);
    free(header);
}

struct trace_file {
    char *path;
    struct timespec written;
};

static int by_time_written(const void *left, const void *right)
{
    const struct trace_file *a = left, *b = right;
    if (a->written.tv_sec != b->written.tv_sec)
        return a->written.tv_sec < b->written.tv_sec ? -1 : 1;
    if (a->written.tv_nsec != b->written.tv_nsec)
        return a->written.tv_nsec < b->written.tv_nsec ? -1 : 1;
    return strverscmp(a->path, b->path);
}

/* Some have names of clang's choosing, but it compiles its sources in order. */
static int list_traces(const char *path, struct trace_file **files)
{
    int count = 0;
    DIR *folder = opendir(path);
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        const char *extension = strrchr(entry->d_name, '.');
        struct stat status;
        if (!extension || strcmp(extension, ".json") != 0 ||
            fstatat(dirfd(folder), entry->d_name, &status, 0) != 0 || status.st_size == 0)
            continue;
        *files = grow_array(*files, count, sizeof **files);
        (*files)[count++] =
            (struct trace_file){new_text("%s/%s", path, entry->d_name), status.st_mtim};
    }
    if (folder)
        closedir(folder);
    if (count > 0)
        qsort(*files, count, sizeof **files, by_time_written);
    return count;
}

struct totals passes_add(struct passes *passes, const char *path, const struct record *record)
{
    struct totals totals = {0};
    char *text = new_text("%s/" RECORD_GCC_TEXT, path);
    add_gcc_reports(passes, text, &totals);
    free(text);

    struct trace_file *files = NULL;
    int count = list_traces(path, &files);
    for (int i = 0; i < count; i++) {
        struct trace_reading reading = {passes, record->folder, 0};
        struct trace_visitor visitor = {.end = take_span, .total = take_sum, .data = &reading};
        if (trace_visit_file(files[i].path, &visitor))
            add_total(&totals, reading.total_ns);
        free(files[i].path);
    }
    free(files);
    if (passes->build->subject_count > MAX_SUBJECTS)
        succeed(rtt_snapshot_trim(passes->build));
    return totals;
}
