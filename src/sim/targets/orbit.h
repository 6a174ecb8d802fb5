/* The grid of Lee et al. (2021): a camera circles one person in a desert and looks at their centre.
 * A preset of recipe_people is made from a grid, so a sweep sets any range by making its own. */
#ifndef ALIGHT_SIM_TARGETS_ORBIT_H
#define ALIGHT_SIM_TARGETS_ORBIT_H

#include "sim/synth/recipe.h"

typedef struct {
    double first, step;
    int count;            /* 1 or more */
    const double *values; /* rising, in place of even steps; or NULL */
} orbit_axis;

static inline double orbit_value(const orbit_axis *axis, int index)
{
    return axis->values ? axis->values[index] : axis->first + axis->step * index;
}

/* From the slowest to the fastest as frames go by. Each character and pose is one world. */
typedef enum {
    ORBIT_CHARACTER, /* 0 to 7 are look_character(); higher ones are random people */
    ORBIT_POSE,      /* a pose_kind */
    ORBIT_SUN_DEG,   /* elevation */
    ORBIT_HEIGHT_M,  /* above the person's feet */
    ORBIT_RADIUS_M,
    ORBIT_BEARING_DEG, /* of the camera, clockwise from in front of the person, who faces north */
    ORBIT_AXES
} orbit_coordinate;

typedef struct {
    orbit_axis axes[ORBIT_AXES];
    double fov_deg;
    double sun_azimuth_deg;
    double off_centre; /* 0 as published; 1 turns the camera to put the person anywhere in view */
    bool empty;        /* leaves the person out */
} orbit_grid;

typedef struct {
    double at[ORBIT_AXES];
} orbit_cell;

extern const orbit_grid orbit_published;

/* For recipe_people. The grid must outlive it. */
recipe_preset orbit_preset(const orbit_grid *grid);

/* Past the grid's end these start again. The first gives the index along one axis. */
int orbit_index_at(const orbit_grid *grid, long frame, orbit_coordinate axis);
orbit_cell orbit_cell_at(const orbit_grid *grid, long frame);

/* "nadir", "eye level", "large target" or "small target". */
const char *orbit_region(double pitch_deg, double range_m);

/* recipe_people's two steps, for a preset whose settings are a grid. */
alight_status orbit_build(const recipe_options *options, recipe_world *world, alight_error *error);
void orbit_shoot(const recipe_options *options, const recipe_world *world, long index,
                 random_stream *random, sim_shot *shot, json_t *fields);

#endif
