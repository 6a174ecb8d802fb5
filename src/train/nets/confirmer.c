/* A plain stack that says whether the middle of a small crop is a person, as a logit. */
#include "train/nets/parts.h"

#include <glib.h>

int define_confirmer(graph *net, int image, G_GNUC_UNUSED const net_options *options)
{
    int x = part_relu_layer(net, part_centred(net, image), "stem", 24, 3, 2);
    x = part_relu_layer(net, x, "fine1", 48, 3, 2);
    x = part_relu_layer(net, x, "fine2", 48, 3, 1);
    x = part_relu_layer(net, x, "middle1", 80, 3, 2);
    x = part_relu_layer(net, x, "middle2", 80, 3, 1);
    const int backbone = part_relu_layer(net, x, "coarse", 96, 3, 2);
    x = part_normalised(net, backbone, "whole", (graph_filter){96, .kernel = 3, .unpadded = true});
    x = graph_conv(net, graph_apply(net, x, GRAPH_RELU), "head", (graph_filter){1, .bias = true});
    graph_add_output(net, part_start(net, x, GRAPH_NORMAL, 0.01), "person");
    return backbone;
}
