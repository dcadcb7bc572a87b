/* The records of a build as one report. A step's row is the kernel's account of its commands, and
 * has the files as its subjects. */
#include "cc/cc.h"

#include "cc/passes.h"
#include "cc/rows.h"
#include "snapshot/snapshot.h"
#include "support.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The rows of the steps come first, in the order of `enum step`. So do their nodes, after the
 * total's. */
enum { TOTAL = STEPS, FIRST_STEP_NODE = 1 };

struct collection {
    struct passes passes;
    rt_timing_snapshot *files; /* only subjects, kept apart so that no trim drops one */
};

static char *records_in(const char *folder)
{
    return new_text("%s/.build", folder);
}

void build_begin(const char *folder)
{
    char *records = records_in(folder);
    succeed(setenv(RECORDS_VARIABLE, records, true) == 0);
    free(records);
}

static rt_timing_snapshot *new_build(void)
{
    static const char *const names[] = {PREPROCESS_ROW, COMPILE_ROW, LINK_ROW, TOTAL_ROW};
    rt_timing_snapshot *build = must(rtt_snapshot_new());
    for (int i = 0; i <= TOTAL; i++) {
        rt_timing_timer_stats *row = must(rtt_snapshot_add_timer(build, names[i], NULL));
        row->parent = i == TOTAL ? -1 : TOTAL;
        row->count = row->total_ns = row->wall_ns = 0;
    }
    succeed(rtt_snapshot_add_path(build, &(rt_timing_node_stats){.parent = -1, .timer = TOTAL}) >=
            0);
    for (int i = 0; i < STEPS; i++)
        succeed(rtt_snapshot_add_path(build, &(rt_timing_node_stats){.timer = i}) >= 0);
    return build;
}

static void note(struct collection *collection, const char *kind, const char *message,
                 const char *name)
{
    char *text = new_text("%s%s", message, name);
    rt_timing_problem *problem = must(rtt_snapshot_problem(collection->passes.build, kind, text));
    problem->count++;
    free(text);
}

static void add_to_row(rt_timing_timer_stats *row, int64_t cpu_ns, int64_t wall_ns)
{
    row->count++;
    row->total_ns += cpu_ns;
    row->wall_ns += wall_ns;
}

/* Gives a part of the command's CPU time to a file, and as large a part of its wall time. */
static void charge(struct collection *collection, const struct record *record, enum step step,
                   const char *name, int64_t cpu_ns)
{
    double part = record->head.cpu_ns > 0 ? (double)cpu_ns / (double)record->head.cpu_ns : 1;
    add_to_row(&collection->passes.build->timers[step], cpu_ns,
               (int64_t)(part * (double)record->head.wall_ns));
    rt_timing_subject_stats *file = must(rtt_snapshot_subject(collection->files, (int)step, name));
    file->count++;
    file->total_ns += cpu_ns;
}

static char *name_of(const struct collection *collection, const struct record *record,
                     const char *path)
{
    return strcmp(path, "-") == 0 ? new_text("<stdin>")
                                  : file_name(collection->passes.top, record->folder, path);
}

static char *output_name(const struct collection *collection, const struct record *record)
{
    return name_of(collection, record, *record->output ? record->output : "a.out");
}

/* Its source, or the first of them and their number, or else its output. */
static char *command_name(const struct collection *collection, const struct record *record)
{
    int count = record->head.source_count;
    if (count == 0)
        return output_name(collection, record);
    char *first = name_of(collection, record, record->sources[0]);
    char *name = count > 1 ? new_text("%s and %d more", first, count - 1) : new_text("%s", first);
    free(first);
    return name;
}

/* The kernel times only the whole command. A link gets what the compiler's own totals leave; with
 * no link, the sources share the time in proportion to them. */
static void split(struct collection *collection, const struct record *record, struct totals totals)
{
    int64_t sum_ns = 0, left_ns = record->head.cpu_ns;
    for (int i = 0; i < totals.count; i++)
        sum_ns = rtt_figure_sum(sum_ns, totals.ns[i]);
    bool links = record->head.step == STEP_LINK;
    int64_t shared_ns = links && sum_ns < left_ns ? sum_ns : left_ns;
    for (int i = 0; i < totals.count; i++) {
        double part = sum_ns > 0 ? (double)totals.ns[i] / (double)sum_ns : 1.0 / (totals.count - i);
        int64_t cpu_ns = (int64_t)(part * (double)shared_ns);
        sum_ns -= totals.ns[i];
        shared_ns -= cpu_ns;
        char *name = name_of(collection, record, record->sources[i]);
        charge(collection, record, STEP_COMPILE, name, cpu_ns);
        left_ns -= cpu_ns;
        free(name);
    }
    if (links) {
        char *name = output_name(collection, record);
        charge(collection, record, STEP_LINK, name, left_ns);
        free(name);
    }
}

static void add_command(struct collection *collection, const char *path,
                        const struct record *record)
{
    struct totals totals = passes_add(&collection->passes, path, record);
    char *name = command_name(collection, record);
    enum step step = record->head.step;
    int sources = record->head.source_count;
    bool is_one_job = sources + (step == STEP_LINK) <= 1;
    if (record->head.has_passes && totals.count == 0)
        note(collection, "no-passes",
             "a compile gave no times of its own, and is in no pass: ", name);
    if (!is_one_job && totals.count == sources) {
        note(collection, "split-command",
             "a command did several jobs, so the time of each is an estimate: ", name);
        split(collection, record, totals);
    } else {
        if (!is_one_job && step == STEP_LINK)
            note(collection, "unsplit-command", "a compile's time includes its link: ", name);
        charge(collection, record, step == STEP_LINK && sources > 0 ? STEP_COMPILE : step, name,
               record->head.cpu_ns);
    }
    add_to_row(&collection->passes.build->timers[TOTAL], record->head.cpu_ns, record->head.wall_ns);
    free(totals.ns);
    free(name);
}

static void add_record(struct collection *collection, const char *records, const char *name)
{
    char *path = new_text("%s/%s", records, name);
    struct record record;
    if (record_read(path, &record))
        add_command(collection, path, &record);
    else
        note(collection, "unfinished-command",
             "a command is left out: it had not ended, or its launcher was killed or could not "
             "work",
             "");
    record_free(&record);
    free(path);
}

static void finish(struct collection *collection)
{
    rt_timing_snapshot *build = collection->passes.build;
    for (int i = 0; i <= TOTAL; i++) {
        rt_timing_timer_stats *row = &build->timers[i];
        rt_timing_node_stats *node = &build->nodes[i == TOTAL ? 0 : FIRST_STEP_NODE + i];
        int64_t inside_ns = i == TOTAL          ? row->total_ns
                            : i == STEP_COMPILE ? collection->passes.cpu_ns
                                                : 0;
        row->table_ns = node->total_ns = row->total_ns;
        row->self_ns = node->self_ns = rtt_figure_less(row->total_ns, inside_ns);
        node->count = row->count;
        node->wall_ns = row->wall_ns;
    }
    rt_timing_totals *totals = &build->totals;
    totals->clock = "process-cpu";
    totals->source = BUILD_SOURCE;
    totals->cpu_ns = totals->process_cpu_ns = build->timers[TOTAL].total_ns;
    totals->unattributed_ns = 0;
    totals->elapsed_ns = build->timers[TOTAL].wall_ns;
    totals->processes = build->timers[TOTAL].count;

    succeed(rtt_snapshot_trim(build));
    for (int i = 0; i < collection->files->subject_count; i++) {
        const rt_timing_subject_stats *file = &collection->files->subjects[i];
        rt_timing_subject_stats *copy = must(rtt_snapshot_subject(build, file->timer, file->key));
        copy->count = file->count;
        copy->total_ns = file->total_ns;
    }
}

bool build_collect(const char *folder, struct report_sum *sum)
{
    char *records = records_in(folder), *top = getcwd(NULL, 0);
    DIR *listing = opendir(records);
    bool ok = true;
    if (listing) {
        struct collection collection = {
            {new_build(), STEP_COMPILE, FIRST_STEP_NODE + STEP_COMPILE, top ? top : "", 0},
            must(rtt_snapshot_new())};
        for (const struct dirent *entry; (entry = readdir(listing));)
            if (entry->d_name[0] != '.')
                add_record(&collection, records, entry->d_name);
        closedir(listing);
        finish(&collection);
        struct stored_report report = {.snapshot = collection.passes.build};
        ok = sum_add(sum, &report, "the build");
        stored_free(&report);
        rt_timing_snapshot_free(collection.files);
    }
    free(records);
    free(top);
    return ok;
}
