#include "sim/render/occlusion.h"

/* Each point traces a quarter of the directions, and its neighbours the others. */
enum { DIRECTIONS = 16, PHASES = 4 };

/* Evenly spread over a sphere. Added to a normal, they have the cosine's distribution. */
static float3 sphere_point(int index)
{
    const double z = 1 - (2 * index + 1.0) / DIRECTIONS, angle = 2.399963 * index;
    return f3_from_vec3((vec3){sqrt(1 - z * z) * cos(angle), sqrt(1 - z * z) * sin(angle), z});
}

typedef struct {
    const sim_scene *scene;
    const camera_view *view;
    float3 directions[DIRECTIONS];
    float reach_m, lowest_z; /* what lies lower is ground, whose light is counted already */
} occlusion_job;

/* Every second point from this one, so that a packet's rays are parallel. */
static void trace_block(occlusion_grid *grid, const occlusion_job *job, int column, int row)
{
    _Alignas(64) float x_px[LANES], y_px[LANES], reach_m[LANES], open[LANES], openness[LANES];
    _Alignas(64) int at[LANES];
    EACH_LANE {
        const int x = min_int(column + 2 * (i % 4), grid->columns - 1);
        const int y = min_int(row + 2 * (i / 4), grid->rows - 1);
        at[i] = y * grid->columns + x;
        x_px[i] = (float)(x * TILE_PX);
        y_px[i] = (float)(y * TILE_PX);
        reach_m[i] = job->reach_m;
        openness[i] = 1;
    }
    ray_packet rays;
    hit_packet hits;
    view_rays(job->view, x_px, y_px, 1, &rays);
    hits_find(job->scene, &rays, &hits);
    for (int k = column % 2 + 2 * (row % 2); k < DIRECTIONS; k += PHASES) {
        const float3 offset = job->directions[k];
        const float share = 0.8F * PHASES / DIRECTIONS; /* what hides the sky is lit too */
        lanes3 direction;
        EACH_LANE {
            const float3 toward = f3_unit(f3_step(offset, lane(&hits.face_normal, i), 1.02F));
            set_lane(&direction, i, toward);
            open[i] = ((hits.material[i] >= 0) & (toward.z > job->lowest_z)) ? share : 0;
            openness[i] -= open[i];
        }
        hits_shadow(job->scene, &hits, &direction, reach_m, open);
        EACH_LANE
            openness[i] += open[i];
    }
    for (int i = 0; i < LANES; i++) {
        grid->distance_m[at[i]] = hits.distance_m[i];
        grid->traced[at[i]] = openness[i];
    }
}

static float likeness(float distance_m, float other_m)
{
    const float apart = (distance_m - other_m) * (distance_m - other_m);
    const float near = 1e-3F * distance_m * distance_m + 1e-12F;
    return near / (near + apart);
}

static void smooth_row(occlusion_grid *grid, int row)
{
    const int columns = grid->columns;
    for (int first = 0; first < columns; first += LANES) {
        _Alignas(64) float sum[LANES] = {0}, total[LANES] = {0};
        const float *own_m = grid->distance_m + row * columns + first;
        for (int dy = -1; dy <= 1; dy++)
            for (int dx = -1; dx <= 1; dx++) {
                const int at = clamp_int(row + dy, 0, grid->rows - 1) * columns + first + dx;
                const float tent = (float)((2 - abs(dx)) * (2 - abs(dy)));
                const float *other_m = grid->distance_m + at, *traced = grid->traced + at;
                EACH_LANE {
                    const bool inside = (unsigned)(first + dx + i) < (unsigned)columns;
                    const float weight = (inside ? tent : 0) * likeness(own_m[i], other_m[i]);
                    sum[i] += weight * traced[i];
                    total[i] += weight;
                }
            }
        float *openness = grid->openness + row * columns + first;
        EACH_LANE
            openness[i] = sum[i] / (total[i] + 1e-9F);
    }
}

ALIGHT_VECTORISED void occlusion_trace(occlusion_grid *grid, const sim_scene *scene,
                                       const camera_view *view, bool indoors)
{
    const int columns = (view->shot.camera.width_px + 2 * TILE_PX - 1) / TILE_PX;
    const int rows = (view->shot.camera.height_px + 2 * TILE_PX - 1) / TILE_PX;
    if (columns != grid->columns || rows != grid->rows) {
        occlusion_clear(grid);
        /* Each plane has a margin on both sides, for whole packets to read and write. */
        const int size = columns * rows + 2 * LANES;
        float *planes = g_new0(float, 3 * size);
        *grid = (occlusion_grid){columns, rows, planes + 2 * size + 1, planes + size, planes};
    }
    occlusion_job job = {scene, view, .reach_m = indoors ? 0.8F : 12, .lowest_z = indoors ? -1 : 0};
    for (int k = 0; k < DIRECTIONS; k++)
        job.directions[k] = sphere_point(k);
    for (int row = 0; row < rows; row += row % 2 ? 7 : 1)
        for (int column = 0; column < columns; column += column % 2 ? 7 : 1)
            trace_block(grid, &job, column, row);
    for (int row = 0; row < rows; row++)
        smooth_row(grid, row);
}

void occlusion_clear(occlusion_grid *grid)
{
    g_free(grid->openness);
    *grid = (occlusion_grid){0};
}

ALIGHT_VECTORISED void occlusion_in_tile(const occlusion_grid *grid, int column, int row,
                                         const float distance_m[LANES], float openness[LANES])
{
    const int at = row * grid->columns + column, below = at + grid->columns;
    const float *far_m = grid->distance_m, *open = grid->openness;
    EACH_LANE {
        const float s = (float)(i % TILE_PX) / TILE_PX, t = (float)(i >> 2) / TILE_PX;
        const float a = (1 - s) * (1 - t) * likeness(distance_m[i], far_m[at]);
        const float b = s * (1 - t) * likeness(distance_m[i], far_m[at + 1]);
        const float c = (1 - s) * t * likeness(distance_m[i], far_m[below]);
        const float d = s * t * likeness(distance_m[i], far_m[below + 1]);
        openness[i] =
            (a * open[at] + b * open[at + 1] + c * open[below] + d * open[below + 1] + 0.9e-3F) /
            (a + b + c + d + 1e-3F);
    }
}
