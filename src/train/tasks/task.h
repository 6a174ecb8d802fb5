/* What a network is trained to do: its samples, its loss and its score. The loop knows no more of a
 * task than this. */
#ifndef ALIGHT_TRAIN_TASKS_TASK_H
#define ALIGHT_TRAIN_TASKS_TASK_H

#include "base/random.h"
#include "dataset/notes.h"
#include "run/ranks.h"

#include <jansson.h>

typedef struct {
    const char *task, *arch; /* "detect" and "ssd7", and so on */
    int width_px, height_px; /* the network's input */
    const char *augment;     /* NULL for the paper's, "none", or a list of kinds */
    const char *loss;  /* a regressor's: NULL for its preset, "squared", "absolute" or "relative" */
    bool camera_angle; /* slope: it is a second input */
    double crop_padding; /* slope: on each side of a box, as a share of its longer side */
    const char *const *class_names; /* NULL for all of the data's; else only these, in order */
    const json_t *inherited;        /* task_metadata of the model that is fine-tuned, or NULL */
    size_t cache_bytes;             /* for decoded pictures; never changes a result */
    int threads;
} task_options;

typedef struct train_task train_task; /* once open, any number of threads may fill batches */

/* Borrows the dataset, whose pictures have their splits. Checks every label and picture, and
 * fails with the first bad one and their number. Learns from the training split only. */
train_task *task_open(const task_options *options, const dataset *set, dataset_notes *notes,
                      alight_error *error);
void task_close(train_task *task); /* accepts NULL */

/* Pictures, or for slopes, boxes. */
int task_sample_count(const train_task *task, dataset_split split);

/* Where a regressor's output starts, and its unit: the training labels' mean and deviation. */
void task_target(const train_task *task, double *mean, double *scale);

/* ---- Batches ---- */

enum { TASK_MAX_INPUTS = 2 };

typedef struct task_labels task_labels;

typedef struct {
    int size;                      /* the loop may lower it, for the last batch of a validation */
    void *inputs[TASK_MAX_INPUTS]; /* the pixels of engine_input; the camera's angles as floats */
    task_labels *labels;
} task_batch;

task_batch *task_batch_create(const train_task *task, int size);
void task_batch_destroy(task_batch *batch); /* accepts NULL */

/* Puts a sample into one slot; other threads fill the other slots meanwhile. The result depends on
 * the arguments alone. Without random the sample is as at inference, not augmented. */
alight_status task_fill(const train_task *task, dataset_split split, int sample,
                        random_stream *random, task_batch *batch, int slot, alight_error *error);

/* ---- The loss ---- */

/* Of the batch that all ranks hold together: every rank calls it, and counts that it divides by go
 * through ranks_add. Returns this rank's part, so that the parts add up to the loss, and overwrites
 * gradients, which are laid out as the outputs. */
double task_loss(train_task *task, const task_batch *batch, const float *const *outputs,
                 float *const *gradients, const rank_group *ranks);

/* ---- Scores ---- */

enum { TASK_MAX_FIGURES = 16 };

/* The first figure chooses the best model. Names are static, and fit for JSON keys: "map50". */
typedef struct {
    struct {
        const char *name;
        double value;
    } figures[TASK_MAX_FIGURES];
    int count;
    bool lower_is_better;
    double sigma; /* a regressor's RMS error, for its metadata; else NAN */
} task_score;

/* Gathers the training graph's outputs for batches filled without random; the second scores what
 * was gathered and forgets it. */
void task_tally(train_task *task, const task_batch *batch, const float *const *outputs);
task_score task_tally_score(train_task *task);

/* The same figures for an ONNX file, run through alight_model_open on the split's first `limit`
 * samples (0 for all), at the file's own threshold. */
alight_status task_score_model(train_task *task, const char *path, dataset_split split, int limit,
                               task_score *score, alight_error *error);

/* A new object of strings: what the ONNX file must say for `detect` and `scan` to need no flags. */
json_t *task_metadata(const train_task *task, const task_score *validated);

/* Likewise, the shares of people and water that a file found, by which it may clear sites. The
 * test split's score, which may be NULL, can only lower them. */
json_t *task_findings(const task_score *validated, const task_score *tested);

/* NULL-terminated; empty for a regressor. */
const char *const *task_class_names(const train_task *task);

#endif
