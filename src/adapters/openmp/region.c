#include "region.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { CACHE_LINE = 64, MAX_TEAM = 1 << 16 };

/* Barriers divide a region into phases, and imbalance is taken phase by phase. A thread publishes
 * its work as it leaves a barrier. The primary thread reads that after the next barrier, when all
 * have written it, and two slots keep it safe until then. It reads the rest after the last one. */
struct member {
    _Alignas(CACHE_LINE) struct work work;
    struct region *region;
    _Atomic int64_t phase_work_ns[2];
    uint64_t phase;
};

struct region {
    struct construct *construct;
    unsigned capacity;

    /* The rest is the primary thread's own. */
    _Alignas(CACHE_LINE) unsigned size;
    int outer_frames;
    struct work *outer_work;
    int64_t start_ns;
    int64_t imbalance_ns;
    struct member members[];
};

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

void barrier_end(void)
{
    const struct construct *around = self.top[-1].tally->construct;
    wait_end();
    if (!self.work || !around || !is_region(around))
        return;
    struct member *member = (struct member *)self.work;
    struct region *region = member->region;
    atomic_store_explicit(&member->phase_work_ns[member->phase % 2], member->work.cpu_ns,
                          memory_order_relaxed);
    if (member == region->members && member->phase > 0)
        settle_phase(region, member->phase - 1);
    member->work.cpu_ns = 0;
    member->phase++;
}

static struct region *allocate_region(unsigned capacity)
{
    struct region *region = self.spare_region;
    self.spare_region = NULL;
    size_t size = sizeof *region + capacity * sizeof *region->members;
    if (!region || region->capacity < capacity) {
        free(region);
        region = aligned_alloc(CACHE_LINE, size);
    }
    return region ? memset(region, 0, size) : NULL;
}

struct region *region_begin(struct construct *construct, unsigned threads)
{
    unsigned capacity = threads < MAX_TEAM ? threads : MAX_TEAM;
    struct region *region = construct && capacity > 0 ? allocate_region(capacity) : NULL;
    if (!region)
        return NULL;
    region->construct = construct;
    region->capacity = capacity;
    region->outer_frames = frame_count();
    region->outer_work = self.work;
    return region;
}

struct frame *member_begin(struct region *region, unsigned number, unsigned size)
{
    if (number > 0)
        leave_team();
    struct frame *frame = begin_timed(region->construct, NO_WAIT, true);
    if (number == 0) {
        region->start_ns = self.charged_until_ns;
        region->size = size < region->capacity ? size : region->capacity;
    }
    self.work = NULL;
    if (!frame)
        return NULL;
    frame->task = region;
    if (number < region->capacity) {
        region->members[number].region = region;
        self.work = &region->members[number].work;
    }
    return frame;
}

void member_arrive(const struct region *region)
{
    if (!top_frame() || top_frame()->task != region)
        return;
    construct_record(region->construct, become_wait(WAIT_JOIN));
    if (self.work)
        self.work->arrival_ns = wall_now();
}

static void report_team(struct region *region)
{
    int64_t end_ns = wall_now(), waited_ns = 0;
    unsigned size = region->size;
    uint64_t phase = region->members[0].phase;
    if (phase > 0)
        settle_phase(region, phase - 1);
    for (struct member *member = region->members; member < region->members + size; member++) {
        atomic_store_explicit(&member->phase_work_ns[phase % 2], member->work.cpu_ns,
                              memory_order_relaxed);
        if (member->work.arrival_ns)
            waited_ns += end_ns - member->work.arrival_ns;
    }
    settle_phase(region, phase);

    rt_timing_add(closing_barrier_timer(), RT_TIMING_UNKNOWN, waited_ns, size);
    rt_timing_add(imbalance_timer(region->construct), region->imbalance_ns, RT_TIMING_UNKNOWN, 1);
    rt_timing_add(total_imbalance_timer(), region->imbalance_ns, RT_TIMING_UNKNOWN, 1);
}

void region_end(struct region *region)
{
    member_arrive(region);
    report_team(region);
    drop_frames(region->outer_frames);

    /* To the team around it, a nested region is work. */
    self.work = region->outer_work;
    if (self.work && region->start_ns && region->start_ns < self.charged_until_ns)
        self.work->cpu_ns += self.charged_until_ns - region->start_ns;
    free(self.spare_region);
    self.spare_region = region;
}
