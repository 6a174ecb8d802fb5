/* All that the report of a sweep says, in whatever form it is then written. */
#ifndef ALIGHT_EVALUATE_SWEEP_FINDINGS_H
#define ALIGHT_EVALUATE_SWEEP_FINDINGS_H

#include "evaluate/sweep/gate.h"

/* Each of the first four has maps, at BY_MAPS plus its own value: the same groups, split further by
 * height and radius. */
typedef enum {
    BY_NOTHING,
    BY_POSE,
    BY_SUN,
    BY_POSE_SUN,
    BY_MAPS,
    BY_POSE_MAPS,
    BY_SUN_MAPS,
    BY_POSE_SUN_MAPS,
    BY_REGION,
    BY_POSE_REGION,
    BY_CHARACTER,
    BY_SIZE,
    BY_HEIGHT,
    BY_POSE_HEIGHT,
    BY_BEARING,      /* outside nadir, then inside */
    BY_POSE_BEARING, /* likewise, for each pose */
    BY_COUNT
} split_kind;

enum { WORST_MISSES = 6, WORST_FALSE_ALARMS = 3 };

typedef struct {
    char *sentence;
    int misses[WORST_MISSES], miss_count;                    /* indices of truths */
    int false_alarms[WORST_FALSE_ALARMS], false_alarm_count; /* of the model's detections */
} model_findings;

typedef struct {
    const sweep_results *results;
    const json_t *about; /* as in run.json */
    breakdown splits[BY_COUNT];
    model_findings models[SWEEP_MAX_MODELS];
    GArray *checks; /* gate_check */
} sweep_findings;

/* Borrows its arguments. */
sweep_findings findings_make(const sweep_results *results, const json_t *about,
                             const requirement *wanted, int requirement_count);
void findings_clear(sweep_findings *findings);

/* The mean AP50 over the cells of a group's map, which is the paper's figure for a light; NAN for
 * a split without maps. Unlike the group's own AP50, it ranks scores only within a cell. */
double findings_cell_mean(const sweep_findings *findings, split_kind kind, int model, int group);

#endif
