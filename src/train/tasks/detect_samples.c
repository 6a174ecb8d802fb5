/* A detector's sample is one picture or a mosaic of four, laid on the input at some zoom. */
#include "train/tasks/detect.h"

#include "train/tasks/tile.h"

#include <string.h>

void detect_plan(const train_task *task, task_sample *sample)
{
    const alight_box whole = whole_picture(&task->pictures[sample->image].decoded);
    const placement place = placement_fit(task->steps.fit, whole, task->width_px, task->height_px);
    sample->plain = (picture_cut){place, task->width_px, task->height_px};
    sample->source =
        (picture_cut){placement_fit(FIT_STRETCH, whole, place.to.width_px, place.to.height_px),
                      place.to.width_px, place.to.height_px};
}

void detect_label(const train_task *task, task_slot *slot)
{
    const tile laid = tile_plain(task, slot->sample);
    tile_add_targets(task, slot->sample->image, &laid, slot->targets);
}

alight_status detect_augment(const train_task *task, dataset_split split, random_stream *random,
                             task_slot *slot, const planes *canvas, alight_error *error)
{
    const detector_recipe *recipe = ((const detect_task *)task->own)->recipe;
    const tint colour =
        task->augment & AUGMENT_COLOUR ? tint_draw(&recipe->colour, random) : tint_none;
    vec2 zoom = {1, 1};
    if (task->augment & AUGMENT_ZOOM) {
        const double stretch =
            sqrt(random_log_uniform(random, 1 / recipe->stretch, recipe->stretch));
        zoom = vec2_scale((vec2){stretch, 1 / stretch},
                          random_uniform(random, recipe->min_zoom, recipe->max_zoom));
    }
    /* The picture's centre, or the point where four meet. */
    const bool mosaic = task->augment & AUGMENT_MOSAIC;
    const double shift = task->augment & AUGMENT_SHIFT ? recipe->shift : 0;
    double middle[2];
    for (int axis = 0; axis < 2; axis++) {
        middle[axis] = 0.5 + random_uniform(random, -shift, shift);
        if (mosaic)
            middle[axis] += (axis ? zoom.y : zoom.x) * random_uniform(random, -0.5, 0.5);
    }

    memset(canvas->values, task->steps.style.pad_level,
           (size_t)task->width_px * (size_t)task->height_px * 3);
    const int own_corner = mosaic ? random_below(random, 4) : 0;
    for (int corner = 0; corner < (mosaic ? 4 : 1); corner++) {
        const task_sample *sample =
            corner == own_corner
                ? slot->sample
                : task_sample_at(task, split, random_below(random, task_sample_count(task, split)));
        tile laid = tile_draw(task, sample, zoom, task->augment, random);
        const vec2 before = mosaic ? (vec2){corner % 2 == 0, corner < 2} : (vec2){0.5, 0.5};
        laid.spot.x_px = middle[0] * task->width_px - before.x * laid.spot.width_px;
        laid.spot.y_px = middle[1] * task->height_px - before.y * laid.spot.height_px;
        if (tile_lay(task, sample, &laid, &colour, slot, canvas, error))
            return ALIGHT_BAD_INPUT;
    }
    return ALIGHT_OK;
}
