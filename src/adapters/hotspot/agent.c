/* The JVMTI agent. It asks only for events that cost the JVM nothing in between: those of threads
 * and of GC pauses. Everything else is read when a report is taken. */
#include "counters.h"
#include "rows.h"
#include "threads.h"

#include <rt-timing.h>

#include <errno.h>
#include <jvmti.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool is_loaded;
static bool has_counters;
static bool is_running; /* from the JVM's initialisation to its death; under the lock */
static bool prints_table;
static int64_t pause_start_ns; /* the VM thread's */

static void locked(void (*action)(void))
{
    pthread_mutex_lock(&lock);
    action();
    pthread_mutex_unlock(&lock);
}

static void feed_rows(void)
{
    threads_feed_rows();
    if (is_running && has_counters)
        counters_feed_rows();
}

static void before_snapshot(void *data)
{
    (void)data;
    locked(feed_rows);
}

static void *poll_threads(void *data)
{
    pthread_setname_np(pthread_self(), "rt-timing agent");
    for (;;) {
        nanosleep(&(struct timespec){.tv_nsec = THREADS_POLL_MS * 1000000L}, NULL);
        locked(threads_poll);
    }
    return data;
}

/* The JVM's signals must not be delivered to a thread that it does not know. */
static void start_polling(void)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    int error = pthread_create(&thread, NULL, poll_threads, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (error)
        fprintf(stderr, "rt-timing: compiler threads that end early will be missed: %s\n",
                strerror(error));
    else
        pthread_detach(thread);
}

static void begin_running(void)
{
    is_running = true;
}

static void end_running(void)
{
    feed_rows();
    is_running = false;
}

static void JNICALL on_init(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread)
{
    (void)jvmti, (void)jni, (void)thread;
    locked(begin_running);
    start_polling();
}

static void JNICALL on_death(jvmtiEnv *jvmti, JNIEnv *jni)
{
    (void)jvmti, (void)jni;
    locked(end_running);
    if (prints_table)
        rt_timing_report(stderr, "table");
}

static void JNICALL on_thread_start(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread)
{
    (void)jvmti, (void)jni, (void)thread;
    locked(threads_note_start);
}

static void JNICALL on_thread_end(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread)
{
    (void)jvmti, (void)jni, (void)thread;
    locked(threads_note_end);
}

static void JNICALL on_pause_start(jvmtiEnv *jvmti)
{
    (void)jvmti;
    threads_note_pause_start();
    pause_start_ns = clock_ns(CLOCK_MONOTONIC);
}

static void JNICALL on_pause_end(jvmtiEnv *jvmti)
{
    (void)jvmti;
    row_add_pause(clock_ns(CLOCK_MONOTONIC) - pause_start_ns);
    threads_note_pause_end();
}

static bool enable(jvmtiEnv *jvmti, jvmtiEvent event)
{
    return (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, event, NULL) == JVMTI_ERROR_NONE;
}

static bool subscribe(jvmtiEnv *jvmti)
{
    const jvmtiEventCallbacks callbacks = {
        .VMInit = on_init,
        .VMDeath = on_death,
        .ThreadStart = on_thread_start,
        .ThreadEnd = on_thread_end,
        .GarbageCollectionStart = on_pause_start,
        .GarbageCollectionFinish = on_pause_end,
    };
    const jvmtiCapabilities needs = {.can_generate_garbage_collection_events = 1};
    return (*jvmti)->AddCapabilities(jvmti, &needs) == JVMTI_ERROR_NONE &&
           (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks) == JVMTI_ERROR_NONE &&
           enable(jvmti, JVMTI_EVENT_VM_INIT) && enable(jvmti, JVMTI_EVENT_VM_DEATH) &&
           enable(jvmti, JVMTI_EVENT_THREAD_START) && enable(jvmti, JVMTI_EVENT_THREAD_END) &&
           enable(jvmti, JVMTI_EVENT_GARBAGE_COLLECTION_START) &&
           enable(jvmti, JVMTI_EVENT_GARBAGE_COLLECTION_FINISH);
}

/* The agent's one option is the report's file. */
static void choose_output(const char *path)
{
    const char *from_environment = secure_getenv("RT_TIMING_OUTPUT");
    if (!path || !*path)
        prints_table = !from_environment || !*from_environment;
    else if (rt_timing_output(path, NULL) != 0)
        fprintf(stderr, "rt-timing: cannot write the report to %s: %s\n", path, strerror(errno));
}

/* Whatever goes wrong, the JVM still starts. */
JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved)
{
    (void)reserved;
    choose_output(options);
    if (is_loaded) /* named both on the command line and in JAVA_TOOL_OPTIONS */
        return JNI_OK;
    is_loaded = true;

    jvmtiEnv *jvmti;
    if ((*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2) != JNI_OK || !subscribe(jvmti)) {
        fputs("rt-timing: this JVM lacks the JVMTI events that the agent needs\n", stderr);
        return JNI_OK;
    }
    has_counters = counters_locate((const void *)(*vm)->GetEnv);
    locked(threads_note_main);
    locked(rows_start);
    if (rt_timing_on_snapshot(before_snapshot, NULL) != 0)
        fprintf(stderr, "rt-timing: the agent cannot feed reports: %s\n", strerror(errno));
    return JNI_OK;
}
