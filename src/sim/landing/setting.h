/* What the builders of the three targets' worlds share. They work in the scene's axes. */
#ifndef ALIGHT_SIM_LANDING_SETTING_H
#define ALIGHT_SIM_LANDING_SETTING_H

#include "sim/landing/landing.h"
#include "sim/targets/stage.h"

typedef struct {
    landing_world *world;
    const landing_request *request;
    random_stream random;
    stage set;
} landing_setting;

/* Each fills the scene and sets the start, the mount and the truth. Returns the lens's horizontal
 * field of view. */
double setting_for_pad(landing_setting *setting);
double setting_for_flag(landing_setting *setting);
double setting_for_site(landing_setting *setting);

/* Builds the land of that name, unless another was asked for. */
void setting_build_land(landing_setting *setting, world_options options);

/* Someone who keeps still on open ground between two distances from a point, if there is room. */
void setting_add_bystander(landing_setting *setting, vec2 around_m, double least_m, double most_m);

#define SETTING_LEAST_PAD_M 0.3 /* of those that are drawn */
#define SETTING_MOST_PAD_M 3.0

static inline vec2 setting_around(random_stream *random, double least_m, double most_m)
{
    const double out_m = random_uniform(random, least_m, most_m);
    const double bearing_rad = random_uniform(random, 0, 2 * M_PI);
    return (vec2){out_m * cos(bearing_rad), out_m * sin(bearing_rad)};
}

#endif
