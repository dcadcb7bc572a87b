#include "input/periodic.h"

#include "snapshot/store.h"
#include "support.h"

#include <stdlib.h>
#include <string.h>

/* Older reports do not say when they started, and a process id may have been used again. So these
 * must also have grown in every count. */
static bool has_only_grown(const rt_timing_snapshot *later, const rt_timing_snapshot *earlier)
{
    for (int i = 0; i < earlier->timer_count; i++) {
        const rt_timing_timer_stats *old = &earlier->timers[i];
        const rt_timing_timer_stats *now = rt_timing_snapshot_find(later, old->name);
        if (!now || (now->count >= 0 && now->count < old->count))
            return false;
    }
    return later->totals.elapsed_ns > earlier->totals.elapsed_ns &&
           later->totals.cpu_ns >= earlier->totals.cpu_ns;
}

bool report_follows(const rt_timing_snapshot *later, const rt_timing_snapshot *earlier)
{
    int64_t start_ns = rtt_snapshot_start(later);
    if (later->process != earlier->process || start_ns != rtt_snapshot_start(earlier) ||
        earlier->totals.elapsed_ns < 0 || later->totals.elapsed_ns < earlier->totals.elapsed_ns)
        return false;
    return rtt_clocks_agree(later, earlier) && (start_ns >= 0 || has_only_grown(later, earlier));
}

void inherit_history(rt_timing_snapshot *later, rt_timing_snapshot *earlier)
{
    if (later->span_count > 0)
        return;
    succeed(earlier->span_count > 0 || rtt_snapshot_continue_history(earlier, NULL));
    succeed(rtt_snapshot_continue_history(later, earlier));
}

/* Frees the snapshot. */
static bool pass_on(const struct periodic_reports *reports, rt_timing_snapshot *snapshot)
{
    struct stored_report report = {.snapshot = snapshot};
    bool ok = reports->visitor->report(reports->visitor->data, &report, reports->file);
    stored_free(&report);
    return ok;
}

static rt_timing_snapshot *take_out(struct periodic_reports *reports, int at)
{
    rt_timing_snapshot *snapshot = reports->latest[at];
    for (reports->count--; at < reports->count; at++)
        reports->latest[at] = reports->latest[at + 1];
    return snapshot;
}

static char *identity_of(const rt_timing_snapshot *snapshot)
{
    return new_text("%lld %lld", (long long)snapshot->process,
                    (long long)rtt_snapshot_start(snapshot));
}

static bool make_room(struct periodic_reports *reports)
{
    rt_timing_snapshot *oldest = take_out(reports, 0);
    char *identity = identity_of(oldest);
    if (!reports->passed_on)
        reports->passed_on = must(json_object());
    succeed(rtt_snapshot_start(oldest) < 0 ||
            json_object_set_new(reports->passed_on, identity, json_null()) == 0);
    free(identity);
    return pass_on(reports, oldest);
}

static bool was_passed_on(const struct periodic_reports *reports,
                          const rt_timing_snapshot *snapshot)
{
    char *identity = identity_of(snapshot);
    bool is_there = json_object_get(reports->passed_on, identity) != NULL;
    free(identity);
    return is_there;
}

bool periodic_add(struct periodic_reports *reports, struct stored_report *report)
{
    rt_timing_snapshot *snapshot = report->snapshot;
    if (snapshot->process < 0 || snapshot->totals.processes > 1 || report->run_count > 0)
        return reports->visitor->report(reports->visitor->data, report, reports->file);
    if (was_passed_on(reports, snapshot))
        return fail("%s: more than %d other processes report between two reports of process %lld; "
                    "give each process a file of its own, with %%p in its name",
                    reports->file, MAX_INTERLEAVED - 1, (long long)snapshot->process);
    for (int i = reports->count - 1; i >= 0; i--) {
        if (!report_follows(snapshot, reports->latest[i]))
            continue;
        rt_timing_snapshot *earlier = take_out(reports, i);
        inherit_history(snapshot, earlier);
        rt_timing_snapshot_free(earlier);
        break;
    }
    if (reports->count == MAX_INTERLEAVED && !make_room(reports))
        return false;
    reports->latest[reports->count++] = snapshot;
    report->snapshot = NULL;
    return true;
}

bool periodic_end(struct periodic_reports *reports, bool ok)
{
    for (int i = 0; i < reports->count; i++) {
        if (ok)
            ok = pass_on(reports, reports->latest[i]);
        else
            rt_timing_snapshot_free(reports->latest[i]);
    }
    json_decref(reports->passed_on);
    return ok;
}
