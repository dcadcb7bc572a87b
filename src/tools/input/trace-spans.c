/* Finds a trace's events, and makes the second pass: from sorted records to nested spans. */
#include "input/trace-records.h"

#include "snapshot/snapshot.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_NESTED_MIB = 32,
    ROUNDING_NS = 1000 /* a writer that rounds starts and lengths apart may be off by this */
};

struct frame {
    struct trace_span span;
    int64_t end_ns;
    size_t size;
    struct frame *outer;
    char texts[];
};

struct nesting {
    struct trace_visitor *visitor;
    struct frame *innermost;
    size_t size; /* of the frames */
    int64_t pid, tid;
    char *thread_name;
};

static int order_of(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

static int compare_records(const void *left, const void *right, void *data)
{
    const struct trace_record *a = left, *b = right;
    const struct trace_records *records = data;
    if (a->pid != b->pid)
        return order_of(a->pid, b->pid);
    if (a->tid != b->tid)
        return order_of(a->tid, b->tid);
    if (a->start_ns != b->start_ns)
        return order_of(a->start_ns, b->start_ns);
    if (a->wall_ns != b->wall_ns)
        return order_of(b->wall_ns, a->wall_ns);
    return records->outer_last > 0 ? order_of(b->number, a->number)
                                   : order_of(a->number, b->number);
}

static void end_innermost(struct nesting *nesting)
{
    struct frame *frame = nesting->innermost;
    if (nesting->visitor->end)
        nesting->visitor->end(nesting->visitor->data, &frame->span);
    if (frame->span.outer) {
        struct trace_span *outer = &frame->outer->span;
        outer->self_wall_ns = rtt_figure_less(outer->self_wall_ns, frame->span.wall_ns);
        outer->self_cpu_ns = rtt_figure_less(outer->self_cpu_ns, frame->span.cpu_ns);
    }
    nesting->innermost = frame->outer;
    nesting->size -= frame->size;
    free(frame);
}

static void end_thread(struct nesting *nesting)
{
    while (nesting->innermost)
        end_innermost(nesting);
    free(nesting->thread_name);
    nesting->thread_name = NULL;
}

static struct frame *new_frame(const struct nesting *nesting, const struct trace_record *record)
{
    size_t size = sizeof(struct frame) + (size_t)record->text_size;
    struct frame *frame = must(malloc(size));
    frame->size = size;
    const char *name = memcpy(frame->texts, record->texts, (size_t)record->text_size);
    const char *category = name + strlen(name) + 1, *detail = category + strlen(category) + 1;
    frame->span = (struct trace_span){.name = name,
                                      .category = category,
                                      .detail = *detail ? detail : NULL,
                                      .thread_name = nesting->thread_name,
                                      .pid = record->pid,
                                      .tid = record->tid,
                                      .start_ns = record->start_ns,
                                      .wall_ns = record->wall_ns,
                                      .cpu_ns = record->cpu_ns,
                                      .overlaps = record->kind == ASYNC_SPAN,
                                      .self_wall_ns = record->wall_ns,
                                      .self_cpu_ns = record->cpu_ns};
    frame->end_ns = record->start_ns + record->wall_ns;
    return frame;
}

static bool comes_after(const struct frame *frame, const struct frame *open)
{
    if (frame->span.start_ns >= open->end_ns)
        return true;
    int64_t inside_ns = open->end_ns - frame->span.start_ns;
    return !frame->span.overlaps && inside_ns <= ROUNDING_NS &&
           frame->span.wall_ns - inside_ns >= inside_ns;
}

static void take_span(struct nesting *nesting, struct frame *frame)
{
    while (nesting->innermost && comes_after(frame, nesting->innermost))
        end_innermost(nesting);
    frame->outer = nesting->innermost;
    if (frame->outer && !frame->span.overlaps) {
        frame->span.overlaps = frame->end_ns - frame->outer->end_ns > ROUNDING_NS;
        frame->span.outer = frame->span.overlaps ? NULL : &frame->outer->span;
        nesting->visitor->facts.crossing += frame->span.overlaps;
    }
    nesting->innermost = frame;
    nesting->size += frame->size;
    if (nesting->visitor->begin)
        nesting->visitor->begin(nesting->visitor->data, &frame->span);
    if (frame->span.overlaps)
        end_innermost(nesting);
}

static void visit_records(struct source *source, struct spool *spool, struct trace_visitor *visitor)
{
    struct nesting nesting = {.visitor = visitor};
    for (const struct trace_record *record; !source->error && (record = spool_take(spool));) {
        if (record->pid != nesting.pid || record->tid != nesting.tid)
            end_thread(&nesting);
        nesting.pid = record->pid;
        nesting.tid = record->tid;
        struct frame *frame = new_frame(&nesting, record);
        if (record->kind != THREAD_NAME) {
            take_span(&nesting, frame);
        } else {
            if (frame->span.detail && !nesting.thread_name)
                nesting.thread_name = must(strdup(frame->span.detail));
            free(frame);
        }
        if (nesting.size > (size_t)MAX_NESTED_MIB * MIB)
            source_fail(source, 0,
                        "the trace's spans nest so deep that they pass the limit of %d MiB",
                        MAX_NESTED_MIB);
    }
    end_thread(&nesting);
}

static void read_other_data(struct json_stream *stream, struct trace_facts *facts)
{
    char key[MAX_STREAM_KEY], value[MAX_STREAM_KEY];
    while (stream_next_key(stream, key)) {
        stream_text(stream, value, sizeof value);
        if (strcmp(key, "dropped") == 0)
            facts->dropped = rtt_or_zero(strtoll(value, NULL, 10));
    }
}

/* The stream is inside the trace's object, before its events. */
static void read_members(struct json_stream *stream, struct trace_records *records,
                         struct trace_visitor *visitor)
{
    char key[MAX_STREAM_KEY];
    bool has_events = false;
    while (!records->spool.error && stream_next_key(stream, key)) {
        if (strcmp(key, "traceEvents") == 0 && !has_events && stream_expect(stream, '[')) {
            trace_read_events(stream, false, records, visitor);
            has_events = true;
        } else if (strcmp(key, "otherData") == 0 && stream_take(stream, '{')) {
            read_other_data(stream, &visitor->facts);
        } else {
            stream_skip(stream);
        }
    }
    if (!has_events)
        source_fail(stream->source, 0, "JSON, but not a trace: it has no \"traceEvents\"");
}

static bool visit_stream(struct json_stream *stream, bool is_bare, struct trace_visitor *visitor)
{
    struct source *source = stream->source;
    struct trace_records records = {.spool = {.compare = compare_records, .data = &records}};
    visitor->facts = (struct trace_facts){0};
    source->holds_trace = true;
    if (is_bare)
        trace_read_events(stream, true, &records, visitor);
    else
        read_members(stream, &records, visitor);
    stream_close(stream);
    visit_records(source, &records.spool, visitor);
    if (records.spool.error)
        source_give_up(source, 0, "no room to sort so large a trace in %s: %s; set TMPDIR",
                       spool_folder(), strerror(records.spool.error));
    spool_free(&records.spool);
    return !source->error;
}

bool trace_visit(struct source *source, const char *first_event, struct trace_visitor *visitor)
{
    struct json_stream stream = stream_open(source, first_event ? first_event : "");
    return visit_stream(&stream, first_event != NULL, visitor);
}

bool trace_visit_file(const char *path, struct trace_visitor *visitor)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return fail("%s: %s", path, strerror(errno));
    struct source source;
    source_open(&source, file, path);
    struct json_stream stream = stream_open(&source, "");
    bool is_bare = stream_take(&stream, '[');
    bool ok = (is_bare || stream_expect(&stream, '{')) && visit_stream(&stream, is_bare, visitor);
    if (!ok)
        fail("%s", source.error);
    source_close(&source);
    fclose(file);
    return ok;
}
