#include "infer/look.h"

#include "base/status.h"
#include "base/vec.h"
#include "infer/confirmer.h"
#include "infer/forms.h"
#include "infer/large_finds.h"
#include "infer/metadata.h"

#include <stdlib.h>
#include <strings.h>

/* In one look, so that a crowd does not slow a flight. The rest then count as people. */
enum { MAX_CHECKS = 8 };

static int find_class(const alight_model_info *info, const char *name)
{
    for (int i = 0; i < info->class_count; i++)
        if (strcasecmp(info->class_names[i], name) == 0)
            return i;
    return -1;
}

alight_status look_open(alight_model *model, alight_error *error)
{
    if (model->finder->layout != &layout_alight || !model->size_is_free)
        return alight_fail(error, ALIGHT_BAD_INPUT,
                           "its task is all, but it is not the alight network with a free input "
                           "size; use a file as `alight train` wrote it");
    looker *eye = model->looker = calloc(1, sizeof *eye);
    if (!eye || !find_list_reserve(&eye->finds) || !find_list_reserve(&eye->coarse) ||
        !find_list_reserve(&eye->gathered))
        return alight_fail(error, ALIGHT_NO_MEMORY, "out of memory");
    eye->surface_class = find_class(&model->info, "surface");
    eye->pad_class = find_class(&model->info, "pad");
    session_keep_shapes(model->session);
    return metadata_number(model->session, KEY_SIGMA, 0, 1e6, &eye->ground_sigma, error);
}

void look_close(looker *eye)
{
    if (!eye)
        return;
    find_list_clear(&eye->finds);
    find_list_clear(&eye->coarse);
    find_list_clear(&eye->gathered);
    free(eye->details);
    free(eye->hazards);
    free(eye);
}

alight_status look_finds(alight_model *model, const alight_image *image, const glance *fine,
                         bool find_large, box_limits limits, alight_error *error)
{
    looker *eye = model->looker;
    alight_status status = glance_finds(fine, limits, &eye->finds, error);
    if (status != ALIGHT_OK || !find_large || !glance_needs_coarser(fine))
        return status;
    glance coarse;
    status = glance_take_coarser(model, image, fine, &coarse, error);
    status = status ? status : glance_finds(&coarse, limits, &eye->coarse, error);
    const large_rules rules = {
        (float)fine->place.scale_x, limits.nms_iou,
        max_float((float)model->info.default_score, model->finder->limits.min_score)};
    if (status == ALIGHT_OK && !large_finds_merge(&eye->finds, &eye->coarse, rules))
        return alight_fail(error, ALIGHT_NO_MEMORY, "out of memory");
    return status;
}

/* The network was taught nothing else. */
static alight_detail detail_of(const looker *eye, const cell_find *find)
{
    if (find->box.class_index == eye->pad_class)
        return (alight_detail){find->centre_x_px - 0.5, find->centre_y_px - 0.5, {NAN, NAN}};
    if (find->box.class_index == eye->surface_class)
        return (alight_detail){NAN, NAN, {find->slope_deg, find->slope_sigma_deg}};
    return (alight_detail){NAN, NAN, {NAN, NAN}};
}

alight_status look_publish(alight_model *model, int max_count, class_test *is_spared, int *count,
                           alight_error *error)
{
    looker *eye = model->looker;
    box_list *boxes = &model->finder->boxes;
    if (eye->finds.capacity > eye->detail_capacity || !eye->details) {
        free(eye->details);
        eye->details = malloc(sizeof *eye->details * (eye->finds.capacity + 1));
        eye->detail_capacity = eye->finds.capacity;
        if (!eye->details)
            return alight_fail(error, ALIGHT_NO_MEMORY, "out of memory");
    }
    box_list_empty(boxes);
    for (int i = 0; i < eye->finds.count; i++) {
        const cell_find *find = &eye->finds.items[i];
        const int class_index = find->box.class_index;
        if (i >= max_count && !(is_spared && is_spared(model->info.class_names[class_index])))
            continue;
        eye->details[boxes->count] = detail_of(eye, find);
        box_list_add(boxes, find->box);
    }
    const alight_status status = boxes->out_of_memory
                                     ? alight_fail(error, ALIGHT_NO_MEMORY, "out of memory")
                                     : finder_name_objects(model->finder, boxes, error);
    *count = status == ALIGHT_OK ? boxes->count : 0;
    return status;
}

const alight_detail *alight_model_details(const alight_model *model)
{
    return model->looker ? model->looker->details : NULL;
}

static alight_status map_hazards(looker *eye, const glance *seen, alight_hazard_map *map,
                                 alight_error *error)
{
    const int stride_px = CELLS_HAZARDS_STRIDE_PX;
    const int columns = (seen->place.to.width_px + stride_px - 1) / stride_px;
    const int rows = (seen->place.to.height_px + stride_px - 1) / stride_px;
    const int count = ALIGHT_HAZARD_KINDS * rows * columns;
    if (count > eye->hazard_capacity) {
        free(eye->hazards);
        eye->hazards = malloc(sizeof *eye->hazards * count);
        eye->hazard_capacity = eye->hazards ? count : 0;
        if (!eye->hazards)
            return alight_fail(error, ALIGHT_NO_MEMORY, "out of memory");
    }
    const tensor *logits = &seen->result.outputs[CELLS_HAZARDS_OUTPUT];
    float *share = eye->hazards;
    for (int kind = 0; kind < ALIGHT_HAZARD_KINDS; kind++)
        for (int row = 0; row < rows; row++) {
            const float *from = logits->values + (kind * logits->dims[2] + row) * logits->dims[3];
            for (int column = 0; column < columns; column++)
                *share++ = probability_of(from[column]);
        }
    const alight_box spanned = {0, 0, columns * stride_px, rows * stride_px};
    *map = (alight_hazard_map){eye->hazards, columns, rows,
                               placement_to_picture(&seen->place, spanned)};
    return ALIGHT_OK;
}

alight_look alight_look_defaults(void)
{
    return (alight_look){.find_large = true, .down = {NAN, NAN, NAN}};
}

/* In whole pixels, so that at a zoom of 1 they are copied. */
static alight_status choose_region(const alight_image *image, const alight_look *look,
                                   alight_box *region, alight_error *error)
{
    const alight_box asked = look->region.width_px == 0 ? whole_picture(image) : look->region;
    region->x_px = fmax(floor(asked.x_px), 0);
    region->y_px = fmax(floor(asked.y_px), 0);
    region->width_px = fmin(ceil(asked.x_px + asked.width_px), image->width_px) - region->x_px;
    region->height_px = fmin(ceil(asked.y_px + asked.height_px), image->height_px) - region->y_px;
    if (isnan(asked.x_px + asked.y_px + asked.width_px + asked.height_px) || region->width_px < 1 ||
        region->height_px < 1)
        return alight_fail(error, ALIGHT_BAD_INPUT,
                           "the region lies outside the picture; give one that overlaps it");
    if (!(look->zoom >= 0) || !(look->weak_share >= 0 && look->weak_share <= 1))
        return alight_fail(error, ALIGHT_BAD_INPUT,
                           "zoom is %g and weak_share %g; give a zoom of 0 or more, and a share "
                           "of 0 to 1",
                           look->zoom, look->weak_share);
    return ALIGHT_OK;
}

static void drop_weak_but_people(alight_model *model)
{
    find_list *finds = &model->looker->finds;
    int kept = 0;
    for (int i = 0; i < finds->count; i++) {
        const scored_box *box = &finds->items[i].box;
        if (box->score >= model->finder->limits.min_score ||
            alight_class_is_person(model->info.class_names[box->class_index]))
            finds->items[kept++] = finds->items[i];
    }
    finds->count = kept;
}

static alight_status fill_view(alight_model *model, const alight_image *image,
                               const alight_look *look, alight_view *view, alight_error *error)
{
    const box_finder *finder = model->finder;
    alight_status status = choose_region(image, look, &view->region, error);
    if (status != ALIGHT_OK)
        return status;
    view->zoom = look->zoom > 0 ? look->zoom : look_usual_zoom(model, view->region);
    view->min_score = finder->limits.min_score;
    box_limits limits = finder->limits;
    limits.min_score *= look->weak_share > 0 ? (float)look->weak_share : 1;
    limits.max_objects = max_int(limits.max_objects, FINDER_MANY_OBJECTS);
    glance seen;
    status = glance_take(model, image, view->region, view->zoom, &seen, error);
    status = status ? status : look_finds(model, image, &seen, look->find_large, limits, error);
    status = status ? status
                    : confirmer_sift(model, image, limits.min_score, MAX_CHECKS,
                                     &model->looker->finds, error);
    if (status != ALIGHT_OK)
        return status;
    look_at_ground(model->looker, &seen, image, look, view);
    drop_weak_but_people(model);
    status = look_publish(model, finder->limits.max_objects, alight_class_is_person,
                          &view->object_count, error);
    view->objects = finder->objects;
    view->details = model->looker->details;
    return status ? status : map_hazards(model->looker, &seen, &view->hazards, error);
}

alight_status alight_model_look(alight_model *model, const alight_image *image,
                                const alight_look *look, alight_view *view, alight_error *error)
{
    const alight_view empty = {
        .zoom = NAN, .min_score = NAN, .ground_m_per_px = {NAN, NAN}, .height_m = {NAN, NAN}};
    *view = empty;
    alight_status status = model_check_call(model, ALIGHT_TASK_ALL, image, error);
    if (status == ALIGHT_OK && look->camera)
        status = model_check_camera(look->camera, image, error);
    if (status == ALIGHT_OK)
        status = model_blame(model, fill_view(model, image, look, view, error), error);
    if (status != ALIGHT_OK)
        *view = empty;
    return status;
}
