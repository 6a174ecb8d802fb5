#include "train/tasks/regress.h"

#include "input/numbers.h"
#include "train/tasks/pictures.h"

#include <math.h>

alight_status regress_open(train_task *task, const char *loss, regression_loss preset,
                           regression_loss last, alight_error *error)
{
    static const char *const names[] = {"squared", "absolute", "relative"};
    regression *own = task->own;
    own->answers = g_array_new(FALSE, FALSE, sizeof(scored_value));
    task->steps = (preprocessing)PREPROCESSING_UNIT(FIT_STRETCH);
    task->steps.style.filter = RESIZE_SMOOTH;
    for (own->loss = 0; own->loss <= last; own->loss++)
        if (g_ascii_strcasecmp(loss ? loss : names[preset], names[own->loss]) == 0)
            return ALIGHT_OK;
    return REFUSE(error, "this task has no loss \"%.40s\"; give %s", loss,
                  last == LOSS_RELATIVE ? "squared, absolute or relative" : "squared or absolute");
}

void regress_close(train_task *task)
{
    g_array_unref(((regression *)task->own)->answers);
}

double inherited_number(const task_options *options, const char *key, double otherwise)
{
    const char *text = json_string_value(json_object_get(options->inherited, key));
    const double number = text ? text_number(text) : NAN;
    return number > 0 && number <= 100 ? number : otherwise;
}

void regress_aim(train_task *task, const double *labels, int count)
{
    double mean = 0, variance = 0;
    for (int i = 0; i < count; i++)
        mean += labels[i] / count;
    for (int i = 0; i < count; i++)
        variance += (labels[i] - mean) * (labels[i] - mean) / count;
    task->target_mean = mean;
    task->target_scale = fmax(sqrt(variance), fmax(0.1 * mean, 0.1));
}

/* The mean over the batch, in the labels' deviations or as a share of each label. */
double regress_loss(train_task *task, const task_batch *batch, const float *const *outputs,
                    float *const *gradients, const rank_group *ranks)
{
    const regression_loss kind = ((const regression *)task->own)->loss;
    const double rounded = 0.01; /* the tip of the absolute loss, so that it has a gradient */
    double count = batch->size, sum = 0;
    ranks_add(ranks, &count, 1);
    for (int i = 0; i < batch->size; i++) {
        const double label = batch->labels->slots[i].value;
        const double unit = kind == LOSS_RELATIVE ? label : task->target_scale;
        const double miss = (outputs[0][i] - label) / unit, length = hypot(miss, rounded);
        sum += (kind == LOSS_SQUARED ? miss * miss : length - rounded) / count;
        gradients[0][i] = (float)((kind == LOSS_SQUARED ? 2 * miss : miss / length) / unit / count);
    }
    return sum;
}

void regress_answer(train_task *task, const task_sample *sample, double truth, double value)
{
    const scored_value answer = {truth, isnan(value) ? 0 : value, NAN, sample->image, 0};
    g_array_append_val(((regression *)task->own)->answers, answer);
}

value_figures regress_figures(train_task *task)
{
    GArray *answers = ((regression *)task->own)->answers;
    const value_figures figures = values_score((void *)answers->data, (int)answers->len);
    g_array_set_size(answers, 0);
    return figures;
}

alight_box box_scaled(alight_box box, double across, double down)
{
    return (alight_box){box.x_px + box.width_px * (1 - across) / 2,
                        box.y_px + box.height_px * (1 - down) / 2, box.width_px * across,
                        box.height_px * down};
}

picture_cut regress_source(alight_box reach, double most_px)
{
    const double left_px = floor(reach.x_px), top_px = floor(reach.y_px);
    const alight_box whole = {left_px, top_px, ceil(reach.x_px + reach.width_px) - left_px,
                              ceil(reach.y_px + reach.height_px) - top_px};
    const double scale = fmin(most_px / whole.width_px, 1);
    const int width_px = MAX((int)lround(whole.width_px * scale), 1);
    const int height_px = MAX((int)lround(whole.height_px * scale), 1);
    return (picture_cut){placement_fit(FIT_STRETCH, whole, width_px, height_px), width_px,
                         height_px};
}

void regress_plan_crop(const train_task *task, alight_box window, double reach, double detail,
                       task_sample *sample)
{
    sample->plain =
        (picture_cut){placement_fit(FIT_STRETCH, window, task->width_px, task->height_px),
                      task->width_px, task->height_px};
    sample->source =
        regress_source(box_scaled(window, reach, reach), detail * reach * task->width_px);
}

regress_view regress_draw_crop(const train_task *task, const task_sample *sample, double max_shift,
                               double max_zoom, random_stream *random)
{
    regress_view view = {.window = sample->plain.place.from, .colour = tint_none};
    if (task->augment & AUGMENT_SHIFT) {
        view.window.x_px += view.window.width_px * random_uniform(random, -max_shift, max_shift);
        view.window.y_px += view.window.height_px * random_uniform(random, -max_shift, max_shift);
    }
    if (task->augment & AUGMENT_ZOOM) {
        const double zoom = random_log_uniform(random, 1 / max_zoom, max_zoom);
        view.window = box_scaled(view.window, zoom, zoom);
    }
    view.mirrored = task->augment & AUGMENT_FLIP && random_chance(random, 0.5);
    return view;
}

/* Two passes: flight's own filter sets the scale, so that sharpness is as in flight, and quarter
 * turns and mirrors then move whole pixels. */
alight_status regress_paint(const train_task *task, const regress_view *view, task_slot *slot,
                            const planes *canvas, alight_error *error)
{
    alight_image source;
    if (pictures_cut(task, slot->sample, true, slot, &source, error))
        return ALIGHT_BAD_INPUT;
    const double angle_rad = view->quarter_turns * M_PI_2 + view->further_rad;
    const double c = cos(angle_rad), s = sin(angle_rad);
    const double width_px = task->width_px, height_px = task->height_px;
    picture_cut upright = {.width_px = (int)ceil(fabs(c) * width_px + fabs(s) * height_px - 1e-6),
                           .height_px = (int)ceil(fabs(s) * width_px + fabs(c) * height_px - 1e-6)};
    const alight_box covered =
        box_scaled(view->window, upright.width_px / width_px, upright.height_px / height_px);
    upright.place =
        placement_fit(FIT_STRETCH, placement_to_input(&slot->sample->source.place, covered),
                      upright.width_px, upright.height_px);
    pictures_resize(
        task, &source, &upright, &slot->resizing,
        pixel_buffer_shape(&slot->upright, upright.width_px, upright.height_px, ALIGHT_RGB8));

    warp from = {.across = vec2_scale((vec2){c, s}, view->mirrored ? -1 : 1), .down = {-s, c}};
    from.origin = vec2_sub(
        (vec2){upright.width_px / 2.0, upright.height_px / 2.0},
        vec2_add(vec2_scale(from.across, width_px / 2), vec2_scale(from.down, height_px / 2)));
    paint(&slot->upright.image, &from, &view->colour,
          (pixel_rect){0, 0, task->width_px, task->height_px}, canvas);
    return ALIGHT_OK;
}
