/* What each thread is doing, whichever runtime tells us. Only the top frame gains time, and a task
 * or wait has a zone only while it is the top frame. So no row holds the tasks that its thread ran
 * meanwhile, and the call tree stays shallow however deep the tasks recurse.
 *
 * The inline functions are the quick ways, for the parts in a gap. */
#ifndef OPENMP_ACCOUNT_H
#define OPENMP_ACCOUNT_H

#include "gap.h"

enum { SERIES_RUNS = 32, IN_SERIES_RUN = 1 };

/* Counts the runs of the series, and gives one that is under way its frame. */
void end_series(void);

static inline void catch_up_frames(void)
{
    if (!LIKELY(self.series == 0))
        end_series();
}

/* NULL if the thread is in no construct. A pointer lasts until the next frame begins. */
static inline struct frame *top_frame(void)
{
    catch_up_frames();
    return self.top != self.bottom ? self.top : NULL;
}

static inline int frame_count(void)
{
    catch_up_frames();
    return self.top ? (int)(self.top - self.bottom) : 0;
}

/* The innermost task or region of this thread, or NULL. */
const struct construct *running_construct(void);

/* Begins a frame for the construct, or for the wait if that is NULL. Unless it is a new run, it
 * goes on with an earlier one. Returns NULL, and begins nothing, when memory runs out. */
struct frame *begin_timed(const struct construct *construct, enum wait wait, bool is_new_run);

/* Ends the top frame, and returns the time of its timed parts. */
int64_t end_timed(void);

/* The same, but a wait takes its place. */
int64_t become_wait(enum wait wait);

/* Drops the frames above that many. They may have outlived their team, so it is not touched. */
void drop_frames(int count);

/* No runtime says when a worker has left a closing barrier: it is there until this is called. */
void leave_team(void);

static inline struct frame *begin_counted(unsigned id, bool is_new_run)
{
    catch_up_frames();
    struct tally *tally = LIKELY(id < self.tally_count) ? self.tallies[id] : NULL;
    if (!LIKELY(tally && self.top < self.last && gap_takes(tally)))
        return NULL;
    ++*(is_new_run ? &tally->begun : &tally->resumed);
    struct frame *frame = ++self.top;
    frame->tally = tally;
    frame->own_ns = 0;
    frame->task = NULL;
    frame->zone_depth = self.gap.zone_depth;
    frame->has_zone = frame->is_in_hosts_zone = false;
    return frame;
}

/* Returns the frame that has ended, or NULL if that takes end_timed. */
static inline const struct frame *end_counted(void)
{
    catch_up_frames();
    struct frame *frame = self.top;
    struct tally *below = frame[-1].tally;
    if (!LIKELY(!frame->has_zone && gap_takes(below)))
        return NULL;
    below->resumed++;
    self.top = frame - 1;
    return frame;
}

static inline struct frame *task_begin(const struct construct *task, bool is_new_run)
{
    struct frame *frame = begin_counted(task->id, is_new_run);
    return LIKELY(frame) ? frame : begin_timed(task, NO_WAIT, is_new_run);
}

/* Ends the top frame but not its task, which will go on in another. Returns as end_timed. */
static inline int64_t task_pause(void)
{
    const struct frame *frame = end_counted();
    return frame ? frame->own_ns : end_timed();
}

/* Ends the top frame and its task, whose earlier frames took that long. True if that was in a gap.
 */
static inline bool task_end(int64_t earlier_ns)
{
    const struct frame *frame = end_counted();
    if (!LIKELY(frame)) {
        const struct construct *task = self.top->tally->construct;
        construct_record(task, earlier_ns + end_timed());
        return false;
    }
    frame->tally->ended++;
    if (!LIKELY(earlier_ns + frame->own_ns == 0))
        frame->tally->ended_ns += earlier_ns + frame->own_ns;
    return true;
}

void run_in_frame(void *data, const struct construct *task);
void end_in_frame(void);

/* Begins the task, calls its function and ends it. */
static inline void task_run(void *data, const struct construct *task)
{
    if (!LIKELY(self.series == (uintptr_t)task && self.series_runs < SERIES_RUNS)) {
        run_in_frame(data, task);
        return;
    }
    self.series_runs++;
    self.series = (uintptr_t)task + IN_SERIES_RUN;
    ((void (*)(void *))task->key.function)(data);
    if (LIKELY(self.series == (uintptr_t)task + IN_SERIES_RUN))
        self.series = (uintptr_t)task;
    else
        end_in_frame();
}

static inline bool wait_begin(enum wait wait, bool is_new_run)
{
    return begin_counted(wait, is_new_run) || begin_timed(NULL, wait, is_new_run);
}

static inline void wait_end(void)
{
    if (!end_counted())
        end_timed();
}

#endif
