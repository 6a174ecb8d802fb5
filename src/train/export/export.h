/* A trained graph as an ONNX file, with batch norm, parallel branches and implicit layers folded
 * into the convolutions. The file also keeps the little that folding loses, so that training can go
 * on from it. */
#ifndef ALIGHT_TRAIN_EXPORT_EXPORT_H
#define ALIGHT_TRAIN_EXPORT_EXPORT_H

#include "train/graph/engine.h"

#include <glib.h>
#include <jansson.h>

/* Sets `samples` and `inputs` to batch number `index` of typical, unaugmented data, which must last
 * until the next call. It leaves `samples` at 0 when there are no more. */
typedef alight_status export_feeder(void *context, int index, engine_batch *batch,
                                    alight_error *error);

typedef struct {
    const json_t *metadata; /* an object of strings, or NULL */
    bool free_batch;        /* otherwise the batch is 1 */
    bool free_size;         /* the first input takes any height and width that the layers do */
    /* An int8 file takes its picture as bytes, batch x height x width x 3, and is written in the
     * forms of channels_last.h. */
    bool takes_bytes;
    export_feeder *feed; /* NULL for float32; with it, the file is int8, calibrated on its data */
    void *feed_context;
    /* The share of an int8 file's layers, from the input on, that stay float. The first ones lose
     * the most to rounding, above all in networks that started from ImageNet weights. */
    double float_share;
    int threads; /* of the calibration, as in engine_options */
} export_options;

/* The file's bytes, or NULL. Weights that are not finite are refused. */
GBytes *export_onnx(const graph *net, const export_options *options, alight_error *error);

/* Bytes that add these new keys to a file when they follow it: protobuf merges what is joined. */
GBytes *export_postscript(const json_t *metadata);

#endif
