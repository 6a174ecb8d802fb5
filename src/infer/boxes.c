#include "infer/boxes.h"

#include "base/half.h"

#include <limits.h>
#include <stdlib.h>

void box_list_add(box_list *list, scored_box box)
{
    if (list->count == list->capacity) {
        /* Twice the room, for the sort works in the second half. */
        const size_t capacity = list->capacity ? 2 * (size_t)list->capacity : 1024;
        scored_box *items =
            capacity <= INT_MAX ? realloc(list->items, 2 * capacity * sizeof *items) : NULL;
        if (!items) {
            list->out_of_memory = true;
            return;
        }
        list->items = items;
        list->capacity = (int)capacity;
    }
    list->items[list->count++] = box;
}

void box_list_clear(box_list *list)
{
    free(list->items);
    *list = (box_list){0};
}

static unsigned score_digit(const scored_box *box, int shift)
{
    return (~(float_bits){box->score}.bits & 0x7FFFFFFFU) >> shift & 255;
}

/* A radix sort: the bits of a positive float rise with it. */
void boxes_sort(box_list *list)
{
    if (list->count < 2)
        return;
    scored_box *from = list->items, *to = list->items + list->capacity;
    for (int shift = 0; shift < 32; shift += 8) {
        int starts[257] = {0};
        for (int i = 0; i < list->count; i++)
            starts[score_digit(&from[i], shift) + 1]++;
        for (int digit = 1; digit < 256; digit++)
            starts[digit] += starts[digit - 1];
        for (int i = 0; i < list->count; i++)
            to[starts[score_digit(&from[i], shift)]++] = from[i];
        scored_box *sorted = to;
        to = from;
        from = sorted;
    }
}

void boxes_suppress(box_list *list, float max_iou, int max_count)
{
    boxes_sort(list);
    int kept = 0;
    for (int i = 0; i < list->count && kept < max_count; i++) {
        const scored_box box = list->items[i];
        int rival = 0;
        while (rival < kept && (list->items[rival].class_index != box.class_index ||
                                scored_box_iou(&box, &list->items[rival]) <= max_iou))
            rival++;
        if (rival == kept)
            list->items[kept++] = box;
    }
    list->count = kept;
}
