/* A libFuzzer target. Whatever the readers accept must print in every format, merge, subtract,
 * narrow and compare, and its JSON must read back as the same JSON. */
#include "compare/spread.h"
#include "compare/verdict.h"
#include "input/periodic.h"
#include "input/scanner.h"
#include "narrow/narrow.h"
#include "report/format.h"
#include "target.h"
#include "top/view.h"

#include <stdlib.h>
#include <string.h>

static void require(bool condition, const char *what)
{
    if (condition)
        return;
    fprintf(stderr, "fuzz: %s\n", what);
    abort();
}

static char *json_of(const rt_timing_snapshot *snapshot)
{
    char *text;
    size_t size;
    FILE *file = must(open_memstream(&text, &size));
    require(rtt_report_write(snapshot, file, rtt_format_named("json"), NULL) == 0, "no JSON");
    fclose(file);
    return text;
}

static void check_round_trip(const rt_timing_snapshot *snapshot)
{
    char *first = json_of(snapshot);
    FILE *file = must(fmemopen(first, strlen(first), "r"));
    struct scanner scanner;
    struct stored_report again;
    scanner_open(&scanner, file, "our own JSON");
    bool is_read = scanner_next(&scanner, &again);
    require(is_read, scanner.source.error);
    char *second = json_of(again.snapshot);
    require(strcmp(first, second) == 0, "the JSON changed on its way through the reader");
    stored_free(&again);
    scanner_close(&scanner);
    fclose(file);
    free(first);
    free(second);
}

static void use_alone(const struct page *page, const rt_timing_snapshot *snapshot)
{
    for (const struct rtt_format *format = rtt_formats; format->name; format++)
        format->write(&(struct rtt_report){page->out, snapshot, &(struct rtt_report_options){0}});
    write_view(page, &(struct view){.latest = snapshot, .change = snapshot});
    check_round_trip(snapshot);
}

static void use_narrowed(const struct page *page, const rt_timing_snapshot *snapshot)
{
    struct options options = {.order = RTT_BY_SELF, .top = 3, .to_ns = INT64_MAX};
    rt_timing_snapshot *part = must(rtt_snapshot_copy(snapshot));
    options.has_window = part->span_count > 1;
    options.from_ns = options.has_window ? part->spans[1].head.start_ns : 0;
    if (narrow_to_window(part, &options, NULL) && narrow_to_timers(&part, &options, NULL))
        use_alone(page, part);
    rt_timing_snapshot_free(part);
}

/* As if `b` were a later report of the process. */
static void use_as_later(const struct page *page, const rt_timing_snapshot *a,
                         const rt_timing_snapshot *b)
{
    rt_timing_snapshot *earlier = must(rtt_snapshot_copy(a)), *later = must(rtt_snapshot_copy(b));
    inherit_history(later, earlier);
    earlier->length_ns = rtt_or_zero(rtt_snapshot_length(later)) / 2;
    rt_timing_snapshot *change = rt_timing_snapshot_subtract(later, earlier);
    if (change)
        check_round_trip(change);
    use_narrowed(page, later);
    rt_timing_snapshot_free(change);
    rt_timing_snapshot_free(earlier);
    rt_timing_snapshot_free(later);
}

static void use_as_sides(const struct page *page, rt_timing_snapshot *a, rt_timing_snapshot *b)
{
    rt_timing_snapshot *runs[] = {a, a, b, b, a, b, a, b, b, b};
    struct sides sides = {runs, COUNT_OF(runs) / 2, COUNT_OF(runs) / 2, {"old", "new"}, .share = 1};
    struct options options = {
        .shows_all = true, .thresholds = &(struct threshold){.percent = 5}, .threshold_count = 1};
    struct comparison comparison;
    if (comparison_make(&comparison, &sides, &options)) {
        struct verdict verdict;
        verdict_make(&verdict, &comparison);
        write_verdict_table(page, &verdict);
        write_verdict_markdown(page, &verdict);
        write_verdict_json(page, &verdict);
        verdict_free(&verdict);
    }
    comparison_free(&comparison);
}

static void use_together(const struct page *page, rt_timing_snapshot *a, rt_timing_snapshot *b)
{
    rt_timing_snapshot *sum = rt_timing_snapshot_merge(a, b);
    rt_timing_snapshot *change = rt_timing_snapshot_subtract(b, a);
    if (sum)
        use_alone(page, sum);
    if (change)
        write_view(page, &(struct view){.latest = b, .change = change, .height = 10});
    rt_timing_snapshot_free(sum);
    rt_timing_snapshot_free(change);

    use_as_later(page, a, b);
    use_as_sides(page, a, b);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0)
        return 0;
    struct rtt_sink nowhere = {0};
    struct page page = {&nowhere, true};
    FILE *file = must(fmemopen((void *)data, size, "r"));
    struct scanner scanner;
    struct stored_report previous = {0}, report;
    scanner_open(&scanner, file, "input");
    scanner.source.is_quiet = true;
    scanner.skips_damaged = size % 2;
    while (scanner_next(&scanner, &report)) {
        use_alone(&page, report.snapshot);
        use_together(&page, previous.snapshot ? previous.snapshot : report.snapshot,
                     report.snapshot);
        if (report.run_count > 0)
            write_spread(&page, &report);
        stored_free(&previous);
        previous = report;
    }
    require(scanner.found + scanner.damaged.count > 0 || scanner.source.error,
            "neither a report nor an error");
    stored_free(&previous);
    scanner_close(&scanner);
    fclose(file);
    return 0;
}
