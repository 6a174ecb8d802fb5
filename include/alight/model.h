/* Networks: the built-in one, and ONNX files of detectors, slope regressors and height networks. */
#ifndef ALIGHT_MODEL_H
#define ALIGHT_MODEL_H

#include <alight/alight.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    ALIGHT_TASK_DETECT,
    ALIGHT_TASK_SLOPE,
    ALIGHT_TASK_HEIGHT,
    ALIGHT_TASK_ALL,    /* answers the calls of the first three, and alight_model_look */
    ALIGHT_TASK_CONFIRM /* answers none; see alight_model_options.confirmer */
} alight_task;

#define ALIGHT_BUILTIN_MODEL "builtin"

/* With a lower people_found, a model's people veto sites, but its search clears none. */
#define ALIGHT_LEAST_PEOPLE_FOUND 0.8

/* Likewise for water_found. One cell of water anywhere in the landing disc vetoes it. */
#define ALIGHT_LEAST_WATER_FOUND 0.7

enum { ALIGHT_NO_TILES = -1 };

typedef struct {
    const char *layout;             /* NULL: from metadata and shapes, if they settle it */
    const char *const *class_names; /* NULL: from metadata */
    int class_count;
    const char *provider; /* ONNX Runtime's, such as "cuda"; NULL for the CPU */
    int threads;          /* 1 starts none */
    double min_score;     /* NAN: the model's default threshold */
    double nms_iou;       /* NAN: the layout's */
    int max_objects;      /* per picture; 0: the layout's */
    /* alight_model_detect also searches overlapping tiles of this side. 0: a model of
     * ALIGHT_TASK_ALL chooses, and others see only the whole picture, as with ALIGHT_NO_TILES. */
    int tile_px;
    int input_width_px, input_height_px; /* where the file leaves them free; 0: its own size */
    /* For a model of ALIGHT_TASK_ALL: a network that looks again at each of its people, and lowers
     * the scores of those that it doubts. A file, ALIGHT_BUILTIN_MODEL or "none". NULL: the
     * built-in model has the built-in one, and others none. */
    const char *confirmer;
    bool simulated; /* the pictures are Alight's own renderings; see people_found */
} alight_model_options;

ALIGHT_API alight_model_options alight_model_defaults(void);

/* Refuses options that no file could be opened with. */
ALIGHT_API alight_status alight_model_check(const alight_model_options *options,
                                            alight_error *error);

/* The 80 classes of COCO in the order that detectors give them, then NULL. */
ALIGHT_API const char *const *alight_coco_names(void);

/* A path of NULL or ALIGHT_BUILTIN_MODEL opens the model that is part of the library. Copies
 * options. On failure *out is NULL. A model is used by one thread at a time. */
ALIGHT_API alight_status alight_model_open(const char *path, const alight_model_options *options,
                                           alight_model **out, alight_error *error);
ALIGHT_API void alight_model_close(alight_model *model); /* accepts NULL */

typedef enum {
    ALIGHT_NAMES_STATED, /* by the file or the options */
    ALIGHT_NAMES_COCO,   /* unstated, and 80 classes: those of every layout's published weights */
    ALIGHT_NAMES_NUMBERS /* unstated: "0", "1" and so on, so that nothing is known to be a person */
} alight_names_source;

/* All that it points to is the model's. */
typedef struct {
    alight_task task;
    const char *layout;
    int input_width_px, input_height_px;
    const char *const *class_names;
    int class_count;
    double default_score; /* the threshold that its makers use */
    alight_names_source names_from;
    /* The share of people of 12 pixels or more that it found in validation. NAN if the file does
     * not state it, or if the options raise the threshold, lower nms_iou or rename the classes.
     * Unless the pictures are `simulated`, only validation's real pictures count, here and for
     * water. */
    double people_found;
    double water_found;    /* the share of validation's water that it found, or NAN */
    bool pads_need_letter; /* it is sure of other letters too, so no score of its proves a pad */
} alight_model_info;

ALIGHT_API const alight_model_info *alight_model_describe(const alight_model *model);

/* Boxes are in the image's pixels, best first. They are the model's until its next call. */
ALIGHT_API alight_status alight_model_detect(alight_model *model, const alight_image *image,
                                             const alight_object **objects, int *count,
                                             alight_error *error);

/* A learned guess. The deviation is the network's own, or its error in validation. */
typedef struct {
    double value, sigma;
} alight_guess;

/* The slope in each box. camera_angle_deg is 90 looking straight down; only a model that was
 * trained with it needs it. A box that is empty or outside the picture gets NAN, and so does one
 * where a model of ALIGHT_TASK_ALL sees no surface. */
ALIGHT_API alight_status alight_model_slopes(alight_model *model, const alight_image *image,
                                             const alight_box *boxes, int count,
                                             double camera_angle_deg, alight_guess *slopes_deg,
                                             alight_error *error);

/* The height above ground of a camera that looks straight down, or NAN. The image is the camera's
 * whole picture, at any scale. */
ALIGHT_API alight_status alight_model_height(alight_model *model, const alight_image *image,
                                             const alight_camera *camera, alight_guess *height_m,
                                             alight_error *error);

/* ---- One look with a model of ALIGHT_TASK_ALL ---- */

typedef struct {
    alight_box region; /* of the image; cut to it. With no width: all of it */
    /* Pixels of the network's input for each of the image's; time goes with its square. 0: the
     * region as it is, or shrunk to the area of the model's input size. */
    double zoom;
    /* Where the input is over 400 pixels long, look again at a third of the size for things too
     * large for the network's field of view. It adds about an eighth to the time. */
    bool find_large;
    double weak_share; /* people are given down to this share of the threshold too; 0: no lower */
    /* For the height. The image is this camera's whole picture, at any scale. May be NULL. */
    const alight_camera *camera;
    /* The direction of gravity in the camera's frame, of any length. With NAN there is a height
     * only if the ground's scale across the picture shows a view from above. */
    double down[3];
} alight_look;

/* The whole picture at the model's own choice of size, large things too, and no camera. */
ALIGHT_API alight_look alight_look_defaults(void);

/* What a look tells of an object beside its box. */
typedef struct {
    /* A point, as the camera's cx_px is, which may leave the picture. NAN unless its class is
     * `pad`. */
    double centre_x_px, centre_y_px;
    alight_guess slope_deg; /* NAN unless its class is `surface` */
} alight_detail;

/* One for each object of the last alight_model_detect, and the model's until its next call. NULL
 * for a model of another task. */
ALIGHT_API const alight_detail *alight_model_details(const alight_model *model);

typedef enum {
    ALIGHT_HAZARD_WATER,
    ALIGHT_HAZARD_VEGETATION, /* tall */
    ALIGHT_HAZARD_VEHICLE,
    ALIGHT_HAZARD_KINDS
} alight_hazard;

typedef struct {
    /* [kind][row][column]: how much of the cell is of that kind, 0 to 1. */
    const float *shares;
    int columns, rows;
    alight_box box; /* what the cells span; the last column and row may reach past the region */
} alight_hazard_map;

/* Everything is in the image's pixels. All that it points to is the model's until its next call. */
typedef struct {
    const alight_object *objects; /* best first; the limit on their number spares people */
    const alight_detail *details; /* one for each object */
    int object_count;
    alight_hazard_map hazards;
    alight_box region; /* as it was seen */
    double zoom;
    double min_score; /* the threshold; only weak people score less */
    /* Each is NAN where the view is not of ground below, or the deviation is too wide to tell
     * anything. Errors are in proportion: sigma / value is the deviation of the logarithm. */
    alight_guess ground_m_per_px; /* on the optical axis; without a camera, mid-picture */
    alight_guess height_m;        /* above the bare ground; NAN without a camera */
} alight_view;

/* Buffers are kept for the last eight input sizes, so switching between those costs nothing. The
 * input's sides are at most 4096 pixels. A refused call leaves the view empty. */
ALIGHT_API alight_status alight_model_look(alight_model *model, const alight_image *image,
                                           const alight_look *look, alight_view *view,
                                           alight_error *error);

#ifdef __cplusplus
}
#endif
#endif
