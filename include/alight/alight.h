/* libalight: pixels and a pose in, height, surfaces and a landing site out.
 *
 * The library never prints, never exits and keeps no global state. A number that is not known is
 * NAN, going in and coming out. Axes and pixel coordinates are in docs/conventions.md. */
#ifndef ALIGHT_ALIGHT_H
#define ALIGHT_ALIGHT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ALIGHT_API __attribute__((visibility("default")))

ALIGHT_API const char *alight_version(void);

/* ---- Errors. "Nowhere to land" is a result, not an error. ---- */

typedef enum { ALIGHT_OK, ALIGHT_BAD_INPUT, ALIGHT_NO_MEMORY, ALIGHT_IO_ERROR } alight_status;

/* One line: the cause and the fix. Every `error` argument may be NULL. */
typedef struct {
    char message[512];
} alight_error;

/* ---- Input ---- */

enum { ALIGHT_MIN_SIDE_PX = 96, ALIGHT_MAX_SIDE_PX = 32768 };

typedef enum {
    ALIGHT_LENS_RADIAL_TANGENTIAL, /* k1 k2 p1 p2 k3 k4 k5 k6: plumb_bob, rational_polynomial */
    ALIGHT_LENS_FISHEYE            /* k1 k2 k3 k4: equidistant */
} alight_lens_model;

typedef struct {
    int width_px, height_px; /* results are given in these pixels */
    double fx_px, fy_px;
    double cx_px, cy_px; /* the centre of the top left pixel is 0, 0 */
    alight_lens_model lens_model;
    double distortion[8];
    /* True for a measured lens. False for a nominal one (EXIF, a data sheet): deviations are then
     * wider, and the scanner estimates radial distortion as it flies. */
    bool calibrated;
} alight_camera;

/* A nominal camera without distortion, from its horizontal field of view. */
ALIGHT_API alight_camera alight_camera_from_fov(int width_px, int height_px, double fov_deg);

typedef enum { ALIGHT_GREY8, ALIGHT_RGB8 } alight_pixel_format;

/* Borrowed pixels. The luma plane of any YUV frame is ALIGHT_GREY8. */
typedef struct {
    const uint8_t *pixels;
    int width_px, height_px;
    size_t stride_bytes;
    alight_pixel_format format;
} alight_image;

/* Where the vehicle was at exposure. Start from alight_pose_unknown() and fill in what is known. */
typedef struct {
    double time_s; /* any zero; never decreasing */
    /* In one local frame for the whole flight. A barometer alone gives down_m, with any zero. */
    double north_m, east_m, down_m;
    /* Of a forward-right-down body, applied yaw, pitch, roll. Yaw may be unknown by itself. */
    double roll_deg, pitch_deg, yaw_deg;
    /* Turns the camera on the body, in the same order. At zero it looks along body down with the
     * top of the picture toward the nose; a pitch of 90 looks forward. */
    double mount_roll_deg, mount_pitch_deg, mount_yaw_deg;
    /* Standard deviations. The scanner widens them where the pictures disagree. */
    double horizontal_sigma_m, vertical_sigma_m, tilt_sigma_deg, yaw_sigma_deg;
} alight_pose;

/* Nothing known, the default mount, and the deviations of an ordinary GPS autopilot. */
ALIGHT_API alight_pose alight_pose_unknown(void);

typedef struct {
    double x_px, y_px, width_px, height_px; /* from the picture's top left corner */
} alight_box;

typedef struct {
    alight_box box;
    double score;           /* 0 to 1 */
    int class_index;        /* among its model's classes */
    const char *class_name; /* the model's, as long as that is open */
} alight_object;

typedef struct {
    alight_camera camera; /* a change of camera starts the measurement afresh */
    alight_image image;   /* the camera's whole picture, at the camera's size or scaled down */
    alight_pose pose;
    /* Optional. The whole picture again, for the models: in colour, or larger than `image`. */
    alight_image colour;
    /* Optional. What a detector of your own found, in the camera's pixels. */
    const alight_object *objects;
    int object_count;
    /* Optional. That detector searched the whole picture, and finds people from above who span this
     * many of the camera's pixels. With 0 its people veto sites, but it clears none. */
    double least_person_px;
    /* Optional. The clockwise quarter turns, 0 to 3, that set the picture upright. Detectors and
     * slope networks see it so; results stay in the camera's pixels. */
    int turns_to_upright;
    /* Optional, where height_m is above 0. The camera's height above the ground under it, from a
     * rangefinder or a take-off from a level floor. A camera that looks ahead measures none. */
    double height_m, height_sigma_m;
    /* Optional, for video. The camera's rate of turn at exposure, about its own axes. With it the
     * scanner measures a rolling shutter and undoes it, which a camera without a gimbal needs. */
    double spin_radps[3];
    /* Optional. Change it when the poses' local frame jumps: all places are then forgotten. */
    int resets;
} alight_frame;

/* The scanner shrinks a picture by this whole factor before it measures. A decoder that can shrink
 * for free may do so by any divisor of it and lose nothing. */
ALIGHT_API int alight_shrink_factor(int width_px, int height_px);

/* ---- Results ---- */

typedef enum { ALIGHT_UNKNOWN, ALIGHT_SAFE, ALIGHT_UNSAFE } alight_verdict;

/* Why a surface is not safe, or why a frame has no height or no site. */
typedef enum {
    ALIGHT_WHY_NONE,
    ALIGHT_WHY_SLOPE,       /* over the limit, or its interval reaches over it */
    ALIGHT_WHY_ROUGHNESS,   /* likewise */
    ALIGHT_WHY_SIZE,        /* no measured clear disc of the landing radius fits */
    ALIGHT_WHY_RESOLUTION,  /* level, but too far away to rule out roughness and small obstacles */
    ALIGHT_WHY_TEXTURE,     /* too faint or restless to be taken for firm ground */
    ALIGHT_WHY_GRAVITY,     /* the direction of gravity is not known well enough */
    ALIGHT_WHY_SCALE,       /* telemetry has not moved enough to turn parallax into metres */
    ALIGHT_WHY_LENS,        /* too wide or too distorted to use without a calibration */
    ALIGHT_WHY_NO_PARALLAX, /* this ground has not been seen from two places */
    ALIGHT_WHY_NO_MATCH,    /* the picture shares too little texture with the one before */
    ALIGHT_WHY_FROZEN,      /* the picture has stopped changing */
    ALIGHT_WHY_TELEMETRY,   /* telemetry contradicts the motion in the pictures */
    ALIGHT_WHY_NO_GROUND,   /* nothing measured in view is inside the limits */
    ALIGHT_WHY_NOT_BELOW,   /* nothing near the point under the camera is measured */
    ALIGHT_WHY_PERSON,      /* someone is too near, or was seen where they cannot be placed */
    ALIGHT_WHY_GUESS,       /* a network's guess, which can never make a surface safe */
    ALIGHT_WHY_WATER,
    ALIGHT_WHY_VEGETATION, /* tall */
    ALIGHT_WHY_VEHICLE,
    ALIGHT_WHY_OBSTACLE, /* something stands on a pad or a held site, or has just arrived there */
    ALIGHT_WHY_LOST,     /* the held site's pad is gone, or its place is no longer known */
    ALIGHT_WHY_NOT_A_PAD /* from close by, it does not look like one */
} alight_why;

typedef enum {
    ALIGHT_FROM_NOTHING,
    ALIGHT_FROM_MOTION, /* measured */
    ALIGHT_FROM_STILL,  /* a network's guess */
    ALIGHT_FROM_PAD,    /* measured, on a pad of known size */
    ALIGHT_FROM_FUSED,  /* a measurement, and another source that agrees and weighs as well */
    ALIGHT_FROM_GIVEN,  /* the frame's own height_m */
    ALIGHT_FROM_CARRIED /* over a held site: measured on the way down, and followed since */
} alight_source;

/* What keeps a candidate from being cleared; one bit each. */
typedef enum {
    ALIGHT_MISSING_RELIEF = 1,  /* a measurement fine enough for roughness and small obstacles */
    ALIGHT_MISSING_HAZARDS = 2, /* a model's look for water, tall vegetation and vehicles */
    ALIGHT_MISSING_PEOPLE = 4,  /* a recent, close enough search of the ground around it */
    ALIGHT_MISSING_PAD = 8      /* more, surer or closer sightings of its pad */
} alight_missing;

/* Static strings: one lower-case word for programs, and a phrase for people. */
ALIGHT_API const char *alight_verdict_name(alight_verdict verdict);
ALIGHT_API const char *alight_why_name(alight_why why);
ALIGHT_API const char *alight_why_text(alight_why why);
ALIGHT_API const char *alight_missing_name(alight_missing bit);
ALIGHT_API const char *alight_missing_text(alight_missing bit);

typedef struct {
    alight_box box;
    double slope_deg, slope_sigma_deg;
    alight_source slope_from;
    double roughness_m, roughness_sigma_m; /* RMS, with the measurement's own noise taken out */
    alight_verdict verdict;
    alight_why why;
    bool candidate; /* its slope is inside the limit, and nothing measurable is wrong with it */
} alight_surface;

/* A pad is cleared only once it has spanned this many of the picture's pixels. */
enum { ALIGHT_CLOSE_PAD_PX = 32 };

enum { ALIGHT_OUTLINE_POINTS = 32, ALIGHT_MAX_SURFACES = 96, ALIGHT_MAX_OBJECTS = 512 };

/* A point on the ground, in three frames. */
typedef struct {
    double x_px, y_px;              /* may be outside the picture */
    double camera_m[3];             /* from the camera, in its axes; needs only a height */
    double north_m, east_m, down_m; /* in the poses' frame; needs position and yaw too */
    double sigma_m;                 /* horizontal, not counting the poses' own offset */
} alight_place;

/* A person, pad or flag, followed through missed frames and out of view. */
typedef struct {
    int id; /* above 0, and the same for as long as it is followed */
    /* A person's feet, the centre of a pad's top, or the middle of a flag's cloth. A flag's range
     * is a guess from its size until the camera has moved; its bearing is exact. */
    alight_place place;
    double radius_m; /* a pad's or flag's own; for a person, of where they may be by now */
    double unseen_s; /* 0 if this frame shows it */
    bool confirmed;  /* seen too often to be a passing false alarm */
    bool proven;     /* a pad that close looks have borne out */
    alight_why veto; /* why a pad is not to be landed on */
} alight_track;

typedef struct {
    int id;      /* above 0, and the same for as long as the point is; on a pad, the pad's */
    bool on_pad; /* prepared ground: its relief and slope need not be known */
    alight_place place;
    double radius_m; /* of measured clear ground around it, or of its pad */
    double slope_deg, slope_sigma_deg;
    bool cleared;                                /* false: a candidate, not to be landed on yet */
    unsigned missing;                            /* alight_missing bits; 0 if it is cleared */
    double outline_px[ALIGHT_OUTLINE_POINTS][2]; /* the rim at radius_m; may leave the picture */
    alight_place unsearched; /* with ALIGHT_MISSING_PEOPLE, the nearest ground still to be shown */
} alight_site;

typedef struct {
    double height_m, height_sigma_m; /* straight down to the ground, or a roof or tree on it */
    alight_source height_from;
    alight_why why_no_height;
    double pad_height_m, pad_height_sigma_m; /* from pad_size_m alone, free of telemetry's height */
    double search_range_m; /* the depth up to which people are ruled out; NAN if they never are */
    /* How the camera has turned since the last frame, by the pictures alone: a rotation vector in
     * its own axes, as a gyro on it would give. Against the attitude it shows the latency. */
    double turn_rad[3];
    /* All lists are the scanner's, until its next call. Measured surfaces come first, the largest
     * first, and then those that only a detector has: up to ALIGHT_MAX_SURFACES of each. */
    const alight_surface *surfaces;
    const alight_object *objects; /* what this frame shows; people first */
    int surface_count, object_count;
    const alight_track *people, *pads, *flags;
    int person_count, pad_count, flag_count;
    bool has_site;
    alight_site site;
    alight_why why_no_site;
} alight_result;

/* ---- The scanner ---- */

typedef struct alight_model alight_model; /* see <alight/model.h> */

enum { ALIGHT_MAX_MODELS = 8 };

typedef struct {
    double max_slope_deg;     /* lower rejects more ground */
    double radius_m;          /* clear ground around the touchdown point, and the column above it */
    double max_roughness_m;   /* RMS */
    double max_obstacle_m;    /* tallest bump or deepest hole */
    double map_lifetime_s;    /* longer bridges longer hovers, but trusts older relief */
    double person_distance_m; /* from the touchdown point to anyone */
    /* Low down, the picture is narrower than that distance. Ground that has left it counts as
     * searched for this long: longer allows a slower descent, and gives people more time to come.
     */
    double search_lifetime_s;
    double
        pad_size_m; /* a round pad's diameter or a square one's side, which gives height; or NAN */
    /* Runs the library's own model, unless `models` has one of ALIGHT_TASK_ALL. Without such a
     * model nothing knows water, and only a pad can be cleared. */
    bool builtin_model;
    /* Borrowed, and run on every frame beside it; the unused are NULL. Any detectors, and one
     * network each for slopes and for height, whose guesses take the place of its own. */
    alight_model *models[ALIGHT_MAX_MODELS];
    bool pads_only; /* offers no bare ground and lists no surfaces, which saves time */
    int threads;    /* 1 starts none; with 2 the models run beside motion, with the same results */
} alight_options;

ALIGHT_API alight_options alight_options_defaults(void);

/* Whether objects of this class veto sites: person, people, pedestrian and the like. */
ALIGHT_API bool alight_class_is_person(const char *class_name);

typedef struct alight_scanner alight_scanner; /* one flight; one thread at a time */

/* Copies options. On failure *out is NULL. */
ALIGHT_API alight_status alight_scanner_create(const alight_options *options, alight_scanner **out,
                                               alight_error *error);
ALIGHT_API void alight_scanner_destroy(alight_scanner *scanner); /* accepts NULL */

/* Measures the next frame, using only the frames so far. It allocates only for a size of picture
 * that its models have not met, and needs 256 KB of stack. On failure the result is empty; a frame
 * that is refused as bad input leaves the scanner as it was. */
ALIGHT_API alight_status alight_scanner_scan(alight_scanner *scanner, const alight_frame *frame,
                                             alight_result *result, alight_error *error);

/* From now on the site is this point or none, in view or not, and why_no_site says what is wrong
 * with it. Only bare ground whose relief stays missing from close by moves, once and within the
 * clear disc that it had, to where that is not missing. id is that of the last result's
 * site or of one of its pads; for any other, nothing changes and the answer is false. */
ALIGHT_API bool alight_scanner_hold_site(alight_scanner *scanner, int id);

/* Lets the scanner choose again. With `avoid`, it offers nothing within radius_m of the point that
 * was held, nor of the 23 that were avoided before it. */
ALIGHT_API void alight_scanner_release_site(alight_scanner *scanner, bool avoid);

/* What the map has under a straight flight from the camera. */
typedef struct {
    /* NONE if all of it is clear. Otherwise what ends clear_m: OBSTACLE, or NO_PARALLAX for ground
     * that is not measured or that the model sees foliage over, where anything may stand. */
    alight_why why;
    double clear_m;    /* the level distance for which it is measured, and keeps the margin */
    double top_down_m; /* the tallest measured thing along all of it, in the poses' frame */
    double below_m;    /* how far that is below the camera */
} alight_path;

/* As of the last frame, to a point in the poses' frame; a down_m of NAN stays level. The flight is
 * to keep margin_m from everything beside and under it. */
ALIGHT_API alight_path alight_scanner_path(const alight_scanner *scanner, double north_m,
                                           double east_m, double down_m, double margin_m);

enum {
    ALIGHT_MASK_WATER = 251,
    ALIGHT_MASK_VEGETATION,
    ALIGHT_MASK_VEHICLE,
    ALIGHT_MASK_OBSTACLE, /* measured, and on no plane */
    ALIGHT_MASK_UNMEASURED
};

/* Fills a width_px by height_px mask that spans the last frame. Each byte is an index into that
 * result's surfaces, or one of those values. */
ALIGHT_API void alight_scanner_mask(const alight_scanner *scanner, uint8_t *mask, int width_px,
                                    int height_px);

#ifdef __cplusplus
}
#endif
#endif
