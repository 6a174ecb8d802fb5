/* The parts of the detection task. */
#ifndef ALIGHT_TRAIN_TASKS_DETECT_H
#define ALIGHT_TRAIN_TASKS_DETECT_H

#include "infer/layout.h"
#include "train/tasks/kind.h"
#include "train/tasks/yolo_loss.h"

typedef struct {
    const char *arch;
    unsigned augment;
    double min_zoom, max_zoom;
    double stretch; /* a zoom changes the aspect ratio by up to this factor each way */
    double shift;   /* as a share of the input */
    tint_range colour;
    yolo_gains gains;
} detector_recipe;

typedef struct {
    const detector_recipe *recipe;
    const detector_layout *layout;
    yolo_heads heads; /* SSD has no anchors_px */
    int *classes;     /* the network's class for each of the dataset's, or -1 */
    /* The tally: of true_box, of found_box, and the number of pictures. */
    GArray *truths, *found;
    int picture_count;
} detect_task;

/* detect.c */

/* Chooses the classes, and starts the tally. */
alight_status detect_open_classes(train_task *task, const task_options *options,
                                  dataset_notes *notes, alight_error *error);
void detect_close(train_task *task);
alight_status detect_add_samples(train_task *task, int image, dataset_notes *notes,
                                 alight_error *error);
void detect_describe(const train_task *task, const task_score *validated, json_t *metadata);

/* detect_samples.c */
void detect_plan(const train_task *task, task_sample *sample);
void detect_label(const train_task *task, task_slot *slot);
alight_status detect_augment(const train_task *task, dataset_split split, random_stream *random,
                             task_slot *slot, const planes *canvas, alight_error *error);

/* detect_score.c */

/* One sample's part of the outputs, which may be NULL for the shapes alone. */
network_result detect_result(const train_task *task, const float *const *outputs, int sample,
                             tensor maps[DETECTOR_MAX_LEVELS]);
void detect_tally(train_task *task, const task_batch *batch, const float *const *outputs);
alight_status detect_tally_model(train_task *task, alight_model *model, const alight_image *decoded,
                                 const task_sample *samples, int count, alight_error *error);
task_score detect_score(train_task *task);

/* Lowers the threshold with the best F1 toward the wanted one, which may be NAN, by up to half. */
task_score detect_score_toward(train_task *task, double wanted_threshold);

#endif
