#include "evaluate/eval/misses.h"

#include "evaluate/eval/decode.h"
#include "report/page/photo.h"
#include "run/scratch.h"

#include <math.h>

enum { SHOWN_COUNT = 6, MAX_TRIED = 30, MAX_BOXES = 60 };

typedef struct {
    double badness;
    int picture, index; /* among the true boxes, the detections or the values */
} miss;

typedef enum { MISSED_BOX, FALSE_ALARM, WRONG_SLOPE, WRONG_HEIGHT } miss_kind;

/* One for each picture, so that the gallery shows different faults. */
static void consider(miss *worst, int picture_index, int index, double badness)
{
    if (badness > worst[picture_index].badness)
        worst[picture_index] = (miss){badness, picture_index, index};
}

static value_list values_of(const assessment *result, miss_kind kind)
{
    return result->lists[kind == WRONG_SLOPE ? SECTION_SLOPE : SECTION_HEIGHT];
}

static void find_worst(const assessment *result, miss_kind kind, miss *worst)
{
    const ground_truth *truth = &result->truth;
    for (int i = 0; kind == MISSED_BOX && i < truth->set->box_count; i++) {
        const true_box *box = &truth->boxes[i];
        if (!box->crowd && !box->difficult &&
            !boxes_is_found(result->matches, i, result->min_score))
            consider(worst, box->picture, i,
                     isnan(box->area_px2) ? box->box.width_px * box->box.height_px : box->area_px2);
    }
    for (int i = 0; kind == FALSE_ALARM && i < result->answers.found_count; i++) {
        const found_box *found = &result->answers.found[i];
        if (found->score >= result->min_score && boxes_is_false(result->matches, i))
            consider(worst, found->picture, i, found->score);
    }
    for (guint i = 0; kind >= WRONG_SLOPE && i < values_of(result, kind).values->len; i++) {
        const scored_value *value = &g_array_index(values_of(result, kind).values, scored_value, i);
        consider(worst, value->picture, (int)i, fabs(value->value - value->truth));
    }
}

static int compare_misses(const void *first, const void *second)
{
    const miss *a = first, *b = second;
    return (a->badness < b->badness) - (a->badness > b->badness);
}

static void add_box(GArray *boxes, alight_box box, photo_role role, const char *label)
{
    if (boxes->len < MAX_BOXES)
        g_array_append_vals(boxes, &(photo_box){box, role, label}, 1);
}

/* The box at fault comes first, and then what else there is of its class, or overlaps it. */
static char *describe_box(const assessment *result, miss_kind kind, miss at, GArray *boxes)
{
    const ground_truth *truth = &result->truth;
    const found_box *found = result->answers.found;
    const bool is_miss = kind == MISSED_BOX;
    const alight_box box = is_miss ? truth->boxes[at.index].box : found[at.index].box;
    const int class_index =
        is_miss ? truth->boxes[at.index].class_index : found[at.index].class_index;
    const dataset_class *classes = truth->set->classes;
    add_box(boxes, box, is_miss ? PHOTO_MISS : PHOTO_FALSE, classes[class_index].name);
    for (int i = truth->first_box[at.picture]; i < truth->first_box[at.picture + 1]; i++)
        if (!(is_miss && i == at.index) && boxes_overlap(&box, &truth->boxes[i].box, false) > 0.1)
            add_box(boxes, truth->boxes[i].box, PHOTO_TRUTH,
                    truth->boxes[i].class_index == class_index
                        ? NULL
                        : classes[truth->boxes[i].class_index].name);
    for (int i = 0; i < result->answers.found_count; i++)
        if (found[i].picture == at.picture && found[i].score >= result->min_score &&
            (is_miss || i != at.index) && boxes_overlap(&found[i].box, &box, false) > 0.1)
            add_box(
                boxes, found[i].box, boxes_is_false(result->matches, i) ? PHOTO_FALSE : PHOTO_HIT,
                found[i].class_index == class_index ? NULL : classes[found[i].class_index].name);
    if (!is_miss)
        return g_strdup_printf("Taken for %s, with a score of %.2f.", classes[class_index].name,
                               found[at.index].score);
    const int finder = boxes_finder_of(result->matches, at.index);
    if (finder >= 0)
        return g_strdup_printf("%s: found, but with a score of only %.2g.",
                               classes[class_index].name, found[finder].score);
    return g_strdup_printf("%s, %.0f by %.0f pixels: not found.", classes[class_index].name,
                           box.width_px, box.height_px);
}

static char *describe_value(const assessment *result, miss_kind kind, miss at, GArray *boxes)
{
    const value_list list = values_of(result, kind);
    const scored_value *value = &g_array_index(list.values, scored_value, at.index);
    const int box = g_array_index(list.boxes, int, at.index);
    if (box >= 0)
        add_box(boxes, result->truth.boxes[box].box, PHOTO_TRUTH, NULL);
    const char *unit = kind == WRONG_SLOPE ? "degrees" : "m";
    return g_strdup_printf("Given as %.1f %s; truly %.1f %s.", value->value, unit, value->truth,
                           unit);
}

static void show_miss(page *sheet, const assessment *result, miss_kind kind, miss at,
                      const labelled_frame *frame, const alight_image *image)
{
    g_autoptr(GArray) boxes = g_array_new(FALSE, FALSE, sizeof(photo_box));
    g_autofree char *note =
        (kind >= WRONG_SLOPE ? describe_value : describe_box)(result, kind, at, boxes);
    photo_box *drawn = (void *)boxes->data;
    for (guint i = 0; i < boxes->len; i++)
        drawn[i].box = labelled_box_to_picture(frame, image, drawn[i].box);
    page_photo(sheet, &(photo){.title = result->truth.set->images[at.picture].name,
                               .note = note,
                               .image = *image,
                               .focus = boxes->len ? drawn[0].box : (alight_box){0},
                               .boxes = drawn,
                               .box_count = (int)boxes->len});
}

static void show_gallery(page *sheet, const assessment *result, miss_kind kind, const char *title)
{
    g_autofree miss *worst = SCRATCH(miss, result->truth.set->image_count);
    find_worst(result, kind, worst);
    g_autoptr(GArray) misses = g_array_new(FALSE, FALSE, sizeof(miss));
    for (guint i = 0; i < result->pictures->len; i++)
        if (worst[g_array_index(result->pictures, int, i)].badness > 0)
            g_array_append_val(misses, worst[g_array_index(result->pictures, int, i)]);
    if (misses->len == 0)
        return;
    g_array_sort(misses, compare_misses);
    page_subsection(sheet, "%s", title);
    picture pixels = {0};
    alight_error error = {""};
    int shown = 0;
    for (guint i = 0; i < MIN(misses->len, MAX_TRIED) && shown < SHOWN_COUNT; i++) {
        const miss at = g_array_index(misses, miss, i);
        labelled_frame frame;
        if (truth_decode(&result->truth, at.picture, true, &frame, &pixels,
                         *error.message ? NULL : &error))
            continue;
        if (shown++ == 0)
            page_begin_grid(sheet, 3);
        show_miss(sheet, result, kind, at, &frame, &pixels.colour.image);
    }
    if (shown)
        page_end(sheet);
    if (*error.message)
        page_note(sheet, "The worst that cannot be shown is %s.", error.message);
    picture_clear(&pixels);
}

void misses_show(page *sheet, const assessment *result, section_kind kind)
{
    if (kind != SECTION_BOXES) {
        show_gallery(sheet, result, kind == SECTION_SLOPE ? WRONG_SLOPE : WRONG_HEIGHT,
                     "The largest errors");
        return;
    }
    show_gallery(sheet, result, MISSED_BOX, "The largest objects that were missed");
    show_gallery(sheet, result, FALSE_ALARM, "The surest false alarms");
}
