#include "sim/render/renderer.h"

#include "base/status.h"
#include "sim/render/occlusion.h"
#include "sim/render/shade.h"

struct sim_renderer {
    sim_film film;
    float *openness;
    uint32_t *facet;
    uint32_t *edge;
    void *planes;
    camera_view view;
    occlusion_grid occlusion;
    /* The frame in hand. */
    const sim_scene *scene;
    sky_model sky;
    render_quality quality;
};

sim_renderer *renderer_new(void)
{
    return g_new0(sim_renderer, 1);
}

void renderer_free(sim_renderer *renderer)
{
    view_clear(&renderer->view);
    occlusion_clear(&renderer->occlusion);
    g_aligned_free(renderer->planes);
    g_free(renderer);
}

static void shape_film(sim_renderer *renderer, int width_px, int height_px)
{
    sim_film *film = &renderer->film;
    if (film->width_px == width_px && film->height_px == height_px)
        return;
    /* Rows and planes are an odd number of cache lines long, so they fall in different sets. */
    const int stride = ((width_px + LANES - 1) / LANES | 1) * LANES;
    const size_t size = (size_t)stride * (size_t)((height_px + TILE_PX) | 1);
    g_aligned_free(renderer->planes);
    float *planes = renderer->planes = g_aligned_alloc0(11 * size, sizeof(float), 64);
    *film = (sim_film){width_px, height_px, stride, .depth_m = planes + 6 * size,
                       .object = (void *)(planes + 7 * size)};
    for (size_t k = 0; k < 3; k++) {
        film->light[k] = planes + k * size;
        film->normal[k] = planes + (3 + k) * size;
    }
    renderer->openness = planes + 8 * size;
    renderer->facet = (void *)(planes + 9 * size);
    renderer->edge = (void *)(planes + 10 * size);
}

/* All that is stored is four bytes wide. */
static void store_tile(void *corner, int stride, const void *lanes)
{
    for (int row = 0; row < TILE_PX; row++)
        memcpy((float *)corner + row * stride, (const float *)lanes + row * TILE_PX,
               TILE_PX * sizeof(float));
}

ALIGHT_VECTORISED static void expose_tile(sim_renderer *renderer, int left, int top)
{
    _Alignas(64) float x_px[LANES], y_px[LANES], openness[LANES], depth_m[LANES];
    EACH_LANE {
        x_px[i] = (float)(left + (i & 3));
        y_px[i] = (float)(top + (i >> 2));
        openness[i] = 1;
    }
    ray_packet rays;
    hit_packet hits;
    lanes3 light, normal;
    view_rays(&renderer->view, x_px, y_px, 1, &rays);
    rays.is_tile = true;
    hits_find(renderer->scene, &rays, &hits);
    if (renderer->quality != QUALITY_DRAFT)
        occlusion_in_tile(&renderer->occlusion, left / TILE_PX, top / TILE_PX, hits.distance_m,
                          openness);
    shade(renderer->scene, &renderer->sky, &rays, &hits, openness, &light);
    EACH_LANE {
        const bool sky = hits.material[i] < 0;
        const float along_m = hits.distance_m[i] * rays.depth_per_m[i];
        depth_m[i] = sky ? INFINITY : along_m;
        set_lane(&normal, i, f3_scale(lane(&hits.face_normal, i), sky ? 0.0F : 1.0F));
    }
    const sim_film *film = &renderer->film;
    const int stride = film->stride, at = top * stride + left;
    store_tile(film->light[0] + at, stride, light.x);
    store_tile(film->light[1] + at, stride, light.y);
    store_tile(film->light[2] + at, stride, light.z);
    store_tile(film->normal[0] + at, stride, normal.x);
    store_tile(film->normal[1] + at, stride, normal.y);
    store_tile(film->normal[2] + at, stride, normal.z);
    store_tile(film->depth_m + at, stride, depth_m);
    store_tile(film->object + at, stride, hits.object);
    store_tile(renderer->openness + at, stride, openness);
    store_tile(renderer->facet + at, stride, hits.facet);
}

/* Marks both pixels of each pair, `step` apart, that differ in facet and plainly in colour.
 * Textures are filtered already, so a contrast within one facet needs no more rays. */
ALIGHT_VECTORISED static void mark_edges(sim_renderer *renderer, int first, int count, int step)
{
    const float *red = renderer->film.light[0], *green = renderer->film.light[1];
    const float *blue = renderer->film.light[2];
    const uint32_t *facet = renderer->facet;
    const float floor = 0.03F * sky_daylight(&renderer->sky).y;
    for (int start = first; start < first + count; start += LANES) {
        _Alignas(64) uint32_t differs[LANES];
        EACH_LANE {
            const int a = start + i, b = a + step;
            const float change =
                fabsf(red[a] - red[b]) + fabsf(green[a] - green[b]) + fabsf(blue[a] - blue[b]);
            const float sum = red[a] + red[b] + green[a] + green[b] + blue[a] + blue[b];
            differs[i] =
                (a < first + count) & (facet[a] != facet[b]) & (change > 0.12F * (sum + floor));
        }
        for (int side = 0; side < 2; side++) {
            uint32_t *edge = renderer->edge + start + side * step;
            EACH_LANE
                edge[i] |= differs[i];
        }
    }
}

/* Further samples that wait for a packet to fill. Each counts toward one or two pixels. */
typedef struct {
    _Alignas(64) float x_px[LANES];
    float y_px[LANES], openness[LANES];
    int pixel[LANES], neighbour[LANES]; /* places in the film; the second is -1 if there is none */
    int count;
    float weight, width_px;
} sample_batch;

static void trace_batch(sim_renderer *renderer, sample_batch *batch)
{
    for (int i = batch->count; i < LANES; i++) {
        batch->x_px[i] = batch->x_px[0];
        batch->y_px[i] = batch->y_px[0];
    }
    ray_packet rays;
    hit_packet hits;
    lanes3 light;
    view_rays(&renderer->view, batch->x_px, batch->y_px, batch->width_px, &rays);
    hits_find(renderer->scene, &rays, &hits);
    shade(renderer->scene, &renderer->sky, &rays, &hits, batch->openness, &light);
    const float *const channels[] = {light.x, light.y, light.z};
    for (int k = 0; k < 3; k++)
        for (int i = 0; i < batch->count; i++) {
            renderer->film.light[k][batch->pixel[i]] += batch->weight * channels[k][i];
            if (batch->neighbour[i] >= 0)
                renderer->film.light[k][batch->neighbour[i]] += batch->weight * channels[k][i];
        }
    batch->count = 0;
}

static void add_sample(sim_renderer *renderer, sample_batch *batch, float x_px, float y_px,
                       int pixel, int neighbour)
{
    const int i = batch->count++;
    batch->x_px[i] = x_px;
    batch->y_px[i] = y_px;
    batch->openness[i] = renderer->openness[pixel];
    batch->pixel[i] = pixel;
    batch->neighbour[i] = neighbour;
    if (batch->count == LANES)
        trace_batch(renderer, batch);
}

static void scale_pixel(const sim_film *film, int at, float factor)
{
    for (int k = 0; k < 3; k++)
        film->light[k][at] *= factor;
}

/* A sample on each side of the pixel, in a turned square that neighbours mirror so as to share them
 * (Akenine-Moller's FLIPQUAD). A shared one is traced by the later pixel, when both are scaled. */
static void sample_sides(sim_renderer *renderer, sample_batch *batch, int x, int y)
{
    const sim_film *film = &renderer->film;
    const uint32_t *edge = renderer->edge;
    const int at = y * film->stride + x, above = at - film->stride;
    const float slant = (x + y) % 2 ? 1 / 6.0F : -1 / 6.0F;
    scale_pixel(film, at, 1 - 4 * batch->weight);
    add_sample(renderer, batch, x - 0.5F, y - slant, at, x > 0 && edge[at - 1] ? at - 1 : -1);
    add_sample(renderer, batch, x + slant, y - 0.5F, at, y > 0 && edge[above] ? above : -1);
    if (x + 1 == film->width_px || !edge[at + 1])
        add_sample(renderer, batch, x + 0.5F, y + slant, at, -1);
    if (y + 1 == film->height_px || !edge[at + film->stride])
        add_sample(renderer, batch, x - slant, y + 0.5F, at, -1);
}

static void smooth_edges(sim_renderer *renderer)
{
    const sim_film *film = &renderer->film;
    memset(renderer->edge, 0,
           (size_t)film->stride * (size_t)film->height_px * sizeof *renderer->edge);
    for (int y = 0; y < film->height_px; y++) {
        mark_edges(renderer, y * film->stride, film->width_px - 1, 1);
        if (y + 1 < film->height_px)
            mark_edges(renderer, y * film->stride, film->width_px, film->stride);
    }
    /* Down the columns of a band, so that a packet's samples lie close together. */
    sample_batch batch = {.weight = 0.17F, .width_px = 1};
    for (int top = 0; top < film->height_px; top += TILE_PX)
        for (int x = 0; x < film->width_px; x++) {
            const uint32_t *edge = renderer->edge + top * film->stride + x;
            if (!(edge[0] | edge[film->stride] | edge[2 * film->stride] | edge[3 * film->stride]))
                continue;
            for (int y = top; y < min_int(top + TILE_PX, film->height_px); y++)
                if (renderer->edge[y * film->stride + x])
                    sample_sides(renderer, &batch, x, y);
        }
    if (batch.count)
        trace_batch(renderer, &batch);
}

/* On a slanted lattice, where no two samples share a row or a column. */
static void smooth_everything(sim_renderer *renderer)
{
    const sim_film *film = &renderer->film;
    sample_batch batch = {.weight = 1.0F / (LANES + 1), .width_px = 0.6F};
    for (int y = 0; y < film->height_px; y++)
        for (int x = 0; x < film->width_px; x++) {
            scale_pixel(film, y * film->stride + x, batch.weight);
            for (int i = 0; i < LANES; i++)
                add_sample(renderer, &batch, x + (i - 7.5F) / 14,
                           y + ((5 * i + 2) % LANES - 7.5F) / 14, y * film->stride + x, -1);
        }
}

const sim_film *renderer_expose(sim_renderer *renderer, const sim_scene *scene,
                                const sim_shot *shot, render_quality quality, alight_error *error)
{
    const rigid *pose = &shot->world_from_camera;
    if (!(fabs(mat3_determinant(pose->rotation) - 1) < 1e-3 &&
          vec3_norm(pose->translation) < 1e6)) {
        alight_fail(error, ALIGHT_BAD_INPUT, "the camera has no pose in the world; give it one");
        return NULL;
    }
    if (view_aim(&renderer->view, shot, error))
        return NULL;
    shape_film(renderer, shot->camera.width_px, shot->camera.height_px);
    renderer->scene = scene;
    renderer->sky = sky_from_light(&shot->light);
    renderer->quality = quality;
    if (quality != QUALITY_DRAFT)
        occlusion_trace(&renderer->occlusion, scene, &renderer->view, renderer->sky.indoors);
    for (int top = 0; top < shot->camera.height_px; top += TILE_PX)
        for (int left = 0; left < shot->camera.width_px; left += TILE_PX)
            expose_tile(renderer, left, top);
    if (quality == QUALITY_NORMAL)
        smooth_edges(renderer);
    else if (quality == QUALITY_FINE)
        smooth_everything(renderer);
    return &renderer->film;
}
