/* The ways in which a sweep's frames are told apart: the grid's axes, and what follows from them.
 */
#ifndef ALIGHT_EVALUATE_SWEEP_FACETS_H
#define ALIGHT_EVALUATE_SWEEP_FACETS_H

#include "evaluate/sweep/plan.h"

/* An orbit_coordinate, or one of these. */
typedef int facet;
enum {
    FACET_REGION = ORBIT_AXES,
    FACET_NADIR, /* inside that region, or outside */
    FACET_SIZE,  /* bands of the longer side of the person's box */
    FACET_COUNT
};

enum { REGION_LARGE, REGION_SMALL, REGION_NADIR, REGION_EYE_LEVEL, REGION_COUNT };
extern const char *const region_names[REGION_COUNT + 1]; /* NULL-terminated */

/* Some facets, the slowest first, whose combinations are numbered as an array's elements are. */
typedef struct {
    int count;
    facet of[FACET_COUNT];
} facet_list;

const char *facet_key(facet which); /* in JSON and CSV */
int facet_value_count(const sweep_plan *plan, facet which);
int facet_size_band(double span_px); /* -1 for NAN */

/* "prone", "nadir", "12.5" or "12 to 16". The caller frees it. */
char *facet_text(const sweep_plan *plan, facet which, int index);

int facets_group_count(const sweep_plan *plan, const facet_list *facets);

/* A facet's value in one of the combinations; -1 if it is not in the list. */
int facets_index_in(const sweep_plan *plan, const facet_list *facets, int group, facet which);

/* "prone, nadir, sun 10°"; empty for no facets. The caller frees it. */
char *facets_label(const sweep_plan *plan, const facet_list *facets, int group);

#endif
