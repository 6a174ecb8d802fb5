/* Everything that decides a run's pictures. */
#ifndef ALIGHT_SIM_SYNTH_OPTIONS_H
#define ALIGHT_SIM_SYNTH_OPTIONS_H

#include "sim/render/renderer.h"
#include "sim/synth/telemetry.h"

enum { SYNTH_MAX_SIDE_PX = 8192, SYNTH_MAX_COUNT = 100000000 };

/* A NULL, a 0 size or count, and a NAN leave the choice to the recipe. */
typedef struct {
    const char *recipe, *preset, *world;
    const recipe_preset *own_preset; /* in place of a named one */
    uint64_t seed;
    long count, frames_per_world;
    int width_px, height_px;
    render_quality quality;
    recipe_range height_m, pitch_deg, fov_deg, hour, overcast;
    recipe_range shutter_s, readout_s;
    bool clean;                /* no distortion, blur or rolling shutter, and little noise */
    const char *photo_folder;  /* textures for ground and roofs */
    const char *const *models; /* NULL-terminated */

    bool fly; /* one camera moves over the recipe's first world */
    flight_options flight;
    telemetry_noise noise;
    const char *camera_path; /* a flight's calibration, in place of a random lens */
} synth_options;

synth_options synth_defaults(void);

/* NULL-terminated. */
extern const sim_recipe *const synth_recipes[];
extern const char *const quality_names[], *const flight_path_names[];

/* Finds the recipe and preset, in any letter case, and fills in the count, the size and the names.
 * Refuses what is unknown or out of range. */
alight_status synth_resolve(synth_options *options, const sim_recipe **recipe,
                            const recipe_preset **preset, alight_error *error);

/* A number that the user may set. A range is two doubles. */
typedef struct {
    const char *name, *unit, *help;
    size_t offset;
    double least, most;
    bool is_range, flight_only;
} synth_number;

extern const synth_number synth_numbers[];
enum { SYNTH_NUMBER_COUNT = 15 };

static inline double *synth_number_in(synth_options *options, const synth_number *number)
{
    return (double *)((char *)options + number->offset);
}

#endif
