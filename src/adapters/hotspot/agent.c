/* The JVMTI agent. It asks only for events that cost the JVM nothing in between: those of threads
 * and of GC pauses. Everything else is read when a report is taken. */
#include "counters.h"
#include "jvm.h"
#include "redirect.h"
#include "rows.h"
#include "stalls.h"
#include "threads.h"

#include <rt-timing.h>

#include <errno.h>
#include <jvmti.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { STATUS_OUT_OF_MEMORY = 3 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pid_t jvm_id;
static bool is_running; /* from the JVM's initialisation to its death; under the lock */
static atomic_bool prints_table;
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
    stalls_feed_rows();
    if (is_running)
        counters_feed_rows();
}

static void before_snapshot(void *data)
{
    (void)data;
    locked(feed_rows);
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

/* The JVM tells of its death, but not when it runs out of memory or native code calls exit. */
static void finish(void)
{
    if (getpid() != jvm_id)
        return;
    locked(end_running);
    if (atomic_exchange(&prints_table, false))
        rt_timing_report(stderr, "table");
}

/* -XX:+ExitOnOutOfMemoryError leaves this way. So does a crash, with another status, and then it is
 * not safe to report. */
static void leave_at_once(int status)
{
    if (status == STATUS_OUT_OF_MEMORY) {
        finish();
        rt_timing_output_finish();
    }
    _exit(status);
}

static void JNICALL on_init(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread)
{
    (void)jvmti, (void)jni, (void)thread;
    locked(begin_running);
}

static void JNICALL on_death(jvmtiEnv *jvmti, JNIEnv *jni)
{
    (void)jvmti, (void)jni;
    finish();
}

static void JNICALL on_thread_start(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread)
{
    (void)jvmti, (void)jni, (void)thread;
    threads_note_start();
}

static void JNICALL on_thread_end(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread)
{
    (void)jvmti, (void)jni, (void)thread;
    threads_note_end();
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

/* When JDK 21 or later gives out an environment, it starts to keep JVMTI's account of each switch
 * of virtual threads, at up to as much again as the switch costs. The agent follows only their
 * carriers, so it asks while the option for virtual threads reads as off. No other thread exists
 * yet, and an agent that does want the account switches it on by asking in turn. */
static jvmtiEnv *open_environment(JavaVM *vm)
{
    bool absent = false, *option = jvm_switch("VMContinuations");
    option = option ? option : &absent;
    bool chosen = *option;
    *option = false;
    jvmtiEnv *jvmti;
    jint result = (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2);
    *option = chosen;
    return result == JNI_OK ? jvmti : NULL;
}

static bool start(JavaVM *vm)
{
    void *jvm = jvm_locate((const void *)(*vm)->GetEnv);
    if (!jvm || !counters_locate() || !threads_start(jvm))
        return false;
    jvmtiEnv *jvmti = open_environment(vm);
    if (!jvmti || !subscribe(jvmti))
        return false;
    stalls_start(jvm);
    jvm_id = getpid();
    redirect(jvm, "_exit", (void (*)(void))leave_at_once);
    atexit(finish);
    locked(rows_start);
    if (rt_timing_on_snapshot(before_snapshot, NULL) != 0)
        fprintf(stderr, "rt-timing: the agent cannot feed reports: %s\n", strerror(errno));
    return true;
}

/* Whatever goes wrong, the JVM still starts. It may name the agent twice, as on the command line
 * and in JAVA_TOOL_OPTIONS, and by two paths. */
JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved)
{
    (void)reserved;
    choose_output(options);
    if (!rows_exist() && !start(vm))
        fputs("rt-timing: the agent does nothing, as this JVM is not HotSpot 17 or later\n",
              stderr);
    return JNI_OK;
}
