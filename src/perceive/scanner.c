#include "base/status.h"
#include "motion/odometry.h"
#include "perceive/checks.h"
#include "perceive/height.h"
#include "perceive/people.h"
#include "perceive/sightings.h"
#include "perceive/site.h"
#include "perceive/surfaces.h"

#include <stdlib.h>
#include <string.h>

/* Past this a deviation no longer describes the error, and nothing is said in metres. */
static const double worst_relative_sigma = 0.25, worst_focal_sigma = 0.15;

/* Sized for the largest picture, so that a frame allocates nothing; what a small one leaves
 * untouched is never resident. */
struct alight_scanner {
    alight_options options;
    alight_camera measured_camera;
    double last_time_s;
    bool has_view;
    frame_view view;
    surface_list list;
    sightings seen;
    people_book people;
    site_choice choice;
    spot_book book;
    odometry motion;
};

alight_options alight_options_defaults(void)
{
    return (alight_options){.max_slope_deg = 10.0,
                            .radius_m = 1.5,
                            .max_roughness_m = 0.05,
                            .max_obstacle_m = 0.15,
                            .map_lifetime_s = 60.0,
                            .person_distance_m = 5.0,
                            .search_lifetime_s = 30.0,
                            .pad_size_m = NAN,
                            .builtin_model = true,
                            .threads = 1};
}

alight_status alight_scanner_create(const alight_options *options, alight_scanner **out,
                                    alight_error *error)
{
    if (out)
        *out = NULL;
    if (!options || !out)
        return alight_fail(error, ALIGHT_BAD_INPUT,
                           "options or out is NULL; start from alight_options_defaults()");
    alight_status status = check_options(options, error);
    if (status == ALIGHT_OK)
        status = sightings_check_models(options, error);
    if (status != ALIGHT_OK)
        return status;
    alight_scanner *scanner = calloc(1, sizeof *scanner);
    if (!scanner)
        return alight_fail(error, ALIGHT_NO_MEMORY, "no memory for a scanner; it needs %zu MB",
                           (sizeof *scanner >> 20) + 1);
    scanner->options = *options;
    scanner->last_time_s = NAN;
    *out = scanner;
    return ALIGHT_OK;
}

void alight_scanner_destroy(alight_scanner *scanner)
{
    if (scanner)
        sightings_clear(&scanner->seen);
    free(scanner);
}

/* The camera of the picture that the pyramid starts from. */
static alight_camera shrunk_camera(const alight_frame *frame, int factor)
{
    const int width_px = frame->image.width_px, height_px = frame->image.height_px;
    alight_camera cropped = camera_resized(&frame->camera, width_px, height_px);
    cropped.width_px -= width_px % factor;
    cropped.height_px -= height_px % factor;
    return camera_resized(&cropped, width_px / factor, height_px / factor);
}

static bool same_camera(const alight_camera *a, const alight_camera *b)
{
    bool same = a->width_px == b->width_px && a->height_px == b->height_px &&
                a->fx_px == b->fx_px && a->fy_px == b->fy_px && a->cx_px == b->cx_px &&
                a->cy_px == b->cy_px && a->lens_model == b->lens_model &&
                a->calibrated == b->calibrated;
    for (int i = 0; i < 8; i++)
        same = same && a->distortion[i] == b->distortion[i];
    return same;
}

static alight_why why_no_ground(const alight_scanner *scanner)
{
    const frame_view *view = &scanner->view;
    if (isnan(view->metres_per_unit))
        return ALIGHT_WHY_SCALE;
    if (!view_trusts(view, &view->map->sheets[view->map->newest]))
        return ALIGHT_WHY_NO_PARALLAX;
    const bool gravity =
        scanner->list.count > 0 && scanner->list.surfaces[0].why == ALIGHT_WHY_GRAVITY;
    return gravity ? ALIGHT_WHY_GRAVITY : ALIGHT_WHY_NO_GROUND;
}

static void judge(alight_scanner *scanner, const alight_camera *camera, alight_result *result)
{
    odometry *motion = &scanner->motion;
    const lens optics = {*camera, motion->optics.bend};
    const bool scaled = motion->tie.world.scale_sigma < worst_relative_sigma;
    scanner->view =
        (frame_view){.limits = &scanner->options,
                     .map = &motion->map,
                     .changes = &motion->changes,
                     .people = &scanner->people,
                     .world = &motion->tie.world,
                     .now_from_key = rigid_inverse(motion->key_from_now),
                     .optics = optics,
                     .metres_per_unit = scaled ? motion->tie.world.metres_per_unit : NAN,
                     .time_s = motion->time_s};
    const frame_view *view = &scanner->view;
    int height_slot = -1;
    const estimate height_m = height_measure_m(view, &height_slot);
    if (height_m.sigma < worst_relative_sigma * height_m.value) {
        result->height_m = height_m.value;
        result->height_sigma_m = height_m.sigma;
        result->height_from = ALIGHT_FROM_MOTION;
    } else {
        result->why_no_height = scaled ? ALIGHT_WHY_NOT_BELOW : ALIGHT_WHY_SCALE;
    }
    people_update(&scanner->people, view, scanner->seen.objects, scanner->seen.person_count);
    spots_update(view, &scanner->book);
    surfaces_list(view, &scanner->book, &scanner->list);
    result->surface_count = scanner->list.count;
    const alight_why why = site_choose(view, &scanner->book, &scanner->choice, &result->site);
    result->has_site = why == ALIGHT_WHY_NONE;
    result->why_no_site = why == ALIGHT_WHY_NO_GROUND ? why_no_ground(scanner) : why;
    for (int slot = 0; slot < MAP_SHEETS; slot++) {
        motion->map.held[slot] =
            slot == height_slot || (result->has_site && slot == scanner->choice.slot);
        motion->map.sheets[slot].contradicted = false;
    }
}

/* What the networks saw. A guess only fills in what motion has not measured. */
static void add_sightings(alight_scanner *scanner, alight_result *result)
{
    const sightings *seen = &scanner->seen;
    result->objects = seen->objects;
    result->object_count = seen->object_count;
    result->surfaces = scanner->list.surfaces;
    for (int i = 0; i < seen->surface_count; i++)
        scanner->list.surfaces[result->surface_count++] =
            verdict_on_guess(&scanner->options, seen->surfaces[i],
                             (estimate){seen->slopes_deg[i].value, seen->slopes_deg[i].sigma});
    if (result->height_from == ALIGHT_FROM_NOTHING && result->why_no_height != ALIGHT_WHY_FROZEN &&
        seen->height_m.value > 0.0) {
        result->height_m = seen->height_m.value;
        result->height_sigma_m = seen->height_m.sigma;
        result->height_from = ALIGHT_FROM_STILL;
        result->why_no_height = ALIGHT_WHY_NONE;
    }
}

alight_status alight_scanner_scan(alight_scanner *scanner, const alight_frame *frame,
                                  alight_result *result, alight_error *error)
{
    if (result)
        *result = (alight_result){.height_m = NAN, .height_sigma_m = NAN};
    if (!scanner || !frame || !result)
        return alight_fail(error, ALIGHT_BAD_INPUT,
                           "scanner, frame or result is NULL; give all three");
    alight_status status = check_frame(frame, scanner->last_time_s, error);
    if (status == ALIGHT_OK)
        status = sightings_find(&scanner->options, frame, &scanner->seen, error);
    if (status != ALIGHT_OK)
        return status;
    scanner->last_time_s = fmax(scanner->last_time_s, frame->pose.time_s);

    const int factor = alight_shrink_factor(frame->image.width_px, frame->image.height_px);
    const alight_camera camera = shrunk_camera(frame, factor);
    if (!same_camera(&camera, &scanner->measured_camera)) {
        scanner->measured_camera = camera;
        odometry_reset(&scanner->motion, &camera, scanner->options.max_obstacle_m * 2.0 / 3.0,
                       0.5 * scanner->options.radius_m);
    }
    alight_why why = odometry_step(&scanner->motion, &frame->image, factor, &frame->pose);
    if (why == ALIGHT_WHY_NONE && lens_focal_sigma(&scanner->motion.optics) > worst_focal_sigma)
        why = ALIGHT_WHY_LENS;
    scanner->has_view = why == ALIGHT_WHY_NONE;
    result->why_no_height = result->why_no_site = why;
    if (scanner->has_view)
        judge(scanner, &frame->camera, result);
    else
        people_note_unplaced(&scanner->people, scanner->seen.person_count, scanner->motion.time_s);
    add_sightings(scanner, result);
    return ALIGHT_OK;
}

void alight_scanner_mask(const alight_scanner *scanner, uint8_t *mask, int width_px, int height_px)
{
    if (!mask || width_px <= 0 || height_px <= 0)
        return;
    memset(mask, ALIGHT_MASK_UNMEASURED, (size_t)width_px * height_px);
    if (scanner && scanner->has_view)
        surfaces_paint(&scanner->view, &scanner->list, mask, width_px, height_px);
}
