/* Errors are worded as those of `java`, since users search for those words. */
#include "launcher/launcher.h"

#include "archive/archive.h"
#include "gc/buffer.h"
#include "gc/heap.h"
#include "jit/jit.h"
#include "launcher/bootstrap.h"
#include "launcher/compile-all.h"
#include "link/linker.h"
#include "load/loader.h"
#include "native/tables.h"
#include "runtime/call.h"
#include "runtime/exception.h"
#include "runtime/exit.h"
#include "runtime/known.h"
#include "runtime/strings.h"
#include "timing/timing.h"

#include <stdlib.h>

#define MAIN_PARAMETERS "([Ljava/lang/String;)"
#define HOW_TO_DEFINE_MAIN "define the main method as:\n   public static void main(String[] args)"
#define SMALLEST_DEFAULT_HEAP ((size_t)16 << 20)

static struct options options;
static const char *class_library;
static atomic_bool is_running;

_Noreturn static void give_up(const char *format, ...) VM_PRINTF(1, 2);

static void give_up(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(EXIT_FAILURE);
}

/* Ends the line that the caller has begun with the pending exception. */
static void print_exception(struct thread *thread)
{
    const char *message = exception_message(thread);
    fprintf(stderr, "%s%s%s\n", display_name_of(exception_class_name(thread)).text,
            *message ? ": " : "", message);
}

_Noreturn static void exit_with_exception(struct thread *thread)
{
    print_exception(thread);
    vm_exit(thread, EXIT_FAILURE);
}

/* As java.lang.TracePrinter does under a stack trace. */
static void advise_on_absent_class(const char *name)
{
    static const char *const jdk[] = {"java/",    "javax/",   "jdk/",     "sun/",
                                      "com/sun/", "org/w3c/", "org/xml/", NULL};
    for (const char *const *prefix = jdk; *prefix; prefix++)
        if (strncmp(name, *prefix, strlen(*prefix)) == 0)
            fputs("rtvm has only a small part of the JDK. "
                  "To time this program on a full JVM: rt-timing run --java -- java ...\n",
                  stderr);
}

static struct class_path *open_path(const char *list, bool warns)
{
    struct class_path *path = class_path_open(list);
    if (!path)
        give_up(INITIALIZATION_FAILED "There is not enough memory to open the class path");
    for (size_t i = 0; warns && class_path_problem(path, i); i++)
        fprintf(stderr, "Warning: %s\n", class_path_problem(path, i));
    return path;
}

/* Returns the name of the main class, if there is one. */
static const char *open_app_path(void)
{
    static char *jar_main_class;
    if (!options.is_jar || options.compile_all) {
        /* CompileAll counts an unreadable archive among its failures, and names it itself. */
        app_class_path = open_path(vm_settings.class_path, !options.compile_all);
        return options.main_class;
    }
    struct archive_error error;
    app_class_path = class_path_open_jar(vm_settings.class_path, &jar_main_class, &error);
    if (!app_class_path)
        give_up("%s", error.message);
    return jar_main_class;
}

static void open_boot_path(void)
{
    const char *start = options.boot_class_path ? options.boot_class_path : class_library;
    const char *end = options.boot_class_path_end;
    char *list = vm_format("%s%s%s", start, end ? ":" : "", end ? end : "");
    struct class_path *path = open_path(list, true);
    class_path_freeze(path);
    boot_loader_set_path(path, options.compile_all ? app_class_path : NULL);
    free(list);
}

static void start_compiler(void)
{
    struct jit_options compiler = {
        .verify = !vm_settings.skip_verification,
        .print_compilation = options.print_compilation,
    };
    if (!jit_init(&compiler))
        give_up(INITIALIZATION_FAILED "Could not reserve memory for compiled code");
}

/* Under a limit on address space, a size that the user did not ask for gives way. */
static void start_heap(void)
{
    size_t max = options.max_heap;
    while (!heap_init(options.initial_heap, max, options.collect_always)) {
        if (!options.is_max_heap_default || max / 2 < SMALLEST_DEFAULT_HEAP)
            give_up(INITIALIZATION_FAILED "Could not reserve enough space for %zuKB object heap",
                    max >> 10);
        max /= 2;
    }
}

static struct loader *start_java(struct thread *thread)
{
    start_heap();
    union value loader = VOID_VALUE;
    if (bootstrap_classes(thread) && thread_adopt(thread, "main", false))
        loader = call_static(thread, "java/lang/ClassLoader", "getSystemClassLoader",
                             "()Ljava/lang/ClassLoader;", NULL);
    if (exception_pending(thread)) {
        fputs(INITIALIZATION_FAILED, stderr);
        exit_with_exception(thread);
    }
    is_running = true;
    return loader_of(loader.ref);
}

static const struct symbol *internal_name(const char *name)
{
    char *text = vm_format("%s", name);
    for (char *dot = strchr(text, '.'); dot; dot = strchr(dot, '.'))
        *dot = '/';
    const struct symbol *symbol = symbol_of(text);
    free(text);
    return symbol;
}

static struct class *load_main_class(struct thread *thread, struct loader *loader, const char *name)
{
    struct class *class = class_for_name(thread, loader, internal_name(name));
    if (class && class_link(thread, class) && class_verify(thread, class))
        return class;
    if (class)
        fprintf(stderr, "Error: Unable to initialize main class %s\nCaused by: ", name);
    else if (exception_is(thread, "java/lang/ClassNotFoundException") ||
             exception_is(thread, "java/lang/NoClassDefFoundError"))
        fprintf(stderr, "Error: Could not find or load main class %s\nCaused by: ", name);
    else
        fprintf(stderr, "Error: LinkageError occurred while loading main class %s\n\t", name);
    print_exception(thread);
    advise_on_absent_class(exception_message(thread));
    vm_exit(thread, EXIT_FAILURE);
}

/* The public main(String[]), whatever it returns. */
static struct method *find_main(const struct class *class)
{
    for (; class; class = class->super) {
        for (unsigned i = 0; i < class->method_count; i++) {
            struct method *method = &class->methods[i];
            if ((method->flags & ACC_PUBLIC) && symbol_is(method->name, "main") &&
                strncmp(method->descriptor->text, MAIN_PARAMETERS, strlen(MAIN_PARAMETERS)) == 0)
                return method;
        }
    }
    return NULL;
}

static struct method *main_method(struct thread *thread, const struct class *class)
{
    struct method *method = find_main(class);
    const char *problem = "not found";
    if (method && !(method->flags & ACC_STATIC))
        problem = "is not static";
    else if (method && method->type->result.kind != TYPE_VOID)
        problem = "must return a value of type void";
    else if (method)
        return method;
    fprintf(stderr, "Error: Main method %s in class %s, please " HOW_TO_DEFINE_MAIN "\n", problem,
            class_display_name(class).text);
    vm_exit(thread, EXIT_FAILURE);
}

static void call_main(struct thread *thread, struct class *class, struct method *method)
{
    if (!class_initialize(thread, class))
        return;
    struct array *arguments =
        string_array_from_utf8(thread, options.arguments, (size_t)options.argument_count);
    if (arguments)
        call_method(thread, method, &REF_VALUE(arguments));
}

static void report_uncaught(struct thread *thread)
{
    union value args[2] = {VOID_VALUE, REF_VALUE(exception_take(thread))};
    const struct class *class = object_class(args[1].ref);
    args[0].ref = thread->java_thread;
    call_declared(thread, known.thread, "dispatchUncaughtException", "(Ljava/lang/Throwable;)V",
                  args);
    /* With the heap still full, Java code cannot even print that. */
    if (exception_pending(thread))
        fprintf(stderr, "Exception in thread \"main\" %s\n", class_display_name(class).text);
    exception_clear(thread);
}

_Noreturn static void shut_down(struct thread *thread)
{
    int status = exception_pending(thread) ? EXIT_FAILURE : EXIT_SUCCESS;
    if (status != EXIT_SUCCESS)
        report_uncaught(thread);
    call_declared(thread, known.thread, "exit", "()V", &REF_VALUE(thread->java_thread));
    exception_clear(thread);
    threads_await_others(thread);
    call_static(thread, "java/lang/Runtime", "runShutdownHooks", "()V", NULL);
    vm_exit(thread, status);
}

static void *run_main_thread(void *unused)
{
    (void)unused;
    RT_TIMING_PUSH(vm_timer_base + TIMER_STARTUP);
    struct thread *thread = thread_attach();
    const char *main_name = open_app_path();
    open_boot_path();
    start_compiler();
    struct loader *loader = options.compile_all ? NULL : start_java(thread);
    RT_TIMING_POP(vm_timer_base + TIMER_STARTUP);
    struct class *class = loader ? load_main_class(thread, loader, main_name) : NULL;
    timing_begin_program();
    if (!class)
        vm_exit(thread, compile_all(thread));
    call_main(thread, class, main_method(thread, class));
    shut_down(thread);
}

char *launch(const struct options *parsed, const char *own_class_library)
{
    options = *parsed;
    class_library = own_class_library;
    vm_settings = options.vm;
    vm_settings.natives = native_tables;
    timing_init();
    char *error = timing_configure(&options.report);
    if (error)
        return error;
    if (timing_will_show_counts())
        buffers_start_counting(NULL);
    int failure = thread_start_pthread(vm_settings.stack_size, run_main_thread, NULL);
    return failure == 0 ? NULL
                        : vm_format(INITIALIZATION_FAILED "Could not start the main thread: %s",
                                    strerror(failure));
}

void launcher_exit_on_signal(int status)
{
    if (!is_running)
        return;
    struct thread *thread = thread_attach();
    if (thread_adopt(thread, "Signal Dispatcher", true))
        call_static(thread, "java/lang/Runtime", "runShutdownHooks", "()V", NULL);
    vm_exit(thread, status);
}
