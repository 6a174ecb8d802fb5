/* The planar surfaces of a relief, measured in its camera's frame and unit of length. */
#ifndef ALIGHT_MOTION_FACETS_H
#define ALIGHT_MOTION_FACETS_H

#include "motion/regions.h"
#include "motion/two_view.h"

enum { HULL_POINTS = 16 };

typedef struct {
    vec3 plane;
    double fit_sigma_rad;    /* of its direction, from the cells' noise */
    double motion_sigma_rad; /* from the doubt in the camera's motion and lens */
    double roughness, roughness_sigma;
    double noise;            /* of one cell, across the plane */
    double cell_size;        /* on the ground */
    double likeness_percent; /* its cells' mean */
    vec3 hull[HULL_POINTS];
} facet;

typedef struct {
    int count;
    facet facets[ALIGHT_MAX_SURFACES];
    uint8_t labels[RELIEF_MAX_CELLS]; /* an index into facets, or NO_REGION */
} facet_set;

typedef struct {
    double flatness; /* how far a cell may be off its plane */
    double span;     /* unevenness over more than this is the lie of the land, not roughness */
} facet_lengths;

/* Of the regions that out's count and labels give, with the memory that found them. Noisy cells
 * that join no facet, and do not stand out from the main plane either, become vague. */
void facets_measure(relief *ground, const two_view *view, facet_lengths lengths,
                    const regions_memory *memory, facet_set *out);

/* The deviation of the direction of a plane that was fitted to cells. */
double facet_fit_sigma_rad(const plane_sums *sums, vec3 plane);

typedef struct {
    double rms, sigma;
} roughness;

/* What is left of the variance of some cells' heights, once their noise is taken out. */
roughness facet_roughness(double variance, double noise_variance, int cell_count);

#endif
