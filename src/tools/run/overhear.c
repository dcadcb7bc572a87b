#include "run/overhear.h"

#include "input/scanner.h"
#include "support.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    CHUNK = 1 << 16,
    MAX_COPY_MIB = 256,
    MOST_IN_TRANSIT = MIB /* what an enlarged pipe can hold */
};

/* ---- The relay. As a process, it can go on for a daemon that the program leaves. ---- */

static void close_file(int *file)
{
    if (*file >= 0)
        close(*file);
    *file = -1;
}

static bool write_all(int file, const char *bytes, ssize_t size)
{
    while (size > 0) {
        ssize_t written = write(file, bytes, size);
        if (written < 0 && errno != EAGAIN)
            return false;
        if (written < 0)
            poll(&(struct pollfd){.fd = file, .events = POLLOUT}, 1, -1);
        bytes += written > 0 ? written : 0;
        size -= written > 0 ? written : 0;
    }
    return true;
}

/* A full-screen program sets the keyboard's modes through its output, and asks that for its size.
 */
static void mirror_terminal(struct channel *channel)
{
    struct winsize size;
    if (ioctl(channel->target, TIOCGWINSZ, &size) == 0)
        ioctl(channel->ours, TIOCSWINSZ, &size);
    struct termios modes, real;
    if (tcgetattr(channel->ours, &modes) != 0 || tcgetattr(channel->target, &real) != 0 ||
        (modes.c_iflag == channel->modes.c_iflag && modes.c_lflag == channel->modes.c_lflag))
        return;
    channel->modes = modes;
    modes.c_oflag = real.c_oflag;
    tcsetattr(channel->target, TCSANOW, &modes);
}

/* Returns how much there was. If the reader has gone, closing tells the program so. */
static ssize_t relay_chunk(struct overhearing *overhearing, struct channel *channel)
{
    char chunk[CHUNK];
    if (channel->ours < 0)
        return 0;
    ssize_t size = read(channel->ours, chunk, sizeof chunk);
    bool has_ended = size == 0 || (size < 0 && errno != EAGAIN);
    if (channel->is_terminal)
        mirror_terminal(channel);
    if (has_ended || !write_all(channel->target, chunk, size))
        close_file(&channel->ours);
    if (channel->copy >= 0 && (!write_all(channel->copy, chunk, size) ||
                               lseek(channel->copy, 0, SEEK_CUR) > (off_t)MAX_COPY_MIB * MIB)) {
        overhearing->is_whole = false;
        close_file(&channel->copy);
    }
    return size;
}

static void note_resize(int number)
{
    (void)number;
}

/* Until the pipe `running` is closed; or if that is -1, until all writers have gone. */
static void relay_while(struct overhearing *overhearing, int running)
{
    sigset_t mask;
    sigfillset(&mask);
    sigdelset(&mask, SIGWINCH);
    struct channel *channels = overhearing->channels;
    struct pollfd files[3] = {{.fd = running}};
    while (!files[0].revents && (running >= 0 || channels[0].ours >= 0 || channels[1].ours >= 0)) {
        for (int i = 0; i < 2; i++)
            files[i + 1] = (struct pollfd){.fd = channels[i].ours, .events = POLLIN};
        ppoll(files, COUNT_OF(files), NULL, &mask);
        relay_chunk(overhearing, &channels[0]);
        relay_chunk(overhearing, &channels[1]);
    }
}

static _Noreturn void run_relay(struct overhearing *overhearing, int running)
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    signal(SIGWINCH, note_resize);
    struct channel *channels = overhearing->channels;
    close_file(&channels[0].theirs);
    close_file(&channels[1].theirs);
    relay_while(overhearing, running);
    for (int i = 0; i < 2; i++) {
        ssize_t left = MOST_IN_TRANSIT, size;
        while (left > 0 && (size = relay_chunk(overhearing, &channels[i])) > 0)
            left -= size;
        close_file(&channels[i].copy);
    }
    if ((channels[0].ours >= 0 || channels[1].ours >= 0) && fork() == 0)
        relay_while(overhearing, -1);
    _exit(overhearing->is_whole ? STATUS_OK : STATUS_TROUBLE);
}

/* ---- Opening the channels ---- */

/* The program keeps its input and its controlling terminal. Only the real one changes line ends. */
static bool open_terminal(struct channel *channel)
{
    channel->ours = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    if (channel->ours >= 0 && unlockpt(channel->ours) == 0)
        channel->theirs = open(ptsname(channel->ours), O_RDWR | O_NOCTTY | O_CLOEXEC);
    if (channel->theirs < 0) {
        close_file(&channel->ours);
        return false;
    }
    channel->modes.c_oflag &= ~(tcflag_t)OPOST;
    tcsetattr(channel->theirs, TCSANOW, &channel->modes);
    mirror_terminal(channel);
    return true;
}

/* A file stays the program's own, since it may seek in it. Others may add to one that is appended
 * to, so that cannot be read back. */
static bool open_channel(struct channel *channel, const struct stat *status)
{
    channel->copy =
        open(channel->path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (channel->copy < 0)
        return false;
    if (S_ISREG(status->st_mode) && !(fcntl(channel->target, F_GETFL) & O_APPEND)) {
        channel->start = lseek(channel->target, 0, SEEK_CUR);
        return true;
    }
    channel->is_terminal =
        tcgetattr(channel->target, &channel->modes) == 0 && open_terminal(channel);
    int ends[2] = {channel->ours, channel->theirs};
    if (!channel->is_terminal && pipe2(ends, O_CLOEXEC) != 0)
        return false;
    channel->ours = ends[0];
    channel->theirs = ends[1];
    return fcntl(channel->ours, F_SETFL, O_NONBLOCK) == 0;
}

static bool open_channels(struct overhearing *overhearing, int outputs[2], const char *scratch)
{
    struct stat status[2];
    bool is_open[] = {fstat(outputs[0], &status[0]) == 0, fstat(outputs[1], &status[1]) == 0};
    bool are_one = is_open[0] && is_open[1] && status[0].st_dev == status[1].st_dev &&
                   status[0].st_ino == status[1].st_ino;
    for (int i = 0; i < 2; i++) {
        struct channel *channel = &overhearing->channels[are_one ? 0 : i];
        if (is_open[i] && !channel->path) {
            channel->target = outputs[i];
            channel->path = new_text("%s/%s", scratch,
                                     are_one ? "output"
                                     : i     ? "stderr"
                                             : "stdout");
            if (!open_channel(channel, &status[i]))
                return false;
        }
        outputs[i] = channel->theirs >= 0 ? channel->theirs : outputs[i];
    }
    return true;
}

static bool start_relay(struct overhearing *overhearing)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0 || (overhearing->relay = fork()) < 0)
        return false;
    close(ends[overhearing->relay ? 0 : 1]);
    if (overhearing->relay == 0)
        run_relay(overhearing, ends[0]);
    overhearing->running = ends[1];
    close_file(&overhearing->channels[0].ours);
    close_file(&overhearing->channels[1].ours);
    return true;
}

bool overhear_begin(struct overhearing *overhearing, int outputs[2], const char *scratch)
{
    const struct channel unused = {.ours = -1, .theirs = -1, .start = -1, .copy = -1};
    *overhearing = (struct overhearing){.channels = {unused, unused}, .is_whole = true};
    return (open_channels(overhearing, outputs, scratch) && start_relay(overhearing)) ||
           fail("cannot pass the program's output on: %s", strerror(errno));
}

void overhear_end(struct overhearing *overhearing)
{
    for (int i = 0; i < 2; i++)
        close_file(&overhearing->channels[i].theirs);
    if (overhearing->relay <= 0)
        return;
    int status = -1;
    close(overhearing->running);
    waitpid(overhearing->relay, &status, 0);
    overhearing->is_whole = status == 0;
}

/* ---- Reading the copies ---- */

static bool read_back(const struct channel *channel)
{
    off_t at = channel->start, end = lseek(channel->target, 0, SEEK_CUR);
    if (end - at > (off_t)MAX_COPY_MIB * MIB)
        return false;
    char *path = new_text("/proc/self/fd/%d", channel->target);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    free(path);
    while (at < end && sendfile(channel->copy, file, &at, end - at) > 0)
        continue;
    close_file(&file);
    return at >= end;
}

/* A damaged one counts, so that its reader says what is wrong. */
static bool holds_report(const char *path)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    struct scanner scanner;
    struct stored_report report;
    scanner_open(&scanner, file, path);
    scanner.source.is_quiet = true;
    bool holds =
        scanner_next(&scanner, &report) || (scanner.source.error && !scanner.source.is_foreign);
    stored_free(&report);
    scanner_close(&scanner);
    fclose(file);
    return holds;
}

bool overhear_collect(const struct overhearing *overhearing, struct report_sum *sum)
{
    for (const struct channel *channel = overhearing->channels; channel < overhearing->channels + 2;
         channel++) {
        if (!overhearing->is_whole || (channel->start >= 0 && !read_back(channel)))
            return fail("the program wrote no report file, and its output could not be searched "
                        "for one: it is over %d MiB, or TMPDIR is full",
                        MAX_COPY_MIB);
        if (channel->path && holds_report(channel->path) && !sum_files(sum, &channel->path, 1))
            return false;
    }
    return true;
}

void overhear_free(struct overhearing *overhearing)
{
    for (int i = 0; i < 2; i++) {
        close_file(&overhearing->channels[i].ours);
        close_file(&overhearing->channels[i].copy);
        free(overhearing->channels[i].path);
    }
}
