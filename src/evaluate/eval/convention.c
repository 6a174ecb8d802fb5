/* Boxes in another convention would score near zero and look like a poor model. So a sample of the
 * detections is read in each of the usual ways, to see which one meets the truth. */
#include "evaluate/eval/predictions.h"

enum { SAMPLE_COUNT = 2000, MIN_EVIDENCE = 3 };

typedef enum { AS_STATED, AS_CORNERS, AS_CENTRE, AS_ANY_CLASS, READING_COUNT } box_reading;

static alight_box reread(alight_box box, box_reading reading)
{
    if (reading == AS_CORNERS)
        return (alight_box){box.x_px, box.y_px, box.width_px - box.x_px, box.height_px - box.y_px};
    if (reading == AS_CENTRE)
        return (alight_box){box.x_px - box.width_px / 2, box.y_px - box.height_px / 2, box.width_px,
                            box.height_px};
    return box;
}

static bool meets_truth(const ground_truth *truth, const found_box *found, box_reading reading)
{
    const alight_box box = reread(found->box, reading);
    for (int i = truth->first_box[found->picture]; i < truth->first_box[found->picture + 1]; i++)
        if ((reading == AS_ANY_CLASS || truth->boxes[i].class_index == found->class_index) &&
            boxes_overlap(&box, &truth->boxes[i].box, false) >= 0.5)
            return true;
    return false;
}

alight_status convention_check(const ground_truth *truth, const answer_set *answers,
                               dataset_notes *notes, alight_error *error)
{
    const int count = MIN(answers->found_count, SAMPLE_COUNT);
    int hits[READING_COUNT] = {0};
    bool may_be_corners = true, overflows = false, may_be_shares = count > 0;
    for (int i = 0; i < count; i++) {
        /* Not evenly spaced, which could pick the worst of each picture's hundred. */
        const found_box *found = &answers->found[i * INT64_C(2654435761) % answers->found_count];
        const alight_box box = found->box;
        const dataset_image *image = &truth->set->images[found->picture];
        for (int reading = 0; reading < READING_COUNT; reading++)
            hits[reading] += meets_truth(truth, found, (box_reading)reading);
        may_be_corners = may_be_corners && box.width_px >= box.x_px && box.height_px >= box.y_px;
        overflows =
            overflows || (image->width_px && (box.x_px + box.width_px > image->width_px + 1 ||
                                              box.y_px + box.height_px > image->height_px + 1));
        may_be_shares = may_be_shares && MAX(box.x_px, box.y_px) <= 1.1 && box.width_px > 0 &&
                        box.height_px > 0 && MAX(box.width_px, box.height_px) <= 1.1 &&
                        MIN(box.width_px, box.height_px) < 1;
    }
    if (may_be_shares && hits[AS_STATED] == 0)
        return REFUSE(error, "its boxes look like shares of the picture, as no number is over 1; "
                             "give [x, y, width, height] in pixels");
    if (may_be_corners && hits[AS_CORNERS] > hits[AS_STATED] &&
        (overflows || hits[AS_CORNERS] >= hits[AS_STATED] + MIN_EVIDENCE))
        return REFUSE(error,
                      "its boxes look like corners, [x1, y1, x2, y2]: %d of %d meet the truth that "
                      "way, and %d as they stand; give [x, y, width, height]",
                      hits[AS_CORNERS], count, hits[AS_STATED]);
    if (hits[AS_CENTRE] >= MAX(2 * MIN_EVIDENCE, count / 50) &&
        hits[AS_CENTRE] > 4 * hits[AS_STATED])
        return REFUSE(error,
                      "its boxes look centred on x and y: %d of %d meet the truth that way, and %d "
                      "as they stand; give the top left corner",
                      hits[AS_CENTRE], count, hits[AS_STATED]);
    if (hits[AS_ANY_CLASS] > 20 * hits[AS_STATED])
        notes_remark(notes,
                     "the classes look mixed up, or their ids shifted: %d of %d detections meet a "
                     "true box, and %d one of their own class",
                     hits[AS_ANY_CLASS], count, hits[AS_STATED]);
    return ALIGHT_OK;
}
