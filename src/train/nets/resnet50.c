/* ResNet50 (He and others, 2015) with timm's names and, as there, the stride in the 3x3
 * convolutions; then the height paper's two dense layers. */
#include "train/nets/parts.h"

#include <glib.h>

static int normalised(graph *net, int x, const char *conv, const char *norm, graph_filter filter)
{
    x = part_start_he(net, graph_conv(net, x, conv, filter));
    return graph_batch_norm(net, x, norm, 1e-5, 0.1);
}

static int activated(graph *net, int x, const char *conv, const char *norm, graph_filter filter)
{
    return graph_apply(net, normalised(net, x, conv, norm, filter), GRAPH_RELU);
}

static int bottleneck(graph *net, int input, int narrow, int stride)
{
    const int wide = 4 * narrow;
    int x = activated(net, input, "conv1", "bn1", (graph_filter){.channels = narrow});
    x = activated(net, x, "conv2", "bn2", (graph_filter){narrow, 3, .stride = stride});
    x = normalised(net, x, "conv3", "bn3", (graph_filter){.channels = wide});
    part_start(net, x, GRAPH_FILL, 0); /* so that the block starts as its shortcut alone */
    if (net->nodes[input].shape.channels != wide)
        input = normalised(net, input, "downsample.0", "downsample.1",
                           (graph_filter){wide, .stride = stride});
    return graph_apply(net, graph_add(net, x, input), GRAPH_RELU);
}

int define_resnet50(graph *net, int image, const net_options *options)
{
    static const int depths[] = {3, 4, 6, 3};
    int x = part_imagenet_scaled(net, image);
    x = activated(net, x, "conv1", "bn1", (graph_filter){64, 7, .stride = 2});
    x = graph_max_pool(net, x, 3, 2);
    for (int stage = 0; stage < (int)G_N_ELEMENTS(depths); stage++)
        for (int i = 0; i < depths[stage]; i++) {
            graph_enter(net, "layer%d.%d", stage + 1, i);
            x = bottleneck(net, x, 64 << stage, stage > 0 && i == 0 ? 2 : 1);
            graph_leave(net, 2);
        }
    x = graph_apply(net, x, GRAPH_GLOBAL_AVERAGE);
    part_regressor(net, x, "height_m", (const int[]){1024, 1024, 0}, options);
    return x;
}
