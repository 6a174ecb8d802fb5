/* The graph that gives the same outputs in evaluation with the fewest layers. */
#ifndef ALIGHT_TRAIN_EXPORT_FOLD_H
#define ALIGHT_TRAIN_EXPORT_FOLD_H

#include "train/graph/graph.h"

/* What became of the weights of a convolution or linear layer. */
typedef struct {
    float *gains; /* each output channel's were multiplied by this; NULL for any other tensor */
    bool merged;  /* a 1x1 branch was added to the middle of each kernel */
} fold_record;

typedef struct {
    graph *net;           /* its tensors keep their names, and all its filters have a bias */
    fold_record *records; /* for each tensor of the original */
    int record_count;
} folding;

folding fold_graph(const graph *original);
void fold_release(folding *folded);

/* Where in a filter's weights the middle of kernel number `kernel` is. */
static inline size_t kernel_middle(size_t kernel, size_t taps)
{
    return kernel * taps + taps / 2;
}

/* The one node that reads `node`; GRAPH_NONE if there are more or none, or if it is an output. */
int node_sole_reader(const graph *net, int node);

#endif
