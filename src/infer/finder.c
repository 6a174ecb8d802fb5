#include "infer/finder.h"

#include "base/status.h"
#include "base/vec.h"
#include "infer/look.h"

#include <stdlib.h>

enum { MAX_TILES = 4096 };

alight_status finder_run(alight_model *model, alight_box from, network_result *result,
                         alight_error *error)
{
    if (session_inputs(model->session)->count == 2) {
        const float size_px[] = {(float)from.height_px, (float)from.width_px};
        const alight_status status = session_set_input(model->session, 1 - model->picture_input,
                                                       &(tensor){size_px, 2, {1, 2}}, error);
        if (status != ALIGHT_OK)
            return status;
    }
    result->output_count = session_outputs(model->session)->count;
    result->anchors = model->finder->anchors;
    result->anchor_count = model->finder->anchor_count;
    return session_run(model->session, &result->outputs, error);
}

/* Takes whole strides of padding off one side of a letterbox. */
static void trim_padding(int stride_px, int picture_px, int *offset_px, int *input_px)
{
    *input_px = picture_px + (*input_px - picture_px) % stride_px;
    *offset_px = (*input_px - picture_px) / 2;
}

scored_box finder_box_in_picture(const placement *place, scored_box found)
{
    const scored_box view = corners_from_box(place->from);
    scored_box box = scored_box_within(
        corners_from_box(placement_to_picture(place, box_from_corners(&found))), &view);
    box.score = found.score;
    box.class_index = found.class_index;
    return box;
}

/* Leaves what the network finds in `from` in finder->boxes, in the picture's pixels. */
static alight_status search(alight_model *model, const alight_image *image, alight_box from,
                            int max_count, alight_error *error)
{
    box_finder *finder = model->finder;
    const box_limits limits = {finder->limits.min_score, finder->limits.nms_iou, max_count};
    network_result result = {.input_width_px = model->info.input_width_px,
                             .input_height_px = model->info.input_height_px};
    placement place =
        placement_fit(model->steps.fit, from, result.input_width_px, result.input_height_px);
    if (finder->stride_px && model->steps.fit == FIT_LETTERBOX) {
        trim_padding(finder->stride_px, place.to.width_px, &place.to.x_px, &result.input_width_px);
        trim_padding(finder->stride_px, place.to.height_px, &place.to.y_px,
                     &result.input_height_px);
    }
    alight_status status = model_feed_sized(model, image, &place, result.input_width_px,
                                            result.input_height_px, error);
    if (status == ALIGHT_OK)
        status = finder_run(model, from, &result, error);
    if (status == ALIGHT_OK)
        status = layout_boxes(finder->layout, &result, limits, &finder->boxes, error);
    if (status != ALIGHT_OK)
        return status;
    if (finder->layout->takes_size)
        place = (placement){.from = from, .scale_x = 1, .scale_y = 1};
    int kept = 0;
    for (int i = 0; i < finder->boxes.count; i++) {
        const scored_box box = finder_box_in_picture(&place, finder->boxes.items[i]);
        if (scored_box_area(&box) > 0)
            finder->boxes.items[kept++] = box;
    }
    finder->boxes.count = kept;
    return ALIGHT_OK;
}

alight_status finder_begin_tiles(box_finder *finder, const alight_image *image, int side_px,
                                 tiling *grid, alight_error *error)
{
    *grid = tiling_make(image->width_px, image->height_px, side_px);
    if (grid->columns * grid->rows > MAX_TILES)
        return alight_fail(error, ALIGHT_BAD_INPUT,
                           "a %dx%d picture makes %d tiles, over the limit of %d; give a larger "
                           "--tile",
                           grid->width_px, grid->height_px, grid->columns * grid->rows, MAX_TILES);
    box_list_empty(&finder->finds.whole);
    box_list_empty(&finder->finds.pieces);
    box_list_empty(&finder->finds.views);
    return ALIGHT_OK;
}

static alight_status search_tiles(alight_model *model, const alight_image *image, int most_in_each,
                                  int max_count, alight_error *error)
{
    box_finder *finder = model->finder;
    tiling grid;
    if (finder_begin_tiles(finder, image, finder->tile_px, &grid, error) != ALIGHT_OK)
        return ALIGHT_BAD_INPUT;
    for (int tile = -1; tile < grid.columns * grid.rows; tile++) {
        const alight_box view = tile < 0 ? whole_picture(image) : tiling_tile(&grid, tile);
        const alight_status status = search(model, image, view, most_in_each, error);
        if (status != ALIGHT_OK)
            return status;
        for (int i = 0; i < finder->boxes.count; i++)
            tile_finds_add(&finder->finds, &grid, view, finder->boxes.items[i]);
    }
    return tile_finds_merge(&finder->finds, finder->merged.nms_iou, max_count)
               ? ALIGHT_OK
               : alight_fail(error, ALIGHT_NO_MEMORY, "out of memory");
}

alight_status finder_name_objects(box_finder *finder, const box_list *boxes, alight_error *error)
{
    if (boxes->count >= finder->object_capacity) {
        const int capacity = max_int(2 * boxes->count, 512);
        alight_object *objects = realloc(finder->objects, sizeof *objects * capacity);
        if (!objects)
            return alight_fail(error, ALIGHT_NO_MEMORY, "out of memory");
        finder->objects = objects;
        finder->object_capacity = capacity;
    }
    for (int i = 0; i < boxes->count; i++) {
        const scored_box *box = &boxes->items[i];
        if (box->class_index >= finder->classes.count)
            return alight_fail(error, ALIGHT_BAD_INPUT,
                               "it found an object of class %d, but only classes 0 to %d have "
                               "names; give --names with one name for each class, in order",
                               box->class_index, finder->classes.count - 1);
        finder->objects[i] = (alight_object){box_from_corners(box), box->score, box->class_index,
                                             finder->classes.names[box->class_index]};
    }
    return ALIGHT_OK;
}

alight_status model_detect_sparing(alight_model *model, const alight_image *image,
                                   class_test *is_spared, const alight_object **objects, int *count,
                                   alight_error *error)
{
    *objects = NULL;
    *count = 0;
    alight_status status = model_check_call(model, ALIGHT_TASK_DETECT, image, error);
    if (status != ALIGHT_OK)
        return status;
    box_finder *finder = model->finder;
    if (model->looker) {
        status = look_detect(model, image, is_spared, count, error);
        *objects = status == ALIGHT_OK ? finder->objects : NULL;
        return model_blame(model, status, error);
    }
    const bool tiled =
        finder->tile_px > 0 && finder->tile_px < max_int(image->width_px, image->height_px);
    const box_list *boxes = tiled ? &finder->finds.whole : &finder->boxes;
    const int max_count = tiled ? finder->merged.max_objects : finder->limits.max_objects;
    const int room = is_spared ? FINDER_MANY_OBJECTS : 0;
    const int most_in_each = max_int(finder->limits.max_objects, room);
    status = tiled ? search_tiles(model, image, most_in_each, max_int(max_count, room), error)
                   : search(model, image, whole_picture(image), most_in_each, error);
    if (status == ALIGHT_OK)
        status = finder_name_objects(finder, boxes, error);
    if (status == ALIGHT_OK) {
        *objects = finder->objects;
        *count = min_int(boxes->count, max_count);
        for (int i = max_count; is_spared && i < boxes->count; i++)
            if (is_spared(finder->objects[i].class_name))
                finder->objects[(*count)++] = finder->objects[i];
    }
    return model_blame(model, status, error);
}

alight_status alight_model_detect(alight_model *model, const alight_image *image,
                                  const alight_object **objects, int *count, alight_error *error)
{
    return model_detect_sparing(model, image, NULL, objects, count, error);
}
