#include "perceive/mask.h"

#include <string.h>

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

static void paint_surfaces(const frame_view *view, const surface_list *list, uint8_t *mask,
                           int width_px, int height_px)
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

static void paint_hazards(const outlook *now, uint8_t *mask, int width_px, int height_px)
{
    const ground_frame *ground = now->ground;
    const alight_box picture = camera_box(&ground->optics.camera);
    const int block_px = max_int(width_px / (2 * HAZARD_SIDE), 1);
    for (int top = 0; top < height_px; top += block_px)
        for (int left = 0; left < width_px; left += block_px) {
            const vec2 pixel = box_point(picture, (left + 0.5 * block_px) / width_px,
                                         (top + 0.5 * block_px) / height_px);
            const alight_why why = hazards_in_picture(now->hazards, ground, pixel);
            for (ptrdiff_t y = top;
                 why != ALIGHT_WHY_NONE && y < min_int(top + block_px, height_px); y++)
                memset(mask + y * width_px + left, ALIGHT_MASK_WATER + (int)why - ALIGHT_WHY_WATER,
                       min_int(block_px, width_px - left));
        }
}

void mask_paint(const outlook *now, const surface_list *list, uint8_t *mask, int width_px,
                int height_px)
{
    if (now->view)
        paint_surfaces(now->view, list, mask, width_px, height_px);
    if (now->hazards->hazard_count > 0)
        paint_hazards(now, mask, width_px, height_px);
}
