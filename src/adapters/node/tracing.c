#include "tracing.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* v8::TracingController::TraceStateObserver of v8-platform.h, as the C++ ABI lays it out. */
struct observer {
    const struct observer_calls {
        void (*destroy)(void), (*destroy_and_free)(void), (*on_enabled)(void), (*on_disabled)(void);
    } * calls;
};

/* The calls that node.h and v8-tracing.h offer to add-ons. In any other program they are NULL. */
#define FROM_NODE(symbol) __asm__(symbol) __attribute__((weak, visibility("default")))
void *node_controller(void) FROM_NODE("_ZN4node20GetTracingControllerEv");
const uint8_t *v8_category(void *controller, const char *name)
    FROM_NODE("_ZN2v88platform7tracing17TracingController23GetCategoryGroupEnabledEPKc");
uint64_t v8_add_event(void *controller, char phase, const uint8_t *category, const char *name,
                      const char *scope, uint64_t id, uint64_t bind_id, int argument_count,
                      void *names, void *types, void *values, void *objects, unsigned flags)
    FROM_NODE("_ZN2v88platform7tracing17TracingController13AddTraceEventEcPKhPKcS6_mmiPS6_S4_PKmPSt"
              "10unique_ptrINS_24ConvertableToTraceFormatESt14default_deleteISB_EEj");
void v8_add_observer(void *controller, struct observer *observer)
    FROM_NODE("_ZN2v88platform7tracing17TracingController21AddTraceStateObserverEPNS_"
              "17TracingController18TraceStateObserverE");

/* Those of V8's collector and of Node's event loop have too many events. */
static const char categories[] = "v8,disabled-by-default-v8.compile,v8.wasm,node.module_timer";
static const char last_event[] = "rt-timing: the last event";

/* V8's own threads come first. Any later ones are in the process's time all the same. */
enum { FOLLOWED_THREADS = 1024, FLUSH_PATIENCE_MS = 3000 };

static struct followed_thread {
    thread_body *body;
    void *argument;
    _Atomic pid_t id;
    _Atomic int64_t last_cpu_ns; /* set at its end */
} followed[FOLLOWED_THREADS];
static atomic_int followed_count;

static char *folder, *options, key[48];
static struct node_account account;
static atomic_bool is_to_watch, is_recording, has_flushed;
static _Atomic pid_t traced_process;
static sem_t flush_request;

static int64_t read_clock(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

static void nap(void)
{
    nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
}

/* Linux's name for the clock of any thread of this process. */
static clockid_t clock_of(pid_t thread)
{
    return (clockid_t)(~(unsigned)thread << 3 | 6);
}

static FILE *open_in_folder(const char *name, const char *extension, const char *mode)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s%s", folder, name, extension);
    return fopen(path, mode);
}

/* ---- Starting ---- */

static bool has_text(const char *path, const char *text)
{
    FILE *file = fopen(path, "re");
    char *line = NULL;
    bool is_found = false;
    for (size_t size = 0; file && !is_found && getline(&line, &size, file) > 0;)
        is_found = strstr(line, text) != NULL;
    free(line);
    if (file)
        fclose(file);
    return is_found;
}

static bool asks_for_trace(const char *text)
{
    return text && (strstr(text, "--trace-event") || strstr(text, "--trace_event"));
}

/* Why our options would undo some of the user's, or NULL. */
static const char *find_clash(const char *users)
{
    bool traces = asks_for_trace(users), is_file_next = false, has_file_options = false;
    FILE *arguments = fopen("/proc/self/cmdline", "re");
    char *word = NULL;
    for (size_t size = 0; arguments && getdelim(&word, &size, '\0', arguments) > 0;) {
        traces |= word[0] == '-' && asks_for_trace(word);
        bool names_file = strncmp(word, "--env-file", strlen("--env-file")) == 0;
        const char *equals = names_file ? strchr(word, '=') : NULL;
        if (!users && (is_file_next || equals))
            has_file_options |= has_text(equals ? equals + 1 : word, "NODE_OPTIONS");
        is_file_next = names_file && !equals;
    }
    free(word);
    if (arguments)
        fclose(arguments);
    if (traces)
        return "it has --trace-event options of its own, and Node writes only one trace";
    return has_file_options ? "its --env-file sets NODE_OPTIONS; set that in the environment"
                            : NULL;
}

static char *make_options(const char *users)
{
    const char *setting = secure_getenv("RT_TIMING_NODE");
    folder = setting && access(setting, W_OK) == 0 ? strdup(setting) : NULL;
    if (!folder)
        return NULL;
    const char *clash = find_clash(users);
    FILE *reasons = clash ? open_in_folder("declined", "", "ae") : NULL;
    if (reasons) {
        fprintf(reasons, "%s: %s\n", program_invocation_name, clash);
        fclose(reasons);
    }
    account.started_ns = read_clock(CLOCK_MONOTONIC);
    snprintf(key, sizeof key, "%d-%lld", getpid(), (long long)account.started_ns);
    char *made;
    if (clash || asprintf(&made,
                          "--trace-event-categories=%s "
                          "--trace-event-file-pattern=\"%s/%s.${rotation}.json\" %s",
                          categories, folder, key, users ? users : "") < 0)
        return NULL;
    followed[followed_count++].id = getpid();
    is_to_watch = true;
    return made;
}

/* Node reads its options before it makes its controller, and twice if they are long. */
char *tracing_options(char *users)
{
    static bool has_tried;
    if (!node_controller || !v8_add_observer || traced_process || node_controller())
        return users;
    if (!has_tried)
        options = make_options(users);
    has_tried = true;
    return options ? options : users;
}

/* ---- Threads ---- */

static void *run_followed(void *data)
{
    struct followed_thread *thread = data;
    thread->id = gettid();
    void *result = thread->body(thread->argument);
    thread->last_cpu_ns = read_clock(CLOCK_THREAD_CPUTIME_ID);
    return result;
}

void tracing_follow_thread(thread_body **body, void **argument)
{
    int place = options && followed_count < FOLLOWED_THREADS ? followed_count++ : FOLLOWED_THREADS;
    if (place >= FOLLOWED_THREADS)
        return;
    followed[place].body = *body;
    followed[place].argument = *argument;
    *body = run_followed;
    *argument = &followed[place];
}

/* ---- Ending ---- */

static void write_account(void)
{
    FILE *file = open_in_folder(key, ".account", "we");
    if (!file)
        return;
    fseek(file, sizeof account, SEEK_SET);
    for (int i = 0; i < followed_count && i < FOLLOWED_THREADS; i++) {
        struct node_thread thread = {followed[i].id, 0};
        thread.cpu_ns = thread.id ? read_clock(clock_of(followed[i].id)) : 0;
        thread.cpu_ns = followed[i].last_cpu_ns ? followed[i].last_cpu_ns : thread.cpu_ns;
        fwrite(&thread, sizeof thread, 1, file);
    }
    account.process_cpu_ns = read_clock(CLOCK_PROCESS_CPUTIME_ID);
    account.ended_ns = read_clock(CLOCK_MONOTONIC);
    rewind(file);
    fwrite(&account, sizeof account, 1, file);
    fclose(file);
}

static void on_enabled(void)
{
    is_recording = true;
}

/* V8 calls this before it writes the last events. A program that changes the categories causes an
 * earlier call, whose account is replaced. */
static void on_disabled(void)
{
    is_recording = false;
    write_account();
}

/* Node names its threads at the end of each batch that it writes. */
static bool has_written_last_event(void)
{
    static char tail[1 << 20];
    for (int rotation = 1;; rotation++) {
        char extension[32];
        snprintf(extension, sizeof extension, ".%d.json", rotation);
        FILE *file = open_in_folder(key, extension, "re");
        if (!file)
            return false;
        fseek(file, 1 - (long)sizeof tail, SEEK_END);
        tail[fread(tail, 1, sizeof tail - 1, file)] = '\0';
        fclose(file);
        const char *last = strstr(tail, last_event);
        if (last && strstr(last, "thread_name"))
            return true;
    }
}

/* Stopping the trace would call into JavaScript. But Node also writes its buffer when that is full,
 * and leaves out the events that have no name. */
static bool fill_buffer(void *controller)
{
    enum { EVENTS_A_TURN = 8192 };
    const uint8_t *category = v8_category(controller, "v8");
    for (const char *name = last_event; is_recording; nap()) {
        for (int i = 0; i < EVENTS_A_TURN; i++)
            if (v8_add_event(controller, 'I', category, name, NULL, 0, 0, 0, NULL, NULL, NULL, NULL,
                             0))
                name = NULL;
        if (has_written_last_event())
            return true;
    }
    return false;
}

/* On a thread of its own, since the one that asks may have been stopped inside malloc. */
static void *flush_on_request(void *unused)
{
    account.flushing_thread = gettid();
    while (sem_wait(&flush_request) != 0)
        continue;
    if (is_recording && v8_category && v8_add_event) {
        write_account();
        account.is_cut_short = fill_buffer(node_controller());
        FILE *file = account.is_cut_short ? open_in_folder(key, ".account", "r+e") : NULL;
        if (file) {
            fwrite(&account, sizeof account, 1, file);
            fclose(file);
        }
    }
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

static void do_nothing(void)
{
}

void tracing_watch(void)
{
    static const struct observer_calls calls = {do_nothing, do_nothing, on_enabled, on_disabled};
    static struct observer observer = {&calls};
    if (!is_to_watch || !node_controller() || !atomic_exchange(&is_to_watch, false))
        return;
    int saved = errno;
    account.startup_cpu_ns = read_clock(clock_of(getpid()));
    FILE *roll = open_in_folder("started", "", "ae");
    if (roll) {
        fprintf(roll, "%s\n", key);
        fclose(roll);
    }
    start_flushing_thread();
    v8_add_observer(node_controller(), &observer);
    traced_process = getpid();
    errno = saved;
}

bool tracing_is_on(void)
{
    return traced_process && traced_process == getpid();
}

void tracing_flush(void)
{
    sem_post(&flush_request);
    for (int waited_ms = 0; !has_flushed && waited_ms < FLUSH_PATIENCE_MS; waited_ms++)
        nap();
}
