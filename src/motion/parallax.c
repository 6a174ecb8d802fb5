/* Plane plus parallax. With H the main plane's homography and e = inverse(H) * travel, a point on
 * the ray m whose inverse depth exceeds the plane's by d shows in the warped old picture at
 *
 *     m + (e.xy - m * e.z) * rise,    rise = d / (1 + e.z * d).
 *
 * That holds for any direction of travel, a descent included. A sweep finds the rise roughly. Then
 * the old picture is warped by the relief itself, which undoes the stretch on slanted faces, and
 * the rest comes from gradients. Smoothness only proposes: a cell counts as measured only if its
 * own pixels correlate. */
#include "motion/parallax.h"

#include "base/simd.h"
#include "base/statistics.h"
#include "geometry/plane.h"

#include <string.h>

_Static_assert(CELL_UNSEEN == 0, "states are multiplied and clamped");

enum { BORDER_CELLS = 2 };

static const float least_correlation = 0.7F;       /* for a narrow window by itself */
static const float least_wide_correlation = 0.55F; /* with least_inner_correlation in its middle */
static const float least_inner_correlation = 0.35F;
static const float textured_rms = 20.0F;   /* of the detail: well over a sensor's noise */
static const float noise_floor_px = 0.03F; /* interpolation and the lens */
static const float pixels_per_sample = 5.0F;
static const float worst_relative_sigma = 0.02F, vaguest_relative_sigma = 0.1F; /* of a depth */

typedef struct {
    const parallax_task *task;
    parallax_memory *memory;
    relief *out;
    cell_grid grid;
    int cell_count;
    float focal_px;
    vec3 epipole;
} job;

static inline float rise_to_excess(float rise, float epipole_z)
{
    return rise / (1.0F - epipole_z * rise);
}

/* Where each cell is in the raw picture of the camera at `camera_from_new`. */
ALIGHT_VECTORISED static mesh project_mesh(const job *j, rigid camera_from_new, const float *rises)
{
    parallax_memory *m = j->memory;
    const mat3 h =
        mat3_add_outer(camera_from_new.rotation, camera_from_new.translation, j->task->view.plane);
    const cell_grid grid = j->grid;
    const float epipole_z = (float)j->epipole.z, far = 1e3F;
    for (int row = 0, first = 0; row < grid.rows; row++, first += grid.columns) {
        for (int column = 0; column < grid.columns; column++) {
            const vec3 ray = vec3_step(mat3_apply(h, vec2_ray(cell_ideal(grid, column, row))),
                                       camera_from_new.translation,
                                       rise_to_excess(rises[first + column], epipole_z));
            const float per_z = 1.0F / max_float((float)ray.z, 1.0F / far);
            m->mesh_x_px[first + column] = clamp_float((float)ray.x * per_z, -far, far);
            m->mesh_y_px[first + column] = clamp_float((float)ray.y * per_z, -far, far);
        }
    }
    lens_pixels(&j->task->optics, m->mesh_x_px, m->mesh_y_px, j->cell_count);
    return (mesh){m->mesh_x_px, m->mesh_y_px, grid.columns, grid.rows};
}

/* Marks the cells that the mesh puts outside the picture, or where the lens model has folded. */
ALIGHT_VECTORISED static void drop_unseen(const job *j, mesh positions, bool check_fold)
{
    const alight_camera *camera = &j->task->optics.camera;
    const float margin_px = 5.0F, last_x = (float)camera->width_px - 1.0F - margin_px;
    const float last_y = (float)camera->height_px - 1.0F - margin_px;
    const float *x = positions.x_px, *y = positions.y_px;
    const int columns = positions.columns, end = j->cell_count - columns;
    ASSUME(columns > 0);
    uint8_t *restrict states = j->out->states;
    for (int i = 0; i < end; i++) {
        const float area = (x[i + 1] - x[i]) * (y[i + columns] - y[i]) -
                           (y[i + 1] - y[i]) * (x[i + columns] - x[i]);
        const bool seen = (x[i] > margin_px) & (x[i] < last_x) & (y[i] > margin_px) &
                          (y[i] < last_y) & (!check_fold | (area > 2.0F));
        states[i] = seen ? states[i] : CELL_UNSEEN;
    }
}

/* Fills the shifts, and opens the cells whose ray meets the main plane. */
ALIGHT_VECTORISED static void lay_out_cells(const job *j)
{
    const cell_grid grid = j->grid;
    const vec3 plane = j->task->view.plane, e = j->epipole;
    const double farthest = 0.1 * vec3_norm(plane);
    for (int row = 0, first = 0; row < grid.rows; row++, first += grid.columns) {
        const int inner_row = row >= BORDER_CELLS && row < grid.rows - BORDER_CELLS;
        for (int column = 0; column < grid.columns; column++) {
            const vec2 ideal = cell_ideal(grid, column, row);
            const bool open = inner_row & (column >= BORDER_CELLS) &
                              (column < grid.columns - BORDER_CELLS) &
                              (plane_inverse_depth(plane, ideal) > farthest) &
                              (square(ideal.x) + square(ideal.y) < square(LENS_MAX_IDEAL_RADIUS));
            j->memory->shift_x_px[first + column] = j->focal_px * (float)(e.x - ideal.x * e.z);
            j->memory->shift_y_px[first + column] = j->focal_px * (float)(e.y - ideal.y * e.z);
            j->out->states[first + column] = open ? CELL_BLANK : CELL_UNSEEN;
        }
    }
    memset(j->memory->rises, 0, j->cell_count * sizeof(float));
}

/* Steps of at most a pixel at half size. They span the main plane and the known points where they
 * can, with most of the rest toward the camera, where the obstacles are. */
static void choose_range(const job *j, sweep_task *sweep)
{
    float longest_px2 = 0.0F;
    for (int i = 0; i < j->cell_count; i++)
        if (j->out->states[i] != CELL_UNSEEN)
            longest_px2 = max_float(sweep->shift_x_px[i] * sweep->shift_x_px[i] +
                                        sweep->shift_y_px[i] * sweep->shift_y_px[i],
                                    longest_px2);
    const vec3 plane = j->task->view.plane;
    const double step = fmin(2.0 / sqrt(longest_px2 + 1e-12), 0.02 * vec3_norm(plane));
    double steps[MAX_POINT_PAIRS] = {0};
    for (int i = 0; i < j->task->point_count; i++) {
        const vec3 point = j->task->points[i];
        const double excess = (1.0 - vec3_dot(plane, point)) / point.z;
        steps[i] = excess / fmax(1.0 + j->epipole.z * excess, 0.1) / step;
    }
    const double lowest = quantile(steps, j->task->point_count, 0.02);
    sweep->rise_step = (float)step;
    sweep->lowest_rise = (float)(step * floor(fmax(fmin(lowest - 8.0, -12.0), 8.0 - SWEEP_STEPS)));
}

/* Each cell's rise becomes the weighted mean of its neighbours, those across a step aside. Opposite
 * neighbours count alike, so that a slope stays as it is. */
ALIGHT_VECTORISED static void smooth_rises(const job *j)
{
    parallax_memory *m = j->memory;
    const int columns = j->grid.columns, end = j->cell_count - columns - 1;
    const int offsets[4] = {1, columns - 1, columns, columns + 1};
    memcpy(m->smoothed, m->rises, j->cell_count * sizeof(float));
    for (int i = columns + 1; i < end; i++) {
        const float shift_px2 =
            m->shift_x_px[i] * m->shift_x_px[i] + m->shift_y_px[i] * m->shift_y_px[i];
        float weight = m->weights[i] + 1e-9F, change = 0.0F;
        for (int k = 0; k < 4; k++) {
            const float bow = m->rises[i - offsets[k]] + m->rises[i + offsets[k]] - 2 * m->rises[i];
            const float pair = min_float(m->weights[i - offsets[k]], m->weights[i + offsets[k]]);
            const float used = bow * bow * shift_px2 < 16.0F ? pair : 0.0F;
            change += used * bow;
            weight += 2.0F * used;
        }
        m->smoothed[i] = m->rises[i] + change / weight;
    }
}

typedef struct {
    float correction, correlation, variance;
} window_fit;

static inline float energy_of(const float (*sums)[RELIEF_MAX_CELLS], int i)
{
    return sqrtf(sums[SUM_NEW][i] * sums[SUM_OLD][i]) + 1.0F;
}

static inline float correlation_of(const float (*sums)[RELIEF_MAX_CELLS], int i)
{
    return min_float(sums[SUM_SHARED][i] / energy_of(sums, i), 0.998F);
}

static inline window_fit fit_window(const float (*sums)[RELIEF_MAX_CELLS], int i, float pixel_count,
                                    float shift_px2)
{
    const float energy = energy_of(sums, i);
    /* Texture that runs along the shift, or none, holds nothing. */
    const float stiffness = max_float(sums[SUM_STIFFNESS][i], 1e-3F * energy * shift_px2 + 1e-20F);
    const float reach = 1.0F / sqrtf(shift_px2 + 1e-20F);
    const float correction = clamp_float(sums[SUM_PULL][i] / stiffness, -reach, reach);
    const float correlation = correlation_of(sums, i);
    const float miss_variance = 2.0F * (1.0F - correlation) * energy / pixel_count;
    return (window_fit){correction, correlation,
                        pixels_per_sample * miss_variance / stiffness +
                            noise_floor_px * noise_floor_px * reach * reach};
}

/* Corrects the rises, and leaves their variances in out->sigmas: negative where nothing matched. */
ALIGHT_VECTORISED static void correct_rises(cell_grid grid, parallax_memory *restrict m,
                                            const uint8_t *restrict states,
                                            float *restrict variances)
{
    const int first = grid.columns + 1, end = grid.columns * grid.rows - first;
    for (int i = first; i < end; i++) {
        const float shift_px2 =
            m->shift_x_px[i] * m->shift_x_px[i] + m->shift_y_px[i] * m->shift_y_px[i];
        const window_fit narrow = fit_window(m->sums.narrow, i, 64.0F, shift_px2);
        const window_fit wide = fit_window(m->sums.wide, i, 256.0F, shift_px2);
        /* Each is positive where it holds: on NEON, a mix of conditions would not vectorise. */
        const float narrow_margin =
            min_float(narrow.correlation - least_correlation, 0.1F - narrow.variance * shift_px2);
        const float wide_margin = min_float(wide.correlation - least_wide_correlation,
                                            narrow.correlation - least_inner_correlation);
        const float seen = (float)min_int(states[i], 1);
        const float margin = seen * max_float(narrow_margin, wide_margin);
        /* The wide window lends a neighbour's depth, so it earns no smaller a deviation. */
        const float wide_variance = CELLS_PER_SAMPLE * wide.variance;
        const float variance = narrow_margin > 0.0F ? narrow.variance : wide_variance;
        m->rises[i] = m->smoothed[i] + (narrow_margin > 0.0F ? narrow.correction : wide.correction);
        variances[i] = margin > 0.0F ? variance : -1.0F;
        m->weights[i] = margin > 0.0F ? 1.0F : 0.05F * seen;
    }
}

static inline int unmatched_state(const parallax_memory *m, int i)
{
    const bool textured = m->sums.narrow[SUM_NEW][i] > 64.0F * textured_rms * textured_rms;
    return textured ? CELL_UNMATCHED : CELL_BLANK;
}

/* Leaves the main plane's inverse depths in the weights. */
ALIGHT_VECTORISED static void judge_cells(const job *j, parallax_memory *restrict m,
                                          relief *restrict out)
{
    const cell_grid grid = j->grid;
    const vec3 plane = j->task->view.plane;
    const float epipole_z = (float)j->epipole.z;
    const int count = j->cell_count;
    float *on_planes = m->weights;
    for (int row = 0, first = 0; row < grid.rows; row++, first += grid.columns) {
        for (int column = 0; column < grid.columns; column++) {
            on_planes[first + column] =
                (float)plane_inverse_depth(plane, cell_ideal(grid, column, row));
        }
    }
    for (int i = 0; i < count; i++) {
        const float on_plane = on_planes[i], w = on_plane + rise_to_excess(m->rises[i], epipole_z);
        const float gain = 1.0F - epipole_z * m->rises[i], variance = out->sigmas[i];
        const float sigma = sqrtf(max_float(variance, 0.0F)) / (gain * gain);
        const bool usable = (sigma < vaguest_relative_sigma * w) & (w > 0.2F * on_plane);
        const int precision = sigma < worst_relative_sigma * w ? CELL_MEASURED : CELL_VAGUE;
        const int matched = usable ? precision : CELL_UNSEEN, unmatched = unmatched_state(m, i);
        const int state = variance >= 0.0F ? matched : unmatched;
        out->states[i] = (out->states[i] != CELL_UNSEEN) * state;
        out->inverse_depths[i] = (usable & (variance >= 0.0F)) ? w : on_plane;
        out->sigmas[i] = sigma;
        out->likeness_percent[i] =
            (uint8_t)(int)(100.0F * max_float(correlation_of(m->sums.narrow, i), 0.0F));
    }
}

/* Noise correlates here and there by chance; a real thing is a few cells wide at one depth. */
ALIGHT_VECTORISED static void drop_specks(cell_grid grid, parallax_memory *restrict m,
                                          uint8_t *restrict states)
{
    const int columns = grid.columns, count = columns * grid.rows;
    for (int i = 0; i < count; i++) {
        const float gap = states[i] <= CELL_VAGUE ? -INFINITY : INFINITY, rise = m->rises[i];
        m->smoothed[i] = states[i] == CELL_MEASURED ? rise : gap;
    }
    for (int i = 2 * columns + 2; i < count - 2 * columns - 2; i++) {
        const float shift_px2 =
            m->shift_x_px[i] * m->shift_x_px[i] + m->shift_y_px[i] * m->shift_y_px[i];
        int alike = 0, unseen = 0;
#pragma GCC unroll 25
        for (int k = 0; k < 25; k++) {
            const float apart = m->smoothed[i + (k / 5 - 2) * columns + k % 5 - 2] - m->rises[i];
            alike += apart * apart * shift_px2 < 16.0F;
            unseen += apart == -INFINITY;
        }
        const int unmatched = unmatched_state(m, i);
        const int doubted = unseen > 25 / 3 ? CELL_VAGUE : unmatched;
        states[i] = ((states[i] == CELL_MEASURED) & (alike < 11)) ? doubted : states[i];
    }
}

/* Positive floats are in the order of their bits, and the greatest of integers vectorises. */
ALIGHT_VECTORISED static float find_nearest_ratio(const relief *ground, const float *on_planes)
{
    union {
        float value;
        int32_t bits;
    } most = {1.0F}, ratio;
    for (int i = 0; i < ground->grid.columns * ground->grid.rows; i++) {
        ratio.value = ground->inverse_depths[i] / on_planes[i];
        most.bits = max_int(most.bits, (ground->states[i] == CELL_MEASURED) * ratio.bits);
    }
    return most.value;
}

static job job_of(parallax_memory *memory)
{
    const parallax_task *task = &memory->task;
    const rigid old_from_new = task->view.best.old_from_new;
    const mat3 h =
        mat3_add_outer(old_from_new.rotation, old_from_new.translation, task->view.plane);
    const cell_grid grid = memory->out->grid;
    return (job){task,
                 memory,
                 memory->out,
                 grid,
                 grid.columns * grid.rows,
                 (float)task->optics.camera.fx_px,
                 mat3_apply(mat3_inverse(h), old_from_new.translation)};
}

void parallax_start(parallax_memory *memory, const parallax_task *task, relief *out)
{
    const alight_camera *camera = &task->optics.camera;
    memory->task = *task;
    memory->task.points = memcpy(memory->points, task->points, task->point_count * sizeof(vec3));
    memory->out = out;
    out->grid = (cell_grid){
        camera->width_px / MESH_PITCH_PX + 1,
        camera->height_px / MESH_PITCH_PX + 1,
        {(-0.5 - camera->cx_px) / camera->fx_px, (-0.5 - camera->cy_px) / camera->fx_px},
        MESH_PITCH_PX / camera->fx_px};
}

void parallax_align(parallax_memory *memory)
{
    const job j = job_of(memory);
    const pyramid *old_detail = j.task->old_detail, *new_detail = j.task->new_detail;
    sweep_task *search = &memory->search;
    lay_out_cells(&j);
    mesh positions = project_mesh(&j, j.task->view.best.old_from_new, memory->rises);
    drop_unseen(&j, positions, true);
    *search = (sweep_task){
        .old_half = warp_by_mesh(old_detail->levels[1], 1, positions, memory->old_pixels),
        .columns = j.grid.columns,
        .rows = j.grid.rows,
        .states = j.out->states,
        .shift_x_px = memory->shift_x_px,
        .shift_y_px = memory->shift_y_px};
    positions = project_mesh(&j, rigid_identity(), memory->rises);
    drop_unseen(&j, positions, true);
    search->new_half = warp_by_mesh(new_detail->levels[1], 1, positions, memory->new_pixels);
    choose_range(&j, search);
    sweep_start(search, &memory->sweep);
    memory->new_image = warp_by_mesh(new_detail->levels[0], 0, positions, memory->new_pixels);
    for (int i = 0; i < j.cell_count; i++)
        memory->weights[i] = j.out->states[i] == CELL_UNSEEN ? 0.0F : 1.0F;
}

void parallax_refine(parallax_memory *memory, int pass)
{
    const job j = job_of(memory);
    smooth_rises(&j);
    const mesh positions = project_mesh(&j, j.task->view.best.old_from_new, memory->smoothed);
    const grey old_image =
        warp_by_mesh(j.task->old_detail->levels[0], 0, positions, memory->old_pixels);
    correlate_windows(memory->new_image, old_image, j.grid, memory->shift_x_px, memory->shift_y_px,
                      &memory->sums);
    correct_rises(j.grid, memory, j.out->states, j.out->sigmas);
    if (pass < REFINEMENTS - 1)
        return;
    drop_unseen(&j, positions, false);
    judge_cells(&j, memory, j.out);
    drop_specks(j.grid, memory, j.out->states);
    j.out->nearest_ratio = find_nearest_ratio(j.out, memory->weights);
}
