#include "perceive/footing.h"

#include "base/simd.h"
#include "perceive/overhang.h"
#include "perceive/verdict.h"

static footing facet_footing(const frame_view *view, const sheet *layer, const facet *face)
{
    const alight_surface surface = verdict_on_facet(view, layer, face, true);
    if (surface.verdict == ALIGHT_UNSAFE)
        return FOOTING_BAD;
    return surface.candidate ? FOOTING_GOOD : FOOTING_UNKNOWN;
}

/* Two good surfaces may still meet at a kerb. */
static void mark_steps(const sheet *layer, double tallest_step, uint8_t *footings)
{
    const relief *ground = &layer->ground;
    const uint8_t *labels = layer->faces.labels;
    const int columns = ground->grid.columns;
    for (int i = 0; i < columns * (ground->grid.rows - 1); i++) {
        for (int k = 0; k < 2; k++) {
            const int other = i + (k ? columns : 1);
            if (labels[i] == labels[other] || labels[i] == NO_REGION || labels[other] == NO_REGION)
                continue;
            const vec3 a = layer->faces.facets[labels[i]].plane;
            const vec3 b = layer->faces.facets[labels[other]].plane;
            const vec3 point = plane_point(a, cell_ideal_at(ground->grid, i));
            const double step = fabs(vec3_dot(b, point) - 1.0) / vec3_norm(b);
            if (step > hypot(tallest_step, 3.0 * ground->sigmas[i] * square(point.z)))
                footings[i] = FOOTING_BAD;
        }
    }
}

/* Windows overlap by half, so the neighbours of a lone gap have covered all of its pixels. */
static void close_lone_gaps(const relief *ground, uint8_t *footings)
{
    bool closed[RELIEF_MAX_CELLS] = {0};
    const int c = ground->grid.columns;
    for (int i = c + 1; i < c * (ground->grid.rows - 1) - 1; i++) {
        if (footings[i] == FOOTING_GOOD ||
            (footings[i] == FOOTING_BAD && ground->states[i] == CELL_MEASURED))
            continue;
        const int opposites[4] = {1, c, c - 1, c + 1};
        int covered = 0;
        for (int k = 0; k < 4; k++) {
            const int a = i - opposites[k], b = i + opposites[k];
            covered += footings[a] == FOOTING_GOOD && footings[b] == FOOTING_GOOD;
        }
        closed[i] = covered >= 2;
    }
    for (int i = 0; i < c * ground->grid.rows; i++)
        footings[i] = closed[i] ? FOOTING_GOOD : footings[i];
}

/* A speck, as a descent leaves around the point that it heads for, approves nothing, and does not
 * contradict what another sheet has measured. */
ALIGHT_VECTORISED static void doubt_specks(const relief *ground, double obstacle_cells,
                                           uint8_t *restrict footings)
{
    const int c = ground->grid.columns, count = c * ground->grid.rows;
    const uint8_t least = (uint8_t)footing_least_cells(obstacle_cells);
    uint8_t across[RELIEF_MAX_CELLS] = {0};
    ASSUME(c > 0);
    for (int i = 2; i < count - 2; i++)
        for (int k = -2; k <= 2; k++)
            across[i] += footings[i + k] == FOOTING_BAD;
    for (int i = 2 * c; i < count - 2 * c; i++) {
        const uint8_t around =
            across[i - 2 * c] + across[i - c] + across[i] + across[i + c] + across[i + 2 * c];
        footings[i] =
            ((footings[i] == FOOTING_BAD) & (around < least)) ? FOOTING_UNKNOWN : footings[i];
    }
}

/* A level beach and the shallows beside it can be one surface. */
ALIGHT_VECTORISED static void mark_restless(const relief *ground, uint8_t *restrict footings)
{
    enum { REACH = 3, AREA = (2 * REACH + 1) * (2 * REACH + 1) };
    const int c = ground->grid.columns;
    for (int row = REACH; row < ground->grid.rows - REACH; row++) {
        uint16_t sums[RELIEF_MAX_COLUMNS] = {0};
        for (int k = row - REACH; k <= row + REACH; k++)
            for (int i = 0; i < c; i++) /* a gap blocks by itself, and is not counted twice */
                sums[i] += ground->states[k * c + i] == CELL_MEASURED
                               ? ground->likeness_percent[k * c + i]
                               : (int)FIRM_LIKENESS_PERCENT;
        for (int i = REACH; i < c - REACH; i++) {
            uint16_t sum = 0;
            for (int k = -REACH; k <= REACH; k++)
                sum += sums[i + k];
            const bool restless = sum < (int)(0.95 * FIRM_LIKENESS_PERCENT * AREA);
            uint8_t *cell = &footings[row * c + i];
            *cell = (restless & (*cell == FOOTING_GOOD)) ? FOOTING_UNKNOWN : *cell;
        }
    }
}

void footing_classify(const frame_view *view, const sheet *layer, uint8_t *footings)
{
    const relief *ground = &layer->ground;
    const double tallest = view->limits->max_obstacle_m / view->metres_per_unit;
    uint8_t by_label[NO_REGION + 1] = {0};
    by_label[NO_REGION] = FOOTING_BAD;
    for (int i = 0; i < layer->faces.count; i++)
        by_label[i] = facet_footing(view, layer, &layer->faces.facets[i]);
    const double per_distance = vec3_norm(layer->view.plane);
    const double harmless = by_label[0] == FOOTING_BAD ? 0.0 : 0.5 * tallest * per_distance;
    for (int i = 0; i < ground->grid.columns * ground->grid.rows; i++) {
        const float w = ground->inverse_depths[i], sigma = ground->sigmas[i];
        const bool precise = sigma < PRECISE_RELATIVE_SIGMA * w || sigma < 0.5 * tallest * w * w;
        if (ground->states[i] != CELL_MEASURED) {
            footings[i] = ground->states[i] >= CELL_UNMATCHED ? FOOTING_BAD : FOOTING_UNKNOWN;
            continue;
        }
        const int label = layer->faces.labels[i];
        footings[i] = by_label[label];
        if (precise && (footings[i] != FOOTING_BAD || label == 0))
            continue;
        /* A noisy cell approves nothing, but can still show something tall. Close up, a cell may
         * be off the main surface and still well within the limit, or within its own noise. */
        const double rise =
            w - plane_inverse_depth(layer->view.plane, cell_ideal_at(ground->grid, i));
        if (fabs(rise) < fmax(harmless * w, 3.0 * sigma) ||
            (!precise && (footings[i] == FOOTING_GOOD || rise < 5.0 * sigma)))
            footings[i] = FOOTING_UNKNOWN;
    }
    mark_steps(layer, tallest, footings);
    close_lone_gaps(ground, footings);
    doubt_specks(ground, tallest * per_distance / ground->grid.pitch, footings);
    mark_restless(ground, footings);
    overhang_mark(view, layer, by_label, footings);
}

typedef struct {
    float x, y, z;
} point;

static inline point as_point(vec3 v)
{
    return (point){(float)v.x, (float)v.y, (float)v.z};
}

static inline float level_distance2(float x, float y, float depth, point centre, point down)
{
    const point d = {x * depth - centre.x, y * depth - centre.y, depth - centre.z};
    const float vertical = d.x * down.x + d.y * down.y + d.z * down.z;
    return d.x * d.x + d.y * d.y + d.z * d.z - vertical * vertical;
}

typedef struct {
    int left, top, right, bottom; /* the last two are past the end */
} cell_window;

/* The cells that can show the column over a disc, up to the highest thing in the sheet. */
static cell_window column_window(const sheet *layer, stance place, double radius)
{
    const cell_grid grid = layer->ground.grid;
    const vec3 u = vec3_perpendicular(place.down), v = vec3_cross(place.down, u);
    vec2 low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    for (int k = 0; k < 8; k++) {
        const vec3 level = vec3_step(vec3_step(place.centre, u, k & 1 ? radius : -radius), v,
                                     k & 2 ? radius : -radius);
        const vec3 plane =
            k & 4 ? vec3_scale(layer->view.plane, layer->ground.nearest_ratio) : place.plane;
        const vec3 corner = vec3_step(level, place.down,
                                      (1.0 - vec3_dot(plane, level)) / vec3_dot(plane, place.down));
        if (!(corner.z > 0.0))
            return (cell_window){0, 0, grid.columns, grid.rows};
        const vec2 ideal = vec3_project(corner);
        low = (vec2){fmin(low.x, ideal.x), fmin(low.y, ideal.y)};
        high = (vec2){fmax(high.x, ideal.x), fmax(high.y, ideal.y)};
    }
    return (cell_window){(int)fmin(fmax((low.x - grid.first.x) / grid.pitch, 0), grid.columns),
                         (int)fmin(fmax((low.y - grid.first.y) / grid.pitch, 0), grid.rows),
                         (int)fmin(fmax((high.x - grid.first.x) / grid.pitch + 1, 0), grid.columns),
                         (int)fmin(fmax((high.y - grid.first.y) / grid.pitch + 1, 0), grid.rows)};
}

ALIGHT_VECTORISED double footing_room(const sheet *layer, const uint8_t *footings, stance place,
                                      int least_blocking, double headroom, double farthest)
{
    const relief *ground = &layer->ground;
    const cell_grid grid = ground->grid;
    const point centre = as_point(place.centre), down = as_point(place.down);
    const point plane = as_point(place.plane);
    const float rise = (float)(headroom * vec3_norm(place.plane));
    const float far2 = (float)square(farthest), first_x = (float)grid.first.x;
    float nearest2[RELIEF_MAX_COLUMNS];
    for (int column = 0; column < grid.columns; column++)
        nearest2[column] = far2;
    const cell_window window = column_window(layer, place, farthest);
    for (int row = window.top; row < window.bottom; row++) {
        const int first = row * grid.columns;
        const float y = (float)cell_ideal(grid, 0, row).y;
        for (int column = window.left; column < window.right; column++) {
            const int i = first + column;
            const float x = first_x + (float)column * (float)grid.pitch;
            const float on_plane = plane.x * x + plane.y * y + plane.z,
                        w = ground->inverse_depths[i];
            const bool blocks = (footings[i] >= least_blocking) & (on_plane > 0.0F);
            const bool overhead = (ground->states[i] == CELL_MEASURED) &
                                  (w - on_plane > rise * w + 4.0F * ground->sigmas[i]);
            const float beside2 = level_distance2(x, y, 1.0F / on_plane, centre, down);
            const float above2 = level_distance2(x, y, 1.0F / w, centre, down);
            nearest2[column] = min_float(
                min_float(blocks ? beside2 : far2, overhead ? above2 : far2), nearest2[column]);
        }
    }
    float least2 = far2;
    for (int column = 0; column < grid.columns; column++)
        least2 = min_float(nearest2[column], least2);
    return sqrt(fmax(least2, 0.0));
}

bool footing_is_only_doubtful(const sheet *layer, const uint8_t *footings, stance place,
                              double radius, double tallest)
{
    const double most_bad_share = 0.08;
    const relief *ground = &layer->ground;
    const cell_window window = column_window(layer, place, radius);
    int cells = 0, bad = 0, sure = 0;
    for (int row = window.top; row < window.bottom; row++)
        for (int column = window.left; column < window.right; column++) {
            const int i = row * ground->grid.columns + column;
            const vec3 under = plane_point(place.plane, cell_ideal(ground->grid, column, row));
            if (!(vec3_norm(vec3_sub(under, place.centre)) < radius))
                continue;
            cells++;
            if (footings[i] != FOOTING_BAD)
                continue;
            bad++;
            const double rise = under.z - 1.0 / ground->inverse_depths[i];
            if (ground->states[i] == CELL_CHANGED)
                return false;
            sure += ground->states[i] == CELL_MEASURED &&
                    fabs(rise) > fmax(tallest, 3.0 * ground->sigmas[i] * square(under.z));
        }
    return bad <= most_bad_share * cells && sure <= 2 * CELLS_PER_SAMPLE;
}
