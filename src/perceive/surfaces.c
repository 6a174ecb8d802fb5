#include "perceive/surfaces.h"

#include "perceive/people.h"
#include "perceive/verdict.h"

#include <string.h>

/* False if too little of it is left in the picture. */
static bool find_box(const frame_view *view, rigid now_from_sheet, const facet *face,
                     alight_box *box)
{
    vec2 low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    double reach_px = 0.0; /* of a cell's window */
    for (int k = 0; k < HULL_POINTS; k++) {
        const vec3 point = rigid_apply(now_from_sheet, face->hull[k]);
        const vec2 pixel = lens_pixel_clamped(&view->optics, point);
        low = (vec2){fmin(low.x, pixel.x), fmin(low.y, pixel.y)};
        high = (vec2){fmax(high.x, pixel.x), fmax(high.y, pixel.y)};
        reach_px +=
            0.5 * face->cell_size * view->optics.camera.fx_px / vec3_norm(point) / HULL_POINTS;
    }
    const double left = fmax(low.x + 0.5 - reach_px, 0.0), top = fmax(low.y + 0.5 - reach_px, 0.0);
    *box =
        (alight_box){left, top, fmin(high.x + 0.5 + reach_px, view->optics.camera.width_px) - left,
                     fmin(high.y + 0.5 + reach_px, view->optics.camera.height_px) - top};
    return fmin(box->width_px, box->height_px) > 2.0 * reach_px;
}

/* Ground with someone near is not safe, though a far part of it may still hold a site. */
static void mind_people(const outlook *now, const sheet *layer, const facet *face,
                        alight_surface *surface)
{
    const double distance_m = people_least_gap_m(now->limits);
    if (!surface->candidate || (now->people->count == 0 && now->people->unplaced <= 0.0))
        return;
    vec3 hull[HULL_POINTS];
    bool partly_clear = false;
    for (int k = 0; k < HULL_POINTS; k++) {
        hull[k] = ground_from_key(now->ground, rigid_apply(layer->key_from_sheet, face->hull[k]));
        partly_clear =
            partly_clear || people_gap_m(now->people, now->ground, &hull[k], 1) >= distance_m;
    }
    if (people_gap_m(now->people, now->ground, hull, HULL_POINTS) >= distance_m)
        return;
    surface->why = ALIGHT_WHY_PERSON;
    surface->verdict = partly_clear ? ALIGHT_UNKNOWN : ALIGHT_UNSAFE;
    surface->candidate = partly_clear;
}

/* Of points on a surface. */
typedef struct {
    int total, kinds[ALIGHT_HAZARD_KINDS];
} hazard_tally;

static void tally_add(hazard_tally *tally, alight_why why)
{
    tally->total++;
    if (why != ALIGHT_WHY_NONE)
        tally->kinds[why - ALIGHT_WHY_WATER]++;
}

/* A lawn and the pond in it can be one surface, which is then neither safe nor unsafe. */
static void mind_hazards(const hazard_tally *tally, alight_surface *surface)
{
    int worst = 0, count = 0;
    for (int kind = 0; kind < ALIGHT_HAZARD_KINDS; kind++) {
        count += tally->kinds[kind];
        worst = tally->kinds[kind] > tally->kinds[worst] ? kind : worst;
    }
    const bool mostly = count > 0.7 * tally->total;
    const bool partly = surface->verdict == ALIGHT_SAFE
                            ? count > 0
                            : surface->candidate && 10 * count > tally->total;
    if (surface->verdict == ALIGHT_UNSAFE || !(mostly || partly))
        return;
    surface->why = (alight_why)(ALIGHT_WHY_WATER + worst);
    surface->verdict = mostly ? ALIGHT_UNSAFE : ALIGHT_UNKNOWN;
    surface->candidate = !mostly;
}

static void tally_facets(const outlook *now, const sheet *layer, hazard_tally *tallies)
{
    enum { STRIDE = 4 };
    const cell_grid grid = layer->ground.grid;
    rigid ground_from_sheet = view_now_from_sheet(now->view, layer);
    ground_from_sheet.translation = vec3_scale(ground_from_sheet.translation, now->ground->unit_m);
    ground_from_sheet = rigid_mul(now->ground->ground_from_now, ground_from_sheet);
    for (int row = STRIDE / 2; row < grid.rows; row += STRIDE)
        for (int column = STRIDE / 2; column < grid.columns; column += STRIDE) {
            const int cell = row * grid.columns + column, label = layer->faces.labels[cell];
            if (label == NO_REGION)
                continue;
            const vec3 point_m =
                vec3_scale(vec2_ray(cell_ideal(grid, column, row)),
                           now->ground->unit_m / layer->ground.inverse_depths[cell]);
            tally_add(&tallies[label], hazards_at(now->hazards, now->ground,
                                                  rigid_apply(ground_from_sheet, point_m)));
        }
}

static void list_measured(const outlook *now, surface_list *out)
{
    const frame_view *view = now->view;
    const sheet *layer = &view->map->sheets[view->map->newest];
    const sheet_spots *found = &now->spots->sheets[view->map->newest];
    const rigid now_from_sheet = view_now_from_sheet(view, layer);
    if (!view_trusts(view, layer))
        return;
    hazard_tally tallies[ALIGHT_MAX_SURFACES] = {0};
    if (now->hazards->hazard_count > 0 && now->ground->view)
        tally_facets(now, layer, tallies);
    out->by_label[NO_REGION] = ALIGHT_MASK_OBSTACLE;
    for (int i = 0; i < layer->faces.count; i++) {
        const facet *face = &layer->faces.facets[i];
        alight_surface *surface = &out->surfaces[out->count];
        *surface = verdict_on_facet(view, layer, face,
                                    found->serial == layer->serial && found->has_room[i]);
        mind_hazards(&tallies[i], surface);
        mind_people(now, layer, face, surface);
        if (isfinite(surface->slope_deg) && find_box(view, now_from_sheet, face, &surface->box))
            out->by_label[i] = (uint8_t)out->count++;
    }
}

/* Its index in the list, or -1. */
static int measured_at(const frame_view *view, const surface_list *list, vec2 pixel)
{
    const sheet *layer = &view->map->sheets[view->map->newest];
    const rigid sheet_from_now = rigid_inverse(view_now_from_sheet(view, layer));
    vec3 point;
    const int cell =
        sheet_cast(layer, &sheet_from_now, vec2_ray(lens_ideal(&view->optics, pixel)), &point);
    const int index = cell >= 0 ? list->by_label[layer->faces.labels[cell]] : ALIGHT_MAX_SURFACES;
    return index < ALIGHT_MAX_SURFACES ? index : -1;
}

void surfaces_admit_site(const frame_view *view, const alight_site *site, surface_list *list)
{
    const int index = measured_at(view, list, (vec2){site->place.x_px, site->place.y_px});
    if (index >= 0 && list->surfaces[index].why == ALIGHT_WHY_PERSON) {
        list->surfaces[index].verdict = ALIGHT_UNKNOWN;
        list->surfaces[index].candidate = true;
    }
}

/* A box's corners are often off its surface, so only its middle is asked. */
static void add_guess(const outlook *now, const sighting *guess, surface_list *out)
{
    enum { SIDE = 3 };
    hazard_tally tally = {0};
    int measured = 0;
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++) {
            const vec2 pixel = box_point(guess->object.box, 0.3 + 0.2 * column, 0.3 + 0.2 * row);
            measured += now->view && measured_at(now->view, out, pixel) >= 0;
            tally_add(&tally, now->hazards->hazard_count > 0
                                  ? hazards_in_picture(now->hazards, now->ground, pixel)
                                  : ALIGHT_WHY_NONE);
        }
    if (2 * measured > tally.total)
        return;
    alight_surface *surface = &out->surfaces[out->count++];
    *surface = verdict_on_guess(now->limits, guess->object.box,
                                (estimate){guess->slope_deg.value, guess->slope_deg.sigma});
    mind_hazards(&tally, surface);
}

void surfaces_list(const outlook *now, surface_list *out)
{
    out->count = 0;
    memset(out->by_label, ALIGHT_MASK_UNMEASURED, sizeof out->by_label);
    if (now->limits->pads_only)
        return;
    if (now->view)
        list_measured(now, out);
    for (int i = 0; i < now->seen->surface_count; i++)
        add_guess(now, &now->seen->surfaces[i], out);
}
