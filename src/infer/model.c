#include "infer/model.h"

#include "base/status.h"
#include "base/vec.h"
#include "geometry/camera.h"
#include "infer/confirmer.h"
#include "infer/identify.h"
#include "infer/look.h"
#include "infer/metadata.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MIN_INPUT_PX = 8, MAX_INPUT_PX = 8192, MAX_BATCH = 1024, USUAL_INPUT_PX = 640 };
enum { MAX_OUTPUT_VALUES = 1000000000 };

const char *const model_task_names[] = {
    [ALIGHT_TASK_DETECT] = "detect",   [ALIGHT_TASK_SLOPE] = "slope",
    [ALIGHT_TASK_HEIGHT] = "height",   [ALIGHT_TASK_ALL] = "all",
    [ALIGHT_TASK_CONFIRM] = "confirm", NULL};
const char *const model_task_nouns[] = {"a detector", "a slope network", "a height network",
                                        "a model of the task all", "a confirmer"};

alight_model_options alight_model_defaults(void)
{
    return (alight_model_options){.threads = 1, .min_score = NAN, .nms_iou = NAN};
}

static bool is_input_side(int64_t side_px)
{
    return side_px >= MIN_INPUT_PX && side_px <= MAX_INPUT_PX;
}

alight_status alight_model_check(const alight_model_options *options, alight_error *error)
{
    const char *fault = NULL;
    if (options->threads < 1)
        fault = "the number of threads is under 1; give 1 or more";
    else if (options->min_score < 0 || options->min_score > 1)
        fault = "the lowest score is out of range; give 0 to 1, such as 0.25";
    else if (options->nms_iou < 0 || options->nms_iou > 1)
        fault = "the overlap for suppression is out of range; give 0 to 1, such as 0.45";
    else if (options->max_objects < 0)
        fault = "the number of objects is negative; give 1 or more";
    else if (options->tile_px && options->tile_px != ALIGHT_NO_TILES &&
             (options->tile_px < 64 || options->tile_px > ALIGHT_MAX_SIDE_PX))
        fault = "the side of a tile is out of range; give 64 to 32768 pixels, such as 640";
    else if ((options->input_width_px || options->input_height_px) &&
             (!is_input_side(options->input_width_px) || !is_input_side(options->input_height_px)))
        fault = "the input size is out of range; give sides of 8 to 8192 pixels";
    else if (options->class_names && options->class_count < 1)
        fault = "the list of class names is empty; give one name for each class";
    if (fault)
        return alight_fail(error, ALIGHT_BAD_INPUT, "%s", fault);
    return options->layout ? identify_check_name(options->layout, error) : ALIGHT_OK;
}

static alight_status read_task(alight_model *model, alight_error *error)
{
    const char *format = session_metadata(model->session, KEY_FORMAT);
    if (format && strcmp(format, MODEL_FORMAT) != 0)
        return alight_fail(error, ALIGHT_BAD_INPUT,
                           "has format %.20s, and this Alight reads format " MODEL_FORMAT
                           "; install a newer Alight",
                           format);
    const char *other = session_metadata(model->session, "task"); /* Ultralytics' */
    if (!format && other && strcmp(other, "detect") != 0)
        return alight_fail(error, ALIGHT_BAD_INPUT,
                           "is %s (its task is \"%.20s\"); give a model that was exported for the "
                           "task \"detect\"",
                           strcmp(other, "classify") == 0  ? "a classifier"
                           : strcmp(other, "segment") == 0 ? "a segmentation network"
                                                           : "not a plain detector",
                           other);
    int task = ALIGHT_TASK_DETECT;
    const alight_status status =
        metadata_word(model->session, KEY_TASK, model_task_names, &task, error);
    model->info.task = (alight_task)task;
    return status;
}

static alight_status find_picture_input(alight_model *model, alight_error *error)
{
    const session_ports *inputs = session_inputs(model->session);
    model->picture_input = inputs->count == 2 && inputs->shapes[0].rank != 4;
    const tensor *shape = &inputs->shapes[model->picture_input];
    if (inputs->count < 1 || inputs->count > 2 || shape->rank != 4 || shape->dims[0] == 0 ||
        shape->dims[0] > MAX_BATCH || inputs->types[model->picture_input] > ELEMENT_INT8)
        return alight_fail(error, ALIGHT_BAD_INPUT,
                           "does not take a picture as [batch,3,height,width] in float32, float16 "
                           "or 8 bits; give a detector that does");
    model->channels_last = shape->dims[3] == 3;
    if (!model->channels_last && shape->dims[1] != 3 && shape->dims[1] >= 0)
        return alight_fail(error, ALIGHT_BAD_INPUT,
                           "does not take pictures of three channels; give a model for colour");
    return ALIGHT_OK;
}

/* The layouts multiply sides that the file merely states. */
static alight_status check_outputs(const alight_model *model, alight_error *error)
{
    const session_ports *outputs = session_outputs(model->session);
    for (int i = 0; i < outputs->count; i++) {
        double values = 1;
        for (int axis = 0; axis < outputs->shapes[i].rank; axis++)
            values *= fmax((double)outputs->shapes[i].dims[axis], 1);
        if (values > MAX_OUTPUT_VALUES)
            return alight_fail(error, ALIGHT_BAD_INPUT,
                               "states an output of %.3g values; give one of at most %d", values,
                               MAX_OUTPUT_VALUES);
    }
    return ALIGHT_OK;
}

/* For a file that says nothing of its size. Only YOLOv3 has two inputs. */
static int usual_side_px(const alight_model *model, const char *layout_name)
{
    for (const detector_layout *const *form = all_layouts; *form; form++)
        if (layout_name ? layout_has_name(*form, layout_name)
                        : (*form)->takes_size && session_inputs(model->session)->count == 2)
            return (*form)->side_px;
    return USUAL_INPUT_PX;
}

static alight_status choose_size(alight_model *model, const char *layout_name,
                                 const alight_model_options *options, alight_error *error)
{
    const int64_t *fixed_px = session_inputs(model->session)->shapes[model->picture_input].dims +
                              (model->channels_last ? 1 : 2);
    const int asked_px[] = {options->input_height_px, options->input_width_px};
    float stated_px[2];
    int stated = 0, sides_px[2];
    if ((fixed_px[0] < 0 || fixed_px[1] < 0) &&
        metadata_numbers(model->session, "imgsz", stated_px, 2, &stated, error))
        return ALIGHT_BAD_INPUT;
    for (int i = 0; i < 2; i++) {
        const int64_t side_px = fixed_px[i] >= 0 ? fixed_px[i]
                                : asked_px[i]    ? asked_px[i]
                                : stated ? (int64_t)fmin(fabsf(stated_px[i % stated]), INT32_MAX)
                                         : usual_side_px(model, layout_name);
        if (asked_px[i] && asked_px[i] != side_px)
            return alight_fail(error, ALIGHT_BAD_INPUT,
                               "its input size is fixed; leave out --input-size, or export it "
                               "with free axes");
        if (!is_input_side(side_px))
            return alight_fail(error, ALIGHT_BAD_INPUT,
                               "its input has a side of %lld pixels; export it at %d to %d",
                               (long long)side_px, MIN_INPUT_PX, MAX_INPUT_PX);
        sides_px[i] = (int)side_px;
    }
    if (model->info.task == ALIGHT_TASK_ALL && !asked_px[0] && fixed_px[0] < 0)
        sides_px[0] = sides_px[1] * 3 / 4;
    model->info.input_height_px = sides_px[0];
    model->info.input_width_px = sides_px[1];
    model->size_is_free = fixed_px[0] < 0 && fixed_px[1] < 0;
    return ALIGHT_OK;
}

static bool does(const alight_model *model, alight_task task)
{
    return model->info.task == task || model->info.task == ALIGHT_TASK_ALL;
}

static alight_status prepare(alight_model *model, const alight_model_options *options,
                             alight_error *error)
{
    const char *own_layout = session_metadata(model->session, KEY_LAYOUT);
    const char *layout_name = own_layout ? own_layout : options->layout;
    if (read_task(model, error) || find_picture_input(model, error) ||
        check_outputs(model, error) || choose_size(model, layout_name, options, error))
        return ALIGHT_BAD_INPUT;
    if (own_layout && options->layout && strcasecmp(own_layout, options->layout) != 0)
        return alight_fail(error, ALIGHT_BAD_INPUT,
                           "its metadata says that its layout is %.40s; leave out --layout",
                           own_layout);
    model->steps = (preprocessing)PREPROCESSING_UNIT(FIT_STRETCH);
    if (!does(model, ALIGHT_TASK_DETECT)) {
        model->info.layout = model_task_names[model->info.task];
        const alight_status status = metadata_preprocessing(model->session, &model->steps, error);
        return status ? status : regressor_open(model, error);
    }
    alight_status status = finder_open(model, layout_name, options, error);
    if (status == ALIGHT_OK && model->info.task == ALIGHT_TASK_ALL)
        status = look_open(model, error);
    return status ? status : metadata_preprocessing(model->session, &model->steps, error);
}

alight_status alight_model_open(const char *path, const alight_model_options *options,
                                alight_model **out, alight_error *error)
{
    *out = NULL;
    alight_status status = alight_model_check(options, error);
    if (status != ALIGHT_OK)
        return status;
    path = path ? path : ALIGHT_BUILTIN_MODEL;
    alight_model *model = calloc(1, sizeof *model);
    if (model)
        model->path = strdup(path);
    if (!model || !model->path) {
        free(model);
        return alight_fail(error, ALIGHT_NO_MEMORY, "out of memory");
    }
    model->info.people_found = model->info.water_found = NAN;
    status = session_open(path, options->provider, options->threads, &model->session, error);
    if (status == ALIGHT_OK)
        status = prepare(model, options, error);
    if (status == ALIGHT_OK)
        status = confirmer_attach(model, options, error);
    if (model_blame(model, status, error) == ALIGHT_OK)
        *out = model;
    else
        alight_model_close(model);
    return status;
}

void alight_model_close(alight_model *model)
{
    while (model) {
        alight_model *confirmer = model->confirmer;
        look_close(model->looker);
        finder_close(model->finder);
        resizer_clear(&model->resizing);
        session_close(model->session);
        free(model->path);
        free(model);
        model = confirmer;
    }
}

const alight_model_info *alight_model_describe(const alight_model *model)
{
    return &model->info;
}

alight_status model_blame(const alight_model *model, alight_status status, alight_error *error)
{
    if (status == ALIGHT_OK || !error)
        return status;
    const alight_error cause = *error;
    const size_t length = strlen(model->path), room = 160; /* the cause must still fit */
    return alight_fail(error, status, "%s%s: %s", length > room ? "..." : "",
                       model->path + (length > room ? length - room : 0), cause.message);
}

static alight_status check_call(const alight_model *model, alight_task task,
                                const alight_image *image, alight_error *error)
{
    if (!does(model, task))
        return alight_fail(error, ALIGHT_BAD_INPUT, "is %s; give %s",
                           model_task_nouns[model->info.task], model_task_nouns[task]);
    if (!image->pixels || (image->format != ALIGHT_GREY8 && image->format != ALIGHT_RGB8) ||
        min_int(image->width_px, image->height_px) < 1 ||
        max_int(image->width_px, image->height_px) > ALIGHT_MAX_SIDE_PX ||
        image->stride_bytes < (size_t)image->width_px * (image->format == ALIGHT_RGB8 ? 3 : 1))
        return alight_fail(error, ALIGHT_BAD_INPUT,
                           "the picture is malformed; give its pixels, format, sides of 1 to %d "
                           "and a stride of at least one row",
                           ALIGHT_MAX_SIDE_PX);
    return ALIGHT_OK;
}

alight_status model_check_call(const alight_model *model, alight_task task,
                               const alight_image *image, alight_error *error)
{
    return model_blame(model, check_call(model, task, image, error), error);
}

alight_status model_check_camera(const alight_camera *camera, const alight_image *image,
                                 alight_error *error)
{
    const alight_status status = camera_check(camera, error);
    if (status == ALIGHT_OK &&
        !camera_same_aspect(camera->width_px, camera->height_px, image->width_px, image->height_px))
        return alight_fail(error, ALIGHT_BAD_INPUT,
                           "the picture is %dx%d and the camera %dx%d; give its whole picture",
                           image->width_px, image->height_px, camera->width_px, camera->height_px);
    return status;
}

static alight_status feed(alight_model *model, const alight_image *image, const placement *place,
                          planes input, int index, int count, alight_error *error)
{
    static const struct {
        planes_type type;
        size_t bytes;
    } kinds[] = {[ELEMENT_FLOAT32] = {PLANES_FLOAT32, 4},
                 [ELEMENT_FLOAT16] = {PLANES_FLOAT16, 2},
                 [ELEMENT_UINT8] = {PLANES_UINT8, 1},
                 [ELEMENT_INT8] = {PLANES_INT8, 1}};
    const session_ports *inputs = session_inputs(model->session);
    const element_type type = inputs->types[model->picture_input];
    const int64_t fixed_count = inputs->shapes[model->picture_input].dims[0];
    const int64_t batch = fixed_count > 0 ? fixed_count : count;
    if (index >= batch)
        return alight_fail(error, ALIGHT_BAD_INPUT, "takes only %d pictures at a time", (int)batch);
    const tensor shape = model->channels_last
                             ? (tensor){NULL, 4, {batch, input.height_px, input.width_px, 3}}
                             : (tensor){NULL, 4, {batch, 3, input.height_px, input.width_px}};
    char *values = session_input(model->session, model->picture_input, &shape, error);
    if (!values)
        return ALIGHT_NO_MEMORY;
    model->fed = values;
    input.values = values + kinds[type].bytes * index * 3 * input.width_px * input.height_px;
    input.type = kinds[type].type;
    input.interleaved = model->channels_last;
    if (image &&
        !resize_into(&model->resizing, image, place->from, place->to, &model->steps.style, &input))
        return alight_fail(error, ALIGHT_NO_MEMORY, "out of memory");
    return ALIGHT_OK;
}

alight_status model_feed(alight_model *model, const alight_image *image, const placement *place,
                         int index, int count, alight_error *error)
{
    const planes size = {.width_px = model->info.input_width_px,
                         .height_px = model->info.input_height_px};
    return feed(model, image, place, size, index, count, error);
}

alight_status model_feed_sized(alight_model *model, const alight_image *image,
                               const placement *place, int width_px, int height_px,
                               alight_error *error)
{
    return feed(model, image, place, (planes){.width_px = width_px, .height_px = height_px}, 0, 1,
                error);
}

alight_image model_fed_picture(const alight_model *model, int width_px, int height_px)
{
    const bool packed =
        model->channels_last && !model->steps.style.bgr &&
        session_inputs(model->session)->types[model->picture_input] == ELEMENT_UINT8;
    return (alight_image){packed ? model->fed : NULL, width_px, height_px, (size_t)3 * width_px,
                          ALIGHT_RGB8};
}
