#include "geometry/camera.h"

#include "base/simd.h"
#include "base/status.h"
#include "geometry/distortion.h"

alight_camera alight_camera_from_fov(int width_px, int height_px, double fov_deg)
{
    const bool possible = fov_deg > 0.0 && fov_deg < 180.0;
    const double focal_px = possible ? 0.5 * width_px / tan(0.5 * fov_deg * RAD_PER_DEG) : NAN;
    return (alight_camera){.width_px = width_px,
                           .height_px = height_px,
                           .fx_px = focal_px,
                           .fy_px = focal_px,
                           .cx_px = 0.5 * width_px - 0.5,
                           .cy_px = 0.5 * height_px - 0.5};
}

alight_camera camera_resized(const alight_camera *camera, int width_px, int height_px)
{
    const double x_factor = (double)width_px / camera->width_px;
    const double y_factor = (double)height_px / camera->height_px;
    alight_camera resized = *camera;
    resized.width_px = width_px;
    resized.height_px = height_px;
    resized.fx_px *= x_factor;
    resized.fy_px *= y_factor;
    resized.cx_px = (camera->cx_px + 0.5) * x_factor - 0.5;
    resized.cy_px = (camera->cy_px + 0.5) * y_factor - 0.5;
    return resized;
}

alight_camera camera_shrunk(const alight_camera *camera, const alight_image *image, int factor)
{
    alight_camera cropped = camera_resized(camera, image->width_px, image->height_px);
    cropped.width_px -= image->width_px % factor;
    cropped.height_px -= image->height_px % factor;
    return camera_resized(&cropped, image->width_px / factor, image->height_px / factor);
}

bool camera_same_aspect(int width_px, int height_px, int other_width_px, int other_height_px)
{
    const double ratio = (double)width_px * other_height_px / height_px / other_width_px;
    const double rounding =
        1.0 / min_int(width_px, other_width_px) + 1.0 / min_int(height_px, other_height_px);
    return fabs(ratio - 1.0) <= rounding;
}

enum { NEWTON_STEPS = 20 };

static inline vec2 distort(alight_lens_model model, const double *k, vec2 p)
{
    return model == ALIGHT_LENS_FISHEYE ? distort_fisheye(k, p) : distort_radial_tangential(k, p);
}

vec2 camera_pixel_from_ideal(const alight_camera *camera, vec2 ideal)
{
    const vec2 p = distort(camera->lens_model, camera->distortion, ideal);
    return (vec2){camera->fx_px * p.x + camera->cx_px, camera->fy_px * p.y + camera->cy_px};
}

static inline vec2 distorted_at(const alight_camera *camera, vec2 pixel)
{
    return (vec2){(pixel.x - camera->cx_px) / camera->fx_px,
                  (pixel.y - camera->cy_px) / camera->fy_px};
}

static inline bool misses(vec2 at, vec2 goal) /* false for NAN */
{
    return square(goal.x - at.x) + square(goal.y - at.y) >= 1e-14;
}

/* Newton's method, from p, which distorts to `at`. A Jacobian that is not positive means that the
 * model has folded over, and gives NAN. */
static inline vec2 step_toward(alight_lens_model model, const double *k, vec2 p, vec2 at, vec2 goal)
{
    const double step = 1e-6, ex = goal.x - at.x, ey = goal.y - at.y;
    const vec2 right = distort(model, k, (vec2){p.x + step, p.y});
    const vec2 below = distort(model, k, (vec2){p.x, p.y + step});
    const double a = right.x - at.x, b = below.x - at.x, c = right.y - at.y, d = below.y - at.y;
    const double determinant = a * d - b * c;
    const double gain = ((determinant > 0.0) & (a + d > 0.0)) ? step / determinant : NAN;
    return (vec2){p.x + (d * ex - b * ey) * gain, p.y + (a * ey - c * ex) * gain};
}

vec2 camera_ideal_from_pixel(const alight_camera *camera, vec2 pixel)
{
    const vec2 goal = distorted_at(camera, pixel);
    vec2 p = goal;
    for (int step = 0; step < NEWTON_STEPS; step++) {
        const vec2 at = distort(camera->lens_model, camera->distortion, p);
        if (isnan(at.x + at.y))
            break;
        if (!misses(at, goal))
            return p;
        p = step_toward(camera->lens_model, camera->distortion, p, at, goal);
    }
    return (vec2){NAN, NAN};
}

/* Steps all of a batch together. Whatever is slow to settle is left to the plain function. */
ALIGHT_VECTORISED void camera_ideals_from_pixels(const alight_camera *camera, double *x, double *y,
                                                 int count)
{
    enum { BATCH = 32, SHARED_STEPS = 4 };
    const alight_lens_model model = ALIGHT_LENS_RADIAL_TANGENTIAL;
    const alight_camera local = *camera;
    for (; count > 0; count -= BATCH, x += BATCH, y += BATCH) {
        double goal_x[BATCH] = {0}, goal_y[BATCH] = {0}, px[BATCH] = {0}, py[BATCH] = {0};
        int64_t open[BATCH] = {0}, any_open = local.lens_model == model;
        for (int i = 0; i < min_int(count, BATCH); i++) {
            const vec2 goal = distorted_at(&local, (vec2){x[i], y[i]});
            px[i] = goal_x[i] = goal.x;
            py[i] = goal_y[i] = goal.y;
            open[i] = 1;
        }
        for (int step = 0; step < SHARED_STEPS && any_open; step++) {
            any_open = 0;
            for (int i = 0; i < BATCH; i++) {
                const vec2 p = {px[i], py[i]}, goal = {goal_x[i], goal_y[i]};
                const vec2 at = distort(model, local.distortion, p);
                const vec2 next = step_toward(model, local.distortion, p, at, goal);
                open[i] = misses(at, goal) | (isnan(at.x + at.y) != 0);
                any_open |= open[i];
                px[i] = open[i] ? next.x : p.x;
                py[i] = open[i] ? next.y : p.y;
            }
        }
        for (int i = 0; i < min_int(count, BATCH); i++) {
            const vec2 p = open[i] ? camera_ideal_from_pixel(camera, (vec2){x[i], y[i]})
                                   : (vec2){px[i], py[i]};
            x[i] = p.x;
            y[i] = p.y;
        }
    }
}

alight_status camera_check(const alight_camera *camera, alight_error *error)
{
    const int width_px = camera->width_px, height_px = camera->height_px;
    if (min_int(width_px, height_px) < ALIGHT_MIN_SIDE_PX ||
        max_int(width_px, height_px) > ALIGHT_MAX_SIDE_PX ||
        max_int(width_px, height_px) > 4 * min_int(width_px, height_px))
        return alight_fail(error, ALIGHT_BAD_INPUT,
                           "the picture is %dx%d; give one with sides of %d to %d pixels, "
                           "neither more than 4 times the other",
                           width_px, height_px, ALIGHT_MIN_SIDE_PX, ALIGHT_MAX_SIDE_PX);
    if (!(camera->fx_px >= 0.1 * width_px && camera->fx_px <= 50.0 * width_px &&
          camera->fy_px >= 0.5 * camera->fx_px && camera->fy_px <= 2.0 * camera->fx_px))
        return alight_fail(error, ALIGHT_BAD_INPUT,
                           "a focal length of %g by %g pixels does not fit a picture %d wide; give "
                           "a field of view of 2 to 157 degrees",
                           camera->fx_px, camera->fy_px, width_px);
    if (!(camera->cx_px > 0 && camera->cx_px < width_px && camera->cy_px > 0 &&
          camera->cy_px < height_px))
        return alight_fail(
            error, ALIGHT_BAD_INPUT,
            "the principal point %g, %g is outside the %dx%d picture; calibrate again",
            camera->cx_px, camera->cy_px, width_px, height_px);
    if (camera->lens_model != ALIGHT_LENS_RADIAL_TANGENTIAL &&
        camera->lens_model != ALIGHT_LENS_FISHEYE)
        return alight_fail(error, ALIGHT_BAD_INPUT, "lens_model is %d; give an alight_lens_model",
                           (int)camera->lens_model);
    const vec2 halfway = camera_ideal_from_pixel(camera, (vec2){0.25 * width_px, 0.25 * height_px});
    bool finite = isfinite(halfway.x);
    for (int i = 0; i < 8; i++)
        finite = finite && isfinite(camera->distortion[i]);
    if (!finite)
        return alight_fail(error, ALIGHT_BAD_INPUT,
                           "the distortion coefficients describe no lens; calibrate again");
    return ALIGHT_OK;
}
