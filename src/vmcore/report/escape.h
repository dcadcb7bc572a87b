/* How a host's text is written, so that it stays text and distinct texts stay distinct.
 *
 * One rule serves every format: a byte that the format cannot carry is written as \xhh, and so is a
 * backslash that would read as the start of such an escape. The format's own quoting comes on top.
 */
#ifndef RTT_ESCAPE_H
#define RTT_ESCAPE_H

#include "report/sink.h"

/* What reports call the things that are no timer. No name is written like one of these. */
#define RTT_UNATTRIBUTED_NAME "[unattributed]"
#define RTT_FOLDED_NAME "[other paths]"
#define RTT_TASKS_NAME "[tasks]"

/* For a terminal or a viewer: no control character survives. Returns the characters written. */
int rtt_put_plain(struct rtt_sink *out, const char *text);

/* One frame of a folded stack. */
void rtt_put_frame(struct rtt_sink *out, const char *text);

/* A code span, which makes no link, mention or markup of the text. A long one is cut short. */
void rtt_put_markdown(struct rtt_sink *out, const char *text);

/* Of a table in Markdown. With those two limits it fits a comment on a pull request. */
enum { RTT_MARKDOWN_ROWS = 50, RTT_MARKDOWN_TEXT = 160 };

/* These add the quotes. NULL is written as null, or as an empty cell or label. */
void rtt_put_json_string(struct rtt_sink *out, const char *text);
void rtt_put_csv_cell(struct rtt_sink *out, const char *text);
void rtt_put_label_value(struct rtt_sink *out, const char *text);

#endif
