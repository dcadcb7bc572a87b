/* The natives of Runtime and System that ask about the VM as a whole. */
#include "gc/finalizer.h"
#include "gc/heap.h"
#include "native/tables.h"
#include "runtime/exit.h"
#include "runtime/settings.h"
#include "runtime/strings.h"
#include "util/arena.h"

#include <sched.h>

static union value halt(struct thread *thread, union value *args)
{
    vm_exit(thread, args[1].i);
}

static union value collect(struct thread *thread, union value *args)
{
    (void)args;
    heap_collect(thread);
    return VOID_VALUE;
}

static union value run_finalization(struct thread *thread, union value *args)
{
    (void)args;
    finalizers_await(thread);
    return VOID_VALUE;
}

static union value free_memory(struct thread *thread, union value *args)
{
    (void)args;
    struct heap_usage usage = heap_usage(thread);
    return LONG_VALUE((int64_t)(usage.size - usage.used));
}

static union value total_memory(struct thread *thread, union value *args)
{
    (void)args;
    return LONG_VALUE((int64_t)heap_usage(thread).size);
}

static union value max_memory(struct thread *thread, union value *args)
{
    (void)args;
    return LONG_VALUE((int64_t)heap_usage(thread).max);
}

static union value available_processors(struct thread *thread, union value *args)
{
    (void)thread;
    (void)args;
    cpu_set_t allowed;
    return INT_VALUE(sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1);
}

static union value vm_properties(struct thread *thread, union value *args)
{
    (void)args;
    struct arena copies = {0};
    struct list texts = {0};
    list_add(&texts, "java.class.path");
    list_add(&texts, (char *)vm_settings.class_path);
    for (size_t i = 0; i < vm_settings.properties.count; i++) {
        const char *definition = vm_settings.properties.items[i];
        char *key = arena_copy(&copies, definition, strlen(definition) + 1);
        char *end = strchrnul(key, '=');
        list_add(&texts, key);
        list_add(&texts, *end ? end + 1 : end);
        *end = '\0';
    }
    struct array *strings = string_array_from_utf8(thread, (char **)texts.items, texts.count);
    list_free(&texts);
    arena_free(&copies);
    return REF_VALUE(strings);
}

const struct native system_natives[] = {
    {"java/lang/Runtime", "halt", "(I)V", halt},
    {"java/lang/Runtime", "gc", "()V", collect},
    {"java/lang/Runtime", "runFinalization", "()V", run_finalization},
    {"java/lang/Runtime", "freeMemory", "()J", free_memory},
    {"java/lang/Runtime", "totalMemory", "()J", total_memory},
    {"java/lang/Runtime", "maxMemory", "()J", max_memory},
    {"java/lang/Runtime", "availableProcessors", "()I", available_processors},
    {"java/lang/System", "vmProperties", "()[Ljava/lang/String;", vm_properties},
    {0},
};
