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
static void mind_people(const frame_view *view, const sheet *layer, const facet *face,
                        alight_surface *surface)
{
    if (!surface->candidate)
        return;
    vec3 hull_key[HULL_POINTS];
    bool partly_clear = false;
    for (int k = 0; k < HULL_POINTS; k++) {
        hull_key[k] = rigid_apply(layer->key_from_sheet, face->hull[k]);
        partly_clear =
            partly_clear || people_gap_m(view, &hull_key[k], 1) >= view->limits->person_distance_m;
    }
    if (people_gap_m(view, hull_key, HULL_POINTS) >= view->limits->person_distance_m)
        return;
    surface->why = ALIGHT_WHY_PERSON;
    surface->verdict = partly_clear ? ALIGHT_UNKNOWN : ALIGHT_UNSAFE;
    surface->candidate = partly_clear;
}

void surfaces_list(const frame_view *view, const spot_book *book, surface_list *out)
{
    const sheet *layer = &view->map->sheets[view->map->newest];
    const sheet_spots *found = &book->sheets[view->map->newest];
    const rigid now_from_sheet = view_now_from_sheet(view, layer);
    out->count = 0;
    memset(out->by_label, ALIGHT_MASK_UNMEASURED, sizeof out->by_label);
    if (!view_trusts(view, layer))
        return;
    out->by_label[NO_REGION] = ALIGHT_MASK_OBSTACLE;
    for (int i = 0; i < layer->faces.count; i++) {
        const facet *face = &layer->faces.facets[i];
        alight_surface *surface = &out->surfaces[out->count];
        *surface = verdict_on_facet(view, layer, face,
                                    found->serial == layer->serial && found->has_room[i]);
        mind_people(view, layer, face, surface);
        if (isfinite(surface->slope_deg) && find_box(view, now_from_sheet, face, &surface->box))
            out->by_label[i] = (uint8_t)out->count++;
    }
}

static void paint_changes(const frame_view *view, const lens *optics, uint8_t *mask)
{
    const double width_px = optics->camera.width_px, height_px = optics->camera.height_px;
    const double reach_px = view->changes->reach * optics->camera.fx_px;
    for (int i = 0; i < view->changes->count; i++) {
        const vec2 pixel = lens_pixel_clamped(
            optics, rigid_apply(view->now_from_key, view->changes->points_key[i]));
        const int left = (int)fmin(fmax(pixel.x - reach_px, 0), width_px);
        const int right = (int)fmin(fmax(pixel.x + reach_px + 1, 0), width_px);
        const int bottom = (int)fmin(fmax(pixel.y + reach_px + 1, 0), height_px);
        for (ptrdiff_t y = (int)fmin(fmax(pixel.y - reach_px, 0), height_px); y < bottom; y++)
            memset(mask + y * optics->camera.width_px + left, ALIGHT_MASK_UNMEASURED, right - left);
    }
}

void surfaces_paint(const frame_view *view, const surface_list *list, uint8_t *mask, int width_px,
                    int height_px)
{
    const sheet *layer = &view->map->sheets[view->map->newest];
    const rigid sheet_from_now = rigid_inverse(view_now_from_sheet(view, layer));
    const lens optics = {camera_resized(&view->optics.camera, width_px, height_px),
                         view->optics.bend};
    /* Blocks of half a cell lose nothing. */
    const int block_px = max_int(width_px / (2 * layer->ground.grid.columns - 2), 1);
    for (int y = 0; y < height_px; y += block_px) {
        uint8_t *row = mask + (ptrdiff_t)y * width_px;
        for (int x = 0; x < width_px; x += block_px) {
            const vec2 pixel = {x + 0.5 * (block_px - 1), y + 0.5 * (block_px - 1)};
            vec3 point;
            const int cell =
                sheet_cast(layer, &sheet_from_now, vec2_ray(lens_ideal(&optics, pixel)), &point);
            if (cell >= 0 && layer->ground.states[cell] == CELL_MEASURED)
                memset(row + x, list->by_label[layer->faces.labels[cell]],
                       min_int(block_px, width_px - x));
        }
        for (ptrdiff_t i = 1; i < min_int(block_px, height_px - y); i++)
            memcpy(row + i * width_px, row, width_px);
    }
    paint_changes(view, &optics, mask);
}
