#include "sketch.h"

#include "geometry/attitude.h"
#include "guide/level.h"

static const double person_distance_m = 5.0, search_lifetime_s = 30.0, stretch = 1.1;
static const double noticing_s = 0.35; /* from a person's first pixel until they are found */

sketch sketch_start(alight_camera camera, uint64_t seed)
{
    const vec3 none = {NAN, NAN, NAN};
    sketch world = {.camera = camera,
                    .flag_m = none,
                    .person_m = none,
                    .tower_m = none,
                    .first_m = none,
                    .random = random_seeded(seed),
                    .person_shown_s = -INFINITY,
                    .person_first_s = NAN};
    world.scale_error = random_normal(&world.random, 0, 0.05);
    return world;
}

void sketch_add_site(sketch *world, vec3 point_m, double radius_m)
{
    sketch_site *site = &world->sites[world->site_count++];
    *site = (sketch_site){.point_m = point_m, .radius_m = radius_m};
    for (int i = 0; i < SKETCH_RING_POINTS; i++)
        site->searched_s[i] = -INFINITY;
}

static vec3 eye_m(const alight_pose *pose)
{
    return (vec3){pose->north_m, pose->east_m, pose->down_m};
}

static vec3 in_camera(const alight_pose *truth, vec3 point_m)
{
    return mat3_apply(mat3_transpose(attitude_ned_from_camera(truth)),
                      vec3_sub(point_m, eye_m(truth)));
}

static bool in_picture(const alight_camera *camera, vec3 seen)
{
    return fabs(seen.x) * camera->fx_px < 0.5 * camera->width_px * seen.z &&
           fabs(seen.y) * camera->fy_px < 0.5 * camera->height_px * seen.z;
}

bool sketch_shows(const sketch *world, const alight_pose *truth, vec3 point_m)
{
    return in_picture(&world->camera, in_camera(truth, point_m));
}

static bool is_measured(const sketch *world, const alight_pose *truth)
{
    return world->has_height || vec3_norm(vec3_sub(eye_m(truth), world->first_m)) > 2.5;
}

static alight_place place_of(sketch *world, const alight_pose *truth, vec3 point_m)
{
    const double scale = 1.0 + world->scale_error * (world->has_height ? 1.0 : 5.0);
    vec3 seen = vec3_scale(in_camera(truth, point_m), scale);
    seen.x += random_normal(&world->random, 0, 0.003 + 1.5 * seen.z / world->camera.fx_px);
    seen.y += random_normal(&world->random, 0, 0.003 + 1.5 * seen.z / world->camera.fx_px);
    return (alight_place){.camera_m = {seen.x, seen.y, seen.z}};
}

static double search_range_m(const sketch *world)
{
    return world->camera.fx_px * 0.5 / 12.0 / stretch;
}

static bool is_searched(const sketch *world, const alight_pose *truth, sketch_site *site)
{
    const mat3 camera_from_ned = mat3_transpose(attitude_ned_from_camera(truth));
    bool all = true;
    for (int i = 0; i < SKETCH_RING_POINTS; i++) {
        const int ring = i == 0 ? 0 : i <= 8 ? 1 : i <= 24 ? 2 : 3;
        const vec2 off_m =
            level_toward(ring ? 45.0 * i / ring : 0.0, stretch * person_distance_m * ring / 3.0);
        vec3 away_m = vec3_sub(vec3_add(site->point_m, (vec3){off_m.x, off_m.y, 0}), eye_m(truth));
        const vec3 feet = mat3_apply(camera_from_ned, away_m);
        away_m.z -= fmin(0.9, 0.15 * feet.z);
        if (world->has_height && feet.z < search_range_m(world) &&
            in_picture(&world->camera, feet) &&
            in_picture(&world->camera, mat3_apply(camera_from_ned, away_m)))
            site->searched_s[i] = truth->time_s;
        all = all && truth->time_s - site->searched_s[i] < search_lifetime_s;
    }
    return all && (sketch_shows(world, truth, site->point_m) || -truth->down_m < 1.4);
}

static unsigned look_at(sketch *world, const alight_pose *truth, sketch_site *site)
{
    const double depth_m = in_camera(truth, site->point_m).z;
    const double span_px = 2.0 * site->radius_m * world->camera.fx_px / depth_m;
    const bool shown = sketch_shows(world, truth, site->point_m) && span_px > 8.0;
    if (shown && (world->pads ? random_chance(&world->random, 0.9) : world->has_height)) {
        site->sightings++;
        site->shown_s = truth->time_s;
        site->seen_close = site->seen_close || span_px >= ALIGHT_CLOSE_PAD_PX;
    }
    if (shown && depth_m < world->camera.fx_px * 0.15 / 8.0)
        site->low_pass_m += vec2_distance(level_of(eye_m(truth)), level_of(world->last_m));
    const unsigned closer = world->pads ? (site->seen_close ? 0U : ALIGHT_MISSING_PAD)
                                        : (site->low_pass_m > 2.0 ? 0U : ALIGHT_MISSING_RELIEF);
    return closer | (is_searched(world, truth, site) ? 0U : ALIGHT_MISSING_PEOPLE);
}

static void look_for_person(sketch *world, const alight_pose *truth, alight_result *result)
{
    const bool shown = sketch_shows(world, truth, world->person_m);
    world->person_first_s = shown ? fmin(world->person_first_s, truth->time_s) : NAN;
    if (truth->time_s - world->person_first_s >= noticing_s)
        world->person_shown_s = truth->time_s;
    if (truth->time_s - world->person_shown_s > 4.0)
        return;
    world->told_person =
        (alight_track){.id = 20, .place = place_of(world, truth, world->person_m), .radius_m = 0.5};
    result->people = &world->told_person;
    result->person_count = 1;
}

static void look_for_flag(sketch *world, const alight_pose *truth, alight_result *result)
{
    world->flag_sightings += sketch_shows(world, truth, world->flag_m) &&
                             in_camera(truth, world->flag_m).z < 0.08 * world->camera.fx_px;
    if (world->flag_sightings < 3)
        return;
    world->told_flag = (alight_track){.id = 10,
                                      .place = place_of(world, truth, world->flag_m),
                                      .radius_m = 0.45,
                                      .confirmed = true};
    result->flags = &world->told_flag;
    result->flag_count = 1;
}

static alight_why veto_of(const sketch *world, const alight_result *result, const sketch_site *site)
{
    if (result->person_count &&
        vec2_distance(level_of(world->person_m), level_of(site->point_m)) < person_distance_m + 1)
        return ALIGHT_WHY_PERSON;
    return site->low_pass_m > 0.0 ? site->flaw : ALIGHT_WHY_NONE;
}

alight_result sketch_scan(sketch *world, const alight_pose *truth)
{
    if (isnan(world->first_m.x))
        world->first_m = world->last_m = eye_m(truth);
    world->has_height = is_measured(world, truth);
    const double height_m = -truth->down_m * (1.0 + world->scale_error);
    alight_result result = {
        .height_m = height_m * (world->has_height ? 1.0 : 1.0 + 4.0 * world->scale_error),
        .height_sigma_m = 0.05 * height_m,
        .height_from = world->has_height ? ALIGHT_FROM_MOTION : ALIGHT_FROM_STILL,
        .pad_height_m = NAN,
        .search_range_m = search_range_m(world),
        .pads = world->told_pads,
        .why_no_site = ALIGHT_WHY_NO_GROUND};
    look_for_person(world, truth, &result);
    look_for_flag(world, truth, &result);
    for (int id = 1; id <= world->site_count; id++) {
        sketch_site *site = &world->sites[id - 1];
        const unsigned missing = look_at(world, truth, site);
        if (site->sightings < 3)
            continue;
        const alight_track track = {.id = id,
                                    .place = place_of(world, truth, site->point_m),
                                    .radius_m = site->radius_m,
                                    .unseen_s = truth->time_s - site->shown_s,
                                    .confirmed = true,
                                    .proven = site->seen_close,
                                    .veto = veto_of(world, &result, site)};
        if (world->pads)
            world->told_pads[result.pad_count++] = track;
        if (world->held_id ? id != world->held_id : site->avoided || result.has_site)
            continue;
        result.why_no_site = track.veto;
        result.has_site = track.veto == ALIGHT_WHY_NONE;
        result.site = (alight_site){.id = id,
                                    .on_pad = world->pads,
                                    .place = track.place,
                                    .radius_m = site->radius_m,
                                    .cleared = missing == 0,
                                    .missing = missing};
    }
    world->last_m = eye_m(truth);
    return result;
}

double sketch_clearance_m(const sketch *world, const alight_pose *truth, vec2 way_m)
{
    const vec2 tower_m = vec2_sub(level_of(world->tower_m), level_of(eye_m(truth)));
    const double along = between(level_dot(tower_m, way_m) / level_dot(way_m, way_m), 0.0, 1.0);
    if (!world->has_height)
        return NAN;
    /* Only the part of it that is in the picture is measured. */
    double top_m = 0.0;
    for (int i = 1; i <= 20 && vec2_distance(vec2_scale(way_m, along), tower_m) < 2.0; i++) {
        const vec3 point_m = {world->tower_m.x, world->tower_m.y, world->tower_m.z * i / 20};
        top_m = sketch_shows(world, truth, point_m) ? point_m.z : top_m;
    }
    return top_m - truth->down_m;
}
