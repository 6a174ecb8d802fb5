/* The user's files that a run draws on. */
#ifndef ALIGHT_SIM_SYNTH_ASSETS_H
#define ALIGHT_SIM_SYNTH_ASSETS_H

#include "sim/synth/options.h"

/* Zero is an empty one. */
typedef struct {
    GPtrArray *photos;    /* of sim_texture */
    alight_camera camera; /* at the run's size; all 0 if none was given */
    char *digest;         /* of all the files' contents */
} synth_assets;

/* A calibration sets the options' size, unless size_given. Clear the assets whatever the result. */
alight_status assets_load(synth_assets *assets, synth_options *options, bool size_given,
                          alight_error *error);
void assets_clear(synth_assets *assets);

#endif
