/* Video files and live cameras. FFmpeg's libraries are slow to load, so the reader is a module that
 * is loaded when the first video is opened. Messages do not name the input. */
#ifndef ALIGHT_INPUT_VIDEO_H
#define ALIGHT_INPUT_VIDEO_H

#include "input/source.h"

#include <stdatomic.h>

typedef struct {
    const char *address;
    bool live, want_colour, full_colour;
    int threads;
    int width_px, height_px; /* the mode to ask of a V4L2 camera; 0 for its current one */
    double timeout_s;        /* for a live camera's next picture */
    const atomic_bool *stop; /* optional; set from any thread, it ends a wait */
} video_request;

typedef struct {
    double frames_per_s;
    double duration_s; /* NAN if not known */
} video_facts;

/* Upright, as a player shows it, and valid until the next one. */
typedef struct {
    alight_image grey, colour; /* grey has the video's own size */
    double time_s;             /* from the start; never decreasing */
    double stamp_s;            /* on the stream's own clock, or NAN */
    double pixel_aspect;       /* a grey pixel's width over its height */
} video_picture;

typedef struct video_reader video_reader;

typedef struct {
    /* NULL on failure. */
    video_reader *(*open)(const video_request *request, video_facts *facts, alight_error *error);
    /* After anything but SOURCE_FRAME, only close. */
    source_event (*next)(video_reader *reader, video_picture *picture, alight_error *error);
    double (*progress)(const video_reader *reader);
    void (*close)(video_reader *reader);
} video_functions;

/* The module's one symbol. */
ALIGHT_API const video_functions *alight_video_functions(void);

/* Loads the module, for good. NULL on failure. */
const video_functions *video_load(alight_error *error);

#endif
