/* A verdict in each of its formats. */
#ifndef TOOLS_VERDICT_H
#define TOOLS_VERDICT_H

#include "compare/wording.h"
#include "emit.h"

/* Whether the format that the options ask for is one of them. If not, says so. */
bool check_verdict_format(const struct options *options);

/* Writes the verdict where the options say, and returns the exit status. */
int emit_verdict(const struct comparison *comparison);

/* Their data is a verdict. */
page_writer write_verdict_table, write_verdict_markdown, write_verdict_json, write_verdict_page;

/* What the formats share. */
static inline bool is_listed(const struct comparison *comparison, const struct change *change)
{
    return change->answer == CHANGED || comparison->options->shows_all;
}

typedef void text_writer(struct rtt_sink *out, const char *text);

/* With no line end. `put_name` escapes each of the user's texts. */
void put_sentence(struct rtt_sink *out, const struct sentence *sentence, text_writer *put_name);

#endif
