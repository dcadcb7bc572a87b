#include "tracing.h"

#include <rt-timing.h>

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Beside "v8". Those of V8's collector and of Node's event loop have too many events. */
static const char *const categories[] = {"disabled-by-default-v8.compile", "v8.wasm",
                                         "node.module_timer"};

enum { FLUSH_PATIENCE_MS = 3000 };

static const char *folder;
static struct v8_controller *controller;
static const uint8_t *main_category;
static _Atomic pid_t traced_process;
static atomic_bool is_taking_events, has_stopped, has_flushed;
static const void *_Atomic clock_reader, *heard_reader;
static sem_t flush_request;

/* V8 puts the process's id and the thread's in an event as soon as we have handed it out. Later
 * versions keep the thread's themselves. */
enum { MOST_IDS = 2 };
static atomic_int ids_per_event = MOST_IDS;

static _Thread_local struct {
    bool is_listening;
    int ids_due;
    pid_t thread;
} own __attribute__((tls_model("initial-exec")));

static FILE *open_roll(const char *name)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return fopen(path, "ae");
}

static void join_roll(void)
{
    FILE *roll = open_roll("started");
    if (roll) {
        fprintf(roll, "%d\n", getpid());
        fclose(roll);
    }
}

static void decline(const char *reason)
{
    FILE *roll = open_roll("declined");
    if (roll) {
        fprintf(roll, "%s: %s\n", program_invocation_name, reason);
        fclose(roll);
    }
}

/* ---- The buffer ---- */

static struct v8_event *on_event(struct v8_buffer *buffer, uint64_t *handle)
{
    (void)buffer;
    struct spans *spans = is_taking_events ? threads_spans() : NULL;
    if (!spans)
        return NULL;
    if (threads_rest_row() == ROW_STARTUP)
        threads_rest_in(ROW_MAIN);
    struct v8_event *event = spans_begin(spans, handle);
    if (!own.thread)
        own.thread = gettid();
    own.ids_due = event ? ids_per_event : 0;
    return event;
}

static const char trial_name[] = TRIAL_EVENT;

static uint64_t begin_trial(void)
{
    return v8_add_event(controller, V8_SPAN, main_category, trial_name, NULL, 0, 0, 0, NULL, NULL,
                        NULL, NULL, 0);
}

static struct v8_event *on_span_end(struct v8_buffer *buffer, uint64_t handle)
{
    (void)buffer;
    struct spans *spans = is_taking_events ? threads_spans_if_any() : NULL;
    own.ids_due = 0;
    if (!spans)
        return NULL;
    spans_end(spans, handle);
    if (spans_want_trial(spans)) {
        int64_t start_ns = rt_timing_now();
        v8_end_span(controller, main_category, trial_name, begin_trial());
        spans_take_trial(spans, rt_timing_now() - start_ns);
    }
    return NULL;
}

static void catch_up(void)
{
    struct spans *spans = threads_spans_if_any();
    if (spans)
        spans_catch_up(spans);
}

static void stop_taking_events(void)
{
    clock_reader = NULL;
    if (atomic_exchange(&is_taking_events, false))
        threads_cut_spans_short();
}

static bool on_stop(struct v8_buffer *buffer)
{
    (void)buffer;
    catch_up();
    stop_taking_events();
    has_stopped = true;
    return true;
}

/* At its exit Node stops the tracing first. Otherwise its own buffer has taken our place. */
static void on_destroy(struct v8_buffer *buffer)
{
    if (has_stopped)
        return;
    on_stop(buffer);
    decline("it began a trace of its own, and Node has only one: from then on, compiling and "
            "collecting are in the application's rows");
}

bool tracing_is_clock_reader(const void *caller)
{
    if (own.is_listening)
        heard_reader = caller;
    return caller == clock_reader;
}

pid_t tracing_id_for_event(enum id id)
{
    if (own.ids_due == 0)
        return 0;
    own.ids_due--;
    return id == ID_OF_PROCESS ? traced_process : own.thread;
}

/* ---- Ending without an exit ---- */

/* On a thread of its own, since the one that asks may have been stopped inside malloc. */
static void *flush_on_request(void *unused)
{
    while (sem_wait(&flush_request) != 0)
        continue;
    stop_taking_events();
    rt_timing_output_finish();
    has_flushed = true;
    return unused;
}

static void start_flushing_thread(void)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    has_flushed = sem_init(&flush_request, 0, 0) != 0 ||
                  pthread_create(&thread, NULL, flush_on_request, NULL) != 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

bool tracing_is_on(void)
{
    return traced_process && traced_process == getpid();
}

void tracing_flush(void)
{
    catch_up();
    sem_post(&flush_request);
    for (int waited_ms = 0; !has_flushed && waited_ms < FLUSH_PATIENCE_MS; waited_ms++)
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
}

/* ---- Starting ---- */

/* V8 reads the clock even for a span that is not there. Behind another preloaded library all
 * callers look alike, and the answer to one would call itself. */
static const void *find_clock_reader(void)
{
    own.is_listening = true;
    read_clock(CLOCK_THREAD_CPUTIME_ID);
    const void *ours = heard_reader;
    v8_end_span(controller, NULL, NULL, 0);
    own.is_listening = false;
    return heard_reader != ours ? heard_reader : NULL;
}

/* An id that V8 does not ask for would be left for the next caller, which may be a forked child.
 * So they are counted, in a second event, since the first may fill V8's own cache. */
static bool events_have_known_form(void)
{
    struct spans *spans = threads_spans();
    begin_trial();
    spans_forget(spans);
    begin_trial();
    ids_per_event = MOST_IDS - own.ids_due;
    own.ids_due = 0;
    bool is_known =
        spans->open[1].event.phase == V8_SPAN && spans->open[1].event.name == trial_name;
    spans_forget(spans);
    return is_known;
}

static void start_tracing(void)
{
    static const struct v8_buffer_calls calls = {on_destroy, on_destroy, on_event, on_span_end,
                                                 on_stop};
    static struct v8_buffer buffer = {&calls};
    void *config = v8_default_config();
    for (size_t i = 0; i < sizeof categories / sizeof *categories; i++)
        v8_include(config, categories[i]);
    v8_set_buffer(controller, &buffer);
    v8_start(controller, config);
    main_category = v8_category(controller, "v8");
    clock_reader = find_clock_reader();
    is_taking_events = true;
    if (events_have_known_form())
        return;
    on_stop(&buffer);
    decline("its trace events have an unknown form: compiling and collecting are in the "
            "application's rows");
}

/* Why this Node must be left alone, or NULL. */
static const char *find_obstacle(void)
{
    if (!v8_version || !v8_default_config || !v8_include || !v8_destroy_event || !v8_set_buffer ||
        !v8_start || !v8_add_event || !v8_end_span || controller->calls->category != v8_category)
        return "it does not trace through V8's own TracingController, as a build with Perfetto "
               "does not";
    if (*v8_category(controller, "__metadata"))
        return "it has --trace-event options of its own, and Node has only one trace";
    return NULL;
}

static void start(void)
{
    const char *obstacle = find_obstacle();
    if (obstacle) {
        decline(obstacle);
        return;
    }
    int64_t startup_ns = read_clock(CLOCK_THREAD_CPUTIME_ID);
    join_roll();
    if (!threads_start(startup_ns))
        return;
    rt_timing_counter_add(rt_timing_counter("node.processes", RT_TIMING_COUNT), 1);
    traced_process = getpid();
    start_flushing_thread();
    start_tracing();
    threads_rest_in(ROW_STARTUP);
}

/* Node makes its controller, starts any trace of its own on one new thread, and then makes V8's
 * helpers, all before V8 runs. So at the second thread it is known whether the trace is free. */
void tracing_see_thread(thread_body **body, void **argument)
{
    static atomic_int threads_seen;
    int saved = errno;
    if (node_controller && threads_seen < 2 && gettid() == getpid() &&
        (controller = node_controller())) {
        const char *setting = threads_seen == 0 ? secure_getenv("RT_TIMING_NODE") : NULL;
        if (setting && access(setting, W_OK) == 0)
            folder = strdup(setting);
        if (++threads_seen == 2 && folder)
            start();
        else if (folder)
            threads_follow(ROW_HELPERS, body, argument);
    }
    enum row creator = threads_rest_row();
    if (creator == ROW_STARTUP || creator == ROW_TIMING)
        threads_follow(creator == ROW_STARTUP ? ROW_HELPERS : ROW_TIMING, body, argument);
    errno = saved;
}
