/* One view of a running process: what it did between its last two reports. */
#ifndef TOOLS_VIEW_H
#define TOOLS_VIEW_H

#include "emit.h"

/* By the keys that choose them. BY_DEFAULT is self, or total where nothing has self time. */
enum order { BY_DEFAULT = 0, BY_SELF = 's', BY_TOTAL = 't', BY_CALLS = 'c', BY_ALL_TIME = 'a' };

struct view {
    const rt_timing_snapshot *latest;
    const rt_timing_snapshot *change; /* since the report before; or `latest`, since the start */
    enum order order;
    int64_t age_ns;
    bool has_ended;
    bool has_blocks; /* the terminal can show Unicode's block characters */
    int height;      /* of the screen, or 0 for no screen */
};

/* Its data is a view. */
page_writer write_view;

#endif
