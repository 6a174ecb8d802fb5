/* The parts of the task `all`: boxes, centres, slopes, hazards and scale from one network. */
#ifndef ALIGHT_TRAIN_TASKS_ALL_H
#define ALIGHT_TRAIN_TASKS_ALL_H

#include "infer/cells.h"
#include "train/tasks/detect.h"
#include "train/tasks/tile.h"

enum { ALL_MAX_PANES = 4, HAZARD_CELLS_ACROSS = CELLS_SCALE_STRIDE_PX / CELLS_HAZARDS_STRIDE_PX };

/* What a picture says beside its boxes. */
typedef struct {
    bool *complete;   /* for each class: all of its objects are labelled */
    uint8_t *hazards; /* dataset/hazards.h's cells, or NULL */
    int hazard_columns, hazard_rows;
    double height_m; /* NAN if its scale is not taught */
    double pitch_deg;
    alight_camera camera;
} picture_facts;

/* The labels of one cell of the coarsest stride. What is NAN is not taught. */
typedef struct {
    const bool *complete;
    int pane;
    float log_size; /* as SCALE_LOG_SIZE */
    float hazards[HAZARD_CELLS_ACROSS][HAZARD_CELLS_ACROSS][ALIGHT_HAZARD_KINDS];
} ground_cell;

typedef struct {
    double error, sigma; /* of the log */
    bool simulated;
} scale_answer;

typedef struct {
    GArray *people; /* each one's best score, as a double */
    double water_found, water_cells;
} clearing_tally;

typedef struct {
    detect_task boxes;          /* first, for the detection task's functions */
    picture_facts *facts;       /* for each of the dataset's pictures */
    double *weight_sums;        /* over the training samples up to each one */
    double *class_weights;      /* rare classes count for more */
    double *background_weights; /* of each class's cells without an object, on top of that */
    /* The tally: of scored_value, of scale_answer, and of the cells that hold a hazard. */
    GArray *slopes, *scales;
    double hazards_shared, hazards_joint;
    clearing_tally any, real; /* pictures */
} all_task;

static inline int all_class_count(const train_task *task)
{
    return (int)task->class_names->len;
}

/* What each of a sample's objects and cells counts for, so that no crowd drowns the other samples.
 */
static inline double all_crowd_weight(double object_count)
{
    return 1 / (1 + object_count / 16);
}

/* all_samples.c */
void all_plan(const train_task *task, task_sample *sample);
void all_label(const train_task *task, task_slot *slot);
alight_status all_augment(const train_task *task, dataset_split split, random_stream *random,
                          task_slot *slot, const planes *canvas, alight_error *error);

/* all_ground.c */
alight_status all_read_facts(const train_task *task, int image, picture_facts *facts,
                             alight_error *error);
/* Sets the slot's cells in the tile's pane, whose sides lie between cells. */
void all_label_ground(const train_task *task, int image, const tile *laid, int pane,
                      task_slot *slot);

/* all_score.c */
void all_tally(train_task *task, const task_batch *batch, const float *const *outputs);
alight_status all_tally_model(train_task *task, alight_model *model, const alight_image *decoded,
                              const task_sample *samples, int count, alight_error *error);
task_score all_score(train_task *task);

#endif
