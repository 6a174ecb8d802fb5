/* All of `alight eval` but its arguments and printing. */
#ifndef ALIGHT_EVALUATE_EVAL_ASSESSMENT_H
#define ALIGHT_EVALUATE_EVAL_ASSESSMENT_H

#include "dataset/staging.h"
#include "evaluate/detector.h"
#include "evaluate/eval/answers.h"
#include "evaluate/eval/section.h"

typedef struct {
    const char *truth_path;
    dataset_read_options reading;
    const char *predictions_path; /* or else */
    const detector_spec *model;
    const char *const *classes, *const *by; /* each ends in NULL, or is NULL */
    unsigned splits;                        /* a bit for each; 0 chooses them */
    double min_score;                       /* NAN: the model's */
    bool for_report; /* finds the pictures, and splits by the usual fields unless by is given */
    int threads;
    dataset_progress *progress;
} assessment_request;

/* A slope or height, and what it belongs to. */
typedef struct {
    GArray *values; /* of scored_value */
    GArray *boxes;  /* of int: each one's true box, or -1 */
} value_list;

typedef struct {
    char *name; /* of the model or file */
    ground_truth truth;
    answer_set answers;
    GArray *pictures; /* of int: those that are scored */
    unsigned splits;
    double min_score;
    box_matches *matches;
    value_list lists[SECTION_COUNT];
    score_section sections[SECTION_COUNT];
    dataset_notes notes;
} assessment;

/* Clear the result either way. */
alight_status assessment_make(const assessment_request *request, assessment *result,
                              alight_error *error);
void assessment_clear(assessment *result);

/* The caller frees these. */
json_t *assessment_json(const assessment *result);
char *assessment_sentence(const assessment *result);
char *assessment_scope(const assessment *result); /* "200 pictures (test) of roofs" */

/* What the stated deviations were worth, as a sentence. */
char *assessment_sigmas(const value_figures *figures);

/* Writes report.html, scores.json and the CSV files. */
alight_status assessment_write(const assessment *result, const staging *stage, alight_error *error);

#endif
