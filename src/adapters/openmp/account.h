/* What each thread is doing, whichever runtime tells us: a stack of frames, each a task or a wait,
 * and each with a zone. Only the top frame gains time, so a task is charged neither for the tasks
 * that its thread runs while it is suspended nor for its waits. */
#ifndef OPENMP_ACCOUNT_H
#define OPENMP_ACCOUNT_H

#include "construct.h"

struct region;
struct member;

struct frame {
    const struct construct *construct; /* NULL for a wait */
    enum wait wait;
    struct member *member; /* the thread's place in the innermost team, or NULL */
    int zone_depth;
    int64_t own_ns;
    int64_t wall_start_ns; /* of a task that is run from a closing barrier; otherwise 0 */
    const void *task;      /* how the runtime knows this task, and the one that it suspended */
    const void *suspended;
    const void *place; /* that began the region, in the frame of its primary thread */
};

/* NULL if the thread is in no construct. A pointer lasts until the next frame begins. */
struct frame *top_frame(void);

/* The innermost task or region of this thread, or NULL. */
const struct construct *running_construct(void);

/* These return NULL or false, and begin nothing, when memory runs out. */
struct frame *task_begin(const struct construct *task, int timer);
bool wait_begin(enum wait wait);

/* Ends the top frame. The first returns the task's own time in it, for task_record. */
int64_t task_end(void);
void wait_end(void);
void task_record(const struct construct *task, int64_t cpu_ns);

/* Drops a task's frame that has outlived the task, and perhaps its team. */
void task_discard(void);

/* One run of a parallel region, with at most that many threads; NULL when memory runs out. The
 * thread that meets the directive calls these two, the second once the whole team is done. */
struct region *region_begin(const struct construct *construct, unsigned threads);
void region_end(struct region *region);

/* Each thread of the team calls these around its implicit task. The second takes the thread to the
 * closing barrier, and does nothing unless the top frame is that task. */
struct frame *member_begin(struct region *region, unsigned number, unsigned size);
void member_arrive(const struct region *region);

#endif
