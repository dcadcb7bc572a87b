#ifndef TOOLS_SPREAD_H
#define TOOLS_SPREAD_H

#include "compare/rows.h"
#include "emit.h"

/* The median and spread of each row over the report's runs. */
void write_spread(const struct page *page, const struct stored_report *report);

/* The row's name, then what it takes to read it right, and the end of the line. */
void write_row_name(const struct page *page, const struct row *row);

/* " 1.250 ms   2.1%": the median, and the deviation as a share of it. */
void write_median_and_spread(const struct page *page, struct summary summary);

#endif
