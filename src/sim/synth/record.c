#include "sim/synth/record.h"

#include "sim/synth/hazard_grid.h"

static json_t *rounded(double value, int decimals)
{
    const double steps = pow(10, decimals);
    return isfinite(value) ? json_real(round(value * steps) / steps + 0.0) : json_null();
}

static json_t *rounded_list(const double *values, int count, int decimals)
{
    json_t *list = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(list, rounded(values[i], decimals));
    return list;
}

static json_t *vector_json(vec3 a, int decimals)
{
    return rounded_list((double[]){a.x, a.y, a.z}, 3, decimals);
}

static json_t *text_or_nothing(const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return valid ? json_string(valid) : NULL;
}

static json_t *object_json(const seen_object *seen)
{
    const object_label *label = seen->label;
    const alight_box *box = &seen->box;

    /* Sixty-fourths are exact in binary, so a box at the picture's edge adds up to it. */
    const double left = round(64 * box->x_px) / 64, top = round(64 * box->y_px) / 64;
    const double right = round(64 * (box->x_px + box->width_px)) / 64;
    const double bottom = round(64 * (box->y_px + box->height_px)) / 64;
    return json_pack(
        "{si s[ffff] si si sb so so* so* so* so* so* so*}", "class", (int)label->kind, "box", left,
        top, right - left, bottom - top, "area", seen->area_px, "instance", seen->instance,
        "truncated", seen->truncated, "depth_m", rounded(seen->depth_m, 3), "slope_deg",
        label->kind == CLASS_SURFACE ? rounded(seen->slope_deg, 3) : NULL, "centre_px",
        isnan(seen->centre_px.x)
            ? NULL
            : rounded_list((double[]){seen->centre_px.x, seen->centre_px.y}, 2, 2),
        "type", text_or_nothing(label->type), "material", text_or_nothing(label->material), "pose",
        text_or_nothing(label->pose), "character", text_or_nothing(label->character));
}

static json_t *camera_json(const sim_shot *shot)
{
    const alight_camera *lens = &shot->camera;
    const mat3 *turn = &shot->world_from_camera.rotation;
    return json_pack(
        "{so so so s[ooo] so so so so}", "fx_fy_cx_cy_px",
        rounded_list((double[]){lens->fx_px, lens->fy_px, lens->cx_px, lens->cy_px}, 4, 4),
        "distortion",
        rounded_list(lens->distortion, lens->lens_model == ALIGHT_LENS_FISHEYE ? 4 : 8, 8),
        "position_m", vector_json(shot->world_from_camera.translation, 4), "world_from_camera",
        vector_json(mat3_row(*turn, 0), 7), vector_json(mat3_row(*turn, 1), 7),
        vector_json(mat3_row(*turn, 2), 7), "velocity_mps", vector_json(shot->velocity_mps, 4),
        "spin_radps", vector_json(shot->spin_radps, 5), "exposure_s",
        rounded(shot->sensor.exposure_s, 6), "readout_s", rounded(shot->sensor.readout_s, 6));
}

static json_t *image_json(const synth_frame *frame, view_labels view)
{
    const sim_light *light = &frame->shot.light;
    const bool indoors = light->indoor_light > 0;
    const struct {
        const char *name;
        double value;
    } numbers[] = {{"height_m", view.height_m},
                   {"clearance_m", view.clearance_m},
                   {"pitch_deg", view.pitch_deg},
                   {"heading_deg", view.heading_deg},
                   {"fov_deg", view.fov_deg},
                   {"sun_elevation_deg", indoors ? NAN : light->sun_elevation_deg},
                   {"sun_azimuth_deg", indoors ? NAN : light->sun_azimuth_deg},
                   {"overcast", indoors ? NAN : light->overcast},
                   {"time_s", frame->telemetry.time_s}};
    json_t *image = json_pack("{ss}", "world", scene_name(frame->scene));
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        if (isfinite(numbers[i].value))
            json_object_set_new(image, numbers[i].name, rounded(numbers[i].value, 3));
    json_object_update(image, frame->fields);
    json_object_set_new(image, "camera", camera_json(&frame->shot));
    bool shows_photo = false;
    g_autofree char *hazards =
        hazard_grid_text(frame->scene, &frame->shot, frame->film, &shows_photo);
    json_object_set_new(image, "hazards", json_string(hazards));
    if (shows_photo)
        json_object_set_new(image, "photo_ground", json_integer(1));
    return image;
}

static json_t *pose_json(alight_pose pose)
{
    return json_pack("{so so so so so so so so so so so}", "time_s", rounded(pose.time_s, 6),
                     "north_m", rounded(pose.north_m, 4), "east_m", rounded(pose.east_m, 4),
                     "down_m", rounded(pose.down_m, 4), "roll_deg", rounded(pose.roll_deg, 4),
                     "pitch_deg", rounded(pose.pitch_deg, 4), "yaw_deg", rounded(pose.yaw_deg, 4),
                     "horizontal_sigma_m", rounded(pose.horizontal_sigma_m, 4), "vertical_sigma_m",
                     rounded(pose.vertical_sigma_m, 4), "tilt_sigma_deg",
                     rounded(pose.tilt_sigma_deg, 4), "yaw_sigma_deg",
                     rounded(pose.yaw_sigma_deg, 4));
}

json_t *record_of_frame(const synth_options *options, const synth_frame *frame)
{
    const view_labels view = labels_of_view(frame->scene, &frame->shot);
    json_t *objects = json_array();
    for (int i = 0; i < frame->object_count; i++)
        json_array_append_new(objects, object_json(&frame->objects[i]));
    json_t *record = json_pack("{so so so sI}", "group",
                               json_sprintf("%s-%" G_GUINT64_FORMAT "-%ld", options->recipe,
                                            options->seed, frame->world_index),
                               "image", image_json(frame, view), "objects", objects, "bytes",
                               (json_int_t)frame->jpeg.size);
    if (options->fly) {
        json_t *truth =
            pose_json(pose_from_camera(frame->shot.world_from_camera, frame->telemetry.time_s));
        json_object_set_new(truth, "true_height_m", rounded(view.height_m, 4));
        json_object_set_new(truth, "true_clearance_m", rounded(view.clearance_m, 4));
        json_object_set_new(record, "truth", truth);
        json_object_set_new(record, "telemetry", pose_json(frame->telemetry));
    }
    return record;
}

typedef struct {
    int32_t instance, kind;
    float depth_m, normal[3];
} pixel_truth;
enum { PREAMBLE = 10, HEADER = 256 };

goffset record_truth_maps_bytes(const synth_options *options)
{
    return HEADER + (goffset)sizeof(pixel_truth) * options->width_px * options->height_px;
}

GString *record_truth_maps(const synth_frame *frame)
{
    const sim_film *film = frame->film;
    g_autofree char *layout = g_strdup_printf("{'descr': [('instance', '=i4'), ('class', '=i4'), "
                                              "('depth_m', '=f4'), ('normal', '=f4', (3,))], "
                                              "'fortran_order': False, 'shape': (%d, %d)}",
                                              film->height_px, film->width_px);
    g_strdelimit(layout, "=", G_BYTE_ORDER == G_LITTLE_ENDIAN ? '<' : '>');
    GString *file = g_string_new_len("\x93NUMPY\1\0\xf6\0", PREAMBLE); /* f6: the header's rest */
    g_string_append_printf(file, "%-*s\n", HEADER - PREAMBLE - 1, layout);
    for (int y = 0; y < film->height_px; y++)
        for (int at = y * film->stride; at < y * film->stride + film->width_px; at++) {
            const pixel_truth pixel = {
                film->object[at],
                (int32_t)scene_label(frame->scene, film->object[at])->kind,
                film->depth_m[at],
                {film->normal[0][at], film->normal[1][at], film->normal[2][at]}};
            g_string_append_len(file, (const char *)&pixel, sizeof pixel);
        }
    return file;
}
