/* A subject can be costly in two ways: by one long run, or by many short ones. So some of a table's
 * entries are kept for the largest sums so far, and the others take turns by the Space-Saving rule:
 * a newcomer replaces an entry of low rank and inherits that rank, so whatever keeps coming
 * back stays. Only time that was really a subject's own is ever reported. */
#include "probe/subject.h"

#include "base/text.h"
#include "probe/row.h"

enum {
    SUBJECT_ENTRIES = RTT_SUBJECTS_PER_TIMER,
    SUBJECT_KEPT = 32,
    SUBJECT_CONTENDERS = 8,
    SUBJECT_KEY_CELLS = (RT_TIMING_MAX_TEXT + 1) / 8,
    SUBJECT_MAX_TABLES = 256,
    SUBJECT_READ_TRIES = 100
};

struct subject_entry {
    rtt_cell version; /* odd while the key changes */
    rtt_cell count, total_ns;
    rtt_cell key[SUBJECT_KEY_CELLS];
};

struct rtt_subject_table {
    atomic_int used;
    int turn;
    int64_t least_kept_ns;         /* no kept entry has less */
    uint8_t tags[SUBJECT_ENTRIES]; /* a byte of each hash, which memchr searches quickly */
    uint64_t hashes[SUBJECT_ENTRIES];
    int64_t ranks[SUBJECT_ENTRIES]; /* of the kept, their own time */
    uint8_t order[SUBJECT_ENTRIES]; /* each place's entry; the kept have the first places */
    struct subject_entry entries[SUBJECT_ENTRIES];
};

void rtt_begin_subject(struct rtt_record *record, const char *key, size_t length)
{
    struct rtt_frame *frame = record->top;
    if (!(frame->tag & RTT_FRAME_SUBJECT)) {
        if (record->subject_count - record->first_subject == RTT_MAX_OPEN_SUBJECTS) {
            rtt_problem(RTT_TOO_MUCH_TEXT, rtt_frame_timer(frame));
            return;
        }
        frame->tag |= RTT_FRAME_SUBJECT;
        record->tables->subjects[record->subject_count++].nested_ns = 0;
    }
    struct rtt_open_subject *subject = &record->tables->subjects[record->subject_count - 1];
    subject->timer = rtt_frame_timer(frame);
    memcpy(subject->key, key, length);
    subject->key[length] = '\0';
}

static struct rtt_subject_table *subject_table(struct rtt_record *record, int timer)
{
    struct rtt_row *row = rtt_row(record, timer);
    if (!row || RTT_GET(row->subjects))
        return row ? RTT_GET(row->subjects) : NULL;
    if (record->subject_tables == SUBJECT_MAX_TABLES) {
        rtt_problem(RTT_TOO_MUCH_TEXT, timer);
        return NULL;
    }
    struct rtt_subject_table *table = rtt_record_alloc(record, sizeof *table);
    record->subject_tables += table != NULL;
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
    int64_t own_ns = RTT_GET(table->entries[leaving].total_ns);
    if (own_ns <= table->least_kept_ns)
        return;
    int kept = subject_lowest(table, 0, SUBJECT_KEPT);
    table->least_kept_ns = table->ranks[kept];
    if (own_ns <= table->least_kept_ns)
        return;
    table->order[place] = table->order[kept];
    table->order[kept] = leaving;
    table->ranks[kept] = own_ns;
    subject_label(table, kept, table->hashes[place]);
}

/* Returns the place whose entry a newcomer is to replace. Looking at a few in turn is enough. */
static int subject_evict(struct rtt_subject_table *table)
{
    int place = subject_lowest(table, SUBJECT_KEPT + table->turn, SUBJECT_CONTENDERS);
    table->turn = (table->turn + SUBJECT_CONTENDERS) % (SUBJECT_ENTRIES - SUBJECT_KEPT);
    subject_keep_if_costly(table, place);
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

static int subject_place(struct rtt_subject_table *table, const char *key)
{
    size_t length = strlen(key);
    uint64_t hash = rtt_hash_text(key, length);
    int place = subject_find(table, hash), used = RTT_GET(table->used);
    if (place >= 0)
        return place;

    place = used < SUBJECT_ENTRIES ? used : subject_evict(table);
    if (used < SUBJECT_ENTRIES)
        table->order[used++] = (uint8_t)place;
    subject_label(table, place, hash);
    struct subject_entry *entry = &table->entries[table->order[place]];
    rtt_turn_version(&entry->version);
    rtt_put_text(entry->key, SUBJECT_KEY_CELLS, key, length);
    RTT_PUT(entry->count, 0);
    RTT_PUT(entry->total_ns, 0);
    rtt_turn_version(&entry->version);
    RTT_PUT(table->used, used);
    return place;
}

void rtt_end_subject(struct rtt_record *record, int64_t run_ns)
{
    struct rtt_open_subject *subjects = record->tables->subjects;
    const struct rtt_open_subject *subject = &subjects[--record->subject_count];
    for (int i = record->subject_count - 1; i >= record->first_subject; i--) {
        if (subjects[i].timer == subject->timer) {
            subjects[i].nested_ns += run_ns;
            break;
        }
    }
    struct rtt_subject_table *table = subject_table(record, subject->timer);
    if (!table)
        return;
    int place = subject_place(table, subject->key);
    struct subject_entry *entry = &table->entries[table->order[place]];
    table->ranks[place] += run_ns - subject->nested_ns;
    rtt_bump(&entry->total_ns, run_ns - subject->nested_ns);
    rtt_bump(&entry->count, 1);
}

/* Leaves the count at 0 if the entry keeps changing hands, as only a cheap one does. */
static rt_timing_subject_stats subject_read(const struct subject_entry *entry, char *key)
{
    for (int tries = 0; tries < SUBJECT_READ_TRIES; tries++) {
        int64_t version = RTT_PEEK(entry->version);
        rtt_peek_text(entry->key, SUBJECT_KEY_CELLS, key);
        rt_timing_subject_stats read = {.count = RTT_PEEK(entry->count)};
        read.total_ns = RTT_PEEK(entry->total_ns);
        if (version % 2 == 0 && version == RTT_PEEK(entry->version))
            return read;
    }
    return (rt_timing_subject_stats){0};
}

bool rtt_subjects_collect(const struct rtt_subject_table *table, rt_timing_snapshot *snapshot,
                          int timer)
{
    for (int i = 0, used = RTT_PEEK(table->used); i < used; i++) {
        char key[8 * SUBJECT_KEY_CELLS + 1];
        rt_timing_subject_stats read = subject_read(&table->entries[i], key);
        if (read.count == 0)
            continue;
        rt_timing_subject_stats *subject = rtt_snapshot_subject(snapshot, timer, key);
        if (!subject)
            return false;
        subject->count += read.count;
        subject->total_ns += read.total_ns;
    }
    return true;
}
