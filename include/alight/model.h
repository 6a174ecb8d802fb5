/* Networks in ONNX files: detectors, slope regressors and height networks. */
#ifndef ALIGHT_MODEL_H
#define ALIGHT_MODEL_H

#include <alight/alight.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { ALIGHT_TASK_DETECT, ALIGHT_TASK_SLOPE, ALIGHT_TASK_HEIGHT } alight_task;

typedef struct {
    const char *layout;             /* NULL: from metadata and shapes, if they settle it */
    const char *const *class_names; /* NULL: from metadata */
    int class_count;
    const char *provider; /* ONNX Runtime's, such as "cuda"; NULL for the CPU */
    int threads;          /* 1 starts none */
    double min_score;     /* NAN: the model's default threshold */
    double nms_iou;       /* NAN: the layout's */
    int max_objects;      /* per picture; 0: the layout's */
    int tile_px; /* also search overlapping tiles of this side; 0: the whole picture only */
    int input_width_px, input_height_px; /* where the file leaves them free; 0: its own size */
} alight_model_options;

ALIGHT_API alight_model_options alight_model_defaults(void);

/* Refuses options that no file could be opened with. */
ALIGHT_API alight_status alight_model_check(const alight_model_options *options,
                                            alight_error *error);

/* The 80 classes of COCO in the order that detectors give them, then NULL. */
ALIGHT_API const char *const *alight_coco_names(void);

/* Copies options. On failure *out is NULL. A model is used by one thread at a time. */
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
} alight_model_info;

ALIGHT_API const alight_model_info *alight_model_describe(const alight_model *model);

/* Boxes are in the image's pixels, best first. They are the model's until its next call. */
ALIGHT_API alight_status alight_model_detect(alight_model *model, const alight_image *image,
                                             const alight_object **objects, int *count,
                                             alight_error *error);

/* A learned guess. The deviation is its error on the data that it was validated on. */
typedef struct {
    double value, sigma;
} alight_guess;

/* The slope in each box. camera_angle_deg is 90 looking straight down; only a model that was
 * trained with it needs it. A box that is empty or outside the picture gets NAN. */
ALIGHT_API alight_status alight_model_slopes(alight_model *model, const alight_image *image,
                                             const alight_box *boxes, int count,
                                             double camera_angle_deg, alight_guess *slopes_deg,
                                             alight_error *error);

/* The height above ground of a camera that looks straight down, or NAN. The image is the camera's
 * whole picture, at any scale. */
ALIGHT_API alight_status alight_model_height(alight_model *model, const alight_image *image,
                                             const alight_camera *camera, alight_guess *height_m,
                                             alight_error *error);

#ifdef __cplusplus
}
#endif
#endif
