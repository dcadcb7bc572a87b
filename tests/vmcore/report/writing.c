/* Choosing a format, and what happens when the file or the memory fails. */
#include "render.h"
#include "report/escape.h"
#include "report/report.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

/* Sanitizers make every frame larger. */
#ifndef __has_feature
#define __has_feature(feature) 0
#endif
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || \
    __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
enum { SMALL_STACK = 2 << 20 };
#else
enum { SMALL_STACK = 16 << 10 };
#endif

START_TEST(formats_are_found_in_any_case)
{
    ck_assert_str_eq(rtt_format_named("PromEtheus")->name, "prometheus");
    ck_assert_ptr_null(rtt_format_named("jso"));
    ck_assert_ptr_null(rtt_format_named("jsonl"));
    ck_assert_str_eq(rtt_format_of_path("a.b/RUN.JSON")->name, "json");
    ck_assert_str_eq(rtt_format_of_path("run.trace.json")->name, "trace");
    ck_assert_str_eq(rtt_format_of_path("run.pb.gz")->name, "pprof");
    ck_assert_ptr_null(rtt_format_of_path("run.json/x"));
    ck_assert_ptr_null(rtt_format_of_path(""));
}
END_TEST

static int error_of_report(FILE *file, const char *format)
{
    rt_timing_snapshot *snapshot = sample_named("full");
    errno = 0;
    int result = rt_timing_snapshot_report(snapshot, file, format);
    int error = errno;
    ck_assert_int_eq(result, error ? -1 : 0);
    rt_timing_snapshot_free(snapshot);
    return error;
}

START_TEST(bad_arguments_write_nothing)
{
    FILE *file = tmpfile();
    ck_assert_int_eq(error_of_report(file, "xml"), EINVAL);
    ck_assert_int_eq(error_of_report(file, NULL), EINVAL);
    ck_assert_int_eq(error_of_report(NULL, "json"), EINVAL);
    ck_assert_int_eq(rt_timing_snapshot_report(NULL, file, "json"), -1);
    ck_assert_int_eq(ftell(file), 0);
    fclose(file);
}
END_TEST

START_TEST(a_full_disk_is_returned_and_named_later)
{
    for (const struct rtt_format *format = rtt_formats; format->name; format++) {
        FILE *file = fopen("/dev/full", "w");
        ck_assert_int_eq(error_of_report(file, format->name), ENOSPC);
        fclose(file);
    }
    assert_contains(render(rt_timing_snapshot_take(), "table"), "rt-timing: write-failed: ");
}
END_TEST

static void *write_every_format(void *snapshot)
{
    FILE *file = fopen("/dev/null", "w");
    const struct rtt_format *format = rtt_formats;
    while (format->name && rt_timing_snapshot_report(snapshot, file, format->name) == 0)
        format++;
    fclose(file);
    return (void *)format->name;
}

/* The longest chain of totals that the formats follow, with a costly probe and a problem. */
static rt_timing_snapshot *chain_of_totals(void)
{
    rt_timing_snapshot *snapshot = sample_named("full");
    for (int i = 0, parent = -1; i < 65; i++)
        parent = sample_row(snapshot, "total", NULL, parent, MS);
    snapshot->timers[0].count = snapshot->timers[0].probe_ns = 10 * MS;
    return snapshot;
}

static void assert_fits_a_small_stack(rt_timing_snapshot *snapshot)
{
    pthread_attr_t small;
    pthread_t thread;
    void *failed;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small,
                              SMALL_STACK > PTHREAD_STACK_MIN ? SMALL_STACK : PTHREAD_STACK_MIN);
    ck_assert_int_eq(pthread_create(&thread, &small, write_every_format, snapshot), 0);
    pthread_join(thread, &failed);
    pthread_attr_destroy(&small);
    ck_assert_pstr_eq(failed, NULL);
    rt_timing_snapshot_free(snapshot);
}

START_TEST(every_format_fits_a_small_stack)
{
    assert_fits_a_small_stack(chain_of_totals());
    assert_fits_a_small_stack(sample_crowd(3000));
    for (const struct sample *sample = samples; sample->name; sample++)
        assert_fits_a_small_stack(sample->make());
}
END_TEST

static FILE *closed_pipe(void)
{
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    close(ends[0]);
    return fdopen(ends[1], "w");
}

START_TEST(a_closed_pipe_does_not_kill)
{
    signal(SIGPIPE, SIG_DFL);
    for (const struct rtt_format *format = rtt_formats; format->name; format++) {
        FILE *file = closed_pipe();
        ck_assert_int_eq(error_of_report(file, format->name), EPIPE);
        fclose(file);
    }
    sigset_t blocked;
    sigprocmask(SIG_BLOCK, NULL, &blocked);
    ck_assert(!sigismember(&blocked, SIGPIPE));
}
END_TEST

START_TEST(the_hosts_own_pending_signal_stays)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGPIPE);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    raise(SIGPIPE);
    FILE *file = closed_pipe();
    ck_assert_int_eq(error_of_report(file, "json"), EPIPE);
    fclose(file);
    ck_assert_int_eq(sigtimedwait(&signals, NULL, &(struct timespec){0}), SIGPIPE);
    sigprocmask(SIG_UNBLOCK, &signals, NULL);
}
END_TEST

START_TEST(a_limit_on_file_size_does_not_kill)
{
    rt_timing_snapshot *snapshot = sample_named("full");
    FILE *file = tmpfile();
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    /* No check under the limit: Check writes to a file too. */
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, usual.rlim_max});
    int error = rtt_report_write(snapshot, file, rtt_format_named("html"), NULL);
    fclose(file);
    setrlimit(RLIMIT_FSIZE, &usual);
    ck_assert_int_eq(error, EFBIG);
    rt_timing_snapshot_free(snapshot);
}
END_TEST

/* The formats take all their memory from calloc, which the linker sends here. */
static int allocations_until_failure = -1;
void *__real_calloc(size_t count, size_t size);

void *__wrap_calloc(size_t count, size_t size)
{
    if (allocations_until_failure >= 0 && allocations_until_failure-- == 0)
        return NULL;
    return __real_calloc(count, size);
}

static void fail_each_allocation(const rt_timing_snapshot *snapshot, FILE *file,
                                 const struct rtt_format *format)
{
    struct rtt_report_options options = {.baseline = snapshot};
    bool has_failed = true;
    for (int allowed = 0; has_failed; allowed++) {
        allocations_until_failure = allowed;
        int error = rtt_report_write(snapshot, file, format, &options);
        has_failed = allocations_until_failure < 0;
        allocations_until_failure = -1;
        ck_assert_int_eq(error, has_failed ? ENOMEM : 0);
    }
}

START_TEST(every_sample_survives_each_allocation_failing)
{
    FILE *file = fopen("/dev/null", "w");
    for (const struct sample *sample = samples; sample->name; sample++) {
        rt_timing_snapshot *snapshot = sample->make();
        for (const struct rtt_format *format = rtt_formats; format->name; format++)
            fail_each_allocation(snapshot, file, format);
        rt_timing_snapshot_free(snapshot);
    }
    fclose(file);
}
END_TEST

START_TEST(colour_comes_only_when_asked_for)
{
    rt_timing_snapshot *snapshot = sample_named("full");
    char text[4096] = "";
    FILE *file = fmemopen(text, sizeof text, "w");
    struct rtt_report_options options = {.colour = true};
    ck_assert_int_eq(rtt_report_write(snapshot, file, rtt_format_named("tree"), &options), 0);
    fclose(file);
    assert_contains(text, "\033[1mCounters\033[0m\n");
    const char *plain = render(snapshot, "tree");
    assert_lacks(plain, "\033");
}
END_TEST

/* An escape that can be undone keeps distinct texts distinct. */
START_TEST(any_text_comes_back_from_its_escape)
{
    static const char alphabet[] = "\\\\xx05cf; #\n\033\xc2\x9b\xe2\x80\xa8\xf0\xff";
    unsigned seed = 1;
    for (int round = 0; round < 20000; round++) {
        char text[10] = "";
        for (int i = rand_r(&seed) % 9; i >= 0; i--)
            text[i] = alphabet[rand_r(&seed) % (sizeof alphabet - 1)];
        struct rtt_sink out = {0};
        rtt_put_frame(&out, text);
        bool is_clean = !strpbrk(out.buffer, ";\n\033\xff");
        rtt_report_unescape(out.buffer);
        if (!is_clean || strcmp(out.buffer, text) != 0)
            ck_abort_msg("round %d", round);
    }
}
END_TEST

void add_writing_tests(Suite *suite)
{
    TCase *group = add_case(suite, "writing");
    tcase_add_test(group, formats_are_found_in_any_case);
    tcase_add_test(group, bad_arguments_write_nothing);
    tcase_add_test(group, a_full_disk_is_returned_and_named_later);
    tcase_add_test(group, every_format_fits_a_small_stack);
    tcase_add_test(group, a_closed_pipe_does_not_kill);
    tcase_add_test(group, the_hosts_own_pending_signal_stays);
    tcase_add_test(group, a_limit_on_file_size_does_not_kill);
    tcase_add_test(group, every_sample_survives_each_allocation_failing);
    tcase_add_test(group, colour_comes_only_when_asked_for);
    tcase_add_test(group, any_text_comes_back_from_its_escape);
}
