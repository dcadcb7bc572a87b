/* "pprof": a gzipped perftools.profiles.Profile message, with a function for each timer.
 *
 * Protocol buffers let the entries of repeated fields come in any order, so each string is written
 * when it is first needed and nothing is held back. */
#include "report/gzip.h"
#include "report/notes.h"

#include <stdlib.h>

/* The field numbers of profile.proto. */
enum {
    PPROF_SAMPLE_TYPE = 1,
    PPROF_SAMPLE = 2,
    PPROF_MAPPING = 3,
    PPROF_LOCATION = 4,
    PPROF_FUNCTION = 5,
    PPROF_STRING = 6,
    PPROF_DURATION = 10,
    PPROF_COMMENT = 13,
    PPROF_DEFAULT_TYPE = 14
};
enum { PPROF_TYPE_NAME = 1, PPROF_TYPE_UNIT = 2 };
enum { PPROF_SAMPLE_LOCATION = 1, PPROF_SAMPLE_VALUE = 2, PPROF_SAMPLE_LABEL = 3 };
enum { PPROF_LABEL_KEY = 1, PPROF_LABEL_TEXT = 2 };
enum { PPROF_ID = 1 }; /* of a mapping, a location and a function alike */
enum { PPROF_MAPPING_FILE = 5, PPROF_MAPPING_HAS_FUNCTIONS = 7 };
enum { PPROF_LOCATION_MAPPING = 2, PPROF_LOCATION_LINE = 4 };
enum { PPROF_LINE_FUNCTION = 1, PPROF_LINE_NUMBER = 2 };
enum { PPROF_FUNCTION_NAME = 2, PPROF_FUNCTION_FILE = 4 };
enum pprof_wire_type { PPROF_VARINT = 0, PPROF_BYTES = 2 };

/* Figures that may overlap one another are never in one column. */
enum pprof_column { PPROF_CALLS, PPROF_APART, PPROF_TASKS, PPROF_WALL, PPROF_TIME, PPROF_COLUMNS };

/* Room for the largest message: a sample of the deepest path, each number in at most 11 bytes. */
struct pprof_message {
    size_t length;
    unsigned char bytes[11 * (RTT_MAX_NODE_DEPTH + PPROF_COLUMNS + 8)];
};

struct pprof_writer {
    const rt_timing_snapshot *snapshot;
    const struct rtt_outline *outline;
    struct rtt_gzip gzip;
    struct pprof_message message, inner;
    int64_t strings, frames; /* written so far */
    bool has_column[PPROF_COLUMNS];
    int64_t frame_of[]; /* at [timer + 1]; 0 until it is written */
};

/* ---- The wire format ---- */

static void pprof_add_varint(struct pprof_message *message, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        message->bytes[message->length++] = (unsigned char)(value | 0x80);
    message->bytes[message->length++] = (unsigned char)value;
}

static void pprof_add_tagged(struct pprof_message *message, int field, enum pprof_wire_type type,
                             uint64_t value)
{
    pprof_add_varint(message, (uint64_t)field << 3 | type);
    pprof_add_varint(message, value);
}

static void pprof_add(struct pprof_message *message, int field, int64_t value)
{
    pprof_add_tagged(message, field, PPROF_VARINT, (uint64_t)value);
}

/* Moves the inner message into a field of the outer one. */
static void pprof_nest(struct pprof_writer *writer, int field)
{
    pprof_add_tagged(&writer->message, field, PPROF_BYTES, writer->inner.length);
    for (size_t i = 0; i < writer->inner.length; i++)
        writer->message.bytes[writer->message.length++] = writer->inner.bytes[i];
    writer->inner.length = 0;
}

static void pprof_drain(struct pprof_writer *writer, struct pprof_message *message)
{
    rtt_put_bytes(&writer->gzip.input, message->bytes, message->length);
    message->length = 0;
}

/* These write fields of the profile itself, and use the inner message for the tag. */
static void pprof_put_tag(struct pprof_writer *writer, int field, enum pprof_wire_type type,
                          uint64_t value)
{
    pprof_add_tagged(&writer->inner, field, type, value);
    pprof_drain(writer, &writer->inner);
}

static void pprof_put_message(struct pprof_writer *writer, int field)
{
    pprof_put_tag(writer, field, PPROF_BYTES, writer->message.length);
    pprof_drain(writer, &writer->message);
}

static void pprof_spell_plain(struct rtt_sink *out, const char *text)
{
    rtt_put_plain(out, text);
}

typedef void pprof_speller(struct rtt_sink *out, const char *text);

/* Returns its index in the string table. */
static int64_t pprof_put_string(struct pprof_writer *writer, const char *text, pprof_speller *spell)
{
    struct rtt_sink measure = {0};
    spell(&measure, text);
    pprof_put_tag(writer, PPROF_STRING, PPROF_BYTES, measure.written);
    spell(&writer->gzip.input, text);
    return writer->strings++;
}

/* ---- The profile ---- */

/* Writes a function and a location with one id, and returns that. */
static int64_t pprof_put_frame(struct pprof_writer *writer, const char *name, pprof_speller *spell,
                               const rt_timing_location *where)
{
    int64_t id = ++writer->frames;
    bool has_place = where && where->file;
    /* With no system name, pprof does not try to demangle or shorten the name. */
    pprof_add(&writer->message, PPROF_ID, id);
    pprof_add(&writer->message, PPROF_FUNCTION_NAME, pprof_put_string(writer, name, spell));
    if (has_place)
        pprof_add(&writer->message, PPROF_FUNCTION_FILE,
                  pprof_put_string(writer, where->file, pprof_spell_plain));
    pprof_put_message(writer, PPROF_FUNCTION);

    pprof_add(&writer->message, PPROF_ID, id);
    pprof_add(&writer->message, PPROF_LOCATION_MAPPING, 1);
    pprof_add(&writer->inner, PPROF_LINE_FUNCTION, id);
    pprof_add(&writer->inner, PPROF_LINE_NUMBER, has_place ? where->line : 0);
    pprof_nest(writer, PPROF_LOCATION_LINE);
    pprof_put_message(writer, PPROF_LOCATION);
    return id;
}

static int64_t pprof_timer_frame(struct pprof_writer *writer, int timer)
{
    int64_t *id = &writer->frame_of[timer + 1];
    if (!*id && timer == RT_TIMING_FOLDED)
        *id = pprof_put_frame(writer, RTT_FOLDED_NAME, rtt_put, NULL);
    else if (!*id)
        *id = pprof_put_frame(writer, writer->snapshot->timers[timer].name, pprof_spell_plain,
                              &writer->snapshot->timers[timer].location);
    return *id;
}

/* Ends the sample whose locations are in the message. */
static void pprof_put_sample(struct pprof_writer *writer, const int64_t values[PPROF_COLUMNS])
{
    for (int column = 0; column < PPROF_COLUMNS; column++) {
        if (writer->has_column[column])
            pprof_add(&writer->message, PPROF_SAMPLE_VALUE, rtt_or_zero(values[column]));
    }
    pprof_put_message(writer, PPROF_SAMPLE);
}

static int64_t pprof_self_wall(const struct rtt_outline *outline, int at)
{
    int64_t wall_ns = outline->rows[at].wall_ns;
    for (int child = at + 1; child < outline->rows[at].end; child = outline->rows[child].end)
        wall_ns = rtt_figure_less(wall_ns, rtt_or_zero(outline->rows[child].wall_ns));
    return wall_ns;
}

static void pprof_put_paths(struct pprof_writer *writer)
{
    const struct rtt_outline *outline = writer->outline;
    for (int i = 0; i < outline->count && !writer->gzip.input.error; i++) {
        const struct rtt_outline_row *row = &outline->rows[i];
        pprof_timer_frame(writer, row->timer);
        for (int above = i; above >= 0; above = outline->rows[above].parent)
            pprof_add(&writer->message, PPROF_SAMPLE_LOCATION,
                      writer->frame_of[outline->rows[above].timer + 1]);
        pprof_put_sample(writer,
                         (int64_t[PPROF_COLUMNS]){[PPROF_CALLS] = row->count,
                                                  [PPROF_WALL] = pprof_self_wall(outline, i),
                                                  [PPROF_TIME] = row->self_ns});
    }
    if (outline->unattributed_ns <= 0)
        return;
    int64_t frame = pprof_put_frame(writer, RTT_UNATTRIBUTED_NAME, rtt_put, NULL);
    pprof_add(&writer->message, PPROF_SAMPLE_LOCATION, frame);
    pprof_put_sample(writer, (int64_t[PPROF_COLUMNS]){[PPROF_TIME] = outline->unattributed_ns});
}

static void pprof_put_apart(struct pprof_writer *writer)
{
    for (int i = 0; i < writer->snapshot->timer_count; i++) {
        const rt_timing_timer_stats *timer = &writer->snapshot->timers[i];
        if (!writer->outline->is_apart[i])
            continue;
        int64_t frame = pprof_timer_frame(writer, i);
        pprof_add(&writer->message, PPROF_SAMPLE_LOCATION, frame);
        pprof_put_sample(writer, (int64_t[PPROF_COLUMNS]){
                                     [PPROF_APART] = rtt_timer_time(timer),
                                     [PPROF_WALL] = rtt_is_wall_only(timer) ? timer->wall_ns : 0});
    }
}

static void pprof_put_tasks(struct pprof_writer *writer)
{
    int64_t key = pprof_put_string(writer, "task", rtt_put);
    for (int i = 0; i < writer->snapshot->task_count; i++) {
        const rt_timing_task_stats *task = &writer->snapshot->tasks[i];
        int64_t frame = pprof_put_frame(writer, task->function, pprof_spell_plain, NULL);
        int64_t words = pprof_put_string(writer, rtt_class_of_task(task).text, rtt_put);
        pprof_add(&writer->message, PPROF_SAMPLE_LOCATION, frame);
        pprof_add(&writer->inner, PPROF_LABEL_KEY, key);
        pprof_add(&writer->inner, PPROF_LABEL_TEXT, words);
        pprof_nest(writer, PPROF_SAMPLE_LABEL);
        pprof_put_sample(writer, (int64_t[PPROF_COLUMNS]){
                                     [PPROF_CALLS] = task->count, [PPROF_TASKS] = task->total_ns});
    }
}

/* Two profiles can be compared only if their columns are the same, so these depend on nothing but
 * the clock. */
static void pprof_put_columns(struct pprof_writer *writer)
{
    const struct rtt_outline *outline = writer->outline;
    bool is_wall = rtt_counts_wall_time(writer->snapshot) || outline->basis == RTT_OUTLINE_WALL;
    bool has_only_tasks = outline->count == 0 && writer->snapshot->task_count > 0;
    const char *const names[PPROF_COLUMNS] = {"calls", "apart", "tasks", is_wall ? NULL : "wall",
                                              is_wall ? "wall" : "cpu"};
    for (int column = 0; column < PPROF_COLUMNS; column++) {
        if (!names[column])
            continue;
        writer->has_column[column] = true;
        int64_t name = pprof_put_string(writer, names[column], rtt_put);
        const char *unit = column == PPROF_CALLS ? "count" : "nanoseconds";
        pprof_add(&writer->message, PPROF_TYPE_NAME, name);
        pprof_add(&writer->message, PPROF_TYPE_UNIT, pprof_put_string(writer, unit, rtt_put));
        pprof_put_message(writer, PPROF_SAMPLE_TYPE);
        if (column == (has_only_tasks ? PPROF_TASKS : PPROF_TIME))
            pprof_put_tag(writer, PPROF_DEFAULT_TYPE, PPROF_VARINT, (uint64_t)name);
    }
}

/* A mapping that has its functions keeps pprof from looking for a binary. */
static void pprof_put_program(struct pprof_writer *writer)
{
    const rt_timing_snapshot *snapshot = writer->snapshot;
    pprof_add(&writer->message, PPROF_ID, 1);
    if (snapshot->program)
        pprof_add(&writer->message, PPROF_MAPPING_FILE,
                  pprof_put_string(writer, snapshot->program, pprof_spell_plain));
    pprof_add(&writer->message, PPROF_MAPPING_HAS_FUNCTIONS, true);
    pprof_put_message(writer, PPROF_MAPPING);
    if (snapshot->totals.elapsed_ns > 0)
        pprof_put_tag(writer, PPROF_DURATION, PPROF_VARINT, (uint64_t)snapshot->totals.elapsed_ns);
}

static void pprof_put_comment(void *writer, const char *note)
{
    int64_t text = pprof_put_string(writer, note, pprof_spell_plain);
    pprof_put_tag(writer, PPROF_COMMENT, PPROF_VARINT, (uint64_t)text);
}

static void pprof_put_profile(struct pprof_writer *writer)
{
    struct rtt_notes notes = {writer->snapshot, pprof_put_comment, writer};
    pprof_put_string(writer, "", rtt_put);
    pprof_put_columns(writer);
    pprof_put_program(writer);
    pprof_put_paths(writer);
    pprof_put_apart(writer);
    pprof_put_tasks(writer);
    rtt_note_clock(&notes);
    rtt_note_estimates(&notes);
    rtt_note_basis(&notes, writer->outline);
    rtt_note_problems(&notes);
}

void rtt_write_pprof(struct rtt_report *report)
{
    struct rtt_outline outline;
    if (!rtt_outline_build(&outline, report))
        return;
    rtt_outline_cut(&outline, report->options->depth);
    size_t frames = (size_t)report->snapshot->timer_count + 1;
    struct pprof_writer *writer =
        rtt_report_alloc(report, 1, sizeof *writer + frames * sizeof *writer->frame_of);
    if (writer) {
        writer->snapshot = report->snapshot;
        writer->outline = &outline;
        rtt_gzip_begin(&writer->gzip, report->out);
        pprof_put_profile(writer);
        rtt_gzip_end(&writer->gzip);
    }
    free(writer);
    rtt_outline_free(&outline);
}
