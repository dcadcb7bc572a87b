#include "compare/speed.h"

#include "compare/significance.h"
#include "support.h"

#include <math.h>
#include <stdlib.h>

enum {
    LEAST_STEPS = 5, /* of the clock, in a witness's median */
    PEERS = 3,       /* so that one of them may have changed */
    NEIGHBOURS = 17  /* among which they are chosen */
};

/* A run that is further off than this is an outlier, however far. */
#define MOST_DISTANCE 0.15

void take_logarithms(double *series, const int64_t *values, int count, int64_t step)
{
    for (int run = 0; run < count; run++)
        series[run] = log(fmax((double)values[run], (double)step / 2));
}

static void add_witness(struct speed *speed, const struct row *row, int64_t step_ns)
{
    struct summary summary = summarize(row->values, speed->run_count);
    if (summary.least == 0 || summary.median / LEAST_STEPS < step_ns)
        return;
    double *series = witness_at(speed, speed->witness_count);
    take_logarithms(series, row->values, speed->run_count, step_ns);
    for (int run = 0; run < speed->run_count; run++)
        series[run] -= log((double)summary.median);
    speed->owners[speed->witness_count++] = row->owner;
}

void speed_measure(struct speed *speed, const struct rows *own_times, int64_t step_ns)
{
    int run_count = own_times->run_count, most = 0;
    for (int i = 0; i < own_times->count; i++)
        most += own_times->rows[i].values != NULL;
    *speed = (struct speed){.run_count = run_count,
                            .owners = new_array(most, sizeof *speed->owners),
                            .witnesses = new_array(most, run_count * sizeof(double)),
                            .common = new_array(run_count, sizeof(double))};
    for (int i = 0; i < own_times->count; i++)
        if (own_times->rows[i].values)
            add_witness(speed, &own_times->rows[i], step_ns);
    if (speed->witness_count <= PEERS)
        speed->witness_count = 0;

    double *column = new_array(speed->witness_count, sizeof *column);
    for (int run = 0; speed->witness_count > 0 && run < run_count; run++) {
        for (int i = 0; i < speed->witness_count; i++)
            column[i] = witness_at(speed, i)[run];
        speed->common[run] = median_of(column, speed->witness_count);
    }
    free(column);
}

void speed_free(struct speed *speed)
{
    free(speed->owners);
    free(speed->witnesses);
    free(speed->common);
}

static double scatter(const double *sorted, int count)
{
    double median = (sorted[(count - 1) / 2] + sorted[count / 2]) / 2, sum = 0;
    for (int i = 0; i < count; i++)
        sum += fmin(fabs(sorted[i] - median), MOST_DISTANCE);
    return sum;
}

/* The differences may lie at two levels, since the series itself may have changed. */
static double unlikeness(const double *series, const double *witness, int count, double *room)
{
    for (int run = 0; run < count; run++)
        room[run] = series[run] - witness[run];
    sort_numbers(room, count);
    return scatter(room, count / 2) + scatter(room + count / 2, count - count / 2);
}

/* Timers are listed as they were made, so neighbours in the list tend to run close in time. */
static int first_neighbour(const struct speed *speed, int owner)
{
    int low = 0, high = speed->witness_count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (speed->owners[middle] < owner)
            low = middle + 1;
        else
            high = middle;
    }
    int first = smaller(low - NEIGHBOURS / 2, speed->witness_count - NEIGHBOURS);
    return first > 0 ? first : 0;
}

void speed_of_peers(const struct speed *speed, int owner, const double *series, double *peers)
{
    struct {
        double unlikeness;
        const double *series;
    } best[PEERS + 1];
    for (int i = 0; i < PEERS; i++) {
        best[i].unlikeness = INFINITY;
        best[i].series = speed->common;
    }
    int first = first_neighbour(speed, owner);
    for (int i = first; i < smaller(first + NEIGHBOURS, speed->witness_count); i++) {
        if (speed->owners[i] == owner)
            continue;
        double found = unlikeness(series, witness_at(speed, i), speed->run_count, peers);
        int place = PEERS;
        for (; place > 0 && found < best[place - 1].unlikeness; place--)
            best[place] = best[place - 1];
        best[place].unlikeness = found;
        best[place].series = witness_at(speed, i);
    }
    for (int run = 0; run < speed->run_count; run++) {
        double speeds[PEERS];
        for (int i = 0; i < PEERS; i++)
            speeds[i] = best[i].series[run];
        peers[run] = median_of(speeds, PEERS);
    }
}
