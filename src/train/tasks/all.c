#include "train/tasks/all_loss.h"

#include "dataset/mix.h"
#include "evaluate/values.h"
#include "infer/keys.h"
#include "run/scratch.h"
#include "train/tasks/labels.h"

enum {
    ALL_AUGMENT =
        AUGMENT_FLIP | AUGMENT_TURN | AUGMENT_ZOOM | AUGMENT_SHIFT | AUGMENT_MOSAIC | AUGMENT_COLOUR
};

/* A model that no height was validated on knows nothing of scale. */
static const double unknown_sigma = 10;

static alight_status open_all(train_task *task, const task_options *options, dataset_notes *notes,
                              alight_error *error)
{
    all_task *own = task->own;
    own->facts = g_new0(picture_facts, task->set->image_count);
    own->slopes = g_array_new(FALSE, FALSE, sizeof(scored_value));
    own->scales = g_array_new(FALSE, FALSE, sizeof(scale_answer));
    own->any.people = g_array_new(FALSE, FALSE, sizeof(double));
    own->real.people = g_array_new(FALSE, FALSE, sizeof(double));
    task->steps = layout_alight.steps;
    if (detect_open_classes(task, options, notes, error))
        return ALIGHT_BAD_INPUT;
    if (task->width_px % CELLS_SCALE_STRIDE_PX || task->height_px % CELLS_SCALE_STRIDE_PX ||
        MIN(task->width_px, task->height_px) < 2 * CELLS_SCALE_STRIDE_PX)
        return REFUSE(error, "%s cannot take %dx%d; give sides of 64 or more, in steps of 32",
                      options->arch, task->width_px, task->height_px);
    return task_choose_augment(task, options->augment, ALL_AUGMENT, ALL_AUGMENT, error);
}

static void close_all(train_task *task)
{
    all_task *own = task->own;
    for (int i = 0; i < task->set->image_count; i++) {
        g_free(own->facts[i].complete);
        g_free(own->facts[i].hazards);
    }
    g_free(own->facts);
    g_free(own->weight_sums);
    g_free(own->class_weights);
    g_free(own->background_weights);
    g_array_unref(own->slopes);
    g_array_unref(own->scales);
    g_array_unref(own->any.people);
    g_array_unref(own->real.people);
    detect_close(task);
}

static double weight_of(const dataset_image *image)
{
    const double weight = fields_number(image->fields, MIX_FIELD_WEIGHT);
    return isnan(weight) ? 1 : weight;
}

static alight_status add_samples(train_task *task, int image, dataset_notes *notes,
                                 alight_error *error)
{
    const all_task *own = task->own;
    const dataset_image *labelled = &task->set->images[image];
    if (weight_of(labelled) < 0)
        return REFUSE(error, "has a weight of %g; give 0 or more", weight_of(labelled));
    for (int i = 0; i < labelled->box_count; i++) {
        const double slope_deg = fields_number(labelled->boxes[i].fields, "slope_deg");
        if (!isnan(slope_deg) && slope_check(slope_deg, i, error))
            return ALIGHT_BAD_INPUT;
    }
    if (all_read_facts(task, image, &own->facts[image], error))
        return ALIGHT_BAD_INPUT;
    return detect_add_samples(task, image, notes, error);
}

/* A class weighs by the inverse cube root of how often it is seen, people by half as much again,
 * and the mean object by 1. To miss a person costs more than to imagine one, and to imagine a pad
 * more than to miss one. */
static void settle(train_task *task)
{
    all_task *own = task->own;
    const int count = task_sample_count(task, SPLIT_TRAIN), classes = all_class_count(task);
    g_autofree double *seen = SCRATCH(double, classes);
    own->weight_sums = g_new(double, count);
    own->class_weights = g_new(double, classes);
    own->background_weights = g_new(double, classes);
    double sum = 0, objects = 0, weighed = 0;
    for (int i = 0; i < count; i++) {
        const dataset_image *image =
            &task->set->images[task_sample_at(task, SPLIT_TRAIN, i)->image];
        own->weight_sums[i] = sum += weight_of(image);
        const double weight = weight_of(image) * all_crowd_weight(image->box_count);
        for (const dataset_box *box = image->boxes; box < image->boxes + image->box_count; box++)
            if (own->boxes.classes[box->class_index] >= 0) {
                seen[own->boxes.classes[box->class_index]] += weight;
                objects += weight;
            }
    }
    for (int i = 0; i < classes; i++) {
        const char *name = task_class_names(task)[i];
        const bool is_person = alight_class_is_person(name);
        own->class_weights[i] = cbrt(fmin(objects / seen[i], 100)) * (is_person ? 1.5 : 1);
        own->background_weights[i] = is_person ? 0.35 : g_str_equal(name, "pad") ? 1.3 : 1;
        weighed += own->class_weights[i] * seen[i];
    }
    for (int i = 0; weighed > 0 && i < classes; i++)
        own->class_weights[i] *= objects / weighed;
}

static double loss(train_task *task, const task_batch *batch, const float *const *outputs,
                   float *const *gradients, const rank_group *ranks)
{
    const all_task *own = task->own;
    const all_batch labels = {task->width_px,     task->height_px,         all_class_count(task),
                              own->class_weights, own->background_weights, batch->labels->slots,
                              batch->size};
    g_autoptr(GArray) matches = all_assign(&labels, outputs);
    return all_loss(&labels, matches, outputs, gradients, ranks);
}

static void describe(const train_task *task, const task_score *validated, json_t *metadata)
{
    detect_describe(task, validated, metadata);
    metadata_put_number(metadata, KEY_SIGMA,
                        fmin(validated ? validated->sigma : NAN, unknown_sigma));
}

const task_kind all_kind = {.own_size = sizeof(all_task),
                            .clears_sites = true,
                            .open = open_all,
                            .close = close_all,
                            .add_samples = add_samples,
                            .settle = settle,
                            .plan = all_plan,
                            .label = all_label,
                            .augment = all_augment,
                            .loss = loss,
                            .tally = all_tally,
                            .tally_model = all_tally_model,
                            .score = all_score,
                            .describe = describe};
