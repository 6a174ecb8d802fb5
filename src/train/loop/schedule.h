/* How far a run has come, and its learning rate there. Pure functions: the loop reads the clock. */
#ifndef ALIGHT_TRAIN_LOOP_SCHEDULE_H
#define ALIGHT_TRAIN_LOOP_SCHEDULE_H

#include "train/loop/settings.h"

/* For the step that takes the run from the share `done` to `done + stride`. */
double schedule_rate(const train_settings *settings, double done, double stride);

/* How much of the weights' average is kept at a step, from 1. Early weights are soon forgotten. */
double schedule_average(const train_settings *settings, int64_t step);

/* The clock of a run, over all its sittings. */
typedef struct {
    double spent_s;
    double share;                      /* of the schedule that --minutes has used up */
    double delivery_s;                 /* foreseen for export and scoring, at the first pace */
    double first_pace_s, pace_s;       /* of a step: early on, and lately */
    double validation_s, checkpoint_s; /* the latest of each */
} time_budget;

/* Notes how long a step took; step counts from 1 in each sitting. */
void budget_pace(time_budget *budget, int64_t step, double step_s);

/* What follows the last step: validation, checkpoint and delivery. */
double budget_reserve_s(const time_budget *budget);

/* Moves the clock to spent_s. The rest of the schedule is spread over the time that is left, so the
 * share never falls back, and reaches 1 on time whatever the machine's speed does. */
void budget_spend(time_budget *budget, double spent_s, double limit_s);

#endif
