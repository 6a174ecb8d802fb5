#include "train/export/channels_last.h"

/* A side of 0 is the value's own, and one of -1 takes what is left. */
static const char *reshaped(const draft *file, const char *value, int rank, const int64_t *sides)
{
    const char *name = draft_text(file, "sides_%zu", file->graph->n_node);
    draft_tensor(file, name, DRAFT_INT64, (draft_shape){1, {rank}},
                 draft_copy(file, sides, sizeof *sides * (size_t)rank));
    return DRAFT_VALUE(file, "Reshape", value, name);
}

static const char *transposed(const draft *file, const char *value, int rank, const int64_t *order)
{
    Onnx__NodeProto *op = DRAFT_NODE(file, "Transpose", value);
    draft_ints(file, op, "perm", order, rank);
    return op->output[0];
}

const char *to_channels_last(const draft *file, const char *map)
{
    return transposed(file, map, 4, (const int64_t[]){0, 2, 3, 1});
}

const char *to_channels_first(const draft *file, const char *map)
{
    return transposed(file, map, 4, (const int64_t[]){0, 3, 1, 2});
}

const char *patch_rows_of_picture(const draft *file, const char *picture, int side_px)
{
    return to_channels_first(file,
                             reshaped(file, picture, 4, (const int64_t[]){0, 0, -1, 3L * side_px}));
}

const char *patch_rows_of_weights(const draft *file, const char *weights, int side_px)
{
    return patch_rows_of_picture(file, to_channels_last(file, weights), side_px);
}

static const char *repeated_along(const draft *file, const char *value, int axis, int times)
{
    const char **copies = (const char **)draft_alloc(file, sizeof *copies * (size_t)(times + 1));
    for (int i = 0; i < times; i++)
        copies[i] = value;
    Onnx__NodeProto *op = draft_node(file, "Concat", copies);
    draft_int(file, op, "axis", axis);
    return op->output[0];
}

const char *repeated_pixels(const draft *file, const char *map, int channels, int factor)
{
    map = repeated_along(file, to_channels_last(file, map), 3, factor);
    map = repeated_along(file, map, 2, factor);
    return to_channels_first(file, reshaped(file, map, 4, (const int64_t[]){0, -1, 0, channels}));
}

const char *pointwise_product(const draft *file, const char *map, const char *weights,
                              const char *biases)
{
    weights = reshaped(file, weights, 2, (const int64_t[]){0, -1});
    weights = transposed(file, weights, 2, (const int64_t[]){1, 0});
    map = to_channels_first(file, DRAFT_VALUE(file, "MatMul", map, weights));
    return DRAFT_VALUE(file, "Add", map, reshaped(file, biases, 3, (const int64_t[]){-1, 1, 1}));
}
