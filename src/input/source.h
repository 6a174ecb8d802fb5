/* The one frame source: stills, folders, video files and live cameras, each frame with its camera
 * and pose. */
#ifndef ALIGHT_INPUT_SOURCE_H
#define ALIGHT_INPUT_SOURCE_H

#include "geometry/attitude.h"
#include "input/tags.h"
#include <alight/alight.h>

typedef struct {
    const char *camera_path;    /* ROS or OpenCV calibration, or NULL */
    double fov_deg;             /* horizontal, or NAN */
    const char *telemetry_path; /* CSV, or NULL; takes the place of EXIF and subtitle poses */
    bool has_mount;
    euler_angles mount; /* for attitudes of the body; gimbal angles need none */
    bool want_colour;   /* also decode source_frame.colour */
    bool full_colour;   /* and do not shrink it; a still is then decoded only so */
    /* Full colour alone, upright as a viewer shows it. No lens or pose is needed: of the camera
     * only the size is set, and of the pose the time in a video. */
    bool pixels_only;
    int threads;           /* for decoding; 1 starts none for files */
    double live_timeout_s; /* how long a live camera may send nothing; 0 means 10 s */
} source_options;

/* Valid until the next call of source_next. */
typedef struct {
    alight_frame frame;  /* the camera has the input's own size; the image may be smaller */
    alight_image colour; /* RGB, if wanted; the whole picture, possibly smaller than the input */
    const char *path;    /* of the file, or the stream's address without credentials */
    const char *name;    /* its last part, in valid UTF-8 */
    bool starts_flight;  /* unrelated to the frame before: another video, camera or flight */
    bool is_video;
    double frames_per_s; /* video only */
} source_frame;

typedef enum {
    SOURCE_FRAME,
    SOURCE_REFUSED, /* error names the file, the cause and the fix; call again for the rest */
    SOURCE_END
} source_event;

typedef struct frame_source frame_source;

/* Fails only for what spoils every input, such as a bad calibration or telemetry file. */
alight_status source_open(const char *const *inputs, int input_count, const source_options *options,
                          frame_source **out, alight_error *error);
void source_close(frame_source *source); /* accepts NULL */

source_event source_next(frame_source *source, source_frame *frame, alight_error *error);

/* The share of the input that has been read, 0 to 1; NAN for a live camera. */
double source_progress(const frame_source *source);

/* Where a point of the current flight's local frame is on Earth. False without a GPS position. */
bool source_locate(const frame_source *source, double north_m, double east_m, double *lat_deg,
                   double *lon_deg);

/* ---- The choice of lens, for those who need no pixels. ---- */

/* Checks the options, and reads their calibration if they name one. */
alight_status source_read_lens(const source_options *options, alight_camera *calibration,
                               alight_error *error);

/* The calibration, else the field of view, else the tags, which are NULL for video. */
alight_status source_camera(const source_options *options, const alight_camera *calibration,
                            const photo_tags *tags, int width_px, int height_px,
                            alight_camera *camera, alight_error *error);

#endif
