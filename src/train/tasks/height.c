/* A sample is one downward picture. Its label is the ground that the input spans, over the
 * reference camera's view: see infer/regressor.h. So a zoom scales it, and any lens can be mixed.
 */
#include "base/statistics.h"
#include "infer/keys.h"
#include "infer/regressor.h"
#include "run/scratch.h"
#include "train/tasks/labels.h"
#include "train/tasks/regress.h"

#include <math.h>

enum {
    HEIGHT_AUGMENT = AUGMENT_FLIP | AUGMENT_TURN | AUGMENT_ROTATE | AUGMENT_ZOOM | AUGMENT_COLOUR
};

/* The paper's copies: 12 rotations, and zooms of 1 to 0.4. */
enum { ROTATIONS_IN_QUARTER = 3, ZOOM_COUNT = 13 };
static const double zoom_step = 0.05;

static const double max_sigma = 100;
static const tint_range colour_range = {5, 0.2, 0.15, 0.3};

typedef struct {
    regression common;
    double view;            /* the reference camera's */
    alight_camera *cameras; /* for each of the dataset's pictures */
} height_task;

static alight_status open_height(train_task *task, const task_options *options,
                                 G_GNUC_UNUSED dataset_notes *notes, alight_error *error)
{
    height_task *own = task->own;
    own->view = inherited_number(options, KEY_VIEW, INFINITY);
    own->cameras = g_new0(alight_camera, task->set->image_count);
    if (regress_open(task, options->loss, LOSS_SQUARED, LOSS_RELATIVE, error))
        return ALIGHT_BAD_INPUT;
    return task_choose_augment(task, options->augment, HEIGHT_AUGMENT, HEIGHT_AUGMENT, error);
}

static void close_height(train_task *task)
{
    regress_close(task);
    g_free(((height_task *)task->own)->cameras);
}

static double tilt_deg(const dataset_image *image)
{
    const double angle_deg = camera_angle_deg(image);
    return isnan(angle_deg) ? 0 : fabs(90 - angle_deg);
}

static alight_status add_samples(train_task *task, int image, dataset_notes *notes,
                                 alight_error *error)
{
    const height_task *own = task->own;
    const dataset_image *labelled = &task->set->images[image];
    const double height_m = labelled_height_m(labelled);
    if (isnan(height_m))
        return REFUSE(error, "has no height; give it a field or column height_m");
    if (height_check(height_m, error) ||
        labelled_camera(labelled, &task->pictures[image].frame, &own->cameras[image], error))
        return ALIGHT_BAD_INPUT;
    if (tilt_deg(labelled) > LABELLED_MAX_TILT_DEG)
        notes_loss(notes, "pictures tilted by over %g degrees from straight down",
                   LABELLED_MAX_TILT_DEG);
    else
        task_add_sample(task, image, 0);
    return ALIGHT_OK;
}

static height_window window_in(const train_task *task, int image, int width_px, int height_px)
{
    const height_task *own = task->own;
    return height_window_for(&own->cameras[image], width_px, height_px, task->width_px,
                             task->height_px, own->view);
}

static height_window window_of(const train_task *task, int image)
{
    const alight_image *decoded = &task->pictures[image].decoded;
    return window_in(task, image, decoded->width_px, decoded->height_px);
}

/* Before anything is decoded. */
static height_window full_size_window(const train_task *task, int image)
{
    const still_header *header = &task->pictures[image].frame.header;
    return window_in(task, image, header->width_px, header->height_px);
}

static double label_m(const train_task *task, int image, double view)
{
    const dataset_image *labelled = &task->set->images[image];
    return labelled_height_m(labelled) * labelled_slant(tilt_deg(labelled)) * view /
           ((const height_task *)task->own)->view;
}

/* Sets the turn, and returns the share of the window that is shown. Half of the samples keep their
 * scale: every zoom lowers the label, and the greatest heights would else be rare. */
static double draw_turn_and_zoom(const train_task *task, int image, random_stream *random,
                                 regress_view *view)
{
    const dataset_fields fields = task->set->images[image].fields;
    const bool is_copy =
        fields_number(fields, "zoom") < 1 || fields_number(fields, "rotation_deg") > 0;
    const unsigned kinds = task->augment;
    const bool is_square = task->width_px == task->height_px;
    if (kinds & (AUGMENT_TURN | AUGMENT_ROTATE))
        view->quarter_turns = is_square ? random_below(random, 4) : 2 * random_below(random, 2);
    if (is_copy || random_chance(random, 0.5))
        return 1;
    if (kinds & AUGMENT_ROTATE)
        view->further_rad =
            random_below(random, ROTATIONS_IN_QUARTER) * M_PI_2 / ROTATIONS_IN_QUARTER;
    const double zoom = kinds & AUGMENT_ZOOM ? 1 - zoom_step * random_below(random, ZOOM_COUNT) : 1;
    if (view->further_rad == 0)
        return zoom;
    /* No corner is blank, nor reached by the filter. */
    const double longer = fmax(task->width_px, task->height_px);
    const double shorter = fmin(task->width_px, task->height_px);
    return fmin(zoom,
                shorter / (cos(view->further_rad) * shorter + sin(view->further_rad) * longer + 4));
}

static void settle(train_task *task)
{
    height_task *own = task->own;
    const int count = task_sample_count(task, SPLIT_TRAIN);
    g_autofree double *values = SCRATCH(double, count);
    if (isinf(own->view)) {
        for (int i = 0; i < count; i++)
            values[i] = full_size_window(task, task_sample_at(task, SPLIT_TRAIN, i)->image).view;
        own->view = quantile(values, count, 0.5);
    }
    random_stream random = random_seeded(0);
    for (int i = 0; i < count; i++) {
        const int image = task_sample_at(task, SPLIT_TRAIN, i)->image;
        regress_view view = {0};
        values[i] = label_m(task, image, full_size_window(task, image).view) *
                    draw_turn_and_zoom(task, image, &random, &view);
    }
    regress_aim(task, values, count);
}

static void plan(const train_task *task, task_sample *sample)
{
    const alight_box window = window_of(task, sample->image).box;
    sample->plain =
        (picture_cut){placement_fit(FIT_STRETCH, window, task->width_px, task->height_px),
                      task->width_px, task->height_px};
    sample->source = regress_source(window, task->width_px / (1 - zoom_step * (ZOOM_COUNT - 1)));
}

static void label(const train_task *task, task_slot *slot)
{
    const int image = slot->sample->image;
    slot->value = label_m(task, image, window_of(task, image).view);
}

static alight_status augment(const train_task *task, G_GNUC_UNUSED dataset_split split,
                             random_stream *random, task_slot *slot, const planes *canvas,
                             alight_error *error)
{
    regress_view view = {.colour = tint_none};
    const double zoom = draw_turn_and_zoom(task, slot->sample->image, random, &view);
    view.window = box_scaled(slot->sample->plain.place.from, zoom, zoom);
    view.mirrored = task->augment & AUGMENT_FLIP && random_chance(random, 0.5);
    if (task->augment & AUGMENT_COLOUR)
        view.colour = tint_draw(&colour_range, random);
    label(task, slot);
    slot->value *= zoom;
    return regress_paint(task, &view, slot, canvas, error);
}

static void answer(train_task *task, const task_sample *sample, double height_m)
{
    regress_answer(task, sample, labelled_height_m(&task->set->images[sample->image]), height_m);
}

static void tally(train_task *task, const task_batch *batch, const float *const *outputs)
{
    const height_task *own = task->own;
    for (int i = 0; i < batch->size; i++) {
        const task_sample *sample = batch->labels->slots[i].sample;
        answer(task, sample,
               height_from_output(outputs[0][i], own->view, window_of(task, sample->image).view));
    }
}

static alight_status tally_model(train_task *task, alight_model *model, const alight_image *decoded,
                                 const task_sample *samples, G_GNUC_UNUSED int count,
                                 alight_error *error)
{
    const height_task *own = task->own;
    alight_guess height_m;
    const alight_status status =
        alight_model_height(model, decoded, &own->cameras[samples->image], &height_m, error);
    if (!status)
        answer(task, samples, height_m.value);
    return status;
}

/* As a share of the answer, which is all that flight will know. NAN without any. */
static double relative_sigma(const GArray *answers)
{
    double sum = 0, count = 0;
    for (guint i = 0; i < answers->len; i++) {
        const scored_value *each = &g_array_index(answers, scored_value, i);
        sum += each->value > 0 ? pow(each->truth / each->value - 1, 2) : 0;
        count += each->value > 0;
    }
    return count > 0 ? sqrt(sum / count) : NAN;
}

static task_score score(train_task *task)
{
    const height_task *own = task->own;
    task_score result = {.lower_is_better = true, .sigma = relative_sigma(own->common.answers)};
    const value_figures figures = regress_figures(task);
    score_add(&result, "mae_m", figures.mae.value);
    score_add(&result, "rmse_m", figures.rmse.value);
    score_add(&result, "r2", figures.r2.value);
    score_add(&result, "relative_error", figures.relative_error.value);
    return result;
}

static void describe(const train_task *task, const task_score *validated, json_t *metadata)
{
    metadata_put_number(metadata, KEY_VIEW, ((const height_task *)task->own)->view);
    metadata_put_number(metadata, KEY_SIGMA, fmin(validated ? validated->sigma : NAN, max_sigma));
}

const task_kind height_kind = {.own_size = sizeof(height_task),
                               .open = open_height,
                               .close = close_height,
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
