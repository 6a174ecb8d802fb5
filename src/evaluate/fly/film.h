/* A trial's video: what the scanner made of each frame, and under it the guide and the truth. */
#ifndef ALIGHT_EVALUATE_FLY_FILM_H
#define ALIGHT_EVALUATE_FLY_FILM_H

#include "evaluate/fly/trial.h"
#include "report/results.h"

/* Adds the view's frame, unless the pilot dropped it, to trial-NUMBER.mp4. */
alight_status film_add(results_folder *folder, const trial_view *view, alight_error *error);

#endif
