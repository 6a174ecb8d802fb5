#include "motion/changes.h"

#include "base/simd.h"

#include <string.h>

enum {
    ROW_BLOCKS = (GREY_MAX_SIDE_PX >> CHANGE_LEVEL) / CHANGE_BLOCK_PX,
    BATCH = 16, /* blocks compared at a time */
    BORDER_PX = 2,
    SHIFTS = 6
};

static const float least_likeness = 0.3F, displaced_likeness = 0.75F;
static const float textured_rms = 18.0F; /* fainter detail may be noise, which never correlates */

/* Watches the blocks on a surface, and those that the newest sheet has not seen, taken to be on the
 * main plane: straight below in a descent, an older sheet's site may be there. x and y are the
 * ideal points of the block's three marks. */
static void watch_block(change_watch *watch, const sheet *layer, const rigid *sheet_from_key,
                        const double *x, const double *y, const uint8_t *corner, int width_px)
{
    vec3 point_sheet;
    const int cell = sheet_cast(layer, sheet_from_key, (vec3){x[0], y[0], 1.0}, &point_sheet);
    const int label = cell < 0 ? NO_REGION : layer->faces.labels[cell];
    const vec3 point = rigid_apply(layer->key_from_sheet, point_sheet);
    if (!(point.z > 0.0) ||
        (cell >= 0 && label == NO_REGION && layer->ground.states[cell] > CELL_VAGUE))
        return;
    const int block = watch->block_count++;
    /* A face that is seen nearly edge-on is mostly the blur of a step, and would warp it wildly. */
    const vec3 own = label == NO_REGION ? layer->view.plane : layer->faces.facets[label].plane;
    const bool facing = label == 0 || vec3_dot(vec3_unit(own), vec3_unit(point_sheet)) > 0.6;
    const vec3 normal =
        mat3_apply(layer->key_from_sheet.rotation, facing ? own : layer->view.plane);
    const vec3 plane = vec3_scale(normal, 1.0 / vec3_dot(normal, point));
    for (int k = 0; k < 3; k++) {
        const vec3 mark = k ? plane_point(plane, (vec2){x[k], y[k]}) : point;
        watch->marks_key[0][3 * block + k] = mark.x;
        watch->marks_key[1][3 * block + k] = mark.y;
        watch->marks_key[2][3 * block + k] = mark.z;
    }
    for (ptrdiff_t row = 0; row < CHANGE_BLOCK_PX; row++)
        memcpy(&watch->pixels[block][row * CHANGE_BLOCK_PX], corner + row * width_px,
               CHANGE_BLOCK_PX);
}

static void prepare(change_watch *watch, const relief_map *map, const lens *optics, grey key)
{
    const sheet *layer = &map->sheets[map->newest];
    const rigid sheet_from_key = rigid_inverse(layer->key_from_sheet);
    const double middle = 0.5 * (CHANGE_BLOCK_PX - 1);
    const int columns = (key.width_px - 2 * BORDER_PX) / CHANGE_BLOCK_PX;
    watch->prepared = true;
    watch->block_count = 0;
    watch->reach = 0.75 * (CHANGE_BLOCK_PX << CHANGE_LEVEL) / optics->camera.fx_px;
    for (int top = BORDER_PX; top + CHANGE_BLOCK_PX < key.height_px - 1; top += CHANGE_BLOCK_PX) {
        double x[3 * ROW_BLOCKS] = {0}, y[3 * ROW_BLOCKS] = {0};
        for (int i = 0; i < 3 * columns; i++) {
            const int left = BORDER_PX + i / 3 * CHANGE_BLOCK_PX;
            const vec2 pixel = pyramid_rescale(
                (vec2){left + middle + (i % 3 == 1), top + middle + (i % 3 == 2)}, -CHANGE_LEVEL);
            x[i] = pixel.x;
            y[i] = pixel.y;
        }
        lens_ideals(optics, x, y, 3 * columns);
        for (ptrdiff_t i = 0; i < columns; i++)
            watch_block(watch, layer, &sheet_from_key, x + 3 * i, y + 3 * i,
                        grey_row(key, top) + BORDER_PX + i * CHANGE_BLOCK_PX, key.width_px);
    }
}

static inline vec3 mark_at(const change_watch *watch, int index)
{
    return (vec3){watch->marks_key[0][index], watch->marks_key[1][index],
                  watch->marks_key[2][index]};
}

/* One coordinate of a block's samples at CHANGE_LEVEL, from that of its marks at level 0. */
static inline void spread_marks(const float *marks_px, float *restrict out)
{
    const float scale = 1.0F / (1 << CHANGE_LEVEL), centre = (marks_px[0] + 0.5F) * scale - 0.5F;
    const float right = (marks_px[1] - marks_px[0]) * scale;
    const float down = (marks_px[2] - marks_px[0]) * scale;
    for (int i = 0; i < CHANGE_BLOCK_AREA; i++) {
        const int row = i / CHANGE_BLOCK_PX;
        out[i] =
            centre + ((float)(i % CHANGE_BLOCK_PX) - 3.5F) * right + ((float)row - 3.5F) * down;
    }
}

static inline bool differ(const uint8_t *before, const uint8_t *after, float likeness)
{
    int was2 = 0, is2 = 0, shared = 0;
#pragma GCC unroll 1
    for (int i = 0; i < CHANGE_BLOCK_AREA; i++) {
        const int16_t was = (int16_t)(before[i] - DETAIL_ZERO),
                      is = (int16_t)(after[i] - DETAIL_ZERO);
        was2 += was * was;
        is2 += is * is;
        shared += was * is;
    }
    return ((float)max_int(was2, is2) > CHANGE_BLOCK_AREA * textured_rms * textured_rms) &
           ((float)shared <= likeness * sqrtf((float)was2 * (float)is2));
}

/* Where the map has a depth a little wrong, as on a platform, a block is only displaced. */
static inline bool is_displaced(const uint8_t *before, grey now, const float *x_px,
                                const float *y_px)
{
    static const float shifts_px[SHIFTS][2] = {{1.2F, 0}, {0, 1.2F}, {1, 1},
                                               {1, -1},   {2.4F, 0}, {0, 2.4F}};
    for (int k = 0; k < 2 * SHIFTS; k++) {
        const float way = k % 2 ? 1.0F : -1.0F;
        float x[CHANGE_BLOCK_AREA], y[CHANGE_BLOCK_AREA];
        uint8_t seen[CHANGE_BLOCK_AREA];
        for (int i = 0; i < CHANGE_BLOCK_AREA; i++) {
            x[i] = x_px[i] + way * shifts_px[k / 2][0];
            y[i] = y_px[i] + way * shifts_px[k / 2][1];
        }
        warp_sample(now, x, y, CHANGE_BLOCK_AREA, seen);
        if (!differ(before, seen, displaced_likeness))
            return true;
    }
    return false;
}

ALIGHT_VECTORISED static void compare_blocks(change_watch *watch, int first, const lens *optics,
                                             grey now, rigid now_from_key)
{
    const int count = min_int(BATCH, watch->block_count - first);
    float marks_x[3 * BATCH] = {0}, marks_y[3 * BATCH] = {0};
    for (int i = 0; i < 3 * count; i++) {
        const vec2 ideal = vec3_project(rigid_apply(now_from_key, mark_at(watch, 3 * first + i)));
        marks_x[i] = (float)ideal.x;
        marks_y[i] = (float)ideal.y;
    }
    lens_pixels(optics, marks_x, marks_y, 3 * BATCH);
    ALIGHT_ALIGNED float x_px[BATCH * CHANGE_BLOCK_AREA], y_px[BATCH * CHANGE_BLOCK_AREA];
    uint8_t seen[BATCH * CHANGE_BLOCK_AREA];
    int blocks[BATCH], in_view = 0;
    for (ptrdiff_t i = 0; i < count; i++) {
        const vec2 centre = pyramid_rescale((vec2){marks_x[3 * i], marks_y[3 * i]}, CHANGE_LEVEL);
        const double margin_px = CHANGE_BLOCK_PX;
        if (!(centre.x > margin_px && centre.y > margin_px && centre.x < now.width_px - margin_px &&
              centre.y < now.height_px - margin_px))
            continue;
        spread_marks(marks_x + 3 * i, x_px + (ptrdiff_t)in_view * CHANGE_BLOCK_AREA);
        spread_marks(marks_y + 3 * i, y_px + (ptrdiff_t)in_view * CHANGE_BLOCK_AREA);
        blocks[in_view++] = first + (int)i;
    }
    if (in_view > 0)
        warp_sample(now, x_px, y_px, in_view * CHANGE_BLOCK_AREA, seen);
    for (ptrdiff_t i = 0; i < in_view; i++)
        if (differ(watch->pixels[blocks[i]], seen + i * CHANGE_BLOCK_AREA, least_likeness) &&
            !is_displaced(watch->pixels[blocks[i]], now, x_px + i * CHANGE_BLOCK_AREA,
                          y_px + i * CHANGE_BLOCK_AREA))
            watch->points_key[watch->count++] = mark_at(watch, 3 * blocks[i]);
}

void changes_find(change_watch *watch, const relief_map *map, const lens *optics,
                  const pyramid *key, const pyramid *now, rigid key_from_now)
{
    if (!watch->prepared)
        prepare(watch, map, optics, key->levels[CHANGE_LEVEL]);
    watch->count = watch->carried_count;
    for (int first = 0; first < watch->block_count; first += BATCH)
        compare_blocks(watch, first, optics, now->levels[CHANGE_LEVEL],
                       rigid_inverse(key_from_now));
}

void changes_carry(change_watch *watch, rigid key_from_now)
{
    for (int i = 0; i < watch->count; i++)
        watch->points_key[i] = rigid_apply(rigid_inverse(key_from_now), watch->points_key[i]);
    watch->carried_count = watch->count;
}

void changes_forget(change_watch *watch)
{
    watch->count = watch->carried_count = 0;
    watch->epoch++;
}
