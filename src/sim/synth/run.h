/* Renders a run into a folder, on every thread of every rank. */
#ifndef ALIGHT_SIM_SYNTH_RUN_H
#define ALIGHT_SIM_SYNTH_RUN_H

#include "run/ranks.h"
#include "sim/synth/frames.h"

typedef struct {
    const char *folder;
    bool truth_maps;
    int threads;
    /* Called often on the caller's thread with this rank's progress. False stops the run. */
    bool (*progress)(double share, long rendered);
} run_options;

/* Every rank calls it, and all get the same outcome. `rendered` leaves out frames that an earlier
 * attempt had finished. error may not be NULL. */
alight_status synth_run(synth_source *source, const run_options *options, const rank_group *ranks,
                        long *rendered, alight_error *error);

#endif
