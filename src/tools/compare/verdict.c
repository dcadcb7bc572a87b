/* A verdict for people: as a table for a terminal, and as Markdown for a pull request. */
#include "compare/verdict.h"

#include "compare/spread.h"
#include "support.h"

#include <stdlib.h>
#include <string.h>

void put_sentence(struct rtt_sink *out, const struct sentence *sentence, text_writer *put_name)
{
    rtt_put(out, sentence->words);
    for (int i = 0; i < sentence->name_count; i++) {
        rtt_put(out, i > 0 ? ", " : " ");
        put_name(out, sentence->names[i]);
    }
}

/* ---- The table ---- */

static void put_plain(struct rtt_sink *out, const char *text)
{
    rtt_put_plain(out, text);
}

static void write_cells(const struct page *page, const struct comparison *comparison,
                        const struct cells *cells, const char *style)
{
    struct rtt_sink *out = page->out;
    bool is_tested = comparison->test != NO_TEST, shows_all = comparison->options->shows_all;
    rtt_putf(out, "%12s %*s", cells->old.text, comparison->sides.old_count > 1 ? 6 : 0,
             cells->old_spread.text);
    rtt_putf(out, "%13s %*s", cells->new.text, comparison->sides.new_count > 1 ? 6 : 0,
             cells->new_spread.text);
    if (style)
        page_style(page, style);
    rtt_putf(out, "%13s %8s", cells->difference.text, cells->percent.text);
    if (is_tested)
        rtt_putf(out, " %8s %*s %6s", cells->net.text, shows_all ? 18 : 0,
                 shows_all ? cells->range.text : "", cells->p.text);
    /* In a plain list of differences, the sign says it all. */
    bool has_word = is_tested || shows_all || strcmp(cells->verdict, "FAIL") == 0;
    rtt_putf(out, " %-*s", shows_all ? 11 : 6, has_word ? cells->verdict : "");
}

static void write_rows(const struct page *page, const struct comparison *comparison)
{
    struct cells titles = {.old = {"old"},
                           .new = {"new"},
                           .difference = {"change"},
                           .net = {"net"},
                           .range = {"range"},
                           .p = {"p"},
                           .verdict = ""};
    strcpy(titles.old_spread.text, comparison->sides.old_count > 1 ? "spread" : "");
    strcpy(titles.new_spread.text, comparison->sides.new_count > 1 ? "spread" : "");
    int listed = 0;
    for (int i = 0; i < comparison->count; i++) {
        const struct change *change = &comparison->changes[i];
        if (!is_listed(comparison, change))
            continue;
        if (listed++ == 0) {
            page_style(page, BOLD);
            write_cells(page, comparison, &titles, NULL);
            rtt_put(page->out, "  row\n");
            page_style(page, PLAIN);
        }
        struct cells cells = cells_of(comparison, change);
        write_cells(page, comparison, &cells,
                    change->answer != CHANGED ? NULL
                    : change->net_percent > 0 ? RED
                                              : GREEN);
        page_style(page, PLAIN);
        write_row_name(page, change->row);
    }
    if (listed)
        rtt_put_char(page->out, '\n');
}

void write_verdict_table(const struct page *page, const void *data)
{
    static const char *const styles[] = {
        [PASSED] = GREEN, [UNDECIDED] = BOLD, [FAILED] = RED, [RUNS_FAILED] = RED};
    const struct verdict *verdict = data;
    write_rows(page, verdict->comparison);
    for (int i = 0; i < verdict->notes.count; i++) {
        put_sentence(page->out, &verdict->notes.all[i], put_plain);
        rtt_put_char(page->out, '\n');
    }
    page_style(page, styles[comparison_outcome(verdict->comparison)]);
    rtt_put(page->out, verdict->headline.words);
    page_style(page, PLAIN);
    rtt_put_char(page->out, '\n');
}

/* ---- Markdown ---- */

static void put_markdown_row(struct rtt_sink *out, const struct comparison *comparison,
                             const struct change *change)
{
    struct cells cells = cells_of(comparison, change);
    char *title = row_title(change->row);
    rtt_put(out, "| ");
    rtt_put_markdown(out, title);
    free(title);
    rtt_putf(out, "%s | ", row_marks(change->row).text);
    rtt_putf(out, change->fails ? "**%s**" : "%s", cells.verdict);
    rtt_putf(out, " | %s | %s | %s |", cells.old.text, cells.new.text, cells.percent.text);
    if (comparison->test != NO_TEST)
        rtt_putf(out, " %s | %s | %s |", cells.net.text, cells.range.text, cells.p.text);
    rtt_put_char(out, '\n');
}

enum part { FAILING, OTHER_CHANGES, THE_REST };

static bool is_in_part(const struct comparison *comparison, const struct change *change,
                       enum part part)
{
    if (change->answer == CHANGED)
        return part == (change->fails ? FAILING : OTHER_CHANGES);
    return part == THE_REST && (change->missing_runs > 0 || comparison->options->shows_all);
}

/* One table, of the parts from `first` to `last`. Returns whether there was any row for it. */
static bool put_markdown_table(struct rtt_sink *out, const struct comparison *comparison,
                               enum part first, enum part last, const char *opening)
{
    bool is_tested = comparison->test != NO_TEST;
    int count = 0, most = comparison->options->shows_all ? comparison->count : RTT_MARKDOWN_ROWS;
    for (enum part part = first; part <= last; part++) {
        for (int i = 0; i < comparison->count; i++) {
            if (!is_in_part(comparison, &comparison->changes[i], part))
                continue;
            if (count == 0)
                rtt_putf(out,
                         "%s\n| row | verdict | old | new | change |%s\n|---|---|--:|--:|--:|%s\n",
                         opening, is_tested ? " net | range | p |" : "",
                         is_tested ? "--:|--:|--:|" : "");
            if (count++ < most)
                put_markdown_row(out, comparison, &comparison->changes[i]);
        }
    }
    if (count > most)
        rtt_putf(out, "\nAnd %d more, which `--all` lists.\n", count - most);
    return count > 0;
}

void write_verdict_markdown(const struct page *page, const void *data)
{
    const struct verdict *verdict = data;
    struct rtt_sink *out = page->out;
    rtt_putf(out, "### %s\n", verdict->headline.words);
    for (int i = 0; i < verdict->warnings.count; i++) {
        rtt_put(out, "\n> **Warning:** ");
        put_sentence(out, &verdict->warnings.all[i], rtt_put_markdown);
        rtt_put_char(out, '\n');
    }
    put_markdown_table(out, verdict->comparison, FAILING, OTHER_CHANGES, "");
    for (int i = 0; i < verdict->notes.count; i++) {
        rtt_put(out, i == 0 ? "\n- " : "- ");
        put_sentence(out, &verdict->notes.all[i], rtt_put_markdown);
        rtt_put_char(out, '\n');
    }
    if (put_markdown_table(out, verdict->comparison, THE_REST, THE_REST,
                           "\n<details><summary>Other rows</summary>\n"))
        rtt_put(out, "\n</details>\n");
}

/* ---- Choosing ---- */

static page_writer *writer_for(const struct rtt_format *format)
{
    if (!format || is_format(format, "table"))
        return write_verdict_table;
    if (is_format(format, "markdown"))
        return write_verdict_markdown;
    if (is_format(format, "json"))
        return write_verdict_json;
    return is_format(format, "html") ? write_verdict_page : NULL;
}

bool check_verdict_format(const struct options *options)
{
    const struct rtt_format *format = format_asked(options);
    return writer_for(format) || fail("%s writes markdown, table, json or html, not %s",
                                      command_name(options->command), format->name);
}

static void write_warnings(const struct page *page, const void *data)
{
    const struct verdict *verdict = data;
    for (int i = 0; i < verdict->warnings.count; i++) {
        rtt_put(page->out, "rt-timing: warning: ");
        put_sentence(page->out, &verdict->warnings.all[i], put_plain);
        rtt_put_char(page->out, '\n');
    }
}

int emit_verdict(const struct comparison *comparison)
{
    const struct options *options = comparison->options;
    struct verdict verdict;
    verdict_make(&verdict, comparison);
    emit(NULL, stderr, write_warnings, &verdict);
    bool ok = emit(options->output, stdout, writer_for(format_asked(options)), &verdict);
    /* A job's log should say why it failed, and runs that cannot be had again are not lost. */
    if (is_file(options->output) && options->command == COMPARE)
        emit(NULL, stdout, write_verdict_table, &verdict);
    verdict_free(&verdict);
    return ok ? comparison_status(comparison) : STATUS_TROUBLE;
}
