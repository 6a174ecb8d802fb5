/* The threads of one process, each with a camera and its own copy of the models. */
#ifndef ALIGHT_EVALUATE_SWEEP_CREW_H
#define ALIGHT_EVALUATE_SWEEP_CREW_H

#include "evaluate/sweep/log.h"
#include "evaluate/sweep/panel.h"

typedef struct sweep_crew sweep_crew;

/* Borrows its arguments. With no folder in the log, nothing is stored. NULL on failure. */
sweep_crew *crew_open(const sweep_log *log, const sweep_model *models, int threads,
                      alight_error *error);
void crew_close(sweep_crew *crew); /* accepts NULL */

const model_panel *crew_panel(const sweep_crew *crew);
sweep_camera *crew_camera(const sweep_crew *crew); /* for use between flights */

/* Called ten times a second, on the caller's thread; false stops the flight. */
typedef bool crew_progress(double share, long frames);

/* Takes the frames, roughly in this order, and logs what the models find in each. */
alight_status crew_fly(sweep_crew *crew, const int *frames, int count, crew_progress *progress,
                       alight_error *error);

#endif
