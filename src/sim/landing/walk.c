#include "sim/landing/walk.h"

#include "sim/landing/camera.h"
#include "sim/targets/person.h"

enum { STRIDE_POSES = 6, STANDING = STRIDE_POSES };

/* They come into the picture a few tenths of a second later, with the vehicle about 3 m up. */
static const double set_off_under_m = 3.2, least_sink_mps = 0.15;
static const double stride_m = 1.3, farthest_m = 20;

/* In the scene's axes: from the entry to the goal, a pause, and on to the exit. */
struct landing_walk {
    random_stream random;
    int mover, models[STRIDE_POSES + 1];
    double height_m, speed_mps, pause_s;
    double began_s; /* NAN until then */
    vec3 entry, goal, exit;
    bool stands;
};

void walk_add(landing_world *world, random_stream random)
{
    sim_scene *scene = world->scene;
    landing_walk *walk = world->walk = scene_keep(scene, g_new0(landing_walk, 1), g_free);
    const person_look look = look_random(&random);
    const uint64_t manner = random_bits(&random);
    for (int i = 0; i <= STANDING; i++) {
        const person_pose pose = {i == STANDING ? POSE_STANDING : POSE_WALKING, manner,
                                  (double)i / STRIDE_POSES};
        g_autoptr(sim_mesh) mesh = person_mesh(&look, pose);
        walk->models[i] = scene_model(scene, mesh);
    }
    const int object = scene_object(scene, (object_label){.kind = CLASS_PERSON});
    walk->mover =
        scene_place_mover(scene, walk->models[STANDING], frame_at((vec3){0, 0, -1000}, 0), object);
    walk->height_m = look.height_m;
    walk->speed_mps = random_uniform(&random, 1, 1.6);
    walk->pause_s = world->story == STORY_STAYER ? INFINITY : random_uniform(&random, 1, 4);
    walk->began_s = NAN;
    walk->random = random;
    world->people[world->person_count++] = (landing_person){{NAN, NAN, NAN}, object};
}

/* 1 on the picture's edge, and 0 in its middle. */
static double off_middle(const landing_world *world, rigid camera_from_world, vec3 point)
{
    const vec3 seen = rigid_apply(camera_from_world, point);
    const alight_camera *camera = &world->camera;
    if (seen.z <= 0)
        return INFINITY;
    return fmax(fabs(seen.x) * camera->fx_px / camera->width_px,
                fabs(seen.y) * camera->fy_px / camera->height_px) *
           2 / seen.z;
}

/* Whether a box around someone who stands there is clear of the picture and its lens's bulge. */
static bool is_hidden(const landing_world *world, rigid camera_from_world, vec3 feet)
{
    for (int corner = 0; corner < 12; corner++) {
        const int level = corner / 4;
        const vec3 offset = {corner & 1 ? 0.35 : -0.35, corner & 2 ? 0.35 : -0.35,
                             level * world->walk->height_m / 2};
        if (off_middle(world, camera_from_world, vec3_add(feet, offset)) < 1.08)
            return false;
    }
    return true;
}

static vec3 random_way(random_stream *random)
{
    const double bearing_rad = random_uniform(random, 0, 2 * M_PI);
    return (vec3){cos(bearing_rad), sin(bearing_rad), 0};
}

/* How far one can walk that way without meeting anything at the knee or passing under the vehicle.
 */
static double free_walk_m(const landing_world *world, vec3 from, vec3 way, vec3 under)
{
    const vec3 toward = vec3_sub(under, from);
    if (vec3_dot(toward, way) > 0 && fabs(vec3_cross(toward, way).z) < 0.75)
        return 0;
    const scene_hit hit = landing_cast(world, vec3_add(from, (vec3){0, 0, 0.5}), way);
    const bool is_rise = scene_label(world->scene, hit.object)->kind == CLASS_GROUND;
    return is_rise ? farthest_m : CLAMP(hit.distance_m - 0.5, 0, farthest_m);
}

/* The goal is near the vehicle and in its picture, and the entry is just outside the picture. Of
 * many tries, the first that is free of obstacles is kept, or else the last. */
static void plan(landing_world *world, const vehicle_state *truth, vec3 under)
{
    landing_walk *walk = world->walk;
    const rigid camera_from_world = rigid_inverse(landing_camera_pose(truth));
    for (int tries = 0; tries < 200; tries++) {
        const vec3 aside = random_way(&walk->random), way = random_way(&walk->random);
        walk->goal =
            vec3_step(under, aside, random_uniform(&walk->random, 0.8, 1.3 + tries / 100.0));
        double out_m = 0.5;
        while (out_m < 6 && !is_hidden(world, camera_from_world, vec3_step(walk->goal, way, out_m)))
            out_m += 0.1;
        walk->entry = vec3_step(walk->goal, way, out_m);
        if (off_middle(world, camera_from_world, walk->goal) < 0.8 && out_m < 6 &&
            free_walk_m(world, walk->goal, way, under) > out_m)
            break;
    }
    double longest_m = -1;
    for (int tries = 0; tries < 100; tries++) {
        const vec3 way = random_way(&walk->random);
        const double free_m = free_walk_m(world, walk->goal, way, under);
        if (free_m > longest_m)
            walk->exit = vec3_step(walk->goal, way, longest_m = free_m);
    }
    walk->began_s = truth->time_s;
}

static bool is_coming_down(const landing_world *world, const vehicle_state *truth, double floor_m)
{
    const vec3 at_m = truth->position_m, off_m = vec3_sub(at_m, world->pad_m);
    return floor_m - at_m.z < set_off_under_m && truth->velocity_mps.z > least_sink_mps &&
           (!world->has_pad || hypot(off_m.x, off_m.y) < 4);
}

void landing_advance(landing_world *world, const vehicle_state *truth)
{
    landing_walk *walk = world->walk;
    if (!walk)
        return;
    if (isnan(walk->began_s)) {
        const vec3 at_m = truth->position_m;
        const double floor_m = landing_floor_m(world, at_m);
        if (!is_coming_down(world, truth, floor_m))
            return;
        plan(world, truth, landing_swap_axes((vec3){at_m.x, at_m.y, floor_m}));
    }
    const double in_m = (truth->time_s - walk->began_s) * walk->speed_mps;
    const double out_m =
        in_m - vec3_norm(vec3_sub(walk->goal, walk->entry)) - walk->pause_s * walk->speed_mps;
    const vec3 from = out_m > 0 ? walk->goal : walk->entry;
    const vec3 leg = vec3_sub(out_m > 0 ? walk->exit : walk->goal, from);
    const double walked_m = out_m > 0 ? out_m : in_m, length_m = vec3_norm(leg);
    const bool stands = walked_m >= length_m;
    if (stands && walk->stands)
        return;
    walk->stands = stands;
    vec3 feet = vec3_step(from, leg, stands ? 1 : walked_m / length_m);
    const scene_hit ground = landing_cast(world, vec3_add(feet, (vec3){0, 0, 2}), (vec3){0, 0, -1});
    feet.z = ground.object ? ground.position.z : scene_ground_m(world->scene, feet.x, feet.y);
    const int pose = stands ? STANDING : (int)(walked_m / stride_m * STRIDE_POSES) % STRIDE_POSES;
    scene_move(world->scene, walk->mover, walk->models[pose], frame_at(feet, atan2(leg.y, leg.x)));
    world->people[0].feet_m = landing_swap_axes(feet);
}
