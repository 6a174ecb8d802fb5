/* Undoes a rolling shutter. Rows that are read one after another shear and stretch the picture of a
 * turning camera by a few pixels, which parallax takes for many degrees of slope. */
#ifndef ALIGHT_MOTION_SHUTTER_H
#define ALIGHT_MOTION_SHUTTER_H

#include "geometry/rigid.h"
#include "motion/relief.h"

typedef struct {
    vec2 flow_per_s; /* of the middle of the picture, in heights of it */
    double undone_s; /* the read-out that was undone */
} shutter_frame;

typedef struct {
    double readout_s, readout_s2; /* from the top row to the bottom one, and its variance */
    shutter_frame last, now;
    mat3
        travel_per_s; /* the part of the picture's motion that is no turn, as a homography's rate */
    bool moving;      /* a picture that stands still is left alone, so that it is seen to */
    float mesh_x_px[RELIEF_MAX_CELLS], mesh_y_px[RELIEF_MAX_CELLS];
    uint8_t straight[GREY_MAX_PIXELS + 8 * GREY_MAX_SIDE_PX];
} rolling_shutter;

void shutter_reset(rolling_shutter *shutter);

/* The picture as if all of it were taken at the time of its middle row; `plain` itself if that is
 * the same. A spin of zero is none that is known. */
alight_image shutter_undo(rolling_shutter *shutter, grey plain, const alight_camera *camera,
                          vec3 spin_radps);

/* The deviation of the shear and stretch that are left in that picture. */
double shutter_skew_sigma(const rolling_shutter *shutter);

/* From the step between the last two such pictures: the main plane's homography, the direction of
 * that plane, and the motion that fits it best, for a plane at unit distance. */
void shutter_learn(rolling_shutter *shutter, const alight_camera *camera, mat3 now_from_last,
                   vec3 normal, rigid motion, double step_s);

#endif
