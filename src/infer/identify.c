#include "infer/identify.h"

#include "base/status.h"
#include "base/text.h"
#include "infer/forms.h"
#include "infer/keys.h"

#include <string.h>

static void list_once(short_text *list, const char *name)
{
    const size_t length = strlen(name);
    for (const char *at = list->bytes; *at; at += strcspn(at, ","), at += strspn(at, ", "))
        if (strcspn(at, ",") == length && strncmp(at, name, length) == 0)
            return;
    text_add(list, "%s%s", list->length ? ", " : "", name);
}

alight_status identify_check_name(const char *name, alight_error *error)
{
    short_text known = {0};
    for (const detector_layout *const *form = all_layouts; *form; form++) {
        if (layout_has_name(*form, name))
            return ALIGHT_OK;
        list_once(&known, (*form)->names[0]);
    }
    return alight_fail(error, ALIGHT_BAD_INPUT, "there is no layout \"%.40s\"; give one of: %s",
                       name, known.bytes);
}

static short_text shapes_text(const network_result *shapes)
{
    short_text text = {0};
    for (int i = 0; i < shapes->output_count; i++) {
        text_add(&text, i ? " [" : "[");
        for (int axis = 0; axis < shapes->outputs[i].rank; axis++)
            text_add(&text, "%s%lld", axis ? "," : "", (long long)shapes->outputs[i].dims[axis]);
        text_add(&text, "]");
    }
    return text;
}

/* What a network that no layout fits seems to be, or NULL. */
static const char *other_kind(const network_result *shapes)
{
    const tensor *first = shapes->outputs;
    if (shapes->output_count == 1 && first->rank >= 2 && first->dims[0] > 0 &&
        tensor_size(first) == first->dims[0] * first->dims[1])
        return "a classifier's or a regressor's, and has no boxes";
    if ((shapes->output_count == 2 && first[0].rank == 3 && first[1].rank == 4) ||
        (shapes->output_count == 1 && first->rank == 4 &&
         first->dims[2] == shapes->input_height_px))
        return "a segmentation network's";
    return NULL;
}

static layout_fit try_form(const onnx_session *session, const detector_layout *form,
                           const network_result *shapes, int *class_count)
{
    /* One row of seven, whatever the picture, is a classifier's. */
    if (form == &layout_yolov7_final && session_outputs(session)->shapes[0].dims[0] == 1)
        return FITS_NOT;
    const layout_fit fit = layout_try(form, shapes, class_count);
    return session_inputs(session)->count == (form->takes_size ? 2 : 1) ? fit : FITS_NOT;
}

/* Whether the exporter that left this metadata writes that form. */
static bool metadata_points_to(const onnx_session *session, const detector_layout *form)
{
    if (!session_metadata(session, "stride") || !session_metadata(session, KEY_NAMES))
        return false;
    if (!session_metadata(session, "task"))
        return form == &layout_yolov5;
    return form == &layout_yolov8 || form == &layout_yolo26;
}

static void refuse(const network_result *shapes, const char *name, const short_text *fitting,
                   alight_error *error)
{
    const short_text outputs = shapes_text(shapes);
    const char *kind = other_kind(shapes);
    if (!fitting->length)
        alight_fail(
            error, ALIGHT_BAD_INPUT,
            "its output %s is %s; give a detector in one of the layouts that `alight detect "
            "--help` lists",
            outputs.bytes, kind ? kind : "in no known layout");
    else if (name)
        alight_fail(error, ALIGHT_BAD_INPUT,
                    "the %s layout does not fit its output %s or its metadata; --layout values "
                    "that fit: %s",
                    name, outputs.bytes, fitting->bytes);
    else
        alight_fail(error, ALIGHT_BAD_INPUT,
                    "neither its metadata nor its output %s settles the layout; give the one it "
                    "was exported with. --layout values that fit: %s",
                    outputs.bytes, fitting->bytes);
}

const detector_layout *identify_layout(const onnx_session *session, const network_result *shapes,
                                       const char *name, int *class_count, alight_error *error)
{
    const detector_layout *stated = NULL;
    for (const detector_layout *const *form = all_layouts; *form && !stated; form++)
        if (metadata_points_to(session, *form) && try_form(session, *form, shapes, class_count))
            stated = *form;
    const detector_layout *chosen = NULL;
    short_text fitting = {0};
    for (const detector_layout *const *form = all_layouts; *form; form++) {
        /* Ultralytics' own exporter leaves no room for another reading. */
        const layout_fit fit = stated && stated != *form && session_metadata(session, "task")
                                   ? FITS_NOT
                                   : try_form(session, *form, shapes, class_count);
        if (fit == FITS_NOT)
            continue;
        list_once(&fitting, (*form)->names[0]);
        if (!chosen && (name     ? layout_has_name(*form, name)
                        : stated ? stated == *form
                                 : fit == FITS_ALONE))
            chosen = *form;
    }
    if (chosen)
        layout_try(chosen, shapes, class_count);
    else
        refuse(shapes, name, &fitting, error);
    return chosen;
}
