#include "perceive/hazards.h"

#include "base/simd.h"

#include <string.h>

enum {
    CELLS_ACROSS_VIEW = 40, /* as the model's are */
    CELLS_PER_RADIUS = 12,  /* at the finest */
    LOOSE_CELLS = 8,        /* by which the grid may lag behind the picture */
    STRAIGHT = 5 * 4,       /* chamfer distances, above two bits for the kind */
    DIAGONAL = 7 * 4,
    FAR = 60000
};

static const float hazard_share = 0.4F;

/* A hazard is believed sooner than its absence. Only vehicles leave. */
static const double rise_s = 0.4, fall_s[ALIGHT_HAZARD_KINDS] = {3.0, 3.0, 1.0};

static int cell_of(const hazard_map *map, double x_m, double y_m)
{
    const double column = (x_m - map->corner.x) / map->cell_m,
                 row = (y_m - map->corner.y) / map->cell_m;
    const bool inside = column >= 0 && row >= 0 && column < HAZARD_SIDE && row < HAZARD_SIDE;
    return inside ? (int)row * HAZARD_SIDE + (int)column : -1;
}

static void move_grid(hazard_map *map, vec2 corner, double cell_m)
{
    map->hazard_count = 0;
    for (int row = 0, i = 0; row < HAZARD_SIDE; row++)
        for (int column = 0; column < HAZARD_SIDE; column++, i++) {
            const int old = map->cell_m > 0.0 ? cell_of(map, corner.x + (column + 0.4) * cell_m,
                                                        corner.y + (row + 0.4) * cell_m)
                                              : -1;
            map->spare[i] = old < 0 ? (hazard_cell){0} : map->cells[old];
            map->hazard_count += map->spare[i].worst != 0;
        }
    memcpy(map->cells, map->spare, sizeof map->cells);
    map->corner = corner;
    map->cell_m = cell_m;
}

/* Cells only halve, double and shift by whole cells, so that nothing is smeared. */
static bool follow_picture(hazard_map *map, const ground_frame *ground, double radius_m)
{
    const alight_camera *camera = &ground->optics.camera;
    const vec3 eye = ground_eye(ground);
    vec3 axis = mat3_row(ground->now_from_ground.rotation, 2);
    axis.z = fmax(axis.z, 0.5); /* a camera that looks ahead */
    const vec3 middle = vec3_step(eye, axis, (ground->below.z - eye.z) / axis.z);
    const double finest_m = radius_m / CELLS_PER_RADIUS;
    const double wanted_m =
        fmax(vec3_norm(vec3_sub(middle, eye)) * max_int(camera->width_px, camera->height_px) /
                 camera->fx_px / CELLS_ACROSS_VIEW,
             finest_m);
    const bool fits = wanted_m > 0.68 * map->cell_m && wanted_m < 1.5 * map->cell_m;
    const double cell_m = fits ? map->cell_m : finest_m * exp2(round(log2(wanted_m / finest_m)));
    const vec2 corner = {(round(middle.x / cell_m) - 0.5 * HAZARD_SIDE) * cell_m,
                         (round(middle.y / cell_m) - 0.5 * HAZARD_SIDE) * cell_m};
    if (fits && vec2_distance(corner, map->corner) <= LOOSE_CELLS * cell_m)
        return false;
    move_grid(map, corner, cell_m);
    return true;
}

typedef struct {
    int first[2], end[2]; /* columns, rows */
    float widest2;        /* of the picture's ideal points; past them a lens may fold back */
} footprint;

static footprint find_footprint(const hazard_map *map, const ground_frame *ground)
{
    double low[2] = {INFINITY, INFINITY}, high[2] = {0, 0}, widest2 = 0.0;
    for (int k = 0; k < 9; k++) {
        const int across = k % 3, down = k / 3;
        const vec2 ideal = lens_ideal(&ground->optics, box_point(camera_box(&ground->optics.camera),
                                                                 across / 2.0, down / 2.0));
        const vec3 point =
            ground_on_plane(ground, ground_eye(ground),
                            mat3_apply(ground->ground_from_now.rotation, vec2_ray(ideal)));
        const double cell[2] = {(point.x - map->corner.x) / map->cell_m,
                                (point.y - map->corner.y) / map->cell_m};
        widest2 = fmax(widest2, isnan(ideal.x) ? square(LENS_MAX_IDEAL_RADIUS)
                                               : square(ideal.x) + square(ideal.y));
        for (int axis = 0; axis < 2; axis++) {
            low[axis] = fmin(low[axis], isnan(point.x) ? 0.0 : cell[axis]);
            high[axis] = fmax(high[axis], isnan(point.x) ? HAZARD_SIDE : cell[axis] + 1.0);
        }
    }
    footprint out = {.widest2 = (float)widest2};
    for (int axis = 0; axis < 2; axis++) {
        out.first[axis] = (int)fmin(fmax(low[axis], 0.0), HAZARD_SIDE);
        out.end[axis] = (int)fmin(high[axis], HAZARD_SIDE);
    }
    return out;
}

typedef struct {
    float rise, fall[ALIGHT_HAZARD_KINDS];
    bool murky;
} blend_rates;

/* A plain mean at first. Returns whether the cell's verdict changed. */
static bool blend(hazard_map *map, hazard_cell *cell, const uint8_t *shares,
                  const blend_rates *rates)
{
    const int looks = min_int(cell->looks + 1, UINT8_MAX);
    const float mean_rate = rates->murky ? 0.0F : 1.0F / (float)looks;
    if (!rates->murky)
        cell->looks = (uint8_t)looks;
    float total = 0.0F;
    int worst = 0;
    for (int kind = 0; kind < ALIGHT_HAZARD_KINDS; kind++) {
        /* The offset keeps a fading share from ever becoming denormal. */
        const float change = ((float)shares[kind] + 0.5F) * (1.0F / 256) - cell->shares[kind];
        cell->shares[kind] +=
            change * max_float(change > 0.0F ? rates->rise : rates->fall[kind], mean_rate);
        total += cell->shares[kind];
        worst = cell->shares[kind] > cell->shares[worst] ? kind : worst;
    }
    const uint8_t before = cell->worst;
    cell->worst = total >= hazard_share ? (uint8_t)(worst + 1) : 0;
    map->hazard_count += (cell->worst != 0) - (before != 0);
    return cell->worst != before;
}

static bool add_view(hazard_map *map, const ground_frame *ground, const hazard_view *view,
                     bool murky)
{
    blend_rates rates = {.rise = (float)fmin(ground->step_s / rise_s, 0.6), .murky = murky};
    for (int kind = 0; !murky && kind < ALIGHT_HAZARD_KINDS; kind++)
        rates.fall[kind] = (float)fmin(ground->step_s / fall_s[kind], 0.4);
    const footprint window = find_footprint(map, ground);
    const float per_x = (float)view->columns / (float)ground->optics.camera.width_px;
    const float per_y = (float)view->rows / (float)ground->optics.camera.height_px;
    const vec3 step = mat3_apply(ground->now_from_ground.rotation,
                                 vec3_scale((vec3){1, 0, -ground->normal.x}, map->cell_m));
    const int count = window.end[0] - window.first[0];
    bool changed = false;
    for (int row = window.first[1]; row < window.end[1]; row++) {
        vec3 first = {map->corner.x + (window.first[0] + 0.5) * map->cell_m,
                      map->corner.y + (row + 0.5) * map->cell_m, 0.0};
        first.z = ground_lift(ground, first);
        first = rigid_apply(ground->now_from_ground, first);
        float x[HAZARD_SIDE], y[HAZARD_SIDE];
        for (int i = 0; i < count; i++) {
            const vec3 point = vec3_step(first, step, i);
            const float per_z = 1.0F / (float)point.z;
            x[i] = (float)point.x * per_z;
            y[i] = (float)point.y * per_z;
            x[i] = per_z > 0.0F && x[i] * x[i] + y[i] * y[i] <= window.widest2 ? x[i] : NAN;
        }
        lens_pixels(&ground->optics, x, y, count);
        hazard_cell *cells = &map->cells[row * HAZARD_SIDE + window.first[0]];
        for (int i = 0; i < count; i++) {
            const float column = (x[i] + 0.5F) * per_x, line = (y[i] + 0.5F) * per_y;
            if (column >= 0.0F && line >= 0.0F && column < (float)view->columns &&
                line < (float)view->rows)
                changed |= blend(map, &cells[i],
                                 view->shares[(int)line * view->columns + (int)column], &rates);
        }
    }
    return changed;
}

static void take_nearer(uint16_t *restrict row, const uint16_t *restrict beside)
{
    for (int i = 1; i < HAZARD_SIDE - 1; i++)
        row[i] = (uint16_t)min_int(min_int(row[i], beside[i] + STRAIGHT),
                                   min_int(beside[i - 1], beside[i + 1]) + DIAGONAL);
}

/* Each cell's chamfer distance from the nearest hazard, with that hazard's `worst` in its low bits.
 */
ALIGHT_VECTORISED static void find_nearest(hazard_map *map)
{
    for (int i = 0; i < HAZARD_CELLS; i++)
        map->nearest[i] = map->cells[i].worst ? map->cells[i].worst : FAR;
    for (ptrdiff_t row = 1; row < HAZARD_SIDE; row++) {
        uint16_t *own = map->nearest + row * HAZARD_SIDE;
        take_nearer(own, own - HAZARD_SIDE);
        for (int i = 1, run = own[0]; i < HAZARD_SIDE; i++)
            own[i] = (uint16_t)(run = min_int(own[i], run + STRAIGHT));
    }
    for (ptrdiff_t row = HAZARD_SIDE - 2; row >= 0; row--) {
        uint16_t *own = map->nearest + row * HAZARD_SIDE;
        take_nearer(own, own + HAZARD_SIDE);
        for (int i = HAZARD_SIDE - 2, run = own[HAZARD_SIDE - 1]; i >= 0; i--)
            own[i] = (uint16_t)(run = min_int(own[i], run + STRAIGHT));
    }
}

void hazards_update(hazard_map *map, const ground_frame *ground, const hazard_view *view,
                    bool murky, double radius_m)
{
    if (ground->afresh || ground_knows_better(ground, map->scale_share) || !ground->metric) {
        map->cell_m = map->scale_share = 0.0;
        map->hazard_count = 0;
    }
    if (!view || view->columns == 0)
        return;
    if (map->cell_m == 0.0)
        map->scale_share = ground->scale_share;
    const bool moved = follow_picture(map, ground, radius_m);
    const bool changed = add_view(map, ground, view, murky);
    if ((moved || changed) && map->hazard_count > 0)
        find_nearest(map);
}

/* The grid lies on the main plane, so a roof's hazards are where the camera sees them on that. */
static vec3 as_seen(const ground_frame *ground, vec3 point)
{
    const vec3 eye = ground_eye(ground), seen = ground_on_plane(ground, eye, vec3_sub(point, eye));
    return isnan(seen.x) ? point : seen;
}

static alight_why why_of(unsigned worst)
{
    static const alight_why whys[] = {[1 + ALIGHT_HAZARD_WATER] = ALIGHT_WHY_WATER,
                                      [1 + ALIGHT_HAZARD_VEGETATION] = ALIGHT_WHY_VEGETATION,
                                      [1 + ALIGHT_HAZARD_VEHICLE] = ALIGHT_WHY_VEHICLE};
    return whys[worst & 3U];
}

alight_why hazards_at(const hazard_map *map, const ground_frame *ground, vec3 point)
{
    point = as_seen(ground, point);
    const int cell = map->hazard_count > 0 ? cell_of(map, point.x, point.y) : -1;
    return cell < 0 ? ALIGHT_WHY_NONE : why_of(map->cells[cell].worst);
}

alight_why hazards_in_picture(const hazard_map *map, const ground_frame *ground, vec2 pixel)
{
    return hazards_at(map, ground,
                      ground_on_plane(ground, ground_eye(ground), ground_ray(ground, pixel)));
}

double hazards_gap_m(const hazard_map *map, const ground_frame *ground, vec3 point, alight_why *why)
{
    const vec3 eye = ground_eye(ground), seen = as_seen(ground, point);
    const int cell = map->hazard_count > 0 ? cell_of(map, seen.x, seen.y) : -1;
    *why = cell < 0 ? ALIGHT_WHY_NONE : why_of(map->nearest[cell]);
    if (cell < 0)
        return INFINITY;
    /* The chamfer is up to 8 % long, and both ends may be anywhere in their cells. */
    const double cells = (double)(map->nearest[cell] & ~3U) / STRAIGHT / 1.08 - 1.0;
    const double nearer =
        fmin(vec3_norm(vec3_sub(point, eye)) / vec3_norm(vec3_sub(seen, eye)), 1.0);
    return fmax(cells, 0.0) * map->cell_m * nearer / ground_stretch(ground);
}

bool hazards_known(const hazard_map *map, const ground_frame *ground, vec3 centre, double radius_m)
{
    centre = as_seen(ground, centre);
    for (int row = -1; row <= 1; row++)
        for (int column = -1; column <= 1; column++) {
            const double out_m = radius_m * (row && column ? M_SQRT1_2 : 1.0);
            const int cell = map->cell_m > 0.0
                                 ? cell_of(map, centre.x + column * out_m, centre.y + row * out_m)
                                 : -1;
            if (cell < 0 || map->cells[cell].looks < 2)
                return false;
        }
    return true;
}
