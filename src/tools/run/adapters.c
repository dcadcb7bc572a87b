#include "run/adapters.h"

#include "run/program.h"
#include "run/roll.h"
#include "run/scratch.h"
#include "snapshot/snapshot.h"
#include "support.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

struct adapter {
    const char *option, *file, *configure_switch;
    const char *subsystem; /* of its rows */
    const char *absence;   /* what it means if there are none */
};

static const struct adapter openmp = {
    "--openmp", "librt-timing-openmp.so", "--enable-openmp-adapter", "openmp.",
    "ran no OpenMP construct that could be seen: it has no OpenMP runtime (libgomp or libomp), "
    "links one statically, or never reached a parallel region or task"};

static const struct adapter hotspot = {
    "--java", "librt-timing-hotspot.so", "--enable-hotspot-adapter", "hotspot.",
    "is not a JVM and started none, or the JVM is not HotSpot 17 or newer, did not start, crashed "
    "or was killed"};

static const struct adapter python = {
    "--python", "librt-timing-python.so", "--enable-python-adapter", "python.",
    "is not CPython and started none that could be seen: one that is given -I, -E or -S, or a "
    "PYTHONPATH that leaves out the one it inherits, does not load the adapter"};

static const struct adapter node = {
    "--node", "librt-timing-node.so", "--enable-node-adapter", "node.",
    "is not Node.js and started none that could be seen: one that is older than 18, linked "
    "statically, setuid or given an environment without LD_PRELOAD does not load the adapter, "
    "and one that only prints its --version does not start it"};

static struct roll python_roll, node_roll;

static char *file_in(const char *folder, const char *subfolder, const char *name)
{
    char *path = new_text("%s/%s/%s", folder, subfolder, name), *real = realpath(path, NULL);
    free(path);
    return real;
}

/* Beside the command first, so that a build tree and a moved installation use their own. */
char *installed_file(const char *name)
{
    char command[PATH_MAX] = "", *path = NULL;
    if (readlink("/proc/self/exe", command, sizeof command - 1) > 0) {
        const char *folder = dirname(command);
        path = file_in(folder, ".libs", name);
        path = path ? path : file_in(folder, "../lib/rt-timing", name);
    }
    return path ? path : file_in(ADAPTER_FOLDER, ".", name);
}

static char *locate(const struct adapter *adapter)
{
    const char *chosen = getenv("RT_TIMING_ADAPTERS");
    if (chosen && *chosen) {
        char *path = file_in(chosen, ".", adapter->file);
        if (!path)
            fail("%s: there is no %s in %s, the folder that RT_TIMING_ADAPTERS names",
                 adapter->option, adapter->file, chosen);
        return path;
    }
    char *path = installed_file(adapter->file);
    if (!path)
        fail("%s: its adapter, %s/%s, is not installed; configure with %s to learn what it needs",
             adapter->option, ADAPTER_FOLDER, adapter->file, adapter->configure_switch);
    return path;
}

/* The variables that name an adapter cannot hold every path, so an awkward one gets a link. */
static char *find(const struct adapter *adapter, const char *scratch)
{
    static const char awkward[] = " \t\n:=,'\"$";
    char *path = locate(adapter);
    if (!path || !strpbrk(path, awkward))
        return path;
    char *link = new_text("%s/%s", scratch, adapter->file);
    if (strpbrk(link, awkward) || symlink(path, link) != 0) {
        fail("%s: %s cannot be loaded from a path with blanks or punctuation; set TMPDIR to a "
             "plain one",
             adapter->option, path);
        free(link);
        link = NULL;
    }
    free(path);
    return link;
}

/* Keeps what the user has there. */
static void prepend(const char *variable, const char *entry, char separator)
{
    const char *old = getenv(variable);
    char *value = old && *old ? new_text("%s%c%s", entry, separator, old) : new_text("%s", entry);
    if (setenv(variable, value, true) != 0)
        out_of_memory();
    free(value);
}

static bool preload(const struct adapter *adapter, const char *program, const char *scratch)
{
    char *path = find(adapter, scratch);
    if (!path)
        return false;
    const char *obstacle = program ? preload_obstacle(program, path) : NULL;
    prepend("LD_PRELOAD", path, ':');
    /* AddressSanitizer would otherwise end a program in which it is not the first library. */
    prepend("ASAN_OPTIONS", "verify_asan_link_order=0", ':');
    free(path);
    return !obstacle || fail("%s: %s %s", adapter->option, program, obstacle);
}

static bool prepare_openmp(const char *program, const char *scratch)
{
    setenv("OMP_TOOL", "enabled", true);
    return preload(&openmp, program, scratch);
}

/* The variable, unlike an argument, also reaches javac, a build tool and any JVM that they start.
 */
static bool prepare_hotspot(const char *scratch)
{
    char *path = find(&hotspot, scratch);
    if (!path)
        return false;
    char *option = new_text("-agentpath:%s", path);
    prepend("JAVA_TOOL_OPTIONS", option, ' ');
    free(option);
    free(path);
    return true;
}

static bool link_in(const char *folder, const char *name, const char *target)
{
    char *link = new_text("%s/%s", folder, name);
    bool ok = (access(target, R_OK) == 0 && symlink(target, link) == 0) ||
              fail("cannot link %s to %s: %s", link, target, strerror(errno));
    free(link);
    return ok;
}

static bool counts_cpu_time(const struct adapter *adapter)
{
    const char *clock = getenv("RT_TIMING_CLOCK");
    return !clock || !strcasestr(clock, "wall") ||
           fail("%s divides CPU time, so it cannot work with RT_TIMING_CLOCK=%s", adapter->option,
                clock);
}

/* Python gets a folder of links, so that its bytecode cache goes with the scratch folder. */
static bool prepare_python(char *const *command, const char *scratch)
{
    char flag = python_isolating_flag(command);
    if (flag)
        return fail("--python: %s is run with -%c, so it %s and cannot load the adapter",
                    command[0], flag,
                    flag == 'S' ? "imports no sitecustomize" : "ignores PYTHONPATH");
    if (strchr(scratch, ':'))
        return fail("--python: PYTHONPATH cannot name %s; set TMPDIR to a path with no colon",
                    scratch);
    char *module = counts_cpu_time(&python) ? locate(&python) : NULL;
    if (!module)
        return false;
    char *script = new_text("%.*s/sitecustomize.py", (int)(strrchr(module, '/') - module), module);
    bool ok = roll_create(&python_roll, scratch, "python") &&
              link_in(python_roll.folder, "_rt_timing.abi3.so", module) &&
              link_in(python_roll.folder, "sitecustomize.py", script);
    if (ok)
        prepend("PYTHONPATH", python_roll.folder, ':');
    free(script);
    free(module);
    return ok;
}

/* A program that cannot be preloaded into may still start a Node that can. */
static bool prepare_node(const char *scratch)
{
    return counts_cpu_time(&node) && preload(&node, NULL, scratch) &&
           roll_create(&node_roll, scratch, "node") &&
           setenv("RT_TIMING_NODE", node_roll.folder, true) == 0;
}

bool adapters_prepare(const struct options *options, const char *scratch)
{
    return (!options->with_openmp || prepare_openmp(options->operands[0], scratch)) &&
           (!options->with_java || prepare_hotspot(scratch)) &&
           (!options->with_python || prepare_python(options->operands, scratch)) &&
           (!options->with_node || prepare_node(scratch));
}

/* The kernel's figure lacks the processes that nobody waited for, so this one may be too low. */
static void add_time_outside(rt_timing_snapshot *snapshot, const char *name, int64_t run_ns)
{
    static const char *const wholes[] = {"python.process", "node.process", "hotspot.process"};
    for (int i = 0; i < COUNT_OF(wholes); i++) {
        const rt_timing_timer_stats *whole = rt_timing_snapshot_find(snapshot, wholes[i]);
        run_ns = rtt_figure_less(run_ns, whole ? whole->table_ns : 0);
    }
    if (run_ns <= 0)
        return;
    rt_timing_timer_stats *row = must(rtt_snapshot_add_timer(
        snapshot, name, "other programs, lost reports and the ends of processes (CPU, at least)"));
    row->total_ns = row->table_ns = run_ns;
}

static int64_t counted(const rt_timing_snapshot *snapshot, const char *name)
{
    for (int i = 0; snapshot && i < snapshot->counter_count; i++)
        if (strcmp(snapshot->counters[i].name, name) == 0)
            return snapshot->counters[i].value;
    return 0;
}

bool adapters_collect(const struct options *options, int64_t run_ns, struct report_sum *sum)
{
    if (options->with_python)
        roll_call(&python_roll);
    if (options->with_node)
        roll_call(&node_roll);
    if (!scratch_collect(sum))
        return false;
    rt_timing_snapshot *snapshot = sum->report.snapshot;
    int64_t pythons = counted(snapshot, "python.processes");
    int64_t nodes = counted(snapshot, "node.processes");
    if (!roll_account_for(&python_roll, pythons, snapshot) ||
        !roll_account_for(&node_roll, nodes, snapshot))
        return false;
    if (pythons || nodes)
        add_time_outside(snapshot, pythons ? "python.outside" : "node.outside", run_ns);
    return true;
}

static bool worked(const struct adapter *adapter, const char *program,
                   const rt_timing_snapshot *snapshot)
{
    for (int i = 0; snapshot && i < snapshot->timer_count; i++)
        if (strncmp(snapshot->timers[i].name, adapter->subsystem, strlen(adapter->subsystem)) == 0)
            return true;
    return fail("%s: no report: %s %s", adapter->option, program, adapter->absence);
}

bool adapters_worked(const struct options *options, const rt_timing_snapshot *snapshot)
{
    const char *program = options->operands[0];
    return (!options->with_openmp || worked(&openmp, program, snapshot)) &&
           (!options->with_java || worked(&hotspot, program, snapshot)) &&
           (!options->with_python || worked(&python, program, snapshot)) &&
           (!options->with_node || worked(&node, program, snapshot));
}
