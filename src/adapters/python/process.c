/* os._exit, exec and fork. The first two skip the report at exit. The third would warn of the
 * library's thread. */
#include "hooks.h"

#include <rt-timing.h>

#include <dirent.h>
#include <limits.h>
#include <unistd.h>

static PyObject *on_exit_at_once(PyObject *module, PyObject *arguments, PyObject *keywords);
static PyObject *on_execv(PyObject *module, PyObject *arguments, PyObject *keywords);
static PyObject *on_execve(PyObject *module, PyObject *arguments, PyObject *keywords);
static PyObject *on_fork(PyObject *module, PyObject *arguments, PyObject *keywords);
static PyObject *on_forkpty(PyObject *module, PyObject *arguments, PyObject *keywords);

enum { EXIT, EXECV, EXECVE, FORK, FORKPTY, STAND_IN_COUNT };
static struct stand_in stand_ins[] = {STAND_IN("_exit", on_exit_at_once),
                                      STAND_IN("execv", on_execv), STAND_IN("execve", on_execve),
                                      STAND_IN("fork", on_fork), STAND_IN("forkpty", on_forkpty)};

static char *note_folder;
static char *output; /* the pattern of this process's report, or NULL */
static bool has_report_thread, has_reported;
static PyObject *fork_filter;

/* The library writes its last report once. After an exec that failed, a later one replaces it. */
void process_report(void)
{
    if (!has_reported)
        rt_timing_output_finish();
    else if (output)
        rt_timing_report_to(output, NULL);
    has_reported = true;
}

__attribute__((destructor)) static void report_again_at_exit(void)
{
    if (has_reported)
        process_report();
}

/* So that the command waits for this process's report, and notices if there is none. */
static void join_roll(void)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/started", note_folder);
    FILE *roll = fopen(path, "ae");
    if (roll) {
        fprintf(roll, "%d\n", getpid());
        fclose(roll);
    }
}

static PyObject *on_exit_at_once(PyObject *module, PyObject *arguments, PyObject *keywords)
{
    (void)module;
    hooks_check_collections();
    account_leave_all();
    process_report();
    return PyObject_Call(stand_ins[EXIT].original, arguments, keywords);
}

/* ---- exec. A note tells the next Python of this process how much has been reported. ---- */

static const char *note_path(char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "%s/exec.%d", note_folder, getpid());
    return path;
}

static struct cpu_clocks take_note(void)
{
    char path[PATH_MAX];
    struct cpu_clocks noted;
    FILE *note = fopen(note_path(path), "re");
    if (!note)
        return (struct cpu_clocks){0};
    /* One that is ahead of the clock was left by an earlier process with this id. */
    bool is_ours = fread(&noted, sizeof noted, 1, note) == 1 &&
                   noted.thread_ns <= account_read_clocks().thread_ns;
    fclose(note);
    unlink(path);
    return is_ours ? noted : (struct cpu_clocks){0};
}

/* os.execvp tries each folder of PATH, and a report for every try would be slow. */
static bool is_missing_program(PyObject *arguments)
{
    PyObject *name = PyTuple_Size(arguments) > 0 ? PyTuple_GetItem(arguments, 0) : NULL, *path;
    if (!name || !(PyUnicode_Check(name) || PyBytes_Check(name)))
        return false;
    if (!PyUnicode_FSConverter(name, &path)) {
        PyErr_Clear();
        return true;
    }
    bool is_missing = access(PyBytes_AsString(path), X_OK) != 0;
    Py_DECREF(path);
    return is_missing;
}

static PyObject *report_and_exec(PyObject *exec, PyObject *arguments, PyObject *keywords)
{
    if (is_missing_program(arguments))
        return PyObject_Call(exec, arguments, keywords);
    hooks_check_collections();
    struct cpu_clocks reported = account_read_clocks();
    process_report();
    char path[PATH_MAX];
    FILE *note = fopen(note_path(path), "we");
    if (note) {
        fwrite(&reported, sizeof reported, 1, note);
        fclose(note);
    }
    PyObject *failure = PyObject_Call(exec, arguments, keywords);
    unlink(path);
    return failure;
}

static PyObject *on_execv(PyObject *module, PyObject *arguments, PyObject *keywords)
{
    (void)module;
    return report_and_exec(stand_ins[EXECV].original, arguments, keywords);
}

static PyObject *on_execve(PyObject *module, PyObject *arguments, PyObject *keywords)
{
    (void)module;
    return report_and_exec(stand_ins[EXECVE].original, arguments, keywords);
}

/* The report from before an exec has this process's name, so this one needs another. The library
 * reads the variable once, at its first use, and the program never sees the change. */
static int start_with_own_output(struct cpu_clocks from, int64_t began_ns)
{
    static const char variable[] = "RT_TIMING_OUTPUT";
    const char *setting = getenv(variable);
    char *usual = output = setting ? strdup(setting) : NULL;
    if (!usual || !from.process_ns)
        return account_start(from, began_ns);
    if (asprintf(&output, "%s.%lld.json", usual, (long long)from.process_ns) < 0)
        return -1;
    setenv(variable, output, true);
    int result = account_start(from, began_ns);
    setenv(variable, usual, true);
    free(usual);
    return result;
}

/* ---- fork. From 3.12 on, CPython warns of one in a process that has several threads. ---- */

/* The library's thread for files is left out. Its other one may not have named itself yet. */
static int count_threads(void)
{
    DIR *tasks = opendir("/proc/self/task");
    int count = 0;
    for (const struct dirent *task; tasks && (task = readdir(tasks));) {
        char path[PATH_MAX], name[32] = "";
        snprintf(path, sizeof path, "/proc/self/task/%s/comm", task->d_name);
        FILE *file = task->d_name[0] != '.' ? fopen(path, "re") : NULL;
        if (!file)
            continue;
        count += fgets(name, sizeof name, file) && strcmp(name, "rt-timing files\n") != 0;
        fclose(file);
    }
    if (tasks)
        closedir(tasks);
    return count;
}

static PyObject *is_our_doing(PyObject *self, PyObject *message)
{
    (void)self;
    PyObject *text = PyUnicode_AsUTF8String(message);
    PyErr_Clear();
    bool is_ours = text && strstr(PyBytes_AsString(text), "is multi-threaded") &&
                   count_threads() <= 1 + has_report_thread;
    Py_XDECREF(text);
    return PyBool_FromLong(is_ours);
}

/* A filter's pattern may be any object that has a match method. */
static PyObject *new_fork_filter(void)
{
    static PyMethodDef methods[] = {{"match", is_our_doing, METH_O, NULL}, {0}};
    PyObject *pattern = PyModule_New("rt_timing");
    if (pattern && PyModule_AddFunctions(pattern, methods) != 0)
        Py_CLEAR(pattern);
    return Py_BuildValue("sNOOi", "ignore", pattern, PyExc_DeprecationWarning, Py_None, 0);
}

/* The list is changed directly: after catch_warnings, warnings that were shown once show again. */
static PyObject *fork_quietly(PyObject *fork, PyObject *arguments, PyObject *keywords)
{
    PyObject *modules = PyImport_GetModuleDict();
    PyObject *warnings = PyDict_GetItemString(modules, "warnings");
    warnings = warnings ? warnings : PyDict_GetItemString(modules, "_warnings");
    PyObject *filters = warnings ? PyObject_GetAttrString(warnings, "filters") : NULL;
    bool is_filtered = filters && PyList_Insert(filters, 0, fork_filter) == 0;
    PyErr_Clear();
    pid_t parent = getpid();
    PyObject *result = PyObject_Call(fork, arguments, keywords);
    if (getpid() != parent) {
        account_wake_in_child();
        join_roll();
    }
    for (Py_ssize_t i = 0; is_filtered && i < PyList_Size(filters); i++)
        if (PyList_GetItem(filters, i) == fork_filter)
            is_filtered = PyList_SetSlice(filters, i, i + 1, NULL) != 0;
    Py_XDECREF(filters);
    return result;
}

static PyObject *on_fork(PyObject *module, PyObject *arguments, PyObject *keywords)
{
    (void)module;
    return fork_quietly(stand_ins[FORK].original, arguments, keywords);
}

static PyObject *on_forkpty(PyObject *module, PyObject *arguments, PyObject *keywords)
{
    (void)module;
    return fork_quietly(stand_ins[FORKPTY].original, arguments, keywords);
}

/* ---- Starting ---- */

bool process_start_account(int64_t began_ns, const char *folder)
{
    note_folder = strdup(folder);
    if (!note_folder)
        return PyErr_NoMemory();
    join_roll();
    has_report_thread = count_threads() > 1;
    return start_with_own_output(take_note(), began_ns) == 0 || PyErr_SetFromErrno(PyExc_OSError);
}

bool process_hook(void)
{
    fork_filter = new_fork_filter();
    PyObject *posix = fork_filter ? PyImport_ImportModule("posix") : NULL;
    PyObject *os = posix ? PyImport_ImportModule("os") : NULL;
    PyObject *supports_fd = os ? PyObject_GetAttrString(os, "supports_fd") : NULL;
    bool ok = supports_fd != NULL;
    for (int i = 0; ok && i < STAND_IN_COUNT; i++) {
        PyObject *function = hooks_replace(posix, &stand_ins[i]);
        ok = function &&
             PyObject_SetAttrString(os, stand_ins[i].definition.ml_name, function) == 0 &&
             (PySet_Contains(supports_fd, stand_ins[i].original) != 1 ||
              PySet_Add(supports_fd, function) == 0);
        Py_XDECREF(function);
    }
    Py_XDECREF(posix);
    Py_XDECREF(os);
    Py_XDECREF(supports_fd);
    return ok;
}
