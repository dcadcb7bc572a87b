/* "html": one page that works offline. It holds the JSON report, the outline and the notes, and the
 * script in page/ draws them. Where scripts cannot run, the plain table stays in view. */
#include "report/notes.h"

/* Made from the files in page/ by embed.sh. */
extern const char rtt_page_style[];
extern const char rtt_page_script[];

/* Passes text on with its markup characters spelled another way. */
struct html_filter {
    struct rtt_sink input;
    struct rtt_sink *out;
    const char *less_than, *ampersand;
};

static int html_drain(void *target, const char *bytes, size_t length)
{
    struct html_filter *filter = target;
    for (size_t i = 0; i < length; i++) {
        if (bytes[i] == '<')
            rtt_put(filter->out, filter->less_than);
        else if (bytes[i] == '&')
            rtt_put(filter->out, filter->ampersand);
        else
            rtt_put_char(filter->out, bytes[i]);
    }
    return filter->out->error;
}

static void html_put_filtered(struct rtt_report *report, const char *less_than,
                              const char *ampersand, void (*write)(struct rtt_report *))
{
    struct html_filter filter = {
        {.drain = html_drain, .target = &filter}, report->out, less_than, ampersand};
    write(&(struct rtt_report){&filter.input, report->snapshot, report->options});
    rtt_sink_fail(report->out, rtt_sink_flush(&filter.input));
}

static void html_put_text(struct rtt_report *report, void (*write)(struct rtt_report *))
{
    html_put_filtered(report, "&lt;", "&amp;", write);
}

static const char *html_title(const rt_timing_snapshot *snapshot, const char *given)
{
    return given ? given : snapshot->program;
}

static void html_write_title(struct rtt_report *report)
{
    const char *title = html_title(report->snapshot, report->options->title);
    if (title) {
        rtt_put_plain(report->out, title);
        rtt_put(report->out, " - ");
    }
    rtt_put(report->out, "rt-timing");
}

/* ---- The data, as page/types.js describes it ---- */

struct html_list {
    struct rtt_sink *out;
    bool has_items;
};

static void html_put_note(void *target, const char *note)
{
    struct html_list *list = target;
    rtt_put(list->out, list->has_items ? ", " : "");
    rtt_put_json_string(list->out, note);
    list->has_items = true;
}

static void html_put_row(struct rtt_report *report, const struct rtt_outline_row *row)
{
    int64_t error_ns =
        row->timer == RT_TIMING_FOLDED
            ? RT_TIMING_UNKNOWN
            : rtt_error_of_part(&report->snapshot->timers[row->timer], row->estimated_ns);
    rtt_putf(report->out, "[%d,%d,%lld,%lld,%lld,%lld", row->timer, row->parent,
             row->lacks_total ? -1 : (long long)row->total_ns,
             row->lacks_self ? -1 : (long long)row->self_ns, (long long)row->count,
             (long long)row->wall_ns);
    if (row->estimated_ns > 0)
        rtt_putf(report->out, ",%lld,%lld", (long long)row->estimated_ns, (long long)error_ns);
    rtt_put_char(report->out, ']');
}

static void html_put_outline(struct rtt_report *report, const struct rtt_outline *outline)
{
    struct rtt_sink *out = report->out;
    rtt_put(out, ",\n\"outline\": [");
    for (int i = 0; i < outline->count; i++) {
        rtt_put(out, i > 0 ? ",\n" : "\n");
        html_put_row(report, &outline->rows[i]);
    }
    rtt_putf(out, "],\n\"unattributed\": %lld, \"whole\": %lld, \"wholeName\": \"%s\"",
             (long long)outline->unattributed_ns, (long long)outline->whole.ns,
             outline->whole.name);
}

static void html_put_run(struct rtt_report *report, const char *title)
{
    struct rtt_sink *out = report->out;
    const rt_timing_snapshot *snapshot = report->snapshot;
    struct rtt_outline outline;
    if (!rtt_outline_build(&outline, report))
        return;
    rtt_put(out, "{\"title\": ");
    rtt_put_json_string(out, html_title(snapshot, title));
    rtt_put(out, ",\n\"report\": ");
    rtt_put_json_report(report, false);
    html_put_outline(report, &outline);

    struct rtt_notes notes = {snapshot, html_put_note, &(struct html_list){out, false}};
    rtt_put(out, ",\n\"notes\": [");
    rtt_note_whole(&notes, outline.whole);
    rtt_note_basis(&notes, &outline);
    rtt_note_clock(&notes);
    rtt_put(out, "]}");
    rtt_outline_free(&outline);
}

static void html_write_data(struct rtt_report *report)
{
    const struct rtt_report_options *options = report->options;
    rtt_put(report->out, "{\"run\": ");
    html_put_run(report, options->title);
    rtt_put(report->out, ",\n\"baseline\": ");
    if (options->baseline)
        html_put_run(&(struct rtt_report){report->out, options->baseline, options},
                     options->baseline_title);
    else
        rtt_put(report->out, "null");
    rtt_put(report->out, ",\n\"verdict\": ");
    if (options->verdict)
        options->write_verdict_data(report);
    else
        rtt_put(report->out, "null");
    rtt_put_char(report->out, '}');
}

void rtt_write_html(struct rtt_report *report)
{
    struct rtt_sink *out = report->out;
    rtt_put(out, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                 "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                 "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                 "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n<title>");
    html_put_text(report, html_write_title);
    rtt_put(out, "</title>\n<style>\n");
    rtt_put(out, rtt_page_style);
    rtt_put(out, "</style>\n<script>document.documentElement.className = 'scripted';</script>\n"
                 "</head>\n<body>\n<pre id=\"plain\">\n");
    html_put_text(report, report->options->verdict ? report->options->write_verdict_text
                                                   : rtt_put_table_rows);
    rtt_put(out, "</pre>\n<script type=\"application/json\" id=\"data\">\n");
    html_put_filtered(report, "\\u003c", "&", html_write_data);
    rtt_put(out, "\n</script>\n<script type=\"module\">\n");
    rtt_put(out, rtt_page_script);
    rtt_put(out, "</script>\n</body>\n</html>\n");
}
