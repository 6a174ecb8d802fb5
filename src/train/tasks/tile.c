#include "train/tasks/tile.h"

#include "train/tasks/detect.h"
#include "train/tasks/labels.h"
#include "train/tasks/pictures.h"

/* Less of an object than this may be a corner of its box with none of it inside. */
static const double least_share = 0.25, least_side_px = 2;

static const alight_image unit = {.width_px = 1, .height_px = 1};

static alight_box common_part(alight_box a, alight_box b)
{
    const double left_px = fmax(a.x_px, b.x_px), top_px = fmax(a.y_px, b.y_px);
    return (alight_box){left_px, top_px,
                        fmax(fmin(a.x_px + a.width_px, b.x_px + b.width_px) - left_px, 0),
                        fmax(fmin(a.y_px + a.height_px, b.y_px + b.height_px) - top_px, 0)};
}

tile tile_draw(const train_task *task, const task_sample *sample, vec2 zoom, unsigned augment,
               random_stream *random)
{
    tile laid = {.pane = {0, 0, task->width_px, task->height_px},
                 .mirrored_x = augment & AUGMENT_FLIP && random_chance(random, 0.5)};
    const int turns = augment & AUGMENT_TURN ? random_below(random, 4) : 0;
    laid.swapped = turns % 2;
    laid.mirrored_x ^= turns >= 2;
    laid.mirrored_y = turns == 1 || turns == 2;
    const picture_cut *source = &sample->source;
    laid.spot.width_px = zoom.x * (laid.swapped ? source->height_px : source->width_px);
    laid.spot.height_px = zoom.y * (laid.swapped ? source->width_px : source->height_px);
    return laid;
}

tile tile_plain(const train_task *task, const task_sample *sample)
{
    const placement *place = &sample->plain.place;
    return (tile){
        .spot = placement_to_input(place, whole_picture(&task->pictures[sample->image].decoded)),
        .pane = {0, 0, task->width_px, task->height_px}};
}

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

alight_box tile_box(const train_task *task, int image, const tile *laid, alight_box labelled)
{
    return on_tile(laid, labelled_box_to_picture(&task->pictures[image].frame, &unit, labelled));
}

vec2 tile_share_at(const tile *laid, vec2 at_px)
{
    vec2 share = {(at_px.x - laid->spot.x_px) / laid->spot.width_px,
                  (at_px.y - laid->spot.y_px) / laid->spot.height_px};
    if (laid->swapped)
        share = (vec2){share.y, share.x};
    return (vec2){laid->mirrored_x ? 1 - share.x : share.x,
                  laid->mirrored_y ? 1 - share.y : share.y};
}

void tile_add_targets(const train_task *task, int image, const tile *laid, GArray *targets)
{
    const detect_task *own = task->own;
    const dataset_image *labelled = &task->set->images[image];
    for (int i = 0; i < labelled->box_count; i++) {
        const dataset_box *each = &labelled->boxes[i];
        const alight_box whole = common_part(tile_box(task, image, laid, each->box), laid->spot);
        const alight_box box = common_part(whole, laid->pane);
        const double area_px2 = box.width_px * box.height_px;
        if (own->classes[each->class_index] < 0 || area_px2 <= 0)
            continue;
        const vec2 stated = box_centre_px(each);
        const alight_box centre =
            tile_box(task, image, laid, (alight_box){stated.x, stated.y, 0, 0});
        target added = {.box = corners_from_box(box),
                        .role = box_role(each),
                        .centre_px = {centre.x_px, centre.y_px},
                        .slope_deg = fields_number(each->fields, "slope_deg")};
        added.box.class_index = own->classes[each->class_index];
        if (g_ascii_strcasecmp(task->set->classes[each->class_index].name, "surface") != 0)
            added.slope_deg = NAN;
        /* What overflows the pane on all sides is still plain to see. */
        const double full_px2 =
            fmin(whole.width_px * whole.height_px, 2 * laid->pane.width_px * laid->pane.height_px);
        if (added.role == TARGET_OBJECT && (area_px2 < least_share * full_px2 ||
                                            fmin(box.width_px, box.height_px) < least_side_px))
            added.role = TARGET_DOUBTFUL;
        g_array_append_val(targets, added);
    }
}

alight_status tile_lay(const train_task *task, const task_sample *sample, const tile *laid,
                       const tint *colour, task_slot *slot, const planes *canvas,
                       alight_error *error)
{
    const alight_box *spot = &laid->spot;
    const alight_box shown = common_part(*spot, laid->pane);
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
    tile_add_targets(task, sample->image, laid, slot->targets);
    return ALIGHT_OK;
}
