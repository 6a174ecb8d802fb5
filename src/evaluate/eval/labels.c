#include "evaluate/eval/predictions.h"

#include "input/csv.h"
#include "run/scratch.h"

#include <math.h>

typedef struct {
    const char *const *values, *const *sigmas; /* tidy names */
} guess_names;

static const char *const score_names[] = {"score", "confidence", "conf", NULL};
static const char *const height_sigmas[] = {"height_sigma_m", "height_sigma", "sigma_m", "sigma",
                                            NULL};
static const guess_names slope_names = {
    (const char *const[]){"slope_deg", NULL},
    (const char *const[]){"slope_sigma_deg", "slope_sigma", "sigma_deg", "sigma", NULL}};

/* NAN if it is absent. A column may be headed "Height sigma (m)". */
static alight_status find_number(dataset_fields fields, const char *const *names, double *number,
                                 alight_error *error)
{
    *number = NAN;
    for (const dataset_field *field = fields.items; fields.count-- > 0; field++) {
        char name[32];
        g_strlcpy(name, field->name, sizeof name);
        csv_tidy_name(name);
        if (!g_strv_contains(names, name) || field_is_empty(field))
            continue;
        if (field->kind != FIELD_NUMBER)
            return REFUSE(error, "%s is \"%.40s\"; give a plain number, or leave the cell empty",
                          name, field->text);
        *number = field->number;
    }
    return ALIGHT_OK;
}

static alight_status find_guess(dataset_fields fields, guess_names names, alight_guess *guess,
                                alight_error *error)
{
    if (find_number(fields, names.values, &guess->value, error) ||
        find_number(fields, names.sigmas, &guess->sigma, error))
        return ALIGHT_BAD_INPUT;
    return answers_check_guess(*guess, error);
}

static alight_status take_boxes(const dataset *labels, const dataset_image *image,
                                const ground_truth *truth, int picture, answer_set *answers,
                                alight_error *error)
{
    g_autofree found_slope *slopes = SCRATCH(found_slope, image->box_count);
    for (int i = 0; i < image->box_count; i++) {
        const dataset_box *box = &image->boxes[i];
        double score = NAN;
        slopes[i].box = box->box;
        if (find_guess(box->fields, slope_names, &slopes[i].slope_deg, error) ||
            find_number(box->fields, score_names, &score, error) ||
            (answers->has_boxes &&
             answers_add_named(answers, truth, picture, labels->classes[box->class_index].name,
                               box->box, score, error)))
            return ALIGHT_BAD_INPUT;
        answers->has_slopes = answers->has_slopes || !isnan(slopes[i].slope_deg.value);
    }
    answers_add_slopes(answers, truth, picture, slopes, image->box_count);
    return ALIGHT_OK;
}

static alight_status take_picture(const dataset_image *image, const ground_truth *truth,
                                  int picture, answer_set *answers, alight_error *error)
{
    const guess_names height_names = {(const char *const[]){answers->height_field, NULL},
                                      height_sigmas};
    alight_guess slope_deg;
    if (find_guess(image->fields, height_names, &answers->heights_m[picture], error) ||
        find_guess(image->fields, slope_names, &slope_deg, error))
        return ALIGHT_BAD_INPUT;
    answers->has_heights = answers->has_heights || !isnan(answers->heights_m[picture].value);
    if (isnan(slope_deg.value))
        return ALIGHT_OK;
    answers->has_slopes = true;
    const int first = truth->first_slope[picture], count = truth->first_slope[picture + 1] - first;
    if (count > 1)
        return REFUSE(error,
                      "has one slope, and %d in the truth; give each its box, in columns x,y,w,h",
                      count);
    if (count == 1)
        answers->slopes_deg[first] = slope_deg;
    return ALIGHT_OK;
}

/* Which heights it gives, and whether its boxes are detections. */
static void survey(const dataset *labels, answer_set *answers)
{
    for (const dataset_image *image = labels->images; image < labels->images + labels->image_count;
         image++) {
        if (isfinite(fields_number(image->fields, "adjusted_height_m")))
            answers->height_field = "adjusted_height_m";
        for (int i = 0; i < image->box_count && !answers->has_boxes; i++) {
            double score = NAN;
            answers->has_boxes =
                find_number(image->boxes[i].fields, score_names, &score, NULL) || !isnan(score);
        }
    }
}

alight_status labels_take(const dataset *labels, ground_truth *truth, answer_set *answers,
                          alight_error *error)
{
    survey(labels, answers);
    answers->lists_pictures = labels->box_count == 0;
    for (int i = 0, picture = 0; i < labels->image_count; i++) {
        const dataset_image *image = &labels->images[i];
        if (truth_find_picture(truth, image->name, &picture, error))
            return ALIGHT_BAD_INPUT;
        if (answers->mentioned[picture])
            return REFUSE(error, "\"%.80s\" comes under two names; give it one", image->name);
        answers->mentioned[picture] = true;
        if (take_boxes(labels, image, truth, picture, answers, error) ||
            take_picture(image, truth, picture, answers, error))
            return file_blame(image->name, error);
    }
    if (answers->has_boxes || answers->has_slopes || answers->has_heights)
        return ALIGHT_OK;
    return REFUSE(error, "has nothing to score; give a column height_m or slope_deg, or boxes "
                         "with a score");
}
