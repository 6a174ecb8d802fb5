#ifndef ALIGHT_INFER_TENSOR_H
#define ALIGHT_INFER_TENSOR_H

#include <stdbool.h>
#include <stdint.h>

enum { TENSOR_MAX_RANK = 6 };

/* Borrowed numbers, the last axis fastest. */
typedef struct {
    const float *values; /* NULL where only the shape matters */
    int rank;
    int64_t dims[TENSOR_MAX_RANK];
} tensor;

static inline int64_t tensor_size(const tensor *numbers)
{
    int64_t size = 1;
    for (int i = 0; i < numbers->rank; i++)
        size *= numbers->dims[i];
    return size;
}

#endif
