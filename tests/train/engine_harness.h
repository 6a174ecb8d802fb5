/* Small networks with a picture and perhaps an angle going in, and up to two outputs. */
#ifndef ALIGHT_TRAIN_ENGINE_HARNESS_H
#define ALIGHT_TRAIN_ENGINE_HARNESS_H

#include "core/checks.h"
#include "train/graph/engine.h"
#include "train/graph/layers.h"

enum { SAMPLES = 4, MOST = 1 << 18 };

extern alight_error error;
#define MUST(call)                                                                                 \
    if ((call) != ALIGHT_OK)                                                                       \
    fail_msg("%s", error.message)

extern uint8_t pixels[MOST];
extern const float angles[SAMPLES];
extern float costs[2][MOST]; /* the loss is the sum of the outputs times these */
int draw_data(void **state);

/* A convolution, a batch norm and an activation. */
int block(graph *net, int x, const char *name, graph_filter filter, graph_op activation);
/* Initialises the graph, with some norms' weights negative and no bias zero. */
graph *started(graph *net);

engine *start(const graph *net, engine_precision precision);
engine_batch batch_of(engine_mode mode);
double loss_of(engine *runner, const graph *net, engine_batch batch);
double add_gradients(engine *runner, const graph *net, engine_batch batch); /* gives the loss */

/* A copy that holds gradients for its weights, and its buffers as that pass left them. */
graph *gradients_of(const graph *net, engine_precision precision, engine_batch batch);
double length_of(const graph_tensor *tensor, const graph_tensor *less); /* less may be NULL */

#endif
