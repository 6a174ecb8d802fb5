#include "perceive/pads.h"

#include "perceive/people.h"

/* The surface that most of a disc lies on, or -1; *share is how much of the disc that is. */
static int main_facet(const sheet *layer, vec3 centre, double radius, double *share)
{
    enum { REACH = 6 };
    const vec2 middle = vec3_project(centre);
    const double step = radius / centre.z / REACH;
    int counts[NO_REGION + 1] = {0}, total = 0, best = -1;
    for (int j = -REACH; j <= REACH; j++)
        for (int i = -REACH; i <= REACH; i++) {
            if (i * i + j * j > REACH * REACH)
                continue;
            const int cell =
                cell_at(layer->ground.grid, (vec2){middle.x + i * step, middle.y + j * step});
            const int label = cell < 0 ? NO_REGION : layer->faces.labels[cell];
            total++;
            counts[label]++;
            best = label != NO_REGION && (best < 0 || counts[label] > counts[best]) ? label : best;
        }
    *share = best < 0 ? 0.0 : (double)counts[best] / total;
    return best;
}

/* Any sheet may find a fault, and a later one that has most of the ground may find it gone. */
static void ask_sheet(track *pad, const ground_frame *ground, const sheet *layer,
                      const uint8_t *footings)
{
    const frame_view *view = ground->view;
    const alight_options *limits = view->limits;
    const vec3 point =
        rigid_apply(rigid_inverse(layer->key_from_sheet), ground_to_key(ground, pad->point));
    const double radius = limits->radius_m / view->metres_per_unit;
    double share = 0.0;
    const int label = point.z > 0.0 ? main_facet(layer, point, radius, &share) : -1;
    if (label < 0)
        return;
    const facet *face = &layer->faces.facets[label];
    const alight_surface surface = verdict_on_facet(view, layer, face, true);
    const stance place = {point, face->plane, view_down_sheet(view, layer)};
    const double headroom = fmax(limits->max_obstacle_m / view->metres_per_unit, 0.01 * point.z);
    alight_why why = ALIGHT_WHY_NONE;
    if (surface.verdict == ALIGHT_UNSAFE && surface.why == ALIGHT_WHY_SLOPE && share > 0.3)
        why = ALIGHT_WHY_SLOPE;
    else if (footing_room(layer, footings, place, FOOTING_BAD + 1, headroom, radius) <
             0.99 * radius)
        why = ALIGHT_WHY_OBSTACLE;
    if (why == ALIGHT_WHY_NONE && share < 0.7)
        return;
    pad->relief.why = why;
    pad->relief.time_s = layer->time_s;
    if (share > 0.3)
        pad->relief.slope_deg = (estimate){surface.slope_deg, surface.slope_sigma_deg};
}

void pads_measure(track_book *pads, const ground_frame *ground, const spot_book *book,
                  const alight_options *limits)
{
    const frame_view *view = ground->view;
    for (track *pad = pads->tracks; pad < pads->tracks + pads->count; pad++) {
        if (ground->time_s - pad->relief.time_s > limits->map_lifetime_s)
            pad->relief = (pad_relief){pad->relief.serial, .slope_deg = {NAN, NAN}};
        while (view && !isnan(view->metres_per_unit)) {
            int next = -1;
            for (int slot = 0; slot < MAP_SHEETS; slot++) {
                const sheet *layer = &view->map->sheets[slot];
                if (view_trusts(view, layer) && layer->serial > pad->relief.serial &&
                    (next < 0 || layer->serial < view->map->sheets[next].serial))
                    next = slot;
            }
            if (next < 0)
                break;
            pad->relief.serial = view->map->sheets[next].serial;
            ask_sheet(pad, ground, &view->map->sheets[next], book->sheets[next].footings);
        }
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
    if (people_gap_m(now->people, ground, &pad->point, 1) <
        fmax(limits->person_distance_m, limits->radius_m))
        return ALIGHT_WHY_PERSON;
    alight_why hazard = hazards_at(now->hazards, ground, pad->point);
    alight_why near = ALIGHT_WHY_NONE;
    if (ground->metric && hazards_gap_m(now->hazards, ground, pad->point, &near) < limits->radius_m)
        hazard = near;
    if (hazard != ALIGHT_WHY_NONE)
        return hazard;
    if (pad->relief.why != ALIGHT_WHY_NONE)
        return pad->relief.why;
    if (ground->view && ground->metric &&
        view_unchanged_room(ground->view, ground_to_key(ground, pad->point)) * ground->unit_m <
            limits->radius_m)
        return ALIGHT_WHY_OBSTACLE;
    if (on_guessed_slope(pad, now))
        return ALIGHT_WHY_SLOPE;
    return pad->missed < 1.0 ? ALIGHT_WHY_NONE : ALIGHT_WHY_LOST;
}
