#include "input/scanner.h"

#include "input/json-scan.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* One whose lines another would take for its own, damaged, comes before that one. */
static const struct reader *const readers[] = {&llvm_reader,  &julia_reader,        &gcc_reader,
                                               &rustc_reader, &cacao_groups_reader, &cacao_reader,
                                               &tasks_reader};

struct reader_slot {
    void *state;
    long strays, first_stray; /* since its last line */
    char stray_text[64];
};

void omit(struct omissions *omissions, long count, const char *message)
{
    omissions->count += count;
    if (!omissions->first && message && count > 0)
        omissions->first = new_text("%s", message);
}

void scanner_open(struct scanner *scanner, FILE *file, const char *name)
{
    *scanner = (struct scanner){.reading.source = &scanner->source};
    source_open(&scanner->source, file, name);
    scanner->slots = new_array(COUNT_OF(readers), sizeof *scanner->slots);
    for (int i = 0; i < COUNT_OF(readers); i++)
        scanner->slots[i].state = new_array(1, readers[i]->state_size);
}

/* Counts a failure as a damaged report and forgets it, if those are skipped. */
static void settle(struct scanner *scanner)
{
    struct source *source = &scanner->source;
    if (source->error && scanner->skips_damaged && !source->is_hopeless) {
        omit(&scanner->damaged, 1, source->error);
        free(source->error);
        source->error = NULL;
    }
    scanner->damaged.count += scanner->reading.lost;
    scanner->reading.lost = 0;
}

static void end_readers(struct scanner *scanner)
{
    for (int i = 0; i < COUNT_OF(readers) && !scanner->has_ended; i++) {
        readers[i]->end(scanner->slots[i].state, &scanner->reading);
        settle(scanner);
    }
    scanner->has_ended = true;
}

void scanner_close(struct scanner *scanner)
{
    scanner->source.is_quiet = true;
    end_readers(scanner);
    for (int i = 0; i < COUNT_OF(readers); i++)
        free(scanner->slots[i].state);
    while (scanner->taken < scanner->reading.report_count)
        rt_timing_snapshot_free(scanner->reading.reports[scanner->taken++]);
    free(scanner->slots);
    free(scanner->reading.reports);
    free(scanner->near_miss);
    free(scanner->damaged.first);
    free(scanner->strays.first);
    source_close(&scanner->source);
}

static void count_strays(struct scanner *scanner, const struct reader_slot *slot)
{
    char *first =
        new_text("%s:%ld: \"%s\"", scanner->source.name, slot->first_stray, slot->stray_text);
    omit(&scanner->strays, slot->strays, first);
    free(first);
}

/* A time stamp or a quote mark alone is an empty line. */
static bool has_words(const char *line)
{
    for (; *line; line++)
        if (isalpha((unsigned char)line[0]) && isalpha((unsigned char)line[1]))
            return true;
    return false;
}

static void offer_line(struct scanner *scanner, const char *line)
{
    enum line_use uses[COUNT_OF(readers)];
    int count = 0;
    do {
        uses[count] =
            readers[count]->read_line(scanner->slots[count].state, &scanner->reading, line);
        settle(scanner);
    } while (uses[count++] < BEGINS && count < COUNT_OF(readers));

    bool is_stray = uses[count - 1] < BEGINS && has_words(line);
    for (int i = 0; i < count; i++) {
        struct reader_slot *slot = &scanner->slots[i];
        if (uses[i] == TAKEN && slot->strays > 0)
            count_strays(scanner, slot);
        if (uses[i] != STRAY) {
            slot->strays = 0;
        } else if (is_stray && slot->strays++ == 0) {
            slot->first_stray = scanner->source.number;
            snprintf(slot->stray_text, sizeof slot->stray_text, "%.60s", line);
        }
    }
}

static void read_json(struct scanner *scanner, struct stored_report *report)
{
    struct source *source = &scanner->source;
    long line, first_line = source->number;
    char *miss = json_scan(&scanner->reading, report, &line);
    bool has_failed = source->error != NULL;
    settle(scanner);
    if (miss && !scanner->near_miss) {
        scanner->near_miss = miss;
        scanner->near_miss_line = line;
    } else {
        free(miss);
    }
    if (!report->snapshot && !has_failed && source->number <= first_line + 1)
        offer_line(scanner, "{...}");
}

static void refuse_file(struct scanner *scanner)
{
    struct source *source = &scanner->source;
    source->is_foreign = true;
    if (scanner->near_miss)
        source_give_up(source, scanner->near_miss_line, "%s", scanner->near_miss);
    else if (source->number == 0)
        source_give_up(source, 0, "the file is empty");
    else
        source_give_up(source, source->number,
                       "no report by the end of the file; expected rt-timing's JSON, trace events, "
                       "or the times that CACAO, GCC, LLVM, rustc, Julia or libgomp print");
}

/* Reads a line, or one piece of JSON. */
static void step(struct scanner *scanner, struct stored_report *report)
{
    struct source *source = &scanner->source;
    if (!scanner->has_line && !source_next_line(source)) {
        end_readers(scanner);
        return;
    }
    bool is_whole_line = source->at == 0 && !source->continues;
    scanner->has_line = json_find(source);
    if (scanner->has_line) {
        read_json(scanner, report);
    } else if (is_whole_line) {
        char line[MAX_TABLE_LINE];
        text_tidy(line, source->line);
        offer_line(scanner, line);
    }
}

bool scanner_next(struct scanner *scanner, struct stored_report *report)
{
    struct reading *reading = &scanner->reading;
    *report = (struct stored_report){0};
    while (!report->snapshot && !scanner->source.error) {
        if (scanner->taken < reading->report_count) {
            report->snapshot = reading->reports[scanner->taken++];
        } else if (scanner->has_ended) {
            break;
        } else {
            scanner->taken = reading->report_count = 0;
            step(scanner, report);
        }
    }
    scanner->found += report->snapshot != NULL;
    if (!scanner->found && !scanner->damaged.count && !scanner->source.error)
        refuse_file(scanner);
    return report->snapshot != NULL;
}
