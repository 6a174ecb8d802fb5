#include "perceive/pad_ground.h"

#include "base/statistics.h"
#include "perceive/spots.h"
#include "perceive/verdict.h"

enum { REACH = 12, MOST_SAMPLES = 4 * REACH * REACH };

static const double fault_margin_m = 0.35; /* by which a fault's place may be wrong */
static const double rim_radii = 1.5;       /* takes in the corners of a square pad */
static const double noise_share = 0.12;
static const level_box nowhere = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};

/* A pad in a sheet's camera and unit. */
typedef struct {
    const track *pad;
    const ground_frame *ground;
    const sheet *layer;
    vec3 centre, down;
    double radius, headroom; /* of the landing disc */
    /* The pad's edges match falsely in a descent, each time alike. Once a pass has disproved that,
     * the pad is left to the watch for changes: this radius, or 0. */
    double spared;
} pad_setting;

/* Cells of a sheet, spread evenly over a level disc. */
typedef struct {
    int cells[MOST_SAMPLES];
    int count;
    int label; /* of the surface that most of them lie on, or -1 */
    /* Shares of the whole disc, in the sheet or not. */
    double each, on_surface, measured, vague, blank, unmatched;
} disc_survey;

static vec3 in_sheet(const ground_frame *ground, const sheet *layer, vec3 point)
{
    return rigid_apply(rigid_inverse(layer->key_from_sheet), ground_to_key(ground, point));
}

/* A descent has no parallax at the point that it heads for. */
static bool passed_sideways(const sheet *layer, vec3 point)
{
    const vec3 travel = rigid_inverse(layer->view.best.old_from_new).translation;
    return vec3_norm(vec3_cross(travel, vec3_unit(point))) > 0.06 * vec3_norm(point);
}

static pad_setting setting_of(const track *pad, const ground_frame *ground, const sheet *layer)
{
    const frame_view *view = ground->view;
    const vec3 centre = in_sheet(ground, layer, pad->point);
    const bool spared = pad->relief.acquitted && !passed_sideways(layer, centre);
    return (pad_setting){pad,
                         ground,
                         layer,
                         centre,
                         view_down_sheet(view, layer),
                         view->limits->radius_m / ground->unit_m,
                         fmax(view->limits->max_obstacle_m / ground->unit_m, 0.01 * centre.z),
                         spared ? rim_radii * pad->radius_m / ground->unit_m : 0.0};
}

static void survey_disc(const pad_setting *at, vec3 centre, double radius, disc_survey *out)
{
    const sheet *layer = at->layer;
    const vec3 u = vec3_scale(vec3_perpendicular(at->down), radius / REACH);
    const vec3 v = vec3_cross(at->down, u);
    int labels[NO_REGION + 1] = {0}, states[CELL_CHANGED + 1] = {0}, total = 0, best = -1;
    out->count = 0;
    for (int j = -REACH; j <= REACH; j++)
        for (int i = -REACH; i <= REACH; i++) {
            if (i * i + j * j > REACH * REACH)
                continue;
            total++;
            const vec3 point = vec3_step(vec3_step(centre, u, i), v, j);
            const int cell = point.z > 0.0 ? cell_at(layer->ground.grid, vec3_project(point)) : -1;
            if (cell < 0)
                continue;
            const int label = layer->faces.labels[cell];
            out->cells[out->count++] = cell;
            labels[label]++;
            states[layer->ground.states[cell]]++;
            best = label != NO_REGION && (best < 0 || labels[label] > labels[best]) ? label : best;
        }
    out->label = best;
    out->each = 1.0 / total;
    out->on_surface = best < 0 ? 0.0 : labels[best] * out->each;
    out->measured = states[CELL_MEASURED] * out->each;
    out->vague = states[CELL_VAGUE] * out->each;
    out->blank = states[CELL_BLANK] * out->each;
    out->unmatched = (states[CELL_UNMATCHED] + states[CELL_CHANGED]) * out->each;
}

/* Of a measured cell over a plane, less this many of its deviations. */
static double rise_of(const relief *ground, int cell, vec2 ideal, vec3 plane, double sigmas)
{
    const double w = ground->inverse_depths[cell];
    return (w - plane_inverse_depth(plane, ideal) - sigmas * ground->sigmas[cell]) /
           (w * vec3_norm(plane));
}

/* NAN if no cell of the disc is measured. */
static double median_rise(const relief *ground, const disc_survey *disc, vec3 plane)
{
    double rises[MOST_SAMPLES];
    int count = 0;
    for (const int *cell = disc->cells; cell < disc->cells + disc->count; cell++)
        if (ground->states[*cell] == CELL_MEASURED)
            rises[count++] = rise_of(ground, *cell, cell_ideal_at(ground->grid, *cell), plane, 0.0);
    return count > 0 ? quantile(rises, count, 0.5) : NAN;
}

static level_box with_offset(level_box box_m, vec3 off_m)
{
    return level_box_join(box_m, (level_box){{off_m.x, off_m.y}, {off_m.x, off_m.y}});
}

static level_box with_point(const pad_setting *at, level_box box_m, vec3 point)
{
    const vec3 point_key = rigid_apply(at->layer->key_from_sheet, point);
    return with_offset(box_m, vec3_sub(ground_from_key(at->ground, point_key), at->pad->point));
}

/* A hole, or the edge of what the pad stands on. */
static level_box find_drops(const pad_setting *at, const disc_survey *disc, vec3 plane)
{
    const relief *ground = &at->layer->ground;
    level_box where_m = nowhere;
    int sunken = 0;
    for (const int *cell = disc->cells; cell < disc->cells + disc->count; cell++) {
        const vec2 ideal = cell_ideal_at(ground->grid, *cell);
        if (ground->states[*cell] == CELL_MEASURED &&
            rise_of(ground, *cell, ideal, plane, -4.0) < -at->headroom &&
            level_distance(plane_point(plane, ideal), at->centre, at->down) >= at->spared) {
            sunken++;
            where_m = with_point(at, where_m, plane_point(plane, ideal));
        }
    }
    return sunken * disc->each > 0.02 ? where_m : nowhere;
}

static int count_around(cell_grid grid, const bool *marks, int column, int row)
{
    int count = 0;
    for (int j = max_int(row - 2, 0); j <= min_int(row + 2, grid.rows - 1); j++)
        for (int i = max_int(column - 2, 0); i <= min_int(column + 2, grid.columns - 1); i++)
            count += marks[j * grid.columns + i];
    return count;
}

/* What rises into the column over the disc: on the pad, from the pad's own top, if that is within
 * the headroom. Its straight edges match falsely here and there, so a speck is nothing. */
static level_box find_rises(const pad_setting *at, vec3 plane)
{
    const relief *ground = &at->layer->ground;
    const cell_grid grid = ground->grid;
    const double pad_radius = at->pad->radius_m / at->ground->unit_m;
    disc_survey top;
    survey_disc(at, at->centre, 0.7 * pad_radius, &top);
    const double top_rise = median_rise(ground, &top, plane);
    const double highest = at->headroom * exp(INTERVAL_SIGMAS * at->ground->scale_share);
    const double raised = top_rise > 0.0 && top_rise < highest ? top_rise : 0.0;
    const int least = footing_least_cells(at->headroom / at->centre.z / grid.pitch);
    bool tall[RELIEF_MAX_CELLS] = {0}, inside[RELIEF_MAX_CELLS] = {0};
    for (int row = 0, i = 0; row < grid.rows; row++)
        for (int column = 0; column < grid.columns; column++, i++) {
            const double rise = rise_of(ground, i, cell_ideal(grid, column, row), plane, 4.0);
            if (ground->states[i] != CELL_MEASURED || !(rise > at->headroom))
                continue;
            const double away = level_distance(relief_point(ground, i), at->centre, at->down);
            tall[i] = away > 1.3 * pad_radius || rise > at->headroom + raised;
            inside[i] = tall[i] && away < at->radius && away >= at->spared;
        }
    level_box where_m = nowhere;
    for (int i = 0; i < grid.columns * grid.rows; i++)
        if (inside[i] && count_around(grid, tall, i % grid.columns, i / grid.columns) >= least)
            where_m = with_point(at, where_m, relief_point(ground, i));
    return where_m;
}

static double breadth_m(level_box box_m)
{
    return box_m.high.x - box_m.low.x + box_m.high.y - box_m.low.y;
}

/* The disc is free if it lies on any one plane. Its largest surface may be a scrap at a wrong
 * angle, and the sheet's main plane may be a wall, so a level one is tried too. */
static level_box find_obstacles(const pad_setting *at, const disc_survey *disc)
{
    const sheet *layer = at->layer;
    const double below = vec3_dot(at->centre, at->down);
    const double rise = median_rise(&layer->ground, disc, vec3_scale(at->down, 1.0 / below));
    const vec3 planes[] = {disc->label < 0 ? layer->view.plane
                                           : layer->faces.facets[disc->label].plane,
                           layer->view.plane, vec3_scale(at->down, 1.0 / (below - rise))};
    level_box least_m = LEVEL_BOX_ALL;
    for (int i = 0; i < 3 && breadth_m(least_m) >= 0.0 && !isnan(planes[i].z); i++) {
        const level_box where_m =
            level_box_join(find_rises(at, planes[i]), find_drops(at, disc, planes[i]));
        least_m = breadth_m(where_m) < breadth_m(least_m) ? where_m : least_m;
    }
    return least_m;
}

/* A surface may be rough as a whole, and smooth where the pad is. */
static bool is_rough_there(const frame_view *view, const sheet *layer, const facet *face,
                           vec3 point, double radius)
{
    const cell_grid grid = layer->ground.grid;
    const int cell = cell_at(grid, vec3_project(point));
    const int reach = (int)fmin(radius / point.z / grid.pitch, grid.columns);
    return cell >= 0 && spots_touchdown_fails(view, layer, cell, reach, face->motion_sigma_rad);
}

pad_finding pad_ground_examine(const track *pad, const ground_frame *ground, const sheet *layer)
{
    const frame_view *view = ground->view;
    const pad_setting at = setting_of(pad, ground, layer);
    pad_finding found = {NAN, {NAN, NAN}, ALIGHT_WHY_NONE, LEVEL_BOX_ALL};
    if (!(at.centre.z > 0.0))
        return found;
    disc_survey disc;
    survey_disc(&at, at.centre, at.radius, &disc);
    if ((disc.label < 0 || !passed_sideways(layer, at.centre)) && disc.measured < 0.3)
        return found;
    found.depth_m = at.centre.z * ground->unit_m;
    if (disc.label >= 0 && disc.on_surface > 0.3) {
        const facet *face = &layer->faces.facets[disc.label];
        const alight_surface surface = verdict_on_facet(view, layer, face, true);
        found.slope_deg = (estimate){surface.slope_deg, surface.slope_sigma_deg};
        if (surface.verdict == ALIGHT_UNSAFE &&
            (surface.why == ALIGHT_WHY_SLOPE ||
             is_rough_there(view, layer, face, at.centre, at.radius)))
            found.why = surface.why;
    }
    if (found.why == ALIGHT_WHY_NONE) {
        found.where_m = find_obstacles(&at, &disc);
        found.why = breadth_m(found.where_m) >= 0.0 ? ALIGHT_WHY_OBSTACLE : ALIGHT_WHY_NONE;
    }
    return found;
}

/* A fault was found by its texture, so where the sheet is blank it is not. There, noise
 * leaves some cells unmatched. */
static bool shows_disc(const pad_setting *at, vec2 off_m, double radius_m)
{
    const double share = radius_m / at->ground->view->limits->radius_m;
    const vec3 centre =
        in_sheet(at->ground, at->layer, vec3_add(at->pad->point, (vec3){off_m.x, off_m.y, 0}));
    disc_survey disc;
    survey_disc(at, centre, share * at->radius, &disc);
    return disc.measured + disc.vague + disc.blank >= 0.7 &&
           disc.unmatched < 0.01 / share + noise_share * disc.blank &&
           passed_sideways(at->layer, centre);
}

unsigned pad_ground_shows(const track *pad, const ground_frame *ground, const sheet *layer,
                          level_box where_m)
{
    const pad_setting at = setting_of(pad, ground, layer);
    const double whole_m = ground->view->limits->radius_m;
    const double radius_m =
        fmin(0.5 * vec2_distance(where_m.low, where_m.high) + fault_margin_m, whole_m);
    const vec2 middle_m =
        radius_m < whole_m ? vec2_scale(vec2_add(where_m.low, where_m.high), 0.5) : (vec2){0, 0};
    if (radius_m < 0.5 * whole_m)
        return shows_disc(&at, middle_m, radius_m) ? ALL_QUARTERS : 0;
    unsigned quarters = 0;
    for (unsigned k = 0; k < 4; k++) {
        const vec2 off_m = vec2_scale((vec2){k & 1 ? 1 : -1, k & 2 ? 1 : -1}, 0.35 * radius_m);
        quarters |= (unsigned)shows_disc(&at, vec2_add(middle_m, off_m), 0.55 * radius_m) << k;
    }
    return quarters;
}

static vec3 offset_of_change_m(const track *pad, const ground_frame *ground, vec3 point_key)
{
    const vec3 off_m = vec3_sub(ground_from_key(ground, point_key), pad->point);
    return (vec3){off_m.x, off_m.y, 0.0};
}

/* The area that has changed within an obstacle's size of a point. */
static double changed_area_m2(const ground_frame *ground, vec3 point_key)
{
    const change_watch *changes = ground->view->changes;
    double area_m2 = 0.0;
    for (const vec3 *key = changes->points_key; key < changes->points_key + changes->count; key++)
        if (vec3_norm(vec3_sub(*key, point_key)) * ground->unit_m <
            ground->view->limits->max_obstacle_m)
            area_m2 += square(changes->reach * key->z * ground->unit_m);
    return area_m2;
}

/* The rim of a raised pad hides more of the ground as the camera sinks, in a narrow strip. */
double pad_ground_excused_m(const track *pad, const ground_frame *ground)
{
    const change_watch *changes = ground->view->changes;
    const double obstacle_m = ground->view->limits->max_obstacle_m;
    const double pattern_m = pad->pattern.unchanged_m,
                 rim_m = rim_radii * pad->radius_m + obstacle_m;
    if (pattern_m == 0.0)
        return 0.0;
    for (const vec3 *key = changes->points_key; key < changes->points_key + changes->count; key++) {
        const double away_m = vec3_norm(offset_of_change_m(pad, ground, *key));
        if (away_m >= pattern_m && away_m < rim_m &&
            changed_area_m2(ground, *key) >= 0.5 * square(obstacle_m))
            return pattern_m;
    }
    return fmax(pattern_m, rim_m);
}

level_box pad_ground_changes(const track *pad, const ground_frame *ground, double excused_m)
{
    const change_watch *changes = ground->view->changes;
    level_box where_m = nowhere;
    for (const vec3 *key = changes->points_key; key < changes->points_key + changes->count; key++) {
        const vec3 off_m = offset_of_change_m(pad, ground, *key);
        const double away_m = vec3_norm(off_m);
        if (away_m >= excused_m &&
            away_m - changes->reach * key->z * ground->unit_m < ground->view->limits->radius_m)
            where_m = with_offset(where_m, off_m);
    }
    return breadth_m(where_m) >= 0.0 ? where_m : LEVEL_BOX_ALL;
}
