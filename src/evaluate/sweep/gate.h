/* Requirements such as "ap50>=0.6,pose=each,size>=12", and whether a sweep meets them. */
#ifndef ALIGHT_EVALUATE_SWEEP_GATE_H
#define ALIGHT_EVALUATE_SWEEP_GATE_H

#include "evaluate/sweep/results.h"

typedef struct {
    const char *text;
    const char *figure; /* its key in JSON */
    size_t offset;      /* of that estimate in a sweep_score */
    double bound;
    bool strict; /* it must be above the bound */
    bool skips_model[SWEEP_MAX_MODELS];
    bool skips[FACET_REGION + 1][SWEEP_MAX_VALUES];
    double least_px, most_px; /* NAN if sizes are not limited */
    facet_list each;
} requirement;

/* Refuses one that no view of the settled plan can meet, as well as bad syntax. Borrows the text.
 */
alight_status requirement_read(requirement *wanted, const char *text, const sweep_plan *plan,
                               const sweep_model *models, int model_count, alight_error *error);

/* One model in one of the parts that a requirement names. A part without a person fails. */
typedef struct {
    const requirement *wanted;
    const char *model;
    char *where; /* the values of its `each` terms */
    int people;
    double value;
    bool passed;
} gate_check;

/* An array of gate_check. */
GArray *gate_judge(const sweep_results *results, const requirement *wanted, int count);
int gate_failures(const GArray *checks);

#endif
