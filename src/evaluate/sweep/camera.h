/* Renders the frames of a plan. A frame depends only on the plan and its index. */
#ifndef ALIGHT_EVALUATE_SWEEP_CAMERA_H
#define ALIGHT_EVALUATE_SWEEP_CAMERA_H

#include "evaluate/sweep/plan.h"

typedef struct sweep_worlds sweep_worlds; /* shared by any number of threads */
typedef struct sweep_camera sweep_camera; /* one thread's */

/* Borrows the settled plan. NULL on failure. */
sweep_worlds *worlds_open(const sweep_plan *plan, alight_error *error);
void worlds_close(sweep_worlds *worlds); /* after its cameras; accepts NULL */

sweep_camera *camera_new(sweep_worlds *worlds);
void camera_free(sweep_camera *camera);

/* All that it points to is the camera's, until its next frame. */
typedef struct {
    alight_image image;
    const char *region;
    bool has_person; /* false too if they are too small to show */
    alight_box person;
} sweep_picture;

alight_status camera_shoot(sweep_camera *camera, int frame, sweep_picture *picture,
                           alight_error *error);

#endif
