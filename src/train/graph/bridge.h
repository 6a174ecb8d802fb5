/* libtorch for C: tensors, the graph's ops with their gradients, and optimisers.
 *
 * Calls report no status. After a failure they do nothing and give BRIDGE_NONE, until
 * bridge_status() has reported it. */
#ifndef ALIGHT_TRAIN_GRAPH_BRIDGE_H
#define ALIGHT_TRAIN_GRAPH_BRIDGE_H

#include "train/graph/engine.h"

typedef struct bridge bridge;

/* A tensor of the bridge's, on its device. They count up from 1. But for flat arrays they have four
 * sides, and lie channels last. */
typedef int bridge_tensor;
enum { BRIDGE_NONE };

typedef enum { BRIDGE_FLOAT32, BRIDGE_BFLOAT16 } bridge_type;

typedef struct {
    int64_t samples, channels, height, width;
} bridge_shape;

int bridge_gpu_count(void);

/* On that GPU, or on the CPU if it is negative. NULL without memory. */
bridge *bridge_create(int gpu, int threads);
void bridge_destroy(bridge *torch);
alight_status bridge_status(bridge *torch, alight_error *error);
bool bridge_has_bfloat16(bridge *torch);

/* Whether ops are recorded for bridge_backward(), from now on. */
void bridge_record(bridge *torch, bool record);

/* Lets go of one tensor, or of all that are newer, whose numbers are then used again. */
bridge_tensor bridge_newest(const bridge *torch);
void bridge_release(bridge *torch, bridge_tensor tensor);
void bridge_release_after(bridge *torch, bridge_tensor tensor);

/* A flat array of float32 zeros, and a part of one that shares its memory. */
bridge_tensor bridge_zeros(bridge *torch, size_t count);
bridge_tensor bridge_view(bridge *torch, bridge_tensor flat, size_t offset, bridge_shape shape);

/* Rows and columns of a tensor, `step` apart, that share its memory. */
typedef struct {
    int64_t top, left, height, width, step;
} bridge_window;
bridge_tensor bridge_crop(bridge *torch, bridge_tensor tensor, bridge_window window);

/* Host memory, borrowed, and memory of the bridge's own there. With a GPU, only bridge_copy(),
 * bridge_convert() and bridge_data() take these. */
bridge_tensor bridge_borrow(bridge *torch, const float *values, bridge_shape shape,
                            bool channels_last);
bridge_tensor bridge_stage(bridge *torch, bridge_shape shape, bridge_type type);
void *bridge_data(bridge *torch, bridge_tensor tensor); /* NULL for none, or after a failure */

void bridge_copy(bridge *torch, bridge_tensor to, bridge_tensor from);
/* The values on the device in that type. Memory is shared where nothing changes. */
bridge_tensor bridge_convert(bridge *torch, bridge_tensor from, bridge_type type);
/* Asks for the gradient by this tensor. */
void bridge_track(bridge *torch, bridge_tensor tensor);
/* True if it is tracked, or made from one that is. */
bool bridge_is_tracked(bridge *torch, bridge_tensor tensor);

typedef struct {
    bridge_tensor sources[GRAPH_MAX_SOURCES], weight, bias, mean, variance;
    bool batch_figures; /* batch norm measures the batch, and updates its running figures */
    bool in_place;      /* ReLU overwrites its source */
} bridge_operands;

/* Any op but inputs, constants and dropping. */
bridge_tensor bridge_apply(bridge *torch, const graph_node *node, const bridge_operands *operands);

/* A convolution's gradients by its source, weight and bias, each where it is wanted. With several
 * shares of the samples, each share's gradients by weight and bias are one thread's work. */
void bridge_conv_gradients(bridge *torch, const graph_node *node, bridge_tensor source,
                           bridge_tensor weight, bridge_tensor gradient, const bool wanted[3],
                           int shares, bridge_tensor found[3]);

/* Gives the gradient by each tracked operand from the result's. What it makes is released for it.
 */
typedef void bridge_derivative(bridge *torch, const void *context, const bridge_tensor *operands,
                               bridge_tensor gradient, bridge_tensor *found);

/* For an op that the caller has computed, on the CPU: returns the result as one whose gradients
 * come from `derivative`. The context is copied. Operands may be BRIDGE_NONE. */
bridge_tensor bridge_attach(bridge *torch, bridge_tensor result, const bridge_tensor *operands,
                            int count, bridge_derivative *derivative, const void *context,
                            size_t context_size);

/* Does jobs 0 to count - 1 on libtorch's threads, each taking the next as it comes free. */
void bridge_parallel(bridge *torch, int count, void (*job)(void *context, int index),
                     void *context);

typedef struct {
    bridge_tensor value, gradient;
} bridge_pair;

/* From the outputs' gradients, adds to those of tracked tensors, or sets them. */
void bridge_backward(bridge *torch, const bridge_pair *outputs, int output_count,
                     const bridge_pair *tracked, int tracked_count, bool add);

void bridge_clear(bridge *torch, bridge_tensor tensor);
void bridge_scale(bridge *torch, bridge_tensor tensor, double factor);
double bridge_sum_of_squares(bridge *torch, bridge_tensor flat);
/* to = keep * to + (1 - keep) * from */
void bridge_blend(bridge *torch, bridge_tensor to, bridge_tensor from, double keep);
/* The gradient is divided by `shrink` first; update->max_norm is not looked at. */
void bridge_adam(bridge *torch, bridge_pair weights, bridge_tensor first, bridge_tensor second,
                 const engine_update *update, double shrink);
/* Likewise, for one filter. Its momentum is made orthogonal in `type`. */
void bridge_muon(bridge *torch, bridge_pair weights, bridge_tensor momentum,
                 const engine_update *update, double shrink, bridge_type type);

#endif
