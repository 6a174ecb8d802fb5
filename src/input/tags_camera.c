/* The focal length in pixels, from whichever tags survive a resize. Height scales with it, so tags
 * that may mean two things are refused. */
#include "geometry/camera.h"
#include "input/tags.h"

static bool within(double value, double other, double share)
{
    return fabs(value / other - 1.0) <= share;
}

/* A 35 mm equivalent describes the whole sensor's diagonal, and other shapes are cut from the
 * sensor. Full frame, APS-C and one-inch sensors are 3:2; the rest are 4:3. */
static double sensor_aspect(const photo_tags *tags, double picture_aspect)
{
    const double crop_factor = tags->focal_35_mm / tags->focal_mm;
    if (picture_aspect < 1.4) /* the Phantom 4 Pro cuts even its 4:3 pictures from a 3:2 sensor */
        return g_str_has_prefix(tags->model, "FC6310") ? 1.5 : picture_aspect;
    if (isnan(crop_factor))
        return picture_aspect < 1.6 ? picture_aspect : 4.0 / 3.0;
    return crop_factor < 1.8 || (crop_factor > 2.4 && crop_factor < 3.0) ? 1.5 : 4.0 / 3.0;
}

static double focal_from_35_mm(const photo_tags *tags, double long_px, double short_px)
{
    const double aspect = sensor_aspect(tags, long_px / short_px);
    const double sensor_long_px = fmax(long_px, short_px * aspect);
    return tags->focal_35_mm * hypot(sensor_long_px, sensor_long_px / aspect) / hypot(36.0, 24.0);
}

static double focal_from_sensor(const photo_tags *tags, double long_px)
{
    const double recorded_px =
        fmax(tags->original_width_px, fmax(tags->tagged_width_px, tags->tagged_height_px));
    const double sensor_mm = (isnan(recorded_px) ? long_px : recorded_px) / tags->sensor_px_per_mm;
    /* No sensor is smaller: an editor has rewritten the size and not the resolution. */
    return sensor_mm >= 3.4 && sensor_mm <= 70.0 ? tags->focal_mm * long_px / sensor_mm : NAN;
}

static double nominal_focal_px(const photo_tags *tags, double long_px, double short_px)
{
    const double coarse_px = focal_from_35_mm(tags, long_px, short_px);
    const double fine_px = focal_from_sensor(tags, long_px);
    return isnan(coarse_px) || within(fine_px, coarse_px, 0.1) ? fine_px : coarse_px;
}

/* Replaces the nominal lens by DJI's figures, unless they are for another picture. */
static void apply_dji_lens(const photo_tags *tags, alight_camera *camera)
{
    const bool has_centre = tags->design_centre_x_px > 0.0 && tags->design_centre_y_px > 0.0;
    const double sensor_width_px =
        has_centre ? 2 * tags->design_centre_x_px : tags->tagged_width_px;
    const double sensor_height_px =
        has_centre ? 2 * tags->design_centre_y_px : tags->tagged_height_px;
    const double scale = camera->width_px / sensor_width_px;
    const bool measured = tags->dewarp[0] > 0.0 && !tags->dewarped;
    const double focal_px = scale * (measured ? tags->dewarp[0] : tags->design_focal_px);
    const bool spans_the_width = camera->height_px <= 1.01 * scale * sensor_height_px;
    if (!(focal_px > 0.0) || !spans_the_width ||
        !(isnan(camera->fx_px) || within(focal_px, camera->fx_px, 0.2)))
        return;
    camera->fx_px = camera->fy_px = focal_px;
    if (!measured)
        return;
    camera->fy_px = scale * tags->dewarp[1];
    camera->cx_px += scale * tags->dewarp[2];
    camera->cy_px += scale * tags->dewarp[3];
    for (int i = 4; i < DEWARP_NUMBERS; i++)
        camera->distortion[i - 4] = tags->dewarp[i];
    camera->calibrated = true;
}

alight_status tags_camera(const photo_tags *tags, int width_px, int height_px,
                          alight_camera *camera, alight_error *error)
{
    static const char fix[] = "give --camera FILE or --fov DEG";
    const double long_px = max_int(width_px, height_px), short_px = min_int(width_px, height_px);
    *camera = alight_camera_from_fov(width_px, height_px, NAN);
    camera->fx_px = camera->fy_px = nominal_focal_px(tags, long_px, short_px);
    apply_dji_lens(tags, camera);
    if (isnan(camera->fx_px))
        return REFUSE(error, "its metadata gives no focal length in pixels; %s", fix);
    if (tags->digital_zoom > 1.01)
        return REFUSE(error,
                      "was taken at %.3gx digital zoom, which some cameras count in the focal "
                      "length and some do not; %s",
                      tags->digital_zoom, fix);
    const double tagged_aspect = tags->tagged_width_px / tags->tagged_height_px;
    if (!isnan(tagged_aspect) &&
        !within(long_px / short_px, fmax(tagged_aspect, 1.0 / tagged_aspect), 0.02))
        return REFUSE(error,
                      "is %dx%d but was taken at %.0fx%.0f, so it was cropped and its focal length "
                      "no longer holds; use the original, or %s",
                      width_px, height_px, tags->tagged_width_px, tags->tagged_height_px, fix);
    alight_error cause;
    if (camera_check(camera, &cause))
        return REFUSE(error, "its metadata describes no real lens (focal length %.4g pixels); %s",
                      camera->fx_px, fix);
    return ALIGHT_OK;
}
