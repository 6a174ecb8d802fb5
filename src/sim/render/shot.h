/* All that turns a world into one picture: the camera, its pose, the light and the sensor. */
#ifndef ALIGHT_SIM_RENDER_SHOT_H
#define ALIGHT_SIM_RENDER_SHOT_H

#include "base/random.h"
#include "geometry/rigid.h"
#include <alight/alight.h>

typedef struct {
    double sun_elevation_deg; /* sets the light's colour and strength too */
    double sun_azimuth_deg;   /* clockwise from north */
    double overcast;          /* 0 clear to 1, where the sun casts no shadow */
    double visibility_m;      /* haze; INFINITY for none */
    double indoor_light;      /* above 0, this much even light replaces the sun and the sky */
} sim_light;

typedef struct {
    double exposure_ev;   /* over the automatic exposure; -2 is a dim picture */
    double warmth, green; /* white balance error; 0.1 is plain to see */
    double saturation;    /* 1 is faithful */
    double contrast;      /* 0 is plain sRGB, 1 a strong S-curve */
    double vignette;      /* the share of light lost in the corners */
    double sharpen;       /* -1 is a soft lens, 1 a camera's strong sharpening */
    double noise;         /* deviation at mid grey, as a share of full scale */
    double exposure_s;    /* motion blur */
    double readout_s;     /* rolling shutter, from the top row to the bottom one */
    int jpeg_quality;     /* 1 to 100 */
    uint32_t noise_seed;
} sim_sensor;

typedef struct {
    alight_camera camera;
    /* At the middle row's mid exposure. The camera's x is right, y down the picture, z ahead. */
    rigid world_from_camera;
    vec3 velocity_mps, spin_radps; /* in the world's axes */
    double time_s;                 /* since a flight began, which moves the water; 0 in a still */
    sim_light light;
    sim_sensor sensor;
} sim_shot;

/* Heading is clockwise from north. Pitch is down from level: at 90 the camera looks straight down
 * with the heading at the top of the picture. Roll turns it clockwise about its view. */
rigid shot_pose(vec3 position, double heading_deg, double pitch_deg, double roll_deg);

/* Moves the sun to a solar hour, 6 to 18, of an equinox at 35 degrees north. */
void light_set_hour(sim_light *light, double hour);

sim_light light_clear(double hour);
sim_light light_random(random_stream *random); /* dawn to dusk, clear to overcast */

sim_sensor sensor_clean(void); /* a good camera with a global shutter */
sim_sensor sensor_random(random_stream *random);

/* A lens of about this horizontal field of view, with some distortion. */
alight_camera lens_random(random_stream *random, int width_px, int height_px, double fov_deg);

#endif
