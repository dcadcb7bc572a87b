#include "suite.h"

#include <rt-timing.h>

#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define DEFERRED RT_TIMING_TASK_DEFERRED
#define TIED RT_TIMING_TASK_TIED

enum { NEVER_SEEN = -1 };

static volatile int sink;

/* The posix layer and the minimal build can name only exported functions. */
#if defined(RT_TIMING_POSIX) || defined(RT_TIMING_MINIMAL)
#define JOB_LINKAGE
#else
#define JOB_LINKAGE static
#endif

JOB_LINKAGE void parse_job(void)
{
    sink = 1;
}

JOB_LINKAGE void emit_job(void)
{
    sink = 2;
}

static void record(rt_timing_function function, int64_t ns)
{
    rt_timing_task_record(function, 0, DEFERRED, TIED, ns);
}

static int64_t predict_as(rt_timing_function function, int priority, enum rt_timing_task_kind kind,
                          enum rt_timing_task_type type)
{
    int64_t ns = NEVER_SEEN;
    int known = rt_timing_task_predict(function, priority, kind, type, &ns);
    ck_assert_int_eq(known, ns != NEVER_SEEN);
    return ns;
}

static int64_t predict(rt_timing_function function)
{
    return predict_as(function, 0, DEFERRED, TIED);
}

/* The sums of the tasks of one name, or of all for NULL. */
struct sums {
    int64_t entries, count, total_ns, estimated_ns, error_ns;
};

static struct sums reported(const char *name)
{
    rt_timing_snapshot *snapshot = rt_timing_snapshot_take();
    ck_assert_ptr_nonnull(snapshot);
    struct sums sums = {0};
    const rt_timing_task_stats *task;
    for (int i = 0; (task = rt_timing_snapshot_task(snapshot, i)); i++) {
        if (name && strcmp(task->function, name) != 0)
            continue;
        sums.entries++;
        sums.count += task->count;
        sums.total_ns += task->total_ns;
        sums.estimated_ns += task->estimated_ns;
        sums.error_ns += task->error_ns;
    }
    rt_timing_snapshot_free(snapshot);
    return sums;
}

static void *record_job(void *ns)
{
    record(parse_job, *(int64_t *)ns);
    return NULL;
}

static void on_other_thread(void *(*work)(void *), void *argument)
{
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, work, argument), 0);
    pthread_join(thread, NULL);
}

static void record_on_other_thread(int64_t ns)
{
    on_other_thread(record_job, &ns);
}

START_TEST(first_sample_seeds_the_average)
{
    ck_assert_int_eq(predict(parse_job), NEVER_SEEN);
    record(parse_job, 1000);
    ck_assert_int_eq(predict(parse_job), 1000);
    ck_assert_int_eq(predict(emit_job), NEVER_SEEN);
    record(emit_job, 0);
    ck_assert_int_eq(predict(emit_job), 0);
    record(NULL, 12345678901);
    ck_assert_int_eq(predict(NULL), 12345678901);
}
END_TEST

START_TEST(average_follows_the_weight)
{
    record(parse_job, 1000);
    record(parse_job, 2000);
    ck_assert_int_eq(predict(parse_job), 1250);
    ck_assert_int_eq(rt_timing_task_weight(0.5), 0);
    record(parse_job, 250);
    ck_assert_int_eq(predict(parse_job), 750);
    ck_assert_int_eq(rt_timing_task_weight(1), 0);
    record(parse_job, 7);
    ck_assert_int_eq(predict(parse_job), 7);
}
END_TEST

START_TEST(small_weight_does_not_stall_the_average)
{
    ck_assert_int_eq(rt_timing_task_weight(0.001), 0);
    record(parse_job, 100);
    for (int i = 0; i < 20000; i++)
        record(parse_job, 110);
    ck_assert_int_eq(predict(parse_job), 110);
}
END_TEST

START_TEST(bad_weight_is_refused_and_changes_nothing)
{
    const double bad[] = {0, -0.5, 1.5, NAN, INFINITY};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        ck_assert_int_eq(rt_timing_task_weight(bad[i]), -1);
        ck_assert_int_eq(errno, EINVAL);
    }
    record(parse_job, 0);
    record(parse_job, 400);
    ck_assert_int_eq(predict(parse_job), 100);
}
END_TEST

START_TEST(each_combination_stands_alone)
{
    enum { PRIORITIES = 3, KINDS = 5, TYPES = 2, ALL = PRIORITIES * KINDS * TYPES };
    for (int i = 0; i < ALL; i++) {
        int priority = i / (KINDS * TYPES), kind = i / TYPES % KINDS, type = i % TYPES;
        ck_assert_int_eq(predict_as(parse_job, priority, kind, type), NEVER_SEEN);
        rt_timing_task_record(parse_job, priority, kind, type, i);
        ck_assert_int_eq(predict_as(parse_job, priority, kind, type), i);
    }
    rt_timing_snapshot *snapshot = rt_timing_snapshot_take();
    for (int i = 0; i < ALL; i++) {
        const rt_timing_task_stats *task = rt_timing_snapshot_task(snapshot, i);
        ck_assert_int_eq(task->total_ns,
                         (task->priority * KINDS + task->kind) * TYPES + task->type);
    }
    ck_assert_ptr_null(rt_timing_snapshot_task(snapshot, ALL));
    rt_timing_snapshot_free(snapshot);
}
END_TEST

START_TEST(priority_is_clamped)
{
    rt_timing_task_record(parse_job, -7, DEFERRED, TIED, 10);
    rt_timing_task_record(parse_job, INT32_MAX, DEFERRED, TIED, 20);
    ck_assert_int_eq(predict_as(parse_job, 0, DEFERRED, TIED), 10);
    ck_assert_int_eq(predict_as(parse_job, INT32_MIN, DEFERRED, TIED), 10);
    ck_assert_int_eq(predict_as(parse_job, RT_TIMING_MAX_PRIORITY, DEFERRED, TIED), 20);
    ck_assert_int_eq(predict_as(parse_job, RT_TIMING_MAX_PRIORITY - 1, DEFERRED, TIED), NEVER_SEEN);
}
END_TEST

START_TEST(misuse_is_counted_and_records_nothing)
{
    record(parse_job, -1);
    rt_timing_task_record(parse_job, 0, 5, TIED, 1);
    rt_timing_task_record(parse_job, 0, DEFERRED, 2, 1);
    ck_assert_int_eq(predict_as(parse_job, 0, -1, TIED), NEVER_SEEN);
    ck_assert_int_eq(reported(NULL).entries, 0);
    rt_timing_snapshot *snapshot = rt_timing_snapshot_take();
    ck_assert_int_eq(rt_timing_snapshot_problem(snapshot, 0)->count, 4);
    rt_timing_snapshot_free(snapshot);
}
END_TEST

START_TEST(huge_times_do_not_overflow)
{
    record(parse_job, INT64_MAX);
    record(parse_job, INT64_MAX);
    ck_assert_int_eq(predict(parse_job), INT64_MAX);
    ck_assert_int_eq(reported("parse_job").total_ns, INT64_MAX);
}
END_TEST

START_TEST(reports_merge_threads_and_keep_their_tables)
{
    record(parse_job, 100);
    record_on_other_thread(300);
    for (int round = 0; round < 2; round++) {
        struct sums sums = reported("parse_job");
        ck_assert_int_eq(sums.entries, 1);
        ck_assert_int_eq(sums.count, 2);
        ck_assert_int_eq(sums.total_ns, 400);
        ck_assert_int_eq(predict(parse_job), 100);
    }
}
END_TEST

START_TEST(reset_clears_the_sums_and_keeps_predictions)
{
    record(parse_job, 100);
    ck_assert_int_eq(rt_timing_reset(), 0);
    ck_assert_int_eq(reported(NULL).count, 0);
    ck_assert_int_eq(predict(parse_job), 100);
}
END_TEST

START_TEST(submitter_gets_the_workers_predictions)
{
    ck_assert_int_eq(predict(parse_job), NEVER_SEEN);
    record_on_other_thread(1000);
    ck_assert_int_eq(predict(parse_job), 1000);
    record_on_other_thread(2000);
    ck_assert_int_eq(predict(parse_job), 1250);
    ck_assert_int_eq(reported("parse_job").count, 2);

    record(parse_job, 40);
    ck_assert_int_eq(predict(parse_job), 40);
}
END_TEST

START_TEST(forked_child_starts_from_nothing)
{
    record_on_other_thread(1000);
    ck_assert_int_eq(predict(parse_job), 1000);
    pid_t child = fork();
    if (child == 0) {
        int was_known = rt_timing_task_predict(parse_job, 0, DEFERRED, TIED, NULL);
        record(parse_job, 5);
        _exit(was_known ? 0 : (int)reported("parse_job").total_ns);
    }
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_int_eq(WEXITSTATUS(status), 5);
}
END_TEST

static pthread_barrier_t meeting;

static void *record_often_then_idle(void *unused)
{
    for (int i = 0; i < 100; i++)
        record(parse_job, 1000);
    pthread_barrier_wait(&meeting);
    pthread_barrier_wait(&meeting);
    return unused;
}

START_TEST(submitter_leaves_a_worker_that_has_stopped)
{
    ck_assert_int_eq(predict(parse_job), NEVER_SEEN);
    pthread_t idler;
    pthread_barrier_init(&meeting, NULL, 2);
    ck_assert_int_eq(pthread_create(&idler, NULL, record_often_then_idle, NULL), 0);
    pthread_barrier_wait(&meeting);
    ck_assert_int_eq(predict(parse_job), 1000);

    record_on_other_thread(50);
    for (int i = 0; i < 16; i++)
        predict(parse_job);
    ck_assert_int_eq(predict(parse_job), 50);
    pthread_barrier_wait(&meeting);
    pthread_join(idler, NULL);
}
END_TEST

enum { FUNCTIONS = 10000, WRITERS = 2, ROUNDS = 10, RUN_NS = 7 };

/* An address in no module, as code made at run time has. */
static rt_timing_function made_up(uintptr_t number)
{
    return (rt_timing_function)(16 * (number + 1));
}

static void *record_many(void *unused)
{
    for (int i = 0; i < FUNCTIONS; i++)
        record(made_up(i), i);
    return unused;
}

START_TEST(submitter_follows_a_worker_whose_table_has_grown)
{
    ck_assert_int_eq(rt_timing_task_weight(1), 0);
    ck_assert_int_eq(predict(parse_job), NEVER_SEEN);
    record_on_other_thread(1000);
    ck_assert_int_eq(predict(parse_job), 1000);
    on_other_thread(record_many, NULL);
    record_on_other_thread(2000);
    for (int i = 0; i < 16; i++)
        predict(parse_job);
    ck_assert_int_eq(predict(parse_job), 2000);
}
END_TEST

START_TEST(ten_thousand_functions_keep_their_own_figures)
{
    record_many(NULL);
    int wrong = 0;
    for (int i = 0; i < FUNCTIONS; i++) {
        int64_t ns = NEVER_SEEN;
        wrong += !rt_timing_task_predict(made_up(i), 0, DEFERRED, TIED, &ns) || ns != i;
    }
    ck_assert_int_eq(wrong, 0);
    ck_assert_int_eq(reported(NULL).entries, FUNCTIONS);
    ck_assert_int_eq(reported("0x100").total_ns, 15);
}
END_TEST

static atomic_int writers_done;

static void *record_rounds(void *unused)
{
    for (int i = 0; i < ROUNDS * FUNCTIONS; i++)
        record(made_up(i % FUNCTIONS), RUN_NS);
    writers_done++;
    return unused;
}

START_TEST(readers_see_whole_runs_while_tables_grow)
{
    pthread_t writers[WRITERS];
    for (int i = 0; i < WRITERS; i++)
        ck_assert_int_eq(pthread_create(&writers[i], NULL, record_rounds, NULL), 0);
    for (int i = 0; writers_done < WRITERS; i++) {
        struct sums sums = reported(NULL);
        ck_assert_int_eq(sums.total_ns, RUN_NS * sums.count);
        int64_t ns = predict(made_up(i % FUNCTIONS));
        ck_assert(ns == NEVER_SEEN || ns == RUN_NS);
    }
    for (int i = 0; i < WRITERS; i++)
        pthread_join(writers[i], NULL);
    ck_assert_int_eq(reported(NULL).count, WRITERS * ROUNDS * FUNCTIONS);
}
END_TEST

START_TEST(host_can_name_a_function)
{
    record(made_up(0), 5);
    ck_assert_str_eq(rt_timing_function_name(made_up(0)), "0x10");
    ck_assert_int_eq(rt_timing_name_function(made_up(0), "compiled loop"), 0);
    ck_assert_int_eq(reported("compiled loop").total_ns, 5);
    ck_assert_int_eq(rt_timing_name_function(made_up(0), ""), -1);
    ck_assert_int_eq(rt_timing_name_function(made_up(0), NULL), -1);
    ck_assert_str_eq(rt_timing_function_name(made_up(0)), "compiled loop");
}
END_TEST

#ifndef RT_TIMING_MINIMAL
static bool report_holds(const char *format, const char *text)
{
    char report[8192] = "";
    FILE *file = fmemopen(report, sizeof report - 1, "w");
    ck_assert_int_eq(rt_timing_report(file, format), 0);
    fclose(file);
    return strstr(report, text) != NULL;
}

START_TEST(estimate_is_marked_and_predicts_nothing)
{
    rt_timing_task_estimate(parse_job, 0, DEFERRED, TIED, 7, 70, 7);
    ck_assert_int_eq(predict(parse_job), NEVER_SEEN);
    rt_timing_reset();
    record(parse_job, 1000);
    rt_timing_task_estimate(parse_job, 0, DEFERRED, TIED, 30, 2500, 150);
    rt_timing_task_estimate(parse_job, 0, DEFERRED, TIED, 0, 500, 50);
    rt_timing_task_estimate(parse_job, 0, DEFERRED, TIED, -1, 500, 50);
    struct sums sums = reported("parse_job");
    ck_assert_mem_eq(&sums, (&(struct sums){1, 31, 4000, 3000, 200}), sizeof sums);
    ck_assert_int_eq(predict(parse_job), 1000);
    ck_assert(report_holds("table", "31 runs) (estimate) +/-5.0%"));
    ck_assert(report_holds("json", "\"estimated_ns\": 3000, \"error_ns\": 200"));
}
END_TEST

static int64_t clock_ns;

static int read_clock(int64_t *cpu_ns, int64_t *wall_ns)
{
    *cpu_ns = *wall_ns = clock_ns;
    return 0;
}

static rt_timing_timer_stats figures_of(const char *name)
{
    rt_timing_snapshot *snapshot = rt_timing_snapshot_take();
    rt_timing_timer_stats figures = *rt_timing_snapshot_find(snapshot, name);
    rt_timing_snapshot_free(snapshot);
    return figures;
}

START_TEST(run_in_parts_is_counted_once)
{
    rt_timing_set_clock(read_clock);
    int job = rt_timing_timer("job"), other = rt_timing_timer("other");
    rt_timing_push(job);
    clock_ns += 10;
    rt_timing_next(other);
    clock_ns += 100;
    rt_timing_next(job);
    rt_timing_continued();
    rt_timing_enable("-other");
    rt_timing_push(other);
    rt_timing_continued();
    clock_ns += 20;
    rt_timing_unwind(0);
    ck_assert_int_eq(figures_of("job").count, 1);
    ck_assert_int_eq(figures_of("job").wall_ns, 30);
    ck_assert_int_eq(figures_of("job").longest_ns, RT_TIMING_UNKNOWN);
    ck_assert_int_eq(figures_of("other").count, 1);
    ck_assert_int_eq(figures_of("other").longest_ns, 100);
}
END_TEST

START_TEST(hosts_estimate_comes_out_of_the_zone_around_it)
{
    rt_timing_set_clock(read_clock);
    int job = rt_timing_timer("job");
    rt_timing_push(rt_timing_timer("worker"));
    clock_ns += 1000;
    rt_timing_estimate(job, 0, 600, 40);
    ck_assert_int_eq(figures_of("job").self_ns, 600);
    ck_assert_int_eq(figures_of("job").error_ns, 40);
    ck_assert_int_eq(figures_of("worker").self_ns, 400);

    rt_timing_estimate(job, 25, 700, 10);
    rt_timing_timer_stats figures = figures_of("job");
    ck_assert_int_eq(figures.count, 25);
    ck_assert_int_eq(figures.estimated_ns, 1000);
    ck_assert_int_eq(figures.error_ns, 40 + 10 + 300);
    ck_assert_int_eq(figures.wall_ns, RT_TIMING_UNKNOWN);
    ck_assert_int_eq(figures_of("worker").total_ns, 1000);
}
END_TEST

START_TEST(estimate_with_no_place_in_the_tree_is_unknown)
{
    int job = rt_timing_timer("job");
    rt_timing_limit_paths(0);
    rt_timing_push(job);
    rt_timing_estimate(job, 25, 700, 10);
    ck_assert_int_eq(figures_of("job").count, 26);
    ck_assert_int_eq(figures_of("job").total_ns, RT_TIMING_UNKNOWN);
}
END_TEST

START_TEST(host_declares_its_own_cost)
{
    int job = rt_timing_timer("job");
    rt_timing_probe_cost(job, 300);
    rt_timing_probe_cost(job, 40);
    rt_timing_probe_cost(job, -1);
    ck_assert_int_eq(figures_of("job").probe_ns, 340);
}
END_TEST
#endif

Suite *test_suite(void)
{
    Suite *suite = suite_create("tasks");
    TCase *group = add_case(suite, "prediction");
    tcase_add_test(group, first_sample_seeds_the_average);
    tcase_add_test(group, average_follows_the_weight);
    tcase_add_test(group, small_weight_does_not_stall_the_average);
    tcase_add_test(group, bad_weight_is_refused_and_changes_nothing);
    tcase_add_test(group, each_combination_stands_alone);
    tcase_add_test(group, priority_is_clamped);
    tcase_add_test(group, submitter_gets_the_workers_predictions);
    tcase_add_test(group, submitter_leaves_a_worker_that_has_stopped);
    tcase_add_test(group, submitter_follows_a_worker_whose_table_has_grown);

    group = add_case(suite, "reports");
    tcase_add_test(group, misuse_is_counted_and_records_nothing);
    tcase_add_test(group, huge_times_do_not_overflow);
    tcase_add_test(group, reports_merge_threads_and_keep_their_tables);
    tcase_add_test(group, reset_clears_the_sums_and_keeps_predictions);
    tcase_add_test(group, ten_thousand_functions_keep_their_own_figures);
    tcase_add_test(group, readers_see_whole_runs_while_tables_grow);
    tcase_add_test(group, forked_child_starts_from_nothing);
    tcase_add_test(group, host_can_name_a_function);
#ifndef RT_TIMING_MINIMAL
    tcase_add_test(group, estimate_is_marked_and_predicts_nothing);

    group = add_case(suite, "schedulers");
    tcase_add_test(group, run_in_parts_is_counted_once);
    tcase_add_test(group, hosts_estimate_comes_out_of_the_zone_around_it);
    tcase_add_test(group, estimate_with_no_place_in_the_tree_is_unknown);
    tcase_add_test(group, host_declares_its_own_cost);
#endif
    return suite;
}
