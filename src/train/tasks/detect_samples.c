/* A detector's sample is one picture or a mosaic of four, laid on the input at some zoom. */
#include "train/tasks/detect.h"

#include "train/tasks/labels.h"
#include "train/tasks/pictures.h"

#include <string.h>

/* Less of an object than this may be a corner of its box with none of it inside. */
static const double least_share = 0.25, least_side_px = 2;

void detect_plan(const train_task *task, task_sample *sample)
{
    const alight_box whole = whole_picture(&task->pictures[sample->image].decoded);
    const placement place = placement_fit(task->steps.fit, whole, task->width_px, task->height_px);
    sample->plain = (picture_cut){place, task->width_px, task->height_px};
    sample->source =
        (picture_cut){placement_fit(FIT_STRETCH, whole, place.to.width_px, place.to.height_px),
                      place.to.width_px, place.to.height_px};
}

static alight_box common_part(alight_box a, alight_box b)
{
    const double left_px = fmax(a.x_px, b.x_px), top_px = fmax(a.y_px, b.y_px);
    return (alight_box){left_px, top_px,
                        fmax(fmin(a.x_px + a.width_px, b.x_px + b.width_px) - left_px, 0),
                        fmax(fmin(a.y_px + a.height_px, b.y_px + b.height_px) - top_px, 0)};
}

/* Where a whole picture lies on the input. It is mirrored first, and then its axes are swapped. */
typedef struct {
    alight_box spot;
    bool mirrored_x, mirrored_y, swapped;
} tile;

/* share is a box in a picture whose sides are 1. */
static alight_box on_tile(const tile *laid, alight_box share)
{
    if (laid->mirrored_x)
        share.x_px = 1 - share.x_px - share.width_px;
    if (laid->mirrored_y)
        share.y_px = 1 - share.y_px - share.height_px;
    if (laid->swapped)
        share = (alight_box){share.y_px, share.x_px, share.height_px, share.width_px};
    const alight_box *spot = &laid->spot;
    return (alight_box){spot->x_px + share.x_px * spot->width_px,
                        spot->y_px + share.y_px * spot->height_px, share.width_px * spot->width_px,
                        share.height_px * spot->height_px};
}

static void add_targets(const train_task *task, int image, const tile *laid, GArray *targets)
{
    const detect_task *own = task->own;
    const dataset_image *labelled = &task->set->images[image];
    const alight_image unit = {.width_px = 1, .height_px = 1};
    for (int i = 0; i < labelled->box_count; i++) {
        const dataset_box *each = &labelled->boxes[i];
        const alight_box share =
            labelled_box_to_picture(&task->pictures[image].frame, &unit, each->box);
        const alight_box whole = on_tile(laid, common_part(share, whole_picture(&unit)));
        const alight_box box =
            common_part(whole, (alight_box){0, 0, task->width_px, task->height_px});
        const double area_px2 = box.width_px * box.height_px;
        if (own->classes[each->class_index] < 0 || area_px2 <= 0)
            continue;
        target added = {{(float)box.x_px, (float)box.y_px, (float)(box.x_px + box.width_px),
                         (float)(box.y_px + box.height_px), 0, own->classes[each->class_index]},
                        box_role(each)};
        if (added.role == TARGET_OBJECT &&
            (area_px2 < least_share * whole.width_px * whole.height_px ||
             fmin(box.width_px, box.height_px) < least_side_px))
            added.role = TARGET_DOUBTFUL;
        g_array_append_val(targets, added);
    }
}

void detect_label(const train_task *task, task_slot *slot)
{
    const pixel_rect *to = &slot->sample->plain.place.to;
    const tile laid = {.spot = {to->x_px, to->y_px, to->width_px, to->height_px}};
    add_targets(task, slot->sample->image, &laid, slot->targets);
}

static alight_status lay(const train_task *task, const task_sample *sample, const tile *laid,
                         const tint *colour, task_slot *slot, const planes *canvas,
                         alight_error *error)
{
    const alight_box *spot = &laid->spot;
    const alight_box shown =
        common_part(*spot, (alight_box){0, 0, task->width_px, task->height_px});
    pixel_rect area = {(int)lround(shown.x_px), (int)lround(shown.y_px), 0, 0};
    area.width_px = (int)lround(shown.x_px + shown.width_px) - area.x_px;
    area.height_px = (int)lround(shown.y_px + shown.height_px) - area.y_px;
    if (area.width_px <= 0 || area.height_px <= 0)
        return ALIGHT_OK;
    alight_image source;
    if (pictures_cut(task, sample, true, slot, &source, error))
        return ALIGHT_BAD_INPUT;

    /* The source's two sides, each from the end that lies at the spot's corner. */
    const vec2 along_x = {laid->mirrored_x ? -source.width_px : source.width_px, 0};
    const vec2 along_y = {0, laid->mirrored_y ? -source.height_px : source.height_px};
    warp from = {.across = vec2_scale(laid->swapped ? along_y : along_x, 1 / spot->width_px),
                 .down = vec2_scale(laid->swapped ? along_x : along_y, 1 / spot->height_px)};
    from.origin =
        vec2_sub((vec2){fmax(-along_x.x, 0), fmax(-along_y.y, 0)},
                 vec2_add(vec2_scale(from.across, spot->x_px), vec2_scale(from.down, spot->y_px)));
    paint(&source, &from, colour, area, canvas);
    add_targets(task, sample->image, laid, slot->targets);
    return ALIGHT_OK;
}

/* The tile's size and attitude; its place is left to the caller. */
static tile draw_tile(const train_task *task, const task_sample *sample, vec2 zoom,
                      random_stream *random)
{
    tile laid = {.mirrored_x = task->augment & AUGMENT_FLIP && random_chance(random, 0.5)};
    const int turns = task->augment & AUGMENT_TURN ? random_below(random, 4) : 0;
    laid.swapped = turns % 2;
    laid.mirrored_x ^= turns >= 2;
    laid.mirrored_y = turns == 1 || turns == 2;
    const picture_cut *source = &sample->source;
    laid.spot.width_px = zoom.x * (laid.swapped ? source->height_px : source->width_px);
    laid.spot.height_px = zoom.y * (laid.swapped ? source->width_px : source->height_px);
    return laid;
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
        tile laid = draw_tile(task, sample, zoom, random);
        const vec2 before = mosaic ? (vec2){corner % 2 == 0, corner < 2} : (vec2){0.5, 0.5};
        laid.spot.x_px = middle[0] * task->width_px - before.x * laid.spot.width_px;
        laid.spot.y_px = middle[1] * task->height_px - before.y * laid.spot.height_px;
        if (lay(task, sample, &laid, &colour, slot, canvas, error))
            return ALIGHT_BAD_INPUT;
    }
    return ALIGHT_OK;
}
