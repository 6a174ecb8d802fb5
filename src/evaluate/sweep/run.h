/* A sweep from start to end, on every rank of a group. Each call waits for all ranks, and fails on
 * all or on none. */
#ifndef ALIGHT_EVALUATE_SWEEP_RUN_H
#define ALIGHT_EVALUATE_SWEEP_RUN_H

#include "evaluate/sweep/crew.h"
#include "run/ranks.h"

typedef struct {
    const sweep_plan *plan; /* settled */
    const sweep_model *models;
    int model_count;
    const char *folder;
    bool dry;    /* writes nothing, and needs no folder */
    int threads; /* of this rank */
    const rank_group *ranks;
} sweep_options;

typedef struct {
    sweep_options options;
    sweep_log log;
    sweep_crew *crew;
    json_t *about;   /* as in run.json */
    bool *done;      /* by frame */
    int done_before; /* frames that the folder held */
    bool is_new;
    int lock;
} sweep_run;

/* Opens the models and claims the folder. Close the run whatever the result. */
alight_status run_open(sweep_run *run, const sweep_options *options, alight_error *error);
void run_close(sweep_run *run);

typedef struct {
    double frames_per_s, left_s; /* the rate is NAN if no frame was left to time */
} sweep_estimate;

/* Takes a few of the frames, with all threads of all ranks, and times them. */
alight_status run_estimate(sweep_run *run, crew_progress *progress, sweep_estimate *estimate,
                           alight_error *error);

/* Takes the other frames, and merges the log. */
alight_status run_finish(sweep_run *run, crew_progress *progress, alight_error *error);

#endif
