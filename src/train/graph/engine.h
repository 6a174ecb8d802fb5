/* Runs and trains a graph through libtorch. All arrays are in host memory. On a CPU, the same calls
 * with as many threads give the same bits. Use an engine from one thread.
 *
 * A step is engine_forward(), the loss and its gradient in C, engine_backward() and engine_step().
 * Gradients add up over several passes, until engine_step() uses and clears them. */
#ifndef ALIGHT_TRAIN_GRAPH_ENGINE_H
#define ALIGHT_TRAIN_GRAPH_ENGINE_H

#include "train/graph/graph.h"

typedef struct engine engine;

typedef enum { ENGINE_ANY_DEVICE, ENGINE_CPU, ENGINE_CUDA } engine_device;

/* Weights, their gradients and the optimiser are float32 at either precision, and so are the layers
 * that give the outputs. */
typedef enum {
    ENGINE_FASTEST, /* bfloat16 where the device has instructions for it */
    ENGINE_FLOAT32,
    ENGINE_BFLOAT16
} engine_precision;

/* All zero is the default. */
typedef struct {
    engine_device device;
    int gpu; /* which one, modulo their number: a rank will do */
    engine_precision precision;
    int threads;   /* for the whole process; 0 means every core */
    uint64_t seed; /* of dropout and stochastic depth */
} engine_options;

/* Copies the graph, with its values and frozen flags. */
alight_status engine_create(const graph *net, const engine_options *options, engine **out,
                            alight_error *error);
void engine_destroy(engine *runner); /* accepts NULL */

/* For people, such as "CPU, 2 threads, bfloat16". It lives as long as the engine. */
const char *engine_description(const engine *runner);

/* ---- Passes ---- */

/* One of the two. Pixels are the quicker. */
typedef struct {
    const float *planes;   /* sample, channel, row, column */
    const uint8_t *pixels; /* sample, row, column, channel; the network sees them divided by 255 */
} engine_input;

typedef enum {
    ENGINE_EVALUATE,          /* running figures in batch norm, no dropout, no gradients */
    ENGINE_EVALUATE_AVERAGED, /* the same with the averaged weights */
    ENGINE_TRAIN
} engine_mode;

/* Is shown a node's value as sample, channel, row, column, which lasts for the call. */
typedef void engine_watcher(void *context, int node, const float *values, size_t count);

typedef struct {
    engine_mode mode;
    int samples;
    /* Float inputs, outputs and gradients are sample, row, column, channel. It saves reordering. */
    bool channels_last;
    engine_input inputs[GRAPH_MAX_PORTS]; /* in the graph's order, each of its input's shape */
    /* What is dropped depends on the seed, the node and first_sample + the sample's place alone.
     * Count the samples of the whole run, and neither resuming nor ranks change it. */
    uint64_t first_sample;
    /* Batch norm's running figures move by at least this share. They follow the variance that
     * training divides by: PyTorch's n / (n - 1) of it compounds over layers with small maps. */
    double min_momentum;
    engine_watcher *watch; /* may be NULL; is shown every node in turn */
    void *watch_context;
} engine_batch;

/* The inputs are not needed after it returns. */
alight_status engine_forward(engine *runner, const engine_batch *batch, alight_error *error);

/* An output of the last pass: sample, channel, row, column, or channels last if the batch was. It
 * lasts until the next pass. */
const float *engine_output(const engine *runner, int output);

/* After a pass with ENGINE_TRAIN: takes the loss's gradient by each output, laid out as the output
 * is, or NULL where the loss ignores that output. Adds to the weights' gradients. */
alight_status engine_backward(engine *runner, const float *const *gradients, alight_error *error);

/* ---- The optimiser ---- */

typedef enum {
    ENGINE_ADAM,  /* whose decay is added to the gradient */
    ENGINE_ADAMW, /* whose decay is decoupled */
    ENGINE_MUON   /* for filters and matrices; AdamW for the rest and for narrow heads */
} engine_optimiser;

typedef struct {
    int64_t number; /* of this update, from 1 */
    double rate, beta1, beta2, epsilon;
    double weight_decay;
    engine_optimiser optimiser;
    double max_norm; /* a longer gradient is scaled down to this; 0 for no limit */
} engine_update;

/* Updates the weights and clears the gradients, whose length before clipping goes to *norm. If that
 * is not finite, the weights and the moments stay as they were. */
alight_status engine_step(engine *runner, const engine_update *update, double *norm,
                          alight_error *error);

/* averaged = keep * averaged + (1 - keep) * current, for weights and buffers. The average starts as
 * the graph's values. */
alight_status engine_average(engine *runner, double keep, alight_error *error);

/* ---- State. The parts but the gradients are all that a checkpoint needs. ---- */

typedef enum {
    ENGINE_WEIGHTS, /* those that train */
    ENGINE_BUFFERS, /* and frozen weights */
    ENGINE_GRADIENTS,
    ENGINE_FIRST_MOMENTS,
    ENGINE_SECOND_MOMENTS,
    ENGINE_AVERAGED_WEIGHTS,
    ENGINE_AVERAGED_BUFFERS,
    ENGINE_PART_COUNT
} engine_part;

/* A part is one flat array, whose order depends on the graph and its flags alone. */
size_t engine_part_size(const engine *runner, engine_part part);
alight_status engine_get(engine *runner, engine_part part, float *values, alight_error *error);
alight_status engine_set(engine *runner, engine_part part, const float *values,
                         alight_error *error);

/* Copies a part into the values of those tensors that it covers, in `net`: the graph that the
 * engine was made from, or a copy of it. */
alight_status engine_store_part(engine *runner, engine_part part, graph *net, alight_error *error);
/* The same for weights and buffers together, current or averaged. */
alight_status engine_store(engine *runner, bool averaged, graph *net, alight_error *error);

#endif
