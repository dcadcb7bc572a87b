/* A subject can be costly in two ways: by one long run, or by many short ones. So some of a table's
 * entries are kept for the largest sums so far, and the others take turns by the Space-Saving rule:
 * a newcomer replaces an entry of low rank and inherits that rank, so whatever keeps coming
 * back stays. Only time that was really a subject's own is ever reported. */
#include "probe/subject.h"

#include "base/text.h"

enum {
    SUBJECT_ENTRIES = RTT_SUBJECT_ENTRIES,
    SUBJECT_KEPT = 64,
    SUBJECT_CONTENDERS = 8,
    SUBJECT_MAX_TABLES = 256,
    SUBJECT_LOSS_BUCKETS = 2048
};

struct rtt_subject_table {
    atomic_int used;
    int turn;
    bool is_changing;              /* still set if a jump has left the places half changed */
    int64_t least_kept_ns;         /* no kept entry has less */
    int64_t *lost_ns;              /* the time of the entries that were replaced, by their hash */
    rtt_cell floor_ns;             /* the largest of those */
    uint8_t tags[SUBJECT_ENTRIES]; /* a byte of each hash, which memchr searches quickly */
    uint64_t hashes[SUBJECT_ENTRIES];
    int64_t ranks[SUBJECT_ENTRIES]; /* of the kept, their own time */
    uint8_t order[SUBJECT_ENTRIES]; /* each place's entry; the kept have the first places */
    struct rtt_subject_entry entries[SUBJECT_ENTRIES];
};

int rtt_subject_entries(const struct rtt_subject_table *table,
                        const struct rtt_subject_entry **entries, int64_t *floor_ns)
{
    *entries = table->entries;
    *floor_ns = RTT_PEEK(table->floor_ns);
    return RTT_PEEK(table->used);
}

void rtt_begin_subject(struct rtt_record *record, const char *key, size_t length)
{
    struct rtt_frame *frame = record->stacks.top;
    if (!frame->subject)
        frame->subject = rtt_record_alloc(record, sizeof *frame->subject);
    if (!frame->subject)
        return;
    if (!(frame->tag & RTT_FRAME_SUBJECT))
        frame->subject->nested_ns = 0;
    frame->tag &= ~RTT_FRAME_SUBJECT;
    RTT_IN_ORDER();
    memcpy(frame->subject->key, key, length);
    frame->subject->length = length;
    RTT_IN_ORDER();
    frame->tag |= RTT_FRAME_SUBJECT;
}

static int64_t subject_time(const struct rtt_subject_table *table, int place)
{
    int64_t figures[RTT_SUBJECT_FIGURES];
    rtt_latch_get(table->entries[table->order[place]].figures, RTT_SUBJECT_FIGURES, figures);
    return figures[RTT_SUBJECT_NS];
}

static struct rtt_subject_table *subject_table(struct rtt_record *record, int timer)
{
    struct rtt_row *row = rtt_row(record, timer);
    if (!row || RTT_GET(row->subjects))
        return row ? RTT_GET(row->subjects) : NULL;
    if (record->rows.subject_tables == SUBJECT_MAX_TABLES) {
        rtt_problem(RTT_TOO_MUCH_TEXT, timer);
        return NULL;
    }
    struct rtt_subject_table *table = rtt_record_alloc(record, sizeof *table);
    record->rows.subject_tables += table != NULL;
    RTT_PUT(row->subjects, table);
    return table;
}

static int subject_lowest(const struct rtt_subject_table *table, int from, int count)
{
    int lowest = from;
    int64_t rank = table->ranks[from];
    for (int place = from + 1; place < from + count; place++) {
        lowest = table->ranks[place] < rank ? place : lowest;
        rank = table->ranks[place] < rank ? table->ranks[place] : rank;
    }
    return lowest;
}

static void subject_label(struct rtt_subject_table *table, int place, uint64_t hash)
{
    table->hashes[place] = hash;
    table->tags[place] = (uint8_t)hash;
}

/* The entry that is about to be replaced takes the place of a kept one, if it has cost more. */
static void subject_keep_if_costly(struct rtt_subject_table *table, int place)
{
    uint8_t leaving = table->order[place];
    int64_t own_ns = subject_time(table, place);
    if (own_ns <= table->least_kept_ns)
        return;
    int kept = subject_lowest(table, 0, SUBJECT_KEPT);
    table->least_kept_ns = table->ranks[kept];
    if (own_ns <= table->least_kept_ns)
        return;
    table->order[place] = table->order[kept];
    table->order[kept] = leaving;
    table->ranks[kept] = own_ns;
    uint64_t hash = table->hashes[kept];
    subject_label(table, kept, table->hashes[place]);
    subject_label(table, place, hash);
}

/* Returns the place whose entry a newcomer is to replace. Looking at a few in turn is enough. */
static int subject_evict(struct rtt_subject_table *table)
{
    int place = subject_lowest(table, SUBJECT_KEPT + table->turn, SUBJECT_CONTENDERS);
    table->turn = (table->turn + SUBJECT_CONTENDERS) % (SUBJECT_ENTRIES - SUBJECT_KEPT);
    subject_keep_if_costly(table, place);
    int64_t *lost_ns = &table->lost_ns[(table->hashes[place] >> 8) % SUBJECT_LOSS_BUCKETS];
    *lost_ns = rtt_capped_sum(*lost_ns, subject_time(table, place));
    rtt_raise(&table->floor_ns, *lost_ns);
    return place;
}

/* Keys are told apart by 64 bits of hash: among 128 of them, a clash is beyond concern. */
static int subject_find(const struct rtt_subject_table *table, uint64_t hash)
{
    const uint8_t *end = table->tags + RTT_GET(table->used);
    for (const uint8_t *tag = table->tags; (tag = memchr(tag, (uint8_t)hash, end - tag)); tag++)
        if (table->hashes[tag - table->tags] == hash)
            return (int)(tag - table->tags);
    return -1;
}

static void subject_rebuild_places(struct rtt_subject_table *table)
{
    for (int place = 0; place < RTT_GET(table->used); place++) {
        char key[8 * RTT_SUBJECT_KEY_CELLS + 1];
        rtt_peek_text(table->entries[place].key, RTT_SUBJECT_KEY_CELLS, key);
        table->order[place] = (uint8_t)place;
        table->ranks[place] = subject_time(table, place);
        subject_label(table, place, rtt_hash_text(key, strlen(key)));
    }
    table->least_kept_ns = 0;
}

/* -1 when memory runs out. */
static int subject_place(struct rtt_record *record, struct rtt_subject_table *table,
                         const char *key, size_t length)
{
    uint64_t hash = rtt_hash_text(key, length);
    int place = subject_find(table, hash), used = RTT_GET(table->used);
    if (place >= 0)
        return place;
    if (used == SUBJECT_ENTRIES && !table->lost_ns &&
        !(table->lost_ns = rtt_record_alloc(record, SUBJECT_LOSS_BUCKETS * sizeof *table->lost_ns)))
        return -1;

    place = used < SUBJECT_ENTRIES ? used : subject_evict(table);
    if (used < SUBJECT_ENTRIES)
        table->order[used++] = (uint8_t)place;
    subject_label(table, place, hash);
    struct rtt_subject_entry *entry = &table->entries[table->order[place]];
    rtt_latch_put(entry->figures, RTT_SUBJECT_FIGURES, (int64_t[RTT_SUBJECT_FIGURES]){0});
    rtt_put_text(entry->key, RTT_SUBJECT_KEY_CELLS, key, length);
    RTT_PUT(table->used, used);
    return place;
}

/* Its time is no part of the subject of the same timer around it. */
static void subject_leave_out_of_outer(const struct rtt_frame *frame, int64_t run_ns)
{
    if (!(frame->tag & RTT_FRAME_SPILLED) && frame->node->credit.is_outermost)
        return;
    for (const struct rtt_frame *outer = frame->below; outer; outer = outer->below) {
        if (outer->tag & RTT_FRAME_SUBJECT && rtt_frame_timer(outer) == rtt_frame_timer(frame)) {
            outer->subject->nested_ns += run_ns;
            return;
        }
    }
}

const rtt_cell *rtt_charge_subject(struct rtt_record *record, int timer, const char *key,
                                   size_t length, int64_t own_ns)
{
    struct rtt_subject_table *table = subject_table(record, timer);
    if (!table)
        return NULL;
    if (table->is_changing)
        subject_rebuild_places(table);
    table->is_changing = true;
    RTT_IN_ORDER();
    int place = subject_place(record, table, key, length);
    RTT_IN_ORDER();
    table->is_changing = false;
    if (place < 0)
        return NULL;
    struct rtt_subject_entry *entry = &table->entries[table->order[place]];
    int64_t figures[RTT_SUBJECT_FIGURES];
    rtt_latch_get(entry->figures, RTT_SUBJECT_FIGURES, figures);
    figures[RTT_SUBJECT_COUNT]++;
    figures[RTT_SUBJECT_NS] = rtt_capped_sum(figures[RTT_SUBJECT_NS], own_ns);
    rtt_latch_put(entry->figures, RTT_SUBJECT_FIGURES, figures);
    table->ranks[place] = rtt_capped_sum(table->ranks[place], own_ns);
    return entry->key;
}

void rtt_end_subject(struct rtt_record *record, const struct rtt_frame *frame, int64_t run_ns)
{
    subject_leave_out_of_outer(frame, run_ns);
    const struct rtt_open_subject *subject = frame->subject;
    rtt_charge_subject(record, rtt_frame_timer(frame), subject->key, subject->length,
                       run_ns - subject->nested_ns);
}
