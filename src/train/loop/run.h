/* What the parts of a training run share. */
#ifndef ALIGHT_TRAIN_LOOP_RUN_H
#define ALIGHT_TRAIN_LOOP_RUN_H

#include "train/graph/engine.h"
#include "train/loop/schedule.h"
#include "train/loop/train.h"
#include "train/nets/nets.h"
#include "train/tasks/task.h"
#include "train/weights/safetensors.h"

#define RUN_RECORD "run.json"
#define RUN_CHECKPOINT "checkpoint.safetensors"
#define RUN_MODEL "model.onnx"
#define RUN_INT8_MODEL "model-int8.onnx"
#define RUN_PAGE "report.html"
#define RUN_CURVES "curves.csv"
#define RUN_RESULTS "report.json" /* written last: it marks a finished run */

/* Of the record, the checkpoint and the results. */
enum { RUN_FORMAT = 1 };

typedef struct {
    double sum, steps;
} loss_mean;

/* With the engine's arrays and the best weights, all that a checkpoint holds. */
typedef struct {
    json_int_t step;
    time_budget clock;
    json_t *losses;      /* [epoch, loss, rate], up to 200 of them */
    json_t *validations; /* objects, as in the results */
    int best;            /* among the validations, or -1 */
    double validated_share, validated_s;
    loss_mean since_point, since_validation;
} run_state;

typedef struct {
    const train_request *request;
    const rank_group *ranks;
    gint64 began_us;
    double earlier_s; /* spent in earlier sittings */
    int threads;

    train_settings settings;
    const net_architecture *architecture;
    net_options shape;
    safetensors *parent; /* the model that --from names, unless a checkpoint has its place */
    json_t *inherited;   /* its metadata */
    json_t *record;      /* run.json */
    char *identity;      /* a digest of the record */
    dataset *set;
    train_task *task;
    dataset_split judged; /* the split that chooses the best model */
    graph *net;           /* on rank 0 its values are the best weights so far */
    engine *runner;
    char *machine;                    /* what the last bits of the weights depend on */
    int64_t epoch_steps, total_steps; /* the second is 0 if only the minutes end the run */
    run_state state;
} train_run;

static inline double seconds_since(gint64 began_us)
{
    return (double)(g_get_monotonic_time() - began_us) / G_USEC_PER_SEC;
}

static inline double run_spent_s(const train_run *run)
{
    return run->earlier_s + seconds_since(run->began_us);
}

/* Of the schedule, 0 to 1. */
double run_share(const train_run *run);

/* Tells the user, on rank 0 alone. */
void run_note(const train_run *run, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Of a file in the run's folder. The caller frees it. */
char *run_path(const train_run *run, const char *name);
bool run_has(const train_run *run, const char *name);

/* A new object with a member for each figure. */
json_t *score_json(const task_score *score);

#endif
