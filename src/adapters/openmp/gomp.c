/* libgomp's regions and teams. */
#include "gomp.h"

#include <stdlib.h>

/* What the team gets in place of the region's data. */
struct team {
    void *reductions; /* libgomp takes the task reductions from the data's first word */
    gomp_body *body;
    void *data;
    const struct runtime *runtime;
    struct region *region;

    /* For the teams that GOMP_parallel_end ends. */
    struct team *outer;
    int untimed_inside;
};

static PER_THREAD struct team *started;

static void join_team(const struct team *team)
{
    member_begin(team->region, REAL(team->runtime, omp_get_thread_num)(),
                 REAL(team->runtime, omp_get_num_threads)());
}

static void run_member(void *data)
{
    const struct team *team = data;
    join_team(team);
    team->body(team->data);
    member_arrive(team->region);
}

/* False when memory runs out. */
static bool team_begin(struct team *team, unsigned threads)
{
    struct construct_key key = {.function = (rt_timing_function)team->body,
                                .directive = DIRECTIVE_PARALLEL};
    if (threads == 0)
        threads = REAL(team->runtime, omp_get_max_threads)();
    team->region = region_begin(construct_for(&key), threads);
    is_forking_for_gcc = team->runtime->is_libomp;
    return team->region != NULL;
}

/* An entry point that runs a region, with its parameters after the three that all of them have. */
#define PARALLEL_ENTRY(name, parameters, arguments)                                      \
    EXPORTED void name(gomp_body *body, void *data, unsigned threads, UNWRAP parameters) \
    {                                                                                    \
        const struct runtime *runtime = runtime_for(body, ENTRY_##name);                 \
        struct team team = {.body = body, .data = data, .runtime = runtime};             \
        if (!team_begin(&team, threads)) {                                               \
            REAL(runtime, name)(body, data, threads, UNWRAP arguments);                  \
            return;                                                                      \
        }                                                                                \
        REAL(runtime, name)(run_member, &team, threads, UNWRAP arguments);               \
        region_end(team.region);                                                         \
    }

#define CHUNKED_LOOP_ENTRY(name)                                                        \
    PARALLEL_ENTRY(name, (long start, long end, long step, long chunk, unsigned flags), \
                   (start, end, step, chunk, flags))

#define RUNTIME_LOOP_ENTRY(name)                                            \
    PARALLEL_ENTRY(name, (long start, long end, long step, unsigned flags), \
                   (start, end, step, flags))

PARALLEL_ENTRY(GOMP_parallel, (unsigned flags), (flags))
PARALLEL_ENTRY(GOMP_parallel_sections, (unsigned count, unsigned flags), (count, flags))
CHUNKED_LOOP_ENTRY(GOMP_parallel_loop_static)
CHUNKED_LOOP_ENTRY(GOMP_parallel_loop_dynamic)
CHUNKED_LOOP_ENTRY(GOMP_parallel_loop_guided)
CHUNKED_LOOP_ENTRY(GOMP_parallel_loop_nonmonotonic_dynamic)
CHUNKED_LOOP_ENTRY(GOMP_parallel_loop_nonmonotonic_guided)
RUNTIME_LOOP_ENTRY(GOMP_parallel_loop_runtime)
RUNTIME_LOOP_ENTRY(GOMP_parallel_loop_nonmonotonic_runtime)
RUNTIME_LOOP_ENTRY(GOMP_parallel_loop_maybe_nonmonotonic_runtime)

EXPORTED unsigned GOMP_parallel_reductions(gomp_body *body, void *data, unsigned threads,
                                           unsigned flags)
{
    const struct runtime *runtime = runtime_for(body, ENTRY_GOMP_parallel_reductions);
    struct team team = {.body = body, .data = data, .runtime = runtime};
    if (!team_begin(&team, threads))
        return REAL(runtime, GOMP_parallel_reductions)(body, data, threads, flags);
    memcpy(&team.reductions, data, sizeof team.reductions);
    unsigned size = REAL(runtime, GOMP_parallel_reductions)(run_member, &team, threads, flags);
    region_end(team.region);
    return size;
}

/* Before gcc 4.9, and in code from Polly, one call starts the workers, the program runs its own
 * thread's share, and GOMP_parallel_end waits for the rest. Returns NULL for an untimed run. */
static struct team *start_team(const struct runtime *runtime, gomp_body *body, void *data,
                               unsigned threads)
{
    struct team *team = malloc(sizeof *team);
    if (team)
        *team = (struct team){.body = body, .data = data, .runtime = runtime, .outer = started};
    if (team && team_begin(team, threads))
        return started = team;
    free(team);
    return NULL;
}

#define START_ENTRY(name, parameters, arguments)                                             \
    EXPORTED void name(gomp_body *body, void *data, UNWRAP parameters)                       \
    {                                                                                        \
        const struct runtime *runtime = runtime_for(body, ENTRY_##name);                     \
        struct team *team = start_team(runtime, body, data, threads);                        \
        REAL(runtime, name)(team ? run_member : body, team ? team : data, UNWRAP arguments); \
        if (team)                                                                            \
            join_team(team);                                                                 \
        else if (started)                                                                    \
            started->untimed_inside++;                                                       \
    }

#define CHUNKED_START_ENTRY(name)                                                      \
    START_ENTRY(name, (unsigned threads, long start, long end, long step, long chunk), \
                (threads, start, end, step, chunk))

START_ENTRY(GOMP_parallel_start, (unsigned threads), (threads))
START_ENTRY(GOMP_parallel_sections_start, (unsigned threads, unsigned count), (threads, count))
CHUNKED_START_ENTRY(GOMP_parallel_loop_static_start)
CHUNKED_START_ENTRY(GOMP_parallel_loop_dynamic_start)
CHUNKED_START_ENTRY(GOMP_parallel_loop_guided_start)
START_ENTRY(GOMP_parallel_loop_runtime_start, (unsigned threads, long start, long end, long step),
            (threads, start, end, step))

/* A runtime ends the regions of its other entry points with this one too, and may call ours. */
EXPORTED void GOMP_parallel_end(void)
{
    struct team *team = started;
    bool is_its_turn = team && top_frame() && top_frame()->task == team->region;
    if (!is_its_turn || team->untimed_inside-- > 0) {
        REAL(runtime_for(__builtin_return_address(0), ENTRY_GOMP_parallel_end), GOMP_parallel_end)
        ();
        return;
    }
    started = team->outer;
    member_arrive(team->region);
    REAL(team->runtime, GOMP_parallel_end)();
    region_end(team->region);
    free(team);
}

struct league {
    gomp_body *body;
    void *data;
    const struct construct *construct;
};

/* libgomp runs the teams one after another, so they have no barrier and no imbalance. */
static void run_team(void *data)
{
    const struct league *league = data;
    bool is_timed = league->construct && begin_timed(league->construct, NO_WAIT, true);
    league->body(league->data);
    if (is_timed)
        task_end(0);
}

EXPORTED void GOMP_teams_reg(gomp_body *body, void *data, unsigned teams, unsigned thread_limit,
                             unsigned flags)
{
    const struct runtime *runtime = runtime_for(body, ENTRY_GOMP_teams_reg);
    struct construct_key key = {.function = (rt_timing_function)body, .directive = DIRECTIVE_TEAMS};
    struct league league = {body, data, construct_for(&key)};
    is_forking_for_gcc = runtime->is_libomp;
    REAL(runtime, GOMP_teams_reg)(run_team, &league, teams, thread_limit, flags);
}
