#include "sim/targets/aim.h"

#include "sim/targets/corridor.h"

static const double lowest_m = 0.3;

/* As far back along the ray as the corridor lets a camera go. */
static double corridor_range_m(vec3 centre, vec3 ray)
{
    const double to_side_m = (CORRIDOR_FREE_X_M + copysign(1, ray.x) * centre.x) / fabs(ray.x);
    const double to_end_m = (CORRIDOR_FREE_Y_M + copysign(1, ray.y) * centre.y) / fabs(ray.y);
    const double to_ceiling_m = ray.z < 0 ? (centre.z - CORRIDOR_FREE_Z_M) / ray.z : INFINITY;
    return fmin(fmin(to_side_m, to_end_m), to_ceiling_m);
}

/* Whether the camera is in the open, with nothing in front of the subject. */
static bool try_pose(const sim_scene *scene, const sim_world *land, const aim *wanted,
                     double height_m, random_stream *random, sim_shot *shot)
{
    const alight_camera *camera = &shot->camera;
    const vec3 centre = wanted->subject.centre;
    const double heading_deg =
        isnan(wanted->heading_deg) ? random_uniform(random, 0, 360) : wanted->heading_deg;
    rigid pose = shot_pose(centre, heading_deg, wanted->pitch_deg, wanted->roll_deg);
    vec2 ideal = {
        wanted->off_centre * random_uniform(random, -1, 1) * camera->cx_px / camera->fx_px, 0};
    ideal.y = wanted->off_centre * random_uniform(random, -1, 1) * camera->cy_px / camera->fy_px;
    const vec3 ray = vec3_unit(mat3_apply(pose.rotation, vec2_ray(ideal)));

    double range_m = wanted->subject.size_m * camera->fx_px /
                     (wanted->share * min_int(camera->width_px, camera->height_px));
    const double drop_m = scene_ground_m(scene, centre.x, centre.y) + height_m - centre.z;
    const bool meets = isnan(height_m) || (drop_m * ray.z < 0 && fabs(ray.z) > 0.05);
    if (meets && !isnan(height_m))
        range_m = -drop_m / ray.z;
    const double room_m = land ? INFINITY : corridor_range_m(centre, ray);
    vec3 at = vec3_step(centre, ray, -fmin(range_m, room_m));
    const double ground_m = scene_ground_m(scene, at.x, at.y);
    if (!isnan(height_m))
        at.z = ground_m + (land ? height_m : fmin(height_m, CORRIDOR_FREE_Z_M));
    const double floor_m = (land ? world_top_m(land, (vec2){at.x, at.y}, 0.3) : 0) + lowest_m;
    const bool free = at.z >= floor_m;
    at.z = fmax(at.z, floor_m);
    pose.translation = at;
    shot->world_from_camera = pose;

    const vec3 line = vec3_sub(centre, at);
    return meets && free &&
           scene_cast(scene, at, vec3_unit(line)).distance_m >
               vec3_norm(line) - wanted->subject.size_m;
}

void aim_shot(const recipe_options *options, const sim_scene *scene, const sim_world *land,
              aim wanted, random_stream *random, sim_shot *shot)
{
    if (!land)
        corridor_light(shot);
    const double height_m = recipe_pick(random, options->height_m, NAN);
    wanted.pitch_deg = recipe_pick(random, options->pitch_deg, wanted.pitch_deg);
    for (int tries = 0; tries < 40; tries++) {
        if (try_pose(scene, land, &wanted, height_m, random, shot))
            return;
        if (tries >= 10 && isnan(options->pitch_deg.low)) /* look over what is in the way */
            wanted.pitch_deg = fmin(wanted.pitch_deg + 3, 90);
    }
}
