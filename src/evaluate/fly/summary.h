/* What a run's trials come to. */
#ifndef ALIGHT_EVALUATE_FLY_SUMMARY_H
#define ALIGHT_EVALUATE_FLY_SUMMARY_H

#include "evaluate/fly/trial.h"

#include <jansson.h>

typedef struct {
    char *ending;
    int landable, not_landable;
} ending_tally;

/* A figure of no trials is NAN. */
typedef struct {
    const trial_settings *settings;
    const trial_result *results;
    int trials, landable, landed, astray, unsafe;
    double miss_median_m, miss_p95_m; /* of every touchdown in a world with a pad, on it or not */
    int walk_ins;                     /* that a frame showed */
    double sink_max_m;
    double landing_median_s;
    GArray *endings; /* of ending_tally, the commonest first */
} trials_summary;

/* Borrows the settings and the results. */
trials_summary summary_make(const trial_settings *settings, const trial_result *results, int count);
void summary_clear(trials_summary *summary);

/* A new reference; docs/fly.md has its fields. */
json_t *summary_json(const trials_summary *summary);

/* A few sentences, to free with g_free. */
char *summary_text(const trials_summary *summary);

#endif
