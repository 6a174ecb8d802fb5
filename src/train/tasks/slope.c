/* A sample is one box. Mirroring the picture mirrors the world, and turning it about a vertical
 * view turns the world, so neither changes a slope. Stretching would, and is never done. */
#include "infer/keys.h"
#include "infer/regressor.h"
#include "run/scratch.h"
#include "train/tasks/labels.h"
#include "train/tasks/regress.h"

#include <math.h>

enum {
    SLOPE_AUGMENT = AUGMENT_FLIP | AUGMENT_TURN | AUGMENT_SHIFT | AUGMENT_ZOOM | AUGMENT_COLOUR
};

static const double max_shift = 0.03, max_zoom = 1.06; /* a detector's boxes are as far off */
static const double min_vertical_deg = 87;
static const tint_range colour_range = {4, 0.15, 0.1, 0.25};

typedef struct {
    regression common;
    double padding;
    bool *sloped; /* for each of the dataset's classes: whether its boxes are samples */
} slope_task;

static alight_status open_slope(train_task *task, const task_options *options,
                                G_GNUC_UNUSED dataset_notes *notes, alight_error *error)
{
    slope_task *own = task->own;
    const dataset *set = task->set;
    task->camera_angle = options->camera_angle;
    own->padding = options->crop_padding;
    own->sloped = g_new0(bool, set->class_count + 1);
    if (regress_open(task, options->loss, LOSS_ABSOLUTE, LOSS_ABSOLUTE, error) ||
        task_choose_augment(task, options->augment, SLOPE_AUGMENT, SLOPE_AUGMENT, error))
        return ALIGHT_BAD_INPUT;
    if (task->width_px != task->height_px)
        return REFUSE(error, "a slope network's crops are square; give a size such as 64x64");
    bool any = false;
    for (const dataset_image *image = set->images; image < set->images + set->image_count; image++)
        for (const dataset_box *box = image->boxes; box < image->boxes + image->box_count; box++)
            if (!isnan(fields_number(box->fields, "slope_deg")) &&
                (!options->class_names ||
                 g_strv_contains(options->class_names, set->classes[box->class_index].name)))
                any = own->sloped[box->class_index] = true;
    return any ? ALIGHT_OK
               : REFUSE(error, "no box%s has a slope; give each a field or column slope_deg",
                        options->class_names ? " of those classes" : "");
}

static void close_slope(train_task *task)
{
    regress_close(task);
    g_free(((slope_task *)task->own)->sloped);
}

static double slope_of(const train_task *task, int image, int box)
{
    return fields_number(task->set->images[image].boxes[box].fields, "slope_deg");
}

static alight_status add_samples(train_task *task, int image, dataset_notes *notes,
                                 alight_error *error)
{
    const slope_task *own = task->own;
    const dataset_image *labelled = &task->set->images[image];
    for (int i = 0; i < labelled->box_count; i++) {
        const dataset_box *box = &labelled->boxes[i];
        const double slope_deg = slope_of(task, image, i);
        if (!own->sloped[box->class_index] || box->crowd || box->difficult)
            continue;
        if (box_check(task, image, i, error))
            return ALIGHT_BAD_INPUT;
        if (isnan(slope_deg))
            return REFUSE(error, "box %d has no slope; give it one, or take it out", i + 1);
        if (slope_check(slope_deg, i, error))
            return ALIGHT_BAD_INPUT;
        if (task->camera_angle && !(fabs(camera_angle_deg(labelled)) <= 90))
            return REFUSE(error, "has no camera angle of up to 90 degrees; give it as pitch_deg, "
                                 "with 90 straight down, or train without the angle");
        if (labelled->split == SPLIT_TRAIN && box_role(box) != TARGET_OBJECT)
            notes_remark(notes, "mostly hidden surfaces, which are not trained on");
        else
            task_add_sample(task, image, i);
    }
    return ALIGHT_OK;
}

static void settle(train_task *task)
{
    const int count = task_sample_count(task, SPLIT_TRAIN);
    g_autofree double *slopes_deg = SCRATCH(double, count);
    for (int i = 0; i < count; i++) {
        const task_sample *sample = task_sample_at(task, SPLIT_TRAIN, i);
        slopes_deg[i] = slope_of(task, sample->image, sample->box);
    }
    regress_aim(task, slopes_deg, count);
}

static void plan(const train_task *task, task_sample *sample)
{
    const alight_box window = regressor_window(box_in_picture(task, sample->image, sample->box),
                                               ((const slope_task *)task->own)->padding);
    regress_plan_crop(task, window, max_zoom + 2 * max_shift + 0.05, 3, sample);
}

static void label(const train_task *task, task_slot *slot)
{
    slot->value = slope_of(task, slot->sample->image, slot->sample->box);
}

static alight_status augment(const train_task *task, G_GNUC_UNUSED dataset_split split,
                             random_stream *random, task_slot *slot, const planes *canvas,
                             alight_error *error)
{
    regress_view view = regress_draw_crop(task, slot->sample, max_shift, max_zoom, random);
    if (task->augment & AUGMENT_TURN &&
        camera_angle_deg(&task->set->images[slot->sample->image]) >= min_vertical_deg)
        view.quarter_turns = random_below(random, 4);
    if (task->augment & AUGMENT_COLOUR)
        view.colour = tint_draw(&colour_range, random);
    label(task, slot);
    return regress_paint(task, &view, slot, canvas, error);
}

static void tally(train_task *task, const task_batch *batch, const float *const *outputs)
{
    for (int i = 0; i < batch->size; i++) {
        const task_slot *slot = &batch->labels->slots[i];
        regress_answer(task, slot->sample, slot->value, slope_from_output(outputs[0][i]));
    }
}

static alight_status tally_model(train_task *task, alight_model *model, const alight_image *decoded,
                                 const task_sample *samples, int count, alight_error *error)
{
    g_autofree alight_box *boxes = SCRATCH(alight_box, count);
    g_autofree alight_guess *slopes_deg = SCRATCH(alight_guess, count);
    for (int i = 0; i < count; i++)
        boxes[i] = box_in_picture(task, samples->image, samples[i].box);
    const alight_status status = alight_model_slopes(
        model, decoded, boxes, count, camera_angle_deg(&task->set->images[samples->image]),
        slopes_deg, error);
    for (int i = 0; i < count && !status; i++)
        regress_answer(task, &samples[i], slope_of(task, samples->image, samples[i].box),
                       slopes_deg[i].value);
    return status;
}

static task_score score(train_task *task)
{
    static const char *const names[VALUE_BOUNDS] = {"within_5_deg", "within_2_deg", "within_1_deg"};
    const value_figures figures = regress_figures(task);
    task_score result = {.lower_is_better = true, .sigma = figures.rmse.value};
    score_add(&result, "mae_deg", figures.mae.value);
    for (int i = 0; i < VALUE_BOUNDS; i++)
        score_add(&result, names[i], figures.within[i].value);
    score_add(&result, "rmse_deg", figures.rmse.value);
    return result;
}

static void describe(const train_task *task, const task_score *validated, json_t *metadata)
{
    metadata_put_number(metadata, KEY_CROP_PADDING, ((const slope_task *)task->own)->padding);
    metadata_put_number(metadata, KEY_SIGMA, fmin(validated ? validated->sigma : NAN, 90));
}

const task_kind slope_kind = {.own_size = sizeof(slope_task),
                              .open = open_slope,
                              .close = close_slope,
                              .add_samples = add_samples,
                              .settle = settle,
                              .plan = plan,
                              .label = label,
                              .augment = augment,
                              .loss = regress_loss,
                              .tally = tally,
                              .tally_model = tally_model,
                              .score = score,
                              .describe = describe};
