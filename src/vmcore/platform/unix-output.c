/* What report files and their thread need, as far as every system gives it alike. */
#include "platform/platform.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* ---- Files ---- */

/* Far above what a host gets after closing its descriptors, and below the 64 that every table has
 * room for: growing one makes all threads wait. */
enum { FILES_FIRST_DESCRIPTOR = 48 };

/* Fills the places of closed standard streams with descriptors that cannot be written to. Returns a
 * bit for each. */
static unsigned files_plug_standard_streams(void)
{
    unsigned plugs = 0;
    for (int place = 0; place <= RTT_STDERR; place++) {
        int plug = fcntl(place, F_GETFD) < 0 ? open("/", O_RDONLY | O_CLOEXEC) : -1;
        if (plug > RTT_STDERR)
            close(plug);
        else if (plug >= 0)
            plugs |= 1u << plug;
    }
    return plugs;
}

int rtt_open_to_write(const char *path, bool create, bool is_shared, int *descriptor)
{
    unsigned plugs = is_shared ? files_plug_standard_streams() : 0;
    /* Keeping a claim needs the right to read. */
    int flags = create ? O_RDWR | O_CREAT | O_EXCL : O_WRONLY | O_NONBLOCK | O_NOCTTY;
    int opened = open(path, flags | O_CLOEXEC, 0666), error = opened < 0 ? errno : 0;
    int moved = error || !is_shared ? -1 : fcntl(opened, F_DUPFD_CLOEXEC, FILES_FIRST_DESCRIPTOR);
    if (moved >= 0)
        close(opened);
    *descriptor = moved >= 0 ? moved : opened;
    for (int place = 0; place <= RTT_STDERR; place++)
        if (plugs & 1u << place && rtt_same_file(rtt_examine(place), rtt_examine_path("/")))
            close(place);
    return error;
}

int rtt_close(int descriptor)
{
    return close(descriptor) == 0 || errno == EINTR ? 0 : errno;
}

int rtt_settle(int descriptor)
{
    int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, FILES_FIRST_DESCRIPTOR);
    return copy < 0 ? 0 : rtt_close(copy);
}

void rtt_set_permissions(int descriptor, unsigned permissions)
{
    fchmod(descriptor, (mode_t)permissions);
}

int rtt_check_writable(const char *path)
{
    return access(path, W_OK) == 0 ? 0 : errno;
}

/* A record lock, since processes that inherited one descriptor would all hold the same flock. */
static bool files_set_record_lock(int descriptor, short type)
{
    struct flock whole = {.l_type = type, .l_whence = SEEK_SET};
    return fcntl(descriptor, F_SETLK, &whole) == 0;
}

bool rtt_take_turn(int descriptor)
{
    return files_set_record_lock(descriptor, F_WRLCK) || (errno != EAGAIN && errno != EACCES);
}

void rtt_end_turn(int descriptor)
{
    files_set_record_lock(descriptor, F_UNLCK);
}

bool rtt_claim_file(int descriptor)
{
    return flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

/* On Linux a mapping keeps the file open, and so keeps its flock. On every system it keeps the
 * inode's number from being used again. */
void *rtt_keep_claim(int descriptor)
{
    void *claim = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE, descriptor, 0);
    return claim == MAP_FAILED ? NULL : claim;
}

void rtt_drop_claim(void *claim)
{
    if (claim)
        munmap(claim, 1);
}

/* Unlike rename, link fails if the name is taken. Not every file system has it. */
int rtt_rename_to_free_name(const char *from, const char *to)
{
    if (link(from, to) == 0) {
        unlink(from);
        return 0;
    }
    return errno != EEXIST && rename(from, to) == 0 ? 0 : errno;
}

void rtt_read_link(const char *path, char *target)
{
    ssize_t length = readlink(path, target, RTT_PATH_SIZE - 1);
    target[length > 0 ? length : 0] = '\0';
}

void rtt_current_folder(char *folder)
{
    if (!getcwd(folder, RTT_PATH_SIZE))
        *folder = '\0';
}

bool rtt_process_lives(int id)
{
    return kill(id, 0) == 0 || errno == EPERM;
}

/* ---- Threads ---- */

int rtt_start_thread(uintptr_t *thread, void *(*run)(void *data), void *data)
{
    int saved = errno;
    sigset_t all, mask;
    pthread_t started;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &mask);
    int error = pthread_create(&started, NULL, run, data);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    if (!error)
        *thread = (uintptr_t)started;
    errno = saved;
    return error;
}

void rtt_join_thread(uintptr_t thread)
{
    int state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
    pthread_join((pthread_t)thread, NULL);
    pthread_setcancelstate(state, &state);
}

bool rtt_is_calling_thread(uintptr_t thread)
{
    return (uintptr_t)pthread_self() == thread;
}

/* Other C libraries map all that a thread needs. */
bool rtt_threads_need_hosts_malloc(void)
{
#ifdef __GLIBC__
    return !rtt_malloc_is_the_systems();
#else
    return false;
#endif
}

bool rtt_call_when_thread_ends(void (*ends)(void *unused))
{
    static pthread_key_t key;
    static bool has_key;
    if (has_key)
        pthread_key_delete(key);
    has_key = ends && pthread_key_create(&key, ends) == 0;
    return has_key && pthread_setspecific(key, &key) == 0;
}

/* ---- The signal that asks for a report ---- */

static struct {
    int number;
    void (*handler)(int number);
    struct sigaction previous;
} caught_signal;

bool rtt_catch_signal(int number, void (*handler)(int number))
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART | SA_ONSTACK};
    struct sigaction *previous = &caught_signal.previous;
    if (sigaction(number, NULL, previous) != 0 ||
        (previous->sa_handler != SIG_DFL && previous->sa_handler != SIG_IGN))
        return false;
    caught_signal.number = number;
    caught_signal.handler = handler;
    return sigaction(number, &action, NULL) == 0;
}

void rtt_release_signal(void)
{
    struct sigaction current;
    if (caught_signal.number && sigaction(caught_signal.number, NULL, &current) == 0 &&
        current.sa_handler == caught_signal.handler)
        sigaction(caught_signal.number, &caught_signal.previous, NULL);
}

/* ---- Signals that end the process ---- */

bool rtt_is_handled_by(int number, void (*handler)(int number))
{
    struct sigaction current;
    return sigaction(number, NULL, &current) == 0 && current.sa_handler == handler;
}

/* Another thread may set the action between the look and the change, and then gets it back. */
static void files_change_action(int number, void (*from)(int number), void (*to)(int number))
{
    struct sigaction action = {.sa_handler = to,
                               .sa_flags = to == SIG_DFL ? 0 : SA_RESTART | SA_ONSTACK},
                     old;
    if (rtt_is_handled_by(number, from) && sigaction(number, &action, &old) == 0 &&
        old.sa_handler != from)
        sigaction(number, &old, NULL);
}

/* For the first process of a system or container, the default action is to do nothing. */
void rtt_replace_default_action(int number, void (*handler)(int number))
{
    if (getpid() != 1)
        files_change_action(number, SIG_DFL, handler);
}

void rtt_restore_default_action(int number, void (*handler)(int number))
{
    files_change_action(number, handler, SIG_DFL);
}

void rtt_die_of(int number)
{
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    pthread_sigmask(SIG_UNBLOCK, &only, NULL);
    raise(number);
}
