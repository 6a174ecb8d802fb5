/* Networks in which every layer matters, pictures for them, and their outputs in both runtimes. */
#ifndef ALIGHT_TESTS_TRAIN_NET_TRIAL_H
#define ALIGHT_TESTS_TRAIN_NET_TRIAL_H

#include "train/export/export.h"
#include "train/nets/nets.h"

enum { TRIAL_SAMPLES = 4 };

/* Coloured waves, as planes in 0..1, and a camera angle for each. */
typedef struct {
    float *planes;
    float angles_deg[TRIAL_SAMPLES];
} trial_inputs;

trial_inputs trial_inputs_for(const graph *net, uint64_t seed); /* free planes with g_free */

/* Small, not square, with two classes or the camera angle. */
net_options trial_options(const net_architecture *architecture);

/* Initialises the graph, then draws what starts as all zeros or ones, and gives each batch norm
 * the statistics of some pictures. Returns it. */
graph *trial_enliven(graph *net, uint64_t seed);

/* All outputs, one after another, as floats. These end the program on failure. */
GArray *trial_run_graph(const graph *net, const trial_inputs *inputs);
GArray *trial_run_onnx(const char *path, const graph *net, const trial_inputs *inputs);

/* With a free batch axis; int8 if there are inputs to calibrate it on. Returns path. */
const char *trial_export(const char *path, const graph *net, const trial_inputs *calibration,
                         export_options options);

/* NAN if any value is. */
double trial_largest_difference(const GArray *a, const GArray *b);
double trial_rms_difference(const GArray *a, const GArray *b);

void trial_require(bool succeeded, const alight_error *error);

#endif
