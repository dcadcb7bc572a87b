#include "cc/request.h"

#include "run/adapters.h"
#include "support.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_FLAGS = 2 };

/* In front of the user's, so that theirs win. */
static void add_flag(struct request *request, char *flag)
{
    char **place = request->argv + request->invocation->compiler + 1;
    for (; flag; place++) {
        char *next = *place;
        *place = flag;
        flag = next;
    }
}

/* ---- GCC ---- */

/* LD_PRELOAD cannot hold every path, so the module goes by a link in the record. */
static bool preload_gcc_timers(struct request *request)
{
    char *module = installed_file(GCC_TIMERS_MODULE);
    char *link = new_text("%s/" GCC_TIMERS_MODULE, request->record);
    const char *path =
        module && strpbrk(module, " :$") && symlink(module, link) == 0 ? link : module;
    bool ok = path && !strpbrk(path, " :$");
    const char *others = getenv("LD_PRELOAD");
    if (ok)
        request->setting = others && *others ? new_text("LD_PRELOAD=%s:%s", others, path)
                                             : new_text("LD_PRELOAD=%s", path);
    free(module);
    free(link);
    return ok;
}

/* GCC copies its flags into debugging information and into objects for -flto, and a link hands them
 * to parallel jobs whose reports would mix. In those cases the module does the flag's work. */
static void ask_gcc(struct request *request)
{
    const struct invocation *invocation = request->invocation;
    if (invocation->traits & LEAVE_GCC_ALONE)
        return;
    if (invocation->traits & OWN_GCC_REPORT) {
        request->on_stderr = COPY_GCC_REPORT;
    } else if (!(invocation->traits & GCC_SHOWS_FLAGS) &&
               invocation->record.head.step != STEP_LINK) {
        add_flag(request, "-ftime-report");
        request->on_stderr = TAKE_GCC_REPORT;
    } else if (preload_gcc_timers(request)) {
        request->on_stderr = TAKE_GCC_REPORT;
    }
}

/* ---- clang ---- */

/* Before clang 16 the place of a trace cannot be chosen, and finding the version would take longer
 * than we may. But every version puts it here, or else in TMPDIR. */
static char *trace_path(const struct record *record, const char *source)
{
    const char *output = record->output;
    bool is_link = record->head.step == STEP_LINK;
    char *stem = without_extension(*output && !is_link ? output : basename(source));
    char *path =
        is_link ? new_text("%s-%s.json", *output ? output : "a", stem) : new_text("%s.json", stem);
    free(stem);
    return path;
}

static char *kept_trace(const struct request *request, int source)
{
    return new_text("%s/%d.json", request->record, source);
}

static bool can_foresee_traces(const struct invocation *invocation)
{
    const char *output = invocation->record.output;
    struct stat status;
    if (invocation->traits & LEAVE_CLANG_ALONE)
        return false;
    if (!*output)
        return !(invocation->traits & HAS_HEADER);
    return strcmp(output, "-") != 0 && (stat(output, &status) != 0 || S_ISREG(status.st_mode));
}

static bool is_own_trace(const struct request *request)
{
    return request->invocation->traits & OWN_CLANG_TRACE;
}

/* A link leads the trace into the record. It cannot be made where the user has a file. */
static bool add_trace(struct request *request, const char *source)
{
    char *path = trace_path(&request->invocation->record, source);
    char *kept = kept_trace(request, request->trace_count);
    bool ok = is_own_trace(request) || symlink(kept, path) == 0;
    free(kept);
    if (ok)
        request->traces[request->trace_count++] = path;
    else
        free(path);
    return ok;
}

static void ask_clang(struct request *request)
{
    const struct record *record = &request->invocation->record;
    if (!can_foresee_traces(request->invocation))
        return;
    request->traces = new_array(record->head.source_count, sizeof *request->traces);
    for (int i = 0; i < record->head.source_count; i++)
        if (!add_trace(request, record->sources[i]))
            return;
    if (is_own_trace(request))
        return;
    /* The files that reproduce a crash must outlast the record. */
    const char *temporary = getenv("TMPDIR");
    request->crash_flag =
        new_text("-fcrash-diagnostics-dir=%s", temporary && *temporary ? temporary : "/tmp");
    add_flag(request, request->crash_flag);
    add_flag(request, "-ftime-trace");
    request->setting = new_text("TMPDIR=%s", request->record);
}

static void copy_trace(const struct request *request, int source)
{
    char *kept = kept_trace(request, source);
    int from = open(request->traces[source], O_RDONLY);
    int to = from < 0 ? -1 : open(kept, O_WRONLY | O_CREAT, S_IRUSR | S_IWUSR);
    while (to >= 0 && sendfile(to, from, NULL, INT_MAX) > 0)
        continue;
    if (to >= 0)
        close(to);
    if (from >= 0)
        close(from);
    free(kept);
}

void request_begin(struct request *request, const struct invocation *invocation, const char *record)
{
    size_t count = 0;
    while (invocation->argv[count])
        count++;
    *request = (struct request){.invocation = invocation,
                                .record = record,
                                .argv = new_array(count + MAX_FLAGS + 1, sizeof(char *))};
    memcpy(request->argv, invocation->argv, count * sizeof(char *));
    if (invocation->record.head.has_passes && invocation->family == GCC)
        ask_gcc(request);
    if (invocation->record.head.has_passes && invocation->family == CLANG)
        ask_clang(request);
}

void request_set_environment(const struct request *request)
{
    if (request->setting)
        succeed(putenv(request->setting) == 0);
    /* ccache would store the report with the diagnostics, and print it in later builds. */
    succeed(setenv("CCACHE_DISABLE", "1", true) == 0);
    /* A launcher inside this one would count the same time again. */
    succeed(setenv(RECORDS_VARIABLE, "", true) == 0);
}

void request_end(struct request *request, bool has_succeeded)
{
    for (int i = 0; i < request->trace_count; i++) {
        struct stat status;
        if (is_own_trace(request) && has_succeeded)
            copy_trace(request, i);
        /* Another job may have put a file in the link's place. */
        if (!is_own_trace(request) && lstat(request->traces[i], &status) == 0 &&
            S_ISLNK(status.st_mode))
            unlink(request->traces[i]);
        free(request->traces[i]);
    }
    free(request->traces);
    free(request->crash_flag);
    free(request->setting);
    free(request->argv);
}
