#include "sim/render/renderer.h"

#include "base/status.h"
#include "sim/render/occlusion.h"
#include "sim/render/shade.h"

struct sim_renderer {
    sim_film film;
    float *openness;
    uint32_t *facet;
    uint8_t *edge;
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
        uint8_t differs[LANES];
        EACH_LANE {
            const int a = start + i, b = a + step;
            const float change =
                fabsf(red[a] - red[b]) + fabsf(green[a] - green[b]) + fabsf(blue[a] - blue[b]);
            const float sum = red[a] + red[b] + green[a] + green[b] + blue[a] + blue[b];
            differs[i] =
                (a < first + count) & (facet[a] != facet[b]) & (change > 0.12F * (sum + floor));
        }
        for (int side = 0; side < 2; side++) {
            uint8_t *edge = renderer->edge + start + side * step;
            EACH_LANE
                edge[i] |= differs[i];
        }
    }
}

/* Up to a packet of samples, shared evenly among pixels. */
typedef struct {
    int samples, count; /* for each pixel; pixels so far */
    int x[LANES], y[LANES];
} pixel_batch;

/* Adds samples on a slanted lattice, which shares no row or column, to the centre's. */
ALIGHT_VECTORISED static void refine(sim_renderer *renderer, pixel_batch *batch)
{
    static const float sparse[4][2] = {
        {-0.15F, -0.45F}, {0.45F, -0.15F}, {0.15F, 0.45F}, {-0.45F, 0.15F}};
    const sim_film *film = &renderer->film;
    const int samples = batch->samples;
    _Alignas(64) float x_px[LANES], y_px[LANES], openness[LANES];
    for (int i = 0; i < LANES; i++) {
        const bool dense = samples == LANES;
        const int pixel = dense ? 0 : min_int(i / 4, batch->count - 1);
        const int x = batch->x[pixel], y = batch->y[pixel];
        x_px[i] = x + (dense ? (i - 7.5F) / 14 : sparse[i % 4][0]);
        y_px[i] = y + (dense ? ((5 * i + 2) % LANES - 7.5F) / 14 : sparse[i % 4][1]);
        openness[i] = renderer->openness[y * film->stride + x];
    }
    ray_packet rays;
    hit_packet hits;
    lanes3 light;
    view_rays(&renderer->view, x_px, y_px, samples == LANES ? 0.5F : 1, &rays);
    hits_find(renderer->scene, &rays, &hits);
    shade(renderer->scene, &renderer->sky, &rays, &hits, openness, &light);
    const float *const channels[] = {light.x, light.y, light.z};
    for (int pixel = 0; pixel < batch->count; pixel++)
        for (int k = 0; k < 3; k++) {
            float *mean = film->light[k] + batch->y[pixel] * film->stride + batch->x[pixel];
            float sum = *mean;
            for (int i = 0; i < samples; i++)
                sum += channels[k][pixel * samples + i];
            *mean = sum / (samples + 1);
        }
    batch->count = 0;
}

static void smooth_edges(sim_renderer *renderer)
{
    const sim_film *film = &renderer->film;
    const bool everywhere = renderer->quality == QUALITY_FINE;
    memset(renderer->edge, everywhere, (size_t)film->stride * (size_t)film->height_px);
    for (int y = 0; y < film->height_px; y++) {
        mark_edges(renderer, y * film->stride, film->width_px - 1, 1);
        if (y + 1 < film->height_px)
            mark_edges(renderer, y * film->stride, film->width_px, film->stride);
    }
    /* Down the columns of a band, so that a packet's pixels lie close together. */
    pixel_batch batch = {.samples = everywhere ? LANES : 4};
    for (int top = 0; top < film->height_px; top += TILE_PX)
        for (int x = 0; x < film->width_px; x++)
            for (int y = top; y < min_int(top + TILE_PX, film->height_px); y++) {
                if (!renderer->edge[y * film->stride + x])
                    continue;
                batch.x[batch.count] = x;
                batch.y[batch.count++] = y;
                if (batch.count * batch.samples == LANES)
                    refine(renderer, &batch);
            }
    if (batch.count)
        refine(renderer, &batch);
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
    if (quality != QUALITY_DRAFT)
        smooth_edges(renderer);
    return &renderer->film;
}
