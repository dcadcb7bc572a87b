#ifndef TOOLS_SPREAD_H
#define TOOLS_SPREAD_H

#include "compare/rows.h"
#include "emit.h"
#include "report/number.h"

/* The median and spread of each row over the report's runs. */
void write_spread(const struct page *page, const struct stored_report *report);

/* "gc.mark", "gc.mark:count", "task solve". The caller frees it. */
char *row_title(const struct row *row);

static inline bool is_estimate(const struct row *row)
{
    return row->measure == TIME && row->timer && row->timer->estimated_ns > 0;
}

/* What it takes to read the row right, such as " (wall)"; or nothing. */
struct rtt_number row_marks(const struct row *row);

/* Its title, marks and label, and the end of the line. */
void write_row_name(const struct page *page, const struct row *row);

#endif
