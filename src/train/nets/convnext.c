/* ConvNeXt-T (Liu and others, 2022), with timm's names. */
#include "train/nets/parts.h"

#include <glib.h>

static int started(graph *net, int layer)
{
    return part_start(net, layer, GRAPH_NORMAL, 0.02);
}

static int normalised(graph *net, int x, const char *name)
{
    return graph_layer_norm(net, x, name, 1e-6);
}

static int patches(graph *net, int x, const char *name, int channels, int side)
{
    const graph_filter filter = {channels, side, side, .bias = true};
    return started(net, graph_conv(net, x, name, filter));
}

static int block(graph *net, int input, int channels)
{
    const graph_filter depthwise = {channels, 7, .groups = channels, .bias = true};
    int x = normalised(net, started(net, graph_conv(net, input, "conv_dw", depthwise)), "norm");
    x = graph_apply(net, started(net, graph_linear(net, x, "mlp.fc1", 4 * channels)), GRAPH_GELU);
    x = started(net, graph_linear(net, x, "mlp.fc2", channels));
    const int gamma = graph_parameter(net, "gamma", channels, (graph_start){GRAPH_FILL, 1e-6});
    return graph_add(net, input, graph_multiply(net, x, gamma));
}

int define_convnext(graph *net, int image, const net_options *options)
{
    static const int depths[] = {3, 3, 9, 3};
    int x =
        normalised(net, patches(net, part_imagenet_scaled(net, image), "stem.0", 96, 4), "stem.1");
    for (int stage = 0; stage < (int)G_N_ELEMENTS(depths); stage++) {
        const int channels = 96 << stage;
        graph_enter(net, "stages.%d", stage);
        if (stage > 0)
            x = patches(net, normalised(net, x, "downsample.0"), "downsample.1", channels, 2);
        for (int i = 0; i < depths[stage]; i++) {
            graph_enter(net, "blocks.%d", i);
            x = block(net, x, channels);
            graph_leave(net, 2);
        }
        graph_leave(net, 2);
    }
    x = normalised(net, graph_apply(net, x, GRAPH_GLOBAL_AVERAGE), "head.norm");
    part_regressor(net, x, "slope_deg", (const int[]){0}, options);
    return x;
}
