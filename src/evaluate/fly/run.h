/* Many trials, shared among threads and ranks. Every rank ends up with all the results. */
#ifndef ALIGHT_EVALUATE_FLY_RUN_H
#define ALIGHT_EVALUATE_FLY_RUN_H

#include "evaluate/fly/trial.h"
#include "run/ranks.h"

typedef struct {
    const trial_settings *settings;
    long first;
    int count;
    const alight_options *scanning; /* one for each thread, each with models of its own */
    int threads;
    const rank_group *ranks;
    const trial_watcher *watcher; /* of the first trial, which rank 0 flies; goes_on is for all */
    /* Called on any thread, one at a time, with how many of its own this rank has flown. */
    void (*ended)(const trial_result *result, int done, int share);
} trials_plan;

/* Fills `count` results, in the order of their numbers. After a stop or a failure, *flown of them
 * hold: those before the first that did not end, since later ones would favour short flights. */
alight_status trials_fly(const trials_plan *plan, trial_result *results, int *flown,
                         alight_error *error);

#endif
