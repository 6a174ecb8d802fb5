/* Whether a place is safe, from the scene's triangles alone. It shares no geometry with perception
 * or guidance. Places are north, east and down; of the limits only the numbers are read. */
#ifndef ALIGHT_EVALUATE_FLY_JUDGE_H
#define ALIGHT_EVALUATE_FLY_JUDGE_H

#include "sim/landing/landing.h"

typedef enum {
    FAULT_NONE,
    FAULT_PERSON,
    FAULT_WATER,
    FAULT_OBSTACLE,
    FAULT_SLOPE,
    FAULT_ROUGHNESS,
    /* These are of a flight, and not of a place. */
    FAULT_HARD,
    FAULT_COLLISION,
    FAULT_NOWHERE,
    FAULTS
} landing_fault;

extern const char *const fault_names[FAULTS];

typedef struct {
    landing_fault fault; /* the first that applies */
    double slope_deg, roughness_m;
    double person_m; /* the level distance to the nearest; INFINITY for nobody */
    double
        clearance_m; /* to the nearest water or obstacle; INFINITY if none is within the radius */
} place_verdict;

/* For feet that stand at this point, with the people where they are now. */
place_verdict judge_place(const landing_world *world, const alight_options *limits, vec3 feet_m);

/* Before the flight: whether there will be somewhere to land. That is a safe pad that nobody comes
 * to stay at; or, for a site, a safe point of a 2 m grid within reach_m of the start, and if
 * someone is to come and stay, a second one out of their way. */
bool judge_landable(const landing_world *world, const alight_options *limits, double reach_m);

/* The level distance; INFINITY for nobody. */
double judge_nearest_person_m(const landing_world *world, vec3 at_m);

/* The object that the airframe of a vehicle at this point touches, or 0. */
int judge_contact(const landing_world *world, vec3 vehicle_m);

#endif
