/* The first pass over a trace: parses each event, and pairs beginnings with their ends. */
#include "input/trace-records.h"

#include "input/text.h"
#include "snapshot/snapshot.h"

#include <math.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_WORD = 64, MAX_SERIES = 16, MAX_OPEN_MIB = 16 };

/* Sums and differences of two times within this cannot overflow. */
#define MAX_TIME_NS 4e18
#define NO_TIME INT64_MIN

struct event {
    char phase[MAX_WORD], id[MAX_WORD], pid[MAX_WORD], tid[MAX_WORD];
    char name[MAX_STREAM_TEXT], category[MAX_STREAM_KEY];
    char detail[MAX_STREAM_TEXT]; /* or the name that a metadata event gives */
    int64_t ts, dur, tts, tdur;   /* in ns, or NO_TIME */
    struct {
        char key[MAX_STREAM_KEY], value[MAX_WORD];
    } series[MAX_SERIES]; /* the arguments that are numbers */
    int series_count;
};

/* The beginnings that wait for an end of one key, the latest first. */
struct opening {
    struct opening *earlier;
    struct trace_record *record; /* its cpu_ns is the thread's clock at the start */
    char key[];
};

struct pass {
    struct json_stream *stream;
    struct trace_records *records;
    struct trace_visitor *visitor;
    struct event event;
    int64_t number, last_ns;
    int64_t cpu_lead; /* how many more spans have CPU time than lack it */
    int64_t previous_tid, previous_start_ns, previous_end_ns; /* of the last "X" */
    void *openings;                                           /* a tree of keys */
    size_t open_size;
};

static bool is(const char *a, const char *b)
{
    return *a == *b && strcmp(a, b) == 0;
}

static bool fail_event(struct pass *pass, const char *key, const char *fault)
{
    struct source *source = pass->stream->source;
    return source_fail(source, source->number, "the \"%s\" of trace event %lld %s", key,
                       (long long)pass->number, fault);
}

/* A double would lose the nanoseconds of a time since 1970. */
static int64_t read_usec(struct pass *pass, const char *key)
{
    char text[MAX_WORD], *end;
    stream_text(pass->stream, text, sizeof text);
    if (!*text)
        return NO_TIME;
    int64_t whole = strtoll(text, &end, 10);
    double fraction = *end == '.' ? strtod(end, &end) : 0;
    if (strpbrk(text, "eE")) {
        whole = 0;
        fraction = fabs(strtod(text, &end));
    }
    if (*end || !((fabs((double)whole) + fraction) * 1000 < MAX_TIME_NS)) {
        fail_event(pass, key, "is no number of microseconds below 4e15");
        return NO_TIME;
    }
    return whole * 1000 + llround(*text == '-' ? fraction * -1000 : fraction * 1000);
}

static void read_arguments(struct json_stream *stream, struct event *event)
{
    char key[MAX_STREAM_KEY];
    while (stream_next_key(stream, key)) {
        if (is(key, "detail") || is(key, "text") || (is(key, "name") && !*event->detail)) {
            stream_text(stream, event->detail, sizeof event->detail);
            /* Our own has the subject on its first line. */
            if (is(key, "text"))
                event->detail[strcspn(event->detail, "\n")] = '\0';
        } else if (event->series_count < MAX_SERIES) {
            char *value = event->series[event->series_count].value;
            stream_text(stream, value, MAX_WORD);
            if (text_is_digit(value[*value == '-']) && !value[strspn(value, "0123456789.eE+-")])
                memcpy(event->series[event->series_count++].key, key, sizeof key);
        } else {
            stream_skip(stream);
        }
    }
}

static void read_member(struct pass *pass, const char *key)
{
    struct json_stream *stream = pass->stream;
    struct event *event = &pass->event;
    int64_t *time = is(key, "ts")     ? &event->ts
                    : is(key, "dur")  ? &event->dur
                    : is(key, "tts")  ? &event->tts
                    : is(key, "tdur") ? &event->tdur
                                      : NULL;
    char *word = is(key, "ph")    ? event->phase
                 : is(key, "pid") ? event->pid
                 : is(key, "tid") ? event->tid
                 : is(key, "id")  ? event->id
                                  : NULL;
    char inner[MAX_STREAM_KEY];
    if (time)
        *time = read_usec(pass, key);
    else if (word)
        stream_text(stream, word, MAX_WORD);
    else if (is(key, "name"))
        stream_text(stream, event->name, sizeof event->name);
    else if (is(key, "cat"))
        stream_text(stream, event->category, sizeof event->category);
    else if (is(key, "args") && stream_take(stream, '{'))
        read_arguments(stream, event);
    else if (is(key, "id2") && stream_take(stream, '{'))
        while (stream_next_key(stream, inner))
            stream_text(stream, event->id, MAX_WORD);
    else
        stream_skip(stream);
}

static bool read_event(struct pass *pass)
{
    struct event *event = &pass->event;
    *event->phase = *event->id = *event->pid = *event->tid = '\0';
    *event->name = *event->category = *event->detail = '\0';
    event->ts = event->dur = event->tts = event->tdur = NO_TIME;
    event->series_count = 0;
    pass->number++;
    char key[MAX_STREAM_KEY];
    stream_expect(pass->stream, '{');
    while (stream_next_key(pass->stream, key))
        read_member(pass, key);
    return !pass->stream->source->error;
}

/* Some writers give a thread or process a name in place of a number. */
static int64_t number_of(const char *id)
{
    char *end;
    int64_t number = strtoll(id, &end, 10);
    if (*end == '.')
        end += 1 + strspn(end + 1, "0");
    if (!*end && number >= 0)
        return number;
    uint64_t hash = 0;
    for (; *id; id++)
        hash = hash * 1000003 + (unsigned char)*id;
    return (int64_t)(hash >> 12 ^ (hash & 0xfff) << 40) | (int64_t)1 << 52;
}

static size_t size_of_record(const struct event *event)
{
    return sizeof(struct trace_record) + strlen(event->name) + strlen(event->category) +
           strlen(event->detail) + 3;
}

static void fill_record(const struct pass *pass, struct trace_record *record, enum record_kind kind)
{
    const struct event *event = &pass->event;
    *record = (struct trace_record){.pid = number_of(event->pid),
                                    .tid = number_of(event->tid),
                                    .start_ns = event->ts,
                                    .number = pass->number,
                                    .kind = kind};
    char *end = stpcpy(record->texts, event->name) + 1;
    end = stpcpy(end, event->category) + 1;
    record->text_size = (int)(stpcpy(end, event->detail) + 1 - record->texts);
}

static struct trace_record *add_record(struct pass *pass, enum record_kind kind)
{
    struct trace_record *record = spool_add(&pass->records->spool, size_of_record(&pass->event));
    fill_record(pass, record, kind);
    return record;
}

static const char *series_named(const struct event *event, const char *key)
{
    for (int i = 0; i < event->series_count; i++)
        if (is(event->series[i].key, key))
            return event->series[i].value;
    return NULL;
}

static bool take_total(const struct pass *pass)
{
    static const char prefix[] = "Total ";
    const struct event *event = &pass->event;
    const char *count = series_named(event, "count");
    if (event->ts != 0 || strncmp(event->name, prefix, strlen(prefix)) != 0 ||
        (!count && pass->previous_tid == number_of(event->tid)))
        return false;
    if (pass->visitor->total && count)
        pass->visitor->total(pass->visitor->data, event->name + strlen(prefix),
                             rtt_or_zero(strtoll(count, NULL, 10)), event->dur);
    return true;
}

/* clang writes a span when it ends, and Node when it begins. That tells which of two spans with
 * the same times is the outer one. */
static void learn_order(struct pass *pass, const struct trace_record *record)
{
    int64_t end_ns = record->start_ns + record->wall_ns;
    /* The order must not change once some records have been sorted. */
    if (record->tid == pass->previous_tid && !pass->records->spool.file)
        pass->records->outer_last +=
            (record->start_ns <= pass->previous_start_ns && end_ns >= pass->previous_end_ns) -
            (record->start_ns >= pass->previous_start_ns && end_ns <= pass->previous_end_ns);
    pass->previous_tid = record->tid;
    pass->previous_start_ns = record->start_ns;
    pass->previous_end_ns = end_ns;
}

static void take_complete(struct pass *pass)
{
    const struct event *event = &pass->event;
    /* Chrome writes this for a span that was still open. */
    if (event->dur == NO_TIME || event->dur == -1000) {
        pass->visitor->facts.unpaired++;
        return;
    }
    if (event->dur < 0)
        fail_event(pass, "dur", "is negative");
    if (event->dur < 0 || take_total(pass))
        return;
    struct trace_record *record = add_record(pass, NESTED_SPAN);
    record->wall_ns = event->dur;
    record->cpu_ns = event->tdur < 0 ? RT_TIMING_UNKNOWN : event->tdur;
    pass->cpu_lead += event->tdur < 0 ? -1 : 1;
    learn_order(pass, record);
}

static struct opening *new_opening(const struct event *event, enum record_kind kind)
{
    const char *parts[] = {event->pid, kind == NESTED_SPAN ? event->tid : event->id,
                           event->category, event->name};
    int count = kind == NESTED_SPAN ? 2 : COUNT_OF(parts);
    size_t size = sizeof(struct opening) + 1;
    for (int i = 0; i < count; i++)
        size += strlen(parts[i]) + 1;
    struct opening *opening = new_array(size, 1);
    char *end = opening->key;
    for (int i = 0; i < count; i++)
        end = stpcpy(stpcpy(end, parts[i]), "\n");
    return opening;
}

static int compare_keys(const void *a, const void *b)
{
    return strcmp(((const struct opening *)a)->key, ((const struct opening *)b)->key);
}

static size_t size_of_opening(const struct opening *opening)
{
    return sizeof *opening + strlen(opening->key) + sizeof *opening->record +
           (size_t)opening->record->text_size;
}

static void take_beginning(struct pass *pass, enum record_kind kind)
{
    struct source *source = pass->stream->source;
    bool is_full = pass->open_size > (size_t)MAX_OPEN_MIB * MIB / (kind == ASYNC_SPAN ? 2 : 1);
    /* Many of Node's never end. The end of one that is left out here counts as unpaired too. */
    if (is_full && kind == ASYNC_SPAN) {
        pass->visitor->facts.unpaired++;
        return;
    }
    if (is_full)
        source_fail(source, source->number,
                    "the trace's spans that have begun and not ended pass the limit of %d MiB",
                    MAX_OPEN_MIB);
    struct opening *opening = new_opening(&pass->event, kind);
    opening->record = new_array(size_of_record(&pass->event), 1);
    fill_record(pass, opening->record, kind);
    opening->record->cpu_ns = kind == NESTED_SPAN ? pass->event.tts : NO_TIME;
    pass->open_size += size_of_opening(opening);
    struct opening **latest = must(tsearch(opening, &pass->openings, compare_keys));
    opening->earlier = *latest == opening ? NULL : *latest;
    *latest = opening;
}

static void add_opened(struct pass *pass, const struct trace_record *opened, int64_t end_ns,
                       int64_t clock_ns)
{
    size_t size = sizeof *opened + (size_t)opened->text_size;
    struct trace_record *record = memcpy(spool_add(&pass->records->spool, size), opened, size);
    bool has_cpu_time = opened->cpu_ns != NO_TIME && clock_ns >= opened->cpu_ns;
    record->wall_ns = end_ns - opened->start_ns;
    record->cpu_ns = has_cpu_time ? clock_ns - opened->cpu_ns : RT_TIMING_UNKNOWN;
    if (record->kind == NESTED_SPAN)
        pass->cpu_lead += has_cpu_time ? 1 : -1;
}

/* Frees the latest opening of a key. */
static void drop_opening(struct pass *pass, struct opening **latest)
{
    struct opening *opening = *latest;
    if (opening->earlier)
        *latest = opening->earlier;
    else
        tdelete(opening, &pass->openings, compare_keys);
    pass->open_size -= size_of_opening(opening);
    free(opening->record);
    free(opening);
}

static void take_end(struct pass *pass, enum record_kind kind)
{
    const struct event *event = &pass->event;
    struct opening *wanted = new_opening(event, kind);
    struct opening **latest = tfind(wanted, &pass->openings, compare_keys);
    free(wanted);
    if (!latest) {
        pass->visitor->facts.unpaired++;
        return;
    }
    if (event->ts < (*latest)->record->start_ns)
        fail_event(pass, "ts", "is before that of its beginning");
    else
        add_opened(pass, (*latest)->record, event->ts, event->tts);
    drop_opening(pass, latest);
}

/* A span that never ended holds the later ones of its thread, so it lasts until the trace's end. */
static void end_openings(struct pass *pass)
{
    while (pass->openings) {
        struct opening **latest = pass->openings;
        if ((*latest)->record->kind == NESTED_SPAN)
            add_opened(pass, (*latest)->record, pass->last_ns, NO_TIME);
        pass->visitor->facts.unpaired++;
        drop_opening(pass, latest);
    }
}

static void take_levels(const struct pass *pass)
{
    const struct event *event = &pass->event;
    for (int i = 0; i < event->series_count && pass->visitor->level; i++) {
        const char *key = event->series[i].key;
        char *name =
            is(key, "value") ? new_text("%s", event->name) : new_text("%s.%s", event->name, key);
        double value = strtod(event->series[i].value, NULL);
        bool is_whole = !strpbrk(event->series[i].value, ".eE");
        if (is_whole || fabs(value) < 0x1p62)
            pass->visitor->level(pass->visitor->data, name, event->ts,
                                 is_whole ? strtoll(event->series[i].value, NULL, 10)
                                          : llround(value));
        free(name);
    }
}

static void take_metadata(struct pass *pass)
{
    const struct event *event = &pass->event;
    struct trace_facts *facts = &pass->visitor->facts;
    if (is(event->name, "process_name") && !*facts->program)
        snprintf(facts->program, sizeof facts->program, "%.255s", event->detail);
    if (is(event->name, "thread_name")) {
        add_record(pass, THREAD_NAME)->start_ns = NO_TIME;
        facts->holds_sums |= is(event->detail, "sums, not a timeline");
    }
}

static void take_event(struct pass *pass)
{
    const struct event *event = &pass->event;
    char phase = *event->phase;
    if (phase == 'M')
        take_metadata(pass);
    if (phase == 'i' && is(event->category, "note"))
        pass->visitor->facts.sums_are_wall |= strstr(event->name, "Clock: wall") == event->name;
    if (!phase && (*event->name || event->ts != NO_TIME))
        fail_event(pass, "ph", "is missing");
    if (!phase || !strchr("XBEbeSFC", phase))
        return;
    if (event->ts == NO_TIME) {
        fail_event(pass, "ts", "is missing");
        return;
    }
    if (event->ts + rtt_or_zero(event->dur) > pass->last_ns)
        pass->last_ns = event->ts + rtt_or_zero(event->dur);
    if (pass->last_ns >= (int64_t)MAX_TIME_NS)
        fail_event(pass, "dur", "ends past 4e15 microseconds");
    else if (phase == 'X')
        take_complete(pass);
    else if (phase == 'C')
        take_levels(pass);
    else if (strchr("BbS", phase))
        take_beginning(pass, phase == 'B' ? NESTED_SPAN : ASYNC_SPAN);
    else
        take_end(pass, phase == 'E' ? NESTED_SPAN : ASYNC_SPAN);
}

void trace_read_events(struct json_stream *stream, bool is_bare, struct trace_records *records,
                       struct trace_visitor *visitor)
{
    struct pass pass = {stream, records, visitor, .last_ns = NO_TIME, .previous_tid = -1};
    while (!stream_take(stream, ']') && (!is_bare || stream_peek(stream) == '{') &&
           !records->spool.error && read_event(&pass)) {
        take_event(&pass);
        stream_take(stream, ',');
    }
    if (stream->source->error)
        pass.last_ns = (int64_t)MAX_TIME_NS;
    end_openings(&pass);
    visitor->facts.has_cpu_time = pass.cpu_lead > 0;
}
