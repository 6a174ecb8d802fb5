#include "perceive/ground.h"

#include "geometry/attitude.h"

static const double nominal_height_m = 20.0;
static const double untold_tilt_rad = 15.0 * RAD_PER_DEG;
static const double measured_tilt_rad = 6.0 * RAD_PER_DEG, measured_share = 0.15;
static const double good_share = 0.05;
static const double leap_share = 0.05; /* of the height */
static const double ahead_down = 0.8;  /* of the axis of a camera that looks ahead, at most */
static const double blend_rad = 2.0 * RAD_PER_DEG;

/* A guess does not at once take a measurement's place. Over a held site, telemetry carries it. */
static const double measured_memory_s = 1.0, landing_memory_s = 8.0;

/* With neither a map nor a position, the camera is taken to stay where it was. While the pictures
 * show no parallax it is within this share of its height; if they show nothing, only briefly. */
static const double unmoved_share = 0.15, longest_blind_s = 1.0;

gravity ground_gravity(const frame_view *view, const alight_pose *pose)
{
    const gravity told = {mat3_row(attitude_ned_from_camera(pose), 2),
                          isnan(pose->roll_deg) ? untold_tilt_rad
                                                : pose->tilt_sigma_deg * RAD_PER_DEG};
    if (!view || !(view->world->tilt_sigma_rad < untold_tilt_rad))
        return told;
    return (gravity){mat3_apply(view->now_from_key.rotation, alignment_down_key(view->world)),
                     view->world->tilt_sigma_rad};
}

/* The least turn that makes a rotation take `down` to the z axis. */
static mat3 levelled(mat3 rotation, vec3 down)
{
    const vec3 found = mat3_apply(rotation, down), z = {0, 0, 1};
    const vec3 axis = vec3_cross(found, z);
    const double length = vec3_norm(axis);
    const mat3 turned =
        length > 1e-12
            ? mat3_mul(rotation_from_vector(vec3_scale(axis, vec3_angle_rad(found, z) / length)),
                       rotation)
            : rotation;
    /* Chained for ever, rounding would grow. */
    const vec3 y = vec3_unit(vec3_cross(down, mat3_row(turned, 0)));
    return mat3_from_rows(vec3_cross(y, down), y, down);
}

/* A sheet that was made without travel can throw the camera metres, between one frame and the next.
 */
static bool is_leap(const ground_frame *ground, const ground_step *step, vec3 eye, double height_m)
{
    const alight_pose *pose = step->pose, *last = &ground->last_pose;
    const double told_m = vec3_norm((vec3){
        pose->north_m - last->north_m, pose->east_m - last->east_m, pose->down_m - last->down_m});
    return step->video && ground->measured &&
           vec3_norm(vec3_sub(eye, ground_eye(ground))) >
               2.0 * (told_m + ground->slack_m) + leap_share * height_m;
}

static bool step_by_pictures(ground_frame *ground, const ground_step *step, double height_m)
{
    const frame_view *view = ground->view;
    if (!view || ground->serial == 0 || view->map->sheets[ground->slot].serial != ground->serial)
        return false;
    rigid then_from_now = rigid_inverse(rigid_mul(
        view_now_from_sheet(view, &view->map->sheets[ground->slot]), ground->sheet_from_then));
    then_from_now.translation = vec3_scale(then_from_now.translation, ground->unit_m);
    const rigid ground_from_now = rigid_mul(ground->ground_from_then, then_from_now);
    if (is_leap(ground, step, ground_from_now.translation, height_m))
        return false;
    ground->ground_from_now = ground_from_now;
    ground->slack_m = ground->blind_s = 0.0;
    return true;
}

/* False if the camera may be anywhere by now. */
static bool step_by_telemetry(ground_frame *ground, const ground_step *step, double height_m)
{
    const alight_pose *pose = step->pose, *last = &ground->last_pose;
    const mat3 ground_from_ned =
        mat3_mul(ground->ground_from_now.rotation, mat3_transpose(attitude_ned_from_camera(last)));
    const bool believed = ground->metric && step->why_no_view != ALIGHT_WHY_TELEMETRY;
    const vec3 told_m = {pose->north_m - last->north_m, pose->east_m - last->east_m,
                         pose->down_m - last->down_m};
    const bool placed = believed && !isnan(told_m.x + pose->yaw_deg + last->yaw_deg);
    const vec3 move_m = {placed ? told_m.x : 0.0, placed ? told_m.y : 0.0,
                         believed && !isnan(told_m.z) ? told_m.z : 0.0};
    ground->ground_from_now =
        (rigid){mat3_mul(ground_from_ned, attitude_ned_from_camera(pose)),
                vec3_add(ground_eye(ground), mat3_apply(ground_from_ned, move_m))};
    ground->slack_m = placed ? pose->horizontal_sigma_m +
                                   hypot(move_m.x, move_m.y) * pose->yaw_sigma_deg * RAD_PER_DEG
                             : unmoved_share * height_m;
    const bool followed = step->view || step->why_no_view == ALIGHT_WHY_NO_PARALLAX;
    ground->blind_s = placed || followed ? 0.0 : ground->blind_s + ground->step_s;
    return placed || (step->video && ground->blind_s <= longest_blind_s);
}

/* The map's main plane in the camera's frame; NAN unless that is ground below the camera. */
static vec3 main_plane_now(const ground_step *step, vec3 down)
{
    const frame_view *view = step->view;
    if (!view)
        return (vec3){NAN, NAN, NAN};
    const sheet *newest = &view->map->sheets[view->map->newest];
    const vec3 own_down = view_down_sheet(view, newest);
    /* A camera that looks ahead may have a wall for it, or a blend of a wall and the floor. */
    vec3 own = newest->view.plane;
    for (int i = 0; own_down.z <= ahead_down && i < min_int(newest->faces.count, 2); i++) {
        const vec3 face = newest->faces.facets[i].plane;
        if (vec3_angle_rad(face, own_down) < vec3_angle_rad(own, own_down) - blend_rad)
            own = face;
    }
    const vec3 plane = plane_moved(view_now_from_sheet(view, newest), own);
    const double least_level = fmin(down.z, own_down.z) > ahead_down ? 0.2 : 0.9;
    return vec3_scale(plane, vec3_dot(plane, down) > least_level * vec3_norm(plane) ? 1.0 : NAN);
}

static void locate(ground_frame *ground, const ground_step *step, gravity level)
{
    const alight_pose *pose = step->pose;
    const frame_view *view = step->view;
    ground->tilt_sigma_rad = level.sigma_rad;
    if (view && !isnan(view->metres_per_unit)) {
        const alignment *world = view->world;
        const rigid ned_from_now =
            rigid_mul((rigid){world->ned_from_key, {0, 0, 0}}, rigid_inverse(view->now_from_key));
        const double *key_m = world->position_m;
        ground->ned_from_now = ned_from_now.rotation;
        ground->position_m = vec3_step((vec3){key_m[0], key_m[1], key_m[2]},
                                       ned_from_now.translation, view->metres_per_unit);
        ground->yaw_sigma_rad = world->yaw_sigma_rad;
        return;
    }
    ground->ned_from_now = attitude_ned_from_camera(pose);
    ground->position_m = vec3_scale((vec3){pose->north_m, pose->east_m, pose->down_m},
                                    step->why_no_view == ALIGHT_WHY_TELEMETRY ? NAN : 1.0);
    ground->yaw_sigma_rad = isnan(pose->yaw_deg) ? INFINITY : pose->yaw_sigma_deg * RAD_PER_DEG;
}

/* How far a sheet's plane is believed against the last one. The ground changes only as the camera
 * travels over it, and a descent measures its direction poorly: worse, beside a step or a wall,
 * than its deviation says. */
static double trust_in(const frame_view *view, const sheet *layer, double flown_heights)
{
    const double passed_heights = vec3_norm(layer->view.plane) *
                                  level_distance(layer->view.best.old_from_new.translation,
                                                 (vec3){0, 0, 0}, view_down_sheet(view, layer));
    const double change_rad = 0.01 + 0.3 * fmin(passed_heights, flown_heights);
    return flown_heights < fmax(0.5 * passed_heights, 0.03)
               ? 0.0
               : 1.0 / (1.0 + pow(2.5 * layer->shape.tilt_rad / change_rad, 4.0));
}

/* Once for each sheet. In a hover, someone who walks by may pass for the camera's own travel. */
static void mend_plane(ground_frame *ground, const ground_step *step, double height_m)
{
    const sheet *newest = &step->view->map->sheets[step->view->map->newest];
    if (newest->serial == ground->mend.serial && !ground->afresh)
        return;
    const vec3 at_m = {step->pose->north_m, step->pose->east_m, 0.0};
    const double flown_heights = ground_distance(at_m, ground->mend.at_m) / height_m;
    const double doubt =
        ground->video && !ground->afresh ? 1.0 - trust_in(step->view, newest, flown_heights) : 0.0;
    ground->mend = (plane_mend){newest->serial, doubt, ground->normal, at_m};
}

/* A frame without a height goes on from the ground's last level. */
static void find_plane(ground_frame *ground, const ground_step *step, vec3 plane_now,
                       double height_m)
{
    const vec3 eye = ground_eye(ground);
    if (!isnan(plane_now.z)) {
        const vec3 plane = mat3_apply(ground->ground_from_now.rotation, plane_now);
        const vec3 normal = vec3_scale(plane, 1.0 / plane.z);
        const double by_plane_m = ground->unit_m / plane.z;
        mend_plane(ground, step, isnan(height_m) ? by_plane_m : height_m);
        ground->normal =
            vec3_step(normal, vec3_sub(ground->mend.before, normal), ground->mend.doubt);
        height_m =
            by_plane_m + (isnan(height_m) ? 0.0 : ground->mend.doubt * (height_m - by_plane_m));
    } else if (ground->afresh || !step->landing) {
        ground->normal = (vec3){0, 0, 1};
    }
    const double carried_m = fmax(ground->below.z - eye.z, 0.1);
    ground->below = (vec3){eye.x, eye.y, eye.z + (isnan(height_m) ? carried_m : height_m)};
}

/* How well the ground is known, once it has its place. */
static void weigh(ground_frame *ground, const ground_step *step, bool guessed, bool remembered)
{
    const double drift_m2 = square(step->pose->vertical_sigma_m) * ground->step_s / DRIFT_TIME_S;
    ground->floor_sigma_m = remembered ? sqrt(square(ground->floor_sigma_m) + drift_m2) : 0.0;
    ground->carried = remembered || step->height.from == ALIGHT_FROM_CARRIED;
    ground->measured_s = guessed ? ground->measured_s : step->time_s;
    ground->measured = (!guessed || (remembered && !ground->afresh)) &&
                       ground->scale_share < measured_share &&
                       ground->tilt_sigma_rad < measured_tilt_rad;
}

void ground_advance(ground_frame *ground, const ground_step *step)
{
    const frame_view *view = step->view;
    const gravity level = ground_gravity(view, step->pose);
    const vec3 plane_now = main_plane_now(step, level.down);
    const alight_source from = step->height.from;
    const double height_share = fmax(step->height.height_m.sigma / step->height.height_m.value,
                                     step->height.measured_share);
    const bool no_height = from == ALIGHT_FROM_STILL || from == ALIGHT_FROM_NOTHING ||
                           (step->landing && ground->measured && height_share >= measured_share);
    /* A short path gives a poorer scale than a pad or the caller does. */
    const bool scaled = view && !isnan(view->metres_per_unit) &&
                        (no_height || view->world->scale_sigma < fmax(height_share, good_share));
    const bool guessed = no_height && !(scaled && !isnan(plane_now.z));
    const bool lasting =
        step->landing && !isnan(step->pose->down_m) && step->why_no_view != ALIGHT_WHY_TELEMETRY;
    const bool remembered =
        guessed && ground->measured && step->video &&
        step->time_s - ground->measured_s <= (lasting ? landing_memory_s : measured_memory_s);
    const estimate height_m = remembered ? (estimate){NAN, NAN} : step->height.height_m;
    const bool has_lengths = scaled || height_m.value > 0.0;
    const double likely_m = height_m.value > 0.0 ? height_m.value
                            : ground->metric     ? ground->below.z - ground_eye(ground).z
                                                 : nominal_height_m;
    ground->step_s = ground->started ? fmax(step->time_s - ground->time_s, 0.0) : 1.0;
    ground->time_s = step->time_s;
    ground->video = step->video;
    ground->optics = step->optics;
    const bool by_height = !scaled && !isnan(plane_now.z);
    ground->unit_m = by_height ? likely_m * vec3_dot(plane_now, level.down)
                     : view    ? view->metres_per_unit
                               : NAN;
    ground->view = isnan(ground->unit_m) ? NULL : view;

    const bool carried =
        ground->started && (((scaled || by_height) && step_by_pictures(ground, step, likely_m)) ||
                            step_by_telemetry(ground, step, likely_m));
    ground->afresh = !carried || (has_lengths && !ground->metric);
    if (ground->afresh) {
        ground->ground_from_now = (rigid){attitude_ned_from_camera(step->pose), {0, 0, 0}};
        ground->metric = has_lengths;
        ground->serial = 0;
        ground->slack_m = ground->blind_s = 0.0;
    }
    ground->ground_from_now.rotation = levelled(ground->ground_from_now.rotation, level.down);
    ground->now_from_ground = rigid_inverse(ground->ground_from_now);
    find_plane(ground, step, plane_now, ground->metric ? height_m.value : nominal_height_m);
    if (has_lengths)
        ground->scale_share = scaled ? view->world->scale_sigma : height_share;
    locate(ground, step, level);
    weigh(ground, step, guessed, remembered);

    ground->started = true;
    ground->last_pose = *step->pose;
    if (ground->view) {
        const sheet *newest = &view->map->sheets[view->map->newest];
        ground->slot = view->map->newest;
        ground->serial = newest->serial;
        ground->sheet_from_then = rigid_inverse(view_now_from_sheet(view, newest));
        ground->ground_from_then = ground->ground_from_now;
    }
}

vec3 ground_from_key(const ground_frame *ground, vec3 point_key)
{
    return rigid_apply(
        ground->ground_from_now,
        vec3_scale(rigid_apply(ground->view->now_from_key, point_key), ground->unit_m));
}

vec3 ground_to_key(const ground_frame *ground, vec3 point)
{
    return rigid_apply(
        rigid_inverse(ground->view->now_from_key),
        vec3_scale(rigid_apply(ground->now_from_ground, point), 1.0 / ground->unit_m));
}

vec3 ground_ray(const ground_frame *ground, vec2 pixel)
{
    return mat3_apply(ground->ground_from_now.rotation,
                      vec3_unit(vec2_ray(lens_ideal(&ground->optics, pixel))));
}

vec3 ground_meet(const ground_frame *ground, vec3 ray)
{
    vec3 met = ground_on_plane(ground, ground_eye(ground), ray);
    const frame_view *view = ground->view;
    if (!view)
        return met;
    const vec3 ray_now = mat3_apply(ground->now_from_ground.rotation, ray);
    int serial = 0;
    for (const sheet *layer = view->map->sheets; layer < view->map->sheets + MAP_SHEETS; layer++) {
        if (layer->serial <= serial)
            continue;
        const rigid sheet_from_now = rigid_inverse(view_now_from_sheet(view, layer));
        vec3 point;
        const int cell = sheet_cast(layer, &sheet_from_now, ray_now, &point);
        if (cell >= 0 && layer->ground.states[cell] == CELL_MEASURED) {
            met = ground_from_key(ground, rigid_apply(layer->key_from_sheet, point));
            serial = layer->serial;
        }
    }
    return met;
}

alight_place ground_place(const ground_frame *ground, vec3 point, double drift_m)
{
    const vec3 now = rigid_apply(ground->now_from_ground, point);
    const vec2 pixel = lens_pixel_clamped(&ground->optics, now);
    const vec3 now_m = vec3_scale(now, ground->metric && !isnan(drift_m) ? 1.0 : NAN);
    const vec3 offset_m = mat3_apply(ground->ned_from_now, now_m);
    /* Without north, the offset has a length and no direction. */
    const double heading_known = ground_knows_north(ground) ? 1.0 : NAN;
    const vec3 at_m = vec3_add(ground->position_m, (vec3){offset_m.x * heading_known,
                                                          offset_m.y * heading_known, offset_m.z});
    const double sigma_m = sqrt((square(offset_m.x) + square(offset_m.y)) *
                                    (square(ground->scale_share) + square(ground->yaw_sigma_rad)) +
                                square(offset_m.z * ground->tilt_sigma_rad) + square(drift_m));
    return (alight_place){pixel.x, pixel.y, {now_m.x, now_m.y, now_m.z},  at_m.x,
                          at_m.y,  at_m.z,  isnan(at_m.x) ? NAN : sigma_m};
}

void ground_outline(const ground_frame *ground, vec3 centre, vec3 normal, double radius_m,
                    double outline_px[ALIGHT_OUTLINE_POINTS][2])
{
    for (int i = 0; i < ALIGHT_OUTLINE_POINTS; i++) {
        const vec3 point =
            ground_around(centre, normal, radius_m, (double)i / ALIGHT_OUTLINE_POINTS);
        const vec2 rim =
            lens_pixel_clamped(&ground->optics, rigid_apply(ground->now_from_ground, point));
        outline_px[i][0] = rim.x;
        outline_px[i][1] = rim.y;
    }
}
