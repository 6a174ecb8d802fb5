#include "perceive/checks.h"

#include "base/status.h"
#include "geometry/camera.h"

alight_status check_ranges(const check_range *ranges, size_t count, alight_error *error)
{
    for (const check_range *r = ranges; r < ranges + count; r++)
        if (!(r->value >= r->lowest && r->value <= r->highest) &&
            !(r->may_be_unknown && isnan(r->value)))
            return alight_fail(error, ALIGHT_BAD_INPUT, "%s is %g; give %g to %g%s", r->name,
                               r->value, r->lowest, r->highest,
                               r->may_be_unknown ? ", or leave it unknown" : "");
    return ALIGHT_OK;
}

alight_status check_options(const alight_options *options, alight_error *error)
{
    const check_range ranges[] = {
        {"max_slope_deg", options->max_slope_deg, 0.1, 80.0, false},
        {"radius_m", options->radius_m, 0.01, 1000.0, false},
        {"max_roughness_m", options->max_roughness_m, 0.001, 10.0, false},
        {"max_obstacle_m", options->max_obstacle_m, 0.001, 10.0, false},
        {"map_lifetime_s", options->map_lifetime_s, 0.01, 86400.0, false},
        {"person_distance_m", options->person_distance_m, 0.1, 1000.0, false},
        {"search_lifetime_s", options->search_lifetime_s, 1.0, 600.0, false},
        {"pad_size_m", options->pad_size_m, 0.05, 100.0, true},
        {"threads", options->threads, 1, INT32_MAX, false},
    };
    return check_ranges(ranges, sizeof ranges / sizeof *ranges, error);
}

static alight_status check_pose(const alight_pose *pose, double last_time_s, alight_error *error)
{
    const check_range ranges[] = {
        {"time_s", pose->time_s, -1e11, 1e11, true},
        {"north_m", pose->north_m, -4e7, 4e7, true},
        {"east_m", pose->east_m, -4e7, 4e7, true},
        {"down_m", pose->down_m, -1e5, 1e5, true},
        {"roll_deg", pose->roll_deg, -360.0, 360.0, true},
        {"pitch_deg", pose->pitch_deg, -360.0, 360.0, true},
        {"yaw_deg", pose->yaw_deg, -1e6, 1e6, true},
        {"mount_roll_deg", pose->mount_roll_deg, -360.0, 360.0, false},
        {"mount_pitch_deg", pose->mount_pitch_deg, -360.0, 360.0, false},
        {"mount_yaw_deg", pose->mount_yaw_deg, -360.0, 360.0, false},
        {"horizontal_sigma_m", pose->horizontal_sigma_m, 1e-4, 1e5, isnan(pose->north_m)},
        {"vertical_sigma_m", pose->vertical_sigma_m, 1e-4, 1e5, isnan(pose->down_m)},
        {"tilt_sigma_deg", pose->tilt_sigma_deg, 1e-3, 180.0, isnan(pose->roll_deg)},
        {"yaw_sigma_deg", pose->yaw_sigma_deg, 1e-3, 360.0, isnan(pose->yaw_deg)},
    };
    if (isnan(pose->north_m) != isnan(pose->east_m))
        return alight_fail(error, ALIGHT_BAD_INPUT,
                           "only one of north_m and east_m is known; give both or neither");
    if (isnan(pose->roll_deg) != isnan(pose->pitch_deg))
        return alight_fail(error, ALIGHT_BAD_INPUT,
                           "only one of roll_deg and pitch_deg is known; give both or neither");
    if (pose->time_s < last_time_s)
        return alight_fail(error, ALIGHT_BAD_INPUT,
                           "time_s goes back from %.3f to %.3f; give the frames in order",
                           last_time_s, pose->time_s);
    return check_ranges(ranges, sizeof ranges / sizeof *ranges, error);
}

static alight_status check_image(const alight_image *image, const alight_camera *camera,
                                 alight_error *error)
{
    if (!image->pixels)
        return alight_fail(error, ALIGHT_BAD_INPUT, "the image has no pixels; set image.pixels");
    if (image->format != ALIGHT_GREY8 && image->format != ALIGHT_RGB8)
        return alight_fail(error, ALIGHT_BAD_INPUT,
                           "the image's format is %d; give ALIGHT_GREY8 or ALIGHT_RGB8",
                           (int)image->format);
    if (min_int(image->width_px, image->height_px) < ALIGHT_MIN_SIDE_PX ||
        image->width_px > camera->width_px || image->height_px > camera->height_px ||
        !camera_same_aspect(image->width_px, image->height_px, camera->width_px, camera->height_px))
        return alight_fail(error, ALIGHT_BAD_INPUT,
                           "the image is %dx%d and the camera %dx%d; give the camera's whole "
                           "picture, at its size or scaled down to no less than %d pixels a side",
                           image->width_px, image->height_px, camera->width_px, camera->height_px,
                           ALIGHT_MIN_SIDE_PX);
    const size_t row_bytes = (size_t)image->width_px * (image->format == ALIGHT_RGB8 ? 3 : 1);
    if (image->stride_bytes < row_bytes || image->stride_bytes > (size_t)1 << 24)
        return alight_fail(error, ALIGHT_BAD_INPUT,
                           "stride_bytes is %zu; give the distance between rows, at least %zu",
                           image->stride_bytes, row_bytes);
    return ALIGHT_OK;
}

static alight_status check_objects(const alight_frame *frame, alight_error *error)
{
    if (frame->object_count < 0 || (frame->object_count > 0 && !frame->objects))
        return alight_fail(error, ALIGHT_BAD_INPUT,
                           "object_count is %d; give that many objects, or 0", frame->object_count);
    for (int i = 0; i < frame->object_count; i++) {
        const alight_box box = frame->objects[i].box;
        const check_range ranges[] = {
            {"an object's x_px", box.x_px, -ALIGHT_MAX_SIDE_PX, ALIGHT_MAX_SIDE_PX, false},
            {"an object's y_px", box.y_px, -ALIGHT_MAX_SIDE_PX, ALIGHT_MAX_SIDE_PX, false},
            {"an object's width_px", box.width_px, 0.0, 2.0 * ALIGHT_MAX_SIDE_PX, false},
            {"an object's height_px", box.height_px, 0.0, 2.0 * ALIGHT_MAX_SIDE_PX, false},
        };
        if (!frame->objects[i].class_name)
            return alight_fail(error, ALIGHT_BAD_INPUT,
                               "an object has no class_name; name it, for example \"person\"");
        const alight_status status = check_ranges(ranges, sizeof ranges / sizeof *ranges, error);
        if (status != ALIGHT_OK)
            return status;
    }
    return ALIGHT_OK;
}

alight_status check_frame(const alight_frame *frame, double last_time_s, alight_error *error)
{
    alight_status status = camera_check(&frame->camera, error);
    if (status == ALIGHT_OK)
        status = check_image(&frame->image, &frame->camera, error);
    if (status == ALIGHT_OK && frame->colour.pixels)
        status = check_image(&frame->colour, &frame->camera, error);
    const check_range ranges[] = {
        {"turns_to_upright", frame->turns_to_upright, 0, 3, false},
        {"height_m", frame->height_m, 0, 1e5, true},
        {"height_sigma_m", frame->height_m > 0.0 ? frame->height_sigma_m : 1.0, 1e-4, 1e5, false},
        {"spin_radps",
         hypot(hypot(frame->spin_radps[0], frame->spin_radps[1]), frame->spin_radps[2]), 0, 1e3,
         true},
        {"least_person_px", frame->least_person_px, 0, ALIGHT_MAX_SIDE_PX, true}};
    if (status == ALIGHT_OK)
        status = check_ranges(ranges, sizeof ranges / sizeof *ranges, error);
    if (status == ALIGHT_OK)
        status = check_objects(frame, error);
    return status == ALIGHT_OK ? check_pose(&frame->pose, last_time_s, error) : status;
}
