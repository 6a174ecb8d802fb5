#include "geometry/lens.h"

#include "base/simd.h"
#include "geometry/distortion.h"

static inline vec2 straighten_usable(vec2 bent, double bend)
{
    const vec2 ideal = lens_straighten(bent, bend);
    const bool usable = (ideal.x * bent.x + ideal.y * bent.y >= 0.0) &
                        (square(ideal.x) + square(ideal.y) <= square(LENS_MAX_IDEAL_RADIUS));
    return (vec2){usable ? ideal.x : NAN, usable ? ideal.y : NAN};
}

vec2 lens_ideal(const lens *optics, vec2 pixel)
{
    return straighten_usable(camera_ideal_from_pixel(&optics->camera, pixel), optics->bend);
}

ALIGHT_VECTORISED void lens_ideals(const lens *optics, double *restrict x, double *restrict y,
                                   int count)
{
    const double bend = optics->bend;
    camera_ideals_from_pixels(&optics->camera, x, y, count);
    for (int i = 0; i < count; i++) {
        const vec2 ideal = straighten_usable((vec2){x[i], y[i]}, bend);
        x[i] = ideal.x;
        y[i] = ideal.y;
    }
}

vec2 lens_pixel(const lens *optics, vec2 ideal)
{
    return camera_pixel_from_ideal(&optics->camera, lens_bend(ideal, optics->bend));
}

vec2 lens_pixel_clamped(const lens *optics, vec3 point)
{
    /* Past the picture's corners the lens model is not to be trusted, so go on in a straight line.
     */
    const alight_camera *camera = &optics->camera;
    const double corner =
        0.55 * sqrt(square(camera->width_px) + square(camera->height_px)) / camera->fx_px;
    const double across = sqrt(square(point.x) + square(point.y)), nearest = 0.05 * across + 1e-12;
    const double depth = point.z > nearest ? point.z : nearest;
    const double beyond = across > corner * depth ? across / (corner * depth) : 1.0;
    const vec2 pixel = lens_pixel(optics, vec3_project((vec3){point.x, point.y, depth * beyond}));
    return (vec2){camera->cx_px + (pixel.x - camera->cx_px) * beyond,
                  camera->cy_px + (pixel.y - camera->cy_px) * beyond};
}

/* With constants for its flags, each kind of lens gets a loop of its own. */
static inline void project_all(lens optics, bool bends, bool distorts, float *restrict x,
                               float *restrict y, int count)
{
    for (int i = 0; i < count; i++) {
        vec2 p = {x[i], y[i]};
        if (bends)
            p = lens_bend(p, optics.bend);
        if (distorts)
            p = distort_radial_tangential(optics.camera.distortion, p);
        x[i] = (float)(optics.camera.fx_px * p.x + optics.camera.cx_px);
        y[i] = (float)(optics.camera.fy_px * p.y + optics.camera.cy_px);
    }
}

ALIGHT_VECTORISED void lens_pixels(const lens *optics, float *restrict x, float *restrict y,
                                   int count)
{
    const double least_bend = 1e-7; /* less is lost in a float */
    bool distorts = false;
    for (int i = 0; i < 8; i++)
        distorts = distorts || optics->camera.distortion[i] != 0.0;
    if (optics->camera.lens_model == ALIGHT_LENS_FISHEYE) {
        for (int i = 0; i < count; i++) {
            const vec2 pixel = lens_pixel(optics, (vec2){x[i], y[i]});
            x[i] = (float)pixel.x;
            y[i] = (float)pixel.y;
        }
    } else if (fabs(optics->bend) < least_bend) {
        project_all(*optics, false, true, x, y, count);
    } else if (distorts) {
        project_all(*optics, true, true, x, y, count);
    } else {
        project_all(*optics, true, false, x, y, count);
    }
}

bool lens_sees(const lens *optics, vec3 point, double margin_px)
{
    const vec2 ideal = vec3_project(point), pixel = lens_pixel(optics, ideal);
    /* Far outside the picture a distortion polynomial folds back into it: hence the round trip. */
    return point.z > 0.0 && pixel.x >= margin_px && pixel.y >= margin_px &&
           pixel.x <= optics->camera.width_px - 1 - margin_px &&
           pixel.y <= optics->camera.height_px - 1 - margin_px &&
           vec2_distance(lens_ideal(optics, pixel), ideal) < 1e-3;
}
