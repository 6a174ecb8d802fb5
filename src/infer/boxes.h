/* Scored boxes on their way from a network's outputs to objects. */
#ifndef ALIGHT_INFER_BOXES_H
#define ALIGHT_INFER_BOXES_H

#include "base/simd.h"
#include <alight/alight.h>

typedef struct {
    float x1_px, y1_px, x2_px, y2_px;
    float score;
    int class_index;
} scored_box;

/* Zero is an empty one. It grows, and is then reused. */
typedef struct {
    scored_box *items;
    int count, capacity;
    bool out_of_memory; /* a box was lost */
} box_list;

void box_list_add(box_list *list, scored_box box);

static inline void box_list_empty(box_list *list)
{
    list->count = 0;
    list->out_of_memory = false;
}

void box_list_clear(box_list *list);

static inline scored_box box_around(float x_px, float y_px, float width_px, float height_px,
                                    float score, int class_index)
{
    return (scored_box){
        x_px - width_px / 2, y_px - height_px / 2, x_px + width_px / 2, y_px + height_px / 2, score,
        class_index};
}

static inline alight_box box_from_corners(const scored_box *box)
{
    return (alight_box){box->x1_px, box->y1_px, (double)box->x2_px - box->x1_px,
                        (double)box->y2_px - box->y1_px};
}

static inline scored_box corners_from_box(alight_box box)
{
    return (scored_box){.x1_px = (float)box.x_px,
                        .y1_px = (float)box.y_px,
                        .x2_px = (float)(box.x_px + box.width_px),
                        .y2_px = (float)(box.y_px + box.height_px)};
}

/* It has no area if it lay outside. */
static inline scored_box scored_box_within(scored_box box, const scored_box *frame)
{
    return (scored_box){clamp_float(box.x1_px, frame->x1_px, frame->x2_px),
                        clamp_float(box.y1_px, frame->y1_px, frame->y2_px),
                        clamp_float(box.x2_px, frame->x1_px, frame->x2_px),
                        clamp_float(box.y2_px, frame->y1_px, frame->y2_px),
                        box.score,
                        box.class_index};
}

static inline float scored_box_area(const scored_box *box)
{
    return (box->x2_px - box->x1_px) * (box->y2_px - box->y1_px);
}

static inline float scored_box_long_side(const scored_box *box)
{
    return max_float(box->x2_px - box->x1_px, box->y2_px - box->y1_px);
}

static inline float shared_area(const scored_box *a, const scored_box *b)
{
    return max_float(min_float(a->x2_px, b->x2_px) - max_float(a->x1_px, b->x1_px), 0) *
           max_float(min_float(a->y2_px, b->y2_px) - max_float(a->y1_px, b->y1_px), 0);
}

static inline float scored_box_iou(const scored_box *a, const scored_box *b)
{
    const float shared = shared_area(a, b);
    return shared > 0 ? shared / (scored_box_area(a) + scored_box_area(b) - shared) : 0;
}

/* Best first; equal scores stay in their order. Scores may not be negative. */
void boxes_sort(box_list *list);

/* Greedy non-maximum suppression within each class: sorts, and keeps at most max_count boxes of
 * which none overlaps a better one by more than max_iou. */
void boxes_suppress(box_list *list, float max_iou, int max_count);

#endif
