#include "perceive/sightings.h"

#include "base/status.h"
#include "geometry/attitude.h"
#include "image/turn.h"
#include "infer/model.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Height networks learn from photos that look straight down. */
static const double least_height_angle_deg = 75.0;

static bool has_word(const char *text, const char *word)
{
    const size_t length = strlen(word);
    for (const char *at = text; *at; at++) {
        if ((at > text && isalpha((unsigned char)at[-1])) || strncasecmp(at, word, length) != 0)
            continue;
        const char *end = at + length + (tolower((unsigned char)at[length]) == 's');
        if (!isalpha((unsigned char)*end))
            return true;
    }
    return false;
}

bool alight_class_is_person(const char *class_name)
{
    static const char *const words[] = {"person", "people", "pedestrian", "human",   "man",
                                        "men",    "woman",  "women",      "child",   "children",
                                        "boy",    "girl",   "worker",     "swimmer", "cyclist"};
    for (size_t i = 0; class_name && i < sizeof words / sizeof *words; i++)
        if (has_word(class_name, words[i]))
            return true;
    return false;
}

static bool is_surface(const char *class_name)
{
    return strcasecmp(class_name, "surface") == 0;
}

static bool does(const alight_model *model, alight_task task)
{
    return model && alight_model_describe(model)->task == task;
}

alight_status sightings_check_models(const alight_options *options, alight_error *error)
{
    int slope_networks = 0, height_networks = 0;
    bool finds_surfaces = false;
    for (int i = 0; i < ALIGHT_MAX_MODELS; i++) {
        const alight_model *model = options->models[i];
        slope_networks += does(model, ALIGHT_TASK_SLOPE);
        height_networks += does(model, ALIGHT_TASK_HEIGHT);
        if (!does(model, ALIGHT_TASK_DETECT))
            continue;
        const alight_model_info *info = alight_model_describe(model);
        if (info->names_from == ALIGHT_NAMES_NUMBERS)
            return alight_fail(error, ALIGHT_BAD_INPUT,
                               "a detector's classes have no names, so its people would veto "
                               "nothing; name them (--names)");
        for (int k = 0; k < info->class_count; k++)
            finds_surfaces = finds_surfaces || is_surface(info->class_names[k]);
    }
    if (slope_networks > 1 || height_networks > 1)
        return alight_fail(error, ALIGHT_BAD_INPUT, "there are two %s networks; give one",
                           slope_networks > 1 ? "slope" : "height");
    if (slope_networks > 0 && !finds_surfaces)
        return alight_fail(error, ALIGHT_BAD_INPUT,
                           "a slope network needs boxes to look at; add a detector that has the "
                           "class `surface`");
    return ALIGHT_OK;
}

/* A full list drops anything else before it drops a person. */
static void add_object(sightings *out, alight_object object)
{
    const bool is_person = alight_class_is_person(object.class_name);
    const int index = is_person ? out->person_count : out->object_count;
    if (index >= ALIGHT_MAX_OBJECTS)
        return;
    out->object_count = min_int(out->object_count + 1, ALIGHT_MAX_OBJECTS);
    out->person_count += is_person;
    memmove(out->objects + index + 1, out->objects + index,
            (size_t)(out->object_count - 1 - index) * sizeof object);
    out->objects[index] = object;
}

static void add_sighting(sightings *out, alight_object object)
{
    if (!is_surface(object.class_name)) {
        add_object(out, object);
    } else if (out->surface_count < ALIGHT_MAX_SURFACES) {
        out->slopes_deg[out->surface_count] = (alight_guess){NAN, NAN};
        out->surfaces[out->surface_count++] = object.box;
    }
}

static alight_status find_objects(alight_model *model, const alight_frame *frame,
                                  const alight_image *upright, sightings *out, alight_error *error)
{
    const alight_object *objects = NULL;
    int count = 0;
    const alight_status status =
        model_detect_sparing(model, upright, alight_class_is_person, &objects, &count, error);
    for (int i = 0; i < count; i++) {
        alight_object object = objects[i];
        object.box = box_carried(object.box, upright->width_px, upright->height_px,
                                 (4 - frame->turns_to_upright) % 4, frame->camera.width_px,
                                 frame->camera.height_px);
        add_sighting(out, object);
    }
    return status;
}

static alight_status guess_slopes(alight_model *model, const alight_frame *frame,
                                  const alight_image *upright, double camera_angle_deg,
                                  sightings *out, alight_error *error)
{
    alight_box boxes[ALIGHT_MAX_SURFACES];
    for (int i = 0; i < out->surface_count; i++)
        boxes[i] = box_carried(out->surfaces[i], frame->camera.width_px, frame->camera.height_px,
                               frame->turns_to_upright, upright->width_px, upright->height_px);
    return alight_model_slopes(model, upright, boxes, out->surface_count, camera_angle_deg,
                               out->slopes_deg, error);
}

static alight_status set_upright(alight_image *image, int quarter_turns, sightings *out,
                                 alight_error *error)
{
    const size_t bytes = image_packed_bytes(image);
    if (bytes > out->turned_bytes) {
        sightings_clear(out);
        out->turned = malloc(bytes);
        if (!out->turned)
            return alight_fail(error, ALIGHT_NO_MEMORY, "no memory to turn the picture upright");
        out->turned_bytes = bytes;
    }
    *image = image_turn(image, quarter_turns, out->turned);
    return ALIGHT_OK;
}

alight_status sightings_find(const alight_options *options, const alight_frame *frame,
                             sightings *out, alight_error *error)
{
    const alight_image *image = frame->colour.pixels ? &frame->colour : &frame->image;
    const vec3 view_ned = mat3_apply(attitude_ned_from_camera(&frame->pose), (vec3){0, 0, 1});
    const double camera_angle_deg = 90.0 - vec3_angle_rad(view_ned, (vec3){0, 0, 1}) / RAD_PER_DEG;
    out->object_count = out->person_count = out->surface_count = 0;
    out->height_m = (alight_guess){NAN, NAN};
    for (int i = 0; i < frame->object_count; i++)
        add_sighting(out, frame->objects[i]);

    bool has_detector = false; /* a slope network comes with one */
    for (int i = 0; i < ALIGHT_MAX_MODELS; i++)
        has_detector = has_detector || does(options->models[i], ALIGHT_TASK_DETECT);
    alight_image upright = *image;
    alight_status status = has_detector && frame->turns_to_upright
                               ? set_upright(&upright, frame->turns_to_upright, out, error)
                               : ALIGHT_OK;
    alight_model *slope_network = NULL;
    for (int i = 0; i < ALIGHT_MAX_MODELS && status == ALIGHT_OK; i++) {
        alight_model *model = options->models[i];
        if (does(model, ALIGHT_TASK_DETECT))
            status = find_objects(model, frame, &upright, out, error);
        else if (does(model, ALIGHT_TASK_SLOPE))
            slope_network = model;
        else if (model && camera_angle_deg >= least_height_angle_deg)
            status = alight_model_height(model, image, &frame->camera, &out->height_m, error);
    }
    if (status != ALIGHT_OK || !slope_network || out->surface_count == 0)
        return status;
    return guess_slopes(slope_network, frame, &upright, camera_angle_deg, out, error);
}

void sightings_clear(sightings *seen)
{
    free(seen->turned);
    seen->turned = NULL;
    seen->turned_bytes = 0;
}
