/* A camera's path over a world. Its pose is a smooth function of time, so frames stand alone. */
#ifndef ALIGHT_SIM_SYNTH_FLIGHT_H
#define ALIGHT_SIM_SYNTH_FLIGHT_H

#include "sim/synth/recipe.h"

enum { USUAL_HEIGHT_M = 30, DESCENT_END_M = 2 };

typedef enum { PATH_LINE, PATH_SURVEY, PATH_ORBIT, PATH_DESCENT } flight_path;

typedef struct {
    flight_path path;
    double frames_per_s;
    double speed_mps;  /* NAN suits it to the height; a descent's follows from its length */
    double wobble_deg; /* RMS about each axis; 0 is a perfect gimbal in still air */
} flight_options;

/* A smooth random signal of time with an RMS of 1. */
typedef struct {
    double radps[8], phase_rad[8];
} drift;

drift drift_random(random_stream *random, double shortest_s, double longest_s);
double drift_at(const drift *signal, double time_s);

typedef struct {
    flight_options options;
    double duration_s, height_m, pitch_deg, heading_deg;
    vec3 centre; /* height_m under the middle of the path, or where a descent ends */
    drift turn[3], sway[3];
} flight_plan;

/* Finds a path that hits nothing, stays over the world and is no higher than ceiling_m, which is
 * infinite outdoors. */
alight_status flight_plan_make(const sim_scene *scene, const flight_options *options,
                               double duration_s, double height_m, double ceiling_m,
                               double pitch_deg, random_stream *random, flight_plan *plan,
                               alight_error *error);

rigid flight_pose(const flight_plan *plan, double time_s);

/* Sets the shot's pose, velocity and spin. */
void flight_move(const flight_plan *plan, double time_s, sim_shot *shot);

#endif
