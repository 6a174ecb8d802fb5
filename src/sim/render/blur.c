#include "sim/render/blur.h"

#include "sim/scene/noise.h"

enum { MAX_TAPS = 24 };

/* The optical flow of a pinhole camera, over the exposure. */
static vec2 smear_px(const sim_film *film, const sim_shot *shot, int x, int y)
{
    const alight_camera *camera = &shot->camera;
    const mat3 camera_from_world = mat3_transpose(shot->world_from_camera.rotation);
    const vec3 ray = {(x - camera->cx_px) / camera->fx_px, (y - camera->cy_px) / camera->fy_px, 1};
    const vec3 drift = vec3_step(vec3_cross(mat3_apply(camera_from_world, shot->spin_radps), ray),
                                 mat3_apply(camera_from_world, shot->velocity_mps),
                                 1 / (film->depth_m[y * film->stride + x] + 1e-3));
    const double scale = camera->fx_px * shot->sensor.exposure_s;
    return (vec2){scale * (drift.x - ray.x * drift.z), scale * (drift.y - ray.y * drift.z)};
}

static void add_pixels(const sim_film *film, int x, int y, float weight, lanes3 *light)
{
    const int row = clamp_int(y, 0, film->height_px - 1) * film->stride;
    const float *red = film->light[0] + row, *green = film->light[1] + row;
    const float *blue = film->light[2] + row;
    if (x >= 0 && x + LANES <= film->width_px) {
        EACH_LANE
            set_lane(
                light, i,
                f3_step(lane(light, i), (float3){red[x + i], green[x + i], blue[x + i]}, weight));
        return;
    }
    for (int i = 0; i < LANES; i++) {
        const int at = clamp_int(x + i, 0, film->width_px - 1);
        set_lane(light, i, f3_step(lane(light, i), (float3){red[at], green[at], blue[at]}, weight));
    }
}

ALIGHT_VECTORISED void blur_read(const sim_film *film, const sim_shot *shot, int x, int y,
                                 lanes3 *light)
{
    EACH_LANE
        set_lane(light, i, f3_all(0));
    const vec2 smear = smear_px(film, shot, min_int(x + LANES / 2, film->width_px - 1), y);
    const double length_px = sqrt(square(smear.x) + square(smear.y));
    if (!(length_px > 0.5)) {
        add_pixels(film, x, y, 1, light);
        return;
    }
    const double shorten = length_px > 2 * MAX_TAPS ? 2 * MAX_TAPS / length_px : 1;
    const int taps = min_int(2 + (int)(shorten * length_px), MAX_TAPS);
    for (int tap = 0; tap < taps; tap++) {
        const double along = shorten * ((tap + 0.5) / taps - 0.5);
        const float dx = (float)(along * smear.x), dy = (float)(along * smear.y);
        const int left = floor_int(dx), top = floor_int(dy);
        const float s = dx - left, t = dy - top;
        for (int corner = 0; corner < 4; corner++)
            add_pixels(film, x + left + corner % 2, y + top + corner / 2,
                       (corner % 2 ? s : 1 - s) * (corner / 2 ? t : 1 - t) / taps, light);
    }
}
