/* What the slope, height and confirm tasks share: one number for each sample. */
#ifndef ALIGHT_TRAIN_TASKS_REGRESS_H
#define ALIGHT_TRAIN_TASKS_REGRESS_H

#include "evaluate/values.h"
#include "train/tasks/kind.h"

typedef enum { LOSS_SQUARED, LOSS_ABSOLUTE, LOSS_RELATIVE } regression_loss;

/* The first member of each of those tasks' own. */
typedef struct {
    regression_loss loss;
    GArray *answers; /* of scored_value */
} regression;

/* The losses up to `last` may be chosen by name. */
alight_status regress_open(train_task *task, const char *loss, regression_loss preset,
                           regression_loss last, alight_error *error);
void regress_close(train_task *task);

/* A positive setting of the model that is fine-tuned, which must go on seeing the same. */
double inherited_number(const task_options *options, const char *key, double otherwise);

/* Sets the task's target from the training labels. */
void regress_aim(train_task *task, const double *labels, int count);

double regress_loss(train_task *task, const task_batch *batch, const float *const *outputs,
                    float *const *gradients, const rank_group *ranks);

/* An answer of NAN counts as 0. */
void regress_answer(train_task *task, const task_sample *sample, double truth, double value);

/* Scores the answers, and forgets them. */
value_figures regress_figures(train_task *task);

/* What an augmented sample shows of its picture. */
typedef struct {
    alight_box window; /* in the decoded picture, before it is turned about its centre */
    int quarter_turns;
    double further_rad;
    bool mirrored;
    tint colour;
} regress_view;

/* A sample that is a window. Its source is `reach` times as wide, with up to `detail` pixels for
 * each of the input's. */
void regress_plan_crop(const train_task *task, alight_box window, double reach, double detail,
                       task_sample *sample);

/* That window, shifted, zoomed and mirrored as far as the task augments. */
regress_view regress_draw_crop(const train_task *task, const task_sample *sample, double max_shift,
                               double max_zoom, random_stream *random);

/* The source must hold all that the turned window covers. */
alight_status regress_paint(const train_task *task, const regress_view *view, task_slot *slot,
                            const planes *canvas, alight_error *error);

/* The source for windows inside `reach`: the picture's own pixels, unless its width would have more
 * of them than most_px. */
picture_cut regress_source(alight_box reach, double most_px);

/* About its centre. */
alight_box box_scaled(alight_box box, double across, double down);

#endif
