#include "account.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

enum { FIRST_FRAMES = 16 };

PER_THREAD struct thread self;

static pthread_key_t cleanup_key;
static bool has_cleanup_key;

/* The frame above the top is still that of the run which began the series. */
void end_series(void)
{
    bool is_in_run = self.series & IN_SERIES_RUN;
    struct tally *tally = self.top[1].tally;
    tally->begun += self.series_runs;
    tally->ended += self.series_runs - is_in_run;
    self.top->tally->resumed += self.series_runs - is_in_run;
    self.top += is_in_run;
    self.gap.parts_left -= 2 * self.series_runs;

    /* A look that is due comes as the next run ends, so a long part is put down to the task. */
    int parts_to_look = self.gap.parts_to_look - 2 * self.series_runs;
    self.gap.parts_to_look = parts_to_look > 2 ? parts_to_look : 2;
    self.series = self.series_runs = 0;
}

void end_in_frame(void)
{
    task_end(0);
}

void run_in_frame(void *data, const struct construct *task)
{
    bool has_frame = task_begin(task, true);
    ((void (*)(void *))task->key.function)(data);
    if (has_frame && task_end(0) && self.gap.stride > 1 && self.top[1].own_ns == 0)
        self.series = (uintptr_t)task;
}

const struct construct *running_construct(void)
{
    catch_up_frames();
    for (const struct frame *frame = self.top; frame != self.bottom; frame--) {
        if (frame->tally->construct)
            return frame->tally->construct;
    }
    return NULL;
}

/* Ends the top frame's part. */
static void charge(void)
{
    if (self.gap.is_open) {
        gap_end();
        return;
    }
    int64_t now = rt_timing_now();
    int64_t spent = now - self.charged_until_ns;
    self.charged_until_ns = now;
    if (spent < 0) /* a forked child's clock starts again */
        return;
    self.top->own_ns += spent;
    if (self.work && self.top->tally->construct)
        self.work->cpu_ns += spent;
    gap_note_part(self.top->tally, spent);
}

/* Whether the frame's zone can be closed without closing one of the program's own above it. */
static bool is_innermost(const struct frame *frame, int depth)
{
    return frame->has_zone && depth == frame->zone_depth + 1;
}

static void close_zone(struct frame *frame)
{
    if (frame->has_zone)
        rt_timing_unwind(frame->zone_depth);
    frame->has_zone = false;
}

/* Opens the top frame's zone, in place of that of `old` unless that is NULL. */
static void open_zone(struct frame *old, bool is_new_run)
{
    struct tally *tally = self.top->tally;
    const rt_timing_location *location = tally->location;
    tally->location = NULL;
    if (old && !location) {
        rt_timing_next(tally->timer);
        old->has_zone = false;
    } else {
        if (old)
            close_zone(old);
        rt_timing_push_at(tally->timer, location);
    }
    if (!is_new_run)
        rt_timing_continued();
    self.top->has_zone = true;
}

/* The top frame goes on, after `ended` unless that is NULL. */
static void resume(struct frame *ended)
{
    struct frame *top = self.top;
    bool needs_zone = !top->has_zone && top != self.bottom;
    if (needs_zone && ended && ended->zone_depth == top->zone_depth &&
        is_innermost(ended, rt_timing_depth())) {
        open_zone(ended, false);
        return;
    }
    if (ended)
        close_zone(ended);
    if (needs_zone && rt_timing_depth() == top->zone_depth)
        open_zone(NULL, false);
}

/* The depth of the zones of the frames above it, unless the program opens one of its own. */
static int depth_above(const struct frame *frame)
{
    return frame->zone_depth + frame->tally->encloses;
}

/* Not inside a zone of the program's own, whose end we would not see. */
static void begin_gap_if_due(void)
{
    struct frame *top = self.top;
    if (!gap_is_due() || top->is_in_hosts_zone ||
        rt_timing_depth() != top->zone_depth + (top->has_zone || top == self.bottom))
        return;
    if (!top->tally->encloses)
        close_zone(top);
    gap_begin();
}

/* For a report or a fork, which would otherwise miss or repeat the counts of this thread's gap. */
static void hand_over(void)
{
    catch_up_frames();
    if (!self.gap.is_open)
        return;
    gap_end();
    resume(NULL);
}

static void on_snapshot(void *unused)
{
    (void)unused;
    hand_over();
}

static void clean_up(void *unused)
{
    (void)unused;
    leave_team();
    hand_over();
    struct thread ended = self;
    memset(&self, 0, sizeof self);
    for (unsigned i = 0; i < ended.tally_count; i++)
        free(ended.tallies[i]);
    free(ended.tallies);
    free(ended.bottom);
    free(ended.spare_region);
}

static void start(void)
{
    has_cleanup_key = pthread_key_create(&cleanup_key, clean_up) == 0;
    pthread_atfork(hand_over, NULL, NULL);
    rt_timing_on_snapshot(on_snapshot, NULL);
}

static bool grow_tallies(unsigned count)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
    if (has_cleanup_key)
        pthread_setspecific(cleanup_key, &self);

    struct tally **tallies = realloc(self.tallies, count * sizeof(struct tally *));
    if (!tallies)
        return false;
    self.tallies = tallies;
    while (self.tally_count < count)
        tallies[self.tally_count++] = NULL;
    return true;
}

static struct tally *make_tally(const struct construct *construct, enum wait wait)
{
    unsigned id = construct ? construct->id : wait;
    if (id >= self.tally_count && !grow_tallies(2 * id + WAIT_KINDS))
        return NULL;
    if (self.tallies[id])
        return self.tallies[id];
    struct tally *tally = self.tallies[id] = malloc(sizeof *tally);
    if (!tally)
        return NULL;
    *tally = (struct tally){.construct = construct, .wait = wait, .owed_parts = FIRST_OWED_PARTS};
    if (construct && construct->origin.location.file)
        tally->location = &construct->origin.location;
    tally->encloses = construct ? is_region(construct) : wait == NO_WAIT;
    tally->timer = construct ? construct->timer : wait ? wait_timer(wait) : total_timer();
    return tally;
}

static bool grow_frames(void)
{
    struct tally *outside = make_tally(NULL, NO_WAIT);
    size_t count = frame_count(), room = 2 * count + FIRST_FRAMES;
    struct frame *frames = outside ? realloc(self.bottom, room * sizeof *frames) : NULL;
    if (!frames)
        return false;
    if (count == 0)
        *frames = (struct frame){.tally = outside, .zone_depth = -1};
    self.bottom = frames;
    self.top = frames + count;
    self.last = frames + room - 1;
    return true;
}

/* The tally, with room for one more frame; or NULL when memory runs out. */
static struct tally *prepare(const struct construct *construct, enum wait wait)
{
    catch_up_frames();
    unsigned id = construct ? construct->id : wait;
    if (LIKELY(id < self.tally_count && self.tallies[id] && self.top != self.last))
        return self.tallies[id];
    int saved_errno = errno;
    allocating++;
    struct tally *tally =
        self.top != self.last || grow_frames() ? make_tally(construct, wait) : NULL;
    allocating--;
    errno = saved_errno;
    return tally;
}

struct frame *begin_timed(const struct construct *construct, enum wait wait, bool is_new_run)
{
    struct tally *tally = prepare(construct, wait);
    if (!tally)
        return NULL;
    charge();
    struct frame *outer = self.top++;
    if (outer->tally->wait == WAIT_JOIN)
        outer->left_ns = wall_now();
    int depth = rt_timing_depth();
    bool replaces = !outer->tally->encloses && is_innermost(outer, depth);
    *self.top = (struct frame){.tally = tally, .zone_depth = depth - replaces};
    self.top->is_in_hosts_zone =
        !tally->encloses && (outer->is_in_hosts_zone || self.top->zone_depth != depth_above(outer));
    open_zone(replaces ? outer : NULL, is_new_run);
    if (!tally->encloses)
        begin_gap_if_due();
    return self.top;
}

int64_t end_timed(void)
{
    charge();
    struct frame *ended = self.top--;
    if (self.top->tally->wait == WAIT_JOIN && self.work)
        self.work->arrival_ns += wall_now() - self.top->left_ns;
    resume(ended);
    begin_gap_if_due();
    return ended->own_ns;
}

int64_t become_wait(enum wait wait)
{
    struct tally *tally = prepare(NULL, wait);
    charge();
    struct frame old = *self.top;
    *self.top =
        (struct frame){.tally = tally ? tally : self.bottom->tally, .zone_depth = old.zone_depth};
    bool replaces = tally && is_innermost(&old, rt_timing_depth());
    if (!replaces)
        close_zone(&old);
    if (tally)
        open_zone(replaces ? &old : NULL, true);
    return old.own_ns;
}

void drop_frames(int count)
{
    if (frame_count() <= count)
        return;
    struct work *work = self.work;
    self.work = NULL;
    charge();
    self.work = work;
    for (; self.top > self.bottom + count + 1; self.top--)
        close_zone(self.top);
    resume(self.top--);
}

void leave_team(void)
{
    self.work = NULL;
    drop_frames(0);
}
