#include "output/job.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/xattr.h>
#include <unistd.h>

static const char job_attribute[] = "user.rt-timing.job";

enum { JOB_MAX_ANCESTORS = 256 };

/* Fields of /proc/PID/stat, as proc(5) numbers them. */
enum { JOB_FIELD_STATE = 3, JOB_FIELD_PARENT = 4, JOB_FIELD_THREADS = 20, JOB_FIELD_START = 22 };

struct job_process {
    long id, parent, threads;
    long long start;
    char state;
};

static int job_open(long process, const char *name)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%ld/%s", process, name);
    return open(path, O_RDONLY | O_CLOEXEC);
}

static bool job_read_process(long id, struct job_process *process)
{
    char text[1024];
    int descriptor = job_open(id, "stat");
    if (descriptor < 0)
        return false;
    ssize_t length = read(descriptor, text, sizeof text - 1);
    close(descriptor);
    text[length > 0 ? length : 0] = '\0';

    /* The name, in parentheses, may hold any character. */
    const char *fields[JOB_FIELD_START + 1], *at = strrchr(text, ')');
    for (int field = JOB_FIELD_STATE; field <= JOB_FIELD_START; field++) {
        at = at ? strchr(at, ' ') : NULL;
        if (!at)
            return false;
        fields[field] = ++at;
    }
    *process = (struct job_process){.id = id,
                                    .state = *fields[JOB_FIELD_STATE],
                                    .parent = strtol(fields[JOB_FIELD_PARENT], NULL, 10),
                                    .threads = strtol(fields[JOB_FIELD_THREADS], NULL, 10),
                                    .start = strtoll(fields[JOB_FIELD_START], NULL, 10)};
    return true;
}

/* Whether the process was started with that setting. One that it exported later does not show,
 * which is what makes two commands typed into one shell two jobs. */
static bool job_inherited(long process, const char *setting)
{
    static const char name[] = "RT_TIMING_OUTPUT=";
    const size_t name_length = sizeof name - 1, entry_size = sizeof name + strlen(setting);
    int descriptor = job_open(process, "environ");
    if (descriptor < 0)
        return false;

    char block[1024];
    size_t matched = 0;
    bool differs = false;
    ssize_t length;
    while (matched < entry_size && (length = read(descriptor, block, sizeof block)) > 0) {
        for (ssize_t i = 0; i < length && matched < entry_size; i++) {
            const char *wanted =
                matched < name_length ? name + matched : setting + (matched - name_length);
            if (!differs && block[i] == *wanted) {
                matched++;
            } else {
                matched = 0;
                differs = block[i] != '\0';
            }
        }
    }
    close(descriptor);
    return matched == entry_size;
}

struct rtt_job rtt_job_find(const char *setting)
{
    struct rtt_job job = {""};
    struct job_process first;
    if (!job_read_process(getpid(), &first))
        return job;
    for (int i = 0; setting && i < JOB_MAX_ANCESTORS; i++)
        if (!job_inherited(first.parent, setting) || !job_read_process(first.parent, &first))
            break;
    snprintf(job.id, sizeof job.id, "%ld:%lld", first.id, first.start);
    return job;
}

void rtt_job_mark(const struct rtt_job *job, int descriptor)
{
    if (*job->id)
        fsetxattr(descriptor, job_attribute, job->id, strlen(job->id), 0);
}

bool rtt_job_has_marked(const struct rtt_job *job, int descriptor)
{
    char mark[sizeof job->id] = "";
    return fgetxattr(descriptor, job_attribute, mark, sizeof mark - 1) > 0 &&
           strcmp(mark, job->id) == 0;
}

bool rtt_is_last_thread(void)
{
    /* The main thread stays, as a zombie, until the process ends. */
    struct job_process self;
    return job_read_process(getpid(), &self) && self.state == 'Z' && self.threads == 2;
}
