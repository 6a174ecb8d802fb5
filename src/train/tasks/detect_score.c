#include "train/tasks/detect.h"

#include "evaluate/boxes.h"
#include "train/tasks/labels.h"

network_result detect_result(const train_task *task, const float *const *outputs, int sample,
                             tensor maps[DETECTOR_MAX_LEVELS])
{
    const yolo_heads *heads = &((const detect_task *)task->own)->heads;
    const head_shapes *shapes = &heads->shapes;
    for (int level = 0; level < shapes->level_count; level++)
        maps[level] =
            (tensor){outputs ? outputs[level] + head_offset(shapes, level, sample, 0) : NULL,
                     4,
                     {1, (int64_t)shapes->boxes_per_cell * shapes->field_count, shapes->rows[level],
                      shapes->columns[level]}};
    return (network_result){maps,
                            shapes->level_count,
                            task->width_px,
                            task->height_px,
                            (const float *)heads->anchors_px,
                            heads->anchors_px ? 2 * YOLO_LEVELS * YOLO_ANCHORS : 0};
}

static void add_found(detect_task *own, alight_box box, int class_index, double score)
{
    const found_box found = {box, own->picture_count, class_index, score};
    g_array_append_val(own->found, found);
}

/* Every labelled box counts, however little of it shows. */
static void end_picture(train_task *task, int image)
{
    detect_task *own = task->own;
    const dataset_image *labelled = &task->set->images[image];
    for (int i = 0; i < labelled->box_count; i++) {
        const dataset_box *box = &labelled->boxes[i];
        const true_box truth = {.box = box_in_picture(task, image, i),
                                .picture = own->picture_count,
                                .class_index = own->classes[box->class_index],
                                .area_px2 = NAN,
                                .crowd = box->crowd,
                                .difficult = box->difficult};
        if (truth.class_index >= 0)
            g_array_append_val(own->truths, truth);
    }
    own->picture_count++;
}

void detect_tally(train_task *task, const task_batch *batch, const float *const *outputs)
{
    detect_task *own = task->own;
    const box_limits limits = {(float)TASK_MIN_SCORE, own->layout->nms_iou,
                               own->layout->max_objects};
    box_list boxes = {0};
    for (int slot = 0; slot < batch->size; slot++) {
        const task_sample *sample = batch->labels->slots[slot].sample;
        const placement *place = &sample->plain.place;
        const scored_box whole = corners_from_box(place->from);
        tensor maps[DETECTOR_MAX_LEVELS];
        const network_result result = detect_result(task, outputs, slot, maps);
        if (layout_boxes(own->layout, &result, limits, &boxes, NULL))
            boxes.count = 0;
        for (int i = 0; i < boxes.count; i++) {
            const scored_box *each = &boxes.items[i];
            const scored_box box = scored_box_within(
                corners_from_box(placement_to_picture(place, box_from_corners(each))), &whole);
            if (scored_box_area(&box) > 0)
                add_found(own, box_from_corners(&box), each->class_index, each->score);
        }
        end_picture(task, sample->image);
    }
    box_list_clear(&boxes);
}

alight_status detect_tally_model(train_task *task, alight_model *model, const alight_image *decoded,
                                 const task_sample *samples, G_GNUC_UNUSED int count,
                                 alight_error *error)
{
    const alight_object *objects;
    int found;
    const alight_status status = alight_model_detect(model, decoded, &objects, &found, error);
    for (int i = 0; !status && i < found; i++)
        if (objects[i].class_index < (int)task->class_names->len)
            add_found(task->own, objects[i].box, objects[i].class_index, objects[i].score);
    end_picture(task, samples->image);
    return status;
}

/* The twentieth with the best F1, and of equals the nearest to a half. */
static double best_threshold(const box_set *set, const box_matches *matches)
{
    enum { STEPS = 20 };
    int hits[STEPS + 1] = {0}, false_alarms[STEPS + 1] = {0}, truths = 0;
    for (int i = 0; i < set->truth_count; i++) {
        if (set->truths[i].crowd || set->truths[i].difficult)
            continue;
        const int finder = boxes_finder_of(matches, i);
        truths++;
        if (finder >= 0)
            hits[(int)(set->found[finder].score * STEPS)]++;
    }
    for (int i = 0; i < set->found_count; i++)
        false_alarms[(int)(set->found[i].score * STEPS)] += boxes_is_false(matches, i);
    int best = STEPS / 2;
    double best_f1 = 0;
    for (int step = STEPS - 1; step > 0; step--) {
        hits[step] += hits[step + 1];
        false_alarms[step] += false_alarms[step + 1];
        const double f1 = 2.0 * hits[step] / MAX(truths + hits[step] + false_alarms[step], 1);
        if (f1 > best_f1 || (f1 == best_f1 && abs(step - STEPS / 2) < abs(best - STEPS / 2))) {
            best_f1 = f1;
            best = step;
        }
    }
    return (double)best / STEPS;
}

static double or_zero(double figure)
{
    return isnan(figure) ? 0 : figure;
}

task_score detect_score_toward(train_task *task, double wanted_threshold)
{
    detect_task *own = task->own;
    const box_set set = {.truths = (void *)own->truths->data,
                         .found = (void *)own->found->data,
                         .truth_count = (int)own->truths->len,
                         .found_count = (int)own->found->len,
                         .picture_count = own->picture_count,
                         .class_count = (int)task->class_names->len};
    box_matches *matches = boxes_match(&set, task->threads);
    const double best = best_threshold(&set, matches);
    const double chosen = fmax(fmin(best, wanted_threshold), best / 2);
    const box_query query = {.picture_count = set.picture_count,
                             .min_score =
                                 isnan(task->file_threshold) ? chosen : task->file_threshold,
                             .threads = task->threads};
    const box_figures figures = boxes_score(matches, &query, NULL);
    box_matches_free(matches);
    g_array_set_size(own->truths, 0);
    g_array_set_size(own->found, 0);
    own->picture_count = 0;

    task_score score = {.sigma = NAN};
    score_add(&score, "map50_95", or_zero(figures.ap50_95.value));
    score_add(&score, "map50", or_zero(figures.ap50.value));
    score_add(&score, "precision", or_zero(figures.precision.value));
    score_add(&score, "recall", or_zero(figures.recall.value));
    score_add(&score, "threshold", query.min_score);
    return score;
}

task_score detect_score(train_task *task)
{
    return detect_score_toward(task, NAN);
}
