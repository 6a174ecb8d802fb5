#include "loop.h"

#include "guide/digest.h"
#include "guide/level.h"
#include "guide/options.h"
#include "sim/vehicle/vehicle.h"

#include <stdio.h>
#include <stdlib.h>

enum { STEPS_PER_ORDER = 5, STEPS_PER_FRAME = 10, KEPT_STEPS = 32, MOST_STEPS = 30000 };

static vec3 on_ground(vec2 point_m)
{
    return (vec3){point_m.x, point_m.y, 0};
}

static void plan_flag(loop_plan *plan, random_stream *random)
{
    const bool indoors = random_chance(random, 0.5);
    const double bearing_deg = plan->start_yaw_deg + random_uniform(random, -180, 180);
    const vec2 pole_m = level_toward(bearing_deg, random_uniform(random, 7, 12));
    plan->options.take_off = true;
    plan->options.tilting = random_chance(random, 0.5);
    plan->options.mount_pitch_deg = 45;
    plan->options.ceiling_m = indoors ? random_uniform(random, 3.5, 5) : plan->options.ceiling_m;
    plan->world.camera = alight_camera_from_fov(320, 240, plan->options.tilting ? 75 : 95);
    plan->world.has_height = true;
    plan->world.flag_m = (vec3){pole_m.x, pole_m.y, indoors ? -1.8 : -random_uniform(random, 2, 4)};
    plan->start_m = (vec3){0, 0, -VEHICLE_LEGS_M};
    const vec2 beside_m = level_toward(bearing_deg + 90, random_uniform(random, 2, 3));
    sketch_add_site(&plan->world, on_ground(vec2_add(pole_m, beside_m)), 0.5);
}

loop_plan loop_plan_for(alight_target target, uint64_t seed)
{
    random_stream random = random_seeded(seed);
    loop_plan plan = {.options = alight_guide_defaults(),
                      .world = sketch_start(alight_camera_from_fov(640, 480, 70), seed + 1),
                      .seed = seed,
                      .autopilot = (loop_autopilot)(seed % AUTOPILOTS),
                      .visit_s = NAN};
    plan.start_m.z = -random_uniform(&random, 8, 20);
    plan.start_yaw_deg = random_uniform(&random, -180, 180);
    plan.options.target = target;
    plan.options.control = true;
    plan.world.pads = target != ALIGHT_TARGET_SITE;
    const double bearing_deg = random_uniform(&random, 0, 360);
    const vec3 site_m = on_ground(level_toward(bearing_deg, random_uniform(&random, 0, 12)));
    if (target == ALIGHT_TARGET_FLAG)
        plan_flag(&plan, &random);
    else
        sketch_add_site(&plan.world, site_m,
                        plan.world.pads ? random_uniform(&random, 0.3, 0.8)
                                        : random_uniform(&random, 1.5, 4));
    return plan;
}

typedef struct {
    loop_plan plan;
    alight_guide *guide;
    sim_vehicle vehicle, past[KEPT_STEPS];
    int latency_steps, avoided;
    alight_guide_input input;
    vec3 smoothed_mps;
    double visited_s, shown_down_m;
    vec2 visitor_from_m;
    loop_outcome outcome;
} flight;

static alight_pose pose_of(const vehicle_state *state)
{
    alight_pose pose = alight_pose_unknown();
    pose.time_s = state->time_s;
    pose.north_m = state->position_m.x;
    pose.east_m = state->position_m.y;
    pose.down_m = state->position_m.z;
    pose.roll_deg = state->attitude.roll_deg;
    pose.pitch_deg = state->attitude.pitch_deg;
    pose.yaw_deg = state->attitude.yaw_deg;
    pose.mount_pitch_deg = state->mount_deg;
    return pose;
}

static const sim_vehicle *steps_ago(const flight *f, int steps)
{
    return &f->past[(f->vehicle.steps > steps ? f->vehicle.steps - steps : 0) % KEPT_STEPS];
}

/* The latency is known to 10 ms. */
static void see(flight *f)
{
    sketch *world = &f->plan.world;
    const alight_guide_output *guided = &f->outcome.last;
    const alight_pose truth = pose_of(&steps_ago(f, f->latency_steps)->truth);
    if (-truth.down_m < f->plan.blind_below_m)
        f->plan.blind_below_m = INFINITY;
    if (isinf(f->plan.blind_below_m))
        return;
    if (guided->avoided != f->avoided && world->held_id)
        world->sites[world->held_id - 1].avoided = true;
    f->avoided = guided->avoided;
    world->held_id = guided->hold_id;
    const alight_result result = sketch_scan(world, &truth);
    const alight_frame frame = {
        .camera = world->camera,
        .image = {.width_px = world->camera.width_px, .height_px = world->camera.height_px},
        .pose = pose_of(&steps_ago(f, f->latency_steps + 1)->estimate)};
    const int number = f->input.sight.frame + 1;
    f->input.sight = digest_frame(&frame, &result, world->held_id, guided);
    f->input.sight.frame = number;
    f->input.sight.free_m = world->has_height ? 0.3 * -truth.down_m : 0.0;
    if (!isnan(guided->way_north_m))
        f->input.sight.clearance_m =
            sketch_clearance_m(world, &truth,
                               (vec2){guided->way_north_m - frame.pose.north_m,
                                      guided->way_east_m - frame.pose.east_m});
}

static alight_vehicle telemetry(const vehicle_state *state)
{
    alight_vehicle v = alight_vehicle_unknown();
    v.attitude_time_s = v.position_time_s = v.mode_time_s = state->time_s;
    v.roll_deg = state->attitude.roll_deg;
    v.pitch_deg = state->attitude.pitch_deg;
    v.yaw_deg = state->attitude.yaw_deg;
    v.north_m = state->position_m.x;
    v.east_m = state->position_m.y;
    v.down_m = state->position_m.z;
    v.north_mps = state->velocity_mps.x;
    v.east_mps = state->velocity_mps.y;
    v.down_mps = state->velocity_mps.z;
    v.mode = state->mode == VEHICLE_GUIDED ? ALIGHT_MODE_OFFERED : ALIGHT_MODE_LAND;
    v.armed = true;
    v.on_ground = state->on_ground;
    v.battery = state->battery;
    return v;
}

static void trace(const flight *f, const alight_guide_output *out)
{
    const vehicle_state *truth = &f->vehicle.truth;
    const vec3 off_m = vec3_sub(truth->position_m, f->plan.world.sites[0].point_m);
    if (f->plan.traced && (out->changed || f->vehicle.steps % 100 == 0))
        printf("%6.2f %-10s %-12s at %6.2f %6.2f %6.2f yaw %4.0f missing %d\n", truth->time_s,
               alight_state_name(out->state), alight_reason_name(out->reason), off_m.x, off_m.y,
               -off_m.z, truth->attitude.yaw_deg, f->input.sight.site_missing);
}

static void order(flight *f)
{
    f->input.time_s = f->vehicle.truth.time_s;
    f->input.vehicle = telemetry(&steps_ago(f, 4)->estimate);
    const alight_guide_output out = alight_guide_step(f->guide, &f->input);
    const vec3 asked_mps = {out.north_mps, out.east_mps, out.down_mps};
    f->smoothed_mps = vec3_step(f->smoothed_mps, vec3_sub(asked_mps, f->smoothed_mps),
                                f->plan.autopilot == AUTOPILOT_SLUGGISH ? 0.15 : 1.0);
    f->smoothed_mps.z = asked_mps.z;
    vehicle_command(&f->vehicle, (vehicle_order){f->smoothed_mps, NAN, out.yaw_rate_dps});
    vehicle_tilt_camera(&f->vehicle, out.mount_pitch_deg);
    if (out.command == ALIGHT_COMMAND_LAND)
        vehicle_land(&f->vehicle);
    trace(f, &out);
    f->outcome.last = out;
    f->outcome.states |= 1U << out.state;
}

/* From 4 m away on the side that the camera faces to beside the site, and back for good. */
static void walk(flight *f)
{
    const vehicle_state *truth = &f->vehicle.truth;
    sketch *world = &f->plan.world;
    if (isnan(f->visited_s) && !isnan(f->plan.visit_s) && -truth->position_m.z < 3.6 &&
        f->outcome.last.state == ALIGHT_STATE_DESCEND) {
        f->visited_s = truth->time_s;
        f->visitor_from_m = level_toward(truth->attitude.yaw_deg + 60, 1.0);
    }
    const double walked_s = truth->time_s - f->visited_s;
    if (isnan(walked_s))
        return;
    const double away_m = fmax(fmax(4.0 - 1.4 * walked_s, 0.5), 1.4 * (walked_s - f->plan.visit_s));
    world->person_m =
        vec3_add(world->sites[0].point_m, on_ground(vec2_scale(f->visitor_from_m, away_m)));
    const alight_pose pose = pose_of(truth);
    if (isnan(f->shown_down_m) && sketch_shows(world, &pose, world->person_m))
        f->shown_down_m = truth->position_m.z;
    if (away_m < 5.0)
        f->outcome.sank_m = fmax(f->outcome.sank_m, truth->position_m.z - f->shown_down_m);
}

static void note_nearest(double *nearest_m, vec3 at_m, vec3 thing_m, double above_m)
{
    if (at_m.z > thing_m.z - above_m)
        *nearest_m = fmin(*nearest_m, vec2_distance(level_of(at_m), level_of(thing_m)));
}

static void step(flight *f)
{
    const sketch *world = &f->plan.world;
    f->past[f->vehicle.steps % KEPT_STEPS] = f->vehicle;
    walk(f);
    if (f->vehicle.steps % STEPS_PER_FRAME == 0)
        see(f);
    if (f->vehicle.steps % STEPS_PER_ORDER == 0)
        order(f);
    if (f->plan.autopilot == AUTOPILOT_LOOSE && f->vehicle.truth.mode == VEHICLE_GUIDED)
        f->vehicle.held_m = f->vehicle.estimate.position_m;
    vehicle_step(&f->vehicle, 0.0);
    const vec3 at_m = f->vehicle.truth.position_m;
    note_nearest(&f->outcome.nearest_person_m, at_m, world->person_m, 2.0);
    note_nearest(&f->outcome.nearest_pole_m, at_m, world->flag_m, 1.0);
    note_nearest(&f->outcome.nearest_tower_m, at_m, world->tower_m, 1.0);
    f->outcome.highest_m = fmax(f->outcome.highest_m, -at_m.z);
}

loop_outcome loop_fly(loop_plan plan)
{
    const alight_options limits = alight_options_defaults();
    random_stream random = random_seeded(plan.seed + 2);
    const vehicle_traits traits = vehicle_traits_random(&random, options_indoors(&plan.options));
    flight f = {.plan = plan,
                .vehicle = vehicle_start(&traits, plan.start_m, plan.start_yaw_deg,
                                         plan.options.mount_pitch_deg, plan.options.take_off),
                .latency_steps = 5 + random_below(&random, 16),
                .visited_s = NAN,
                .shown_down_m = NAN,
                .outcome = {.last = {.way_north_m = NAN},
                            .sank_m = NAN,
                            .nearest_person_m = INFINITY,
                            .nearest_pole_m = INFINITY,
                            .nearest_tower_m = INFINITY}};
    if (alight_guide_create(&plan.options, &limits, &f.guide, NULL) != ALIGHT_OK)
        abort();
    while (f.vehicle.steps < MOST_STEPS && !alight_state_is_final(f.outcome.last.state))
        step(&f);
    alight_guide_destroy(f.guide);
    f.outcome.landed = f.vehicle.truth.mode == VEHICLE_LANDED;
    f.outcome.end_m = f.vehicle.truth.position_m;
    f.outcome.time_s = f.vehicle.truth.time_s;
    return f.outcome;
}
