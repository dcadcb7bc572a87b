#include "run/adapters.h"

#include "run/program.h"
#include "snapshot/snapshot.h"
#include "support.h"

#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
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

static bool prepare_openmp(const char *program, const char *scratch)
{
    char *path = find(&openmp, scratch);
    if (!path)
        return false;
    const char *obstacle = preload_obstacle(program, path);
    prepend("LD_PRELOAD", path, ':');
    setenv("OMP_TOOL", "enabled", true);
    /* AddressSanitizer would otherwise end a program in which it is not the first library. */
    prepend("ASAN_OPTIONS", "verify_asan_link_order=0", ':');
    free(path);
    return !obstacle || fail("--openmp: %s %s", program, obstacle);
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

bool adapters_prepare(const struct options *options, const char *scratch)
{
    return (!options->with_openmp || prepare_openmp(options->operands[0], scratch)) &&
           (!options->with_java || prepare_hotspot(scratch));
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
           (!options->with_java || worked(&hotspot, program, snapshot));
}
