#include "render.h"
#include "dice.h"
#include "texture.h"
#include "trace.h"
#include <stdlib.h>
#include <string.h>

/* The cone around a unit axis that holds some rays. */
typedef struct {
    xyz axis;
    double cosine, sine; /* of its half angle */
} cone;

typedef struct {
    tile_vectors rays;
    cone bounds;
} lens_tile;

struct renderer {
    int width_px, height_px, columns, rows;
    size_t stride_bytes;
    double pixel_rad;
    lens_tile *tiles;
    uint8_t *grey, *colour;
};

static void *allocate(size_t bytes)
{
    void *memory = calloc(1, bytes);
    if (!memory)
        abort();
    return memory;
}

static void aim_tile(lens_tile *out, const alight_camera *camera, int shrink, int column, int row)
{
    xyz rays[TILE_RAYS];
    for (int i = 0; i < TILE_RAYS; i++) {
        const int x = column * TILE_SIDE + i % TILE_SIDE;
        const int y = row * TILE_SIDE + i / TILE_SIDE;
        rays[i] = optics_ray(camera, (x + 0.5) * shrink - 0.5, (y + 0.5) * shrink - 0.5);
        out->rays.x[i] = (float)rays[i].x;
        out->rays.y[i] = (float)rays[i].y;
        out->rays.z[i] = (float)rays[i].z;
    }
    const xyz axis = rays[(TILE_RAYS + TILE_SIDE) / 2];
    double cosine = 1;
    for (int i = 0; i < TILE_RAYS; i++)
        cosine = fmin(cosine, xyz_dot(axis, rays[i]));
    out->bounds = (cone){axis, cosine, sqrt(1 - cosine * cosine)};
}

renderer *render_create(const alight_camera *camera, int shrink)
{
    renderer *painter = allocate(sizeof *painter);
    painter->width_px = camera->width_px / shrink;
    painter->height_px = camera->height_px / shrink;
    painter->columns = (painter->width_px + TILE_SIDE - 1) / TILE_SIDE;
    painter->rows = (painter->height_px + TILE_SIDE - 1) / TILE_SIDE;
    painter->stride_bytes = (size_t)painter->columns * TILE_SIDE + 5;
    painter->pixel_rad = shrink / camera->fx_px;
    const size_t grey_bytes = painter->stride_bytes * painter->rows * TILE_SIDE;
    painter->grey = allocate(grey_bytes);
    painter->colour = allocate(3 * grey_bytes);
    painter->tiles = allocate(sizeof(lens_tile) * painter->columns * painter->rows);
    for (int i = 0; i < painter->columns * painter->rows; i++)
        aim_tile(&painter->tiles[i], camera, shrink, i % painter->columns, i / painter->columns);
    return painter;
}

void render_destroy(renderer *painter)
{
    free(painter->tiles);
    free(painter->grey);
    free(painter->colour);
    free(painter);
}

/* Whether a solid's bounding ball can reach into a cone with its tip at tip_m. */
static bool may_touch(const cone *bounds, xyz tip_m, const scene_solid *solid)
{
    const xyz offset_m = xyz_along(solid->centre_m, tip_m, -1);
    const double along_m = xyz_dot(offset_m, bounds->axis);
    const double reach_m = solid->radius_m + along_m * bounds->sine;
    const double aside_m2 = xyz_dot(offset_m, offset_m) - along_m * along_m;
    return reach_m > 0 && aside_m2 * bounds->cosine * bounds->cosine < reach_m * reach_m;
}

alight_image render_frame(renderer *painter, const scene *world, const alight_pose *pose,
                          render_exposure exposure)
{
    const viewpoint view = optics_viewpoint(pose);
    const double height_m = scene_ground_down_m(world, pose->north_m, pose->east_m) - pose->down_m;
    texture_settings settings = {.seed = world->seed,
                                 .ripple_seed = dice_mix(exposure.seed),
                                 .noise_seed = exposure.seed,
                                 .pixel_rad = (float)painter->pixel_rad,
                                 .coarsest_m = (float)(0.3 * height_m),
                                 .gain = (float)exposure.gain,
                                 .noise_grey = (float)exposure.noise_grey};
    for (int i = 0; i < painter->columns * painter->rows; i++) {
        tile rays;
        trace_aim(&rays, &view, &painter->tiles[i].rays);
        trace_ground(&rays, world);
        cone bounds = painter->tiles[i].bounds;
        bounds.axis = optics_to_world(&view, bounds.axis);
        for (int solid = 0; solid < world->solid_count; solid++)
            if (may_touch(&bounds, view.centre_m, &world->solids[solid]))
                trace_solid(&rays, &world->solids[solid]);

        uint8_t grey[TILE_RAYS];
        settings.noise_seed = dice_mix(settings.noise_seed + 1);
        texture_shade(&rays, &settings, grey);
        const size_t corner = i / painter->columns * painter->stride_bytes + i % painter->columns;
        for (size_t y = 0; y < TILE_SIDE; y++)
            memcpy(painter->grey + corner * TILE_SIDE + y * painter->stride_bytes,
                   grey + y * TILE_SIDE, TILE_SIDE);
    }
    return (alight_image){painter->grey, painter->width_px, painter->height_px,
                          painter->stride_bytes, ALIGHT_GREY8};
}

void render_smear(renderer *painter, int length_px)
{
    uint8_t *sharp = allocate(painter->stride_bytes);
    for (int y = 0; y < painter->height_px; y++) {
        uint8_t *row = painter->grey + y * painter->stride_bytes;
        memcpy(sharp, row, painter->stride_bytes);
        for (int x = 0; x < painter->width_px; x++) {
            int sum = 0;
            int count = 0;
            for (int from = x - length_px / 2; from <= x + length_px / 2; from++)
                if (from >= 0 && from < painter->width_px) {
                    sum += sharp[from];
                    count++;
                }
            row[x] = count ? (uint8_t)(sum / count) : sharp[x];
        }
    }
    free(sharp);
}

alight_image render_in_colour(renderer *painter)
{
    for (size_t i = 0; i < painter->stride_bytes * painter->height_px; i++) {
        painter->colour[3 * i] = (uint8_t)(painter->grey[i] * 3 / 4);
        painter->colour[3 * i + 1] = painter->grey[i];
        painter->colour[3 * i + 2] = (uint8_t)(painter->grey[i] / 2);
    }
    return (alight_image){painter->colour, painter->width_px, painter->height_px,
                          3 * painter->stride_bytes, ALIGHT_RGB8};
}
