/* Where results go, and in what format. */
#ifndef TOOLS_EMIT_H
#define TOOLS_EMIT_H

#include "input/stored.h"
#include "options.h"
#include "report/escape.h"

#define BOLD "\033[1m"
#define DIM "\033[2m"
#define RED "\033[31m"
#define GREEN "\033[32m"
#define PLAIN "\033[0m"

struct page {
    struct rtt_sink *out;
    bool has_colour;
};

static inline void page_style(const struct page *page, const char *style)
{
    if (page->has_colour)
        rtt_put(page->out, style);
}

/* Whether the file is a terminal that can take escape sequences. */
bool is_screen(FILE *file);

/* The same, unless NO_COLOR is set. */
bool wants_colour(FILE *file);

/* Whether an -o names a file, and not standard output. It may be NULL. */
bool is_file(const char *path);

/* Whether it could be written now, for a command to ask before hours of runs. If not, says so. */
bool check_output(const char *path);

typedef void page_writer(const struct page *page, const void *data);

/* Writes to `path`, whole or not at all; or to stdout for "-", or to `otherwise` for NULL. A
 * failure has been printed. */
bool emit(const char *path, FILE *otherwise, page_writer *write, const void *data);

/* The format that the options name, or their file's extension does; or NULL. */
const struct rtt_format *format_asked(const struct options *options);

bool is_format(const struct rtt_format *format, const char *name);

struct rendering {
    const struct stored_report *report;
    const struct rtt_format *format; /* NULL: the table, or for several runs their medians */
    const char *title;
    const struct options *options; /* or NULL */
};

bool emit_report(const char *path, FILE *otherwise, const struct rendering *rendering);

#endif
