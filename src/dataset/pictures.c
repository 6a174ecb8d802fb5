#include "dataset/pictures.h"

#include "geometry/camera.h"
#include "image/turn.h"

#include <jansson.h>
#include <math.h>

alight_status labelled_frame_read(const dataset_image *image, bool upright, labelled_frame *frame,
                                  alight_error *error)
{
    if (!image->path)
        return REFUSE(error, "the picture is not there; add it, or take out its labels");
    if (still_read_header(image->path, &frame->header, error))
        return ALIGHT_BAD_INPUT;
    if (upright)
        still_turn_upright(&frame->header);
    const still_header *header = &frame->header;
    frame->quarter_turns = (4 - still_turns_to_upright(header)) % 4;
    const int width_px = frame->quarter_turns % 2 ? header->height_px : header->width_px;
    const int height_px = frame->quarter_turns % 2 ? header->width_px : header->height_px;
    const bool stated = image->width_px && image->height_px;
    frame->labelled_width_px = stated ? image->width_px : width_px;
    frame->labelled_height_px = stated ? image->height_px : height_px;
    if (!camera_same_aspect(frame->labelled_width_px, frame->labelled_height_px, width_px,
                            height_px))
        return REFUSE(error,
                      "the picture is shown at %dx%d, but labelled at %dx%d; use the picture that "
                      "was labelled",
                      width_px, height_px, image->width_px, image->height_px);
    return ALIGHT_OK;
}

alight_box labelled_box_to_picture(const labelled_frame *frame, const alight_image *decoded,
                                   alight_box box)
{
    return box_carried(box, frame->labelled_width_px, frame->labelled_height_px,
                       frame->quarter_turns, decoded->width_px, decoded->height_px);
}

alight_box labelled_box_from_picture(const labelled_frame *frame, const alight_image *decoded,
                                     alight_box box)
{
    return box_carried(box, decoded->width_px, decoded->height_px, (4 - frame->quarter_turns) % 4,
                       frame->labelled_width_px, frame->labelled_height_px);
}

double labelled_height_m(const dataset_image *image)
{
    const bool is_copy = fields_find(image->fields, "adjusted_height_m");
    return fields_number(image->fields, is_copy ? "adjusted_height_m" : "height_m");
}

/* The simulator's record of its lens. */
static bool recorded_camera(const dataset_image *image, alight_camera *camera)
{
    const dataset_field *field = fields_find(image->fields, "camera");
    json_t *record = field && field->kind == FIELD_JSON ? json_loads(field->text, 0, NULL) : NULL;
    const bool found = json_unpack(record, "{s[FFFF]}", "fx_fy_cx_cy_px", &camera->fx_px,
                                   &camera->fy_px, &camera->cx_px, &camera->cy_px) == 0;
    const json_t *distortion = json_object_get(record, "distortion");
    for (size_t i = 0; found && i < G_N_ELEMENTS(camera->distortion); i++)
        camera->distortion[i] = json_number_value(json_array_get(distortion, i));
    if (found && json_array_size(distortion) == 4)
        camera->lens_model = ALIGHT_LENS_FISHEYE;
    json_decref(record);
    return found;
}

alight_status labelled_camera(const dataset_image *image, const labelled_frame *frame,
                              alight_camera *camera, alight_error *error)
{
    const still_header *header = &frame->header;
    alight_camera lens = {.width_px = frame->labelled_width_px,
                          .height_px = frame->labelled_height_px};
    if (!frame->quarter_turns && recorded_camera(image, &lens)) {
        *camera = camera_resized(&lens, header->width_px, header->height_px);
        return camera_check(camera, error);
    }
    const double fov_deg = fields_number(image->fields, "fov_deg");
    if (isnan(fov_deg) &&
        tags_camera(&header->tags, header->width_px, header->height_px, camera, NULL) == ALIGHT_OK)
        return ALIGHT_OK;
    if (fov_deg <= 0 || fov_deg >= 180)
        return REFUSE(error, "fov_deg is %g; give an angle between 0 and 180", fov_deg);
    const double focal_px =
        isnan(fov_deg) ? labelled_height_m(image) / fields_number(image->fields, "ground_m_per_px")
                       : alight_camera_from_fov(lens.width_px, lens.height_px, fov_deg).fx_px;
    if (isnan(focal_px))
        return REFUSE(error, "its focal length is not known; give the horizontal field of view in "
                             "a column fov_deg, or use photos with their EXIF");
    const double scale =
        (double)MAX(header->width_px, header->height_px) / MAX(lens.width_px, lens.height_px);
    *camera = alight_camera_from_fov(header->width_px, header->height_px, 90);
    camera->fx_px = camera->fy_px = focal_px * scale;
    return camera_check(camera, error);
}
