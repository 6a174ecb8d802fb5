#include "perceive/pads.h"

#include "base/statistics.h"
#include "perceive/people.h"

enum { REACH = 12, MOST_SAMPLES = 4 * REACH * REACH };

static const double heralding_s = 3.0; /* for which someone may be seen and not yet recognised */

/* Cells of a sheet, spread evenly over the landing disc. */
typedef struct {
    int cells[MOST_SAMPLES];
    int count;
    int label; /* of the surface that most of them lie on, or -1 */
    /* Shares of the whole disc, in the sheet or not. */
    double each, on_surface, measured, unmatched;
} disc_survey;

static void survey_disc(const sheet *layer, vec3 centre, double radius, disc_survey *out)
{
    const vec2 middle = vec3_project(centre);
    const double step = radius / centre.z / REACH;
    int labels[NO_REGION + 1] = {0}, states[CELL_CHANGED + 1] = {0}, total = 0, best = -1;
    out->count = 0;
    for (int j = -REACH; j <= REACH; j++)
        for (int i = -REACH; i <= REACH; i++) {
            if (i * i + j * j > REACH * REACH)
                continue;
            total++;
            const int cell =
                cell_at(layer->ground.grid, (vec2){middle.x + i * step, middle.y + j * step});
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
    out->unmatched = (states[CELL_UNMATCHED] + states[CELL_CHANGED]) * out->each;
}

/* Of a measured cell over a plane, less this many of its deviations. */
static double rise_of(const relief *ground, int cell, vec2 ideal, vec3 plane, double sigmas)
{
    const double w = ground->inverse_depths[cell];
    return (w - plane_inverse_depth(plane, ideal) - sigmas * ground->sigmas[cell]) /
           (w * vec3_norm(plane));
}

/* A hole, or the edge of what the pad stands on. */
static bool falls_away(const relief *ground, const disc_survey *disc, vec3 plane, double depth)
{
    int sunken = 0;
    for (const int *cell = disc->cells; cell < disc->cells + disc->count; cell++)
        sunken += ground->states[*cell] == CELL_MEASURED &&
                  rise_of(ground, *cell, cell_ideal_at(ground->grid, *cell), plane, -4.0) < -depth;
    return sunken * disc->each > 0.02;
}

/* How far the pad's own top is raised, if that is within the headroom. */
static double platform_rise(const sheet *layer, stance place, double pad_radius, double headroom)
{
    disc_survey top;
    double rises[MOST_SAMPLES];
    int count = 0;
    survey_disc(layer, place.centre, 0.7 * pad_radius, &top);
    for (const int *cell = top.cells; cell < top.cells + top.count; cell++)
        if (layer->ground.states[*cell] == CELL_MEASURED)
            rises[count++] = rise_of(&layer->ground, *cell,
                                     cell_ideal_at(layer->ground.grid, *cell), place.plane, 0.0);
    const double rise = count > 0 ? quantile(rises, count, 0.5) : 0.0;
    return rise > 0.0 && rise < headroom ? rise : 0.0;
}

static int count_around(cell_grid grid, const bool *marks, int column, int row)
{
    int count = 0;
    for (int j = max_int(row - 2, 0); j <= min_int(row + 2, grid.rows - 1); j++)
        for (int i = max_int(column - 2, 0); i <= min_int(column + 2, grid.columns - 1); i++)
            count += marks[j * grid.columns + i];
    return count;
}

/* Whether anything rises into the column over the disc: on the pad, from the pad's own top. Its
 * straight edges match falsely here and there, so a speck is nothing. */
static bool stands_in(const sheet *layer, stance place, double radius, double pad_radius,
                      double headroom)
{
    const relief *ground = &layer->ground;
    const cell_grid grid = ground->grid;
    const double raised = platform_rise(layer, place, pad_radius, headroom);
    const int least = footing_least_cells(headroom / place.centre.z / grid.pitch);
    bool tall[RELIEF_MAX_CELLS] = {0}, inside[RELIEF_MAX_CELLS] = {0};
    for (int row = 0, i = 0; row < grid.rows; row++)
        for (int column = 0; column < grid.columns; column++, i++) {
            const double rise = rise_of(ground, i, cell_ideal(grid, column, row), place.plane, 4.0);
            if (ground->states[i] != CELL_MEASURED || !(rise > headroom))
                continue;
            const double away = level_distance(relief_point(ground, i), place.centre, place.down);
            tall[i] = away > 1.3 * pad_radius || rise > headroom + raised;
            inside[i] = tall[i] && away < radius;
        }
    for (int i = 0; i < grid.columns * grid.rows; i++)
        if (inside[i] && count_around(grid, tall, i % grid.columns, i / grid.columns) >= least)
            return true;
    return false;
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

static void note_fault(pad_relief *known, alight_why why, double depth_m, double time_s)
{
    known->depth_m = known->why == ALIGHT_WHY_NONE ? depth_m : fmin(known->depth_m, depth_m);
    known->first_s = known->why == ALIGHT_WHY_NONE ? time_s : known->first_s;
    known->why = why;
    known->time_s = time_s;
}

/* A descent has no parallax at the point that it heads for. */
static bool passed_sideways(const sheet *layer, vec3 point)
{
    const vec3 travel = rigid_inverse(layer->view.best.old_from_new).translation;
    return vec3_norm(vec3_cross(travel, vec3_unit(point))) > 0.06 * vec3_norm(point);
}

/* Any sheet may find a fault. A later one finds it gone only if it passed about as near, or near
 * enough to clear bare ground, and has most of the ground with nothing unexplained on it. */
static void ask_sheet(track *pad, const ground_frame *ground, const sheet *layer)
{
    const frame_view *view = ground->view;
    const alight_options *limits = view->limits;
    const vec3 point =
        rigid_apply(rigid_inverse(layer->key_from_sheet), ground_to_key(ground, pad->point));
    if (!(point.z > 0.0))
        return;
    const double radius = limits->radius_m / view->metres_per_unit;
    disc_survey disc;
    survey_disc(layer, point, radius, &disc);
    if ((disc.label < 0 || !passed_sideways(layer, point)) && disc.measured < 0.3)
        return;
    const facet *face = disc.label < 0 ? NULL : &layer->faces.facets[disc.label];
    const stance place = {point, face ? face->plane : layer->view.plane,
                          view_down_sheet(view, layer)};
    const double headroom = fmax(limits->max_obstacle_m / view->metres_per_unit, 0.01 * point.z);
    alight_why why = ALIGHT_WHY_NONE;
    if (face && disc.on_surface > 0.3) {
        const alight_surface surface = verdict_on_facet(view, layer, face, true);
        pad->relief.slope_deg = (estimate){surface.slope_deg, surface.slope_sigma_deg};
        if (surface.verdict == ALIGHT_UNSAFE &&
            (surface.why == ALIGHT_WHY_SLOPE || is_rough_there(view, layer, face, point, radius)))
            why = surface.why;
    }
    if (why == ALIGHT_WHY_NONE &&
        (stands_in(layer, place, radius, pad->radius_m / ground->unit_m, headroom) ||
         falls_away(&layer->ground, &disc, place.plane, headroom)))
        why = ALIGHT_WHY_OBSTACLE;
    const double depth_m = point.z * view->metres_per_unit;
    const double fine_depth_m =
        limits->max_obstacle_m / layer->ground.grid.pitch / FINE_CELLS_PER_OBSTACLE;
    if (why != ALIGHT_WHY_NONE) {
        note_fault(&pad->relief, why, depth_m, layer->time_s);
    } else if (pad->relief.why == ALIGHT_WHY_NONE ||
               (disc.on_surface >= 0.7 && disc.unmatched < 0.01 && passed_sideways(layer, point) &&
                depth_m < fmax(1.5 * pad->relief.depth_m, fine_depth_m))) {
        pad->relief.why = ALIGHT_WHY_NONE;
        pad->relief.time_s = layer->time_s;
    }
}

static void ask_new_sheets(track *pad, const ground_frame *ground)
{
    const sheet *sheets = ground->view->map->sheets;
    for (;;) {
        int next = -1;
        for (int slot = 0; slot < MAP_SHEETS; slot++)
            if (view_trusts(ground->view, &sheets[slot]) &&
                sheets[slot].serial > pad->relief.serial &&
                (next < 0 || sheets[slot].serial < sheets[next].serial))
                next = slot;
        if (next < 0)
            return;
        pad->relief.serial = sheets[next].serial;
        if (sheets[next].serial > pad->relief.visited_serial)
            ask_sheet(pad, ground, &sheets[next]);
    }
}

/* A new key picture or pattern shows what has arrived as if it had always been there. */
static void note_changes(track *pad, const ground_frame *ground, unsigned epoch, bool changed)
{
    pad_relief *known = &pad->relief;
    if (known->changed && known->epoch != epoch && known->serial >= known->visited_serial)
        note_fault(known, ALIGHT_WHY_OBSTACLE, pad->sight.z, ground->time_s);
    known->epoch = epoch;
    known->changed = changed;
    known->time_s = changed ? ground->time_s : known->time_s;
}

/* Someone who walks by is a person, and neither they nor their shadow, which may come first, must
 * stay behind as an obstacle. The next two sheets have a picture from before they left; what they
 * leave shows in the third. */
static void note_visit(pad_relief *known, int newest_serial, double time_s)
{
    known->visited_serial = newest_serial + 2;
    if (known->why == ALIGHT_WHY_OBSTACLE && time_s - known->first_s < heralding_s)
        known->why = ALIGHT_WHY_NONE;
}

void pads_measure(track_book *pads, const track_book *people, const ground_frame *ground,
                  int newest_serial, const alight_options *limits)
{
    const frame_view *view = ground->view;
    for (track *pad = pads->tracks; pad < pads->tracks + pads->count; pad++) {
        pad_relief *known = &pad->relief;
        if (ground->time_s - known->time_s > limits->map_lifetime_s)
            *known = (pad_relief){known->serial, .slope_deg = {NAN, NAN},
                                  .visited_serial = known->visited_serial};
        if (ground->video &&
            people_are_within(people, ground, pad->point, people_least_gap_m(limits)))
            note_visit(known, newest_serial, ground->time_s);
        if (!view && pad->pattern.fills) {
            known->serial = newest_serial;
            note_changes(pad, ground, ~pad->pattern.epoch, pad->pattern.unchanged_m == 0.0);
        }
        if (!view)
            continue;
        /* The pattern overrules the map's changes, but not one that it has let pass. */
        const double excused = known->changed ? 0.0 : pad->pattern.unchanged_m / ground->unit_m;
        const double room = view_unchanged_room(view, ground_to_key(ground, pad->point), excused);
        note_changes(pad, ground, view->changes->epoch,
                     ground->metric && room * ground->unit_m < limits->radius_m);
        if (!isnan(view->metres_per_unit))
            ask_new_sheets(pad, ground);
    }
}

/* A guess is heard only where nothing is measured. */
static bool on_guessed_slope(const track *pad, const outlook *now)
{
    const vec3 point = rigid_apply(now->ground->now_from_ground, pad->point);
    const vec2 pixel = lens_pixel_clamped(&now->ground->optics, point);
    const double radius_px = pad->radius_m / point.z * now->ground->optics.camera.fx_px;
    for (int i = 0; isnan(pad->relief.slope_deg.value) && i < now->seen->surface_count; i++) {
        const sighting *guess = &now->seen->surfaces[i];
        const estimate slope_deg = {guess->slope_deg.value, guess->slope_deg.sigma};
        if (verdict_against(slope_deg, now->limits->max_slope_deg) == ALIGHT_UNSAFE &&
            !box_cut_sides((alight_box){pixel.x, pixel.y, 0, 0}, guess->object.box,
                           0.7 * radius_px))
            return true;
    }
    return false;
}

alight_why pads_veto(const track *pad, const outlook *now)
{
    const ground_frame *ground = now->ground;
    const alight_options *limits = now->limits;
    if (people_gap_m(now->people, ground, &pad->point, 1) < people_least_gap_m(limits))
        return ALIGHT_WHY_PERSON;
    alight_why hazard = hazards_at(now->hazards, ground, pad->point);
    alight_why near = ALIGHT_WHY_NONE;
    if (ground->metric && hazards_gap_m(now->hazards, ground, pad->point, &near) < limits->radius_m)
        hazard = near;
    if (hazard != ALIGHT_WHY_NONE)
        return hazard;
    if (pad->proof.refuted)
        return ALIGHT_WHY_NOT_A_PAD;
    if (pad->relief.why != ALIGHT_WHY_NONE)
        return pad->relief.why;
    if (pad->relief.changed)
        return ALIGHT_WHY_OBSTACLE;
    if (on_guessed_slope(pad, now))
        return ALIGHT_WHY_SLOPE;
    return pad->missed < 1.0 ? ALIGHT_WHY_NONE : ALIGHT_WHY_LOST;
}
