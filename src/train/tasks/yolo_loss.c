#include "train/tasks/yolo_loss.h"

#include "train/tasks/entropy.h"

#include <string.h>

static const double level_balance[YOLO_LEVELS] = {4, 1, 0.4};

static double match_loss(const yolo_heads *heads, const yolo_match *match, double box_weight,
                         double class_weight, const float *const *outputs, float *const *gradients)
{
    const yolo_place *place = &match->place;
    const ptrdiff_t step = head_cells(&heads->shapes, place->level);
    float *gradient = gradients[place->level] + place->offset;
    centred_box derivatives;
    const centred_box found_px = yolo_predicted_px(heads, outputs, place, &derivatives);
    const box_agreement agreement = complete_iou(&found_px, &match->wanted_px, match->shape_weight);
    for (int axis = 0; axis < 2; axis++) {
        gradient[axis * step] -=
            (float)(box_weight * agreement.gradient.centre[axis] * derivatives.centre[axis]);
        gradient[(2 + axis) * step] -=
            (float)(box_weight * agreement.gradient.size[axis] * derivatives.size[axis]);
    }
    double loss = box_weight * (1 - agreement.complete);
    for (int i = YOLO_FIRST_CLASS_FIELD; i < heads->shapes.field_count; i++)
        loss += cross_entropy(outputs[place->level][place->offset + i * step],
                              i - YOLO_FIRST_CLASS_FIELD == match->class_index, class_weight,
                              &gradient[i * step]);
    return loss;
}

static float *objectness_at(const head_shapes *shapes, float *const *maps, const yolo_place *place)
{
    return maps[place->level] + place->offset +
           YOLO_OBJECT_FIELD * head_cells(shapes, place->level);
}

/* The gradients hold what is wanted of each place's objectness on the way in: below 0 for nothing.
 */
static double objectness_loss(const head_shapes *shapes, const yolo_assignment *assignment,
                              double gain, const float *const *outputs, float *const *gradients)
{
    for (guint i = 0; i < assignment->left_out->len; i++)
        *objectness_at(shapes, gradients, &g_array_index(assignment->left_out, yolo_place, i)) = -1;
    for (guint i = 0; i < assignment->matches->len; i++) {
        const yolo_match *match = &g_array_index(assignment->matches, yolo_match, i);
        float *wanted = objectness_at(shapes, gradients, &match->place);
        *wanted = max_float(*wanted, (float)match->objectness);
    }
    double loss = 0;
    for (int level = 0; level < YOLO_LEVELS; level++) {
        const ptrdiff_t cells = head_cells(shapes, level);
        const double weight = gain * level_balance[level] / (double)(YOLO_ANCHORS * cells);
        for (int map = 0; map < assignment->sample_count * YOLO_ANCHORS; map++) {
            const ptrdiff_t first = head_offset(shapes, level, 0, map) + YOLO_OBJECT_FIELD * cells;
            for (ptrdiff_t i = first; i < first + cells; i++) {
                const float wanted = gradients[level][i];
                gradients[level][i] = 0;
                if (wanted >= 0)
                    loss += cross_entropy(outputs[level][i], wanted, weight, &gradients[level][i]);
            }
        }
    }
    return loss;
}

/* The box term is a mean over the matches, and the objectness in effect a sum. The makers' gains
 * balance them on mosaics of COCO; in emptier pictures the boxes would drown the objectness. */
static double sparseness(const double counts[YOLO_LEVELS + 1])
{
    const double usual_matches = 100, fewest_matches = 2; /* in a sample */
    const double matches = (counts[0] + counts[1] + counts[2]) / counts[YOLO_LEVELS];
    return usual_matches / CLAMP(matches, fewest_matches, usual_matches);
}

double yolo_loss(const yolo_heads *heads, yolo_gains gains, const yolo_assignment *assignment,
                 const float *const *outputs, float *const *gradients, const rank_group *ranks)
{
    const head_shapes *shapes = &heads->shapes;
    double counts[YOLO_LEVELS + 1] = {[YOLO_LEVELS] = assignment->sample_count};
    for (guint i = 0; i < assignment->matches->len; i++)
        counts[g_array_index(assignment->matches, yolo_match, i).place.level]++;
    ranks_add(ranks, counts, YOLO_LEVELS + 1);

    for (int level = 0; level < YOLO_LEVELS; level++)
        memset(gradients[level], 0,
               sizeof(float) * head_offset(shapes, level, assignment->sample_count, 0));
    const double area = shapes->input_width_px / 640.0 * shapes->input_height_px / 640.0;
    double loss = objectness_loss(shapes, assignment, gains.objectness * area * sparseness(counts),
                                  outputs, gradients);

    /* A lone class is not taught: the objectness says it all. */
    const double class_gain =
        shapes->field_count > YOLO_FIRST_CLASS_FIELD + 1 ? gains.classes / 80 : 0;
    for (guint i = 0; i < assignment->matches->len; i++) {
        const yolo_match *match = &g_array_index(assignment->matches, yolo_match, i);
        const double share = counts[YOLO_LEVELS] / counts[match->place.level];
        loss += match_loss(heads, match, share * gains.box, share * class_gain, outputs, gradients);
    }
    return loss;
}
