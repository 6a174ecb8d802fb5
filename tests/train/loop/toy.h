/* Small datasets that every task can learn, and ways to look into a run. */
#ifndef ALIGHT_TESTS_TRAIN_LOOP_TOY_H
#define ALIGHT_TESTS_TRAIN_LOOP_TOY_H

#include "cli/program.h"

typedef struct {
    int count;
    const char *classes[4]; /* "pad" and "flag" if none */
    bool has_split;         /* of every four pictures, the third is val and the fourth test */
    int test_seed;          /* changes the test split's pictures and labels, and nothing else */
} toy_plan;

/* COCO. Picture i holds one box, or every third one two, of the class i modulo their number, and
 * has a world to itself. A box's colour tells its class, and its brightness its slope. */
void toy_write(const char *folder, toy_plan plan);

/* Runs the program, and fails unless it exits with this status. */
const outcome *expect_run(int status, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* At a path of keys such as "float/scores/val", which must be there. */
json_t *json_at(const json_t *root, const char *path);
double figure_at(const json_t *root, const char *path);

/* An array of float from a run's checkpoint. */
GArray *checkpoint_values(const char *folder, const char *name);

bool same_bytes(const char *path, const char *other_path);

#endif
