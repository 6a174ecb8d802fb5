/* Which layers of a folded graph run on integers, and the numbers that they run on. */
#ifndef ALIGHT_TRAIN_EXPORT_QUANTISE_H
#define ALIGHT_TRAIN_EXPORT_QUANTISE_H

#include "train/export/calibrate.h"

/* Without VNNI, x86 adds two products of a byte and a weight in 16 signed bits, which saturate. So
 * weights use half of their range: 2 * 255 * 64 = 32640. */
enum { QUANTISE_MAX_WEIGHT = 64 };

/* value = step * (byte - zero) */
typedef struct {
    float step;
    uint8_t zero;
} byte_grid;

typedef struct {
    int8_t *weights;
    int32_t *bias;
    float *weight_steps, *bias_steps; /* for each output channel */
} integer_filter;

typedef struct {
    /* It reads and gives bytes. Such a ReLU is no layer: its source's grid starts at 0. */
    bool integer;
    /* Its bytes are the picture's own levels. Its value is the grid's plus `remainder`. */
    bool is_picture;
    float remainder;
    byte_grid grid;        /* for its value, wherever that is held as bytes */
    integer_filter filter; /* if it is one */
} node_plan;

/* One for each node. */
node_plan *quantise_plan(const graph *net, const calibration *seen, const export_options *options);
void quantise_release(const graph *net, node_plan *plan);

#endif
