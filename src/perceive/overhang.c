#include "perceive/overhang.h"

#include "base/simd.h"

/* Texture that fails to match is mostly foliage, so it is given a tree's height even where nothing
 * that tall was measured. Rays are followed no higher than this share of the camera's height. */
static const double tree_height_m = 10.0, highest_share = 0.6;

enum {
    BLOB_CELLS = 13, /* of 5 by 5: smaller gaps are stones and noise */
    ZONES = 6        /* across and down the picture */
};

static vec3 facet_centre(const facet *face)
{
    vec3 centre = {0, 0, 0};
    for (int k = 0; k < HULL_POINTS; k++)
        centre = vec3_step(centre, face->hull[k], 1.0 / HULL_POINTS);
    return centre;
}

/* The largest good facet, unless one of the next few lies well below it; or -1. */
static int find_floor(const facet_set *faces, const uint8_t *facet_footings)
{
    int floor = -1;
    for (int i = 0, tried = 0; i < faces->count && tried < 6; i++) {
        if (facet_footings[i] != FOOTING_GOOD)
            continue;
        tried++;
        if (floor < 0 ||
            vec3_dot(faces->facets[floor].plane, facet_centre(&faces->facets[i])) > 1.2)
            floor = i;
    }
    return floor;
}

/* 1 where a cell is in a large unmeasured patch or on the grid's border. */
ALIGHT_VECTORISED static void find_blobs(const relief *ground, uint8_t *restrict blobs)
{
    const int c = ground->grid.columns, count = c * ground->grid.rows;
    const uint8_t *restrict states = ground->states;
    for (int i = 0; i < count; i++)
        blobs[i] = 1;
    for (int row = 2; row < ground->grid.rows - 2; row++) {
        uint8_t gaps[RELIEF_MAX_COLUMNS] = {0};
        for (int k = -2; k <= 2; k++)
            for (int i = 0; i < c; i++)
                gaps[i] += states[(row + k) * c + i] != CELL_MEASURED;
        for (int i = 2; i < c - 2; i++) {
            const uint8_t around = gaps[i - 2] + gaps[i - 1] + gaps[i] + gaps[i + 1] + gaps[i + 2];
            blobs[row * c + i] = (states[row * c + i] != CELL_MEASURED) & (around >= BLOB_CELLS);
        }
    }
}

/* Marks the floor under a cell's ray, from where it lands up to a share of the camera's height. */
static void mark_under_ray(cell_grid grid, int cell, vec3 floor, vec3 nadir, double share,
                           uint8_t *footings)
{
    const vec2 from = cell_ideal_at(grid, cell);
    const vec3 landing = plane_point(floor, from);
    const vec3 top = vec3_step(landing, vec3_sub(nadir, landing), share);
    if (!(landing.z > 0.0 && top.z > 0.0))
        return;
    const vec2 to = vec3_project(top);
    const int steps = (int)fmin(vec2_distance(from, to) / grid.pitch, RELIEF_MAX_COLUMNS);
    const vec2 step = {(to.x - from.x) / max_int(steps, 1), (to.y - from.y) / max_int(steps, 1)};
    for (int i = 1; i <= steps; i++) {
        const int under = cell_at(grid, (vec2){from.x + i * step.x, from.y + i * step.y});
        if (under >= 0 && footings[under] == FOOTING_GOOD)
            footings[under] = FOOTING_UNKNOWN;
    }
}

/* Tall things come in groups: what is unseen is taken to be as tall as what was measured in its
 * zone or the next. Heights are shares of the camera's. */
static void find_tallest(const sheet *layer, vec3 floor, double tallest[ZONES][ZONES])
{
    const cell_grid grid = layer->ground.grid;
    for (int row = 0; row < grid.rows; row += 2) {
        for (int column = 0; column < grid.columns; column += 2) {
            const int cell = row * grid.columns + column;
            if (layer->faces.labels[cell] == NO_REGION)
                continue;
            const double share = 1.0 - plane_inverse_depth(floor, cell_ideal(grid, column, row)) /
                                           layer->ground.inverse_depths[cell];
            const int zone_x = column * ZONES / grid.columns, zone_y = row * ZONES / grid.rows;
            for (int y = max_int(zone_y - 1, 0); share > 0.02 && y < min_int(zone_y + 2, ZONES);
                 y++)
                for (int x = max_int(zone_x - 1, 0); x < min_int(zone_x + 2, ZONES); x++)
                    tallest[y][x] = share > tallest[y][x] ? share : tallest[y][x];
        }
    }
}

void overhang_mark(const frame_view *view, const sheet *layer, const uint8_t *facet_footings,
                   uint8_t *footings)
{
    const facet_set *faces = &layer->faces;
    const int floor_index = find_floor(faces, facet_footings);
    if (floor_index < 0)
        return;
    const vec3 floor = faces->facets[floor_index].plane, down = view_down_sheet(view, layer);
    const double height = 1.0 / vec3_dot(floor, down);
    const double tree_share = tree_height_m / view->metres_per_unit / height;
    double tallest[ZONES][ZONES] = {{0}};
    find_tallest(layer, floor, tallest);

    const relief *ground = &layer->ground;
    const int c = ground->grid.columns;
    ASSUME(c > 0);
    uint8_t blobs[RELIEF_MAX_CELLS];
    find_blobs(ground, blobs);
    for (int i = c + 1; i < c * (ground->grid.rows - 1) - 1; i++) {
        if (!blobs[i] || (blobs[i - 1] & blobs[i + 1] & blobs[i - c] & blobs[i + c]))
            continue;
        const double share = fmax(tallest[i / c * ZONES / ground->grid.rows][i % c * ZONES / c],
                                  ground->states[i] == CELL_UNMATCHED ? tree_share : 0.0);
        mark_under_ray(ground->grid, i, floor, vec3_scale(down, height), fmin(share, highest_share),
                       footings);
    }
}
