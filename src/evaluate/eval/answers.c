#include "evaluate/eval/answers.h"

#include "input/files.h"
#include "run/scratch.h"

#include <math.h>

#define USUAL_MIN_SCORE 0.25
#define MAX_COORDINATE_PX 1e9

static alight_guess *unanswered(int count)
{
    alight_guess *guesses = g_new(alight_guess, count + 1);
    for (int i = 0; i < count; i++)
        guesses[i] = (alight_guess){NAN, NAN};
    return guesses;
}

answer_set answers_create(const ground_truth *truth)
{
    const dataset *set = truth->set;
    return (answer_set){.default_score = USUAL_MIN_SCORE,
                        .slopes_deg = unanswered(truth->first_slope[set->image_count]),
                        .heights_m = unanswered(set->image_count),
                        .height_field = "height_m",
                        .mentioned = g_new0(bool, set->image_count),
                        .class_known =
                            g_memdup2(truth->class_wanted, (set->class_count + 1) * sizeof(bool)),
                        .strange_classes = g_ptr_array_new_with_free_func(g_free)};
}

void answers_clear(answer_set *answers)
{
    g_free(answers->found);
    g_free(answers->slopes_deg);
    g_free(answers->heights_m);
    g_free(answers->mentioned);
    g_free(answers->class_known);
    g_clear_pointer(&answers->strange_classes, g_ptr_array_unref);
}

alight_status answers_check_box(const alight_box *box, double score, alight_error *error)
{
    if (!(fabs(box->x_px) + fabs(box->y_px) + fabs(box->width_px) + fabs(box->height_px) <=
          MAX_COORDINATE_PX))
        return REFUSE(error,
                      "the box [%g, %g, %g, %g] has a NaN, or a number that is endless or no "
                      "number; check the model's output, or leave the box out",
                      box->x_px, box->y_px, box->width_px, box->height_px);
    if (box->width_px < 0 || box->height_px < 0)
        return REFUSE(error,
                      "the box is %g by %g pixels, a negative size; give [x, y, width, height]",
                      box->width_px, box->height_px);
    return isfinite(score) ? ALIGHT_OK
                           : REFUSE(error, "its score is missing, NaN or no number; give each "
                                           "detection a score from 0 to 1");
}

alight_status answers_check_guess(alight_guess guess, alight_error *error)
{
    if (fabs(guess.value) > 1e9 || guess.sigma < 0 || guess.sigma > 1e9)
        return REFUSE(error,
                      "%g with a deviation of %g is no measurement; give a finite value and a "
                      "deviation of 0 or more, or leave them out",
                      guess.value, guess.sigma);
    return ALIGHT_OK;
}

void answers_add_box(answer_set *answers, found_box found)
{
    if (answers->found_count == answers->found_capacity) {
        answers->found_capacity += answers->found_capacity / 2 + 256;
        answers->found = g_renew(found_box, answers->found, answers->found_capacity);
    }
    answers->found[answers->found_count++] = found;
}

alight_status answers_add_named(answer_set *answers, const ground_truth *truth, int picture,
                                const char *class_name, alight_box box, double score,
                                alight_error *error)
{
    enum { MAX_STRANGE = 1000 };
    if (answers_check_box(&box, score, error))
        return ALIGHT_BAD_INPUT;
    const int class_index = truth_find_class(truth, class_name);
    GPtrArray *strange = answers->strange_classes;
    if (class_index >= 0)
        answers_add_box(answers, (found_box){box, picture, class_index, score});
    else if (strange->len < MAX_STRANGE &&
             !g_ptr_array_find_with_equal_func(strange, class_name, g_str_equal, NULL))
        g_ptr_array_add(strange, g_strdup(class_name));
    return ALIGHT_OK;
}

typedef struct {
    double iou;
    int truth, found;
} slope_pair;

static int compare_pairs(const void *first, const void *second)
{
    const slope_pair *a = first, *b = second;
    return (a->iou < b->iou) - (a->iou > b->iou);
}

void answers_add_slopes(answer_set *answers, const ground_truth *truth, int picture,
                        const found_slope *slopes, int count)
{
    g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, sizeof(slope_pair));
    for (int i = truth->first_slope[picture]; i < truth->first_slope[picture + 1]; i++)
        for (int k = 0; k < count; k++) {
            const int box = truth->slopes[i].box;
            const slope_pair pair = {
                box < 0 ? 0 : boxes_overlap(&slopes[k].box, &truth->boxes[box].box, false), i, k};
            if (pair.iou >= 0.5 && !isnan(slopes[k].slope_deg.value))
                g_array_append_val(pairs, pair);
        }
    g_array_sort(pairs, compare_pairs);
    g_autofree bool *used = SCRATCH(bool, count);
    for (guint i = 0; i < pairs->len; i++) {
        const slope_pair pair = g_array_index(pairs, slope_pair, i);
        if (used[pair.found] || !isnan(answers->slopes_deg[pair.truth].value))
            continue;
        used[pair.found] = true;
        answers->slopes_deg[pair.truth] = slopes[pair.found].slope_deg;
    }
}

alight_status answers_refuse_classes(const ground_truth *truth, const char *const *names, int count,
                                     alight_error *error)
{
    g_autofree char *theirs = name_list(names, count), *ours = truth_class_list(truth);
    return REFUSE(error,
                  "none of its classes (%s) is among the truth's to score (%s); pair them with "
                  "--class TRUE_NAME=ITS_NAME",
                  theirs, ours);
}
