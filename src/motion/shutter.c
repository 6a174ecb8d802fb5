/* No rigid motion shears a plane or stretches it one way, and the shutter does both in proportion
 * to the picture's speed. So the read-out time is a regression of the one on the other. */
#include "motion/shutter.h"

#include "base/simd.h"
#include "geometry/homography.h"

static const double any_readout_s = 0.02, longest_readout_s = 0.07;
static const double least_shift_px = 0.2, still_px = 0.3;
static const double spin_sigma_radps = 1.0 * RAD_PER_DEG, spin_share = 0.1;
static const double skew_noise = 1e-3, plane_sigma_rad = 0.1;

void shutter_reset(rolling_shutter *shutter)
{
    shutter->readout_s = 0.0;
    shutter->readout_s2 = square(any_readout_s);
    shutter->last = shutter->now = (shutter_frame){0};
    shutter->travel_per_s = (mat3){0};
    shutter->moving = true;
}

static double height_of(const alight_camera *camera)
{
    return camera->height_px / camera->fy_px;
}

/* Lens distortion is left out: it changes so small a shift by little. */
ALIGHT_VECTORISED static void lay_mesh(rolling_shutter *restrict shutter,
                                       const alight_camera *camera, mat3 rate, int columns,
                                       int rows)
{
    const double per_fx = 1.0 / camera->fx_px, fx_px = camera->fx_px, fy_px = camera->fy_px;
    const double cx_px = camera->cx_px;
    for (int row = 0, first = 0; row < rows; row++, first += columns) {
        const double y_px = MESH_PITCH_PX * row - 0.5, y = (y_px - camera->cy_px) / fy_px;
        const double late_s = shutter->readout_s * ((y_px + 0.5) / camera->height_px - 0.5);
        for (int column = 0; column < columns; column++) {
            const double x_px = MESH_PITCH_PX * column - 0.5, x = (x_px - cx_px) * per_fx;
            const vec3 flow = mat3_apply(rate, (vec3){x, y, 1.0});
            shutter->mesh_x_px[first + column] =
                (float)(x_px + late_s * fx_px * (flow.x - x * flow.z));
            shutter->mesh_y_px[first + column] =
                (float)(y_px + late_s * fy_px * (flow.y - y * flow.z));
        }
    }
}

alight_image shutter_undo(rolling_shutter *shutter, grey plain, const alight_camera *camera,
                          vec3 spin_radps)
{
    alight_image out = {plain.pixels, plain.width_px, plain.height_px, plain.width_px,
                        ALIGHT_GREY8};
    const vec3 w = spin_radps;
    const mat3 *travel = &shutter->travel_per_s;
    const mat3 rate = mat3_from_rows(vec3_add(mat3_row(*travel, 0), (vec3){0, w.z, -w.y}),
                                     vec3_add(mat3_row(*travel, 1), (vec3){-w.z, 0, w.x}),
                                     vec3_add(mat3_row(*travel, 2), (vec3){w.y, -w.x, 0}));
    shutter->last = shutter->now;
    shutter->now = (shutter_frame){0};
    if (!(vec3_norm(w) > 0.0))
        return out;
    const vec2 flow = {rate.m[0][2], rate.m[1][2]};
    shutter->now.flow_per_s = vec2_scale(flow, 1.0 / height_of(camera));
    const double fastest = hypot(flow.x, flow.y) + 0.5 * (fabs(w.z) + fabs(travel->m[2][2]));
    if (!shutter->moving ||
        0.5 * fabs(shutter->readout_s) * fastest * camera->fx_px < least_shift_px)
        return out;
    const mesh positions = {shutter->mesh_x_px, shutter->mesh_y_px,
                            (plain.width_px - 1) / MESH_PITCH_PX + 2,
                            (plain.height_px - 1) / MESH_PITCH_PX + 2};
    lay_mesh(shutter, camera, rate, positions.columns, positions.rows);
    const grey straight = warp_by_mesh(plain, 0, positions, shutter->straight);
    shutter->now.undone_s = shutter->readout_s;
    out.pixels = straight.pixels;
    out.stride_bytes = straight.width_px;
    return out;
}

double shutter_skew_sigma(const rolling_shutter *shutter)
{
    const double speed = hypot(shutter->now.flow_per_s.x, shutter->now.flow_per_s.y);
    const double left_s2 = shutter->readout_s2 + square(shutter->readout_s - shutter->now.undone_s);
    return sqrt(square(speed) * left_s2 +
                square(shutter->readout_s) *
                    (square(spin_sigma_radps) + square(spin_share * speed)));
}

/* What a second of read-out does to the lengths of two directions of the plane, and to the angle
 * between them. */
static vec2 skew_per_s(vec2 flow_per_s, vec3 u, vec3 v)
{
    const vec3 flow = {flow_per_s.x, flow_per_s.y, 0.0};
    return (vec2){u.y * vec3_dot(flow, u) - v.y * vec3_dot(flow, v),
                  u.y * vec3_dot(flow, v) + v.y * vec3_dot(flow, u)};
}

void shutter_learn(rolling_shutter *shutter, const alight_camera *camera, mat3 now_from_last,
                   vec3 normal, rigid motion, double step_s)
{
    const double aside = 100.0 / camera->fx_px;
    const vec2 left = {-aside, 0.0}, right = {aside, 0.0};
    shutter->moving = vec2_distance(homography_apply(now_from_last, left), left) +
                          vec2_distance(homography_apply(now_from_last, right), right) >
                      2.0 * still_px / camera->fx_px;
    const double travel = vec3_norm(motion.translation);
    if (!(step_s > 0.0 && travel < 0.5))
        return;
    shutter->travel_per_s =
        mat3_add_outer((mat3){0}, vec3_scale(motion.translation, 1.0 / step_s), normal);
    const vec3 u = vec3_perpendicular(normal), v = vec3_cross(normal, u);
    const vec3 u_now = mat3_apply(now_from_last, u), v_now = mat3_apply(now_from_last, v);
    const double u2 = vec3_dot(u_now, u_now), v2 = vec3_dot(v_now, v_now);
    const vec2 skew = vec2_scale((vec2){u2 - v2, 2.0 * vec3_dot(u_now, v_now)}, 1.0 / (u2 + v2));
    const vec2 now = skew_per_s(shutter->now.flow_per_s, u, v);
    const vec2 last = skew_per_s(shutter->last.flow_per_s, u, v);
    const vec2 change = vec2_sub(now, last);
    const vec2 expected = vec2_sub(vec2_scale(now, shutter->readout_s - shutter->now.undone_s),
                                   vec2_scale(last, shutter->readout_s - shutter->last.undone_s));
    const vec2 miss = vec2_sub(skew, expected);
    const double change2 = square(change.x) + square(change.y);
    const double usual = square(skew_noise) + square(plane_sigma_rad * travel) +
                         change2 * square(spin_share * shutter->readout_s);
    /* With Cauchy's weight, as the main plane may have changed. */
    const double surprise =
        (square(miss.x) + square(miss.y)) / (usual + change2 * shutter->readout_s2);
    const double gain =
        shutter->readout_s2 / (usual * (1.0 + 0.25 * surprise) + change2 * shutter->readout_s2);
    if (!isfinite(gain) || !shutter->moving)
        return;
    shutter->readout_s += gain * (change.x * miss.x + change.y * miss.y);
    shutter->readout_s = fmin(fmax(shutter->readout_s, -longest_readout_s), longest_readout_s);
    shutter->readout_s2 *= 1.0 - gain * change2;
    /* It forgets a little, as the first steps may have had the wrong latency. */
    shutter->readout_s2 = fmin(shutter->readout_s2 * (1.0 + step_s / 10.0), square(any_readout_s));
}
