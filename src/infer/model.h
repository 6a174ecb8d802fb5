/* What an open model holds, for the code of each task. */
#ifndef ALIGHT_INFER_MODEL_H
#define ALIGHT_INFER_MODEL_H

#include "infer/preprocess.h"
#include "infer/regressor.h"
#include "infer/session.h"
#include <alight/model.h>

typedef struct box_finder box_finder;
typedef struct looker looker;

struct alight_model {
    char *path;
    onnx_session *session;
    alight_model_info info;
    preprocessing steps;
    int picture_input; /* its index among the session's inputs */
    bool channels_last;
    bool size_is_free; /* the file fixes neither side of its input */
    resizer resizing;
    const void *fed;         /* the picture input's values */
    box_finder *finder;      /* detectors only, with those of ALIGHT_TASK_ALL */
    looker *looker;          /* ALIGHT_TASK_ALL only */
    alight_model *confirmer; /* or NULL */
    regressor_settings regressor;
};

/* By alight_task. The names are those in files, and end with NULL. */
extern const char *const model_task_names[], *const model_task_nouns[];

/* Refuses a call for another task than the model's, and a picture that is malformed. */
alight_status model_check_call(const alight_model *model, alight_task task,
                               const alight_image *image, alight_error *error);

/* Refuses a camera that is malformed, or whose whole picture the image is not. */
alight_status model_check_camera(const alight_camera *camera, const alight_image *image,
                                 alight_error *error);

/* Shapes the picture input as a batch of count, unless the file fixes that axis, and resizes
 * `place` into the picture at index. */
alight_status model_feed(alight_model *model, const alight_image *image, const placement *place,
                         int index, int count, alight_error *error);

/* The same for one picture, in an input of another size than the model's usual one. With no image
 * the input is only shaped. */
alight_status model_feed_sized(alight_model *model, const alight_image *image,
                               const placement *place, int width_px, int height_px,
                               alight_error *error);

/* The input that was last fed, of that size. It has no pixels unless it is packed RGB bytes. */
alight_image model_fed_picture(const alight_model *model, int width_px, int height_px);

typedef bool class_test(const char *class_name);

/* As alight_model_detect, but the limit on objects spares these classes. */
alight_status model_detect_sparing(alight_model *model, const alight_image *image,
                                   class_test *is_spared, const alight_object **objects, int *count,
                                   alight_error *error);

/* Puts the file's name before the message if status is a failure, and returns status. */
alight_status model_blame(const alight_model *model, alight_status status, alight_error *error);

#endif
