/* One landing in closed loop: a world, a vehicle, its camera, and the pilot that `land` flies with.
 * The pilot gets pictures and telemetry, and the scorer the truth. */
#ifndef ALIGHT_EVALUATE_FLY_TRIAL_H
#define ALIGHT_EVALUATE_FLY_TRIAL_H

#include "evaluate/fly/score.h"
#include "sim/landing/camera.h"
#include <alight/guide.h>

/* Unless a rate is given, the camera halves this one high up, where a frame is dearest. */
#define TRIAL_FRAMES_PER_S 10.0
#define TRIAL_HIGH_M 5.0

typedef struct {
    landing_request request; /* but for its trial */
    render_quality quality;
    double frames_per_s;          /* NAN for the usual */
    alight_guide_options guiding; /* a trial sets the target, the control and the mount */
} trial_settings;

/* Plain data, which depends only on the settings, the models and the trial's number. */
typedef struct {
    long number;
    landing_story story;
    char world[16], pad[20];
    double pad_size_m; /* NAN without one */
    bool camera_tilts;
    double gust_mps, latency_s, measured_latency_s;
    landing_score score;
    int frames;
    /* The guide's last word, and the last before it was done. */
    alight_state state, last_state;
    alight_reason reason, hindrance;
    alight_why why;
} trial_result;

/* A trial in flight, for those who watch it. */
typedef struct {
    const landing_world *world;
    const trial_result *result; /* but for its score */
    const landing_score *score;
    const sim_vehicle *vehicle;
    vec3 origin_m; /* of the autopilot's frame, in the world */
    const alight_pilot *pilot;
    const alight_guide_output *output;
    /* The last frame that the pilot got. */
    const alight_frame *frame;
    const alight_seen *seen;
    int people_px; /* that show anyone */
} trial_view;

/* Each may be NULL. */
typedef struct {
    bool (*goes_on)(void);
    void (*stepped)(void *context, const trial_view *view);
    alight_status (*saw)(void *context, const trial_view *view, alight_error *error);
    void *context;
} trial_watcher;

/* The options' models are this thread's alone. */
alight_status trial_fly(const trial_settings *settings, long number, const alight_options *scanning,
                        texture_store *store, const trial_watcher *watcher, trial_result *result,
                        alight_error *error);

#endif
