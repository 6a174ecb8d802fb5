/* What a state wants of the vehicle, before the limits that all of them share. */
#ifndef ALIGHT_GUIDE_AIM_H
#define ALIGHT_GUIDE_AIM_H

#include "guide/memory.h"

#define AIM_INDOOR_ORBIT_M 0.7 /* it cannot see walls, and so goes only toward what it has seen */

#define AIM_LOOK_AROUND_S 11.0 /* a full turn or circle at the start of a search */

typedef struct {
    vec2 point_m;
    vec2 moving_mps;  /* of that point */
    double speed_mps; /* the most */
    double down_mps;
    double facing_deg; /* where the camera is to look; if NAN, it turns at turn_dps */
    double turn_dps;
    double tilt_deg;
    bool travels; /* over ground that no site vouches for, so obstacles must be watched */
} aim;

/* Stays over a point, at this height and heading, and looks down. */
aim aim_at(const alight_guide *guide, vec2 point_m);

/* Circles a point, going on from where the last circle was. */
aim aim_around(alight_guide *guide, vec2 centre_m, double radius_m);

/* Near the site or the ground, slow enough to stop for someone who steps in. */
double aim_fastest_sink_mps(const alight_guide *guide);

/* About how long it takes to centre and sink to the commit height, from a low survey or less. */
double aim_descent_s(const alight_guide *guide);

/* The rate that brings the camera to a height. */
double aim_down_mps(const alight_guide *guide, double height_m);

/* Makes an aim one for travel: at the travel level, which it reaches before it moves off. */
aim aim_travelling(alight_guide *guide, aim wanted);

#endif
