#include "perceive/pads.h"

#include "perceive/pad_ground.h"
#include "perceive/people.h"

static const double heralding_s = 3.0; /* for which someone may be seen and not yet recognised */

static void note_fault(pad_relief *known, alight_why why, level_box where_m, double depth_m,
                       double time_s)
{
    const bool first = known->why == ALIGHT_WHY_NONE;
    known->depth_m = first ? depth_m : fmin(known->depth_m, depth_m);
    known->first_s = first ? time_s : known->first_s;
    known->where_m = first ? where_m : level_box_join(known->where_m, where_m);
    known->why = why;
    known->time_s = time_s;
    known->shown_once = known->shown_twice = 0;
    known->acquitted = false;
}

/* Any sheet may find a fault. Later ones find it gone only if they passed about as near, or near
 * enough to clear bare ground, and show each quarter of its place twice, with nothing unexplained
 * on it. */
static void ask_sheet(track *pad, const ground_frame *ground, const sheet *layer)
{
    pad_relief *known = &pad->relief;
    const pad_finding found = pad_ground_examine(pad, ground, layer);
    if (isnan(found.depth_m))
        return;
    if (!isnan(found.slope_deg.value))
        known->slope_deg = found.slope_deg;
    if (found.why != ALIGHT_WHY_NONE) {
        note_fault(known, found.why, found.where_m, found.depth_m, layer->time_s);
        return;
    }
    const double fine_depth_m =
        ground->view->limits->max_obstacle_m / layer->ground.grid.pitch / FINE_CELLS_PER_OBSTACLE;
    if (known->why != ALIGHT_WHY_NONE) {
        if (!(found.depth_m < fmax(1.5 * known->depth_m, fine_depth_m)))
            return;
        const unsigned quarters = pad_ground_shows(pad, ground, layer, known->where_m);
        known->shown_twice |= known->shown_once & quarters;
        known->shown_once |= quarters;
        if (known->shown_twice != ALL_QUARTERS ||
            (known->why != ALIGHT_WHY_OBSTACLE && isnan(found.slope_deg.value)))
            return;
        const level_box top_m = {{-pad->radius_m, -pad->radius_m}, {pad->radius_m, pad->radius_m}};
        known->acquitted = found.depth_m < fine_depth_m &&
                           pad_ground_shows(pad, ground, layer, top_m) == ALL_QUARTERS;
    }
    known->why = ALIGHT_WHY_NONE;
    known->time_s = layer->time_s;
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
        note_fault(known, ALIGHT_WHY_OBSTACLE, known->changed_m, pad->sight.z, ground->time_s);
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
    known->acquitted = false;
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
            known->changed_m = (level_box){{-pad->radius_m, 0}, {pad->radius_m, 0}};
        }
        if (!view)
            continue;
        /* The pattern overrules the map's changes, but not one that it has let pass. */
        const double excused_m = known->changed ? 0.0 : pad_ground_excused_m(pad, ground);
        const double room = view_unchanged_room(view, ground_to_key(ground, pad->point),
                                                excused_m / ground->unit_m);
        note_changes(pad, ground, view->changes->epoch,
                     ground->metric && room * ground->unit_m < limits->radius_m);
        if (known->changed)
            known->changed_m = pad_ground_changes(pad, ground, excused_m);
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
