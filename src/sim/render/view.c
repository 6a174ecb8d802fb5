#include "sim/render/view.h"

#include "base/status.h"
#include "geometry/camera.h"

static bool same_lens(const alight_camera *a, const alight_camera *b)
{
    bool same = a->width_px == b->width_px && a->height_px == b->height_px &&
                a->fx_px == b->fx_px && a->fy_px == b->fy_px && a->cx_px == b->cx_px &&
                a->cy_px == b->cy_px && a->lens_model == b->lens_model;
    for (size_t i = 0; i < G_N_ELEMENTS(a->distortion); i++)
        same = same && a->distortion[i] == b->distortion[i];
    return same;
}

alight_status view_aim(camera_view *view, const sim_shot *shot, alight_error *error)
{
    const alight_camera *camera = &shot->camera;
    const bool known = view->ideal && same_lens(&view->shot.camera, camera);
    view->shot = *shot;
    if (known)
        return ALIGHT_OK;
    view->columns = (camera->width_px + 2 * VIEW_CELL_PX - 1) / VIEW_CELL_PX;
    view->rows = (camera->height_px + 2 * VIEW_CELL_PX - 1) / VIEW_CELL_PX;
    view->ideal = g_realloc_n(view->ideal, (gsize)view->columns * view->rows, sizeof *view->ideal);
    for (int row = 0; row < view->rows; row++)
        for (int column = 0; column < view->columns; column++) {
            const vec2 ideal =
                camera_ideal_from_pixel(camera, (vec2){column * VIEW_CELL_PX, row * VIEW_CELL_PX});
            if (!(hypot(ideal.x, ideal.y) < 100)) {
                view_clear(view);
                return alight_fail(error, ALIGHT_BAD_INPUT,
                                   "the lens has no ray for the picture's corners; give a narrower "
                                   "one, or one with less distortion");
            }
            view->ideal[row * view->columns + column][0] = (float)ideal.x;
            view->ideal[row * view->columns + column][1] = (float)ideal.y;
        }
    return ALIGHT_OK;
}

void view_clear(camera_view *view)
{
    g_free(view->ideal);
    *view = (camera_view){0};
}

static float3 ideal_at(const camera_view *view, int at)
{
    return (float3){view->ideal[at][0], view->ideal[at][1], 1};
}

/* The term that turns a line between two corners into the parabola through three. */
static float3 sag(const camera_view *view, int at, int step)
{
    return f3_step(ideal_at(view, at), f3_add(ideal_at(view, at - step), ideal_at(view, at + step)),
                   -0.5F);
}

static void find_ideal(const camera_view *view, const float x_px[LANES], const float y_px[LANES],
                       lanes3 *ideal)
{
    _Alignas(64) int cell[LANES];
    _Alignas(64) float across[LANES], down[LANES];
    const int columns = view->columns, rows = view->rows;
    EACH_LANE {
        const float x = x_px[i] / VIEW_CELL_PX, y = y_px[i] / VIEW_CELL_PX;
        const int column = min_int((int)x, columns - 2), row = min_int((int)y, rows - 2);
        cell[i] = row * columns + column;
        across[i] = x - (float)column;
        down[i] = y - (float)row;
    }
    for (;;) {
        int at = -1;
        EACH_LANE
            at = max_int(at, cell[i]);
        if (at < 0)
            return;
        const float3 corners[] = {ideal_at(view, at), ideal_at(view, at + 1),
                                  ideal_at(view, at + columns), ideal_at(view, at + columns + 1)};
        const float3 sag_across = sag(view, at % columns ? at : at + 1, 1);
        const float3 sag_down = sag(view, at >= columns ? at : at + columns, columns);
        EACH_LANE {
            const float s = across[i], t = down[i];
            float3 here =
                f3_mix(f3_mix(corners[0], corners[1], s), f3_mix(corners[2], corners[3], s), t);
            here = f3_step(f3_step(here, sag_across, s * (1 - s)), sag_down, t * (1 - t));
            set_lane(ideal, i, f3_choose(cell[i] == at, here, lane(ideal, i)));
            cell[i] = cell[i] == at ? -1 : cell[i];
        }
    }
}

static double seconds_per_row(const sim_shot *shot)
{
    return shot->sensor.readout_s / shot->camera.height_px;
}

static double middle_row(const sim_shot *shot)
{
    return 0.5 * (shot->camera.height_px - 1);
}

ALIGHT_VECTORISED void view_rays(const camera_view *view, const float x_px[LANES],
                                 const float y_px[LANES], float sample_px, ray_packet *rays)
{
    const sim_shot *shot = &view->shot;
    lanes3 ideal = {0};
    find_ideal(view, x_px, y_px, &ideal);
    rays->is_tile = false;
    rays->time_s = (float)view->shot.time_s;
    const mat3 *turn = &shot->world_from_camera.rotation;
    const float3 east = f3_from_vec3(mat3_row(*turn, 0)), north = f3_from_vec3(mat3_row(*turn, 1));
    const float3 up = f3_from_vec3(mat3_row(*turn, 2));
    const float3 position = f3_from_vec3(shot->world_from_camera.translation);
    const float3 velocity = f3_from_vec3(shot->velocity_mps), spin = f3_from_vec3(shot->spin_radps);
    const float row_s = (float)seconds_per_row(shot), middle = (float)middle_row(shot);
    const float spread_rad = sample_px / (float)shot->camera.fx_px;
    EACH_LANE {
        const float3 ray = lane(&ideal, i);
        const float time_s = (y_px[i] - middle) * row_s, axial = 1 / sqrtf(f3_dot(ray, ray));
        const float3 still =
            f3_scale((float3){f3_dot(east, ray), f3_dot(north, ray), f3_dot(up, ray)}, axial);
        /* Rodrigues' formula to second order: the turn within a frame is a few degrees at most. */
        const float3 angle = f3_scale(spin, time_s), swing = f3_cross(angle, still);
        set_lane(&rays->direction, i, f3_step(f3_add(still, swing), f3_cross(angle, swing), 0.5F));
        set_lane(&rays->origin, i, f3_step(position, velocity, time_s));
        rays->depth_per_m[i] = axial;
        rays->spread_rad[i] = spread_rad * axial * (0.5F + 0.5F * axial);
    }
}

rigid shot_pose_at_row(const sim_shot *shot, double row_px)
{
    const double time_s = (row_px - middle_row(shot)) * seconds_per_row(shot);
    if (time_s == 0)
        return shot->world_from_camera;
    return (rigid){mat3_mul(rotation_from_vector(vec3_scale(shot->spin_radps, time_s)),
                            shot->world_from_camera.rotation),
                   vec3_step(shot->world_from_camera.translation, shot->velocity_mps, time_s)};
}

vec2 shot_project(const sim_shot *shot, vec3 point)
{
    const vec2 nowhere = {NAN, NAN};
    vec2 pixel = {0, middle_row(shot)}, ideal = nowhere;
    for (int round = shot->sensor.readout_s > 0 ? 4 : 1; round > 0; round--) {
        const double row_px = CLAMP(pixel.y, 0, shot->camera.height_px);
        const vec3 seen = rigid_apply(rigid_inverse(shot_pose_at_row(shot, row_px)), point);
        if (!(seen.z > 0))
            return nowhere;
        ideal = vec3_project(seen);
        pixel = camera_pixel_from_ideal(&shot->camera, ideal);
        if (fabs(CLAMP(pixel.y, 0, shot->camera.height_px) - row_px) < 0.01)
            break;
    }
    /* Far off axis, a distortion polynomial folds points back into the picture. */
    return vec2_distance(camera_ideal_from_pixel(&shot->camera, pixel), ideal) < 1e-4 ? pixel
                                                                                      : nowhere;
}
