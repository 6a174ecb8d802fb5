#include "perceive/lookout.h"

#include "base/status.h"
#include "geometry/attitude.h"
#include "geometry/camera.h"
#include "image/turn.h"
#include "infer/boxes.h"
#include "infer/model.h"

#include <stdlib.h>

/* Height networks learn from photos that look straight down. */
static const double least_height_angle_deg = 75.0;

static const double weak_share = 0.85; /* of the threshold: such people count once they recur */
static const double surer_factor = 1.3;
static const double large_things_below_m = 25.0; /* from higher up, no pad or person is large */

bool lookout_knows(const alight_model *model, thing_kind kind)
{
    const alight_model_info *info = model ? alight_model_describe(model) : NULL;
    for (int i = 0; info && i < info->class_count; i++)
        if (thing_of_class(info->class_names[i]) == kind)
            return true;
    return false;
}

bool lookout_rules_out_people(const alight_model *model)
{
    return lookout_knows(model, THING_PERSON) &&
           alight_model_describe(model)->people_found >= ALIGHT_LEAST_PEOPLE_FOUND;
}

bool lookout_rules_out_water(const alight_model *model)
{
    return model && alight_model_describe(model)->water_found >= ALIGHT_LEAST_WATER_FOUND;
}

static alight_status enlist(lookout *eyes, alight_model *model, alight_error *error)
{
    const alight_model_info *info = alight_model_describe(model);
    const bool slopes = info->task == ALIGHT_TASK_SLOPE, height = info->task == ALIGHT_TASK_HEIGHT;
    if (info->task == ALIGHT_TASK_CONFIRM)
        return alight_fail(error, ALIGHT_BAD_INPUT,
                           "a confirmer serves another model; give it to that one (--confirmer)");
    if (!slopes && !height && info->names_from == ALIGHT_NAMES_NUMBERS)
        return alight_fail(error, ALIGHT_BAD_INPUT,
                           "a detector's classes have no names, so its people would veto "
                           "nothing; name them (--names)");
    alight_model **post = slopes   ? &eyes->slopes
                          : height ? &eyes->height
                          : info->task == ALIGHT_TASK_ALL
                              ? &eyes->main
                              : &eyes->detectors[eyes->detector_count++];
    if (*post)
        return alight_fail(error, ALIGHT_BAD_INPUT, "there are two %s; give one",
                           slopes   ? "slope networks"
                           : height ? "height networks"
                                    : "models of the task `all`");
    *post = model;
    return ALIGHT_OK;
}

alight_status lookout_open(lookout *eyes, const alight_options *options, alight_error *error)
{
    *eyes = (lookout){0};
    alight_status status = ALIGHT_OK;
    bool finds_surfaces = false;
    for (int i = 0; i < ALIGHT_MAX_MODELS && status == ALIGHT_OK; i++) {
        if (options->models[i])
            status = enlist(eyes, options->models[i], error);
        finds_surfaces = finds_surfaces || lookout_knows(options->models[i], THING_SURFACE);
    }
    if (status == ALIGHT_OK && options->builtin_model && !eyes->main) {
        const alight_model_options usual = alight_model_defaults();
        status = alight_model_open(ALIGHT_BUILTIN_MODEL, &usual, &eyes->main, error);
        eyes->owns_main = finds_surfaces = true;
    }
    eyes->main_clears = lookout_rules_out_people(eyes->main);
    if (status == ALIGHT_OK && eyes->slopes && !finds_surfaces)
        return alight_fail(error, ALIGHT_BAD_INPUT,
                           "a slope network needs boxes to look at; add a detector that has the "
                           "class `surface`");
    return status;
}

void lookout_close(lookout *eyes)
{
    if (eyes->owns_main)
        alight_model_close(eyes->main);
    free(eyes->turned);
}

/* A frame as the models see it. */
typedef struct {
    alight_image image;
    alight_camera camera; /* the frame's own, not turned */
    int turns;
    double zoom; /* the image's pixels for each of the camera's */
    int looks;   /* so far */
    bool pads_need_letter;
} upright_frame;

static alight_box to_upright(const upright_frame *in, alight_box box)
{
    return box_carried(box, in->camera.width_px, in->camera.height_px, in->turns,
                       in->image.width_px, in->image.height_px);
}

static alight_box from_upright(const upright_frame *in, alight_box box)
{
    return box_carried(box, in->image.width_px, in->image.height_px, (4 - in->turns) % 4,
                       in->camera.width_px, in->camera.height_px);
}

static alight_status set_upright(lookout *eyes, upright_frame *in, alight_error *error)
{
    const size_t bytes = image_packed_bytes(&in->image);
    if (bytes > eyes->turned_bytes) {
        free(eyes->turned);
        eyes->turned = malloc(bytes);
        eyes->turned_bytes = eyes->turned ? bytes : 0;
        if (!eyes->turned)
            return alight_fail(error, ALIGHT_NO_MEMORY, "no memory to turn the picture upright");
    }
    in->image = image_turn(&in->image, in->turns, eyes->turned);
    return ALIGHT_OK;
}

static sighting sighting_in_view(const upright_frame *in, const alight_view *view, int index)
{
    const alight_detail *detail = &view->details[index];
    sighting found = sighting_of(view->objects[index], in->looks);
    const alight_box centre = {detail->centre_x_px + 0.5, detail->centre_y_px + 0.5, 0, 0};
    found.object.box = from_upright(in, found.object.box);
    found.centre_px = isnan(centre.x_px) ? box_point(found.object.box, 0.5, 0.5)
                                         : box_point(from_upright(in, centre), 0, 0);
    found.slope_deg = detail->slope_deg;
    found.zoom = view->zoom * in->zoom;
    found.needs_letter = in->pads_need_letter;
    found.weak = found.kind == THING_PERSON && found.object.score < view->min_score;
    return found;
}

/* One thing has one class: a faint person is none where the same box is far more surely a pad or a
 * flag. */
static bool is_a_marker(const alight_view *view, int index)
{
    const alight_object *own = &view->objects[index];
    if (own->score >= PERSON_FAIR_SCORE || !alight_class_is_person(own->class_name))
        return false;
    const scored_box box = corners_from_box(own->box);
    for (const alight_object *other = view->objects; other < view->objects + view->object_count;
         other++) {
        const scored_box its = corners_from_box(other->box);
        if (other->score > surer_factor * own->score && scored_box_iou(&box, &its) > 0.5F &&
            (thing_of_class(other->class_name) == THING_PAD ||
             thing_of_class(other->class_name) == THING_FLAG))
            return true;
    }
    return false;
}

static void copy_hazards(const upright_frame *in, const alight_hazard_map *from, hazard_view *to)
{
    to->columns = min_int(in->turns % 2 ? from->rows : from->columns, HAZARD_VIEW_SIDE);
    to->rows = min_int(in->turns % 2 ? from->columns : from->rows, HAZARD_VIEW_SIDE);
    vec2 cells[3]; /* where the first cell, and those to its right and below it, lie in `from` */
    for (int k = 0; k < 3; k++) {
        const alight_box at =
            to_upright(in, (alight_box){(0.5 + (k == 1)) * in->camera.width_px / to->columns,
                                        (0.5 + (k == 2)) * in->camera.height_px / to->rows, 0, 0});
        cells[k] = (vec2){(at.x_px - from->box.x_px) * from->columns / from->box.width_px,
                          (at.y_px - from->box.y_px) * from->rows / from->box.height_px};
    }
    const vec2 right = vec2_sub(cells[1], cells[0]), down = vec2_sub(cells[2], cells[0]);
    for (int row = 0; row < to->rows; row++) {
        vec2 at = vec2_add(cells[0], vec2_scale(down, row));
        for (int column = 0; column < to->columns; column++, at = vec2_add(at, right)) {
            const int cell = clamp_int((int)at.y, 0, from->rows - 1) * from->columns +
                             clamp_int((int)at.x, 0, from->columns - 1);
            for (int kind = 0; kind < ALIGHT_HAZARD_KINDS; kind++) {
                const float share = from->shares[kind * from->rows * from->columns + cell];
                to->shares[row * to->columns + column][kind] =
                    share < 1.0F ? (uint8_t)(255.0F * share) : 255; /* NAN is not safe */
            }
        }
    }
}

static void add_pass(const lookout *eyes, sightings *out, alight_box region, double zoom)
{
    out->passes[out->pass_count++] =
        (search_pass){region, zoom, eyes->main_clears ? PERSON_LEAST_PX / zoom : INFINITY};
}

/* A tile gives people, and the pads and flags that it holds whole. */
static alight_status look_closely(const lookout *eyes, upright_frame *in, const tile_plan *plan,
                                  sightings *out, alight_error *error)
{
    double least_zoom = INFINITY;
    for (int tile = 0; tile < plan->columns * plan->rows; tile++) {
        const alight_look look = {.region = to_upright(in, close_look_tile(plan, tile)),
                                  .zoom = plan->zoom / in->zoom,
                                  .weak_share = weak_share,
                                  .down = {NAN, NAN, NAN}};
        alight_view view;
        const alight_status status = alight_model_look(eyes->main, &in->image, &look, &view, error);
        if (status != ALIGHT_OK)
            return status;
        in->looks++;
        least_zoom = fmin(least_zoom, view.zoom * in->zoom);
        for (int i = 0; i < view.object_count; i++) {
            const sighting found = sighting_in_view(in, &view, i);
            const bool whole = !box_cut_sides(view.objects[i].box, view.region, 4.0 / view.zoom);
            if (found.kind == THING_PERSON ? !is_a_marker(&view, i)
                                           : found.kind != THING_SURFACE && whole)
                sightings_add(out, found);
        }
    }
    if (plan->columns > 0)
        add_pass(eyes, out, plan->region, least_zoom);
    return ALIGHT_OK;
}

/* Tangential distortion is not turned: it is nothing to a guess. */
static void turn_camera(alight_camera *camera, double down[3])
{
    const alight_camera old = *camera;
    const double old_x = down[0];
    camera->width_px = old.height_px;
    camera->height_px = old.width_px;
    camera->fx_px = old.fy_px;
    camera->fy_px = old.fx_px;
    camera->cx_px = old.height_px - 1 - old.cy_px;
    camera->cy_px = old.cx_px;
    down[0] = -down[1];
    down[1] = old_x;
}

static alight_status look_with_main(const lookout *eyes, upright_frame *in, vec3 down,
                                    const look_wish *wish, sightings *out, alight_error *error)
{
    alight_camera camera = in->camera;
    alight_look look = {.find_large = !(wish->video && wish->height_m > large_things_below_m),
                        .weak_share = weak_share,
                        .camera = &camera,
                        .down = {down.x, down.y, down.z}};
    for (int turn = 0; turn < in->turns; turn++)
        turn_camera(&camera, look.down);
    alight_view view;
    const alight_status status = alight_model_look(eyes->main, &in->image, &look, &view, error);
    if (status != ALIGHT_OK)
        return status;
    in->looks++;
    for (int i = 0; i < view.object_count; i++)
        if (!is_a_marker(&view, i))
            sightings_add(out, sighting_in_view(in, &view, i));
    copy_hazards(in, &view.hazards, &out->hazards);
    out->height_m = view.height_m;
    add_pass(eyes, out, camera_box(&in->camera), view.zoom * in->zoom);
    const tile_plan plan =
        close_look_plan(wish, &in->camera, view.height_m, view.zoom * in->zoom, in->zoom);
    return look_closely(eyes, in, &plan, out, error);
}

static alight_status detect(alight_model *model, upright_frame *in, sightings *out,
                            alight_error *error)
{
    const alight_object *objects = NULL;
    int count = 0;
    const alight_status status =
        model_detect_sparing(model, &in->image, alight_class_is_person, &objects, &count, error);
    in->looks++;
    for (int i = 0; i < count; i++) {
        alight_object object = objects[i];
        object.box = from_upright(in, object.box);
        sightings_add(out, sighting_of(object, in->looks));
    }
    return status;
}

static alight_status guess_slopes(alight_model *model, const upright_frame *in,
                                  double camera_angle_deg, sightings *out, alight_error *error)
{
    alight_box boxes[ALIGHT_MAX_SURFACES] = {0};
    alight_guess slopes_deg[ALIGHT_MAX_SURFACES];
    const int count = out->surface_count;
    for (int i = 0; i < count; i++)
        boxes[i] = to_upright(in, out->surfaces[i].object.box);
    const alight_status status =
        alight_model_slopes(model, &in->image, boxes, count, camera_angle_deg, slopes_deg, error);
    for (int i = 0; status == ALIGHT_OK && i < count; i++)
        out->surfaces[i].slope_deg = slopes_deg[i];
    return status;
}

alight_status lookout_look(lookout *eyes, const alight_frame *frame, const look_wish *wish,
                           sightings *out, alight_error *error)
{
    const alight_image *image = frame->colour.pixels ? &frame->colour : &frame->image;
    const vec3 down = mat3_row(attitude_ned_from_camera(&frame->pose), 2);
    const double camera_angle_deg = 90.0 - vec3_angle_rad(down, (vec3){0, 0, 1}) / RAD_PER_DEG;
    sightings_empty(out);
    for (int i = 0; i < frame->object_count; i++)
        sightings_add(out, sighting_of(frame->objects[i], 0));
    out->passes[out->pass_count++] =
        (search_pass){camera_box(&frame->camera), 0.0,
                      frame->least_person_px > 0.0 ? frame->least_person_px : INFINITY};

    upright_frame in = {*image,
                        frame->camera,
                        frame->turns_to_upright,
                        (double)image->width_px / frame->camera.width_px,
                        0,
                        eyes->main && alight_model_describe(eyes->main)->pads_need_letter};
    alight_status status = in.turns && (eyes->main || eyes->detector_count)
                               ? set_upright(eyes, &in, error)
                               : ALIGHT_OK;
    if (status == ALIGHT_OK && eyes->main)
        status =
            look_with_main(eyes, &in, isnan(frame->pose.roll_deg) ? (vec3){NAN, NAN, NAN} : down,
                           wish, out, error);
    for (int i = 0; status == ALIGHT_OK && i < eyes->detector_count; i++)
        status = detect(eyes->detectors[i], &in, out, error);
    if (status == ALIGHT_OK && eyes->height && camera_angle_deg >= least_height_angle_deg)
        status = alight_model_height(eyes->height, image, &frame->camera, &out->height_m, error);
    if (status == ALIGHT_OK && eyes->slopes && out->surface_count > 0)
        status = guess_slopes(eyes->slopes, &in, camera_angle_deg, out, error);
    return status;
}
