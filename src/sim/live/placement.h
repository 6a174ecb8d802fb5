/* Puts a vehicle that another simulator flies, over that simulator's flat ground, into a world. */
#ifndef ALIGHT_SIM_LIVE_PLACEMENT_H
#define ALIGHT_SIM_LIVE_PLACEMENT_H

#include "sim/landing/landing.h"

typedef struct {
    const landing_world *world;
    vec3 home_m; /* where the vehicle's centre is while it stands at its own origin */
    euler_angles mount;
    vec3 offset_m;      /* of the lens, in the body's axes */
    double last_down_m; /* of the vehicle's centre */
} vehicle_placement;

/* Home is under the world's start. The flat ground is level with the pad's top or, where there is
 * no pad, with the lowest ground around, so that it never stops a descent early. */
vehicle_placement placement_make(const landing_world *world, euler_angles mount, vec3 offset_m);

/* The state of the lens, with the mount in its attitude. Where the world is higher than the flat
 * ground, the vehicle stays on top, and on_ground says so. */
vehicle_state placement_apply(vehicle_placement *placement, vehicle_state body);

#endif
