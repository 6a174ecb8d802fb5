#include "sim/live/placement.h"

static const double touching_m = 0.02; /* positions are good to about half of that */

static double lowest_floor_m(const landing_world *world)
{
    enum { REACH_M = 40, STEP_M = 4 };
    double down_m = -INFINITY;
    for (int north_m = -REACH_M; north_m <= REACH_M; north_m += STEP_M)
        for (int east_m = -REACH_M; east_m <= REACH_M; east_m += STEP_M) {
            const double floor_m =
                landing_floor_m(world, vec3_add(world->start_m, (vec3){north_m, east_m, 0}));
            down_m = isfinite(floor_m) ? fmax(down_m, floor_m) : down_m;
        }
    return down_m;
}

static double flat_ground_m(const landing_world *world)
{
    if (world->starts_on_ground) /* its platform is higher */
        return landing_floor_m(world, world->start_m);
    return world->has_pad ? world->pad_m.z : lowest_floor_m(world);
}

vehicle_placement placement_make(const landing_world *world, euler_angles mount, vec3 offset_m)
{
    const vec3 start_m = world->start_m;
    const vec3 home_m = {start_m.x, start_m.y, flat_ground_m(world) - VEHICLE_LEGS_M};
    return (vehicle_placement){world, home_m, mount, offset_m, start_m.z};
}

vehicle_state placement_apply(vehicle_placement *placement, vehicle_state body)
{
    vehicle_state lens = body;
    vec3 at_m = vec3_add(placement->home_m, body.position_m);
    const vec3 above_m = {at_m.x, at_m.y, fmin(at_m.z, placement->last_down_m)};
    const double standing_m = landing_floor_m(placement->world, above_m) - VEHICLE_LEGS_M;
    lens.on_ground = at_m.z > standing_m - touching_m;
    if (at_m.z > standing_m) {
        at_m.z = standing_m;
        lens.velocity_mps.z = 0;
    }
    placement->last_down_m = at_m.z;
    const mat3 ned_from_body = attitude_from_euler(body.attitude);
    lens.position_m = vec3_add(at_m, mat3_apply(ned_from_body, placement->offset_m));
    lens.attitude =
        attitude_to_euler(mat3_mul(ned_from_body, attitude_from_euler(placement->mount)));
    return lens;
}
