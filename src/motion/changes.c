#include "motion/changes.h"

#include "base/simd.h"

enum { BLOCK_AREA = CHANGE_BLOCK_PX * CHANGE_BLOCK_PX };

static const float least_likeness = 0.3F;
static const float textured_rms = 18.0F; /* fainter detail may be noise, which never correlates */

static vec2 block_ideal(const lens *optics, int left_px, int top_px, double x_px, double y_px)
{
    return lens_ideal(optics,
                      pyramid_rescale((vec2){left_px + x_px, top_px + y_px}, -CHANGE_LEVEL));
}

/* Watches the blocks on a surface, and those that the newest sheet has not seen, taken to be on the
 * main plane: straight below in a descent, an older sheet's site may be there. */
static void prepare(change_watch *watch, const relief_map *map, const lens *optics, grey key)
{
    const sheet *layer = &map->sheets[map->newest];
    const rigid sheet_from_key = rigid_inverse(layer->key_from_sheet);
    const double middle = 0.5 * (CHANGE_BLOCK_PX - 1);
    watch->prepared = true;
    watch->block_count = 0;
    watch->reach = 0.75 * (CHANGE_BLOCK_PX << CHANGE_LEVEL) / optics->camera.fx_px;
    for (int top = 2; top + CHANGE_BLOCK_PX < key.height_px - 1; top += CHANGE_BLOCK_PX) {
        for (int left = 2; left + CHANGE_BLOCK_PX < key.width_px - 1; left += CHANGE_BLOCK_PX) {
            const vec2 ideal = block_ideal(optics, left, top, middle, middle);
            vec3 point_sheet;
            const int cell = sheet_cast(layer, &sheet_from_key, vec2_ray(ideal), &point_sheet);
            if (cell < 0 ||
                (layer->faces.labels[cell] == NO_REGION && layer->ground.states[cell] > CELL_VAGUE))
                continue;
            const int label = layer->faces.labels[cell];
            const vec3 point = rigid_apply(layer->key_from_sheet, point_sheet);
            const vec3 normal = mat3_apply(layer->key_from_sheet.rotation,
                                           label == NO_REGION ? layer->view.plane
                                                              : layer->faces.facets[label].plane);
            const vec3 plane = vec3_scale(normal, 1.0 / vec3_dot(normal, point));
            watch->blocks[watch->block_count++] = (watched_block){
                (int16_t)left, (int16_t)top, point,
                vec3_sub(plane_point(plane, block_ideal(optics, left, top, middle + 1, middle)),
                         point),
                vec3_sub(plane_point(plane, block_ideal(optics, left, top, middle, middle + 1)),
                         point)};
        }
    }
}

static vec2 seen_at(const lens *optics, const rigid *now_from_key, vec3 point_key)
{
    return pyramid_rescale(lens_pixel(optics, vec3_project(rigid_apply(*now_from_key, point_key))),
                           CHANGE_LEVEL);
}

ALIGHT_VECTORISED static bool has_changed(const watched_block *block, const lens *optics, grey key,
                                          grey now, const rigid *now_from_key)
{
    const vec2 centre = seen_at(optics, now_from_key, block->point_key);
    const vec2 right = seen_at(optics, now_from_key, vec3_add(block->point_key, block->right));
    const vec2 down = seen_at(optics, now_from_key, vec3_add(block->point_key, block->down));
    const double margin_px = CHANGE_BLOCK_PX;
    if (!(centre.x > margin_px && centre.y > margin_px && centre.x < now.width_px - margin_px &&
          centre.y < now.height_px - margin_px))
        return false;
    float x_px[BLOCK_AREA], y_px[BLOCK_AREA];
    uint8_t seen[BLOCK_AREA];
    for (int i = 0; i < BLOCK_AREA; i++) {
        const int row = i / CHANGE_BLOCK_PX;
        const float u = (float)(i % CHANGE_BLOCK_PX) - 3.5F, v = (float)row - 3.5F;
        x_px[i] =
            (float)centre.x + u * (float)(right.x - centre.x) + v * (float)(down.x - centre.x);
        y_px[i] =
            (float)centre.y + u * (float)(right.y - centre.y) + v * (float)(down.y - centre.y);
    }
    warp_sample(now, x_px, y_px, BLOCK_AREA, seen);
    int was2 = 0, is2 = 0, shared = 0;
    for (int y = 0; y < CHANGE_BLOCK_PX; y++) {
        const uint8_t *row = grey_row(key, block->top_px + y) + block->left_px;
        for (int x = 0; x < CHANGE_BLOCK_PX; x++) {
            const int was = row[x] - DETAIL_ZERO, is = seen[y * CHANGE_BLOCK_PX + x] - DETAIL_ZERO;
            was2 += was * was;
            is2 += is * is;
            shared += was * is;
        }
    }
    return (float)max_int(was2, is2) > BLOCK_AREA * textured_rms * textured_rms &&
           (float)shared <= least_likeness * sqrtf((float)was2 * (float)is2);
}

void changes_find(change_watch *watch, const relief_map *map, const lens *optics,
                  const pyramid *key, const pyramid *now, rigid key_from_now)
{
    const rigid now_from_key = rigid_inverse(key_from_now);
    if (!watch->prepared)
        prepare(watch, map, optics, key->levels[CHANGE_LEVEL]);
    watch->count = 0;
    for (const watched_block *block = watch->blocks; block < watch->blocks + watch->block_count;
         block++)
        if (has_changed(block, optics, key->levels[CHANGE_LEVEL], now->levels[CHANGE_LEVEL],
                        &now_from_key))
            watch->points_key[watch->count++] = block->point_key;
}
