/* A finished sweep's detections, matched to the truth, to be scored over any part of the grid. An
 * empty frame counts wherever the frame with the person from the same view does. A person
 * who is too small to have a box has one of no size, which no model can find. */
#ifndef ALIGHT_EVALUATE_SWEEP_RESULTS_H
#define ALIGHT_EVALUATE_SWEEP_RESULTS_H

#include "evaluate/boxes.h"
#include "evaluate/sweep/facets.h"
#include "evaluate/sweep/log.h"
#include "evaluate/sweep/panel.h"

typedef struct {
    const char *name;
    double threshold;
    GArray *found; /* found_box, by frame and best first */
    box_matches *matches;
} model_results;

typedef struct {
    int region;
    double span_px; /* the longer side of the person's box */
} frame_facts;

typedef struct {
    const sweep_plan *plan;
    int threads;
    frame_facts *frames;
    int *characters; /* by frame */
    GArray *truths;  /* true_box, by frame */
    int model_count;
    model_results models[SWEEP_MAX_MODELS];
} sweep_results;

/* Borrows the plan and the models' names. Clear the results whatever the outcome. */
alight_status results_load(sweep_results *results, const sweep_log *log, const model_panel *panel,
                           int threads, alight_error *error);
void results_clear(sweep_results *results);

int results_index(const sweep_results *results, int frame, facet which);

typedef struct {
    int frames, people, hits, false_alarms;
    estimate ap50, ap50_95, detection_rate, precision; /* NAN without people */
} sweep_score;

/* One of its estimates, by offsetof. */
static inline estimate score_figure(const sweep_score *score, size_t offset)
{
    return *(const estimate *)((const char *)score + offset);
}

/* Every model's score in each combination of some facets. */
typedef struct {
    facet_list facets;
    int group_count;
    sweep_score *scores; /* [model * group_count + group] */
    double *curves;      /* likewise, BOXES_CURVE_POINTS each; NULL unless asked for */
} breakdown;

/* chosen is by frame, or NULL for all. */
breakdown results_split(const sweep_results *results, facet_list facets, const bool *chosen,
                        bool with_curves);
void breakdown_clear(breakdown *split);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(breakdown, breakdown_clear)

static inline const sweep_score *breakdown_at(const breakdown *split, int model, int group)
{
    return &split->scores[(size_t)model * (size_t)split->group_count + (size_t)group];
}

static inline double *breakdown_curve(const breakdown *split, int model, int group)
{
    return split->curves + (breakdown_at(split, model, group) - split->scores) * BOXES_CURVE_POINTS;
}

#endif
