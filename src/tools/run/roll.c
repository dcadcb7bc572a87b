#include "run/roll.h"

#include "report/number.h"
#include "snapshot/snapshot.h"
#include "support.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { PATIENCE_MS = 1000 };

bool roll_create(struct roll *roll, const char *scratch, const char *runtime)
{
    *roll = (struct roll){.runtime = runtime, .folder = new_text("%s/%s", scratch, runtime)};
    return mkdir(roll->folder, S_IRWXU) == 0 ||
           fail("cannot make %s: %s", roll->folder, strerror(errno));
}

static void take_lines(const char *folder, const char *name, struct roll_lines *list)
{
    while (list->count > 0)
        free(list->lines[--list->count]);
    free(list->lines);
    list->lines = NULL;

    char *path = new_text("%s/%s", folder, name), *line = NULL;
    FILE *file = fopen(path, "re");
    unlink(path);
    for (size_t size = 0; file && getline(&line, &size, file) > 0;) {
        list->lines = grow_array(list->lines, (size_t)list->count, sizeof *list->lines);
        list->lines[list->count++] = must(strndup(line, strcspn(line, "\n")));
    }
    if (file)
        fclose(file);
    free(line);
    free(path);
}

/* Unlike kill, a descriptor takes an orphan that nobody reaps as ended. */
static void await_end(long process, int64_t deadline_ns)
{
    struct pollfd end = {(int)syscall(SYS_pidfd_open, process, 0), POLLIN, 0};
    if (end.fd < 0)
        return;
    poll(&end, 1, (int)(rtt_or_zero(deadline_ns - now_ns()) / RTT_MSEC));
    close(end.fd);
}

void roll_call(struct roll *roll)
{
    take_lines(roll->folder, "started", &roll->started);
    take_lines(roll->folder, "declined", &roll->declined);
    int64_t deadline_ns = now_ns() + PATIENCE_MS * (int64_t)RTT_MSEC;
    for (int i = 0; i < roll->started.count; i++)
        await_end(strtol(roll->started.lines[i], NULL, 10), deadline_ns);
}

/* Without a snapshot, it is printed. */
static void note(const struct roll *roll, rt_timing_snapshot *snapshot, const char *kind,
                 int64_t count, const char *text)
{
    if (count <= 0)
        return;
    if (snapshot)
        ((rt_timing_problem *)must(rtt_snapshot_problem(snapshot, kind, text)))->count += count;
    else
        fail("--%s: no report: %s", roll->runtime, text);
}

bool roll_account_for(const struct roll *roll, int64_t reported, rt_timing_snapshot *snapshot)
{
    snapshot = reported ? snapshot : NULL;
    int64_t lost = roll->started.count - reported;
    note(roll, snapshot, "report-lost", lost,
         "a process was killed, crashed or still runs, so its time is in no row of the runtime");
    if (roll->declined.count > 0) {
        char *text = new_text("could not time %s", roll->declined.lines[0]);
        note(roll, snapshot, "not-timed", roll->declined.count, text);
        free(text);
    }
    return reported || (lost <= 0 && roll->declined.count == 0);
}
