/* Keeps a copy of what a program prints, in case its report is among that. The output still goes
 * where it would have, at once, and a program on a terminal still writes to one. */
#ifndef TOOLS_OVERHEAR_H
#define TOOLS_OVERHEAR_H

#include "input/files.h"

#include <sys/types.h>
#include <termios.h>

/* Standard output or standard error; or both, if they are one file, which keeps their order. */
struct channel {
    int target;
    int ours, theirs; /* the ends of a pipe or pseudo-terminal; -1 if the target is read back */
    off_t start;      /* where that begins */
    bool is_terminal;
    struct termios modes; /* as the program last left them */
    char *path;           /* of the copy */
    int copy;
};

struct overhearing {
    struct channel channels[2];
    pid_t relay; /* the process that passes the output on, or 0 */
    int running; /* a pipe that is closed to tell it of the program's end */
    bool is_whole;
};

/* `outputs` are the program's two, and are replaced by those to give it. A failure has been
 * printed. */
bool overhear_begin(struct overhearing *overhearing, int outputs[2], const char *scratch);

/* Once the program has ended. All that it printed has then been passed on. */
void overhear_end(struct overhearing *overhearing);

/* Adds the reports that it printed, if any. A failure has been printed. */
bool overhear_collect(const struct overhearing *overhearing, struct report_sum *sum);

void overhear_free(struct overhearing *overhearing);

#endif
