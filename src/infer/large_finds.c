#include "infer/large_finds.h"

#include <string.h>

/* Long sides, in pixels of the fine view. */
enum {
    FRAGMENT_PX = 96,  /* a smaller box is a whole object, perhaps too small for the coarse view */
    LARGE_PX = 240,    /* from here on the better score wins */
    TOO_LARGE_PX = 350 /* and from here on the coarse view, if it is sure */
};

static float size_px(const scored_box *box, large_rules rules)
{
    return scored_box_long_side(box) * rules.zoom;
}

/* As a shed is, inside the box of a roof. */
static bool is_seen_apart(const scored_box *box, const scored_box *large, const find_list *coarse)
{
    const float overlap = max_float(scored_box_iou(box, large), 0.5F);
    for (int i = 0; i < coarse->count && coarse->items[i].box.score >= box->score / 2; i++) {
        const scored_box *other = &coarse->items[i].box;
        if (other->class_index == box->class_index && scored_box_iou(box, other) > overlap)
            return true;
    }
    return false;
}

static bool gives_way(const scored_box *box, const scored_box *large, const find_list *coarse,
                      large_rules rules)
{
    const bool wins = large->score > box->score ||
                      (size_px(large, rules) >= TOO_LARGE_PX && large->score >= rules.sure_score);
    return wins && box->class_index == large->class_index && size_px(box, rules) >= FRAGMENT_PX &&
           (shared_area(box, large) > 0.7F * scored_box_area(box) ||
            scored_box_iou(box, large) > rules.nms_iou) &&
           !is_seen_apart(box, large, coarse);
}

static bool is_repeated(const scored_box *large, const find_list *fine, large_rules rules)
{
    for (int i = 0; i < fine->count; i++)
        if (fine->items[i].box.class_index == large->class_index &&
            scored_box_iou(&fine->items[i].box, large) > rules.nms_iou)
            return true;
    return false;
}

static bool insert_by_score(find_list *list, cell_find find)
{
    int at = 0;
    while (at < list->count && list->items[at].box.score >= find.box.score)
        at++;
    if (!find_list_add(list, find))
        return false;
    memmove(list->items + at + 1, list->items + at, sizeof find * (list->count - 1 - at));
    list->items[at] = find;
    return true;
}

bool large_finds_merge(find_list *fine, const find_list *coarse, large_rules rules)
{
    for (int c = 0; c < coarse->count; c++) {
        const scored_box *large = &coarse->items[c].box;
        if (size_px(large, rules) < LARGE_PX)
            continue;
        int kept = 0;
        for (int i = 0; i < fine->count; i++)
            if (!gives_way(&fine->items[i].box, large, coarse, rules))
                fine->items[kept++] = fine->items[i];
        fine->count = kept;
        if (!is_repeated(large, fine, rules) && !insert_by_score(fine, coarse->items[c]))
            return false;
    }
    return true;
}
