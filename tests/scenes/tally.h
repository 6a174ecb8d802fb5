/* Holds the scanner's answers against the truth of a rendered flight. */
#ifndef ALIGHT_SCENES_TALLY_H
#define ALIGHT_SCENES_TALLY_H

#include "support/dice.h"
#include "support/figures.h"
#include "support/trace.h"
#include "support/trial.h"
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

typedef struct {
    int frames, heights, sites;
    /* One for each frame; a missing answer is a miss. Slopes are taken only on bare planes. */
    figures height_error_percent, slope_error_deg;
    /* One for each answer. */
    figures height_error_sigmas, height_sigma_percent, slope_error_sigmas, slope_sigma_deg;
    figures site_miss_m, site_miss_sigmas;
    int overstated_radii; /* sites with a hazard inside nine tenths of the radius they claim */
    int faults;           /* unsafe or cleared sites, and steep ground called landable */
    alight_why why_no_height, why_no_site; /* of the latest frame */
} tally;

/* A different number for each case, and for each value of ALIGHT_SEED. */
uint32_t tally_seed(int case_number);

/* The defaults, on a random heading. */
trial_setup tally_setup(int case_number, double height_m);
/* Bare ground that falls in a random direction. The caller frees it. */
scene *tally_ground(const trial_setup *setup, double slope_deg);

/* Along the start's heading: photos 2 s apart, and video at 30 frames/s. */
trial_leg tally_photos(const trial_setup *setup, int count, double step_m);
trial_leg tally_video(const trial_setup *setup, double seconds, double speed_mps);

/* Flies a leg and counts everything. */
void tally_fly(tally *sum, trial *run, trial_leg leg);
/* Flies a leg in which no answer is owed yet, and counts only faults. */
void tally_settle(tally *sum, trial *run, trial_leg leg);

/* Whole level flights, with their middle over the start. Four photos a sixth of the height apart,
 * of which the first settles; and 1.5 s of video at a fifth of the height a second, of which 1 s
 * settles. */
void tally_photo_pass(tally *sum, const scene *world, trial_setup setup);
void tally_video_pass(tally *sum, const scene *world, trial_setup setup);

/* Prints one line, then fails the test if there was a fault. */
void tally_report(const tally *sum, const char *title);

/* Fails unless nine frames in ten have a site, the height within 2 % and the slope within 1 degree.
 */
void tally_expect_level_ground(const tally *sum);

#endif
