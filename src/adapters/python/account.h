/* The rows, and the zones that divide a process's CPU time between them. Nothing here calls Python.
 *
 * A thread is *covered* from its first hook on: it then always has a zone open, the program's own
 * unless a *piece* of the runtime's work is under way. Each piece runs on a fiber, so that the one
 * around it stands still, and a module's time holds neither the imports nor the collections in it.
 */
#ifndef PYTHON_ACCOUNT_H
#define PYTHON_ACCOUNT_H

#include <stdint.h>

/* X(constant, name, label, total) */
/* clang-format off */
#define PYTHON_ROWS(X) \
    X(COMPILE_MODULES, "compile.modules", "compile: imported modules", COMPILE_TOTAL) \
    X(COMPILE_CALLS, "compile.calls", "compile: other calls of compile()", COMPILE_TOTAL) \
    X(COMPILE_TOTAL, "compile.total", "total compilation", PROCESS) \
    X(IMPORT_FIND, "import.find", "import: find modules", IMPORT_TOTAL) \
    X(IMPORT_READ, "import.read", "import: read source, read and write bytecode", IMPORT_TOTAL) \
    X(IMPORT_NATIVE, "import.native", "import: load and initialise C modules", IMPORT_TOTAL) \
    X(IMPORT_RUN, "import.run", "import: run the modules' bodies", IMPORT_TOTAL) \
    X(IMPORT_TOTAL, "import.total", "total imports", PROCESS) \
    X(GC_0, "gc.gen0", "gc: generation 0", GC_TOTAL) \
    X(GC_1, "gc.gen1", "gc: generation 1", GC_TOTAL) \
    X(GC_2, "gc.gen2", "gc: generation 2", GC_TOTAL) \
    X(GC_TOTAL, "gc.total", "total GC", PROCESS) \
    X(APP_MAIN, "app.main", "application: main thread", APP_TOTAL) \
    X(APP_THREADS, "app.threads", "application: other threads", APP_TOTAL) \
    X(APP_TOTAL, "app.total", "total application", PROCESS) \
    X(VM_STARTUP, "vm.startup", "vm: start-up", VM_TOTAL) \
    X(VM_SHUTDOWN, "vm.shutdown", "vm: shut-down", VM_TOTAL) \
    X(VM_TIMING, "vm.timing", "vm: loading this adapter, and its reports", VM_TOTAL) \
    X(VM_TOTAL, "vm.total", "total other", PROCESS) \
    X(HOOKS, "hooks", "this adapter: recording the rows above", PROCESS) \
    X(PROCESS, "process", "all Python processes", NONE)
/* clang-format on */

#define PYTHON_ROW_ENUM(constant, name, label, total) ROW_##constant,
enum row { ROW_NONE = -1, PYTHON_ROWS(PYTHON_ROW_ENUM) ROW_COUNT };

/* The kernel's CPU clocks, which an exec does not set back. */
struct cpu_clocks {
    int64_t process_ns, thread_ns;
};

struct cpu_clocks account_read_clocks(void);

/* Counts from `from`, and takes the thread's time until `began_ns` as the start-up. Once only.
 * Returns 0, or -1 with errno set. */
int account_start(struct cpu_clocks from, int64_t began_ns);

/* The child of a fork may lack the library's thread until this, and SIGTERM would leave no report.
 */
void account_wake_in_child(void);

/* Changes the row that this thread's time goes to outside any piece. */
void account_rest_in(enum row row);

/* Begins a piece, and returns its number. The subject, unless NULL, must last until it ends. */
uint64_t account_enter(enum row row, const char *subject);

/* Ends it, and any that a greenlet has left open inside it. One that has ended is ignored. */
void account_leave(uint64_t piece);

void account_leave_all(void);

/* The subject of this thread's innermost piece, if that is of this row; or NULL. */
const char *account_subject_in(enum row row);

void account_add_unseen_collections(int64_t count);

#endif
