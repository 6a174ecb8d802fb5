/* Reads a file of predictions, in any of the forms that docs/eval.md describes. */
#ifndef ALIGHT_EVALUATE_EVAL_PREDICTIONS_H
#define ALIGHT_EVALUATE_EVAL_PREDICTIONS_H

#include "dataset/json_cursor.h"
#include "evaluate/eval/answers.h"

/* options are those of the truth. The message names the file. */
alight_status predictions_read(const char *path, ground_truth *truth,
                               const dataset_read_options *options, int threads,
                               answer_set *answers, dataset_notes *notes, alight_error *error);

/* ---- The forms. Their messages do not name the file. ---- */

/* COCO's list of results. */
alight_status results_read(json_cursor cursor, const ground_truth *truth, int threads,
                           answer_set *answers, alight_error *error);

/* What `detect --json` and `scan --json` print. */
alight_status frames_read(json_cursor cursor, ground_truth *truth, answer_set *answers,
                          alight_error *error);

/* A table, or any other dataset, whose boxes have scores or slopes or whose pictures heights. */
alight_status labels_take(const dataset *labels, ground_truth *truth, answer_set *answers,
                          alight_error *error);

/* Refuses boxes that plainly mean something else than x, y, width and height in pixels. Wrong
 * classes get a note, as they may be the model's own. */
alight_status convention_check(const ground_truth *truth, const answer_set *answers,
                               dataset_notes *notes, alight_error *error);

#endif
