/* What the kinds of task share, and what each must do itself. */
#ifndef ALIGHT_TRAIN_TASKS_KIND_H
#define ALIGHT_TRAIN_TASKS_KIND_H

#include "dataset/pictures.h"
#include "infer/preprocess.h"
#include "train/tasks/paint.h"
#include "train/tasks/task.h"

#include <alight/model.h>

enum {
    AUGMENT_FLIP = 1,
    AUGMENT_TURN = 2,
    AUGMENT_ROTATE = 4,
    AUGMENT_ZOOM = 8,
    AUGMENT_SHIFT = 16,
    AUGMENT_MOSAIC = 32,
    AUGMENT_COLOUR = 64
};

/* A part of a decoded picture, resized. */
typedef struct {
    placement place;
    int width_px, height_px;
} picture_cut;

typedef struct {
    int image, box;     /* in the dataset; box is among its picture's, and only of a crop */
    picture_cut plain;  /* the network's input, as flight makes it */
    picture_cut source; /* what augmentation starts from */
    uint8_t *kept;      /* the source of a sample that is augmented, else the input; or NULL */
} task_sample;

typedef struct {
    labelled_frame frame;
    alight_image decoded;           /* its size, without pixels */
    int first_sample, sample_count; /* in its split */
    bool is_new_and_real;           /* see studied.h */
} task_picture;

/* One sample of a batch, and the memory to make it in. */
typedef struct {
    const task_sample *sample;
    GArray *targets; /* a detector's */
    GArray *ground;  /* of all.h's ground_cell, or NULL */
    double value;    /* a regressor's */
    pixel_buffer cut, upright;
    resizer resizing;
} task_slot;

struct task_labels {
    int capacity;
    task_slot slots[];
};

typedef struct task_kind task_kind;

struct train_task {
    const task_kind *kind;
    const dataset *set;
    int width_px, height_px, threads;
    unsigned augment;
    bool camera_angle;
    preprocessing steps;
    task_picture *pictures;       /* one for each of the dataset's */
    GArray *samples[SPLIT_COUNT]; /* of task_sample */
    GPtrArray *class_names;       /* NULL-terminated */
    GArray *studied;              /* of guint32, or NULL if the kind clears nothing */
    double target_mean, target_scale;
    double file_threshold; /* while a model file is scored; else NAN, and the score chooses one */
    void *own;             /* the kind's, in one block of own_size */
};

struct task_kind {
    size_t own_size;
    bool clears_sites; /* its files state what they found */
    /* Sets steps and augment, and reads the options. */
    alight_status (*open)(train_task *task, const task_options *options, dataset_notes *notes,
                          alight_error *error);
    void (*close)(train_task *task);
    /* Checks a picture's labels and calls task_add_sample. The message does not name the picture.
     */
    alight_status (*add_samples)(train_task *task, int image, dataset_notes *notes,
                                 alight_error *error);
    void (*settle)(train_task *task); /* once all are added; may be NULL */
    /* Sets the cuts, once the decoded size is known. Called from many threads. */
    void (*plan)(const train_task *task, task_sample *sample);
    /* Labels a plain sample. */
    void (*label)(const train_task *task, task_slot *slot);
    /* Paints and labels an augmented one. */
    alight_status (*augment)(const train_task *task, dataset_split split, random_stream *random,
                             task_slot *slot, const planes *canvas, alight_error *error);
    double (*loss)(train_task *task, const task_batch *batch, const float *const *outputs,
                   float *const *gradients, const rank_group *ranks);
    void (*tally)(train_task *task, const task_batch *batch, const float *const *outputs);
    /* Tallies a model's answers for count samples of one picture. */
    alight_status (*tally_model)(train_task *task, alight_model *model, const alight_image *decoded,
                                 const task_sample *samples, int count, alight_error *error);
    task_score (*score)(train_task *task);
    void (*describe)(const train_task *task, const task_score *validated, json_t *metadata);
};

extern const task_kind all_kind, detect_kind, slope_kind, height_kind, confirm_kind;

/* Low enough that average precision sees the whole curve. */
#define TASK_MIN_SCORE 0.001

#define FIGURE_PEOPLE_FOUND "people_found"
#define FIGURE_WATER_FOUND "water_found"
#define FIGURE_REAL_PEOPLE_FOUND "real_people_found"
#define FIGURE_REAL_WATER_FOUND "real_water_found"

enum { FEWEST_PEOPLE = 100 }; /* from which a share of them is stated */

/* `synth` marks each picture, and names its world. */
static inline bool task_is_rendered(const train_task *task, int image)
{
    return fields_find(task->set->images[image].fields, "world") ||
           task->pictures[image].frame.header.tags.rendered;
}

void task_add_sample(train_task *task, int image, int box);

static inline const task_sample *task_sample_at(const train_task *task, dataset_split split,
                                                int index)
{
    return &g_array_index(task->samples[split], task_sample, index);
}

/* Sets task->augment from a list of kinds, which must be among those allowed. */
alight_status task_choose_augment(train_task *task, const char *list, unsigned preset,
                                  unsigned allowed, alight_error *error);

void score_add(task_score *score, const char *name, double value);
double score_figure(const task_score *score, const char *name); /* NAN if it, or score, is absent */
void metadata_put_number(json_t *metadata, const char *key, double value);

#endif
