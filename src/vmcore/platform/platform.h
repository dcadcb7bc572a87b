/* All that the library needs from the compiler, the CPU and the system. No other folder includes a
 * header beyond ISO C's. unix*.c give what all systems share, and linux*.c or posix.c the rest.
 *
 * Unless its comment says otherwise, a call here never allocates, leaves errno alone, is no
 * cancellation point and is safe in a signal handler. */
#ifndef RTT_PLATFORM_H
#define RTT_PLATFORM_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* Each system's files are empty in a build for another. */
#if defined(__linux__) && !defined(RT_TIMING_POSIX)
#define RTT_LINUX 1
#else
#define RTT_LINUX 0
#endif

#ifdef RT_TIMING_MINIMAL
#define RTT_MINIMAL 1
#else
#define RTT_MINIMAL 0
#endif

/* ---- The compiler ---- */

#define RTT_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define RTT_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define RTT_NOINLINE __attribute__((noinline))
#define RTT_COLD __attribute__((cold))

/* The first is for a function that must run in its caller's frame. The second is for speed, and the
 * minimal build leaves it to the compiler. */
#define RTT_IN_CALLER static inline __attribute__((always_inline, unused))
#if RTT_MINIMAL
#define RTT_INLINE static inline __attribute__((unused))
#else
#define RTT_INLINE RTT_IN_CALLER
#endif

/* Spares the probes of the shared library a look-up in the GOT. */
#define RTT_LOCAL __attribute__((visibility("hidden")))

/* The place of the highest bit that is set in `bits`, which is not 0. */
RTT_INLINE unsigned rtt_highest_bit(uint32_t bits)
{
    return 31 ^ (unsigned)__builtin_clz(bits);
}

/* ---- The CPU ---- */

/* The cycle counter. Its value means something only if rtt_trusted_counter() names it. */
RTT_INLINE uint64_t rtt_read_counter(void)
{
#if defined(__x86_64__) || defined(__i386__)
    return __builtin_ia32_rdtsc();
#elif defined(__aarch64__)
    uint64_t ticks;
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
    return ticks;
#else
    return 0;
#endif
}

/* The counter's name, or NULL unless the system vouches for its steady rate. */
const char *rtt_trusted_counter(void);

/* Of the function that these are inlined into: where on the stack it was called from, and the
 * address that it returns to. The stack grows down. */
RTT_IN_CALLER uintptr_t rtt_stack_position(void)
{
    return (uintptr_t)__builtin_dwarf_cfa();
}

#define RTT_CALLER() __builtin_return_address(0)

/* ---- Clocks ---- */

enum { RTT_NS_PER_SECOND = 1000000000 };

/* The wall clock is monotonic. The others count CPU time: the calling thread's, and
 * all threads'. */
enum rtt_system_clock { RTT_WALL_CLOCK, RTT_THREAD_CLOCK, RTT_PROCESS_CLOCK };

/* Nanoseconds, or -1 if the clock fails. */
int64_t rtt_read_system_clock(enum rtt_system_clock clock);

struct rtt_usage {
    int64_t user_ns, system_ns, switches;
};

/* For the calling thread. False where the system cannot tell. */
bool rtt_read_usage(struct rtt_usage *usage);

/* ---- Threads ---- */

/* Stands for one thread, also after its end. Never 0. */
typedef intptr_t rtt_thread;

/* Makes no system call. */
rtt_thread rtt_this_thread(void);

/* The CPU time of any thread of the process, or -1 once that thread is gone. */
int64_t rtt_thread_time(rtt_thread thread);

uintptr_t rtt_thread_address_slowly(void);

/* An even number that no other live thread has, though a later thread may. It stands in for
 * thread-local storage, which a library loaded by dlopen gets from malloc or not at all. The reads
 * are volatile because a fiber may move to another thread between two of them. */
RTT_INLINE uintptr_t rtt_thread_address(void)
{
    uintptr_t address;
#if RTT_LINUX && defined(__x86_64__)
    __asm__ volatile("{mov %%fs:0, %0|mov %0, fs:[0]}" : "=r"(address));
#elif RTT_LINUX && defined(__aarch64__)
    __asm__ volatile("mrs %0, tpidr_el0" : "=r"(address));
#else
    address = rtt_thread_address_slowly();
#endif
    return address;
}

/* What the system calls the calling thread. The id is above 0, and the name may be empty. */
int rtt_thread_id(void);
void rtt_system_thread_name(char name[16]);

/* Between these two calls, `ends` is called on each watched thread as it ends, with its `data`. */
void rtt_begin_watching_threads(void (*ends)(void *data));
void rtt_stop_watching_threads(void);

/* False where that would need malloc. From inside `ends`, this asks
 * for one more call, after the thread's other destructors have had a turn. */
bool rtt_watch_this_thread(void *data);

void rtt_sleep(int64_t ns);

/* ---- Signals ---- */

struct rtt_signal_mask {
    uint64_t bits[16];
};

/* Between these two, no signal but a fault is delivered to the calling thread. So no handler can
 * stop it, or leave by a jump or by exit, while it holds a lock of ours or of malloc's. */
void rtt_defer_signals(struct rtt_signal_mask *saved);
void rtt_restore_signals(const struct rtt_signal_mask *saved);

bool rtt_is_on_signal_stack(void);

/* ---- The library's one lock ---- */

/* Its holder's signals are deferred. Not recursive. */
void rtt_lock(void);
void rtt_unlock(void);
bool rtt_holds_lock(void);

/* In the child of a fork, which may have lost the holder. */
void rtt_reset_lock(void);

/* ---- The process ---- */

/* May allocate. */
void rtt_call_after_fork(void (*in_child)(void));

/* Whether the process's malloc is known to be the C library's, which never probes. */
bool rtt_malloc_is_the_systems(void);

int rtt_process_id(void);
const char *rtt_program_name(void);

/* Whether it runs with more rights than its user has, as a setuid program does. */
bool rtt_is_privileged(void);

/* ---- Memory ---- */

/* Zeroed pages that take memory only once touched, or NULL. */
void *rtt_map_pages(size_t size);
void rtt_unmap_pages(void *pages, size_t size);

/* Says that these pages will be written in order, so that the system can spare most faults. */
void rtt_expect_to_fill(void *pages, size_t size);

/* ---- The shield ---- */

/* Behind the shield, a thread's signals are deferred, it cannot be cancelled, and a write to a
 * closed pipe or past the limit on a file's size only fails. Shields nest. */
struct rtt_shield {
    struct rtt_signal_mask mask; /* this and the next two are the host's, to be put back */
    int cancel_state, saved_errno;
    bool had_pipe_signal, had_size_signal; /* waiting already, so not ours to take away */
};

void rtt_raise_shield(struct rtt_shield *shield);
void rtt_lower_shield(const struct rtt_shield *shield);

/* Takes away the signal that a write raised when it failed with `error`, if it raised one. */
void rtt_absorb_signal(const struct rtt_shield *shield, int error);

/* Whether lowering the shield would deliver a signal. */
bool rtt_shield_holds_signal(const struct rtt_shield *shield);

/* ---- Files and streams ---- */

/* Call these behind the shield: they may set errno, and be cancellation points. An int result is 0
 * or an errno value, unless its comment says otherwise. */

enum { RTT_PATH_SIZE = 4096, RTT_STDOUT = 1, RTT_STDERR = 2 };

/* A write to the last three may wait for a reader. */
enum rtt_file_kind { RTT_NO_FILE, RTT_REGULAR, RTT_DEVICE, RTT_PIPE, RTT_SOCKET, RTT_TERMINAL };

struct rtt_file_state {
    enum rtt_file_kind kind;
    unsigned permissions;
    uint64_t device, inode;
    int64_t size, changed_ns;
};

/* Only a descriptor shows whether a device is a terminal. A folder counts as a device. */
struct rtt_file_state rtt_examine_path(const char *path);
struct rtt_file_state rtt_examine(int descriptor);

static inline bool rtt_same_file(struct rtt_file_state a, struct rtt_file_state b)
{
    return a.kind != RTT_NO_FILE && b.kind != RTT_NO_FILE && a.device == b.device &&
           a.inode == b.inode;
}

/* Opens a file that exists, or creates one that does not, and never waits. In a table that is
 * shared with the host, the descriptor is never that of a standard stream, even for a moment, and
 * if possible none that the host will get soon. ENXIO: nobody reads the FIFO. */
int rtt_open_to_write(const char *path, bool create, bool is_shared, int *descriptor);
int rtt_close(int descriptor);
int rtt_settle(int descriptor); /* gives the error that closing it would */
void rtt_set_permissions(int descriptor, unsigned permissions);
int rtt_check_writable(const char *path);

/* Writes as much as there is room for, after up to `wait_ms` for some. Returns the count, which may
 * be 0, or minus an errno value. Where the system cannot promise that the write itself will not
 * wait, the signals that `shield` defers are let in around it; NULL lets none in. */
long rtt_write_some(int descriptor, enum rtt_file_kind kind, const char *bytes, size_t length,
                    int wait_ms, const struct rtt_shield *shield);
bool rtt_await_room(int descriptor, int wait_ms);

/* The host's streams. The descriptor is -1 for one that has none. Flushing lets signals in. */
int rtt_file_descriptor(FILE *file);
bool rtt_try_lock_stdio(FILE *file);
void rtt_unlock_stdio(FILE *file);
int rtt_flush_stdio(FILE *file, const struct rtt_shield *shield);

/* Processes that share a stream take turns. False while another has its turn. */
bool rtt_take_turn(int descriptor);
void rtt_end_turn(int descriptor);

/* A claim tells other processes that a file's writer lives. False if another has claimed the file.
 * It ends when the descriptor is closed, unless it is kept, which needs no descriptor. */
bool rtt_claim_file(int descriptor);
void *rtt_keep_claim(int descriptor); /* or NULL */
void rtt_drop_claim(void *claim);

/* A short text on a file. Where the system or the file system has no place for it, none has one. */
void rtt_mark_file(int descriptor, const char *mark);
bool rtt_file_has_mark(int descriptor, const char *mark);

/* Like rename, but EEXIST if the new name is taken. */
int rtt_rename_to_free_name(const char *from, const char *to);

/* Each fills RTT_PATH_SIZE bytes at most, and gives "" if there is no such link or folder. */
void rtt_read_link(const char *path, char *target);
void rtt_current_folder(char *folder);

/* As strerror, which may allocate to translate it. */
const char *rtt_error_text(int error);

/* ---- A table of descriptors that the host cannot reach ---- */

struct rtt_table;

/* Allocates, and starts a thread. The table begins with copies of those two descriptors, or -1, and
 * no others. NULL where the system has no such thing. */
struct rtt_table *rtt_open_table(int first, int second);
void rtt_close_table(struct rtt_table *table);

/* Returns step(data), run with that table, or with the process's for NULL. One caller at a time.
 * The step must run none of the host's code, and so must not allocate. */
int rtt_with_table(struct rtt_table *table, int (*step)(void *data), void *data);

/* Until it is called with NULL, the calling thread reads the names of functions with that table. */
void rtt_lend_table(struct rtt_table *table);

/* ---- The library's own threads ---- */

/* Its thread blocks every signal. Starting and joining may allocate. Returns 0 or an
 * errno value. */
int rtt_start_thread(uintptr_t *thread, void *(*run)(void *data), void *data);
void rtt_join_thread(uintptr_t thread);
bool rtt_is_calling_thread(uintptr_t thread);
void rtt_name_own_thread(const char *name);

/* Whether starting a thread calls a malloc of the host's own, which may be locked. */
bool rtt_threads_need_hosts_malloc(void);

/* Waits while the word holds `value`, for `ns` at most. It may return early. */
void rtt_wait_while(atomic_int *word, int value, int64_t ns);
void rtt_wake(atomic_int *word);

/* Calls `ends` on the calling thread if it ends before the process does. It watches one thread at a
 * time, and NULL ends the watch. May allocate. False if it cannot watch. */
bool rtt_call_when_thread_ends(void (*ends)(void *unused));

/* The threads that the process has running, a table's among them; -1 if the system does
 * not tell. */
int rtt_count_threads(void);

/* ---- The signal that asks for a report ---- */

/* Those that can serve, in lower case and without "sig". The last number is 0. */
extern const struct rtt_signal_name {
    char name[8];
    int number;
} rtt_signal_names[];

/* `last` is below `first` where there are none. */
void rtt_realtime_signals(int *first, int *last);

/* One signal at a time. False if the host handles it. Releasing leaves a later handler alone. */
bool rtt_catch_signal(int number, void (*handler)(int number));
void rtt_release_signal(void);

/* ---- Signals that end the process ---- */

/* The first does nothing to a signal that is ignored or handled, and the second to one that has got
 * another handler since. */
void rtt_replace_default_action(int number, void (*handler)(int number));
void rtt_restore_default_action(int number, void (*handler)(int number));
bool rtt_is_handled_by(int number, void (*handler)(int number));

/* Whether the process has an interpreter that is yet to start, and will then look which signals
 * have their default action. */
bool rtt_host_is_to_inspect_signals(void);

/* Sends the process that signal after so long. False where a handler cannot arrange that. */
bool rtt_raise_later(int number, int64_t ns);

/* Ends the process by the signal's default action. */
void rtt_die_of(int number);

/* ---- Modules ---- */

/* These allocate, and set errno. A module stays loaded. NULL: `*failure` says why, until the next
 * call. */
const void *rtt_load_symbol(const char *module, const char *symbol, const char **failure);
bool rtt_set_variable(const char *name, const char *value);

/* The errno value for a module that cannot be loaded. */
extern const int rtt_no_module_error;

/* ---- Other processes ---- */

bool rtt_process_lives(int id);

/* Names, for all time, the furthest of the unbroken line of ancestors that were started with that
 * variable and value; this process if there is none, or `value` is NULL. "" if the system does not
 * tell. Call it behind the shield. */
enum { RTT_JOB_SIZE = 48 };
void rtt_find_job(const char *variable, const char *value, char job[RTT_JOB_SIZE]);

/* ---- The names of functions. These may allocate, and are not for signal handlers. ---- */

/* The texts last while the module is loaded. */
struct rtt_place {
    const char *module;    /* its file, or NULL if the address is in no module */
    uintptr_t offset;      /* in the module */
    const char *symbol;    /* or NULL */
    uintptr_t past_symbol; /* how far the address is from the function's start */
    bool is_ambiguous;     /* another function of the module may have this symbol */
    bool is_private;       /* a static function of a library, so other modules may have one too */
};

/* False only when memory runs out. */
bool rtt_find_function(uintptr_t address, struct rtt_place *place);

/* A C++ symbol as its source spells it, for the caller to free; or NULL. */
char *rtt_demangle(const char *symbol);

#endif
