#include "motion/polish.h"

#include "base/cholesky.h"
#include "base/simd.h"
#include "base/statistics.h"
#include "image/pyramid.h"

#include <string.h>

/* A block is the pixels between four cells. The unknowns are the plane's two gradients, and a shift
 * that takes up the chain's small error in the older picture's pose. */
enum {
    BLOCK_PX = MESH_PITCH_PX * MESH_PITCH_PX,
    MAX_BLOCKS = GREY_MAX_SIDE_PX / BLOCK_PX,
    LEAST_BLOCKS = 8,
    UNKNOWNS = 4,
    MAX_STEPS = 6
};

static const double good_enough_rad = 0.25 * RAD_PER_DEG;
static const double least_facet_likeness_percent = 75.0; /* foliage gains nothing */
static const double least_likeness = 0.6, pixels_per_sample = 5.0;
/* Detail this strong is often a ridge cap or a gutter, off the plane: it gains no more weight. */
static const double edge_rms = 30.0;

/* Pixel k of block b is at k * count + b, so that sums over a block vectorise across blocks. */
typedef struct {
    int count;
    float x[GREY_MAX_SIDE_PX], y[GREY_MAX_SIDE_PX]; /* ideal */
    float value[GREY_MAX_SIDE_PX], dx[GREY_MAX_SIDE_PX], dy[GREY_MAX_SIDE_PX];
    float xx[MAX_BLOCKS], xy[MAX_BLOCKS], yy[MAX_BLOCKS]; /* each block's products of dx and dy */
    vec2 centres[MAX_BLOCKS], middle;
} cutout;

typedef struct {
    float pull_x[MAX_BLOCKS], pull_y[MAX_BLOCKS];
    float miss2[MAX_BLOCKS], energy[MAX_BLOCKS], outside[MAX_BLOCKS];
} block_sums;

typedef struct {
    vec3 plane;
    vec2 shift; /* ideal */
    double sigma_rad;
} plane_estimate;

static void cut_out(const polish_task *task, const int32_t *blocks, int block_count, cutout *out)
{
    const int width_px = task->detail.width_px;
    const double pixel = task->grid.pitch / MESH_PITCH_PX;
    out->count = min_int(block_count, MAX_BLOCKS);
    out->middle = (vec2){0, 0};
    for (int b = 0; b < out->count; b++) {
        const int cell = blocks[b * block_count / out->count];
        const int column = cell % task->grid.columns, row = cell / task->grid.columns;
        const vec2 corner = cell_ideal(task->grid, column, row);
        out->centres[b] =
            (vec2){corner.x + 0.5 * task->grid.pitch, corner.y + 0.5 * task->grid.pitch};
        out->middle.x += out->centres[b].x / out->count;
        out->middle.y += out->centres[b].y / out->count;
        float xx = 0.0F, xy = 0.0F, yy = 0.0F;
#pragma GCC unroll 16
        for (int k = 0; k < BLOCK_PX; k++) {
            const int u = k % MESH_PITCH_PX, v = k / MESH_PITCH_PX, i = k * out->count + b;
            const uint8_t *p = grey_row(task->detail, row * MESH_PITCH_PX + v) +
                               (ptrdiff_t)column * MESH_PITCH_PX + u;
            out->x[i] = (float)(corner.x + (u + 0.5) * pixel);
            out->y[i] = (float)(corner.y + (v + 0.5) * pixel);
            out->value[i] = (float)(p[0] - DETAIL_ZERO);
            out->dx[i] = 0.5F * (float)(p[1] - p[-1]);
            out->dy[i] = 0.5F * (float)(p[width_px] - p[-width_px]);
            xx += out->dx[i] * out->dx[i];
            xy += out->dx[i] * out->dy[i];
            yy += out->dy[i] * out->dy[i];
        }
        out->xx[b] = xx;
        out->xy[b] = xy;
        out->yy[b] = yy;
    }
}

ALIGHT_VECTORISED static void compare(const polish_task *task, const cutout *restrict c,
                                      const past_key *past, const plane_estimate *guess,
                                      block_sums *restrict sums)
{
    float x[GREY_MAX_SIDE_PX] = {0}, y[GREY_MAX_SIDE_PX] = {0};
    uint8_t seen[GREY_MAX_SIDE_PX];
    const mat3 h =
        mat3_add_outer(past->past_from_key.rotation, past->past_from_key.translation, guess->plane);
    const int count = c->count;
    for (int i = 0; i < count * BLOCK_PX; i++) {
        const vec2 ideal =
            homography_apply(h, (vec2){c->x[i] + guess->shift.x, c->y[i] + guess->shift.y});
        x[i] = (float)ideal.x;
        y[i] = (float)ideal.y;
    }
    lens_pixels(task->optics, x, y, count * BLOCK_PX);
    warp_sample(past->detail, x, y, count * BLOCK_PX, seen);
    const float last_x = (float)past->detail.width_px - 4.0F,
                last_y = (float)past->detail.height_px - 4.0F;
    *sums = (block_sums){0};
    for (int first = 0; first < count * BLOCK_PX; first += count) {
        for (int b = 0; b < count; b++) {
            const int i = first + b;
            const float old = (float)(seen[i] - DETAIL_ZERO), miss = c->value[i] - old;
            sums->pull_x[b] += miss * c->dx[i];
            sums->pull_y[b] += miss * c->dy[i];
            sums->miss2[b] += miss * miss;
            sums->energy[b] += old * old + c->value[i] * c->value[i];
            sums->outside[b] +=
                ((x[i] > 3.0F) & (x[i] < last_x) & (y[i] > 3.0F) & (y[i] < last_y)) ? 0.0F : 1.0F;
        }
    }
}

/* The median block's correlation; 0 if too few blocks are in the older picture. */
static double typical_likeness(const block_sums *sums, int count, double *miss2)
{
    double likenesses[MAX_BLOCKS], misses[MAX_BLOCKS];
    int inside = 0;
    for (int b = 0; b < count; b++) {
        likenesses[inside] = 1.0 - sums->miss2[b] / (sums->energy[b] + 1.0);
        misses[inside] = sums->miss2[b];
        inside += sums->outside[b] == 0.0F;
    }
    if (inside < max_int(LEAST_BLOCKS, count / 2))
        return 0.0;
    *miss2 = quantile(misses, inside, 0.5) + BLOCK_PX;
    return quantile(likenesses, inside, 0.5);
}

/* One Gauss-Newton step. Returns how far it moved the plane, in its deviations, or NAN. */
static double improve(const polish_task *task, const cutout *c, const past_key *past,
                      plane_estimate *guess, double *likeness)
{
    block_sums sums;
    double typical_miss2 = 0.0, information[UNKNOWNS * UNKNOWNS] = {0}, step[UNKNOWNS] = {0};
    compare(task, c, past, guess, &sums);
    *likeness = typical_likeness(&sums, c->count, &typical_miss2);
    const rigid pose = past->past_from_key;
    const vec3 e =
        mat3_apply(mat3_inverse(mat3_add_outer(pose.rotation, pose.translation, guess->plane)),
                   pose.translation);
    const double focal_px = MESH_PITCH_PX / task->grid.pitch;
    for (int b = 0; b < c->count && *likeness > 0.0; b++) {
        /* A block that misses by far more than most is off the plane, or hidden. */
        const double excess = sums.miss2[b] / (1.5 * typical_miss2);
        const double weight = (sums.outside[b] == 0.0F) * BLOCK_PX /
                              (pixels_per_sample * typical_miss2 * (1.0 + excess * excess)) /
                              (1.0 + sums.energy[b] / (2 * BLOCK_PX * square(edge_rms)));
        const vec2 m = c->centres[b], arm = {m.x - c->middle.x, m.y - c->middle.y};
        const vec2 line = {focal_px * (e.x - m.x * e.z), focal_px * (e.y - m.y * e.z)};
        const vec2 moves[UNKNOWNS] = {{focal_px, 0},
                                      {0, focal_px},
                                      {line.x * arm.x, line.y * arm.x},
                                      {line.x * arm.y, line.y * arm.y}};
        for (int p = 0; p < UNKNOWNS; p++) {
            const vec2 stiff = {c->xx[b] * moves[p].x + c->xy[b] * moves[p].y,
                                c->xy[b] * moves[p].x + c->yy[b] * moves[p].y};
            step[p] += weight * (sums.pull_x[b] * moves[p].x + sums.pull_y[b] * moves[p].y);
            for (int q = 0; q <= p; q++)
                information[p * UNKNOWNS + q] +=
                    weight * (stiff.x * moves[q].x + stiff.y * moves[q].y);
        }
    }
    if (!cholesky_factor(information, UNKNOWNS))
        return NAN;
    cholesky_solve(information, UNKNOWNS, step);
    /* Noise in the gradients passes for texture, in this proportion. */
    const double gain = 1.0 / fmax(*likeness, 0.6);
    const vec3 before = guess->plane;
    guess->shift = (vec2){guess->shift.x + gain * step[0], guess->shift.y + gain * step[1]};
    guess->plane = vec3_step(
        before, (vec3){step[2], step[3], -step[2] * c->middle.x - step[3] * c->middle.y}, gain);
    double variance = 0.0;
    for (int p = 2; p < UNKNOWNS; p++) {
        double error[UNKNOWNS] = {0};
        error[p] = gain;
        cholesky_back_substitute(information, UNKNOWNS, error);
        const vec3 off = {error[2], error[3], -error[2] * c->middle.x - error[3] * c->middle.y};
        variance += square(vec3_angle_rad(guess->plane, vec3_add(guess->plane, off)));
    }
    guess->sigma_rad = sqrt(variance);
    return fmax(vec3_angle_rad(before, guess->plane) / guess->sigma_rad,
                focal_px * hypot(step[0], step[1]) / 0.15);
}

static void polish_facet(const polish_task *task, const cutout *c, facet *face)
{
    plane_estimate guess = {face->plane, {0, 0}, 0.0};
    for (int age = 0; age < task->history->count; age++) {
        const past_key *past = history_key(task->history, age);
        plane_estimate next = guess;
        double moved = INFINITY, likeness = 0.0;
        for (int step = 0; step < MAX_STEPS && moved > 0.35; step++)
            moved = improve(task, c, past, &next, &likeness);
        /* A repeating pattern can lock on one repeat off, at another slope. */
        if (!(moved < 1.0 && likeness > least_likeness &&
              vec3_angle_rad(next.plane, face->plane) <
                  4.0 * hypot(face->fit_sigma_rad, next.sigma_rad) + 0.02))
            return;
        guess = next;
        if (next.sigma_rad < face->fit_sigma_rad || age == 0) {
            face->plane = next.plane;
            face->fit_sigma_rad = next.sigma_rad;
        }
        if (face->fit_sigma_rad < good_enough_rad)
            return;
    }
}

void polish_list_blocks(cell_grid grid, const facet_set *faces, polish_list *list)
{
    int *ends = memset(list->ends, 0, sizeof list->ends);
    const uint8_t *labels = faces->labels;
    const int c = grid.columns;
    bool wanted[NO_REGION + 1] = {0};
    for (int f = 0; f < faces->count; f++)
        wanted[f] = faces->facets[f].fit_sigma_rad > good_enough_rad &&
                    faces->facets[f].likeness_percent > least_facet_likeness_percent;
    for (int pass = 0; pass < 2; pass++) {
        for (int first = 0, end = 0; first < c * (grid.rows - 1); first = end) {
            const int f = labels[first];
            end = region_run_end(labels, first, c * (grid.rows - 1));
            for (int i = first; i < end - 1 && wanted[f]; i++) {
                if (labels[i + c] != f || labels[i + c + 1] != f)
                    continue;
                if (pass == 0)
                    ends[f + 1]++;
                else
                    list->cells[ends[f]++] = i;
            }
        }
        for (int f = 0; pass == 0 && f < faces->count; f++)
            ends[f + 1] += ends[f];
    }
}

void polish_facets(const polish_task *task, const polish_list *list, int part, facet_set *faces)
{
    cutout c = {0};
    for (int f = part; f < faces->count; f += POLISH_PARTS) {
        const int first = f ? list->ends[f - 1] : 0;
        if (list->ends[f] - first < LEAST_BLOCKS)
            continue;
        cut_out(task, list->cells + first, list->ends[f] - first, &c);
        polish_facet(task, &c, &faces->facets[f]);
    }
}
