/* What a model said, or a file says, of the truth's pictures. */
#ifndef ALIGHT_EVALUATE_EVAL_ANSWERS_H
#define ALIGHT_EVALUATE_EVAL_ANSWERS_H

#include "evaluate/eval/truth.h"
#include <alight/model.h>

typedef struct {
    bool has_boxes, has_slopes, has_heights; /* which of them it tries to answer */
    found_box *found;
    int found_count, found_capacity;
    double default_score;
    alight_guess *slopes_deg;   /* for each true slope; NAN if unanswered */
    alight_guess *heights_m;    /* for each picture */
    const char *height_field;   /* of the truth, which the heights stand for */
    bool *mentioned;            /* of each picture */
    bool lists_pictures;        /* it would mention one with nothing in it */
    bool *class_known;          /* of each of the truth's; a model cannot find the others */
    GPtrArray *strange_classes; /* names that the truth lacks */
} answer_set;

/* A slope, and the box that it was given for. */
typedef struct {
    alight_box box;
    alight_guess slope_deg;
} found_slope;

answer_set answers_create(const ground_truth *truth);
void answers_clear(answer_set *answers); /* accepts all zeros */

/* Refuses what is no box, or no score. */
alight_status answers_check_box(const alight_box *box, double score, alight_error *error);

/* Refuses a deviation below 0, and anything endless. */
alight_status answers_check_guess(alight_guess guess, alight_error *error);

void answers_add_box(answer_set *answers, found_box found);

/* Checks it, and sets it aside if the truth has no such class. */
alight_status answers_add_named(answer_set *answers, const ground_truth *truth, int picture,
                                const char *class_name, alight_box box, double score,
                                alight_error *error);

/* Pairs them with the picture's true slopes, greatest overlap first, down to IoU 0.5. */
void answers_add_slopes(answer_set *answers, const ground_truth *truth, int picture,
                        const found_slope *slopes, int count);

/* The refusal for a model or file none of whose classes the truth has. */
alight_status answers_refuse_classes(const ground_truth *truth, const char *const *names, int count,
                                     alight_error *error);

#endif
