#include "sim/synth/flight.h"

#include "base/status.h"

drift drift_random(random_stream *random, double shortest_s, double longest_s)
{
    drift signal;
    for (size_t i = 0; i < G_N_ELEMENTS(signal.radps); i++) {
        signal.radps[i] = 2 * M_PI / random_log_uniform(random, shortest_s, longest_s);
        signal.phase_rad[i] = random_uniform(random, 0, 2 * M_PI);
    }
    return signal;
}

double drift_at(const drift *signal, double time_s)
{
    const size_t count = G_N_ELEMENTS(signal->radps);
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += sin(signal->radps[i] * time_s + signal->phase_rad[i]);
    return sum * sqrt(2.0 / count);
}

/* A point of a path that heads along x, with y to its right. */
typedef struct {
    vec3 at;
    double heading_rad;
} path_point;

/* Legs joined by half circles. */
static path_point survey_point(double flown_m, double length_m, double height_m)
{
    const double leg_m = 1.5 * height_m, radius_m = 0.2 * height_m, lap_m = leg_m + M_PI * radius_m;
    const double lap = fmax(floor(flown_m / lap_m), 0), into_m = flown_m - lap * lap_m;
    const double turn_rad = fmax(into_m - leg_m, 0) / radius_m;
    const bool back = fmod(lap, 2) == 1;
    const double along_m = fmin(into_m, leg_m) - 0.5 * leg_m + radius_m * sin(turn_rad);
    const double across_m = radius_m * (2 * lap + 1 - cos(turn_rad) - floor(length_m / lap_m));
    return (path_point){{back ? -along_m : along_m, across_m, height_m},
                        back ? M_PI - turn_rad : turn_rad};
}

/* Each second takes the same share of the height, on a glide of 70 degrees. */
static path_point descent_point(double share, double height_m)
{
    const double last_m = fmin(DESCENT_END_M, 0.5 * height_m),
                 now_m = height_m * pow(last_m / height_m, share);
    return (path_point){{-0.36 * (now_m - last_m), 0, now_m}, 0};
}

static path_point path_at(const flight_plan *plan, double time_s)
{
    const double flown_m = plan->options.speed_mps * time_s, height_m = plan->height_m;
    const double length_m = plan->options.speed_mps * plan->duration_s;
    switch (plan->options.path) {
    case PATH_SURVEY:
        return survey_point(flown_m, length_m, height_m);
    case PATH_ORBIT: {
        const double radius_m = height_m / tan(CLAMP(plan->pitch_deg, 15, 65) * RAD_PER_DEG);
        const double angle = flown_m / radius_m;
        return (path_point){{-radius_m * cos(angle), -radius_m * sin(angle), height_m}, angle};
    }
    case PATH_DESCENT:
        return descent_point(time_s / plan->duration_s, height_m);
    case PATH_LINE:
        break;
    }
    return (path_point){{flown_m - 0.5 * length_m, 0, height_m}, 0};
}

rigid flight_pose(const flight_plan *plan, double time_s)
{
    const path_point point = path_at(plan, time_s);
    const double c = cos(plan->heading_deg * RAD_PER_DEG), s = sin(plan->heading_deg * RAD_PER_DEG);
    const vec3 offset = {s * point.at.x + c * point.at.y, c * point.at.x - s * point.at.y,
                         point.at.z};
    const vec3 sway = {drift_at(&plan->sway[0], time_s), drift_at(&plan->sway[1], time_s),
                       drift_at(&plan->sway[2], time_s)};
    const vec3 turn = {drift_at(&plan->turn[0], time_s), drift_at(&plan->turn[1], time_s),
                       drift_at(&plan->turn[2], time_s)};
    const double wobble_deg = plan->options.wobble_deg, sway_m = 0.04 * fmin(wobble_deg, 2);
    rigid pose = shot_pose(vec3_step(vec3_add(plan->centre, offset), sway, sway_m),
                           plan->heading_deg + point.heading_rad / RAD_PER_DEG, plan->pitch_deg, 0);
    pose.rotation =
        mat3_mul(rotation_from_vector(vec3_scale(turn, wobble_deg * RAD_PER_DEG)), pose.rotation);
    return pose;
}

void flight_move(const flight_plan *plan, double time_s, sim_shot *shot)
{
    const double step_s = 0.005;
    const rigid before = flight_pose(plan, time_s - step_s),
                after = flight_pose(plan, time_s + step_s);
    shot->time_s = time_s;
    shot->world_from_camera = flight_pose(plan, time_s);
    shot->velocity_mps = vec3_scale(vec3_sub(after.translation, before.translation), 0.5 / step_s);
    shot->spin_radps =
        vec3_scale(rotation_to_vector(mat3_mul(after.rotation, mat3_transpose(before.rotation))),
                   0.5 / step_s);
}

enum { CHECKED_POINTS = 400 };

static vec3 checked_point(const flight_plan *plan, int index)
{
    return flight_pose(plan, plan->duration_s * index / CHECKED_POINTS).translation;
}

static bool has_room_around(const sim_scene *scene, vec3 at, double room_m)
{
    for (int i = 0; i < 12; i++)
        if (scene_cast(scene, at, (vec3){cos(i * M_PI / 6), sin(i * M_PI / 6), 0}).distance_m <
            room_m)
            return false;
    return true;
}

static bool is_free(const sim_scene *scene, const flight_plan *plan)
{
    const double margin_m = fmin(1, 0.25 * plan->height_m);
    for (int i = 0; i <= CHECKED_POINTS; i++) {
        const vec3 at = checked_point(plan, i), step = vec3_sub(checked_point(plan, i + 1), at);
        const double below_m = scene_cast(scene, at, (vec3){0, 0, -1}).distance_m;
        if (at.z < scene_ground_m(scene, at.x, at.y) + margin_m || below_m < margin_m ||
            isinf(below_m) || !has_room_around(scene, at, fmin(margin_m, 0.3)) ||
            scene_cast(scene, at, vec3_unit(step)).distance_m < vec3_norm(step))
            return false;
        /* A ceiling may lie above, but no roof, crown or water. */
        const object_class above =
            scene_label(scene, scene_cast(scene, at, (vec3){0, 0, 1}).object)->kind;
        if (above == CLASS_SURFACE || above == CLASS_VEGETATION || above == CLASS_WATER)
            return false;
    }
    return true;
}

/* For 3 m around, or less under a low ceiling. */
static bool is_open_ground(const sim_scene *scene, vec3 centre, double ceiling_m)
{
    const double step_m = 0.15 * fmin(ceiling_m / 10, 1);
    for (int i = 0; i < 430; i++) {
        const double radius_m = step_m * sqrt(i), angle = 2.4 * i;
        const vec3 above = {radius_m * cos(angle), radius_m * sin(angle), fmin(ceiling_m, 100)};
        const scene_hit hit = scene_cast(scene, vec3_add(centre, above), (vec3){0, 0, -1});
        const object_class kind = scene_label(scene, hit.object)->kind;
        if ((kind != CLASS_GROUND && kind != CLASS_ROAD) || fabs(hit.position.z - centre.z) > 0.3)
            return false;
    }
    return true;
}

/* A pad, or else open ground as near the middle as there is any. */
static bool find_landing(const sim_scene *scene, double ceiling_m, random_stream *random,
                         vec3 *spot)
{
    for (int object = 0; object < scene_object_count(scene); object++) {
        const object_label *label = scene_label(scene, object);
        *spot = label->centre;
        if (label->kind == CLASS_PAD && label->has_centre)
            return true;
    }
    for (int attempt = 0; attempt < 500; attempt++) {
        const double reach_m = scene_radius_m(scene) * attempt / 500;
        const double angle = random_uniform(random, 0, 2 * M_PI);
        *spot = (vec3){reach_m * cos(angle), reach_m * sin(angle), 0};
        spot->z = scene_ground_m(scene, spot->x, spot->y);
        if (is_open_ground(scene, *spot, ceiling_m))
            return true;
    }
    return false;
}

static double highest_ground_m(const sim_scene *scene, const flight_plan *plan)
{
    double highest_m = -INFINITY;
    for (int i = 0; i <= CHECKED_POINTS; i++) {
        const vec3 at = checked_point(plan, i);
        highest_m = fmax(highest_m, scene_ground_m(scene, at.x, at.y));
    }
    return highest_m;
}

alight_status flight_plan_make(const sim_scene *scene, const flight_options *options,
                               double duration_s, double height_m, double ceiling_m,
                               double pitch_deg, random_stream *random, flight_plan *plan,
                               alight_error *error)
{
    height_m = fmin(height_m, ceiling_m);
    *plan = (flight_plan){*options, duration_s, height_m, pitch_deg, .heading_deg = 0};
    if (isnan(options->speed_mps))
        plan->options.speed_mps = fmin(height_m / 6, 15);
    for (int k = 0; k < 3; k++) {
        plan->turn[k] = drift_random(random, 0.8, 8);
        plan->sway[k] = drift_random(random, 3, 15);
    }
    for (int attempt = 0; attempt < 90; attempt++) {
        /* The later attempts go along the axes, as a corridor does. */
        plan->heading_deg = attempt < 80 ? random_uniform(random, 0, 360) : 90 * (attempt % 4);
        if (options->path != PATH_DESCENT)
            plan->centre.z = highest_ground_m(scene, plan);
        else if (!find_landing(scene, ceiling_m, random, &plan->centre))
            continue;
        if (is_free(scene, plan))
            return ALIGHT_OK;
    }
    return alight_fail(error, ALIGHT_BAD_INPUT,
                       "every such flight at %.3g m hits something or leaves this world; give "
                       "another --height or --seed, or a smaller --count",
                       height_m);
}
