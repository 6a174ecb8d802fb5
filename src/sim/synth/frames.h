/* Labelled frames in memory. A frame depends only on the options and its index. */
#ifndef ALIGHT_SIM_SYNTH_FRAMES_H
#define ALIGHT_SIM_SYNTH_FRAMES_H

#include "input/files.h"
#include "sim/synth/labels.h"
#include "sim/synth/options.h"

typedef struct synth_source synth_source; /* shared by any number of threads */
typedef struct synth_worker synth_worker; /* one thread's; it keeps the last world that it used */

/* All that it points to is the worker's, until its next frame. */
typedef struct {
    long index, world_index;
    const sim_scene *scene;
    sim_shot shot;
    json_t *fields;        /* the recipe's own labels */
    alight_pose telemetry; /* in a flight */
    /* Only once rendered: */
    const sim_film *film;
    byte_span jpeg;
    const seen_object *objects;
    int object_count;
} synth_frame;

/* The options' strings must outlive the source. NULL on failure. */
synth_source *synth_open(const synth_options *options, alight_error *error);
void synth_close(synth_source *source); /* after its workers; accepts NULL */

const synth_options *synth_source_options(const synth_source *source); /* resolved */
const char *synth_source_digest(const synth_source *source);           /* of the user's files */

/* Building a world takes as long as several frames, so take its frames together. */
long synth_frames_per_world(const synth_source *source);

alight_camera synth_flight_camera(const synth_source *source);

synth_worker *synth_worker_new(synth_source *source);
void synth_worker_free(synth_worker *worker);

/* Sets up the world and the shot, which the caller may then change. */
alight_status synth_stage(synth_worker *worker, long index, synth_frame *frame,
                          alight_error *error);
alight_status synth_render(synth_worker *worker, synth_frame *frame, alight_error *error);

/* The rendered frame's RGB pixels, as its JPEG decodes. */
alight_status synth_pixels(synth_worker *worker, alight_image *image, alight_error *error);

#endif
