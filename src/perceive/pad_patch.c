/* Matching is by Gauss-Newton on a shift, a zoom and a turn, with the mean of both squares'
 * gradients (Benhimane and Malis, "Real-time image-based tracking of planes using efficient
 * second-order minimization"). A square's centre of symmetry is found by matching it with itself,
 * upside down. */
#include "perceive/pad_patch.h"

#include "base/cholesky.h"
#include "base/dot.h"
#include "base/simd.h"
#include "image/warp.h"

enum { CROP_SIDE_PX = 64, MOST_SHRINK = 256, UNKNOWNS = 4, MOST_STEPS = 7 };

static const double middle = 0.5 * (PATCH_SIDE - 1);
static const double least_down = 0.25, least_shown_share = 0.3;
static const double least_grip = 0.06; /* of the edges' weakest direction, to their strongest */

/* The part of the picture around a frame, shrunk until a pixel is about one sample. */
typedef struct {
    const level_view *view;
    grey pixels;
    float scale_x, scale_y, left_px, top_px; /* from the camera's pixels to these */
    uint8_t storage[CROP_SIDE_PX * CROP_SIDE_PX];
} crop;

patch_frame patch_of_sighting(const level_view *view, const sighting *found)
{
    const vec3 ray =
        mat3_apply(view->level_from_camera, vec2_ray(lens_ideal(view->optics, found->centre_px)));
    const double depth = ray.z > least_down * vec3_norm(ray) ? 1.0 / ray.z : NAN;
    const double side_px = fmax(found->object.box.width_px, found->object.box.height_px);
    return (patch_frame){
        {ray.x * depth, ray.y * depth}, 0.5 * side_px / view->optics->camera.fx_px * depth, 0.0};
}

vec3 patch_in_camera(const level_view *view, vec2 point)
{
    return mat3_apply(mat3_transpose(view->level_from_camera), vec2_ray(point));
}

double patch_room(const level_view *view, vec2 centre)
{
    const alight_camera *camera = &view->optics->camera;
    return 0.42 * min_int(camera->width_px, camera->height_px) / camera->fx_px *
           patch_in_camera(view, centre).z;
}

/* One sample to the right. */
static vec2 step_of(patch_frame frame)
{
    return vec2_scale((vec2){cos(frame.turn_rad), sin(frame.turn_rad)},
                      2.0 * frame.half_side / PATCH_SIDE);
}

static vec2 point_of(vec2 centre, vec2 step, double x, double y)
{
    return (vec2){centre.x + step.x * x - step.y * y, centre.y + step.y * x + step.x * y};
}

static bool crop_around(const level_view *view, patch_frame frame, crop *out)
{
    const alight_image *picture = view->picture;
    const double scale_x = (double)picture->width_px / view->optics->camera.width_px;
    const double scale_y = (double)picture->height_px / view->optics->camera.height_px;
    vec2 low = {picture->width_px, picture->height_px}, high = {0, 0};
    if (!isfinite(frame.centre.x + frame.centre.y + frame.half_side + frame.turn_rad))
        return false;
    for (int k = 0; k < 4; k++) {
        const double reach = 0.62 * PATCH_SIDE;
        const vec2 pixel = lens_pixel_clamped(
            view->optics,
            patch_in_camera(view, point_of(frame.centre, step_of(frame), k & 1 ? reach : -reach,
                                           k & 2 ? reach : -reach)));
        low = (vec2){fmin(low.x, pixel.x * scale_x), fmin(low.y, pixel.y * scale_y)};
        high = (vec2){fmax(high.x, pixel.x * scale_x + 2), fmax(high.y, pixel.y * scale_y + 2)};
    }
    const int left = (int)fmax(low.x, 0), top = (int)fmax(low.y, 0);
    alight_image part = *picture;
    part.width_px = (int)fmin(high.x, picture->width_px) - left;
    part.height_px = (int)fmin(high.y, picture->height_px) - top;
    const int factor = (max_int(part.width_px, part.height_px) - 1) / CROP_SIDE_PX + 1;
    if (factor < 1 || factor > MOST_SHRINK || min_int(part.width_px, part.height_px) < 4 * factor)
        return false;
    part.pixels += top * part.stride_bytes + (size_t)left * (part.format == ALIGHT_RGB8 ? 3 : 1);
    out->view = view;
    out->pixels = grey_shrink(&part, factor, out->storage);
    out->scale_x = (float)(scale_x / factor);
    out->scale_y = (float)(scale_y / factor);
    out->left_px = (float)((0.5 * scale_x - left) / factor - 0.5);
    out->top_px = (float)((0.5 * scale_y - top) / factor - 0.5);
    return true;
}

/* Levels are about logarithmic, so that an edge is as strong in shade as in the sun. */
ALIGHT_VECTORISED static void sample(const crop *from, patch_frame frame,
                                     ground_patch *restrict out)
{
    const vec2 step = step_of(frame);
    const mat3 camera_from_level = mat3_transpose(from->view->level_from_camera);
    const vec3 centre = mat3_apply(camera_from_level, vec2_ray(frame.centre));
    const vec3 right = mat3_apply(camera_from_level, (vec3){step.x, step.y, 0});
    const vec3 down = mat3_apply(camera_from_level, (vec3){-step.y, step.x, 0});
    float x[PATCH_AREA], y[PATCH_AREA];
    uint8_t seen[PATCH_AREA];
    for (int i = 0; i < PATCH_AREA; i++) {
        const int row = i / PATCH_SIDE;
        const vec3 ray =
            vec3_step(vec3_step(centre, right, i % PATCH_SIDE - middle), down, row - middle);
        const float per_z = 1.0F / (float)ray.z, across = (float)ray.x * per_z;
        y[i] = (float)ray.y * per_z;
        const bool ahead =
            (per_z > 0.0F) & (across * across + y[i] * y[i] < (float)square(LENS_MAX_IDEAL_RADIUS));
        x[i] = ahead ? across : NAN;
    }
    lens_pixels(from->view->optics, x, y, PATCH_AREA);
    const float scale_x = from->scale_x, left_px = from->left_px;
    const float scale_y = from->scale_y, top_px = from->top_px;
    for (int i = 0; i < PATCH_AREA; i++) {
        x[i] = x[i] * scale_x + left_px;
        y[i] = y[i] * scale_y + top_px;
    }
    warp_sample(from->pixels, x, y, PATCH_AREA, seen);
    const float last_x = (float)from->pixels.width_px - 1,
                last_y = (float)from->pixels.height_px - 1;
    for (int i = 0; i < PATCH_AREA; i++) {
        const bool inside = (x[i] >= 0.0F) & (y[i] >= 0.0F) & (x[i] <= last_x) & (y[i] <= last_y);
        const float level = (float)seen[i] / ((float)seen[i] + 96.0F);
        out->levels[i] = inside ? level : NAN;
    }
}

void patch_take(const level_view *view, patch_frame frame, ground_patch *out)
{
    crop part;
    for (int i = 0; i < PATCH_AREA; i++)
        out->levels[i] = NAN;
    if (crop_around(view, frame, &part))
        sample(&part, frame, out);
}

/* What two squares share: all is 0 where either, or a neighbour, is missing. */
typedef struct {
    double shown[PATCH_AREA], levels[2][PATCH_AREA], slopes[2][2][PATCH_AREA]; /* square; x, y */
    double count, energies[2], likeness;
} overlap;

ALIGHT_VECTORISED static void overlay(const double *restrict a, const double *restrict b,
                                      overlap *restrict out)
{
    *out = (overlap){0};
    for (int i = PATCH_SIDE; i < PATCH_AREA - PATCH_SIDE; i++) {
        const double ax = a[i + 1] - a[i - 1], ay = a[i + PATCH_SIDE] - a[i - PATCH_SIDE];
        const double bx = b[i + 1] - b[i - 1], by = b[i + PATCH_SIDE] - b[i - PATCH_SIDE];
        const double own = a[i], other = b[i];
        const bool shown = !isnan(ax + ay + bx + by + own + other) & ((i + 1) % PATCH_SIDE > 1);
        out->shown[i] = shown ? 1.0 : 0.0;
        out->levels[0][i] = shown ? own : 0.0;
        out->levels[1][i] = shown ? other : 0.0;
        out->slopes[0][0][i] = shown ? ax : 0.0;
        out->slopes[0][1][i] = shown ? ay : 0.0;
        out->slopes[1][0][i] = shown ? bx : 0.0;
        out->slopes[1][1][i] = shown ? by : 0.0;
    }
    double shared = 0.0;
    for (int axis = 0; axis < 2; axis++) {
        shared += dot(out->slopes[0][axis], out->slopes[1][axis], PATCH_AREA);
        for (int k = 0; k < 2; k++)
            out->energies[k] += dot(out->slopes[k][axis], out->slopes[k][axis], PATCH_AREA);
    }
    out->count = dot(out->shown, out->shown, PATCH_AREA);
    out->likeness = shared / sqrt(out->energies[0] * out->energies[1] + 1e-12);
}

/* The second square shows at x what the first does at x + shift + zoom * x + turn *
 * perpendicular(x), in samples. False if their edges do not fix that. */
ALIGHT_VECTORISED static bool solve(const overlap *restrict both, double change[UNKNOWNS])
{
    if (both->count < least_shown_share * PATCH_AREA || !(both->energies[1] > 0.0))
        return false;
    const double gain = sqrt(both->energies[0] / both->energies[1]);
    const double offset = (gain * dot(both->levels[1], both->shown, PATCH_AREA) -
                           dot(both->levels[0], both->shown, PATCH_AREA)) /
                          both->count;
    double by[UNKNOWNS][PATCH_AREA], misses[PATCH_AREA], information[UNKNOWNS * UNKNOWNS] = {0};
    for (int i = 0; i < PATCH_AREA; i++) {
        const int row = i / PATCH_SIDE;
        const double x = i % PATCH_SIDE - middle, y = row - middle;
        by[0][i] = 0.25 * (both->slopes[0][0][i] + gain * both->slopes[1][0][i]);
        by[1][i] = 0.25 * (both->slopes[0][1][i] + gain * both->slopes[1][1][i]);
        by[2][i] = x * by[0][i] + y * by[1][i];
        by[3][i] = x * by[1][i] - y * by[0][i];
        misses[i] = gain * both->levels[1][i] - both->levels[0][i] - offset;
    }
    for (int p = 0; p < UNKNOWNS; p++) {
        change[p] = dot(by[p], misses, PATCH_AREA);
        for (int q = 0; q <= p; q++)
            information[p * UNKNOWNS + q] = dot(by[p], by[q], PATCH_AREA);
    }
    const double xx = information[0], xy = information[UNKNOWNS], yy = information[UNKNOWNS + 1];
    information[UNKNOWNS * UNKNOWNS - 1] += xx + yy; /* a ring shows no turn */
    if (!(xx * yy - xy * xy > least_grip * square(xx + yy)) ||
        !cholesky_factor(information, UNKNOWNS))
        return false;
    cholesky_solve(information, UNKNOWNS, change);
    return true;
}

static double largest_move(const double change[UNKNOWNS])
{
    return hypot(change[0], change[1]) + middle * hypot(change[2], change[3]);
}

/* Whether any block has an edge, even a faint one, that the other square lacks. */
static bool is_marred(const overlap *both)
{
    enum { BLOCK = 4, ACROSS = PATCH_SIDE / BLOCK };
    const double faint_share = 0.02, least_likeness = 0.3;
    double energies[2][ACROSS * ACROSS] = {{0}}, shared[ACROSS * ACROSS] = {0}, strongest = 0.0;
    for (int i = 0; i < PATCH_AREA; i++) {
        const int block = i / PATCH_SIDE / BLOCK * ACROSS + i % PATCH_SIDE / BLOCK;
        for (int axis = 0; axis < 2; axis++) {
            energies[0][block] += square(both->slopes[0][axis][i]);
            energies[1][block] += square(both->slopes[1][axis][i]);
            shared[block] += both->slopes[0][axis][i] * both->slopes[1][axis][i];
        }
    }
    for (int i = 0; i < ACROSS * ACROSS; i++)
        strongest = fmax(strongest, energies[0][i]);
    for (int i = 0; i < ACROSS * ACROSS; i++) {
        const double most = fmax(energies[0][i], energies[1][i]);
        if (most > faint_share * strongest && shared[i] < least_likeness * most)
            return true;
    }
    return false;
}

patch_match patch_find(const level_view *view, const ground_patch *pattern, patch_frame *frame)
{
    crop part;
    ground_patch now;
    overlap both;
    const patch_match none = {0.0, true};
    if (!crop_around(view, *frame, &part))
        return none;
    for (int step = 0; step < MOST_STEPS; step++) {
        double change[UNKNOWNS];
        sample(&part, *frame, &now);
        overlay(pattern->levels, now.levels, &both);
        if (!solve(&both, change) || !(largest_move(change) < middle))
            return none;
        frame->half_side *= exp(-change[2]);
        frame->turn_rad -= change[3];
        frame->centre = point_of(frame->centre, step_of(*frame), -change[0], -change[1]);
        if (largest_move(change) < 0.15)
            return (patch_match){both.likeness, is_marred(&both)};
    }
    return none;
}

bool patch_centre(const level_view *view, patch_frame *frame)
{
    const double least_likeness = 0.5, farthest_share = 0.35;
    crop part;
    ground_patch own, turned;
    overlap both;
    both.likeness = 0.0;
    patch_frame moved = *frame;
    double change[UNKNOWNS] = {middle};
    if (!crop_around(view, moved, &part))
        return false;
    for (int step = 0; step < MOST_STEPS && hypot(change[0], change[1]) > 0.15; step++) {
        sample(&part, moved, &own);
        for (int i = 0; i < PATCH_AREA; i++)
            turned.levels[i] = own.levels[PATCH_AREA - 1 - i];
        overlay(turned.levels, own.levels, &both);
        if (!solve(&both, change))
            return false;
        moved.centre = point_of(moved.centre, step_of(moved), -0.5 * change[0], -0.5 * change[1]);
    }
    if (!(both.likeness >= least_likeness && hypot(change[0], change[1]) < 0.5 &&
          vec2_distance(moved.centre, frame->centre) < farthest_share * frame->half_side))
        return false;
    *frame = moved;
    return true;
}
