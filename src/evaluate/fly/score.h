/* Follows one flight with the truth in hand, and says how it went. */
#ifndef ALIGHT_EVALUATE_FLY_SCORE_H
#define ALIGHT_EVALUATE_FLY_SCORE_H

#include "evaluate/fly/judge.h"

typedef enum {
    OUTCOME_FLYING, /* still: it handed back, or ran out of time */
    OUTCOME_LANDED, /* safely, and on the pad if that was the target */
    OUTCOME_ASTRAY, /* safely, but off the pad */
    OUTCOME_UNSAFE,
    OUTCOMES
} landing_outcome;

extern const char *const outcome_names[OUTCOMES];

enum { SCORE_TRACK_POINTS = 128 };

typedef struct {
    float time_s, north_m, east_m; /* from the pad, or else from the start */
    float height_m;                /* over whatever is below */
} track_point;

/* Plain data. What does not apply is NAN. */
typedef struct {
    bool landable;
    landing_outcome outcome;
    landing_fault fault;
    object_class hit; /* in a collision */
    double flight_s;
    /* At touchdown. */
    place_verdict place;
    double miss_north_m, miss_east_m, miss_m;
    double impact_mps;
    /* From the first frame with a pixel of the walker until they are out of range. */
    double walker_shown_s, walker_shown_height_m, sink_m;
    track_point track[SCORE_TRACK_POINTS]; /* at even times, and the end */
    int track_count;
} landing_score;

typedef struct {
    const landing_world *world;
    const alight_options *limits;
    landing_score score;
    double track_step_s, walker_shown_down_m;
    enum { WALKER_UNSEEN, WALKER_SHOWN, WALKER_NEAR, WALKER_GONE } walker;
    vec3 last_velocity_mps;
} landing_scorer;

/* The world and the limits are borrowed. reach_m is as for judge_landable. */
landing_scorer scorer_begin(const landing_world *world, const alight_options *limits,
                            double reach_m);

/* Call for a frame that shows the walker. */
void scorer_walker_shown(landing_scorer *scorer, const vehicle_state *truth);

/* Call with every state, until the outcome is no longer OUTCOME_FLYING. */
void scorer_follow(landing_scorer *scorer, const vehicle_state *truth);

#endif
