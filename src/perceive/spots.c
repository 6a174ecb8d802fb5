#include "perceive/spots.h"

#include "perceive/verdict.h"

#include <string.h>

enum {
    STRAIGHT = 5, /* chamfer distances between cells */
    DIAGONAL = 7,
    LEAST_RADIUS_CELLS =
        3, /* a smaller disc has too few measurements, whatever its size in metres */
    FIT_RADIUS_CELLS = 12,
    TILE_CELLS = 6,
    MAX_TRIES = 3 * SPOTS_PER_SHEET,
};

static const double shown_share = 0.6; /* of its height: matching flattens a small obstacle */
static const double kept_share = 1.1; /* of the landing radius, by a pinned spot that is in doubt */

/* Each good cell's distance from the nearest other. The grid's border is never good. */
static void find_distances(cell_grid grid, const uint8_t *footings, uint16_t *distances)
{
    const int c = grid.columns, count = c * grid.rows;
    memset(distances, 0, count * sizeof *distances);
    for (int i = c + 1; i < count - c - 1; i++)
        if (footings[i] == FOOTING_GOOD)
            distances[i] = min_int(min_int(distances[i - 1], distances[i - c]) + STRAIGHT,
                                   min_int(distances[i - c - 1], distances[i - c + 1]) + DIAGONAL);
    for (int i = count - c - 2; i > c; i--)
        if (distances[i])
            distances[i] =
                min_int(distances[i],
                        min_int(min_int(distances[i + 1], distances[i + c]) + STRAIGHT,
                                min_int(distances[i + c + 1], distances[i + c - 1]) + DIAGONAL));
}

/* The cells on a surface within reach of a cell, every `stride`th. */
static plane_sums sum_disc(const sheet *layer, int cell, int reach, int stride)
{
    const relief *ground = &layer->ground;
    const int columns = ground->grid.columns, column = cell % columns, row = cell / columns;
    plane_sums sums = {0};
    for (int j = max_int(row - reach, 0); j <= min_int(row + reach, ground->grid.rows - 1);
         j += stride) {
        for (int i = max_int(column - reach, 0); i <= min_int(column + reach, columns - 1);
             i += stride) {
            const int other = j * columns + i;
            if (layer->faces.labels[other] != NO_REGION &&
                square(i - column) + square(j - row) <= square(reach) + 1.0)
                plane_sums_add(&sums, cell_ideal(ground->grid, i, j), ground->inverse_depths[other],
                               1.0 / square(ground->sigmas[other]));
        }
    }
    return sums;
}

bool spots_touchdown_fails(const frame_view *view, const sheet *layer, int cell, int reach,
                           double motion_sigma_rad)
{
    const plane_sums sums = sum_disc(layer, cell, reach, 1 + reach / 16);
    const vec3 plane = plane_fit(&sums);
    const estimate slope_deg = verdict_slope_deg(
        view, layer, plane, hypot(facet_fit_sigma_rad(&sums, plane), motion_sigma_rad));
    const double per_w_m = view->metres_per_unit * sums.weight / (sums.w * vec3_norm(plane));
    const roughness rough_m =
        facet_roughness(plane_misfit(&sums, plane) / sums.weight * square(per_w_m),
                        sums.count / sums.weight * square(per_w_m), sums.count);
    return verdict_against(slope_deg, view->limits->max_slope_deg) == ALIGHT_UNSAFE ||
           verdict_against((estimate){rough_m.rms, rough_m.sigma}, view->limits->max_roughness_m) ==
               ALIGHT_UNSAFE;
}

static double headroom(const frame_view *view, const sheet *layer, vec3 centre)
{
    return fmax(2.0 * view->limits->max_obstacle_m / view->metres_per_unit, 0.02 * centre.z) +
           3.0 * layer->drift_sigma;
}

/* From high up the landing disc is a few noisy cells, so its slope is taken over as much of the
 * clear ground around it as that needs. */
static bool measure_spot(const frame_view *view, const sheet *layer, const uint8_t *footings,
                         int cell, int clear_cells, spot *out)
{
    const relief *ground = &layer->ground;
    const double cell_size = ground->grid.pitch / ground->inverse_depths[cell];
    const double needed = view->limits->radius_m / view->metres_per_unit;
    const int landing_cells = (int)fmin(fmax(needed / cell_size, LEAST_RADIUS_CELLS), clear_cells);
    const int reach = min_int(max_int(landing_cells, FIT_RADIUS_CELLS), clear_cells);
    const double motion_sigma_rad = layer->faces.facets[layer->faces.labels[cell]].motion_sigma_rad;
    const plane_sums sums = sum_disc(layer, cell, reach, 1 + reach / 16);
    *out = (spot){.plane = plane_fit(&sums)};
    out->centre = plane_point(out->plane, cell_ideal_at(ground->grid, cell));
    out->shape_sigma_rad = hypot(facet_fit_sigma_rad(&sums, out->plane), motion_sigma_rad);
    out->lift = (1.0 - vec3_dot(layer->view.plane, out->centre)) / vec3_norm(layer->view.plane);
    const estimate slope_deg = verdict_slope_deg(view, layer, out->plane, out->shape_sigma_rad);
    if (verdict_against(slope_deg, view->limits->max_slope_deg) != ALIGHT_SAFE ||
        spots_touchdown_fails(view, layer, cell, landing_cells, motion_sigma_rad))
        return false;
    const stance place = {out->centre, out->plane, view_down_sheet(view, layer)};
    /* What blocks a cell may reach into the cell beside it. */
    out->radius =
        footing_room(layer, footings, place, FOOTING_UNKNOWN, headroom(view, layer, out->centre),
                     1.1 * (clear_cells + 2) * cell_size) -
        cell_size;
    return out->radius >= needed;
}

/* The roomiest cell of each tile, as long as the landing disc might fit there. */
static int list_peaks(const frame_view *view, const sheet *layer, const uint16_t *distances,
                      int32_t *peaks, bool *has_room)
{
    const cell_grid grid = layer->ground.grid;
    const double needed = view->limits->radius_m / view->metres_per_unit;
    int count = 0;
    for (int top = 0; top < grid.rows - TILE_CELLS; top += TILE_CELLS) {
        for (int left = 0; left < grid.columns - TILE_CELLS; left += TILE_CELLS) {
            int best = 0;
            for (int k = 0; k < TILE_CELLS * TILE_CELLS; k++) {
                const int cell = (top + k / TILE_CELLS) * grid.columns + left + k % TILE_CELLS;
                if (distances[cell] > distances[best] && layer->faces.labels[cell] != NO_REGION)
                    best = cell;
            }
            const double clear_cells = (double)distances[best] / STRAIGHT - 1.0;
            if (clear_cells >= LEAST_RADIUS_CELLS &&
                clear_cells * grid.pitch / layer->ground.inverse_depths[best] >= needed) {
                peaks[count++] = best;
                has_room[layer->faces.labels[best]] = true;
            }
        }
    }
    return count;
}

/* Takes the roomiest peak out of the list, with those in the middle of its disc. */
static int take_peak(cell_grid grid, const uint16_t *distances, int32_t *peaks, int *count)
{
    int best = peaks[0], left = 0;
    for (int i = 1; i < *count; i++)
        best = distances[peaks[i]] > distances[best] ? peaks[i] : best;
    const vec2 centre = cell_ideal_at(grid, best);
    for (int i = 0; i < *count; i++)
        if (vec2_distance(cell_ideal_at(grid, peaks[i]), centre) >
            0.9 * distances[best] / STRAIGHT * grid.pitch)
            peaks[left++] = peaks[i];
    *count = left;
    return best;
}

static void find_spots(const frame_view *view, const sheet *layer, uint16_t *distances,
                       vec3 wanted_key, sheet_spots *out)
{
    int32_t peaks[RELIEF_MAX_CELLS / (TILE_CELLS * TILE_CELLS)];
    out->count = 0;
    memset(out->has_room, 0, sizeof out->has_room);
    footing_classify(view, layer, out->footings);
    find_distances(layer->ground.grid, out->footings, distances);
    int count = list_peaks(view, layer, distances, peaks, out->has_room);
    const vec3 wanted = rigid_apply(rigid_inverse(layer->key_from_sheet), wanted_key);
    const int asked = wanted.z > 0.0 ? cell_at(layer->ground.grid, vec3_project(wanted)) : -1;
    if (asked >= 0 && layer->faces.labels[asked] != NO_REGION &&
        distances[asked] / STRAIGHT - 1 >= LEAST_RADIUS_CELLS)
        out->count += measure_spot(view, layer, out->footings, asked,
                                   distances[asked] / STRAIGHT - 1, out->spots);
    for (int tries = 0; tries < MAX_TRIES && count > 0 && out->count < SPOTS_PER_SHEET; tries++) {
        const int cell = take_peak(layer->ground.grid, distances, peaks, &count);
        out->count += measure_spot(view, layer, out->footings, cell, distances[cell] / STRAIGHT - 1,
                                   &out->spots[out->count]);
    }
}

/* An obstacle as wide as it is tall must fill a cell's whole window, on a surface that is safe. Its
 * own cells are noisy and may have joined that surface, so their height counts however unsure. */
static void find_fine_radii(const frame_view *view, const sheet *layer, uint8_t *coarse,
                            sheet_spots *found)
{
    const relief *ground = &layer->ground;
    bool safe[NO_REGION + 1] = {0}, any = false;
    for (int i = 0; i < layer->faces.count; i++) {
        safe[i] =
            verdict_on_facet(view, layer, &layer->faces.facets[i], true).verdict == ALIGHT_SAFE;
        any = any || safe[i];
    }
    const double tallest = view->limits->max_obstacle_m / view->metres_per_unit;
    const double least_w = FINE_CELLS_PER_OBSTACLE * ground->grid.pitch / tallest;
    for (int row = 0, i = 0; any && row < ground->grid.rows; row++)
        for (int column = 0; column < ground->grid.columns; column++, i++) {
            const int label = layer->faces.labels[i];
            coarse[i] = found->footings[i] != FOOTING_GOOD;
            if (coarse[i] || label == NO_REGION) /* a lone gap, if it is good */
                continue;
            const vec3 plane = layer->faces.facets[label].plane;
            const double w = ground->inverse_depths[i];
            const double rise =
                w - plane_inverse_depth(plane, cell_ideal(ground->grid, column, row));
            coarse[i] = !safe[label] || w < least_w ||
                        square(rise) > square(shown_share * tallest * w) * vec3_dot(plane, plane);
        }
    for (spot *disc = found->spots; disc < found->spots + found->count; disc++) {
        const stance place = {disc->centre, disc->plane, view_down_sheet(view, layer)};
        const double cell_size = ground->grid.pitch * disc->centre.z;
        disc->fine_radius =
            any ? footing_room(layer, coarse, place, 1, tallest, disc->radius + cell_size) -
                      cell_size
                : 0.0;
    }
}

/* Shrinks a sheet's spots by what another sheet shows. A witness that is older may have seen a
 * thing that has left since, so on the ground it counts only if it looked from much closer. */
static void cross_check(const frame_view *view, const sheet *owner, sheet_spots *found,
                        const sheet *witness, const uint8_t *witness_footings, bool forgiving)
{
    const rigid witness_from_owner =
        rigid_mul(rigid_inverse(witness->key_from_sheet), owner->key_from_sheet);
    const bool newer = witness->serial >= owner->serial;
    const double needed = view->limits->radius_m / view->metres_per_unit;
    const double tallest = view->limits->max_obstacle_m / view->metres_per_unit;
    for (int i = 0; i < found->count; i++) {
        spot *disc = &found->spots[i];
        const stance place = {rigid_apply(witness_from_owner, disc->centre),
                              plane_moved(witness_from_owner, disc->plane),
                              view_down_sheet(view, witness)};
        const bool closer = 1.5 * place.centre.z < disc->centre.z;
        const double overhead = headroom(view, newer ? owner : witness, disc->centre);
        const double room =
            footing_room(witness, witness_footings, place,
                         newer || closer ? FOOTING_BAD : FOOTING_BAD + 1, overhead, disc->radius);
        const double kept = fmin(disc->radius, kept_share * needed);
        const bool doubtful =
            forgiving && disc->pinned && room < kept &&
            footing_is_only_doubtful(witness, witness_footings, place, kept, tallest);
        disc->fine_radius = fmin(disc->fine_radius, room);
        disc->radius = doubtful ? footing_room(witness, witness_footings, place, FOOTING_BAD + 1,
                                               overhead, kept)
                                : room;
        if (disc->radius < needed)
            found->spots[i--] = found->spots[--found->count];
    }
}

void spots_update(const frame_view *view, spot_book *book, vec3 wanted_key, bool forgiving)
{
    const relief_map *map = view->map;
    for (int i = 0; i < MAP_SHEETS; i++) {
        const sheet *layer = &map->sheets[i];
        sheet_spots *found = &book->sheets[i];
        if (!layer->contradicted || found->serial != layer->serial)
            continue;
        for (int cell = 0; cell < layer->ground.grid.columns * layer->ground.grid.rows; cell++)
            if (layer->ground.states[cell] == CELL_CHANGED)
                found->footings[cell] = FOOTING_BAD;
        cross_check(view, layer, found, layer, found->footings, forgiving);
    }
    const sheet *newest = &map->sheets[map->newest];
    sheet_spots *fresh = &book->sheets[map->newest];
    if (fresh->serial == newest->serial || isnan(view->metres_per_unit))
        return;
    fresh->serial = newest->serial;
    find_spots(view, newest, book->distances, wanted_key, fresh);
    if (fresh->count > 0)
        find_fine_radii(view, newest, book->coarse, fresh);
    for (int i = 0; i < MAP_SHEETS; i++) {
        const sheet *older = &map->sheets[i];
        if (i == map->newest || !view_trusts(view, older) ||
            book->sheets[i].serial != older->serial)
            continue;
        cross_check(view, older, &book->sheets[i], newest, fresh->footings, forgiving);
        cross_check(view, newest, fresh, older, book->sheets[i].footings, forgiving);
    }
}

spot spot_within(spot disc, vec3 centre)
{
    centre = vec3_step(centre, disc.plane,
                       (1.0 - vec3_dot(disc.plane, centre)) / vec3_dot(disc.plane, disc.plane));
    const double moved = vec3_norm(vec3_sub(centre, disc.centre));
    disc.radius -= moved;
    disc.fine_radius -= moved;
    disc.centre = centre;
    return disc;
}

void spots_pin(spot_book *book, int slot, spot disc)
{
    sheet_spots *found = &book->sheets[slot];
    disc.pinned = true;
    for (spot *same = found->spots; same < found->spots + found->count; same++)
        if (vec3_norm(vec3_sub(same->centre, disc.centre)) < 1e-3 * disc.radius) {
            same->pinned = true;
            return;
        }
    found->count = min_int(found->count + 1, SPOTS_PER_SHEET + 1);
    found->spots[found->count - 1] = disc;
}
