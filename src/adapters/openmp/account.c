#include "account.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE = 64, FIRST_FRAMES = 16, MAX_TEAM = 1 << 16 };

/* Barriers divide a region into phases, and imbalance is taken phase by phase. A thread publishes
 * its work as it leaves a barrier. The primary thread reads that after the next barrier, when all
 * have written it, and two slots keep it safe until then. It reads the rest after the last one. */
struct member {
    _Alignas(CACHE_LINE) struct region *region;
    int64_t work_ns; /* CPU time in the current phase, less its waits */
    _Atomic int64_t phase_work_ns[2];
    uint64_t phase;
    int64_t arrival_ns; /* wall time, put off by the tasks that it runs from the closing barrier */
};

struct region {
    const struct construct *construct;
    unsigned capacity;

    /* The rest is the primary thread's own. */
    _Alignas(CACHE_LINE) unsigned size;
    int outer_frames;
    int64_t start_ns;
    int64_t imbalance_ns;
    struct member members[];
};

static PER_THREAD struct {
    struct frame *frames;
    int count, capacity;
    int64_t charged_until_ns;
    struct region *spare; /* the last that it led: aligned memory is slow to get */
} self;

static pthread_key_t cleanup_key;
static bool has_cleanup_key;

static int64_t wall_now(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

static void clean_up(void *frames)
{
    free(frames);
    free(self.spare);
    memset(&self, 0, sizeof self);
}

static void make_cleanup_key(void)
{
    has_cleanup_key = pthread_key_create(&cleanup_key, clean_up) == 0;
}

static bool grow_frames(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_cleanup_key);

    int capacity = self.capacity ? 2 * self.capacity : FIRST_FRAMES;
    struct frame *frames = realloc(self.frames, capacity * sizeof *frames);
    if (!frames)
        return false;
    self.frames = frames;
    self.capacity = capacity;
    if (has_cleanup_key)
        pthread_setspecific(cleanup_key, frames);
    return true;
}

struct frame *top_frame(void)
{
    return self.count > 0 ? &self.frames[self.count - 1] : NULL;
}

const struct construct *running_construct(void)
{
    for (int i = self.count - 1; i >= 0; i--) {
        if (self.frames[i].construct)
            return self.frames[i].construct;
    }
    return NULL;
}

/* Gives the time since the last call to the top frame. */
static void charge(void)
{
    int64_t now = rt_timing_now();
    int64_t spent = now - self.charged_until_ns;
    self.charged_until_ns = now;

    struct frame *top = top_frame();
    if (!top || !top->construct || spent < 0) /* a forked child's clock starts again */
        return;
    top->own_ns += spent;
    if (top->member)
        top->member->work_ns += spent;
}

static struct frame *push_frame(const struct construct *construct, int timer)
{
    if (self.count == self.capacity && !grow_frames())
        return NULL;
    charge();
    const struct frame *outer = top_frame();
    struct frame *frame = &self.frames[self.count++];
    *frame = (struct frame){.construct = construct, .member = outer ? outer->member : NULL};
    frame->zone_depth = rt_timing_push_at(timer, NULL);
    return frame;
}

static void drop_frames(int count)
{
    if (self.count <= count)
        return;
    rt_timing_unwind(self.frames[count].zone_depth);
    self.count = count;
}

static bool is_joining(const struct frame *frame)
{
    return frame && !frame->construct && frame->wait == WAIT_JOIN;
}

struct frame *task_begin(const struct construct *task, int timer)
{
    bool from_closing_barrier = is_joining(top_frame());
    struct frame *frame = push_frame(task, timer);
    if (frame && from_closing_barrier)
        frame->wall_start_ns = wall_now();
    return frame;
}

int64_t task_end(void)
{
    charge();
    const struct frame *frame = top_frame();
    if (frame->wall_start_ns && frame->member)
        frame->member->arrival_ns += wall_now() - frame->wall_start_ns;
    drop_frames(self.count - 1);
    return frame->own_ns;
}

void task_discard(void)
{
    self.charged_until_ns = rt_timing_now();
    drop_frames(self.count - 1);
}

void task_record(const struct construct *task, int64_t cpu_ns)
{
    const struct construct_key *key = &task->key;
    enum rt_timing_task_kind kind = RT_TIMING_TASK_DEFERRED;
    if (key->directive == DIRECTIVE_PARALLEL)
        kind = RT_TIMING_TASK_IMPLICIT;
    else if (key->is_undeferred)
        kind = RT_TIMING_TASK_UNDEFERRED;
    rt_timing_task_record(key->function, key->priority, kind,
                          key->is_untied ? RT_TIMING_TASK_UNTIED : RT_TIMING_TASK_TIED, cpu_ns);
}

/* Adds the time by which each thread's work in a finished phase fell short of the busiest's. */
static void settle_phase(struct region *region, uint64_t phase)
{
    int64_t most = 0, sum = 0;
    unsigned size = region->size;
    for (unsigned i = 0; i < size; i++) {
        int64_t work = atomic_load_explicit(&region->members[i].phase_work_ns[phase % 2],
                                            memory_order_relaxed);
        most = work > most ? work : most;
        sum += work;
    }
    region->imbalance_ns += most * size - sum;
}

static void end_phase(struct member *member)
{
    struct region *region = member->region;
    atomic_store_explicit(&member->phase_work_ns[member->phase % 2], member->work_ns,
                          memory_order_relaxed);
    if (member == region->members && member->phase > 0)
        settle_phase(region, member->phase - 1);
    member->work_ns = 0;
    member->phase++;
}

bool wait_begin(enum wait wait)
{
    struct frame *frame = push_frame(NULL, wait_timer(wait));
    if (frame)
        frame->wait = wait;
    return frame != NULL;
}

void wait_end(void)
{
    const struct frame *frame = top_frame();
    if (frame->wait == WAIT_BARRIER && frame->member)
        end_phase(frame->member);
    charge();
    drop_frames(self.count - 1);
}

static struct region *allocate_region(unsigned capacity)
{
    struct region *region = self.spare;
    self.spare = NULL;
    size_t size = sizeof *region + capacity * sizeof *region->members;
    if (!region || region->capacity < capacity) {
        free(region);
        region = aligned_alloc(CACHE_LINE, size);
    }
    return region ? memset(region, 0, size) : NULL;
}

struct region *region_begin(const struct construct *construct, unsigned threads)
{
    unsigned capacity = threads < MAX_TEAM ? threads : MAX_TEAM;
    struct region *region = construct && capacity > 0 ? allocate_region(capacity) : NULL;
    if (!region)
        return NULL;
    region->construct = construct;
    region->capacity = capacity;
    region->outer_frames = self.count;
    return region;
}

struct frame *member_begin(struct region *region, unsigned number, unsigned size)
{
    /* No runtime says when a worker has left a closing barrier: it is there until now. */
    if (number > 0)
        drop_frames(0);
    struct frame *frame = push_frame(region->construct, region->construct->timer);
    if (number == 0) {
        region->start_ns = self.charged_until_ns;
        region->size = size < region->capacity ? size : region->capacity;
    }
    if (!frame)
        return NULL;
    frame->task = region;
    frame->member = number < region->capacity ? &region->members[number] : NULL;
    if (frame->member)
        frame->member->region = region;
    return frame;
}

void member_arrive(const struct region *region)
{
    struct frame *frame = top_frame();
    if (!frame || frame->task != region)
        return;
    charge();
    task_record(frame->construct, frame->own_ns);
    if (frame->member)
        frame->member->arrival_ns = wall_now();

    *frame =
        (struct frame){.wait = WAIT_JOIN, .member = frame->member, .zone_depth = frame->zone_depth};
    rt_timing_unwind(frame->zone_depth);
    rt_timing_push(wait_timer(WAIT_JOIN));
}

static void report_team(struct region *region)
{
    int64_t end_ns = wall_now(), waited_ns = 0;
    unsigned size = region->size;
    uint64_t phase = region->members[0].phase;
    if (phase > 0)
        settle_phase(region, phase - 1);
    for (struct member *member = region->members; member < region->members + size; member++) {
        atomic_store_explicit(&member->phase_work_ns[phase % 2], member->work_ns,
                              memory_order_relaxed);
        if (member->arrival_ns)
            waited_ns += end_ns - member->arrival_ns;
    }
    settle_phase(region, phase);

    rt_timing_add(closing_barrier_timer(), RT_TIMING_UNKNOWN, waited_ns, size);
    rt_timing_add(region->construct->second_timer, region->imbalance_ns, RT_TIMING_UNKNOWN, 1);
    rt_timing_add(total_imbalance_timer(), region->imbalance_ns, RT_TIMING_UNKNOWN, 1);
}

void region_end(struct region *region)
{
    member_arrive(region);
    report_team(region);
    drop_frames(region->outer_frames);
    self.charged_until_ns = rt_timing_now();

    /* To the team around it, a nested region is work. */
    const struct frame *outer = top_frame();
    if (outer && outer->member && region->start_ns && region->start_ns < self.charged_until_ns)
        outer->member->work_ns += self.charged_until_ns - region->start_ns;
    free(self.spare);
    self.spare = region;
}
