/* A sample is a window on one picture, or on four. Pictures keep about their own resolution, as
 * they do in flight, and are drawn by their weights. */
#include "train/tasks/all.h"

#include "dataset/mix.h"
#include "train/tasks/labels.h"
#include "train/tasks/wear.h"

#include <string.h>

static const double default_keep_px = 1024, min_zoom = 0.6, max_zoom = 1.5;
static const tint_range usual_colour = {10, 0.45, 0.3, 0.5}, wild_colour = {180, 0.8, 0.4, 0.7};

void all_plan(const train_task *task, task_sample *sample)
{
    const alight_box whole = whole_picture(&task->pictures[sample->image].decoded);
    const double stated_px =
        fields_number(task->set->images[sample->image].fields, MIX_FIELD_KEEP_PX);
    const double zoom = fmin(
        (stated_px >= 1 ? stated_px : default_keep_px) / fmax(whole.width_px, whole.height_px), 1);
    const int width_px = max_int((int)lround(zoom * whole.width_px), 1);
    const int height_px = max_int((int)lround(zoom * whole.height_px), 1);
    sample->source =
        (picture_cut){placement_fit(FIT_STRETCH, whole, width_px, height_px), width_px, height_px};

    /* Validation sees the middle of that. */
    const int shown_width_px = min_int(width_px, task->width_px),
              shown_height_px = min_int(height_px, task->height_px);
    const int left_px = (width_px - shown_width_px) / 2, top_px = (height_px - shown_height_px) / 2;
    const alight_box middle = placement_to_picture(
        &sample->source.place, (alight_box){left_px, top_px, shown_width_px, shown_height_px});
    sample->plain =
        (picture_cut){placement_fit(FIT_STRETCH, middle, shown_width_px, shown_height_px),
                      task->width_px, task->height_px};
}

/* The rim of a pad whose H is out of view looks like any mat, and a speck like any other. */
static void doubt_remnants(GArray *targets)
{
    const double speck_px = 7;
    const double reach = 0.7; /* from the middle of what shows, as a share of its sides */
    for (guint i = 0; i < targets->len; i++) {
        target *each = &g_array_index(targets, target, i);
        const alight_box box = box_from_corners(&each->box);
        if (each->role == TARGET_OBJECT &&
            (fmax(box.width_px, box.height_px) < speck_px ||
             fabs((each->centre_px.x - box.x_px) / box.width_px - 0.5) > reach ||
             fabs((each->centre_px.y - box.y_px) / box.height_px - 0.5) > reach))
            each->role = TARGET_DOUBTFUL;
    }
}

void all_label(const train_task *task, task_slot *slot)
{
    const tile laid = tile_plain(task, slot->sample);
    tile_add_targets(task, slot->sample->image, &laid, slot->targets);
    all_label_ground(task, slot->sample->image, &laid, 0, slot);
    doubt_remnants(slot->targets);
}

static const task_sample *draw_sample(const train_task *task, random_stream *random)
{
    const double *sums = ((const all_task *)task->own)->weight_sums;
    int low = 0, high = task_sample_count(task, SPLIT_TRAIN) - 1;
    const double drawn = random_uniform(random, 0, sums[high]);
    while (low < high) {
        const int middle = (low + high) / 2;
        if (sums[middle] > drawn)
            high = middle;
        else
            low = middle + 1;
    }
    return task_sample_at(task, SPLIT_TRAIN, low);
}

/* One of the picture's objects, the rarer its class the likelier; or NULL. */
static const dataset_box *draw_object(const train_task *task, int image, random_stream *random)
{
    const all_task *own = task->own;
    const dataset_image *labelled = &task->set->images[image];
    const dataset_box *drawn = NULL;
    double sum = 0;
    for (int i = 0; i < labelled->box_count; i++) {
        const int class_index = own->boxes.classes[labelled->boxes[i].class_index];
        if (class_index < 0 || box_role(&labelled->boxes[i]) != TARGET_OBJECT)
            continue;
        const double weight = square(own->class_weights[class_index]);
        sum += weight;
        drawn = random_chance(random, weight / sum) ? &labelled->boxes[i] : drawn;
    }
    return drawn;
}

/* The picture's corner along one axis, so that it covers the pane, or starts with it as in flight.
 */
static double covering_px(double wanted_px, double side_px, double pane_from_px, double pane_px)
{
    return ceil(fmin(fmax(wanted_px, pane_from_px + pane_px - side_px), pane_from_px));
}

static void place(const train_task *task, int image, tile *laid, random_stream *random)
{
    const alight_box *pane = &laid->pane;
    alight_box *spot = &laid->spot;
    const bool shifts = task->augment & AUGMENT_SHIFT;
    const dataset_box *object =
        shifts && random_chance(random, 0.7) ? draw_object(task, image, random) : NULL;
    vec2 share = {0.5, 0.5};
    if (shifts) {
        share.x = random_uniform(random, 0, 1);
        share.y = random_uniform(random, 0, 1);
    }
    /* This point of the picture goes to that share of the pane. */
    vec2 point_px = {share.x * spot->width_px, share.y * spot->height_px};
    if (object) {
        const alight_box box = tile_box(task, image, laid, object->box);
        point_px = (vec2){box.x_px + share.x * box.width_px, box.y_px + share.y * box.height_px};
    }
    spot->x_px = covering_px(pane->x_px + share.x * pane->width_px - point_px.x, spot->width_px,
                             pane->x_px, pane->width_px);
    spot->y_px = covering_px(pane->y_px + share.y * pane->height_px - point_px.y, spot->height_px,
                             pane->y_px, pane->height_px);
}

static tint draw_colour(random_stream *random)
{
    tint colour = tint_draw(random_chance(random, 0.06) ? &wild_colour : &usual_colour, random);
    const bool grey = random_chance(random, 0.06);
    for (int row = 0; row < 3; row++) {
        const float balance = (float)random_uniform(random, 0.92, 1.08);
        for (int column = 0; column < 3; column++)
            colour.matrix[row][column] = grey && row ? colour.matrix[0][column]
                                         : grey      ? (const float[]){0.3F, 0.59F, 0.11F}[column]
                                                     : colour.matrix[row][column] * balance;
    }
    return colour;
}

static alight_status fill_pane(const train_task *task, alight_box pane, int index,
                               random_stream *random, task_slot *slot, const planes *canvas,
                               alight_error *error)
{
    const task_sample *sample = draw_sample(task, random);
    const picture_facts *facts = &((const all_task *)task->own)->facts[sample->image];
    double zoom = 1;
    if (task->augment & AUGMENT_ZOOM && random_chance(random, 0.75)) {
        /* No less than leaves the pane nearly full. */
        const double filling = 0.9 * fmax(pane.width_px, pane.height_px) /
                               min_int(sample->source.width_px, sample->source.height_px);
        zoom = random_log_uniform(random, fmin(fmax(min_zoom, filling), 1), max_zoom);
    }
    /* A slanted view is mostly upright. */
    const bool turns = facts->pitch_deg >= 80 || random_chance(random, 0.2);
    tile laid = tile_draw(task, sample, (vec2){zoom, zoom},
                          task->augment & (turns ? ~0U : ~(unsigned)AUGMENT_TURN), random);
    laid.pane = pane;
    place(task, sample->image, &laid, random);
    const tint colour = task->augment & AUGMENT_COLOUR ? draw_colour(random) : tint_none;
    all_label_ground(task, sample->image, &laid, index, slot);
    return tile_lay(task, sample, &laid, &colour, slot, canvas, error);
}

/* Between cells, and in the middle third. */
static double draw_border_px(int side_px, random_stream *random)
{
    return CELLS_SCALE_STRIDE_PX *
           round(random_uniform(random, 1, 2) / 3 * side_px / CELLS_SCALE_STRIDE_PX);
}

alight_status all_augment(const train_task *task, G_GNUC_UNUSED dataset_split split,
                          random_stream *random, task_slot *slot, const planes *canvas,
                          alight_error *error)
{
    const int across = task->augment & AUGMENT_MOSAIC && random_chance(random, 0.35) ? 2 : 1;
    double xs_px[3] = {0, task->width_px, task->width_px},
           ys_px[3] = {0, task->height_px, task->height_px};
    if (across == 2) {
        xs_px[1] = draw_border_px(task->width_px, random);
        ys_px[1] = draw_border_px(task->height_px, random);
    }
    memset(canvas->values, task->steps.style.pad_level,
           (size_t)task->width_px * (size_t)task->height_px * 3);
    for (int row = 0; row < across; row++)
        for (int column = 0; column < across; column++) {
            const alight_box pane = {xs_px[column], ys_px[row], xs_px[column + 1] - xs_px[column],
                                     ys_px[row + 1] - ys_px[row]};
            if (fill_pane(task, pane, row * across + column, random, slot, canvas, error))
                return ALIGHT_BAD_INPUT;
        }
    doubt_remnants(slot->targets);
    if (task->augment & AUGMENT_COLOUR)
        wear(canvas, random);
    return ALIGHT_OK;
}
