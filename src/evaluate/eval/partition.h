/* Divides the pictures, or the true boxes, by their labels. */
#ifndef ALIGHT_EVALUATE_EVAL_PARTITION_H
#define ALIGHT_EVALUATE_EVAL_PARTITION_H

#include "evaluate/eval/truth.h"

typedef struct {
    char *name;        /* the field's, or several joined by "+" */
    bool of_boxes;     /* else of pictures */
    GPtrArray *labels; /* of each part, in order; none is empty */
    int *part_of;      /* each of the truth's pictures or boxes; -1 if it is not scored */
} partition;

/* by is FIELD, or FIELD:EDGE,EDGE..., or several of those joined by "+". pictures is of int. NULL
 * on failure. */
partition *partition_create(const ground_truth *truth, const GArray *pictures, const char *by,
                            alight_error *error);
void partition_free(partition *parts); /* accepts NULL */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(partition, partition_free)

#endif
