/* The tool that libomp reports to, through OMPT.
 *
 * A tied task runs from start to end above the task that it suspends, and its tool data is simply
 * its construct. An untied task runs in parts, on any threads, so it needs a record of its own. */
#include "kmp.h"
#include "region.h"
#include "runtime.h"

#include <omp-tools.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { UNTIED_TAG = 1 };

struct untied {
    const struct construct *construct;
    _Atomic int64_t own_ns;
    _Atomic bool has_started;
};

static PER_THREAD const void *forking_place;

/* For a league of one team, libomp 14 gives its thread the data of some other region. */
static PER_THREAD struct region *forking_league;

/* libomp runs target tasks on a team of its own, whose tool data is this value. */
enum { HELPER_TEAM = 1 };
static PER_THREAD bool is_helper;

static struct region *region_of(const ompt_data_t *parallel)
{
    return parallel && parallel->value != HELPER_TEAM ? parallel->ptr : NULL;
}

static struct untied *untied_of(const ompt_data_t *task)
{
    uintptr_t bits = (uintptr_t)task->ptr;
    return bits & UNTIED_TAG ? (struct untied *)(bits - UNTIED_TAG) : NULL;
}

static bool is_untied_part(const struct frame *frame)
{
    return frame && frame->task && frame->tally->construct->key.is_untied;
}

/* If an untied task's last part ends while another thread is still returning from an earlier one,
 * only that thread hears of the end. This one finds out when libomp speaks of some other task. */
static void catch_up(const ompt_data_t *running)
{
    while (is_untied_part(top_frame()) && top_frame()->task != running &&
           top_frame()->suspended == running)
        drop_frames(frame_count() - 1);
}

static void on_parallel_begin(ompt_data_t *task, const ompt_frame_t *frame, ompt_data_t *parallel,
                              unsigned threads, int flags, const void *place)
{
    (void)frame;
    catch_up(task);
    forking_place = place;
    parallel->value = 0;
    /* The region with no place is one that libomp puts around each team of a league. */
    if (!place || is_forking_for_gcc) {
        is_forking_for_gcc = false;
        return;
    }
    bool is_league = flags & ompt_parallel_league;
    struct construct *construct =
        kmp_region_construct(place, is_league ? DIRECTIVE_TEAMS : DIRECTIVE_PARALLEL);
    if (construct)
        parallel->ptr = region_begin(construct, threads);
    else
        parallel->value = HELPER_TEAM;
    forking_league = is_league ? region_of(parallel) : NULL;
}

static void on_parallel_end(ompt_data_t *parallel, ompt_data_t *task, int flags, const void *place)
{
    (void)task, (void)flags, (void)place;
    if (region_of(parallel))
        region_end(region_of(parallel));
    parallel->value = 0;
}

/* Its end is of no use: a worker's is announced only when the next region begins. */
static void on_implicit_task(ompt_scope_endpoint_t endpoint, ompt_data_t *parallel,
                             ompt_data_t *task, unsigned threads, unsigned number, int flags)
{
    if (endpoint != ompt_scope_begin)
        return;
    task->ptr = NULL;
    is_helper |= parallel && parallel->value == HELPER_TEAM;
    struct region *region =
        flags & ompt_task_initial && number == 0 ? forking_league : region_of(parallel);
    forking_league = NULL;
    if (!region && number > 0 && number < threads)
        leave_team();
    struct frame *frame = region ? member_begin(region, number, threads) : NULL;
    if (frame && number == 0)
        frame->place = forking_place;
}

/* Whatever the thread ran during the wait is over, whether we heard so or not. */
static void end_wait(enum wait wait)
{
    while (is_untied_part(top_frame()))
        drop_frames(frame_count() - 1);
    const struct frame *top = top_frame();
    if (!top || top->tally->wait != wait)
        return;
    if (wait == WAIT_BARRIER)
        barrier_end();
    else
        wait_end();
}

/* OpenMP 5.1 gave the closing barrier a kind of its own. Before, it shared the number 2 with those
 * of worksharing constructs, and had the region's place on the primary thread and none elsewhere.
 */
static bool is_closing_barrier(ompt_sync_region_t kind, const void *place)
{
    enum { ANY_IMPLICIT_BARRIER = 2 };
    if (kind == ompt_sync_region_barrier_implicit_parallel ||
        kind == ompt_sync_region_barrier_teams)
        return true;
    if ((int)kind != ANY_IMPLICIT_BARRIER)
        return false;
    return !place || (top_frame() && place == top_frame()->place);
}

static enum wait wait_of(ompt_sync_region_t kind)
{
    if (kind == ompt_sync_region_taskwait)
        return WAIT_TASKWAIT;
    return kind == ompt_sync_region_taskgroup ? WAIT_TASKGROUP : WAIT_BARRIER;
}

static void on_wait(ompt_sync_region_t kind, ompt_scope_endpoint_t endpoint, ompt_data_t *parallel,
                    ompt_data_t *task, const void *place)
{
    catch_up(task);
    /* Outside the program's code, a barrier is the helpers', or closes a region of gcc's. */
    bool is_at_work = top_frame() && top_frame()->tally->construct;
    if (endpoint != ompt_scope_begin)
        end_wait(wait_of(kind));
    else if (is_closing_barrier(kind, place) && region_of(parallel))
        member_arrive(region_of(parallel));
    else if (wait_of(kind) != WAIT_BARRIER || (is_at_work && !is_closing_barrier(kind, place)))
        wait_begin(wait_of(kind), true);
}

static void on_work(ompt_work_t kind, ompt_scope_endpoint_t endpoint, ompt_data_t *parallel,
                    ompt_data_t *task, uint64_t count, const void *place)
{
    (void)parallel, (void)task, (void)count, (void)place;
    if (kind == ompt_work_taskloop && endpoint == ompt_scope_begin)
        kmp_note_directive(DIRECTIVE_TASKLOOP);
}

static void *new_untied(const struct construct *construct)
{
    struct untied *untied = calloc(1, sizeof *untied);
    if (!untied)
        return NULL;
    untied->construct = construct;
    return (char *)untied + UNTIED_TAG;
}

static void on_task_create(ompt_data_t *parent, const ompt_frame_t *frame, ompt_data_t *task,
                           int flags, int has_dependences, const void *place)
{
    (void)frame, (void)has_dependences;
    catch_up(parent);
    task->ptr = NULL;
    if (flags & ompt_task_taskwait) { /* a wait for dependences is announced as a task */
        wait_begin(WAIT_TASKWAIT, true);
        return;
    }
    if (!(flags & ompt_task_explicit))
        return;
    struct construct_key key = {
        .function = (rt_timing_function)place,
        .directive = DIRECTIVE_TASK,
        .is_undeferred = flags & ompt_task_undeferred,
        .is_untied = flags & ompt_task_untied,
    };
    const struct construct *construct = kmp_task_construct(task, key);
    task->ptr = construct && key.is_untied ? new_untied(construct) : (void *)construct;
}

static void begin_part(const ompt_data_t *task, const ompt_data_t *suspended)
{
    struct untied *untied = untied_of(task);
    const struct construct *construct = untied ? untied->construct : task->ptr;
    bool resumes = untied && atomic_exchange(&untied->has_started, true);
    if (is_helper)
        rt_timing_thread_name("libomp helper");
    struct frame *frame = task_begin(construct, !resumes);
    if (!frame)
        return;
    frame->task = task;
    frame->suspended = suspended;
}

static void switch_tasks(const ompt_data_t *from, const ompt_data_t *to)
{
    const struct frame *top = top_frame();
    if (is_untied_part(top) && top->task == from && top->suspended == to)
        untied_of(from)->own_ns += task_pause();
    else if (to && to->ptr)
        begin_part(to, from);
}

static void finish_task(ompt_data_t *task)
{
    const struct frame *top = top_frame();
    struct untied *untied = untied_of(task);
    if (top && top->task == task)
        task_end(untied ? untied->own_ns : 0);
    else if (untied && untied->has_started)
        construct_record(untied->construct, untied->own_ns);
    free(untied);
    task->ptr = NULL;
}

static void on_task_schedule(ompt_data_t *prior, ompt_task_status_t status, ompt_data_t *next)
{
    switch (status) {
    case ompt_task_switch:
    case ompt_task_yield:
        catch_up(prior);
        switch_tasks(prior, next);
        break;
    case ompt_task_complete:
    case ompt_task_cancel:
    case ompt_task_detach:
        catch_up(prior);
        finish_task(prior);
        break;
    case ompt_taskwait_complete:
        end_wait(WAIT_TASKWAIT);
        break;
    default: /* a detached task's event, which is no work of the task */
        break;
    }
}

static int initialize(ompt_function_lookup_t lookup, int device, ompt_data_t *tool)
{
    (void)device, (void)tool;
    ompt_set_callback_t set = (ompt_set_callback_t)lookup("ompt_set_callback");
    if (!set)
        return 0;
    kmp_start((const void *)lookup);
    set(ompt_callback_parallel_begin, (ompt_callback_t)on_parallel_begin);
    set(ompt_callback_parallel_end, (ompt_callback_t)on_parallel_end);
    set(ompt_callback_implicit_task, (ompt_callback_t)on_implicit_task);
    set(ompt_callback_sync_region_wait, (ompt_callback_t)on_wait);
    set(ompt_callback_work, (ompt_callback_t)on_work);
    set(ompt_callback_task_create, (ompt_callback_t)on_task_create);
    set(ompt_callback_task_schedule, (ompt_callback_t)on_task_schedule);
    tool_is_attached = true;
    return 1;
}

static void finalize(ompt_data_t *tool)
{
    (void)tool;
}

EXPORTED ompt_start_tool_result_t *ompt_start_tool(unsigned version, const char *runtime)
{
    (void)version, (void)runtime;
    static ompt_start_tool_result_t tool = {.initialize = initialize, .finalize = finalize};
    return &tool;
}
