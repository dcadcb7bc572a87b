/* The file is replaced, never rewritten, so each read finds a whole report. */
#include "commands.h"
#include "input/periodic.h"
#include "input/scanner.h"
#include "report/number.h"
#include "snapshot/snapshot.h"
#include "top/screen.h"
#include "top/view.h"

#include <errno.h>
#include <langinfo.h>
#include <limits.h>
#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { POLL_MS = 100, REDRAW_POLLS = 10, FIRST_REPORT_POLLS = 30 };

struct watch {
    const char *path;
    struct stat file; /* the one that `latest` came from */
    rt_timing_snapshot *latest, *change;
    char *error;
};

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_ino == b->st_ino && a->st_mtim.tv_sec == b->st_mtim.tv_sec &&
           a->st_mtim.tv_nsec == b->st_mtim.tv_nsec;
}

/* A process that was restarted, or that reset its figures, starts over. */
static void accept_report(struct watch *watch, rt_timing_snapshot *next)
{
    rt_timing_snapshot *last = watch->latest;
    bool follows =
        last && report_follows(next, last) && last->totals.elapsed_ns < next->totals.elapsed_ns;
    rt_timing_snapshot_free(watch->change);
    watch->change = follows ? rt_timing_snapshot_subtract(next, last) : NULL;
    if (follows)
        inherit_history(next, last);
    rt_timing_snapshot_free(watch->latest);
    watch->latest = next;
}

static bool read_report(struct watch *watch, FILE *file)
{
    struct scanner scanner;
    struct stored_report report;
    scanner_open(&scanner, file, watch->path);
    scanner.source.is_quiet = true;
    bool found = scanner_next(&scanner, &report);
    if (found)
        accept_report(watch, report.snapshot);
    else
        watch->error = must(strdup(scanner.source.error));
    report.snapshot = NULL;
    stored_free(&report);
    scanner_close(&scanner);
    return found;
}

/* Whether there is a new report. A file that is not there may yet come, or come back. */
static bool refresh(struct watch *watch)
{
    FILE *file = fopen(watch->path, "re");
    if (!file) {
        if (errno != ENOENT)
            watch->error = new_text("%s: %s", watch->path, strerror(errno));
        return false;
    }
    struct stat status = {0};
    fstat(fileno(file), &status);
    bool is_new = !is_same_file(&status, &watch->file) && read_report(watch, file);
    watch->file = status;
    fclose(file);
    return is_new;
}

static bool has_ended(const struct watch *watch)
{
    int64_t process = watch->latest->process;
    return process > 0 && process <= INT_MAX && kill((pid_t)process, 0) != 0 && errno == ESRCH;
}

static bool has_block_characters(void)
{
    locale_t locale = newlocale(LC_CTYPE_MASK, "", NULL);
    bool is_utf8 = locale && strcmp(nl_langinfo_l(CODESET, locale), "UTF-8") == 0;
    if (locale)
        freelocale(locale);
    return is_utf8;
}

static bool draw(const struct watch *watch, enum order order, bool on_screen)
{
    int64_t age_s = time(NULL) - watch->file.st_mtime;
    struct view view = {.latest = watch->latest,
                        .change = watch->change ? watch->change : watch->latest,
                        .order = order,
                        .has_blocks = has_block_characters(),
                        .age_ns = age_s > 0 && age_s < INT_MAX ? age_s * RTT_SECOND : 0,
                        .has_ended = has_ended(watch),
                        .height = on_screen ? screen_height() : 0};
    return emit(NULL, stdout, write_view, &view);
}

/* `prog & rt-timing top FILE` gets here first. On a screen, there is someone to give up. */
static bool await_first_report(struct watch *watch, bool on_screen)
{
    for (int polls = 0; !refresh(watch) && !watch->error; polls++) {
        if (polls == 0 && on_screen)
            notice("waiting for %s; Ctrl-C gives up", watch->path);
        if (polls == FIRST_REPORT_POLLS && !on_screen)
            watch->error = new_text("%s: %s; start the process with RT_TIMING_OUTPUT=%s "
                                    "RT_TIMING_INTERVAL=1",
                                    watch->path, strerror(ENOENT), watch->path);
        else
            screen_key(POLL_MS);
    }
    return !watch->error;
}

static bool watch_on_screen(struct watch *watch)
{
    enum order order = BY_DEFAULT;
    bool ok = true, is_stale = true;
    screen_open();
    for (int polls = 0, key = 0; ok && !watch->error && key != 'q' && key != 'Q';) {
        if (is_stale)
            ok = draw(watch, order, true);
        key = screen_key(POLL_MS);
        if (key == BY_SELF || key == BY_TOTAL || key == BY_CALLS || key == BY_ALL_TIME)
            order = key;
        polls = (polls + 1) % REDRAW_POLLS;
        is_stale = refresh(watch) || key || polls == 0;
    }
    screen_close();
    return ok;
}

static bool print_views(struct watch *watch, int views)
{
    bool ok = draw(watch, BY_DEFAULT, false);
    for (int shown = 1; ok && shown < views && !watch->error;) {
        /* Asked first, so that the report written at its exit is not missed. */
        bool was_over = has_ended(watch);
        if (refresh(watch)) {
            ok = draw(watch, BY_DEFAULT, false);
            shown++;
        } else if (was_over) {
            break;
        } else {
            screen_key(POLL_MS);
        }
    }
    return ok;
}

int command_top(const struct options *options)
{
    struct watch watch = {.path = options->operands[0]};
    bool on_screen = !options->count && is_screen(stdout);
    bool ok = await_first_report(&watch, on_screen) &&
              (on_screen ? watch_on_screen(&watch) : print_views(&watch, options->count));
    if (watch.error)
        ok = fail("%s", watch.error);
    free(watch.error);
    rt_timing_snapshot_free(watch.latest);
    rt_timing_snapshot_free(watch.change);
    return ok ? STATUS_OK : STATUS_TROUBLE;
}
