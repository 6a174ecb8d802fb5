/* An object smaller than the overlap is whole in some tile, and its pieces in the others give way
 * to that box. A larger one is put together from its pieces, unless the pass over the whole picture
 * found it. Two boxes are one object if they agree where both views could see. */
#include "infer/tiles.h"

#include "base/vec.h"

static const float same_object_iou = 0.5F;

static int tiles_along(int size_px, int side_px)
{
    const int step_px = side_px - side_px / 4;
    return size_px <= side_px ? 1 : 1 + (size_px - side_px + step_px - 1) / step_px;
}

tiling tiling_make(int width_px, int height_px, int side_px)
{
    return (tiling){width_px, height_px, side_px, tiles_along(width_px, side_px),
                    tiles_along(height_px, side_px)};
}

alight_box tiling_tile(const tiling *grid, int index)
{
    const int width_px = min_int(grid->side_px, grid->width_px);
    const int height_px = min_int(grid->side_px, grid->height_px);
    const int x_px =
        index % grid->columns * (grid->width_px - width_px) / max_int(grid->columns - 1, 1);
    const int y_px =
        index / grid->columns * (grid->height_px - height_px) / max_int(grid->rows - 1, 1);
    return (alight_box){x_px, y_px, width_px, height_px};
}

void tile_finds_add(tile_finds *finds, const tiling *grid, alight_box view, scored_box box)
{
    const scored_box seen = corners_from_box(view);
    const float margin_px = 0.02F * grid->side_px; /* a cut box may stop a little short */
    const bool cut = (seen.x1_px > 0 && box.x1_px < seen.x1_px + margin_px) ||
                     (seen.y1_px > 0 && box.y1_px < seen.y1_px + margin_px) ||
                     (seen.x2_px < grid->width_px && box.x2_px > seen.x2_px - margin_px) ||
                     (seen.y2_px < grid->height_px && box.y2_px > seen.y2_px - margin_px);
    box_list_add(cut ? &finds->pieces : &finds->whole, box);
    if (cut)
        box_list_add(&finds->views, seen);
}

static void grow_over(scored_box *box, const scored_box *other)
{
    *box = (scored_box){min_float(box->x1_px, other->x1_px), min_float(box->y1_px, other->y1_px),
                        max_float(box->x2_px, other->x2_px), max_float(box->y2_px, other->y2_px),
                        max_float(box->score, other->score), box->class_index};
}

static bool agree(scored_box a, const scored_box *a_view, scored_box b, const scored_box *b_view)
{
    if (a.class_index != b.class_index || shared_area(&a, &b) == 0)
        return false;
    a = scored_box_within(a, b_view);
    b = a_view ? scored_box_within(b, a_view) : b;
    return scored_box_iou(&a, &b) > same_object_iou;
}

static void remove_piece(tile_finds *finds, int index)
{
    finds->pieces.items[index] = finds->pieces.items[--finds->pieces.count];
    finds->views.items[index] = finds->views.items[--finds->views.count];
}

static void drop_pieces_of_wholes(tile_finds *finds)
{
    for (int p = finds->pieces.count - 1; p >= 0; p--) {
        const scored_box *piece = &finds->pieces.items[p];
        for (int w = 0; w < finds->whole.count; w++) {
            scored_box *whole = &finds->whole.items[w];
            if (agree(*whole, NULL, *piece, &finds->views.items[p])) {
                whole->score = max_float(whole->score, piece->score);
                remove_piece(finds, p);
                break;
            }
        }
    }
}

static bool same_view(const scored_box *a, const scored_box *b)
{
    return a->x1_px == b->x1_px && a->y1_px == b->y1_px && a->x2_px == b->x2_px &&
           a->y2_px == b->y2_px;
}

static void join_pieces(tile_finds *finds)
{
    scored_box *pieces = finds->pieces.items, *views = finds->views.items;
    for (int a = 0; a < finds->pieces.count; a++) {
        for (int b = a + 1; b < finds->pieces.count; b++) {
            if (!agree(pieces[a], &views[a], pieces[b], &views[b]) ||
                same_view(&views[a], &views[b]))
                continue;
            grow_over(&pieces[a], &pieces[b]);
            grow_over(&views[a], &views[b]);
            remove_piece(finds, b);
            b = a; /* grown, it may reach pieces that it did not */
        }
    }
}

bool tile_finds_merge(tile_finds *finds, float max_iou, int max_count)
{
    bool complete = !finds->pieces.out_of_memory && !finds->views.out_of_memory;
    if (complete) {
        boxes_suppress(&finds->whole, max_iou, max_count);
        drop_pieces_of_wholes(finds);
        join_pieces(finds);
        for (int p = 0; p < finds->pieces.count; p++)
            box_list_add(&finds->whole, finds->pieces.items[p]);
        boxes_suppress(&finds->whole, max_iou, max_count);
    }
    return complete && !finds->whole.out_of_memory;
}

void tile_finds_clear(tile_finds *finds)
{
    box_list_clear(&finds->whole);
    box_list_clear(&finds->pieces);
    box_list_clear(&finds->views);
}
