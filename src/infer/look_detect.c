/* A model of ALIGHT_TASK_ALL as a detector: the whole picture, and tiles for what is small in it.
 */
#include "infer/look.h"

#include "base/status.h"
#include "base/vec.h"
#include "infer/confirmer.h"

/* Anything of this size in the view of the whole picture is better seen there, among its
 * surroundings, than in a tile. */
enum { PLAINLY_SEEN_PX = 48 };

static int input_side_px(const alight_model *model)
{
    return max_int(model->info.input_width_px, model->info.input_height_px);
}

/* Tiles show the picture's own pixels, unless that would make over about 120 of them. */
static int tile_side_px(const alight_model *model, const alight_image *image, double whole_zoom)
{
    if (model->finder->tile_px || whole_zoom >= 1)
        return model->finder->tile_px;
    return max_int(input_side_px(model),
                   (int)(sqrt((double)image->width_px * image->height_px) / 8));
}

static bool gather(alight_model *model, const tiling *grid, alight_box view, double largest_px)
{
    looker *eye = model->looker;
    for (int i = 0; i < eye->finds.count; i++) {
        const cell_find *find = &eye->finds.items[i];
        if (scored_box_long_side(&find->box) > largest_px &&
            !alight_class_is_person(model->info.class_names[find->box.class_index]))
            continue;
        tile_finds_add(&model->finder->finds, grid, view, find->box);
        if (!find_list_add(&eye->gathered, *find))
            return false;
    }
    return true;
}

/* A merged box is one that was gathered, or the union of several. */
static cell_find described(const find_list *gathered, const scored_box *box)
{
    cell_find nearest = {0};
    float most = 0;
    for (int i = 0; i < gathered->count && most < 1; i++) {
        const cell_find *find = &gathered->items[i];
        const float iou =
            find->box.class_index == box->class_index ? scored_box_iou(&find->box, box) : 0;
        if (iou > most) {
            most = iou;
            nearest = *find;
        }
    }
    nearest.box = *box;
    return nearest;
}

/* looker->finds holds the objects of the whole picture, and is left with all. */
static alight_status add_tiles(alight_model *model, const alight_image *image, int side_px,
                               double whole_zoom, box_limits limits, int max_count,
                               alight_error *error)
{
    looker *eye = model->looker;
    box_finder *finder = model->finder;
    tiling grid;
    alight_status status = finder_begin_tiles(finder, image, side_px, &grid, error);
    if (status != ALIGHT_OK)
        return status;
    eye->gathered.count = 0;
    bool complete = gather(model, &grid, whole_picture(image), INFINITY);
    for (int tile = 0; tile < grid.columns * grid.rows && complete; tile++) {
        const alight_box view = tiling_tile(&grid, tile);
        glance seen;
        status =
            glance_take(model, image, view, (double)input_side_px(model) / side_px, &seen, error);
        status = status ? status : glance_finds(&seen, limits, &eye->finds, error);
        if (status != ALIGHT_OK)
            return status;
        complete = gather(model, &grid, view, PLAINLY_SEEN_PX / whole_zoom);
    }
    complete = complete && tile_finds_merge(&finder->finds, finder->merged.nms_iou, max_count);
    eye->finds.count = 0;
    for (int i = 0; i < finder->finds.whole.count && complete; i++)
        complete =
            find_list_add(&eye->finds, described(&eye->gathered, &finder->finds.whole.items[i]));
    return complete ? ALIGHT_OK : alight_fail(error, ALIGHT_NO_MEMORY, "out of memory");
}

alight_status look_detect(alight_model *model, const alight_image *image, class_test *is_spared,
                          int *count, alight_error *error)
{
    const box_finder *finder = model->finder;
    const double zoom = look_usual_zoom(model, whole_picture(image));
    const int side_px = tile_side_px(model, image, zoom);
    const bool tiled = side_px > 0 && side_px < max_int(image->width_px, image->height_px);
    const int max_count = tiled ? finder->merged.max_objects : finder->limits.max_objects;
    const int room = is_spared ? FINDER_MANY_OBJECTS : 0;
    box_limits limits = finder->limits;
    limits.max_objects = max_int(limits.max_objects, room);
    glance seen;
    alight_status status = glance_take(model, image, whole_picture(image), zoom, &seen, error);
    status = status ? status : look_finds(model, image, &seen, true, limits, error);
    if (status == ALIGHT_OK && tiled)
        status = add_tiles(model, image, side_px, zoom, limits, max_int(max_count, room), error);
    status = status ? status
                    : confirmer_sift(model, image, limits.min_score, FINDER_MANY_OBJECTS,
                                     &model->looker->finds, error);
    return status ? status : look_publish(model, max_count, is_spared, count, error);
}
